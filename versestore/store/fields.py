"""The values that a person can check or correct, and how each is written as text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from versestore.plugin.layers import SYLLABLES, TOKENS, Column, Layer, Notation
from versestore.plugin.words import token_spans as token_spans
from versestore.runtime.errors import VersestoreError
from versestore.store.connection import Store
from versestore.store.results import layers_of

Line = dict[str, Any]
Span = tuple[int, int]

# Punctuation is not worth a reviewer's time, and would flatter every score.
WORD = re.compile(r"[^\W_]")
WORD_IN_SQL = r"'[\pL\pN]'"


@dataclass(frozen=True)
class Field:
    """One column of a layer. Commands call it a layer too, since most layers have just one."""

    name: str
    layer: Layer = field(compare=False)
    column: str

    @property
    def declared(self) -> Column:
        return self.layer.columns[self.column]

    @property
    def notation(self) -> Notation:
        return self.declared.notation

    @property
    def per_part(self) -> bool:
        """Whether a line has a value for each of its tokens or syllables."""
        return self.layer.unit in ("token", "syllable")

    @property
    def basis(self) -> list[str]:
        """The layers that say which parts a line has."""
        return [name for name in (TOKENS, *[SYLLABLES] * (self.layer.unit == "syllable")) if name != self.layer.name]

    def spans(self, line: Line) -> list[Span]:
        """Where each of the line's tokens or syllables stands."""
        if self.layer.unit == "syllable":
            return list(zip(line.get("syllable_starts") or (), line.get("syllable_ends") or (), strict=False))
        return token_spans(line["text"], line.get("forms"))

    def parts(self, line: Line) -> list[Any]:
        """The value of each, or None for each if the values were made for another division of the line."""
        values, count = line[self.column] or [], len(self.spans(line))
        return values if len(values) == count else [None] * count

    def text(self, value: object) -> str:
        """A plain value as people read it."""
        return "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value)

    def value(self, text: str) -> object:
        """The reverse of `text`."""
        if not text or self.declared.type == "text":
            return text or None
        return text == "yes" if self.declared.type == "boolean" else int(text)

    @property
    def keys(self) -> tuple[str, ...]:
        """The columns that are equal for lines which share one value."""
        return {"stanza": ("poem_id", "stanza_no"), "poem": ("poem_id",)}.get(self.layer.unit, ("poem_id", "line_no"))

    def sharing(self, poem: Sequence[Line], line_no: int) -> Sequence[Line]:
        """The lines that have one value with this line: itself, its stanza or its poem."""
        line, key = poem[line_no - 1], self.keys[-1]
        return [line] if key == "line_no" else [other for other in poem if other.get(key) == line.get(key)]

    @property
    def first_lines(self) -> str:
        """A SQL clause that keeps the line by which each stanza or poem is audited."""
        first = f"QUALIFY line_no = min(line_no) OVER (PARTITION BY {', '.join(self.keys)})"
        return "" if "line_no" in self.keys else first


def fields_of(store: Store) -> dict[str, Field]:
    """A store's fields by name. Upstream ones come first, which is the order in which corrections take effect."""
    fields = [
        Field(layer.name if name == layer.first else name, layer, name)
        for layer in layers_of(store).values()
        for name, column in layer.columns.items()
        if column.reviewed and column.type not in ("number", "token")
    ]
    return {field.name: field for field in fields}


def field_named(store: Store, name: str) -> Field:
    """The field of this name, or else the first of this layer or column, or an error that lists them."""
    fields = fields_of(store)
    found = fields.get(name) or next((x for x in fields.values() if name in (x.layer.name, x.column)), None)
    if not found:
        raise VersestoreError(f"There is no layer {name!r} to check or correct. Choose from: {', '.join(fields)}.")
    return found


def fields_named(store: Store, names: str | Sequence[str]) -> list[Field]:
    """The fields of these names, each of which may be several with commas between."""
    split = [name.strip() for given in ([names] if isinstance(names, str) else names) for name in given.split(",")]
    return list(dict.fromkeys(field_named(store, name) for name in split))


def line_numbers(value: str) -> list[int]:
    """The lines that a group's value names."""
    return [int(number) for number in value.split()]


class Values:
    """A field's values in one poem, as text. "" is no value.

    A line's group, such as its rhyme, is written as its other lines, so it does not depend on how a run numbers groups.
    """

    def __init__(self, field: Field, lines: Sequence[Line]) -> None:
        self.field, self.lines = field, lines
        self._groups = defaultdict(list)
        if field.notation == "group":
            for line in lines:
                if line[field.column] is not None:
                    self._groups[line[field.column]].append(line["line_no"])

    def of_line(self, line_no: int) -> dict[Span, str]:
        """The value of each word or syllable, or that of the whole line, by its span."""
        line = self.lines[line_no - 1]
        text, value = line["text"], line[self.field.column]
        if self.field.per_part:
            parts = zip(self.field.spans(line), self.field.parts(line), strict=True)
            return {span: self.field.text(item) for span, item in parts if WORD.search(text, *span)}
        if self.field.notation == "group":
            value = " ".join(str(other) for other in self._groups.get(value, ()) if other != line_no)
        elif self.field.notation == "tokens":
            value = " ".join(value or ())
        return {(0, len(text)): self.field.text(value)}


def by_poem(lines: Iterable[Line]) -> dict[int, list[Line]]:
    """Lines that come poem by poem, under each `poem_id`."""
    return {poem_id: list(poem) for poem_id, poem in groupby(lines, itemgetter("poem_id"))}
