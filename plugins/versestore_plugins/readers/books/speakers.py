"""Finds the speakers of plays and dialogues."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from versestore_plugins.readers.books.blocks import DIRECTION, HEADING, SPEAKER, VERSE, Block, Book, Line, stanza_gap
from versestore_plugins.readers.books.words import (
    CAST,
    DISPLAYED,
    GENRE,
    MOVEMENT,
    NOTES,
    NUMBERED_TITLE,
    PREFACE,
    ends_sentence,
    number_of,
    shape,
    starts_small,
)

MOST_CAST_LINES = 60
MOST_SPEECH_LINES = 60
NEARBY_CUES = 8
NEARBY_LINES = 300

_NAME = r"_?(?P<name>(?:(?:\w|Mrs?|MRS?|St|Dr|\d\w\w)\.? )?[^\W\d_]++(?:[ '’-][^\W\d_]++){0,5}(?: \d[ºª°]?(?![\w,]))?)"
_HOW = r"(?P<how>[._]* ?[(\[][^()\[\]]*[)\]])?"
_ALONE = re.compile(rf"{_NAME}_?(?:(?P<manner>, _?[^\W\d_][^.:]{{0,60}})|{_HOW})_? ?[.:]?_?")
_INLINE = re.compile(rf"{_NAME}_?{_HOW}(?:_? ?[.:]_?(?: ?(?:--|[—–]) ?|\s+)|\t\s*|\s{{3,}}|(?<=[A-Z]{{3}})  )(?=\S)")
_ANY_NAME = re.compile(r"_?(?P<name>[^()\[\]:!?]{1,60}?)_?(?P<how>[.:]? ?[(\[].*[)\]])?(?<![,;])[.:]_?")
_OPEN_MANNER = re.compile(rf"{_NAME} (?=\([^)]*$)")
# Names of several short words, which their capitals, their italics or the space after them mark off.
_ABBREVIATED = re.compile(
    r"_?(?P<name>(?:[A-Z\d]{1,6}\. ){1,2}[A-Z]+(?: [A-Z]+)?|(?<=_)[^_]{1,30}?(?=\._)|\w+\. \w+(?=\.\s{3}))\._?\s+(?=\S)"
)
_SPACED = re.compile(r"(?:[^\W_]\s{1,3}){2,}[^\W_](?: ?[(\[].*[)\]])?")


class Cue(NamedTuple):
    """A line that looks like a speaker's name, or opens with one."""

    name: str
    form: str
    line: Line
    row: int
    end: int
    """Of the name and what is said of its manner."""
    stands_out: bool
    """It opens a block, is in capitals, or stands further left than other lines."""
    style: tuple[str, int, bool, str]
    """Its form, indent, case and closing marks."""
    name_end: int


def find_cues(book: Book) -> dict[Line, Cue]:
    """Names that take turns show how the file sets a speaker's name. Then every line that is set so is one."""
    cues = list(_cues(book))
    if len(cues) < 4 and not _has_repeats(book):
        return {}
    heard = {a.name for a, b in pairwise(cues) if a.form == "inline" or b.row > a.row + 1}
    sure = {cue.name for at, cue in enumerate(cues) if cue.name in heard and _takes_turns(cues, at)}
    styles = Counter(cue.style for cue in cues if cue.name in sure)
    in_play, taken = is_play(book), dict[Line, Cue]()
    for at, cue in enumerate(cues if sure else []):
        before, after = (
            any(x.name in sure and x.form == cue.form and abs(x.row - cue.row) < NEARBY_LINES for x in side)
            for side in (cues[max(0, at - 3) : at], cues[at + 1 : at + 4])
        )
        silent = cue.form != "inline" and any(x.row == cue.row + 1 and x.name in sure for x in cues[at + 1 : at + 2])
        last = cues[at - 1]
        spoken = at > 0 and last.line in taken and last.form != "inline" and last.row == cue.row - 1
        # One who speaks only once must be among the others, and written like them.
        among = (before and after) or (cue.form != "lone" and (before or after or in_play))
        alike = cue.stands_out and cue.style in styles
        if not silent and not spoken and ((before or after or in_play) if cue.name in sure else among and alike):
            taken[cue.line] = cue
    # In a play, a stray line that looks like a name is none unless it is set like the others.
    usual = {style for style, count in styles.items() if 20 * count > styles.total()}
    names = {cue.name.lower() for cue in taken.values() if cue.style in usual}
    found = {line: x for line, x in taken.items() if x.style in usual or x.name.lower() in names or x.name.isupper()}
    # Where names stand above the speeches, a line of nothing but names says who is on the stage.
    if 2 * sum(cue.form == "inline" for cue in found.values()) < len(found):
        found = {line: x for line, x in found.items() if not _are_names(line.text[x.end :], names)}
        usual &= {cue.style for cue in found.values()}
    for style in sorted(usual) if _spoken_share(book, taken) > 0.25 else ():
        found |= _by_pattern(book, style, found)
    book.dramatic = _spoken_share(book, found) > 0.5 or _spoken_share(book, found := _bare_cues(book)) > 0.5
    return found if book.dramatic else taken


