"""Groups blocks under their headings, and clears each group of what is not the poet's verse."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from statistics import median

from versestore_plugins.readers.books.blocks import HEADING, PROSE, RULE, SPEAKER, VERSE, Block, Book, stanza_gap
from versestore_plugins.readers.books.headings import is_quotation
from versestore_plugins.readers.books.words import (
    CAST,
    COLLECTION,
    DISPLAYED,
    NOTES,
    PREFACE,
    WORD,
    Number,
    byline,
    key,
    last_mark,
    number_of,
    shape,
)

_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_CITATION = re.compile(r"(?:--|[—–―])\W*(.{2,80})")


@dataclass(eq=False)
class Section:
    """A heading, if there is one, and the blocks up to the next."""

    heading: Block | None = None
    title: str | None = None
    number: Number | None = None
    subtitles: list[str] = field(default_factory=list)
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
    sections, ruled, last = [Section()], False, None
    for block in blocks:
        section = sections[-1]
        if block.role == RULE:
            # In a book that sets its titles off, stars between two stanzas mark a pause or a gap.
            ruled = ruled or block.gap > usual or titles < 2 or (not spaced and 6 * rules > titles)
            continue
        if block.role == HEADING:
            if section.blocks or not _extends(section, block, usual, book, first=len(sections) == 2 and titles > 0):
                sections.append(Section(block, block.text, number_of(block.text)))
        else:
            if last and section.blocks and not (block.speaker or section.is_scene):
                parted = block.poem != last.poem if block.poem or last.poem else ruled or block.gap >= max(3, usual + 2)
                if parted and (last.role == VERSE or not section.title):
                    sections.append(Section())
            sections[-1].blocks.append(block)
            last = block
        ruled = False
    return sections


def _extends(section: Section, heading: Block, usual_gap: int, book: Book, first: bool) -> bool:
    """Add a heading to the one right above it, if it is a byline, a numeral's title, or a subtitle."""
    text, above = heading.text, section.heading
    if (section.is_named or not above) and (name := byline(text)):
        if section.author or not (above or text.lower().startswith("author:")):
            return False
        section.author = name
        book.set_aside([heading], "byline")
        return True
    if any(words.fullmatch(text) for words in (NOTES, CAST, PREFACE)):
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
    if heading.gap > usual_gap or heading.level or (collection and not heading.poem):
        return False
    section.subtitles.append(text)
    return True


def without_matter(book: Book, sections: list[Section]) -> list[Section]:
    """The sections but for notes, lists of persons and prefaces, with the verse that these quote."""
    kept: list[Section] = []
    notes: Section | None = None
    titles: Counter[str] = Counter()
    many_notes = sum(bool(NOTES.fullmatch(section.title or "")) for section in sections) > 4
    for at, section in enumerate(sections):
        title, prose, verse = section.title or "", section.size(PROSE), section.size(VERSE)
        stanzas = sum(block.size for block in section.blocks if block.is_stanza or block.marked)
        opens_with_verse = any(block.is_stanza and not block.text[0].isdigit() for block in section.blocks[:1])
        reason = None
        if NOTES.fullmatch(title) and (prose or not opens_with_verse or book.published):
            reason, notes = "note", section
        elif (
            notes
            and not many_notes
            and not section.is_scene
            and (
                prose > stanzas
                or not stanzas
                or titles[key(title)]
                or (section.is_below(notes) and 5 * at > 4 * len(sections) and prose)
            )
            and (section.blocks or section.is_below(notes))
        ):
            reason = "note"
        elif CAST.fullmatch(title) and not any(block.speaker for block in section.blocks):
            reason = "cast"
        elif PREFACE.fullmatch(title) and (prose or not stanzas):
            reason = "preface"
        notes = notes if reason == "note" else None
        if not reason:
            titles[key(title)] += bool(key(title)) and section.number is None
            kept.append(section)
            continue
        # A poem may follow its argument or its list of persons with no further heading.
        waiting = kept[-1] if kept and kept[-1].title and not kept[-1].blocks else None
        cut = len(section.blocks)
        if reason != "note" and (waiting or verse > prose):
            while cut > 1 and section.blocks[cut - 1].role != PROSE:
                cut -= 1
            if sum(block.size for block in section.blocks[cut:] if block.is_stanza) < (prose / 3 or 200):
                cut = len(section.blocks)
        set_heading_aside(book, section, reason)
        book.set_aside(section.blocks[:cut], reason)
        if section.blocks[cut:]:
            kept += [] if waiting else [Section()]
            kept[-1].blocks = section.blocks[cut:]
    return kept


def set_heading_aside(book: Book, section: Section, reason: str = HEADING) -> None:
    if section.heading:
        book.aside.append((section.heading.place, reason, " ".join([section.title or "", *section.subtitles])))


