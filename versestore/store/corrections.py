"""Lays people's corrections over a run's rows."""

import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass

from versestore.layers import Layer
from versestore.store.anchors import present_lines, renumbered
from versestore.store.connection import Store
from versestore.store.fields import FIELDS, Field, Line, Span, by_poem, line_numbers, token_spans
from versestore.store.results import among

FEET = {"I": "01", "T": "10", "D": "100", "A": "010", "An": "001"}
ENDINGS = "mfd"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placed:
    """A correction in the terms of its poem's present text."""

    correction_id: int
    poem_id: int
    field: Field
    line_no: int | None
    """None for an orphan: the text of its line, or of a line that it rhymes with, has changed."""
    span: Span
    value: str


def _in_force(layers: Iterable[Layer]) -> str:
    names = [field.name for layer in layers for field in FIELDS.values() if field.layer.name == layer.name]
    return f"(FROM _corrections ANTI JOIN _undoings USING (correction_id) WHERE list_contains({names}, field))"


def corrected_poems(layer: Layer) -> str:
    """A query for the `poem_id` of each poem with a correction in force on this layer."""
    return f"SELECT poem_id FROM {_in_force([layer])}"


def placed_corrections(store: Store, poems: str = "true", layer: Layer | None = None) -> list[Placed]:
    """The corrections in force for the poems that meet a SQL condition, oldest first."""
    layers = [layer] if layer else [field.layer for field in FIELDS.values()]
    rows = store.rows(f"""
        SELECT correction_id, poem_id, text_hash, field, line_no, span_start, span_end, value
        FROM {_in_force(layers)} WHERE {poems} ORDER BY correction_id
    """)
    moves = present_lines(store, (row[1] for row in rows)) if rows else {}
    placed = []
    for correction_id, poem_id, text_hash, field, line_no, start, end, value in rows:
        moved = moves[poem_id, text_hash]
        present = renumbered(value, moved) if field == "rhyme" else value
        line_no = None if present is None else moved.get(line_no)
        placed.append(Placed(correction_id, poem_id, FIELDS[field], line_no, (start, end), present or ""))
    return placed


def warn_of_orphans(store: Store) -> int:
    """Say how many corrections no longer apply because their text has changed, and return that number."""
    changed = "poem_id IN (SELECT poem_id FROM _corrections ANTI JOIN _poems USING (poem_id, text_hash))"
    if orphans := sum(correction.line_no is None for correction in placed_corrections(store, changed)):
        log.warning(
            "Corrections orphaned by a change to their text: %d. They are kept, but do not apply. "
            "See `versestore corrections list --status orphaned`.",
            orphans,
        )
    return orphans


def apply_corrections(store: Store, layer: Layer, lines: list[Line]) -> None:
    """Change the layer's columns in place. `lines` are whole poems in order, with `text` and `forms`."""
    poems = by_poem(lines)
    # Field by field, so that corrected beats outrank those that follow from a corrected metre.
    order = list(FIELDS)
    placed = placed_corrections(store, among(poems), layer)
    for correction in sorted(placed, key=lambda correction: order.index(correction.field.name)):
        if correction.line_no is not None:
            poem = poems[correction.poem_id]
            _apply(correction, poem, poem[correction.line_no - 1])


def _apply(correction: Placed, poem: list[Line], line: Line) -> None:
    field, value = correction.field, correction.value
    if field.per_token:
        spans = token_spans(line["text"], line["forms"])
        if correction.span in spans:
            line[field.column] = line[field.column] or [None] * len(spans)
            line[field.column][spans.index(correction.span)] = value
    elif field.name == "tokens":
        line["forms"] = value.split()
    elif field.name == "rhyme":
        regroup(poem, line["line_no"], line_numbers(value))
    else:
        line[field.column] = value
        if field.name == "stress":
            line["confidence"] = None
        elif field.name == "metre":
            _fit_beats(line)
        if field.name in ("metre", "beats") and "1" in (line["beats"] or ""):
            line["ending"] = ENDINGS[min(line["beats"][::-1].index("1"), 2)]


def _fit_beats(line: Line) -> None:
    """Give a line the beats of its corrected metre, or none if that metre does not fit its syllables."""
    if (feet := re.fullmatch(r"(An|[ITDA])(\d+)", line["metre"])) and line["beats"]:
        pattern, length = (FEET[feet[1]] * int(feet[2])).rstrip("0"), len(line["beats"])
        line["beats"] = pattern.ljust(length, "0") if 0 <= length - len(pattern) < len(ENDINGS) else None


def regroup(poem: list[Line], line_no: int, partners: list[int]) -> None:
    """Make a line rhyme with exactly these lines. Whatever they leave alone in a group rhymes with none."""
    members = [poem[number - 1] for number in (line_no, *partners)]
    left = {line["rhyme_group"] for line in members}
    group = 1 + max(line["rhyme_group"] or 0 for line in poem)
    kind = members[0].get("rhyme_kind") if len(left) == 1 else None
    for line in members:
        line.update(rhyme_group=group, rhyme_kind=kind)
    for changed in {*left, group} - {None}:
        if len(rest := [line for line in poem if line["rhyme_group"] == changed]) == 1:
            rest[0].update(rhyme_group=None, rhyme_kind=None)
