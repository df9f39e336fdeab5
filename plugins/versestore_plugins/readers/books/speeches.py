"""Finds the speakers and stage directions of plays and dialogues."""

import re
from collections import Counter
from typing import NamedTuple

from versestore.plugin import tidy
from versestore_plugins.readers.books.blocks import HEADING, PROSE, RULE, SPEAKER, VERSE, Block, Book, Line, stanza_gap
from versestore_plugins.readers.books.words import (
    CAST,
    DISPLAYED,
    GENRE,
    NOTES,
    NUMBERED_TITLE,
    PREFACE,
    number_of,
    shape,
)

DIRECTION = "stage direction"
MOST_CAST_LINES = 60
NEARBY_CUES = 8
NEARBY_LINES = 300

_NAME = r"_?(?P<name>(?:(?:\w|Mrs?|MRS?|St|Dr|\d\w\w)\.? )?[^\W\d_]++(?:[ '’-][^\W\d_]++){0,3})"
_HOW = r"(?P<how>[._]* ?[(\[][^()\[\]]*[)\]])?"
_ALONE = re.compile(rf"{_NAME}_?(?:(?P<manner>, _?[^\W\d_][^.:]{{0,60}})|{_HOW})_? ?[.:]?_?")
_INLINE = re.compile(rf"{_NAME}_?{_HOW}(?:_? ?[.:]_?(?: ?(?:--|[—–]) ?|\s+)|\t\s*|\s{{3,}})(?=\S)")
_ENTRANCE = re.compile(
    r"[\[(_]*(?:(?:Re-?e|E)nter [A-Z]|Enter (?:an?|the|two|three) |Exit\b|Exeunt\b|"
    r"Manen?t\b|(?:Salen?|Vanse|Vase) [A-Z.])"
)
_ENCLOSED = re.compile(r"_?\[[^\]]*\]?[._]*|_?\([^()]*\)[._]*|_[^_]*_\.?")
_INSERTED = re.compile(r"\s*(?:(?<!\w)\[(?=[_A-Z]|[^\]]* )[^\]]*(?:\]|$)|\(_[^()]*_\.?\)|_\([^()]*\)_)")


class _Cue(NamedTuple):
    name: str
    form: str
    line: Line
    row: int
    found: re.Match[str]
    opens: bool


def mark_speakers(book: Book) -> None:
    """Cut speakers' names off their speeches. Names are known by taking turns."""
    cues = _cues(book)
    sure = {cue.name for at, cue in enumerate(cues) if _takes_turns(cues, at)}
    taken = {}
    for at, cue in enumerate(cues):
        before, after = (
            any(x.name in sure and x.form == cue.form and abs(x.row - cue.row) < NEARBY_LINES for x in side)
            for side in (cues[max(0, at - 3) : at], cues[at + 1 : at + 4])
        )
        speaks = cue.form == "inline" or not any(
            x.row == cue.row + 1 and x.form != "inline" for x in cues[at + 1 : at + 2]
        )
        # One who speaks only once must be among the others, and written like them.
        among = (before and after) or (cue.form != "lone" and (before or after))
        alike = cue.opens or cue.name.isupper()
        if speaks and (
            (cue.name in sure and (before or after))
            or (among and alike and _styled_as(cue, cues[max(0, at - 3) : at + 4], sure))
        ):
            taken[id(cue.line)] = cue
    if taken:
        book.blocks = [part for block in book.blocks for part in _cut(block, taken)]


def _give_speakers(book: Book) -> None:
    speaker = None
    for block in book.blocks:
        if block.role == SPEAKER:
            speaker = block.speaker = block.text.strip(".:_ ")
        elif block.role == HEADING or (block.gap > 2 and block.role != RULE and not is_direction(block)):
            speaker = None
        else:
            block.speaker = speaker


def _scene(text: str) -> bool:
    return (number := number_of(text)) is not None and number.kind in ("act", "scene")


