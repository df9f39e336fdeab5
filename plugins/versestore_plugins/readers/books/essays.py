"""Cuts a book of numbered essays, such as a periodical, into its papers, each with its own title, date and author."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any

from versestore_plugins.readers.books.blocks import AUTHOR, HEADING, TITLE, Block, Book
from versestore_plugins.readers.books.names import byline, has_name_shape, is_person, written_name
from versestore_plugins.readers.books.words import WORD, YEAR, key, number_of, numeral_value

_KINDS = (
    r"essa[yi]s?|papers?|sermons?|lectures?|discourses?|aufs[aä]tze?|predigt(?:en)?|discours|ensayos?|discursos?"
    r"|artículos?|sagg(?:io|i)|discors[oi]|úvah[ay]|eseje?|очерки?|стать[яи]"
)
_NUMBERED = re.compile(
    rf"(?P<series>(?:[^\W\d_]+[.,:]? ){{0,5}}?)"
    rf"(?P<word>(?i:(?:n[or]|n[uú]m|č|čís)\.|n[°º]|№|number|nummer|n[uú]m[eé]ro|{_KINDS}) ?)?"
    r"(?P<number>\d{1,3}|(?<!\w)[IVXLC]{1,8})(?:[.:\]]*|[.:\]]+[ —–-].*)"
)
MOST_HEAD_CHARACTERS = 250
Essay = tuple[dict[str, Any], list[Block]]


def split_series(blocks: list[Block], book: Book) -> list[list[Block]]:
    """What stands before the first essay, and then each essay. Chapters and letters are parts of one work."""
    work = book.about.get("work") or book.about.get("title") or ""
    of_essays = re.search(rf"(?i)\b(?:{_KINDS})$|^(?:\w+ )?(?:{_KINDS})\b", work) and "papers" not in work.lower()
    series: dict[str, list[tuple[int, int]]] = {}
    for at, block in enumerate(blocks):
        if len(block.lines) < 3 and block.size < 150 and (found := _NUMBERED.fullmatch(block.text)):
            name = key(found["series"])
            if found["word"] or (name in key(work) and not number_of(block.text) if name else of_essays):
                series.setdefault(name, []).append((at, numeral_value(found["number"])))
    heads = max(series.values(), key=len, default=[])
    rising = sum(b > a for (_, a), (_, b) in pairwise(heads))
    alone = len(heads) == 1 and heads[0][0] == 0
    front = sum(block.size for block in blocks[: heads[0][0]]) if heads else 0
    if not (alone or rising >= max(1, 0.8 * (len(heads) - 1))) or 4 * front > sum(block.size for block in blocks):
        return [blocks]
    parts = [blocks[a:b] for a, b in pairwise([0, *(at for at, _ in heads), len(blocks)])]
    # A novel may hold a few numbered documents, after the last of which it goes on.
    sizes = [sum(block.size for block in part) for part in parts[1:]]
    return parts if 3 * max(sizes) < sum(sizes) or max(sizes) < 100_000 else [blocks]


def read_essays(essays: list[list[Block]], book: Book) -> Iterator[Essay]:
    """What the head of each says, and its body without the signature and the notes below that."""
    heads = [list(takewhile(_is_head, essay[1:-1][:6])) for essay in essays]
    repeated = Counter(block.text for head in heads for block in head)
    known = [name for name in re.split(r",? (?:and|&) |, ", book.about.get("author", "")) if name]
    known += [
        written_name(x)
        for x, n in repeated.items()
        if 1 < n < len(essays) and x.isupper() and has_name_shape(x) and key(x) not in key(" ".join(known))
    ]
    for (title, *body), head in zip(essays, heads, strict=True):
        book.give([title], TITLE)
        book.give(head, HEADING)
        about: dict[str, Any] = {"title": title.text, "meta": {}}
        for block in head:
            if author := _author(block.text, known):
                about["author"] = author
                book.give([block], AUTHOR)
            elif block is head[0] and repeated[block.text] < max(2, len(essays) / 2):
                about["meta"] = {"subtitle": block.text}
                book.give([block], TITLE)
            if year := YEAR.search(block.text[-8:]):
                about["year"] = year[0]
        body = body[len(head) :]
        signed = [at for at, x in enumerate(body) if at > len(body) / 2 and x.size < 40 and x.text.isupper()]
        if signed and all(re.match(r"\W?\w?\d", block.text) for block in body[signed[-1] + 1 :][:1]):
            book.give(body[signed[-1] :], "note")
            body = body[: signed[-1]]
        yield about, body


def _is_head(block: Block) -> bool:
    """A title, a date, a name or an address, and not a short first paragraph."""
    if block.size > MOST_HEAD_CHARACTERS:
        return False
    words = [word for word in WORD.findall(block.text) if len(word) > 4]
    capitals = 3 * sum(word[0].isupper() for word in words) >= 2 * len(words)
    return capitals or block.role == HEADING or (len(block.lines) == 1 and block.text[-1].isalnum())


def _author(text: str, known: list[str]) -> str | None:
    """A name, with `&` between joint authors. `A or B` is nobody's for sure."""
    names = []
    for part in re.split(r"(?i),? (?:and|with|or|und|et|y|&) ", text.strip("[]()")):
        name = byline(part) or (written_name(part) if has_name_shape(part) else "")
        full = [other for other in known if name and other.lower().endswith(name.lower())]
        if not (full or byline(part) or is_person(part)):
            return None
        names.append(full[0] if len(full) == 1 else name)
    return "unknown" if " or " in text.lower() else " & ".join(names)
