"""The step from blocks of text to poems, which plain text, Word, HTML, EPUB and Markdown share."""

from versestore.plugin import Poem, Source
from versestore.plugin.sentences import split_prose
from versestore_plugins.readers.books.apparatus import mark_apparatus
from versestore_plugins.readers.books.blocks import PROSE, Book
from versestore_plugins.readers.books.clearing import clear_sections
from versestore_plugins.readers.books.headings import mark_headings, set_headings_apart
from versestore_plugins.readers.books.hyphens import Mender
from versestore_plugins.readers.books.numbering import take_line_numbers
from versestore_plugins.readers.books.plain import single_spaced
from versestore_plugins.readers.books.poems import described, make_poems
from versestore_plugins.readers.books.prose import is_prose, prose_document
from versestore_plugins.readers.books.sections import find_sections, without_matter
from versestore_plugins.readers.books.speakers import is_play, mark_speakers
from versestore_plugins.readers.books.speeches import mark_speeches
from versestore_plugins.readers.books.wrapping import join_run_overs, mark_long_lines, mark_prose


def read_book(book: Book, source: Source) -> list[Poem]:
    """The poems of a book. All its other text is set aside."""
    if source.verbatim:
        poem = described(book, alone=True)
        poem.text = "\n\n".join("\n".join(line.text for line in block.lines) for block in book.blocks)
        if source.prose:
            poem.text, poem.kind = split_prose(poem.text), PROSE
        return [poem]
    for place, block in enumerate(book.blocks):
        block.place = place
    poems = _poems(book, source)
    for _, reason, text in sorted(book.aside, key=lambda passage: passage[0]):
        source.set_aside(text, reason)
    return poems


def _poems(book: Book, source: Source) -> list[Poem]:
    mark_apparatus(book)
    mender = Mender(book)
    if source.prose and not is_play(book):
        return prose_document(book, mender)
    book.blocks = single_spaced(book.blocks)
    take_line_numbers(book)
    set_headings_apart(book)
    mark_speakers(book)
    mark_prose(book)
    join_run_overs(book, mender)
    mark_long_lines(book)
    if is_prose(book) and not is_play(book):
        source.notes.append("next to no verse, so read as with --prose. --verbatim takes every line for a verse")
        return prose_document(book, mender)
    mark_headings(book, source.path.stem)
    mark_speeches(book)
    sections = without_matter(book, find_sections(book))
    clear_sections(book, sections)
    for block in book.blocks if source.prose else []:
        block.role = PROSE
    return make_poems(book, sections, mender)