def _are_names(text: str, names: set[str]) -> bool:
    return bool(text) and all(name.strip() in names for name in re.split("[.,]", text.lower().rstrip(".")))


def cut_speakers(book: Book, cues: dict[Line, Cue]) -> None:
    if cues:
        book.blocks = [part for block in book.blocks for part in _cut(book, block, cues)]
        book.sweep()


def is_scene(text: str) -> bool:
    """Whether it heads an act or a scene. A sentence may begin so too."""
    number = number_of(text)
    return number is not None and number.kind in ("act", "scene") and not starts_small(number.rest)


def is_play(book: Book) -> bool:
    return any(is_scene(block.lines[0].text[:100]) for block in book.blocks if block.lines)


def _spoken_share(book: Book, cues: dict[Line, Cue]) -> float:
    """How much of its text follows close on a speaker's name."""
    spoken = whole = left = 0
    for block in book.blocks if len(cues) > 3 else []:
        left = left if left == MOST_SPEECH_LINES else min(left, 0)  # a name may stand by itself above its speech
        for line in block.lines:
            left = MOST_SPEECH_LINES if line in cues else left - 1
            spoken, whole = spoken + len(line.text) * (left > 0), whole + len(line.text)
    return spoken / max(1, whole)


def _cue(found: re.Match[str], form: str, line: Line, row: int = 0, stands_out: bool = True) -> Cue:
    name = found["name"]
    marks = "".join(mark for mark in ".:" if mark in re.sub(r"[(\[].*[)\]]", "", found[0][found.end("name") :]))
    capitals = 4 * sum(map(str.islower, name)) < sum(map(str.isupper, name))
    indent = line.indent if form == "inline" else 0  # a name by itself may be centred
    return Cue(name, form, line, row, found.end(), stands_out, (form, indent, capitals, marks), found.end("name"))


def _speaking_blocks(book: Book, in_play: bool) -> Iterator[Block]:
    """Those that may name speakers. A list of persons does not, and a heading only if it is a small one."""
    # The title above that list may be the hero's name.
    casts = (
        at for at, x in enumerate(book.blocks[:6]) if in_play and x.lines and CAST.fullmatch(x.lines[0].text[:100])
    )
    cast_lines = 0
    for block in book.blocks[next(casts, 0) :]:
        first = block.lines[0].text[:100] if block.lines else ""
        cast_lines = MOST_CAST_LINES if in_play and CAST.fullmatch(first) else 0 if is_scene(first) else cast_lines
        if cast_lines <= 0 and (block.role == VERSE or block.level > 2):
            yield block
        cast_lines -= len(block.lines)


def _cues(book: Book) -> Iterator[Cue]:
    row, in_play, usual_gap = 0, is_play(book), stanza_gap(book.blocks)
    openings = [x.text[:1] for block in book.blocks for x in block.lines if x is block.lines[0] or x.text[:2].isupper()]
    if not in_play and len(openings) - len(set(openings)) < 2:  # no two can take turns
        return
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
            found = alone or _inline(line.text)
            if found and (capitals or found["name"].count(" ") < 4) and _is_name(found["name"], in_play and not at):
                form = "inline" if not alone else "lone" if len(block.lines) == 1 else "top"
                yield _cue(found, form, line, row, not at or capitals or (not alone and line.indent < deepest))


def _inline(text: str) -> re.Match[str] | None:
    return _ABBREVIATED.match(text) or _INLINE.match(text)


def _by_pattern(book: Book, style: tuple[str, int, bool, str], known: dict[Line, Cue]) -> dict[Line, Cue]:
    """Whatever is set as the play's names are, however long or odd it is and whatever the space above it."""
    form, _, capitals, marks = style
    cues, names = {}, {cue.name for cue in known.values()}
    for block in _speaking_blocks(book, is_play(book)):
        for line, below in zip(block.lines, [*block.lines[1:], None], strict=True):
            if line in known or not (line.text[:2].isupper() if capitals else line is block.lines[0]):
                continue
            if form == "inline":
                found = _inline(line.text) if line is block.lines[0] else None
            else:
                found = (_ANY_NAME if marks and (capitals or ":" in marks) else _ALONE).fullmatch(line.text[:400])
            if found and (cue := _cue(found, form, line)).style == style and not is_scene(line.text):
                heads_speech = form == "inline" or (form == "top" and below is not None and below not in known)
                if cue.name in names or (heads_speech and (capitals or _is_name(cue.name, True))):
                    cues[line] = cue
            elif form == "top" and (found := _OPEN_MANNER.match(line.text)) and found["name"] in names:
                cues[line] = _cue(found, form, line)
    return cues


