"""Gives each speech its speaker, and takes out stage directions."""

import re
from itertools import pairwise
from statistics import median

from versestore.plugin import tidy
from versestore_plugins.readers.books.blocks import DIRECTION, HEADING, PROSE, RULE, SPEAKER, VERSE, Block, Book
from versestore_plugins.readers.books.speakers import is_scene
from versestore_plugins.readers.books.words import MOVEMENT, ends_sentence, key, starts_small

_ENTRANCE = re.compile(
    r"[\[(_]*(?:(?:Re-?e|E)nter(?:_|,? _?[A-Z])|Here enters? |Enter (?:an?|the|two|three) |Exit\b|Exeunt\b|"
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
    _give_speakers(book)
    for before, block in pairwise(book.blocks):
        if block.speaker and block.role in (VERSE, PROSE):
            moves = _ENTRANCE.match(block.text) or (block.is_lone and MOVEMENT.fullmatch(block.text))
            if is_direction(block) or (book.dramatic and before.role != SPEAKER and moves):
                block.role = DIRECTION
            else:
                _take_directions(book, block)
    book.sweep()


def _give_speakers(book: Book) -> None:
    """In a play, what stands between a heading and the first speech is a stage direction unless it is a stanza."""
    speaker, in_scene, last = None, False, Block([])
    waiting, opening = list[Block](), list[tuple[Block, bool]]()
    names = {key(block.text): block.text.strip(".:_ ") for block in book.blocks if block.role == SPEAKER}
    usual = median(block.gap for block in book.blocks if block.role == VERSE) if book.dramatic else 0
    for block in book.blocks:
        if block.role == SPEAKER:
            speaker = block.speaker = block.text.strip(".:_ ")
            opening += [(early, in_scene) for early in waiting]
            waiting = []
        elif block.role == HEADING:
            opening += [(early, True) for early in waiting[:-1][:1] if in_scene]  # above a soliloquy with no name
            speaker, waiting, in_scene = None, [], block.scene or is_scene(block.text)
        elif block.role != RULE:
            named = names.get(key(block.lines[0].text.partition(" ")[0]))
            short = (
                book.dramatic and in_scene and last.role != SPEAKER and len(block.lines) < 3 and block.text[-1] in ".:"
            )
            # `Faust alone.` is a direction, and says who speaks next.
            if short and block.text[0].isalpha() and (named or block.gap > usual) and (block.is_lone or not speaker):
                block.role, speaker = DIRECTION, speaker if speaker and block.gap <= usual else named or speaker
                waiting += [] if speaker else [block]
            else:
                speaker = block.speaker = speaker if in_scene or block.gap <= 2 or is_direction(block) else None
                waiting += [] if speaker else [block]
        last = block
    play = is_mostly_spoken(book.blocks)
    for block, in_scene in opening:
        runs_on = in_scene and (
            _ENTRANCE.match(block.text)
            or (len(block.lines) < 6 and _ENCLOSED.fullmatch(block.lines[0].text))
            or any(starts_small(x.text) or len(x.text) > 100 for x in block.lines[1:])
        )
        if is_direction(block) or runs_on or ((in_scene or play) and (len(block.lines) < 3 or block.role == PROSE)):
            block.role = DIRECTION


def _take_directions(book: Book, block: Block) -> None:
    """Those within a speech: on lines of their own, or in square brackets."""
    closer, paired, before = "", block.text.count("[") == block.text.count("]"), ""
    for at, line in enumerate(block.lines):
        text, stopped = line.text, not at or ends_sentence(before)
        if not closer and text[0] == "(" and _is_remark([x.text for x in block.lines[at : at + 8]], before, book):
            closer = ")"
        moves = book.dramatic and at > 0 and stopped and text[-1] == "." and MOVEMENT.fullmatch(text)
        if closer or moves or (_ENTRANCE.match(text) and line.indent > block.lines[0].indent + 8):
            direction, closed, text = text.partition(closer or "]")
            book.piece(line, direction + closed, DIRECTION)
            closer, text = "" if closed else closer, text.lstrip(".:_ ")
        if found := _INSERTED.findall(text):
            book.piece(line, " ".join(found), DIRECTION)
            closer = "]" if paired and found[-1].strip()[0] == "[" and "]" not in found[-1] else closer
        before, line.text = line.text, _INSERTED.sub("", text).strip()
    block.lines = [line for line in block.lines if tidy(line.text)]


def _is_remark(lines: list[str], before: str, book: Book) -> bool:
    """Of a parenthesis that opens a line. Verse has them too, but within its sentences, and with a capital."""
    inside, closed, after = "\n".join(lines)[1:].partition(")")
    rest, sentence = after.partition("\n")[0], inside[:1].isupper() and inside[-1] in ".:"
    if not closed:
        return book.dramatic and len(lines) < 4 and (not before or ends_sentence(before))
    if rest.strip("._: "):
        return book.dramatic and sentence and len(inside) < 30
    if "\n" in inside and not book.dramatic:
        return False
    unlike = inside[:1].islower() and not starts_small(before) and "\n" not in inside
    return (
        (not before and ("\n" not in inside or ":" in rest))
        or sentence
        or (book.dramatic and (unlike or " " not in inside))
    )
