"""Feature families: their .sql files, and the lists of them that users write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.families import Queries
from versestore.store.schema import SCHEMAS

RHYME = ("rhyme_length", "rhyme_stress", "rhyme_pos", "rhyme_sounds")
GROUPS = {
    "versification": ("rhythm_ngrams", *RHYME, "sounds"),
    "accentual": ("rhythm_types", *RHYME, "sounds"),
    "rhyme": RHYME,
    "char": ("char2", "char3", "char4"),
}
VIEWS = VERSIFICATION, VOCABULARY, PUNCTUATION, WORDING = "versification", "vocabulary", "punctuation", "wording"
"""The kinds of evidence. A model reads the last under spelling keys."""
_VERSE_LAYERS = {"sounds", "stress", "metre", "syllables", "rhyme"}
_SETTINGS = r"\s*(top|layers|view)\s*:"


@dataclass(frozen=True)
class Family:
    """A family's file, parsed."""

    name: str
    sql: str
    description: str
    top: int | None
    """How many of its most frequent features are kept by default."""
    layers: tuple[str, ...]
    view: str
    by_line: str
    """The query for `poem_id`, `line_no` and either `feature` or, if there is a second query, `item`."""
    by_item: str | None
    """The query that turns the table `items`, of distinct items, into `item` and `feature`."""

    @classmethod
    def parse(cls, name: str, sql: str) -> Self:
        queries = Queries.parse(name, sql)
        settings = dict(re.findall(rf"(?m)^\s*--{_SETTINGS}(.*)$", sql))
        top = settings.get("top", "").strip()
        if top and not re.fullmatch(r"[1-9][0-9]{0,8}", top):
            raise VersestoreError(f"The family {name} has `top: {top}`. Give a whole number above 0.")
        layers = tuple(re.findall(r"\w+", settings.get("layers", "")))
        view = settings.get("view", "").strip() or (VERSIFICATION if _VERSE_LAYERS.intersection(layers) else VOCABULARY)
        if view not in VIEWS:
            raise VersestoreError(f"The family {name} has `view: {view}`. Views: {', '.join(VIEWS)}.")
        heading = re.match(rf"\s*--(?!{_SETTINGS})(.*)", sql)
        description = heading[2].strip() if heading else ""
        return cls(name, sql, description, int(top) if top else None, layers, view, *queries)

    def occurrences(self, poems: str = "true") -> str:
        """A query for `poem_id`, `line_no`, `part` and `feature`, in the poems that meet a condition on `poem_id`."""
        return Queries(self.by_line, self.by_item).occurrences(poems)


@cache
def _read(path: Path) -> Family:
    return Family.parse(path.stem, path.read_text(encoding="utf-8-sig"))


@cache
def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted((SCHEMAS / "families").glob("*.sql"))}


def installed() -> dict[str, Path]:
    """The files of the built-in families and of the plugins'."""
    return {**registry().items["family"], **built_in()}


def find_family(store: Store, name: str) -> Family:
    """The built-in family of this name, else the user's own, else a plugin's."""
    if name in built_in():
        return _read(built_in()[name])
    kept = {row[0]: row[1:] for row in store.rows("SELECT name, own, sql FROM _families")}
    by_user, sql = kept.get(name, (False, None))
    if not by_user and name in installed():
        return _read(installed()[name])
    if sql is None:
        names = ", ".join(sorted({*installed(), *kept}))
        raise VersestoreError(f"There is no feature family {name!r}. Families: {names}. Groups: {', '.join(GROUPS)}.")
    return Family.parse(name, sql)


class Choice(NamedTuple):
    """A family, and how many of its most frequent features to keep. None keeps all."""

    family: Family
    top: int | None


def parse_features(store: Store, features: str | Sequence[str], metre: str | None = None) -> list[Choice]:
    """Read a list such as `versification,lemma:500,word:all`.

    With the metre `F`, `versification` has rhythmic types in place of rhythmic n-grams.
    """
    text = features if isinstance(features, str) else ",".join(features)
    accentual = metre is not None and re.fullmatch(r"\s*F[mfd]?\s*", metre, re.IGNORECASE)
    chosen: dict[str, Choice] = {}
    for entry in filter(None, (entry.strip().lower() for entry in text.split(","))):
        match = re.fullmatch(r"(\w+)(?:\s*:\s*([1-9][0-9]{0,17}|all))?", entry)
        if not match:
            raise VersestoreError(
                f"Cannot read the features {entry!r}. Write a family, and perhaps how many to keep: lemma:500."
            )
        name, number = match.groups()
        members = GROUPS.get("accentual" if name == "versification" and accentual else name, (name,))
        for family in (find_family(store, member) for member in members):
            top = family.top if number is None else None if number == "all" else int(number)
            chosen[family.name] = Choice(family, top)
    if not chosen:
        raise VersestoreError("Name at least one feature family, such as versification or lemma:500.")
    return list(chosen.values())