def clear_sections(book: Book, sections: list[Section]) -> None:
    """Leave each section its verse, and its speeches in prose."""
    stanzas = [block for block in book.blocks if block.is_stanza]
    all_marked = 10 * sum(block.marked for block in stanzas) > 9 * len(stanzas)
    edited = book.published or sum(section.is_named for section in sections) > 4
    in_front = book.published and bool(stanzas)
    for section, following in zip(sections, [*sections[1:], Section()], strict=True):
        if in_front and _is_title_page(section):
            _mark(section.blocks, "front matter")
        _mark_among_prose(section)
        _mark_epigraphs(
            section,
            following.blocks if following.number and not following.is_named and following.number.value == 1 else [],
        )
        last = max((at for at, block in enumerate(section.blocks) if block.is_stanza), default=-1)
        for at, block in enumerate(section.blocks):
            if block.is_lone and not block.marked and not block.speaker:
                if section.is_scene and any(other.speaker for other in section.blocks):
                    block.role = "stage direction"
                elif (all_marked and (last >= 0 or block.poem)) or (
                    (edited or last >= 0) and _is_remark(block.text, edited and at > last)
                ):
                    block.role = "note"
        kept = [block for block in section.blocks if block.role == VERSE or (block.role == PROSE and block.speaker)]
        heard, known = {block.speaker for block in kept}, set(kept)
        for block in section.blocks:
            if block not in known and not (block.role == SPEAKER and block.speaker in heard):
                book.set_aside([block], block.role)
        section.blocks, in_front = kept, in_front and not kept


def _mark(blocks: list[Block], reason: str) -> None:
    for block in blocks:
        block.role = reason


def _is_title_page(section: Section) -> bool:
    if any(block.marked or block.speaker or len(block.lines) > 2 for block in section.blocks):
        return False
    return not any(block.is_stanza for block in section.blocks) or bool(
        section.author and len(section.blocks) > 1 and section.size(VERSE) < 100
    )


def _mark_among_prose(section: Section) -> None:
    """Where prose prevails, a line by itself is a short paragraph, and verse that a paragraph leads up to is quoted."""
    blocks = [block for block in section.blocks if not block.speaker]
    prose = sum(block.size for block in blocks if block.role == PROSE)
    if prose <= sum(block.size for block in blocks if block.is_stanza):
        return
    last = max(at for at, block in enumerate(blocks) if block.role == PROSE)
    for at, block in enumerate(blocks):
        if block.is_lone and not block.marked:
            block.role = PROSE
        elif (
            block.role == VERSE
            and not block.poem
            and 0 < at < last
            and (
                blocks[at - 1].role == "quotation"
                or (blocks[at - 1].role == PROSE and last_mark(blocks[at - 1].text) in ":,—-")
            )
        ):
            block.role = "quotation"


def _is_remark(text: str, closing: bool) -> bool:
    """A date, or in an edited book the place or the signature that closes a poem."""
    small = sum(word[0].islower() and len(word) > 2 for word in WORD.findall(text))
    if _YEAR.search(text) and small <= (2 if text[0] in "([_" or "," in text else 1):
        return True
    return closing and (text[0] + text[-1] == "[]" or (not small and _is_source(text.lstrip("—–―- "))))


def _is_source(text: str) -> bool:
    return (shape(text) in DISPLAYED or (" " not in text and text[:1].isupper())) and last_mark(text) not in "!?…"


def _scripts(block: Block) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in set(key(block.text[:200]))}


def _mark_epigraphs(section: Section, first_part: list[Block]) -> None:
    """Between a title and the first stanza: a quotation with its source, or a line that is not set like a verse."""
    blocks = [block for block in section.blocks if block.role == VERSE]
    while (section.is_named or section.is_scene) and blocks and (count := _epigraph(blocks + first_part)):
        _mark(blocks[:count], "epigraph")
        blocks = blocks[count:]


def _epigraph(blocks: list[Block]) -> int:
    """The number of opening blocks that make one."""
    stanzas = [block for block in blocks[1:20] if block.is_stanza]
    if not stanzas or blocks[0].speaker or len(blocks[0].lines) > 8 or (blocks[0].marked and blocks[0].poem):
        return 0
    first, second, text = blocks[0], blocks[1], blocks[0].text
    for count, block in ((1, first), (2, second)):
        cited = _CITATION.fullmatch(block.lines[-1].text)
        if cited and _is_source(cited[1]) and (count == 1 or second.is_lone):
            return count
    if len(text) > 15 and (own := _scripts(first)) and all(own.isdisjoint(_scripts(stanza)) for stanza in stanzas):
        return 1
    usual = median(len(line.text) for stanza in stanzas for line in stanza.lines)
    if first.is_stanza:  # a headnote that is too short to be known for prose by itself
        return len(first.lines) < 4 and all(
            len(x.text) > max(55, 1.4 * usual) and x.text[-1].isalnum() for x in first.lines[:-1]
        )
    odd = usual < 55 and last_mark(text) == "." and not 0.5 * usual < len(text) < 1.5 * usual
    unlike = odd or _is_source(text) or re.search(r"\d", text) is not None
    return (is_quotation(first) and text[-2:-1] not in "!?") or (unlike and not first.marked and not second.is_lone)
