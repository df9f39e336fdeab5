"""What a plugin says to declare a layer of annotation. A store keeps these declarations as data."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError

if TYPE_CHECKING:
    import pyarrow as pa

Unit = Literal["token", "syllable", "line", "stanza", "poem"]
Type = Literal["text", "integer", "number", "boolean", "token"]
Notation = Literal["plain", "digits", "tokens", "phonemes", "group"]

TOKENS = "tokens"
"""The layer whose `forms` every layer of tokens or syllables counts."""

SYLLABLES = "syllables"
"""The layer that says which syllables a line has, and where they stand."""

UPOS = (
    *("NOUN", "VERB", "ADJ", "ADV", "PROPN", "PRON", "DET", "ADP", "AUX"),
    *("CCONJ", "SCONJ", "PART", "NUM", "INTJ", "SYM", "X", "PUNCT"),
)
"""The universal parts of speech. Saved tagger models depend on this order."""

_TYPES = {
    "text": ("VARCHAR", "string"),
    "integer": ("INTEGER", "int32"),
    "number": ("FLOAT", "float32"),
    "boolean": ("BOOLEAN", "bool"),
    "token": ("SMALLINT", "int16"),
}
_NOTATIONS = {"digits": ("line", "text"), "tokens": ("line", "text"), "phonemes": ("token", "text")}
_NOTATIONS["group"] = ("line", "integer")
# What stands beside a layer's columns in the views, in exports and in the queries of audits and features.
_RESERVED = """
    poem_id line_no stanza_no token_no run_id text speaker label is_shared ipa char_start char_end first_line line_count
    scheme source_id corpus lang author born title work year kind meta display_name duplicate_of is_duplicate
    value item items first_item feature part checked
