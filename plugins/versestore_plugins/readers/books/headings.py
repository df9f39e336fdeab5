"""Tells titles and numerals from verses that stand alone.

A book sets its titles in one way: after a wider gap, in capitals, or in Title Case. A line that is set in another way
is verse, because a title among the verses does less harm than a verse lost.
"""

import re
from collections import Counter
from collections.abc import Container
from itertools import islice, pairwise
from statistics import median

from versestore_plugins.readers.books.blocks import HEADING, RULE, SPEAKER, VERSE, Block, Book, Line, stanza_gap
from versestore_plugins.readers.books.names import byline, is_person
from versestore_plugins.readers.books.scenes import keep_scenes_whole
from versestore_plugins.readers.books.speakers import is_scene
from versestore_plugins.readers.books.speeches import is_direction
from versestore_plugins.readers.books.words import (
    CAST,
    DISPLAYED,
    END,
    GENRE,
    NUMBERED_TITLE,
    WITHIN_POEM,
    WORD,
    Shape,
    ends_sentence,
    heads_matter,
    key,
    last_mark,
    number_of,
    shape,
)

MOST_TITLE_CHARACTERS = 160
SUBHEADING = "subheading"

_ENCLOSED = re.compile(r"[(\[_].*[)\]_]\.?|[\"“„«‘»].*[\"”“»’«]\.?(?: ?(?:--|[—–]).{2,60})?")


def is_quotation(block: Block) -> bool:
    """Whether it is short, and all in quotation marks, brackets or italics."""
    return len(block.lines) < 9 and (block.italic or _ENCLOSED.fullmatch(block.text) is not None)


def _is_numeral(text: str) -> bool:
    if (number := number_of(text)) is None:
        return NUMBERED_TITLE.fullmatch(text) is not None
    if number.kind in ("arabic", "roman"):
        return not number.rest and not (number.kind == "arabic" and number.value > 1200 and len(text) <= 6)
    return text[0].isupper() and (not number.rest or is_scene(text) or shape(number.rest) != Shape.RUNNING)


def set_headings_apart(book: Book, speakers: Container[Line]) -> None:
    """Split off a numeral or a title that sits right on top of its text."""
    usual, blocks = stanza_gap(book.blocks), []

    def opens(at: int) -> bool:
        before = book.blocks[at - 1].role if at else RULE
        return before == RULE or (book.blocks[at].gap > usual and before != HEADING)

    opening = [
        block
        for at, block in enumerate(book.blocks)
        if block.is_stanza and opens(at) and block.lines[0] not in speakers
    ]
    titled = {block for block in opening if _tops_verse(block, book)}
    cased = {block for block in opening if shape(block.lines[0].text) in DISPLAYED and _is_short(block)}
    titled |= cased if len(cased) > max(2, len(opening) / 2) else set()
    titled -= {block for block in titled if len(block.lines) == 3 and _is_displayed(block)}  # one title on three lines
    if book.dramatic:
        titled |= {block for block in book.blocks if block.is_stanza and CAST.fullmatch(block.lines[0].text[:100])}
    for block in book.blocks:
        while block.is_stanza and (_is_numeral(block.lines[0].text) or block in titled):
            titled.discard(block)
            blocks.append(block.part([block.lines.pop(0)], block.gap, HEADING))
            block.gap = 0
        blocks.append(block)
    book.blocks = blocks


def split_at_numerals(book: Book) -> None:
    """A file may have no blank line above the number of a stanza or a scene."""
    short = {
        line
        for x in book.blocks
        if x.is_stanza
        for line in x.lines[1:]
        if line.text.count(" ") < 2 or line.text.isupper()
    }
    numbers = {line: number for line in short if (number := number_of(line.text)) and line.text[0].isupper()}
    counted = any(line.text in ("II", "II.") for line in book.lines)  # I alone may be a verse
    cuts = {line for line, x in numbers.items() if not x.rest and (counted if x.kind == "roman" else " " in line.text)}
    blocks = []
    for block in book.blocks if cuts else []:
        starts = [0, *(at for at, line in enumerate(block.lines) if line in cuts), len(block.lines)]
        blocks += [block.part(block.lines[a:b], 1 if a else block.gap) for a, b in pairwise(starts)]
    book.blocks = blocks or book.blocks


def _is_short(block: Block) -> bool:
    # Some editions print a poem's first verse in capitals.
    first, *below = (line.text for line in block.lines)
    return len(below) > 1 and len(first) <= 0.7 * median(map(len, below)) and first[-1] not in ",;:!?"


