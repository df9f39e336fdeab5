"""Plain text files, and those of the Chicago Rhyming Poetry Corpus."""

import re
from collections.abc import Iterable, Iterator

from versestore.plugin import Poem, Reader, Source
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


class RhymeDataReader(Reader):
    """Reads the verse under each TITLE. The rhyme schemes are left out: most stop at the stanza's end."""

    name = "rhymedata"
    suffixes = (".txt",)

    def accepts(self, source: Source) -> bool:
        return all(re.search(rb"(?m)^%b\b" % keyword, source.head) for keyword in (b"TITLE", b"RHYME"))

    def read(self, source: Source) -> Iterator[Poem]:
        text = source.text()
        author = re.search(r"(?m)^AUTHOR[ \t]+(.*)", text)
        above, *pieces = re.split(r"(?m)^TITLE\b(.*)", text)
        source.set_aside(re.sub(r"(?m)^AUTHOR\b.*", "", above), "front matter")
        for title, verse in zip(pieces[::2], pieces[1::2], strict=True):
            yield Poem(re.sub(r"(?m)^(?:RHYME|AUTHOR)\b.*", "", verse), author=author and author[1], title=title)
