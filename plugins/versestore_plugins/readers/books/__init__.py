"""The step from blocks of text to poems, which plain text, Word, HTML, EPUB and Markdown share."""

from versestore.plugin import Poem, Reader, Source, split_prose, tidy
from versestore_plugins.readers.books.apparatus import mark_apparatus
from versestore_plugins.readers.books.blocks import PROSE, Book
from versestore_plugins.readers.books.clearing import clear_sections
from versestore_plugins.readers.books.headings import mark_headings, set_headings_apart, split_at_numerals
from versestore_plugins.readers.books.hyphens import Mender
from versestore_plugins.readers.books.marks import take_note_marks
from versestore_plugins.readers.books.numbering import take_line_numbers
from versestore_plugins.readers.books.plain import single_spaced
from versestore_plugins.readers.books.poems import described, make_poems
from versestore_plugins.readers.books.poets import mark_poets, part_names_from_titles, read_head
from versestore_plugins.readers.books.prose import is_prose, prose_documents
from versestore_plugins.readers.books.scenes import mark_named_scenes
from versestore_plugins.readers.books.sections import find_sections, without_matter
from versestore_plugins.readers.books.speakers import cut_speakers, find_cues, is_play
from versestore_plugins.readers.books.speeches import mark_speeches
from versestore_plugins.readers.books.wrapping import (
    join_run_overs,
    mark_long_lines,
    mark_prose,
    mark_speeches_in_prose,
    part_verse_from_paragraphs,
)


class BookReader(Reader):
    """Of a format whose poems are found by how they are set."""

    priority = 0
    authors_from_folders = True
    bare = True


def read_book(book: Book, source: Source) -> list[Poem]:
    """The poems of a book. All its other text is set aside."""
    if source.verbatim:
        poem = described(book, alone=True)
        poem.text = "\n\n".join("\n".join(line.text for line in block.lines) for block in book.blocks)
        poem.places = None if source.prose else [line.place for line in book.lines if tidy(line.text)]
        if source.prose:
            poem.text, poem.kind = split_prose(poem.text), PROSE
        return [poem]
    book.listing = source.listing
    poems = _poems(book, source)
    book.account(source, poems)
    return poems


def _poems(book: Book, source: Source) -> list[Poem]:
    mark_apparatus(book)
    mender = Mender(book)
    if source.prose and not (is_play(book) and find_cues(book) and book.dramatic):
        take_note_marks(book)
        return prose_documents(book, mender)
    book.blocks = single_spaced(book.blocks)
    take_line_numbers(book)
    take_note_marks(book)
    part_names_from_titles(book)
    read_head(book)
    split_at_numerals(book)
    cues = find_cues(book)
    set_headings_apart(book, cues if book.dramatic else ())
    if not book.dramatic and not source.prose and is_prose(book):
        source.notes.append("next to no verse, so read as with --prose. --verbatim takes every line for a verse")
        return prose_documents(book, mender)
    cut_speakers(book, cues)
    mark_named_scenes(book)
    mark_poets(book)
    part_verse_from_paragraphs(book)
    mark_prose(book)
    join_run_overs(book, mender)
    mark_long_lines(book)
    mark_speeches_in_prose(book)
    mark_headings(book, source.path.stem)
    mark_speeches(book)
    sections = without_matter(book, find_sections(book))
    clear_sections(book, sections)
    for block in book.blocks if source.prose else []:
        block.role = PROSE
    return make_poems(book, sections, mender)
