"""Clears each section of what is not the poet's verse: title pages, epigraphs, quotations, dates and signatures."""

import re
import unicodedata
from itertools import pairwise
from statistics import median

from versestore_plugins.readers.books.blocks import AMONG_VERSE, DIRECTION, PROSE, SPEAKER, VERSE, Block, Book
from versestore_plugins.readers.books.headings import is_quotation
from versestore_plugins.readers.books.names import is_person
from versestore_plugins.readers.books.sections import Section
from versestore_plugins.readers.books.words import (
    DISPLAYED,
    WORD,
    YEAR,
    key,
    last_mark,
    shape,
)

_CITATION = re.compile(r"(?:--|[—–―])\W*(.{2,80})")


def clear_sections(book: Book, sections: list[Section]) -> None:
    """Leave each section its verse, and its speeches in prose."""
    stanzas = [block for block in book.blocks if block.is_stanza]
    all_marked = 10 * sum(block.marked and block.poem > 0 for block in stanzas) > 9 * len(stanzas) or (
        len(stanzas) > 3 and all(block.marked for block in stanzas)
    )
    edited = book.published or sum(section.is_named for section in sections) > 4
    shouted = all(block.text.isupper() for block in stanzas)
    in_front = book.published and not shouted
    of_prose = [not x.is_named and x.size(PROSE) > x.size(VERSE) for x in sections]
    for place, (section, following) in enumerate(pairwise([*sections, Section()])):
        if in_front and _is_title_page(section):
            _mark(section.blocks, "front matter")
        _mark_among_prose(section)
        first_part = following.number is not None and following.number.value == 1 and not following.is_named
        _part_foreign_motto(section)
        _mark_epigraphs(section, following.blocks if first_part else [])
        last = max((at for at, block in enumerate(section.blocks) if block.is_stanza), default=-1)
        # A sentence with no title, among pieces of prose, is another such.
        aphorism = last < 0 and not section.is_named and bool(stanzas) and any(of_prose[max(0, place - 4) : place + 5])
        for at, block in enumerate(section.blocks):
            if block.is_lone and not block.marked and not block.speaker:
                if all_marked or aphorism:
                    block.role = PROSE
                elif (edited or last >= 0) and _is_remark(block.text, edited and at > last):
                    block.role = "note"
        kept = [block for block in section.blocks if block.role == VERSE or (block.role == PROSE and block.speaker)]
        heard, known = {block.speaker for block in kept}, set(kept)
        for block in section.blocks:
            if block not in known:
                silent = block.role == SPEAKER and block.speaker not in heard
                book.give([block], DIRECTION if silent else AMONG_VERSE if block.role == PROSE else block.role)
        section.blocks, in_front = kept, in_front and not kept


def _mark(blocks: list[Block], reason: str) -> None:
    for block in blocks:
        block.role = reason


def _is_title_page(section: Section) -> bool:
    """Whether it has no stanza but such as are names, places and dates."""

    def is_displayed(text: str) -> bool:
        return (
            shape(text.rstrip(",;").lstrip("&")) in DISPLAYED
            or text.isupper()
            or YEAR.search(text) is not None
            or not key(text)
        )

    if any(block.speaker or (block.marked and block.poem) for block in section.blocks):
        return False
    stanzas = [block for block in section.blocks if block.is_stanza]
    if section.author and len(section.blocks) > 1 and section.size(VERSE) < 100:
        return True
    return all(3 * sum(is_displayed(line.text) for line in block.lines) > len(block.lines) for block in stanzas)


def _mark_among_prose(section: Section) -> None:
    """Where prose prevails, a line by itself is a short paragraph, and verse that a paragraph leads up to is quoted."""
    blocks = [block for block in section.blocks if not block.speaker]
    prose = sum(block.size for block in blocks if block.role == PROSE)
    if prose <= sum(block.size for block in blocks if block.is_stanza):
        return
    last = max(at for at, block in enumerate(blocks) if block.role == PROSE)
    for at, (before, block) in enumerate(pairwise([Block([]), *blocks])):
        led_up_to = before.role == "quotation" or (before.role == PROSE and last_mark(before.text) in ":,—-")
        if block.is_lone and not block.marked:
            block.role = PROSE
        elif block.role == VERSE and led_up_to and at < last and not block.poem:
            block.role = "quotation"


