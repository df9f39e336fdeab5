"""JSON Lines, and JSON files with the same records in an array."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from versestore.plugin import Poem, Reader, Source, VersestoreError
from versestore_plugins.readers.parsing import parse_json
from versestore_plugins.readers.sentences import split_prose

_Value = str | int | float | None


class _Line(msgspec.Struct):
    text: str


class _Record(msgspec.Struct):
    text: str | list[str] | None = None
    lines: list[str | _Line] | int | None = None
    id: _Value = None
    lang: str | None = None
    author: str | int | list[str] | None = None
    born: _Value = None
    title: _Value = None
    work: _Value = None
    play: _Value = None
    year: _Value = None
    kind: str | None = None
    corpus: _Value = None
    duplicate: bool | None = None
    annotation: dict[str, list[Any]] | None = None
    meta: Any = None
    speakers: list[str | None] | None = None
    labels: list[Any] | None = None
    shared: list[bool] | None = None


class JsonLinesReader(Reader):
    """A JSON object on each line."""

    name = "jsonl"
    suffixes = (".jsonl", ".ndjson")
    priority = 0

    def read(self, source: Source) -> Iterator[Poem]:
        decoder = msgspec.json.Decoder(_Record)
        for number, row in enumerate(source.lines(), 1):
            try:
                if "NaN" in row:  # not JSON, but what Python writes for a gap in a data frame
                    row = json.dumps(json.loads(row, parse_constant=lambda _: None))
                if row.strip():
                    yield _poem(decoder.decode(row), source)
            except (msgspec.DecodeError, json.JSONDecodeError, RecursionError, VersestoreError) as error:
                raise VersestoreError(f"line {number} is not a poem as one JSON object: {error}") from None


class JsonReader(Reader):
    """One record or an array of them."""

    name = "json"
    suffixes = (".json",)
    priority = 0

    def read(self, source: Source) -> Iterator[Poem]:
        shape: Any = _Record | list[_Record]
        try:
            found = parse_json(source, shape, "a list of poems")
        except VersestoreError as error:
            if "trailing characters" not in str(error):
                raise
            yield from JsonLinesReader().read(source)
            return
        for number, record in enumerate(found if isinstance(found, list) else [found], 1):
            try:
                yield _poem(record, source)
            except VersestoreError as error:
                raise VersestoreError(f"record {number} is not a poem: {error}") from None


def _text(value: _Value) -> str | None:
    """A data frame writes the integer 7 as 7.0 once its column has a gap."""
    return None if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _poem(record: _Record, source: Source) -> Poem:
    lines = record.lines if record.text is None else record.text
    if not isinstance(lines, str | list):
        raise VersestoreError('it has no "text"')
    text = lines if isinstance(lines, str) else "\n".join(x if isinstance(x, str) else x.text for x in lines)
    kind = "prose" if source.prose else record.kind or "verse"
    if kind == "prose" and record.annotation is None:
        text = split_prose(text, wrapped=record.kind != "prose")
    return Poem(
        text,
        id=_text(record.id),
        lang=record.lang,
        author=" & ".join(record.author) if isinstance(record.author, list) else _text(record.author),
        born=_text(record.born),
        title=_text(record.title),
        work=_text(record.play if record.work is None else record.work),
        year=_text(record.year),
        kind=kind,
        corpus=_text(record.corpus),
        duplicate=bool(record.duplicate),
        annotation=record.annotation or {},
        meta=record.meta if isinstance(record.meta, dict) else {"meta": record.meta},
        speakers=record.speakers,
        labels=record.labels,
        shared=record.shared,
    )
