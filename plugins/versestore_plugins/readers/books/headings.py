"""Tells titles and numerals from verses that stand alone.

A book sets its titles in one way: after a wider gap, in capitals, or in Title Case. A line that is set in another way
is verse, because a title among the verses does less harm than a verse lost.
"""

import re
from collections import Counter
from statistics import median

from versestore_plugins.readers.books.blocks import HEADING, RULE, SPEAKER, VERSE, Block, Book, stanza_gap
from versestore_plugins.readers.books.speeches import is_direction
from versestore_plugins.readers.books.words import (
    CAST,
    DISPLAYED,
    END,
    GENRE,
    NOTES,
    NUMBERED_TITLE,
    PREFACE,
    WITHIN_POEM,
    Shape,
    byline,
    ends_sentence,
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
    return text[0].isupper() and (
        not number.rest or number.kind in ("act", "scene") or shape(number.rest) != Shape.RUNNING
    )


def set_headings_apart(book: Book) -> None:
    """Split off a numeral or a title that sits right on top of its text."""
    usual, blocks = stanza_gap(book.blocks), []

    def opens(at: int) -> bool:
        before = book.blocks[at - 1].role if at else RULE
        return before == RULE or (book.blocks[at].gap > usual and before != HEADING)

    opening = [block for at, block in enumerate(book.blocks) if block.is_stanza and opens(at)]
    titled = {block for block in opening if _tops_verse(block, book)}
    cased = {block for block in opening if shape(block.lines[0].text) in DISPLAYED and _is_short(block)}
    titled |= cased if len(cased) > max(2, len(opening) / 2) else set()
    for block in book.blocks:
        while block.is_stanza and (_is_numeral(block.lines[0].text) or block in titled):
            titled.discard(block)
            if (
                _is_displayed(block)
                and len(block.lines) < 4
                and not _is_numeral(block.lines[0].text)
                and not byline(block.lines[1].text)
            ):
                break
            blocks.append(block.part([block.lines.pop(0)], block.gap, HEADING))
            block.gap = 0
        blocks.append(block)
    book.blocks = blocks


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
    lines = block.lines
    if all(
        shape(
            line.text.rstrip(",;").capitalize()
            if line.text.islower() and " " not in line.text
            else line.text.rstrip(",;")
        )
        in DISPLAYED
        or not key(line.text)
        for line in lines
    ):
        return sum(line.text.count(" ") for line in lines) > 0
    middles = [line.indent + line.end for line in lines]
    return max(middles) - min(middles) <= 2 and len({line.indent for line in lines}) > 2


def mark_headings(book: Book, file_stem: str) -> None:
    blocks = book.blocks
    verses = [line.text for block in blocks if block.is_stanza for line in block.lines]
    usual_length = median(map(len, verses)) if verses else 0
    shouted = 2 * sum(map(str.isupper, verses)) > len(verses)
    usual_gap = stanza_gap(blocks)
    # A line that comes again and again is a refrain, unless it says itself that it is a title.
    repeats = Counter(verses) + Counter(block.lines[0].text for block in blocks if block.is_lone)
    unplaced: list[tuple[int, Shape]] = []
    in_front, spaced, dramatic = True, 0, any(block.role == SPEAKER for block in blocks)
    for at, block in enumerate(blocks):
        before = blocks[at - 1].role if at else RULE
        following = blocks[at + 1] if at + 1 < len(blocks) and blocks[at + 1].role != RULE else None
        set_off = block.gap > usual_gap and following is not None and block.gap > min(following.gap, usual_gap + 1)
        placed = set_off or before in (RULE, HEADING)
        if (
            block.is_stanza
            and not block.marked
            and not shouted
            and before != SPEAKER
            and (placed or in_front)
            and _is_displayed(block)
        ):
            if len(block.lines) < 4 and following and block.size < MOST_TITLE_CHARACTERS:
                block.role = HEADING
            elif in_front and book.published:
                block.role = "front matter"
        elif block.is_lone and block.size <= MOST_TITLE_CHARACTERS and before != SPEAKER:
            text = block.text
            form = Shape.OPEN if shouted and text.isupper() else shape(text)
            if (
                END.fullmatch(text)
                and form != Shape.RUNNING
                and (book.published or form == Shape.CAPITALS)
                and not block.marked
            ):
                block.role = "back matter"
            elif following is None or (dramatic and is_direction(block)):
                pass
            elif WITHIN_POEM.fullmatch(text) and not placed and form != Shape.RUNNING:
                block.role = SUBHEADING
            elif before == HEADING and form == Shape.SENTENCE and is_quotation(block):
                pass
            elif _is_numeral(text) or (before == HEADING and byline(text)):
                block.role = HEADING
            elif block.marked and not (form == Shape.CAPITALS and placed):
                pass
            elif (form != Shape.RUNNING and any(words.fullmatch(text) for words in (NOTES, CAST, PREFACE))) or (
                form in (*DISPLAYED, Shape.OPEN)
                and (placed or before == VERSE)
                and _opens_count(following)
                and _is_closed(blocks[at - 1], placed)
            ):
                block.role = HEADING
            elif placed and (verses or book.published):
                named = key(text) in book.listed or (at == 0 and key(text) and key(file_stem).endswith(key(text)))
                spaced_like_titles = set_off and spaced > 2 and before != HEADING and last_mark(text) not in ",;"
                if named or spaced_like_titles or _reads_as_title(text, form, usual_length):
                    block.role = HEADING
            elif verses and (
                repeats[block.lines[0].text] < 3
                or GENRE.fullmatch(text)
                or (
                    form in DISPLAYED and text[-1].isalpha() and text not in verses and repeats[text] < len(blocks) / 50
                )
            ):
                unplaced.append((at, form))
        spaced += (
            block.role == HEADING
            and not in_front
            and (set_off or before == RULE)
            and before != HEADING
            and not _is_numeral(block.text)
        )
        in_front = in_front and not block.is_stanza
    _mark_unplaced(book, unplaced, spaced, usual_length)
    book.sweep()


def _opens_count(block: Block) -> bool:
    number = number_of(block.text) if len(block.lines) == 1 else None
    return number is not None and number.value == 1 and _is_numeral(block.text)


def _is_closed(before: Block, placed: bool = False) -> bool:
    return placed or before.role != VERSE or ends_sentence(before.lines[-1].text)


def _reads_as_title(text: str, form: Shape, usual_length: float) -> bool:
    short, words = len(text) <= 0.7 * usual_length, text.count(" ") + 1
    if form == Shape.SENTENCE:
        return short and words <= 3 and last_mark(text) == "."
    if form == Shape.OPEN:
        return short or words <= 3 or len(text) > 1.5 * usual_length
    return form in DISPLAYED and (short or text[-1] not in "!?" or words > 2)


def _mark_unplaced(book: Book, unplaced: list[tuple[int, Shape]], spaced: int, usual_length: float) -> None:
    """Lines by themselves, with no more space around them than a stanza has."""
    blocks = book.blocks
    over_text = [x.text for at, x in enumerate(blocks[:-1]) if x.role == HEADING and blocks[at + 1].role != HEADING]
    known = Counter(shape(text) for text in over_text if not number_of(text))
    likely = []
    for at, form in unplaced:
        text, closed = blocks[at].text, _is_closed(blocks[at - 1])
        if text[0] in "—–-(" or last_mark(text) == ":":
            continue
        if form in DISPLAYED:
            exclaimed = last_mark(text) in "!?"
            fits = closed if exclaimed else closed or bool(known) or form == Shape.CAPITALS
            fits = fits and not (exclaimed and form == Shape.CAPITALS and not known[form])
        else:
            short = len(text) <= 0.7 * usual_length or key(text) in book.listed
            fits = closed and short and blocks[at + 1].role in (VERSE, HEADING) and not blocks[at + 1].is_lone
            fits = fits and (
                (form == Shape.OPEN and bool(known))
                or (form == Shape.SENTENCE and (known[form] > 0 or (" " not in text and known[Shape.TITLE_CASE] > 0)))
            )
        if fits:
            likely.append((at, form))
    forms = known + Counter(form for _, form in likely)
    by_space = spaced > 0 and 3 * spaced >= len(likely)
    by_capitals = 2 * forms[Shape.CAPITALS] >= forms.total()
    by_case = forms[Shape.TITLE_CASE] > 4 * (forms[Shape.OPEN] + forms[Shape.SENTENCE])
    for at, form in likely:
        block, before = blocks[at], blocks[at - 1]
        quoted = at > 1 and blocks[at - 2].role == HEADING and before.role == VERSE and is_quotation(before)
        if quoted and form in DISPLAYED and (by_space or before.is_lone):
            before.role = block.role = "epigraph"
        elif key(block.text) in book.listed and not by_space:
            block.role = HEADING
        elif by_space or (by_capitals and form != Shape.CAPITALS):
            block.role = SUBHEADING if form in DISPLAYED and last_mark(block.text) not in "!?" else VERSE
        elif form in DISPLAYED or not by_case or (" " not in block.text and form == Shape.OPEN):
            block.role = HEADING
    # Subtitles, and the first title of a section, stand right under another heading.
    for at, form in unplaced:
        if (
            blocks[at].role == VERSE
            and blocks[at - 1].role == HEADING
            and (form in DISPLAYED or byline(blocks[at].text))
        ):
            blocks[at].role = HEADING