def _is_remark(text: str, closing: bool) -> bool:
    """A date, or in an edited book the place or the signature that closes a poem."""
    small = sum(word[0].islower() and len(word) > 2 for word in WORD.findall(text))
    if YEAR.search(text) and small <= (2 if text[0] in "([_" or "," in text else 1):
        return True
    return closing and (text[0] + text[-1] == "[]" or (not small and _is_source(text.lstrip("—–―- "))))


def _is_source(text: str) -> bool:
    return (shape(text) in DISPLAYED or (" " not in text and text[:1].isupper())) and last_mark(text) not in "!?…"


def _scripts(block: Block) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(key(block.text[:200]))}


def _part_foreign_motto(section: Section) -> None:
    """An opening line in another script than the next ones is a motto, even with no space below it."""
    if section.blocks and len((first := section.blocks[0]).lines) > 4 and not (first.speaker or first.marked):
        motto, rest = first.part(first.lines[:1], first.gap, "epigraph"), first.part(first.lines[1:])
        if first.role == VERSE and (scripts := _scripts(motto)) and scripts.isdisjoint(_scripts(rest) or scripts):
            section.blocks[:1] = [motto, rest]


def _mark_epigraphs(section: Section, first_part: list[Block]) -> None:
    """Between a title and the first stanza: a quotation with its source, or a line that is not set like a verse."""
    blocks = [block for block in section.blocks if block.role == VERSE]
    while (
        (section.is_named or section.is_scene or first_part)
        and blocks
        and (count := _epigraph(blocks + first_part, bool(first_part)))
    ):
        _mark(blocks[:count], "epigraph")
        blocks = blocks[count:]


def _epigraph(blocks: list[Block], over_parts: bool) -> int:
    """The number of opening blocks that make one."""
    stanzas = [block for block in blocks[1:20] if block.is_stanza]
    if not stanzas or blocks[0].speaker or len(blocks[0].lines) > 8 or (blocks[0].marked and blocks[0].poem):
        return 0
    first, second, text = blocks[0], blocks[1], blocks[0].text
    set_off = first.lines[-1].indent > first.lines[0].indent or len(first.lines) < 3 or text[0] in '"“„«‘»_'
    for count, block in ((1, first), (2, second)):
        cited = _CITATION.fullmatch(block.lines[-1].text)
        if cited and _is_source(cited[1]) and (second.is_lone if count == 2 else set_off):
            return count
        source = block.lines[-1].text
        named = (is_person(source) and (count == 2 or set_off)) or (over_parts and _is_source(source))
        if named and len(first.lines) < 5 and (second.is_lone if count == 2 else first.is_stanza):
            return count
    if (
        len(text) > 15
        and (scripts := _scripts(first))
        and all(scripts.isdisjoint(_scripts(stanza)) for stanza in stanzas)
    ):
        return 1
    if text[0] + text[-1] == "[]" and text.count("[") == 1 and len(first.lines) < 4:
        return 1
    usual = median(len(line.text) for stanza in stanzas for line in stanza.lines)
    if first.is_stanza:  # a headnote that is too short to be known for prose by itself
        return len(first.lines) < 4 and all(
            len(x.text) > max(55, 1.4 * usual) and x.text[-1].isalnum() for x in first.lines[:-1]
        )
    odd = usual < 55 and last_mark(text) == "." and not 0.5 * usual < len(text) < 1.5 * usual
    unlike = odd or _is_source(text) or re.search(r"\d", text) is not None
    return (is_quotation(first) and text[-2:-1] not in "!?") or (unlike and not first.marked and not second.is_lone)
