"""Plain text files."""

from collections.abc import Iterable

from versestore.plugin import Poem, Reader, Source
from versestore_plugins.readers.books import read_book
from versestore_plugins.readers.books.blocks import Block, Book, Line
from versestore_plugins.readers.books.plain import text_blocks, text_lines


class TextReader(Reader):
    """One poem or many, a play, or a book of prose."""

    name = "text"
    suffixes = (".txt", ".text")
    priority = 0
    authors_from_folders = True
    bare = True

    def read(self, source: Source) -> Iterable[Poem]:
        source.shows(text := source.text())
        lines = text_lines(text)
        return read_book(Book([Block(list(map(Line, lines)))] if source.verbatim else text_blocks(lines)), source)
