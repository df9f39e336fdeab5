"""Gives each speech its speaker, and takes out stage directions."""

import re

from versestore_plugins.readers.books.blocks import HEADING, PROSE, RULE, SPEAKER, VERSE, Block, Book, Line
from versestore_plugins.readers.books.speakers import DIRECTION, is_scene

_ENTRANCE = re.compile(
    r"[\[(_]*(?:(?:Re-?e|E)nter [A-Z]|Enter (?:an?|the|two|three) |Exit\b|Exeunt\b|"
    r"Manen?t\b|(?:Salen?|Vanse|Vase) [A-Z.])"
)
_ENCLOSED = re.compile(r"_?\[[^\]]*\]?[._]*|_?\([^()]*\)[._]*|_[^_]*_\.?")
_INSERTED = re.compile(r"\s*(?:(?<!\w)\[(?=[_A-Z]|[^\]]* )[^\]]*(?:\]|$)|\(_[^()]*_\.?\)|_\([^()]*\)_)")


def is_direction(block: Block) -> bool:
    """Whether a block in a play is a stage direction."""
    text, short = block.text, len(block.lines) < 3 or block.role == PROSE
    if _ENCLOSED.fullmatch(text):
        return short or "[" in text[:2]
    return short and ((block.italic and block.is_lone and not block.marked) or bool(_ENTRANCE.match(text)))


def is_mostly_spoken(blocks: list[Block]) -> bool:
    return 2 * sum(block.size for block in blocks if block.speaker) > sum(block.size for block in blocks)


def mark_speeches(book: Book) -> None:
    if not any(block.role == SPEAKER for block in book.blocks):
        return
    _give_speakers(book.blocks)
    blocks = []
    for block in book.blocks:
        blocks.append(block)
        if block.speaker and block.role in (VERSE, PROSE):
            if is_direction(block):
                block.role = DIRECTION
            else:
                blocks.append(block.part([Line(" ".join(_take_directions(block)))], 0, DIRECTION))
    book.blocks = blocks
    book.sweep()


def _give_speakers(blocks: list[Block]) -> None:
    """In a play, what stands between a heading and the first speech is a stage direction unless it is a stanza."""
    speaker, in_scene = None, False
    waiting, opening = list[Block](), list[tuple[Block, bool]]()
    for block in blocks:
        if block.role == SPEAKER:
            speaker = block.speaker = block.text.strip(".:_ ")
            opening += [(early, in_scene) for early in waiting]
            waiting = []
        elif block.role == HEADING:
            speaker, waiting, in_scene = None, [], is_scene(block.text)
        elif block.role != RULE:
            speaker = block.speaker = speaker if in_scene or block.gap <= 2 or is_direction(block) else None
            waiting += [] if speaker else [block]
    play = is_mostly_spoken(blocks)
    for block, in_scene in opening:
        if is_direction(block) or ((in_scene or play) and (len(block.lines) < 3 or block.role == PROSE)):
            block.role = DIRECTION


def _take_directions(block: Block) -> list[str]:
    """Those within a speech: on lines of their own, or in square brackets."""
    taken, unclosed, paired = [], False, block.text.count("[") == block.text.count("]")
    for at, line in enumerate(block.lines):
        text = line.text
        # Verse has parentheses too, but seldom with a whole sentence in them.
        remark = (
            text[0] == "(" and _ENCLOSED.fullmatch(text) and (not at or (text[1].isupper() and text.endswith(".)")))
        )
        if unclosed or remark or (_ENTRANCE.match(text) and line.indent > block.lines[0].indent + 8):
            direction, closed, text = text.partition("]")
            taken.append(direction)
            unclosed = unclosed and not closed
        if found := _INSERTED.findall(text):
            taken += found
            unclosed = paired and found[-1].strip()[0] == "[" and "]" not in found[-1]
        line.text = _INSERTED.sub("", text).strip()
    taken += [line.label for line in block.lines if line.label and not line.text]
    block.lines = [line for line in block.lines if line.text]
    return taken
