"""Groups blocks under their headings, and sets aside notes, prefaces and lists of persons."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count, pairwise

from versestore_plugins.readers.books.blocks import AUTHOR, HEADING, PROSE, RULE, VERSE, Block, Book, stanza_gap
from versestore_plugins.readers.books.names import byline
from versestore_plugins.readers.books.words import (
    CAST,
    COLLECTION,
    NOTES,
    PLAY_PART,
    PREFACE,
    Number,
    heads_division,
    heads_matter,
    key,
    number_of,
    shape,
)


@dataclass(eq=False)
class Section:
    """A heading, if there is one, and the blocks up to the next."""

    heading: Block | None = None
    title: str | None = None
    number: Number | None = None
    subtitles: list[str] = field(default_factory=list)
    below: list[Block] = field(default_factory=list)
    """Further headings that are part of its title, or its subtitles."""
    author: str | None = None
    blocks: list[Block] = field(default_factory=list)
    parts: list["Section"] = field(default_factory=list)

    @property
    def is_scene(self) -> bool:
        return self.number is not None and self.number.kind in ("act", "scene")

    @property
    def is_named(self) -> bool:
        """Whether it has a title that is more than a number."""
        return bool(self.title and (self.number is None or self.number.rest))

    def size(self, role: str) -> int:
        return sum(block.size for block in self.blocks if block.role == role)

    def is_below(self, other: "Section") -> bool:
        """Whether its heading is a lesser one."""
        if not self.heading or not other.heading:
            return not self.heading
        if self.heading.level and other.heading.level:
            return self.heading.level > other.heading.level
        return self.heading.gap < min(other.heading.gap, 3)


def find_sections(book: Book) -> list[Section]:
    blocks, usual = book.blocks, stanza_gap(book.blocks)
    around = list(zip([Block([], role=RULE), *blocks], blocks, blocks[1:], strict=False))
    titles = sum(b.role == HEADING and a.role not in (RULE, HEADING) and not number_of(b.text) for a, b, _ in around)
    rules = sum(b.role == RULE and a.role == c.role == VERSE for a, b, c in around)
    spaced = sum(block.role == HEADING and block.gap > usual for block in blocks) > 2
    sections, ruled, last, scenes = [Section()], False, None, count(1)
    for block in blocks:
        section = sections[-1]
        if block.role == RULE:
            # In a book that sets its titles off, stars between two stanzas mark a pause or a gap.
            ruled = ruled or block.gap > usual or titles < 2 or (not spaced and 6 * rules > titles)
            continue
        if block.role == HEADING:
            book.give([block], HEADING)
            number = Number("scene", next(scenes), block.text) if block.scene else number_of(block.text)
            first = len(sections) == 2 and titles > 0
            if section.blocks or block.scene or not _extends(section, block, usual, book, first):
                sections.append(Section(block, block.text, number))
            elif block.lines[0].role == HEADING:
                section.below.append(block)
        else:
            if last and section.blocks and not (block.speaker or section.is_scene):
                parted = block.poem != last.poem if block.poem or last.poem else ruled or block.gap >= max(3, usual + 2)
                if (parted or block.author != last.author) and (last.role == VERSE or not section.title):
                    sections.append(Section())
            sections[-1].blocks.append(block)
            last = block
        ruled = False
    return _with_subtitles(sections)


def _with_subtitles(sections: list[Section]) -> list[Section]:
    """A lesser heading right under a title is its subtitle, unless more like it follow."""
    named = [section for section in sections if section.heading and not section.number]
    adjacent, merged = dict(pairwise(sections)), set()
    for title, below, following in zip(named[1:], named[2:], [*named[3:], None], strict=False):
        only = adjacent[title] is below and below.is_below(title) and not (following and following.is_below(title))
        plain = not heads_matter(below.title or "") and not heads_division(title.title or "", below.title or "")
        marked = below.heading and title.heading and below.heading.poem != title.heading.poem
        if only and plain and not (marked or title.blocks or title in merged or COLLECTION.search(title.title or "")):
            title.subtitles += [below.title or "", *below.subtitles]
            title.below += [*filter(None, [below.heading]), *below.below]
            title.blocks, title.author = below.blocks, title.author or below.author
            merged.add(below)
    return [section for section in sections if section not in merged]


def _extends(section: Section, heading: Block, usual_gap: int, book: Book, first: bool) -> bool:
    """Add a heading to the one right above it, if it is a byline, a numeral's title, or a subtitle."""
    text, above = heading.text, section.heading
    if (section.is_named or not above) and (name := byline(text)):
        if section.author or not (above or text.lower().startswith("author:")):
            return False
        section.author = name
        book.give([heading], AUTHOR)
        return True
    if heads_matter(text):
        return False
    if not above or not section.title or number_of(text) or heading.poem != above.poem or section.author:
        return False
    if section.number and not section.number.rest and not section.is_scene:
        if heading.gap > usual_gap + 1 and not heading.level:
            return False
        section.title, section.number = f"{section.title} {text}", section.number._replace(rest=text)
        return True
    collection = first or key(section.title) == key(book.about.get("work", ""))
    collection = collection or (COLLECTION.search(section.title) is not None and shape(text) == shape(section.title))
    collection = collection or heads_division(section.title, text)
    if heading.gap > usual_gap or heading.level or (collection and not heading.poem):
        return False
    section.subtitles.append(text)
    return True


