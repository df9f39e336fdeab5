"""PoeTree's JSON: a file a poem."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec import Struct

from versestore.plugin import Poem, Reader, Source, tidy
from versestore_plugins.readers.annotated import TokenColumns, join_stanzas
from versestore_plugins.readers.parsing import parse_json

_Year = int | float | str | list[int | float | str | None] | None


class _Surface(Struct):
    form: str
    id: Any = None


class _Word(Struct):
    form: str
    lemma: str | None = None
    upos: str | None = None
    xpos: str | None = None
    multiword: _Surface | None = None


class _Line(Struct):
    text: str
    stanza_id: int | str | None = None
    part: str | bool | None = None
    words: list[_Word] | None = None


class _Author(Struct):
    name: str | None = None
    born: _Year = None


class _Book(Struct):
    title: str | None = None
    year_published: _Year = None


class _Poem(Struct):
    body: list[_Line]
    id: str | int | None = None
    title: str | None = None
    year_created: _Year = None
    duplicate: bool | str | int | None = None
    author: _Author | list[_Author] | None = None
    source: _Book | None = None


class PoetreeReader(Reader):
    """Keeps tokens, tags and lemmata, and joins the parts of a broken line."""

    name = "poetree"
    suffixes = (".json",)

    def accepts(self, source: Source) -> bool:
        return re.search(rb'"(?:stanza_id|year_created)"|"body"\s*:\s*\[\s*\{', source.head) is not None

    def read(self, source: Source) -> Iterator[Poem]:
        shape: Any = _Poem | list[_Poem]
        found = parse_json(source, shape, "a PoeTree poem")
        for poem in found if isinstance(found, list) else [found]:
            lines, tokens = _whole_lines(poem.body), TokenColumns()
            for line in [] if source.text_only else lines:
                tokens.add(line.text, list(_surface_words(line.words or [])))
            authors = poem.author if isinstance(poem.author, list) else [poem.author or _Author()]
            names = [author.name for author in authors if author.name and author.name != "[anonymous]"]
            book = poem.source or _Book()
            yield Poem(
                join_stanzas([line.text for line in group] for _, group in groupby(lines, lambda x: x.stanza_id)),
                id=poem.id,
                author=" & ".join(names),
                born=_first(authors[0].born) if len(authors) == 1 else None,
                title=poem.title,
                work=book.title,
                year=_first(poem.year_created) or _first(book.year_published),
                duplicate=bool(poem.duplicate),
                annotation=tokens.columns,
            )


def _first(year: _Year) -> str | None:
    first = next(filter(None, year), None) if isinstance(year, list) else year
    return str(first) if first else None


def _whole_lines(body: list[_Line]) -> list[_Line]:
    lines: list[_Line] = []
    for line in body:
        line.text = tidy(line.text)
        if line.text and lines and line.part in ("M", "F") and lines[-1].part in ("I", "M"):
            last = lines[-1]
            words = last.words and line.words and last.words + line.words
            lines[-1] = _Line(f"{last.text} {line.text}", last.stanza_id, line.part, words)
        elif line.text:
            lines.append(line)
    return lines


def _surface_words(words: list[_Word]) -> Iterator[tuple[str, str | None, str | None, str | None]]:
    """A contraction such as `del` is one token, with the labels of its first word."""
    previous = None
    for word in words:
        if word.multiword is None or word.multiword != previous:
            labels = (None if label == "_" else label for label in (word.upos, word.xpos, word.lemma))
            yield tidy((word.multiword or word).form), next(labels), next(labels), next(labels)
        previous = word.multiword
