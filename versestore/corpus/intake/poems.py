"""Checks what a reader returns, and turns it into rows."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
import pyarrow as pa

from versestore.corpus.intake.metadata import known_author, meta_values, text_value, year_value
from versestore.plugin import Poem, tidy, tidy_lines
from versestore.plugin.layers import Column, column_owners
from versestore.runtime.errors import VersestoreError

MOST_LINE_CHARACTERS = 20_000
OPENING_LINES = 12
OPENING_CHARACTERS = 500

_VALUES: dict[str, Any] = {
    "text": list[str | None],
    "number": list[float | None],
    "boolean": list[bool | None],
    "integer": list[Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)] | None],
    "token": list[Annotated[int, msgspec.Meta(ge=0, lt=2**15)] | None],
}

MARKS = pa.schema([("speaker", pa.string()), ("label", pa.string()), ("is_shared", pa.bool_())])
"""What an edition says about a line, beside its text."""


class ReadPoem(msgspec.Struct, kw_only=True, gc=False):
    """A poem that was read. Its lines wait in a part file."""

    id: str | None
    lang: str | None
    author: str | None
    anonymous: bool
    """The file says that it has no author, as opposed to saying nothing."""
    born: int | None
    title: str | None
    work: str | None
    year: int | None
    kind: str
    corpus: str | None
    duplicate: bool
    meta: dict[str, str]
    line_count: int
    opening: str
    text_digest: str
    annotation_digest: str
    layers: frozenset[str]
    part: str = ""
    start: int = 0
    """Its first row in the part."""


def checked(poem: Poem, text_only: bool) -> tuple[ReadPoem, dict[str, Any]] | None:
    """A poem's entry and its columns, or None if it has no text. Their values are left for `check_annotation`."""
    lines, stanzas = split_lines(poem.text)
    if not lines:
        return None
    if poem.kind not in ("verse", "prose"):
        raise VersestoreError(f"its kind must be verse or prose, not {poem.kind!r}")
    if len(longest := max(lines, key=len)) > MOST_LINE_CHARACTERS:
        raise VersestoreError(
            f"its line {lines.index(longest) + 1} has {len(longest):,} characters, and the limit is "
            f"{MOST_LINE_CHARACTERS:,}" + (". If it is prose, give --prose" if poem.kind == "verse" else "")
        )
    annotation = {} if text_only or not poem.annotation else _checked_annotation(poem.annotation, stanzas, poem.kind)
    owners = column_owners()
    line_values = sorted(item for item in annotation.items() if not owners[item[0]].is_list(item[0]))
    marks = _checked_marks(poem, len(lines))
    author = known_author(poem.author)
    entry = ReadPoem(
        id=None if poem.id is None else tidy(str(poem.id)) or None,
        lang=text_value(poem.lang),
        author=author,
        anonymous=author is None and bool(poem.author and tidy(poem.author)),
        born=year_value(poem.born),
        title=text_value(poem.title),
        work=text_value(poem.work),
        year=year_value(poem.year),
        kind=poem.kind,
        corpus=text_value(poem.corpus),
        duplicate=bool(poem.duplicate),
        meta=meta_values(poem.meta) if poem.meta else {},
        line_count=len(lines),
        opening="\n".join(lines[:OPENING_LINES])[:OPENING_CHARACTERS],
        text_digest=digest((poem.kind, lines, stanzas)),
        annotation_digest=digest([*line_values, *marks.items()]) if line_values or marks else "",
        layers=frozenset(owners[name].name for name, _ in line_values),
    )
    return entry, {"stanza_no": stanzas, "text": lines, **marks, **annotation}


def digest(value: object) -> str:
    return hashlib.sha1(msgspec.msgpack.encode(value), usedforsecurity=False).hexdigest()[:20]


def split_lines(text: str) -> tuple[list[str], list[int]]:
    """The lines that are not blank, tidied, and the number of each one's stanza."""
    lines: list[str] = []
    stanzas: list[int] = []
    stanza_no, after_blank = 0, True
    for line in tidy_lines(re.split(r"\r*\n|\r", text) if "\r" in text else text.split("\n")):
        if line:
            stanza_no += after_blank
            lines.append(line)
            stanzas.append(stanza_no)
        after_blank = not line
    return lines, stanzas


def _checked_marks(poem: Poem, line_count: int) -> dict[str, list[Any]]:
    marks: dict[str, list[Any]] = {}
    for name, values in zip(MARKS.names, (poem.speakers, poem.labels, poem.shared), strict=True):
        if values and len(values) != line_count:
            raise VersestoreError(f"it has {len(values)} values of {name} for {line_count} lines")
        if values and any(values):
            if name == "is_shared":
                marks[name] = [bool(value) or None for value in values]
            else:
                marks[name] = [text or None for text in tidy_lines(["" if x is None else str(x) for x in values])]
    return marks


def _checked_annotation(given: Mapping[str, Sequence[Any]], stanzas: list[int], kind: str) -> dict[str, list[Any]]:
    owners, columns = column_owners(), dict[str, Any]()
    if unknown := sorted(set(given) - set(owners)):
        raise VersestoreError(
            f"its annotation has {unknown[0]!r}, which is none of {', '.join(owners)}. "
            "Install the plugin that declares it, or give --text-only"
        )
    for name, values in given.items():
        layer = owners[name]
        if len(values) != len(stanzas):
            raise VersestoreError(f"its annotation has {len(values)} values of {name} for {len(stanzas)} lines")
        if not layer.is_list(name):
            values = _checked_values(name, layer.columns[name], values)
        if layer.unit in ("stanza", "poem"):
            units = stanzas if layer.unit == "stanza" else [1] * len(stanzas)
            if len(set(zip(units, values, strict=True))) > units[-1]:
                raise VersestoreError(f"its annotation has several values of {name} for one {layer.unit}")
        if layer.columns[name].allows_none or values.count(None) < len(stanzas):
            columns[name] = values
    return {
        name: values
        for name, values in columns.items()
        if owners[name].first in columns and (kind == "verse" or owners[name].in_prose)
    }


def _checked_values(name: str, column: Column, given: Sequence[Any]) -> list[Any]:
    try:
        values: list[Any] = msgspec.convert(given, _VALUES[column.type])
    except msgspec.ValidationError as error:
        raise VersestoreError(f"its annotation of {name} is faulty: {error}") from None
    if column.notation == "group":
        sizes = Counter(values)
        if 1 in sizes.values():
            values = [group if sizes[group] > 1 else None for group in values]
    return values


def poem_name(entry: ReadPoem | Poem, number: int) -> str:
    """For messages."""
    return f"poem {number if entry.id is None else entry.id}"
