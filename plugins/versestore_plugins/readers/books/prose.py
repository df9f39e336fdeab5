"""Makes one document of a book of prose."""

from versestore.plugin import Poem
from versestore.plugin.sentences import split_prose
from versestore_plugins.readers.books.blocks import HEADING, PROSE, RULE, VERSE, Block, Book
from versestore_plugins.readers.books.hyphens import Mender
from versestore_plugins.readers.books.poems import described, plain_italics
from versestore_plugins.readers.books.words import (
    END,
    NOTES,
    PREFACE,
    Shape,
    byline,
    ends_sentence,
    number_of,
    shape,
    starts_small,
)
from versestore_plugins.readers.books.wrapping import NARROWEST_PAGE

MOST_VERSE_IN_PROSE = 0.03
MOST_PREFACE = 0.2
"""A greater share of the book under such a heading means that the next heading was missed."""


def is_prose(book: Book) -> bool:
    """Whether it has paragraphs and next to no verse. Short lines that each end a sentence may be talk."""
    prose = sum(block.size for block in book.blocks if block.role == PROSE)
    stanzas = [block for block in book.blocks if block.is_stanza]
    verse = sum(block.size for block in stanzas if block.marked or _looks_like_verse(block))
    marked = prose < 20_000 and any(block.marked for block in stanzas)
    return verse < MOST_VERSE_IN_PROSE * prose and not marked


def _looks_like_verse(block: Block) -> bool:
    texts = [line.text for line in block.lines]
    if 3 * sum(map(ends_sentence, texts)) > 2 * len(texts):
        return False
    short = sum(len(text) < NARROWEST_PAGE for text in texts)
    return short > 0.8 * len(texts) or (
        len(texts) > 3
        and 10 * sum(map(starts_small, texts)) < len(texts)
        and 3 * sum(map(ends_sentence, texts)) < len(texts)
    )


def _is_heading(block: Block, book: Book) -> bool:
    if block.role == HEADING or len(block.lines) > 2 or block.size > 100:
        return block.role == HEADING
    text = block.text
    number, form = number_of(text), shape(text)
    if number and (not number.rest or (number.kind not in ("arabic", "roman") and form != Shape.RUNNING)):
        return True
    if form != Shape.RUNNING and any(words.fullmatch(text) for words in (NOTES, PREFACE, END)):
        return True
    displayed = form == Shape.CAPITALS or (form == Shape.TITLE_CASE and block.gap > 2)
    return displayed and text[0].isalnum() and text[-1] not in "!?" and (book.published or block.gap > 1)


def prose_document(book: Book, mender: Mender) -> list[Poem]:
    sections: list[tuple[str, list[Block]]] = [("", [])]
    for block in book.blocks:
        if block.role == RULE:
            continue
        if not sections[-1][1] and len(sections) < 5 and len(block.lines) == 1 and (name := byline(block.text[:100])):
            book.about.setdefault("author", name)
            book.set_aside([block], "byline")
        elif _is_heading(block, book):
            sections.append((block.text, []))
            book.set_aside([block], HEADING)
        else:
            sections[-1][1].append(block)
    whole, kept = sum(block.size for block in book.blocks), list[Block]()
    for title, blocks in sections:
        small = sum(block.size for block in blocks) < MOST_PREFACE * whole
        if small and NOTES.fullmatch(title):
            book.set_aside(blocks, "note")
        elif small and PREFACE.fullmatch(title) and book.published:
            book.set_aside(blocks, "preface")
        elif (
            small
            and book.published
            and not kept
            and not number_of(title)
            and all(x.size < 100 and x.role == VERSE for x in blocks)
        ):
            book.set_aside(blocks, "front matter")
        else:
            kept += blocks
    poem = described(book, alone=True)
    poem.kind, poem.title = PROSE, poem.title or poem.work
    poem.text = split_prose(plain_italics("\n\n".join("\n".join(mender.mended(x.lines)) for x in kept), book))
    book.aside += [(block.place, "number", line.label) for block in kept for line in block.lines if line.label]
    return [poem]