"""
_SHOWN_ALREADY = {"token": {"form"}, "syllable": {"syllable_no", "word", "nucleus", "coda", "nucleus_at"}}


@dataclass(frozen=True)
class Column:
    """One value that a layer has for each token, syllable, line, stanza or poem."""

    description: str
    type: Type = "text"
    """`token` is the number of a token in its line."""
    _: KW_ONLY
    optional: bool = False
    """Whether a tagger or a corpus may leave the column out."""
    derived: bool = False
    """Whether `Layer.derive` gives it wherever it is left out. Such a column is optional too."""
    allows_none: bool = False
    """Whether NULL is an answer, as in "it rhymes with none", and not a gap. A person types it as `none`."""
    values: Sequence[str] | Mapping[str, str] = ()
    """All the texts that it can hold, perhaps each with a longer name that a person may type for it."""
    pattern: str | None = None
    """A regular expression that each whole text matches."""
    strict: bool = True
    """False if `values` and `pattern` bind only what a person types, and not taggers and corpora."""
    notation: Notation = "plain"
    """How a value is typed, shown, compared and spoilt, if it has parts."""
    signs: str = "×/"
    """In the notation `digits`, what pages draw over a syllable for 0 and for 1."""
    hint: str | None = None
    """Ends the sentence "Write ...", for a reviewer."""
    ignore_case: bool = False
    """Whether two sources agree when their values differ only in case."""
    at_line_end: bool = False
    """Whether audits also give the accuracy for the last words of lines."""
    reviewed: bool = True
    """Whether people can audit and correct it. They never can for the types `number` and `token`."""
    shown_as: str | None = None
    """Its name in its unit's view, if that differs."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "optional", self.optional or self.derived)
        if self.notation == "group":
            object.__setattr__(self, "allows_none", True)
        elif self.notation == "digits" and not self.pattern:
            object.__setattr__(self, "pattern", "[01]*")
        try:
            re.compile(self.regex or "")
        except re.error as error:
            raise VersestoreError(f"The pattern {self.pattern!r} is no regular expression: {error}.") from None

    @property
    def regex(self) -> str | None:
        """What `values` or `pattern` allow, in the syntax that RE2 and JavaScript share."""
        listed = "|".join(re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", value) for value in self.values)
        return f"^(?:{listed or self.pattern})$" if listed or self.pattern else None

    def misfit(self, values: pa.Array | pa.ChunkedArray) -> str | None:
        """The first of these texts that `values` or `pattern` rule out."""
        import pyarrow.compute as pc

        if not self.regex:
            return None
        distinct = pc.unique(values)
        # RE2 takes linear time whatever pattern a stranger's store holds.
        return next(iter(distinct.filter(pc.invert(pc.match_substring_regex(distinct, self.regex))).to_pylist()), None)


@dataclass(frozen=True, eq=False)
class Layer:
    """Columns that one source fills together. Commands call the first by the layer's name, and others by their own.

    A layer has one row for each line: lists for the values of tokens or syllables, and the value of a stanza or poem on
    each of its lines.
    """

    name: str
    unit: Unit
    columns: Mapping[str, Column]
    description: str
    _: KW_ONLY
    in_prose: bool = False
    """Whether prose has it too."""
    expected: bool = False
    """Whether `annotate` and `info` say so when no tagger gives it."""
    confidence: str | None = None
    """A column of numbers, of this layer or another, that says how sure the tagger was of each line."""

    def __post_init__(self) -> None:
        if problem := next(self._problems(), None):
            raise VersestoreError(f"The layer {self.name!r} {problem}.")

    def _problems(self) -> Iterator[str]:
        # These names go into SQL, and may come from a stranger's store.
        shown = [column.shown_as for column in self.columns.values() if column.shown_as is not None]
        for name in (self.name, *self.columns, *shown, self.confidence or self.name):
            if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
                yield f"has the name {name!r}. Use up to 40 of a-z, 0-9 and _, starting with a letter"
            if name in _RESERVED.split():
                yield f"has the name {name}, which versestore uses itself"
        for name in _SHOWN_ALREADY.get(self.unit, set()) & {*self.columns, *shown}:
            yield f"has the name {name}, which the view {self.unit}s uses itself"
        if self.unit not in get_args(Unit):
            yield f"has the unit {self.unit!r}. Choose from {', '.join(get_args(Unit))}"
        if not self.columns or self.columns[self.first].optional:
            yield "needs a first column that is not optional"
        if len({column.shown_as or name for name, column in self.columns.items()}) < len(self.columns):
            yield "shows two columns under one name"
        if self.name in list(self.columns)[1:]:
            yield "shares its name with a column other than its first"
        for name, column in self.columns.items():
            if column.type not in _TYPES:
                yield f"gives {name} the type {column.type!r}. Choose from {', '.join(_TYPES)}"
            if column.notation != "plain" and _NOTATIONS.get(column.notation) != (self.unit, column.type):
                yield f"cannot write {name}, a {self.unit}'s {column.type}, in the notation {column.notation!r}"
            if len(column.signs) != 2:
                yield f"must give {name} two signs, for 0 and for 1"
            if column.notation == "tokens" and self.name != TOKENS:
                yield f"cannot have the notation tokens, which belongs to the layer {TOKENS}"
            if isinstance(column.values, str) or (column.regex and column.type != "text"):
                yield f"may limit {name} only if it is text, and by a list of values or a pattern"
            if not (self.description + column.description).isprintable():
                yield "needs descriptions of one line each"

    def corrected(self, line: dict[str, Any], column: str) -> None:
        """Change a line's other columns to fit one that was just corrected. Stores do not keep this method."""

    def fits(self, column: str, value: Any, syllables: int) -> bool:
        """Whether a line of so many syllables can have a value that a person typed. Stores do not keep this method."""
        return True

    def derive(self, lines: pa.Table, lang: str) -> Mapping[str, pa.Array]:
        """Its `derived` columns, from the others and from `text` and `forms`. Stores do not keep this method."""
        return {}

    @property
    def first(self) -> str:
        return next(iter(self.columns))

    @property
    def per_token(self) -> bool:
        return self.unit == "token"

    @property
    def counts_tokens(self) -> bool:
        """Whether it means nothing once the tokens change."""
        return self.unit in ("token", "syllable") or any(column.type == "token" for column in self.columns.values())

    @property
    def counts_syllables(self) -> bool:
        """Whether it has a value for each of the line's syllables, and does not itself say which those are."""
        return self.unit == "syllable" and self.columns[self.first].type != "token"

    @property
    def of_syllables(self) -> dict[str, Column]:
        """Its columns that have an item or a digit for each syllable."""
        return {name: c for name, c in self.columns.items() if self.unit == "syllable" or c.notation == "digits"}

    @property
    def derived(self) -> list[str]:
        return [name for name, column in self.columns.items() if column.derived]

    @property
    def table(self) -> str:
        return f"_layer_{self.name}"

    @property
    def names(self) -> set[str]:
        """What commands call its columns."""
        return {self.name, *list(self.columns)[1:]}

    @property
    def sql_types(self) -> dict[str, str]:
        return {name: _TYPES[column.type][0] + "[]" * self.is_list(name) for name, column in self.columns.items()}

    @cached_property
    def schema(self) -> pa.Schema:
        import pyarrow as pa

        types = {name: pa.type_for_alias(_TYPES[column.type][1]) for name, column in self.columns.items()}
        return pa.schema({name: pa.list_(t) if self.is_list(name) else t for name, t in types.items()})

    def is_list(self, column: str) -> bool:
        return self.unit in ("token", "syllable") or self.columns[column].notation == "tokens"

    @cached_property
    def declaration(self) -> str:
        """As JSON, for a store to keep."""
        return json.dumps(asdict(self), ensure_ascii=False)

    def clash(self, other: Layer) -> str | None:
        """A name that both layers use, in a batch, a command or a view."""
        shared = (self.names & other.names) | (self.columns.keys() & other.columns.keys())
        if self.unit == other.unit != "poem":
            ours, theirs = ({c.shown_as or name for name, c in x.columns.items()} for x in (self, other))
            shared |= ours & theirs
        elif {self.unit, other.unit} == {"line", "syllable"}:  # the view syllables shows a line's digits too
            ours, theirs = ({c.shown_as or name for name, c in x.of_syllables.items()} for x in (self, other))
            shared |= ours & theirs
        return min(shared, default=None)


class _Installed(Mapping[str, Layer]):
    def __getitem__(self, name: str) -> Layer:
        layer: Layer = registry().items["layer"][name]
        return layer

    def __iter__(self) -> Iterator[str]:
        return iter(registry().items["layer"])

    def __len__(self) -> int:
        return len(registry().items["layer"])


LAYERS: Mapping[str, Layer] = _Installed()
"""The layers that the installed plugins declare. A store may have others, whose plugins are absent."""


def column_owners() -> dict[str, Layer]:
    """The installed layer of each column."""
    return {column: layer for layer in registry().items["layer"].values() for column in layer.columns}
