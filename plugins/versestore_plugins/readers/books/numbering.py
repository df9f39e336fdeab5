"""Takes an edition's line and stanza numbers off its verses."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from versestore_plugins.readers.books.blocks import VERSE, Book, Line

_BEFORE = re.compile(r"[(\[]?(\d{1,5})(?:[.):\]]\s*|\s+)(?=\S)")
_AFTER = re.compile(r"(?<=\s)[(\[_]?(\d{1,5})[)\]]?$")
_ALONE = re.compile(r"\d{0,4}[05]")


class _Numbered(NamedTuple):
    line: Line
    found: re.Match[str]
    verse_no: int
    stanza_no: int | None
    """If it opens one."""
    alone: bool

    @property
    def number(self) -> int:
        return int(self.found[1])

    @property
    def set_off(self) -> bool:
        beside = self.line.text[max(0, self.found.start() - 2) : self.found.end()]
        return "\t" in beside or bool(re.search(r"\s\s", beside))

    @property
    def may_count(self) -> bool:
        """A number that reads as a word of its verse, such as a year, must be one that the count could have reached."""
        if self.set_off or self.number <= self.verse_no:
            return True
        return not 1000 <= self.number <= 2100 and (self.found.start() == 0 or self.number % 5 == 0)


def take_line_numbers(book: Book) -> None:
    """A number goes only if it counts: it must agree with the line's place, or with the next such number."""
    blocks = [block for block in book.blocks if block.role == VERSE]
    if not any(map(_may_have_number, (line for block in blocks for line in block.lines))):
        return
    for block in blocks:
        for at in range(len(block.lines) - 2, 0, -1):
            if _ALONE.fullmatch(block.lines[at].text) and not block.lines[at + 1].label:
                number = block.lines.pop(at)
                block.lines[at].label, number.text = number.text, ""
    verses = ((at, x) for at, block in enumerate(blocks) for x in block.lines if any(map(str.isalpha, x.text)))
    likely = [(verse_no, at, line) for verse_no, (at, line) in enumerate(verses, 1) if _may_have_number(line)]
    for leading in (True, False):
        numbered = []
        for verse_no, at, line in likely:
            if found := _BEFORE.match(line.text) if leading else _AFTER.search(line.text, max(0, len(line.text) - 8)):
                opens = leading and line is blocks[at].lines[0]
                numbered.append(_Numbered(line, found, verse_no, at if opens else None, blocks[at].is_lone))
        for (line, found, *_), of_line in {id(x.line): (x, kind) for x, kind in _counting(numbered)}.values():
            if of_line and not line.label:
                line.label = found[1]
            else:
                book.piece(line, found[1], "number")
            line.indent += found.end() if leading else 0
            line.text = line.text[found.end() :] if leading else line.text[: found.start()].rstrip()


def _may_have_number(line: Line) -> bool:
    return line.text[0] in "([0123456789" or line.text[-1] in ")]0123456789"


def _counting(numbered: list[_Numbered]) -> Iterator[tuple[_Numbered, bool]]:
    """The numbers that count, each with whether it counts lines and not stanzas."""
    for a, b in pairwise(x for x in numbered if x.may_count):
        step = b.number - a.number
        by_stanza = (
            a.stanza_no is not None and b.stanza_no == a.stanza_no + 1 and step == 1 and not (a.alone or b.alone)
        )
        if by_stanza or step == b.verse_no - a.verse_no:
            yield from ((a, not by_stanza), (b, not by_stanza))
    for x in numbered:
        # A lone number, which titles above it may have pushed down by a few lines.
        if not x.alone and x.number and x.number % 5 == 0 and (x.set_off or 0 <= x.verse_no - x.number <= 2):
            yield x, True
