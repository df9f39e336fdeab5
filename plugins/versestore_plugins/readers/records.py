"""JSON Lines, and JSON in the shapes in which people and programs write poems."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec

from versestore.plugin import Poem, Reader, Source, VersestoreError, split_prose, tidy
from versestore_plugins.readers.fields import METADATA, NAMES, plain_name
from versestore_plugins.readers.parsing import parse_json
from versestore_plugins.sheets import cell_text

Record = dict[str, Any]
_Value = str | int | float | None

MOST_DEPTH = 12
_KEYS_NOTE = "the keys above its poems were taken for authors. --author gives another, or unknown"
_WRAPPERS = {"poems", "poetry", "data", "items", "records", "results", "rows", "row", "corpus", "texts", "entries"}
_WRAPPERS |= {"documents", "authors", "poets", "books", "works", "sonnets", "train", "test", "validation"}


class _Record(msgspec.Struct):
    text: str | list[Any]
    id: _Value = None
    lang: str | None = None
    author: str | int | list[str | dict[str, Any]] | dict[str, Any] | None = None
    born: _Value = None
    title: _Value = None
    work: _Value = None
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
        decoder = msgspec.json.Decoder(Record)
        for number, row in enumerate(source.lines(), 1):
            try:
                if "NaN" in row:  # not JSON, but what Python writes for a gap in a data frame
                    row = json.dumps(json.loads(row, parse_constant=lambda _: None))
                if row.strip():
                    record = decoder.decode(row)
                    yield from (_poem(found, source) for found in list(_records(record, {}, source)) or [record])
            except (msgspec.DecodeError, json.JSONDecodeError, RecursionError, VersestoreError) as error:
                raise VersestoreError(f"line {number} is not a poem as one JSON object: {error}") from None


class JsonReader(Reader):
    """Records by themselves, in arrays, under keys or as the columns of a data frame."""

    name = "json"
    suffixes = (".json",)
    priority = 0

    def read(self, source: Source) -> Iterator[Poem]:
        shape: Any = Record | list[Any]
        try:
            found = parse_json(source, shape, "a list of poems")
        except VersestoreError as error:
            if "trailing characters" not in str(error):
                raise
            yield from JsonLinesReader().read(source)
            return
        for number, record in enumerate(list(_records(found, {}, source)) or [{}] * bool(found), 1):
            try:
                yield _poem(record, source)
            except (msgspec.ValidationError, RecursionError, VersestoreError) as error:
                raise VersestoreError(f"record {number} is not a poem: {error}") from None


@lru_cache(256)
def _keys(keys: tuple[str, ...]) -> dict[str, list[str]]:
    """The keys that may give each field, by falling preference."""
    plain = {plain_name(key): key for key in reversed(keys)} | {key: key for key in keys}
    names = {field: [field] for field in _Record.__struct_fields__} | {x: NAMES[x] for x in ("text", *METADATA)}
    names["id"] = ["id", *(name for name in NAMES["id"] if name != "poem")]
    return {field: found for field, given in names.items() if (found := [plain[x] for x in given if x in plain])}


def _is_verse(value: Any) -> bool:
    """Whether it is text, or an array of lines or stanzas, and not one of poems."""
    if not isinstance(value, list):
        return isinstance(value, str)
    return not any(isinstance(x, dict) and _keys(tuple(x)).keys() & {"title", "author"} for x in value[:3])


def _text_key(record: Record) -> str | None:
    return next((key for key in _keys(tuple(record)).get("text", ()) if _is_verse(record[key])), None)


def _records(value: Any, around: Record, source: Source, depth: int = 0) -> Iterator[Record]:
    """The records in a value, each with what the objects around it say. Nothing, if it holds no poem."""
    if depth > MOST_DEPTH:
        raise VersestoreError(f"its poems nest deeper than the limit of {MOST_DEPTH}")
    if isinstance(value, list):
        if value and all(isinstance(item, str) for item in value) and not all("\n" in item.strip() for item in value):
            value = [value]
        for item in value:
            if isinstance(item, dict) or (isinstance(item, list) and any(isinstance(x, dict) for x in item)):
                yield from list(_records(item, around, source, depth + 1)) or [item if isinstance(item, dict) else {}]
            else:
                yield around | {"text": item}
    elif isinstance(value, dict):
        if rows := _rows(value):
            yield from (around | row for row in rows)
        elif _text_key(value):
            yield around | value
        else:
            yield from _within(value, around, source, depth + 1)


def _rows(frame: Record) -> list[Record]:
    """Of a data frame that was written by columns, or with its header apart."""
    if isinstance(frame.get("columns"), list) and isinstance(frame.get("data"), list):
        return [dict(zip(map(str, frame["columns"]), row, strict=False)) for row in frame["data"]]
    keys = _keys(tuple(frame))
    if "text" not in keys or isinstance(first := frame[keys["text"][0]], str):
        return []
    if all(isinstance(x, dict) and x.keys() == first.keys() for x in (first, *frame.values())) and "text" not in _keys(
        tuple(first)
    ):
        return [{name: column[row] for name, column in frame.items()} for row in first]
    if keys.keys() & {"id", *METADATA} and all(
        isinstance(x, list) and len(x) == len(first) for x in (first, *frame.values())
    ):
        return [dict(zip(frame, row, strict=True)) for row in zip(*frame.values(), strict=True)]
    return []


def _within(holder: Record, around: Record, source: Source, depth: int) -> Iterator[Record]:
    """Poems under the keys of an object. A key is a word such as `poems`, or else a title, an id or an author."""
    keys = _keys(tuple(holder))
    wrapped = {
        key: x
        for key, x in holder.items()
        if plain_name(key) in _WRAPPERS | {*NAMES["text"]} and isinstance(x, list | dict)
    }
    if not wrapped and keys:
        wrapped = {
            key: x
            for key, x in holder.items()
            if isinstance(x, list) and any(isinstance(y, dict) and _text_key(y) for y in x[:1])
        }
    if wrapped or keys:
        said = {key: x for key, x in holder.items() if key not in wrapped and key != "features"}
        for key in ("metadata", "meta", "info"):
            said |= said.pop(key) if isinstance(said.get(key), dict) else {}
        for key, inner in wrapped.items():
            alone = isinstance(inner, dict) and _text_key(inner)
            renamed = {"title": "work", "id": "work_id"} | (
                {"name": "author"}
                if "author" not in around | said and "title" not in said and around.get("") in ("authors", "poets")
                else {}
            )
            shared = said if alone else {renamed.get(plain_name(name), name): x for name, x in said.items()}
            yield from _records(inner, around | shared | {"": plain_name(key)}, source, depth)
        return
    for key, inner in holder.items():
        if isinstance(inner, dict) and _text_key(inner):
            field = "id" if "title" in _keys(tuple(inner)) or any(map(str.isdigit, key)) else "title"
        elif (isinstance(inner, str) and "\n" in inner) or (
            isinstance(inner, list)
            and all(isinstance(x, list) or (isinstance(x, str) and "\n" not in x) for x in inner)
        ):
            field, inner = "title", {"text": inner}
        else:
            field = "work" if "author" in around else "author"
        found = list(_records(inner, around | {field: key}, source, depth))
        if not found:
            source.set_aside(f"{key}: {json.dumps(inner, ensure_ascii=False)}", "key without verse")
        elif field == "author" and found[0]["author"] == key and _KEYS_NOTE not in source.notes:
            source.notes.append(_KEYS_NOTE)
        yield from found


def _lines(value: Any, speaker: str | None, source: Source) -> Iterator[tuple[str, str | None]]:
    """Each line with its speaker, from nested arrays and objects. An array within an array is a stanza."""
    if isinstance(value, dict):
        if (key := _text_key(value)) is None:
            raise VersestoreError('one of its lines has no "text"')
        others = (x for name, x in value.items() if name not in (key, "speaker") and isinstance(x, str))
        source.set_aside(" ".join(others), "key of a line")
        yield from _lines(value[key], value.get("speaker") or speaker, source)
    elif isinstance(value, list):
        stanza = None
        for item in value:
            last, stanza = stanza, item.get("stanza", item.get("stanza_no")) if isinstance(item, dict) else None
            lines = list(_lines(item, speaker, source))
            yield from [("", None)] * (last != stanza or len(lines) > 1) + lines + [("", None)] * (len(lines) > 1)
        yield "", None
    elif value is None or isinstance(value, str):
        yield from ((line, speaker) for line in (value or "").split("\n"))
    else:
        raise VersestoreError(f"one of its lines is {value!r}, which is not text")


def _poem(given: Record, source: Source) -> Poem:
    keys = _keys(tuple(given))
    chosen = {field: next((key for key in found if given[key] is not None), found[0]) for field, found in keys.items()}
    if (key := _text_key(given) or ("text" if given.get("text") is not None else None)) is None:
        raise VersestoreError('it has no "text"')
    chosen["text"] = key
    record = msgspec.convert({field: given[key] for field, key in chosen.items()}, _Record)
    meta = {
        key: value
        for key, value in given.items()
        if key and key not in chosen.values() and not (key in keys.get("text", ()) and isinstance(value, list))
    }
    meta |= record.meta if isinstance(record.meta, dict) else {"meta": record.meta}
    text, speakers = record.text, record.speakers
    if isinstance(text, list):
        lines = list(_lines(text, None, source))
        text, speakers = "\n".join(line for line, _ in lines), speakers or [who for line, who in lines if tidy(line)]
    kind = "prose" if source.prose else record.kind or "verse"
    if kind == "prose" and record.annotation is None:
        text = split_prose(text, wrapped=record.kind != "prose")
        speakers = speakers if speakers and len(speakers) == len([x for x in text.split("\n") if x]) else None
    authors = [
        x if isinstance(x, dict) else {"name": x}
        for x in (record.author if isinstance(record.author, list) else [record.author])
    ]
    if len(authors) == 1:
        meta["author"] = {name: value for name, value in authors[0].items() if name not in ("name", "born")}
        record.born = record.born or authors[0].get("born")
    return Poem(
        text,
        id=cell_text(record.id) or None,
        lang=record.lang,
        author=" & ".join(str(x["name"]) for x in authors if x.get("name") is not None) or None,
        born=cell_text(record.born) or None,
        title=cell_text(record.title) or None,
        work=cell_text(record.work) or None,
        year=cell_text(record.year) or None,
        kind=kind,
        corpus=cell_text(record.corpus) or None,
        duplicate=bool(record.duplicate),
        annotation=record.annotation or {},
        meta=meta,
        speakers=speakers if speakers and any(speakers) else None,
        labels=record.labels,
        shared=record.shared,
    )
