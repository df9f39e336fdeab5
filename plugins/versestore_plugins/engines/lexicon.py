"""Remembers what has been worked out about each word that this process has met, so that it is done only once."""

import threading
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, repeat
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin import word_key
from versestore_plugins.engines.arrays import Ints

MOST_WORDS = 400_000
"""About 200 MB. Past that, the lexicon starts again."""
_MOST_COLUMNS = 400

Values = TypeVar("Values")
"""An array of numpy or of Arrow, with an item for each word."""

_lock = threading.RLock()


class _Column:
    """The values of one function, for those words that have needed it."""

    def __init__(self) -> None:
        self.places = np.zeros(0, np.int32)
        """For each row of the lexicon, where its value is, or -1."""
        self.values: Any = None
        self.size = 0

    def lacking(self, rows: Ints, words: int) -> Ints:
        if words > len(self.places):
            self.places = np.pad(self.places, (0, words), constant_values=-1)
        lacks = np.zeros(words, bool)
        lacks[rows[self.places.take(rows) < 0]] = True
        return np.flatnonzero(lacks)

    def add(self, rows: Ints, values: Any) -> None:
        start, end = self.size, self.size + len(rows)
        if self.values is None:
            self.values = values
        elif isinstance(values, pa.Array):
            self.values = pa.concat_arrays([self.values[:start], values])
        else:
            if end > len(self.values):
                self.values = np.concatenate([self.values, np.empty((end, *values.shape[1:]), values.dtype)])
            self.values[start:end] = values
        # In this order, an interruption leaves no place without its value.
        self.size = end
        self.places[rows] = np.arange(start, end)


class _Lexicon:
    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self.words = pa.array([], pa.string())
        self.columns: dict[Hashable, _Column] = {}

    def rows_of(self, words: Sequence[str]) -> Ints:
        rows = np.fromiter(map(self.rows.get, words, repeat(-1)), np.int64, len(words))
        if absent := [words[at] for at in np.flatnonzero(rows < 0).tolist()]:
            new = dict(zip(dict.fromkeys(absent), count(len(self.words))))
            self.words = pa.concat_arrays([self.words, pa.array(list(new), pa.string())])
            self.rows |= new
            rows[rows < 0] = list(map(new.__getitem__, absent))
        return rows


@dataclass(frozen=True)
class Entries:
    """Some words, which may repeat. A function's value for a word must depend on that word and the arguments alone."""

    lexicon: _Lexicon
    rows: Ints

    @cached_property
    def words(self) -> pa.Array:
        return self.lexicon.words.take(self.rows)

    def __getitem__(self, chosen: NDArray[Any]) -> "Entries":
        return Entries(self.lexicon, self.rows[chosen])

    def each(self, function: Callable[..., Values], *arguments: Hashable) -> Values:
        """The values of a function of `Entries` and the arguments. It is given only words that it has not yet seen."""
        with _lock:
            column = self.lexicon.columns.setdefault((function, *arguments), _Column())
            if len(new := column.lacking(self.rows, len(self.lexicon.words))) or column.values is None:
                column.add(new, function(Entries(self.lexicon, new), *arguments))
            places = column.places.take(self.rows)
            found: Values = column.values.take(places, **({} if isinstance(column.values, pa.Array) else {"axis": 0}))
            return found

    def rewritten(self, function: Callable[..., list[str]], *arguments: Hashable) -> "Entries":
        """The words that a function makes of a list of these, with the arguments."""
        return Entries(self.lexicon, self.each(_rows_of_rewritten, function, *arguments))

    def lower(self) -> "Entries":
        return self.rewritten(_lower)

    def keys(self) -> "Entries":
        """The words as `word_key` has them."""
        return self.rewritten(_keys)

    def among(self, words: Iterable[str]) -> NDArray[np.bool_]:
        with _lock:
            chosen = np.zeros(len(self.lexicon.words) + 1, bool)
            chosen[[self.lexicon.rows.get(word, -1) for word in words]] = True
        return chosen[self.rows]

    def passing(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Which of them pass a test. The test is remembered by its identity, so it must not be made anew each time."""
        return self.each(_passing, test)

    def texts(self) -> list[str]:
        texts: list[str] = self.words.to_pylist()
        return texts


def _rows_of_rewritten(entries: Entries, function: Callable[..., list[str]], *arguments: Hashable) -> Ints:
    old, rows = entries.texts(), entries.rows.copy()
    new = function(old, *arguments)
    changed = np.flatnonzero(list(map(str.__ne__, old, new)))
    rows[changed] = entries.lexicon.rows_of([new[at] for at in changed.tolist()])
    return rows


def _lower(words: list[str]) -> list[str]:
    return list(map(str.lower, words))


def _keys(words: list[str]) -> list[str]:
    return list(map(word_key, words))


def _passing(entries: Entries, test: Callable[[str], object]) -> NDArray[np.bool_]:
    return np.fromiter(map(bool, map(test, entries.texts())), bool)


@cache
def _current() -> _Lexicon:
    return _Lexicon()


def entries_of(words: Sequence[str]) -> Entries:
    with _lock:
        if len(_current().words) > MOST_WORDS or len(_current().columns) > _MOST_COLUMNS:
            _current.cache_clear()
        return Entries(_current(), _current().rows_of(words))