def _tops_verse(block: Block, book: Book) -> bool:
    first, *below = (line.text for line in block.lines[:4])
    if len(below) == 1 and below[0].startswith("by ") and byline(below[0]):
        return True
    capitals = shape(first) == Shape.CAPITALS and not any(map(str.isupper, below))
    return (capitals or (key(first) in book.listed and shape(first) in DISPLAYED)) and _is_short(block)


def _is_displayed(block: Block) -> bool:
    """Whether it is set as on a title page: in capitals or Title Case, or centred."""
    phrases = [line.text.rstrip(",;") for line in block.lines if " " in line.text and WORD.search(line.text)]
    if phrases and all(shape(phrase) in DISPLAYED for phrase in phrases):
        return True
    middles = [line.indent + line.end for line in block.lines]
    return max(middles) - min(middles) <= 2 and len({line.indent for line in block.lines}) > 2


def mark_headings(book: Book, file_stem: str) -> None:
    _Headings(book, file_stem).mark()
    keep_scenes_whole(book)
    book.sweep()


class _Headings:
    """First what its place or its words show to be a heading; then, by the look of those, the other lone lines."""

    def __init__(self, book: Book, file_stem: str) -> None:
        self.book, self.stem = book, key(file_stem)
        self.blocks = blocks = [Block([], role=RULE), *book.blocks, Block([], role=RULE)]
        verses = [line.text for block in blocks if block.is_stanza for line in block.lines]
        self.length = median(map(len, verses)) if verses else 0
        self.shouted = 2 * sum(map(str.isupper, verses)) > len(verses)
        self.verses = set(verses)
        self.repeats = Counter(block.lines[0].text for block in blocks if block.is_lone)
        self.dramatic = any(block.role == SPEAKER for block in blocks)
        gap = stanza_gap(book.blocks)
        self.set_off = {a for a, b in pairwise(blocks) if a.lines and b.lines and a.gap > max(gap, min(b.gap, gap + 1))}
        lone = sum(len(block.lines) == 1 for block in self.set_off)
        self.gap_is_for_titles = lone > max(2, 0.7 * len(self.set_off))

    def mark(self) -> None:
        unplaced, in_front, in_scene, spaced = [], True, False, 0
        for at, (before, block) in enumerate(pairwise(self.blocks[:-1]), 1):
            placed = block in self.set_off or before.role in (RULE, HEADING)
            if before.role == SPEAKER or block.role != VERSE:
                pass
            elif block.is_stanza:
                if (placed or in_front) and not block.marked and not self.shouted and _is_displayed(block):
                    if len(block.lines) < 4 and self.blocks[at + 1].lines and block.size < MOST_TITLE_CHARACTERS:
                        block.role = HEADING
                    elif in_front and self.book.published:
                        block.role = "front matter"
            elif block.size <= MOST_TITLE_CHARACTERS:
                if role := self._by_words(at, placed):
                    block.role = role
                elif placed and (block in self.set_off or not in_scene):
                    block.role = HEADING if self._reads_as_title(at) else VERSE
                elif self.verses and (not in_scene or self.blocks[at + 1].role != SPEAKER):
                    unplaced.append(at)
            if block.role == HEADING:
                in_scene = block.scene or is_scene(block.text)
                spaced += placed and before.role != HEADING and not in_front and not _is_numeral(block.text)
            in_front = in_front and not block.is_stanza
        self._by_likeness(unplaced, spaced)

    def _shape(self, text: str) -> Shape:
        return Shape.OPEN if self.shouted and text.isupper() else shape(text)

    def _follows_stop(self, at: int) -> bool:
        before = self.blocks[at - 1]
        return before.role != VERSE or ends_sentence(before.lines[-1].text)

    def _by_words(self, at: int, placed: bool) -> str | None:
        """The role of a lone line, where that does not depend on how the book sets its titles."""
        before, block, following = self.blocks[at - 1 : at + 2]
        text = block.text
        form, number = self._shape(text), number_of(text)
        whole, closed = form != Shape.RUNNING, placed or self._follows_stop(at)
        if END.fullmatch(text) and whole and not block.marked and (self.book.published or form == Shape.CAPITALS):
            return "back matter"
        if not following.lines or (self.dramatic and is_direction(block)):
            return VERSE
        if WITHIN_POEM.fullmatch(text) and whole and not placed:
            return SUBHEADING
        if _is_numeral(text) or (before.role == HEADING and byline(text)):
            return HEADING
        if block.marked and not (form == Shape.CAPITALS and placed):
            return VERSE
        if before.role == HEADING and form == Shape.SENTENCE and is_quotation(block):
            return VERSE
        if whole and heads_matter(text):
            return HEADING
        numbered = number is not None and following.is_stanza and shape(number.rest) != Shape.RUNNING
        first = number_of(following.text) if len(following.lines) == 1 and _is_numeral(following.text) else None
        over_parts = first is not None and first.value == 1 and form in (*DISPLAYED, Shape.OPEN)
        under_title = self.blocks[max(0, at - 2)].role == HEADING and before.role == VERSE and len(before.lines) < 5
        if over_parts and under_title and block not in self.set_off and is_person(text):
            before.role = "epigraph"
            return before.role
        return HEADING if numbered or (closed and over_parts) else None

    def _reads_as_title(self, at: int) -> bool:
        """Of a line that stands where a title may: at the start, after a rule or a wide gap, or under a heading."""
        block = self.blocks[at]
        text, form = block.text, self._shape(block.text)
        if not self.verses and not self.book.published:
            return False
        if key(text) and (key(text) in self.book.listed or (at == 1 and self.stem.endswith(key(text)))):
            return True
        if self.gap_is_for_titles and self.blocks[at - 1].role != HEADING and (block in self.set_off or at == 1):
            return True
        short, words = len(text) <= 0.7 * self.length, text.count(" ") + 1
        if form == Shape.SENTENCE:
            above = self.blocks[at - 1]
            if above.role == HEADING and not (
                ends_sentence(above.text) or number_of(above.text) or block in self.set_off
            ):
                return False
            return short and words <= (4 if at == 1 else 3) and last_mark(text) == "."
        if form == Shape.OPEN:
            return short or words <= 3 or len(text) > 1.5 * self.length
        return form in DISPLAYED and (short or text[-1] not in "!?" or words > 2)

    def _may_be_title(self, at: int, known: list[str]) -> bool:
        """Of a line with no more space around it than a stanza has."""
        block, following = self.blocks[at : at + 2]
        text, form, closed = block.text, self._shape(block.text), self._follows_stop(at)
        repeats = self.repeats[block.lines[0].text]
        refrain = repeats + (text in self.verses) > 2 and not (form in DISPLAYED and 50 * repeats < len(self.blocks))
        if text[0] in "—–-(" or last_mark(text) == ":" or (refrain and not GENRE.fullmatch(text)):
            return False
        if form in DISPLAYED:
            if last_mark(text) in "!?":
                return closed and (form != Shape.CAPITALS or any(map(str.isupper, known)))
            return closed or bool(known) or form == Shape.CAPITALS
        if not following.is_stanza and following.role != HEADING:
            return False
        long_book = len(self.blocks) > 50
        first_words = long_book and key(text) and key(following.lines[0].text).startswith(key(text))
        if first_words or (closed and key(text) in self.book.listed):
            return True
        if not closed or not (known or long_book) or len(text) > (1.3 if long_book else 0.7) * self.length:
            return False
        if form == Shape.SENTENCE:
            return 2 * sum(map(ends_sentence, known)) >= max(1, len(known)) or (long_book and " " not in text)
        return form == Shape.OPEN

    def _by_likeness(self, unplaced: list[int], spaced: int) -> None:
        headings = (a.text for a, b in pairwise(self.blocks) if a.role == HEADING != b.role)
        known = list(islice(headings, 50))
        named = [text for text in known if not _is_numeral(text)]
        likely = {at: self._shape(self.blocks[at].text) for at in unplaced if self._may_be_title(at, named or known)}
        forms = Counter([*map(shape, named), *likely.values()])
        by_space = spaced > 0 and 3 * spaced >= len(likely)
        by_capitals = 2 * forms[Shape.CAPITALS] >= forms.total()
        plain = forms[Shape.OPEN] + forms[Shape.SENTENCE]
        by_case = forms[Shape.TITLE_CASE] > 4 * plain
        for at, form in likely.items():
            above, before, block = self.blocks[max(0, at - 2)], self.blocks[at - 1], self.blocks[at]
            quoted = above.role == HEADING and before.role == VERSE and is_quotation(before)
            if quoted and form in DISPLAYED and (by_space or before.is_lone):
                before.role = block.role = "epigraph"
            elif key(block.text) in self.book.listed and not by_space:
                block.role = HEADING
            elif by_space or (by_capitals and form != Shape.CAPITALS):
                block.role = SUBHEADING if form in DISPLAYED and last_mark(block.text) not in "!?" else VERSE
            elif (
                form in DISPLAYED or " " not in block.text or not (by_case or (plain < 2 and block.text.count(" ") > 2))
            ):
                block.role = HEADING
        # A subtitle or a byline stands right under its title.
        for at in unplaced:
            before, block = self.blocks[at - 1 : at + 1]
            if (
                block.role == VERSE
                and before.role == HEADING
                and (shape(block.text) in DISPLAYED or byline(block.text))
            ):
                block.role = HEADING
