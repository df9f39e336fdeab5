"""Lays out an audit's items with their context, for a sheet or a review page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from versestore.annotation.corrections.notation import shown
from versestore.audit.records import Audit, Item
from versestore.plugin.layers import SYLLABLES, TOKENS
from versestore.store import Store
from versestore.store.anchors import Version
from versestore.store.fields import Field, Line, by_poem, fields_of, line_numbers
from versestore.store.results import read_lines

NEARBY_LINES = 4
MOST_LINES_QUOTED = 20


@dataclass(frozen=True)
class Entry:
    """An item as a reviewer gets it."""

    audit: Audit
    item: Item
    lines: list[Line]
    """The item's poem. Unless its text has changed since, the lines have tokens, syllables, `digits` and `group`."""
    row: dict[str, str]


def lay_out(store: Store, audits: Sequence[Audit]) -> list[Entry]:
    """The audits' items, in the order in which to review them."""
    pairs = [(audit, item) for audit in audits for item in audit.items.values()]
    present = _annotated(store, {item.poem_id for _, item in pairs}, marked_field(store, audits))
    poems: dict[Version, list[Line]] = {}
    for _, item in pairs:
        if (version := (item.poem_id, item.text_hash)) not in poems:
            poems[version] = present[item.poem_id]
            if [line["text"] for line in poems[version]] != item.poem:
                poems[version] = [{"line_no": number, "text": text} for number, text in enumerate(item.poem, 1)]
    if len(audits) > 1 and any(
        len({item.unit for item in audit.items.values()}) < len(audit.items) for audit in audits
    ):
        # The layers of an opening belong together, so that each poem is read once.
        turns, order = {version: turn for turn, version in enumerate(poems)}, list(fields_of(store))
        pairs.sort(
            key=lambda pair: (turns[pair[1].poem_id, pair[1].text_hash], order.index(pair[0].field.name), pair[1].place)
        )
    return [
        Entry(audit, item, lines, _row(audit, item, lines))
        for audit, item in pairs
        for lines in [poems[item.poem_id, item.text_hash]]
    ]


def marked_field(store: Store, audits: Sequence[Audit]) -> Field:
    """The digits that stand over a poem's lines: the first that are audited, or else the first that there are."""
    return next(x for x in (*(audit.field for audit in audits), *fields_of(store).values()) if x.notation == "digits")


def _annotated(store: Store, poem_ids: set[int], marked: Field) -> dict[int, list[Line]]:
    """Poems with what helps to judge any layer: their syllables, digits and rhymes."""
    grouped = next(field for field in fields_of(store).values() if field.notation == "group")
    lines = read_lines(store, poem_ids, [TOKENS, SYLLABLES, marked.layer.name, grouped.layer.name])
    return by_poem(lines.rename_columns({marked.column: "digits", grouped.column: "group"}).to_pylist())


def _row(audit: Audit, item: Item, lines: list[Line]) -> dict[str, str]:
    return {
        # A spreadsheet that strips this zero has stripped those of the corrections too, and the import can tell.
        "item": f"0{item.item_no:03}",
        "source_id": item.source_id,
        "line_no": str(item.line_no),
        "layer": audit.field.name,
        "text": item.text,
        "word": item.word if audit.field.per_part else "",
        "context": _context(audit, item, lines),
        "value": shown(audit.field, item.value),
        "audit": audit.name,
    }


def _context(audit: Audit, item: Item, lines: list[Line]) -> str:
    """What a reviewer with no poem at hand needs: which word has which digits, or how the nearby lines end."""
    near = range(max(item.line_no - NEARBY_LINES, 1), min(item.line_no + NEARBY_LINES, len(item.poem)) + 1)
    if audit.field.notation == "group":
        numbers = sorted({*near, *line_numbers(item.value)})
        return " | ".join(f"{number} {''.join(item.poem[number - 1].split()[-1:])}" for number in numbers)
    if audit.field.per_part:
        return f"{item.text[: item.span[0]]}[{item.word}]{item.text[item.span[1] :]}"
    if len(unit := audit.field.sharing(lines, item.line_no)) > 1:
        return " / ".join(line["text"] for line in unit[:MOST_LINES_QUOTED]) + " …" * (len(unit) > MOST_LINES_QUOTED)
    line = lines[item.line_no - 1]
    digits = item.value if audit.field.notation == "digits" else line.get("digits") or ""
    counts = _syllable_counts(line)
    if audit.field.notation == "tokens" or not digits or sum(counts) != len(digits):
        return " / ".join(item.poem[number - 1] for number in near if abs(number - item.line_no) <= 1)
    words = zip(line["forms"], pairwise(accumulate(counts, initial=0)), strict=True)
    return " ".join(f"{form}({digits[start:end]})" if end > start else form for form, (start, end) in words)


def _syllable_counts(line: Line) -> list[int]:
    """How many of the line's metrical syllables each token holds."""
    counts = Counter(line.get("syllable_tokens") or ())
    return [counts[token_no] for token_no in range(1, len(line.get("forms") or ()) + 1)]
