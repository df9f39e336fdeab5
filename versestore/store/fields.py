"""The values that a person can check or correct, and how each is written as text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from versestore.errors import VersestoreError
from versestore.layers import LAYERS, Layer

Line = dict[str, Any]
Span = tuple[int, int]

# Punctuation is not worth a reviewer's time, and would flatter every score.
WORD = re.compile(r"[^\W_]")
WORD_IN_SQL = r"'[\pL\pN]'"


@dataclass(frozen=True)
class Field:
    """One column of a layer. Commands call it a layer too, since most layers have just one."""

    name: str
    layer: Layer
    column: str

    @property
    def per_token(self) -> bool:
        return self.layer.per_token

    @property
    def optional(self) -> bool:
        return self.layer.columns[self.column].optional


# Upstream first, which is the order in which corrections take effect.
FIELDS = {
    name: Field(name, LAYERS[layer], column)
    for name, layer, column in (
        ("tokens", "tokens", "forms"),
        ("lemma", "lemma", "lemmas"),
        ("pos", "pos", "upos"),
        ("xpos", "pos", "xpos"),
        ("sounds", "sounds", "phonemes"),
        ("stress", "stress", "stress"),
        ("metre", "metre", "metre"),
        ("beats", "metre", "beats"),
        ("ending", "metre", "ending"),
        ("rhyme", "rhyme", "rhyme_group"),
    )
}


def field_named(name: str) -> Field:
    """The field of this name, or an error that lists them."""
    if name not in FIELDS:
        raise VersestoreError(f"There is no layer {name!r} to check or correct. Choose from: {', '.join(FIELDS)}.")
    return FIELDS[name]


def fields_named(names: str | Sequence[str]) -> list[Field]:
    """The fields of these names, each of which may be several with commas between."""
    split = [name.strip() for given in ([names] if isinstance(names, str) else names) for name in given.split(",")]
    return [field_named(name) for name in dict.fromkeys(split)]


def token_spans(text: str, forms: Sequence[str] | None) -> list[Span]:
    """Where each token stands in its line. One that is not there gets an empty span."""
    spans, end = [], 0
    for form in forms or ():
        start = text.find(form, end)
        end = end if start < 0 else start + len(form)
        spans.append((end if start < 0 else start, end))
    return spans


def line_numbers(value: str) -> list[int]:
    """The lines that a rhyme value names."""
    return [int(number) for number in value.split()]


class Values:
    """A field's values in one poem, as text. "" is no value.

    A line's rhyme is written as the other lines of its group, so it does not depend on how a run numbers groups.
    """

    def __init__(self, field: Field, lines: Sequence[Line]) -> None:
        self.field, self.lines = field, lines
        self._groups = defaultdict(list)
        if field.name == "rhyme":
            for line in lines:
                if line["rhyme_group"] is not None:
                    self._groups[line["rhyme_group"]].append(line["line_no"])

    def of_line(self, line_no: int) -> dict[Span, str]:
        """The value of each word, or that of the whole line, by its span."""
        line = self.lines[line_no - 1]
        text, value = line["text"], line[self.field.column]
        if self.field.per_token:
            forms = line["forms"] or ()
            tokens = zip(token_spans(text, forms), forms, value or [None] * len(forms), strict=True)
            return {span: item or "" for span, form, item in tokens if WORD.search(form)}
        if self.field.name == "rhyme":
            value = " ".join(str(other) for other in self._groups.get(value, ()) if other != line_no)
        elif self.field.name == "tokens":
            value = " ".join(value or ())
        return {(0, len(text)): value or ""}


def by_poem(lines: Iterable[Line]) -> dict[int, list[Line]]:
    """Lines that come poem by poem, under each `poem_id`."""
    return {poem_id: list(poem) for poem_id, poem in groupby(lines, itemgetter("poem_id"))}
