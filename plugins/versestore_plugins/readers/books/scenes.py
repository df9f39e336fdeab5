"""Finds the scenes of a play that names them and does not number them, and keeps a scene in one piece."""

import re
from collections import Counter
from itertools import groupby, pairwise

from versestore_plugins.readers.books.blocks import DIRECTION, HEADING, RULE, SPEAKER, VERSE, WIDE_GAP, Block, Book
from versestore_plugins.readers.books.speakers import is_scene
from versestore_plugins.readers.books.words import (
    DISPLAYED,
    END,
    PLAY_PART,
    YEAR,
    Shape,
    ends_sentence,
    heads_matter,
    key,
    number_of,
    shape,
)

_SETTING = re.compile(r"^\(|(?:\b\w\s){3}")
_DATED = re.compile(rf"\(.*{YEAR.pattern}.*\)")


def mark_named_scenes(book: Book) -> None:
    """Their names are the lines with the most space above them, or in a file with no blank lines those in capitals."""
    if not book.dramatic:
        return
    numbered = (at for at, block in enumerate(book.blocks) if block.lines and is_scene(block.lines[0].text[:100]))
    end = next(numbered, len(book.blocks))
    blocks = book.blocks[:end]
    speakers = [block for block in blocks if block.role == SPEAKER]
    if len(speakers) < (4 if end == len(book.blocks) else 50):
        return
    if 2 * sum(block.text.isupper() for block in speakers) < len(speakers):
        packed = 10 * sum(line.opens for line in book.lines if line.role not in (SPEAKER, DIRECTION)) < len(speakers)
        book.blocks[:end] = blocks = [part for block in blocks for part in _at_names(block, packed)]
    usual = Counter(block.gap for block in speakers).most_common(1)[0][0]
    heads = [
        at
        for at, (before, block) in enumerate(pairwise([Block([], role=RULE), *blocks]))
        if block.role == HEADING or (_may_name(block, before) and (block.gap > usual or before.role == RULE))
    ]
    if sum(blocks[at].gap > usual + 1 for at in heads) > 2:
        heads = [at for at in heads if blocks[at].gap > usual + 1 or blocks[at].role == HEADING or not at]
    scenes: list[Block] = []
    for at, following in pairwise([*heads, len(blocks)]):
        head, *below = blocks[at:following]
        if key(head.text) == key(book.about.get("work", "")):  # the play's title may stand over its first scene
            if not (scenes and below and below[0].is_lone):
                continue
            head.role, head, below = HEADING, below[0], below[1:]
        spoken = sum(block.role == SPEAKER for block in below) > 1 or (scenes and below)
        if spoken and not (heads_matter(head.text) or PLAY_PART.fullmatch(head.text) or END.fullmatch(head.text)):
            scenes.append(head)
    for head in scenes if len(scenes) > 1 else []:
        head.role, head.scene = HEADING, True


def _may_name(block: Block, before: Block) -> bool:
    text = block.text if block.is_lone and before.role != SPEAKER else ""
    return 0 < len(text) < 80 and text[0].isalnum() and shape(text) != Shape.RUNNING and text[-1] not in "!?"


def _at_names(block: Block, packed: bool) -> list[Block]:
    names = {x for x in block.lines if x.text.isupper() and shape(x.text) == Shape.CAPITALS and x.text[-1] not in "!?"}
    names -= {b for a, b in pairwise(block.lines) if a in names and b.text[-1] == "."}  # who is on the stage
    # A speech ends with a stop, so what is left open after it, with at most a direction below, names the next scene.
    for at in range(max(1, len(block.lines) - 4), len(block.lines)) if packed else ():
        line, below = block.lines[at], block.lines[at + 1 :]
        if (
            shape(line.text) in (Shape.OPEN, Shape.TITLE_CASE)
            and line.text[-1].isalpha()
            and not (line.indent or _SETTING.search(line.text))
            and ends_sentence(block.lines[at - 1].text)
            and (all(_SETTING.search(x.text) for x in below) or _DATED.fullmatch(below[0].text))
        ):
            names.add(line)
    runs = groupby(block.lines, names.__contains__)
    parts = [block.part(list(run), *((WIDE_GAP, HEADING) if named else (block.gap, None))) for named, run in runs]
    return parts if block.role == VERSE else [block]


def keep_scenes_whole(book: Book) -> None:
    """Within a scene, a song's title or a verse that stands alone starts no poem."""
    headings = [block for block in book.blocks if block.role == HEADING]
    scenes = [at for at, block in enumerate(headings) if block.scene or is_scene(block.text)]
    for start, end in pairwise([*scenes, len(headings)]) if book.dramatic else ():
        number = number_of(headings[end].text) if end < len(headings) else None
        begins_again = number is not None and (number.kind, number.value) == ("act", 1)
        for block in headings[start + 1 : end]:
            displayed = shape(block.text) in DISPLAYED
            next_work = (displayed or block.level) and (begins_again or (end == len(headings) and block.gap > 2))
            if next_work or heads_matter(block.text) or END.fullmatch(block.text):
                break
            if not PLAY_PART.fullmatch(block.text):
                block.role = DIRECTION if displayed or block.level or not block.gap else VERSE
