"""Plain text files."""

from collections.abc import Iterable

from versestore.plugin import Poem, Source
from versestore_plugins.readers.books import BookReader, read_book
from versestore_plugins.readers.books.blocks import Block, Book, Line
from versestore_plugins.readers.books.plain import text_blocks, text_lines


class TextReader(BookReader):
    """One poem or many, a play, or a book of prose."""

    name = "text"
    suffixes = (".txt", ".text")

    def read(self, source: Source) -> Iterable[Poem]:
        source.shows(text := source.text())
        lines = text_lines(text)
        return read_book(Book([Block(list(map(Line, lines)))] if source.verbatim else text_blocks(lines)), source)
