"""Finds the speakers of plays and dialogues."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from versestore_plugins.readers.books.blocks import HEADING, SPEAKER, VERSE, Block, Book, Line, stanza_gap
from versestore_plugins.readers.books.words import (
    CAST,
    DISPLAYED,
    GENRE,
    NOTES,
    NUMBERED_TITLE,
    PREFACE,
    number_of,
    shape,
    starts_small,
)

DIRECTION = "stage direction"
MOST_CAST_LINES = 60
NEARBY_CUES = 8
NEARBY_LINES = 300

_NAME = r"_?(?P<name>(?:(?:\w|Mrs?|MRS?|St|Dr|\d\w\w)\.? )?[^\W\d_]++(?:[ '’-][^\W\d_]++){0,3})"
_HOW = r"(?P<how>[._]* ?[(\[][^()\[\]]*[)\]])?"
_ALONE = re.compile(rf"{_NAME}_?(?:(?P<manner>, _?[^\W\d_][^.:]{{0,60}})|{_HOW})_? ?[.:]?_?")
_INLINE = re.compile(rf"{_NAME}_?{_HOW}(?:_? ?[.:]_?(?: ?(?:--|[—–]) ?|\s+)|\t\s*|\s{{3,}})(?=\S)")


class _Cue(NamedTuple):
    name: str
    form: str
    line: Line
    row: int
    found: re.Match[str]
    stands_out: bool
    """It opens a block, is in capitals, or stands further left than other lines."""


def mark_speakers(book: Book) -> None:
    """Cut speakers' names off their speeches. Names are known by taking turns."""
    cues = _cues(book)
    sure = {cue.name for at, cue in enumerate(cues) if _takes_turns(cues, at)}
    styles = {_style(cue) for cue in cues if cue.name in sure}
    in_play, taken = is_play(book), dict[int, _Cue]()
    for at, cue in enumerate(cues):
        before, after = (
            any(x.name in sure and x.form == cue.form and abs(x.row - cue.row) < NEARBY_LINES for x in side)
            for side in (cues[max(0, at - 3) : at], cues[at + 1 : at + 4])
        )
        silent = cue.form != "inline" and any(x.row == cue.row + 1 and x.name in sure for x in cues[at + 1 : at + 2])
        spoken = (
            at > 0
            and id(cues[at - 1].line) in taken
            and cues[at - 1].form != "inline"
            and cues[at - 1].row == cue.row - 1
        )
        # One who speaks only once must be among the others, and written like them.
        among = (before and after) or (cue.form != "lone" and (before or after or in_play))
        alike = cue.stands_out and _style(cue) in styles
        if not silent and not spoken and ((before or after or in_play) if cue.name in sure else among and alike):
            taken[id(cue.line)] = cue
    if taken:
        book.blocks = [part for block in book.blocks for part in _cut(block, taken)]
        book.sweep()


def is_scene(text: str) -> bool:
    return (number := number_of(text)) is not None and number.kind in ("act", "scene")


def is_play(book: Book) -> bool:
    return any(is_scene(block.lines[0].text[:100]) for block in book.blocks if block.lines)


def _style(cue: _Cue) -> tuple[str, int, bool, str]:
    indent = cue.line.indent if cue.form == "inline" else 0  # a name by itself may be centred
    return cue.form, indent, cue.name.isupper(), "".join(mark for mark in ".:" if mark in cue.found[0][len(cue.name) :])


def _speaking_blocks(book: Book, in_play: bool) -> Iterator[Block]:
    """Those that may name speakers. A list of persons does not, and a heading only if it is a small one."""
    cast_lines = 0
    for block in book.blocks:
        first = block.lines[0].text[:100] if block.lines else ""
        cast_lines = MOST_CAST_LINES if in_play and CAST.fullmatch(first) else 0 if is_scene(first) else cast_lines
        if cast_lines <= 0 and (block.role == VERSE or block.level > 2):
            yield block
        cast_lines -= len(block.lines)


def _cues(book: Book) -> list[_Cue]:
    """The lines that look like a speaker's name, or open with one."""
    cues, row, in_play, usual_gap = [], 0, is_play(book), stanza_gap(book.blocks)
    for block in _speaking_blocks(book, in_play):
        deepest = max(line.indent for line in block.lines)
        titles = block.gap > usual_gap + in_play and not block.level
        for at, line in enumerate(block.lines):
            row, capitals = row + 1, line.text[:2].isupper()
            if (titles and not at) or (at and not in_play and not capitals):
                continue
            alone = _ALONE.fullmatch(line.text) if len(line.text) < 100 else None
            if alone and alone["manner"] and not starts_small(alone["manner"]):
                continue  # the names of all who are on the stage
            if alone and not alone["name"][1:].isupper():
                doubtful = (alone["manner"] and not (in_play and block.is_lone)) or (at and line.text[-1] != ":")
                alone = None if doubtful else alone
            if (found := alone or _INLINE.match(line.text)) and _is_name(found["name"], in_play and not at):
                form = "inline" if not alone else "lone" if len(block.lines) == 1 else "top"
                stands_out = not at or capitals or (not alone and line.indent < deepest)
                cues.append(_Cue(found["name"], form, line, row, found, stands_out))
    return cues


def _is_name(text: str, expected: bool) -> bool:
    if not (text.isupper() or shape(text) in DISPLAYED or (expected and text[0].isupper() and text.count(" ") < 2)):
        return False
    return not number_of(text) and not any(words.fullmatch(text) for words in (GENRE, NUMBERED_TITLE, NOTES, PREFACE))


def _takes_turns(cues: list[_Cue], at: int) -> bool:
    cue = cues[at]
    near = [x.name for x in cues[at : at + NEARBY_CUES] if x.form == cue.form and x.row - cue.row < NEARBY_LINES]
    counts = Counter(near)
    if counts[cue.name] < 2:
        return False
    earlier = Counter(x.name for x in cues[max(0, at - NEARBY_CUES) : at] if x.form == cue.form)
    between = near[1 : len(near) - near[::-1].index(cue.name)]
    return any(name != cue.name and counts[name] + earlier[name] > 1 for name in between)


def _cut(block: Block, cues: dict[int, _Cue]) -> list[Block]:
    if not any(id(line) in cues for line in block.lines):
        return [block]
    role, gap = (VERSE, 1) if block.role == HEADING else (block.role, block.gap)
    parts = [block.part([], gap, role)]
    for line in block.lines:
        if cue := cues.get(id(line)):
            how = cue.found["how"] or cue.found.groupdict().get("manner") or ""
            parts += [
                block.part([Line(cue.name)], 1, SPEAKER),
                block.part([Line(how)], 0, DIRECTION),
                block.part([], 1, role),
            ]
            line.indent, line.text = line.indent + cue.found.end(), line.text[cue.found.end() :]
        parts[-1].lines += [line] if line.text else []
    return [part for part in parts if part.lines]