def is_play(book: Book) -> bool:
    return any(_scene(block.lines[0].text[:100]) for block in book.blocks if block.lines)


def _styled_as(cue: _Cue, around: list[_Cue], sure: set[str]) -> bool:
    def style(cue: _Cue) -> tuple[bool, str]:
        return cue.name.isupper(), "".join(mark for mark in ".:" if mark in cue.found[0][len(cue.name) :])

    return any(other.name in sure and style(other) == style(cue) for other in around)


def _cues(book: Book) -> list[_Cue]:
    in_play = is_play(book)
    cues, row, usual_gap = [], 0, stanza_gap(book.blocks)
    cast_lines = 0
    for block in book.blocks:
        if len(block.lines) == 1 and CAST.fullmatch(block.lines[0].text):
            cast_lines = MOST_CAST_LINES if in_play else 0
        elif cast_lines > 0 and block.lines and not _scene(block.lines[0].text[:100]):
            cast_lines -= len(block.lines)
            continue
        else:
            cast_lines = 0
        for line in block.lines if block.role in (VERSE, PROSE) or block.level > 2 else []:
            row += 1
            opens = line is block.lines[0]
            if not (opens or in_play or line.text[:2].isupper()) or (
                opens and block.gap > usual_gap + in_play and not block.level
            ):
                continue
            alone = _ALONE.fullmatch(line.text) if len(line.text) < 100 else None
            if alone and alone["manner"] and not (alone["name"].isupper() or (in_play and block.is_lone)):
                alone = None
            if not (found := alone or _INLINE.match(line.text)):
                continue
            name = found["name"]
            if not (
                name.isupper()
                or shape(name) in DISPLAYED
                or (in_play and opens and name[0].isupper() and name.count(" ") < 2)
            ):
                continue
            if (
                number_of(name)
                or any(words.fullmatch(name) for words in (GENRE, NUMBERED_TITLE, NOTES, PREFACE))
                or (alone and not opens and not name.isupper() and line.text[-1] not in ":")
            ):
                continue
            form = "inline" if not alone else "lone" if len(block.lines) == 1 else "top"
            cues.append(_Cue(name, form, line, row, found, opens))
    return cues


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


def is_direction(block: Block) -> bool:
    """Whether a block in a play is a stage direction."""
    text, short = block.text, len(block.lines) < 3
    if _ENCLOSED.fullmatch(text):
        return short or text[0] != "_"
    return short and (
        (block.italic and block.is_lone and not block.marked) or bool(_ENTRANCE.match(text) and block.gap)
    )


def mark_speeches(book: Book) -> None:
    """Give each block its speaker, and take out stage directions, also those in square brackets within a line."""
    _give_speakers(book)
    blocks = []
    for block in book.blocks:
        blocks.append(block)
        if block.speaker is None or block.role not in (VERSE, PROSE):
            continue
        text = block.text
        if is_direction(block):
            block.role = DIRECTION
            continue
        cut, unclosed = [], False
        for line in block.lines:
            if unclosed or (_ENTRANCE.match(line.text) and line.indent > block.lines[0].indent + 8):
                direction, closed, line.text = line.text.partition("]")
                cut.append(direction)
                unclosed = unclosed and not closed
            elif (
                line is block.lines[0]
                and line.text[0] == "("
                and _ENCLOSED.fullmatch(line.text)
                and ")." not in line.text[:-2]
            ):
                cut.append(line.text)
                line.text = ""
            if found := _INSERTED.findall(line.text):
                cut += found
                unclosed = found[-1].strip()[0] == "[" and "]" not in found[-1] and text.count("[") == text.count("]")
                line.text = _INSERTED.sub("", line.text)
            line.text = line.text.strip()
        cut += [line.label for line in block.lines if line.label and not line.text]
        block.lines = [line for line in block.lines if line.text]
        blocks.append(block.part([Line(tidy(" ".join(cut)))], 0, DIRECTION))
    book.blocks = blocks
    book.sweep()
