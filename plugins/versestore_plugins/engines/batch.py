"""A batch's words. What one tagger works out about them is kept for the next, which gets the same batch."""

import re
from collections import deque
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin import WordTypes
from versestore_plugins.engines.arrays import Flags, Ints, offsets_of, shifted
from versestore_plugins.engines.lexicon import Entries, entries_of

Value = TypeVar("Value")
Column: TypeAlias = pa.Array | pa.ChunkedArray


class Words(WordTypes):
    """`WordTypes` that keep what is worked out about them. Nothing in them may change.

    Types are what makes work cheap, and no more: one may stand twice, or have no token.
    """

    @cached_property
    def _of_types(self) -> dict[Hashable, Any]:
        return {}

    @cached_property
    def _of_tokens(self) -> dict[Hashable, Any]:
        return {}

    @property
    def entries(self) -> Entries:
        """The types in the lexicon."""
        return self.kept("entries", lambda: entries_of(self.distinct.to_pylist()), of_types=True)

    def kept(self, key: Hashable, make: Callable[[], Value], *, of_types: bool = False) -> Value:
        """What `make` gave the first time. With `of_types`, it holds for any tokens of these types."""
        kept = self._of_types if of_types else self._of_tokens
        if key not in kept:
            kept[key] = make()
        value: Value = kept[key]
        return value

    def column(self) -> pa.ListArray:
        """These words as a column, in which `words_of` will find them again at no cost."""
        column = self.per_token(self._with_nulls.take(self.ids))
        _recent.append((pa.chunked_array([column]), self))
        return column

    def replaced(self, entries: Entries, ids: NDArray[np.integer]) -> "Words":
        """The same lines with other words."""
        words = Words.from_ids(entries.words, ids, self.offsets)
        words._of_types["entries"] = entries
        return words

    def only(self, tokens: Flags) -> "Words":
        """The same lines with some of their tokens."""
        words = Words.from_ids(self._with_nulls, self.ids[tokens], offsets_of(tokens)[self.offsets])
        words._of_types = self._of_types
        return words


_recent: deque[tuple[Any, Words]] = deque(maxlen=8)


def words_of(column: Column) -> Words:
    column = pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    for known, words in list(_recent)[::-1]:
        if known.equals(column):
            return words
    _recent.append((column, words := Words(column)))
    return words


def forms_of(lines: pa.Table) -> Words:
    return words_of(lines["forms"])


def with_column(lines: pa.Table, name: str, column: Column) -> pa.Table:
    return lines.set_column(lines.column_names.index(name), name, column)


class TokenTests:
    """The tokens of a batch, punctuation too. Each method takes strings of plain lower-case words, spaces between."""

    def __init__(self, words: Entries, ids: Ints, starts_line: Flags) -> None:
        self._words, self._ids = words, ids
        self.starts_line, self.ends_line = starts_line, shifted(starts_line, 1)

    def among(self, *groups: str) -> Flags:
        return self._words.among(" ".join(groups).split())[self._ids]

    def passing(self, test: Callable[[str], object]) -> Flags:
        """The tokens that pass a test, as `Entries.passing` takes it."""
        return self._words.passing(test)[self._ids]

    def matching(self, pattern: str) -> Flags:
        """The tokens in which a regular expression is found."""
        return self.passing(re.compile(pattern).search)

    def after(self, *groups: str) -> Flags:
        return np.asarray(shifted(self.among(*groups), -1) & ~self.starts_line)

    def before(self, *groups: str) -> Flags:
        return np.asarray(shifted(self.among(*groups), 1) & ~self.ends_line)