def without_matter(book: Book, sections: list[Section]) -> list[Section]:
    """The sections but for notes, lists of persons and prefaces, with the verse that these quote."""
    kept: list[Section] = []
    matter: Section | None = None
    titles, last_reason = Counter[str](), ""
    scenes = [at for at, section in enumerate(sections) if section.is_scene and book.dramatic and book.published]
    in_front = set(sections[: min(scenes, default=0)])
    ahead = sum(section.size(PROSE) - section.size(VERSE) for section in sections)
    for section in sections:
        title, prose, verse = section.title or "", section.size(PROSE), section.size(VERSE)
        stanzas = sum(block.size for block in section.blocks if block.is_stanza or block.marked)
        opens_with_verse = any(block.is_stanza and not re.search(r"\d", block.text) for block in section.blocks[:1])
        # An introduction has its own sections, and notes at the end of a book repeat the poems' titles.
        numbered = last_reason == "note" and title[:1].isdigit()
        goes_on = matter and (
            numbered or (not matter.is_below(section) and (section.blocks or section.is_below(matter)))
        )
        of_notes = last_reason == "note" and (
            (ahead > 0 and book.published) or (prose and titles[key(title)]) or numbered or _cites_lines(section)
        )
        spoken = section.is_scene or PLAY_PART.fullmatch(title) or any(block.speaker for block in section.blocks[:3])
        reason, ahead = None, ahead - prose + verse
        if NOTES.fullmatch(title) and (prose or not opens_with_verse or " " in title):
            reason, matter = "note", section
        elif CAST.fullmatch(title) and not any(block.speaker for block in section.blocks):
            reason, matter = "cast", None
        elif PREFACE.fullmatch(title) and (prose or not stanzas):
            reason, matter = "preface", section if book.published else None
        elif goes_on and not spoken and (of_notes or prose >= (3 if last_reason == "note" else 0.3) * stanzas):
            reason = last_reason
        elif section in in_front and not PLAY_PART.fullmatch(title) and (prose > verse or 0 < stanzas < 150):
            reason = "front matter" if len({block.speaker for block in section.blocks}) < 4 else None
        matter, last_reason = matter if reason else None, reason or ""
        if not reason:
            titles[key(title)] += bool(key(title)) and section.number is None
            kept.append(section)
            continue
        # A poem may follow its argument or its list of persons with no further heading.
        waiting = kept[-1] if kept and kept[-1].title and not kept[-1].blocks else None
        cut = len(section.blocks)
        if reason in ("cast", "preface") and not goes_on and (waiting or verse > prose):
            while cut > 1 and section.blocks[cut - 1].role != PROSE:
                cut -= 1
            if sum(block.size for block in section.blocks[cut:] if block.is_stanza) < (prose / 3 or 200):
                cut = len(section.blocks)
        give_heading(book, section, reason)
        book.give(section.blocks[:cut], reason)
        if section.blocks[cut:]:
            kept += [] if waiting else [Section()]
            kept[-1].blocks = section.blocks[cut:]
    return kept


def _cites_lines(section: Section) -> bool:
    """Whether most of its blocks hold a number, as the entries of a glossary do and stanzas do not."""
    return 2 * sum(bool(re.search(r"\d", block.text)) for block in section.blocks) > len(section.blocks)


def give_heading(book: Book, section: Section, role: str) -> None:
    book.give([*filter(None, [section.heading]), *section.below], role)