def _bare_cues(book: Book) -> dict[Line, Cue]:
    """With no blank lines, capitals or colons, a name is a few unstopped words between two sentences."""
    rows = [line for block in book.blocks if block.role == VERSE for line in block.lines]
    stanzas = [block for block in book.blocks if block.is_stanza]
    if not _has_repeats(book) or (len(rows) > 30 and 6 * len(stanzas) > len(rows) and not is_play(book)):
        return {}
    cues = list(_bare_lines(rows))
    sure = {cue.name for at, cue in enumerate(cues) if cue.stands_out and _takes_turns(cues, at)}
    turns = [cue for cue in cues if cue.name in sure]
    # A refrain comes back too, but in the middle of a sentence.
    if len(turns) < max(4, len(rows) / 30) or sum(cue.stands_out for cue in turns) < 0.7 * len(turns):
        return {}
    form, indents = Counter(cue.form for cue in turns).most_common(1)[0][0], {cue.line.indent for cue in turns}
    taken: dict[Line, Cue] = {}
    named = {cue.row for cue in turns}
    for cue in cues:
        alike = cue.form == form and cue.stands_out and cue.line.indent in indents and cue.row + 1 not in named
        # In a song, the verses are as short as a name.
        short = " " not in cue.name or len(cue.name) < 0.75 * max(x.end for x in rows[cue.row : cue.row + 3])
        if cue.name in sure or (alike and (form == "spaced" or (short and rows[cue.row - 1] not in taken))):
            taken[cue.line] = cue
    return taken


def _has_repeats(book: Book) -> bool:
    return len(book.lines) - len({line.text for line in book.lines}) > 1


def _bare_lines(rows: list[Line]) -> Iterator[Cue]:
    usual = median([len(x.text) for x in rows if not x.text[-1].isalpha() or len(x.text) > 20] or [0])
    for row, line in enumerate(rows[:-1]):
        text = line.text
        if len(text) > 80 or not (text[-1].isalpha() or text[-1] == ")") or text.isupper():
            continue
        if _SPACED.fullmatch(text):
            end = len(re.split(r" ?[(\[]", text)[0])
            name = re.sub(r"(?<=\w)\s(?=\w)", lambda x: " " * x.string[x.end()].isupper(), text[:end])
            yield Cue(name, "spaced", line, row, len(text), True, ("spaced", 0, False, ""), end)
        elif text[0].isupper() and (found := _ALONE.fullmatch(text)) and len(found["name"]) < 0.7 * usual:
            closed = not row or ends_sentence(rows[row - 1].text) or rows[row - 1].text[-1] in ")—–"
            yield from (
                [] if found["manner"] else [_cue(found, "bare", line, row, closed and found["name"].count(" ") < 3)]
            )


def _is_name(text: str, expected: bool) -> bool:
    if not (text.isupper() or shape(text) in DISPLAYED or (expected and text[0].isupper() and text.count(" ") < 2)):
        return False
    if not text.isupper() and MOVEMENT.fullmatch(f"{text}."):
        return False
    return not number_of(text) and not any(words.fullmatch(text) for words in (GENRE, NUMBERED_TITLE, NOTES, PREFACE))


def _takes_turns(cues: list[Cue], at: int) -> bool:
    cue = cues[at]
    near = [x.name for x in cues[at : at + NEARBY_CUES] if x.form == cue.form and x.row - cue.row < NEARBY_LINES]
    counts = Counter(near)
    if counts[cue.name] < 2:
        return False
    earlier = Counter(x.name for x in cues[max(0, at - NEARBY_CUES) : at] if x.form == cue.form)
    between = near[1 : len(near) - near[::-1].index(cue.name)]
    return any(name != cue.name and counts[name] + earlier[name] > 1 for name in between)


def _cut(book: Book, block: Block, cues: dict[Line, Cue]) -> list[Block]:
    if (block.role == HEADING and block.level < 3) or not any(line in cues for line in block.lines):
        return [block]
    role, gap = (VERSE, 1) if block.role == HEADING else (block.role, block.gap)
    parts = [block.part([], gap, role)]
    for line in block.lines:
        if cue := cues.get(line):
            name = book.piece(line, cue.name, SPEAKER)
            book.piece(line, line.text[cue.name_end : cue.end].lstrip("._, "), DIRECTION)
            parts += [block.part([name], 1, SPEAKER), block.part([], 1, role)]
            line.indent, line.text = line.indent + cue.end, line.text[cue.end :]
        parts[-1].lines += [line] if line.text else []
    return [part for part in parts if part.lines]
