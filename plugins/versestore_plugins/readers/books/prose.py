"""Makes one document of a book of prose."""

import math
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from versestore.plugin import Poem, split_prose
from versestore_plugins.readers.books.blocks import AUTHOR, HEADING, PROSE, RULE, VERSE, Block, Book
from versestore_plugins.readers.books.essays import read_essays, split_series
from versestore_plugins.readers.books.hyphens import Mender
from versestore_plugins.readers.books.names import byline
from versestore_plugins.readers.books.poems import described, plain_italics
from versestore_plugins.readers.books.words import (
    END,
    NOTES,
    PREFACE,
    Shape,
    ends_sentence,
    key,
    last_mark,
    number_of,
    shape,
    starts_small,
)
from versestore_plugins.readers.books.wrapping import NARROWEST_PAGE, mark_long_lines, mark_prose

MOST_VERSE_IN_PROSE = 0.03
MOST_PREFACE = 0.2
"""A greater share of the book under such a heading means that the next heading was missed."""


def is_prose(book: Book) -> bool:
    """Whether it has paragraphs and next to no verse. Short lines that each end a sentence may be talk."""
    if all(line.end < NARROWEST_PAGE - 3 for line in book.lines):
        return False
    undecided = [block for block in book.blocks if block.role == VERSE]
    mark_prose(book)
    mark_long_lines(book)
    prose = sum(block.size for block in book.blocks if block.role == PROSE)
    around = zip(book.blocks, book.blocks[1:], book.blocks[2:], strict=False)
    quoted = {b for a, b, c in around if a.role == c.role == PROSE and last_mark(a.lines[-1].text) in ":,—-"}
    stanzas = [block for block in book.blocks if block.is_stanza and (block.marked or block not in quoted)]
    # A title or an address may take two short lines.
    verse = sum(
        x.size for x in stanzas if x.marked or (_looks_like_verse(x) and (len(x.lines) > 2 or len(stanzas) > 9))
    )
    marked = prose < 20_000 and any(block.marked for block in stanzas)
    if (
        verse < MOST_VERSE_IN_PROSE * prose
        and not marked
        and (prose > 2000 or not any(map(_looks_like_verse, stanzas)))
    ):
        return True
    for block in undecided:
        block.role = VERSE
    return False


def _looks_like_verse(block: Block) -> bool:
    texts = [line.text for line in block.lines]
    if 3 * sum(map(ends_sentence, texts)) > 2 * len(texts) or all(map(str.isupper, texts)):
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
    if number and (not number.rest or (number.kind not in ("arabic", "roman") and shape(number.rest) != Shape.RUNNING)):
        return True
    if form != Shape.RUNNING and any(words.fullmatch(text) for words in (NOTES, PREFACE, END)):
        return True
    displayed = form == Shape.CAPITALS or (form == Shape.TITLE_CASE and block.gap > 2)
    return displayed and text[0].isalnum() and text[-1] not in "!?" and (book.published or block.gap > 1)


def prose_documents(book: Book, mender: Mender) -> list[Poem]:
    """One document, or one for each essay of a series."""
    blocks = [block for block in book.blocks if block.role != RULE and block.lines]
    front, *essays = split_series(blocks, book)
    if not essays:
        poem = _document(blocks, book, mender, alone=True)
        return [replace(poem, title=poem.title or poem.work)]
    poems = [_document(front, book, mender, alone=False)]
    for about, body in read_essays(essays, book):
        poem = _document(body, book, mender, alone=len(essays) == 1, in_front=False)
        if not poem.text:
            book.give(essays[len(poems) - 1][:1], HEADING)
        about["meta"] = {**poem.meta, **about["meta"]}
        poems.append(replace(poem, **about))
    return [poem for poem in poems if poem.text]


def _document(blocks: list[Block], book: Book, mender: Mender, alone: bool, in_front: bool = True) -> Poem:
    sections: list[tuple[str, list[Block]]] = [("", [])]
    for block in blocks:
        if not sections[-1][1] and len(sections) < 5 and len(block.lines) == 1 and (name := byline(block.text[:100])):
            book.about.setdefault("author", name)
            book.give([block], AUTHOR)
        elif _is_heading(block, book):
            sections.append((block.text, []))
            book.give([block], HEADING)
        else:
            sections[-1][1].append(block)
    whole, kept = sum(block.size for block in book.blocks) if in_front else math.inf, list[Block]()
    for title, blocks in sections:
        small = sum(block.size for block in blocks) < MOST_PREFACE * whole
        edited = small and book.published and in_front
        if small and NOTES.fullmatch(title):
            book.give(blocks, "note")
        elif edited and PREFACE.fullmatch(title):
            book.give(blocks, "preface")
        elif edited and not kept and not number_of(title) and all(x.size < 100 and x.role == VERSE for x in blocks):
            book.give(blocks, "front matter")
        else:
            kept += blocks
    book.give(kept, PROSE)
    poem = described(book, alone)
    poem.kind = PROSE
    poem.text = split_prose(plain_italics("\n\n".join("\n".join(mender.mended(x.lines)) for x in kept), book))
    if book.listing:  # each sentence stands where it begins
        lines = [line for block in kept for line in block.lines]
        ends = list(accumulate(len(key(line.text)) for line in lines))
        starts = accumulate((len(key(sentence)) for sentence in poem.text.split("\n") if sentence), initial=0)
        poem.places = [lines[min(bisect_right(ends, start), len(ends) - 1)].place for start in starts if ends][:-1]
    return poem
