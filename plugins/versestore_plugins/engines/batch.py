"""What one tagger works out about a batch's words is kept for the next, which gets the same batch."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import list_offsets
from versestore_plugins.engines.arrays import Flags, Ints, offsets_of
from versestore_plugins.engines.lexicon import Entries, entries_of

Value = TypeVar("Value")
Column: TypeAlias = pa.Array | pa.ChunkedArray


class Words:
    """A list column, such as `forms`, as its types and an index into them for each token. Nothing in it may change.

    Types are what makes work cheap, and no more: one may stand twice, or have no token.
    """

    def __init__(
        self, types: pa.Array, ids: NDArray[Any], offsets: NDArray[Any], of_types: dict[Hashable, Any] | None = None
    ) -> None:
        self._types, self.types = types, types.fill_null("")
        self.ids: Ints = ids.astype(np.int64, copy=False)
        self.offsets: Ints = offsets.astype(np.int64)
        self._of_types = {} if of_types is None else of_types
        self._of_tokens: dict[Hashable, Any] = {}

    @classmethod
    def of(cls, column: Column) -> "Words":
        encoded = items_of(column).dictionary_encode(null_encoding="encode")
        return cls(encoded.dictionary, encoded.indices.to_numpy(), list_offsets(column))

    @property
    def entries(self) -> Entries:
        """The types in the lexicon."""
        return self.kept("entries", lambda: entries_of(self.types.to_pylist()), of_types=True)

    def kept(self, key: Hashable, make: Callable[[], Value], *, of_types: bool = False) -> Value:
        """What `make` gave the first time. With `of_types`, it holds for any tokens of these types."""
        kept = self._of_types if of_types else self._of_tokens
        if key not in kept:
            kept[key] = make()
        value: Value = kept[key]
        return value

    def per_token(self, values: pa.Array) -> pa.ListArray:
        """A list column, from one value for each token."""
        return pa.ListArray.from_arrays(self.offsets.astype(np.int32), values)

    def column(self) -> pa.ListArray:
        """These words as a column, in which `words_of` will find them again at no cost."""
        column = self.per_token(self._types.take(self.ids))
        _recent.append((pa.chunked_array([column]), self))
        return column

    def replaced(self, entries: Entries, ids: NDArray[np.integer]) -> "Words":
        """The same lines with other words."""
        return Words(entries.words, ids, self.offsets, {"entries": entries})

    def only(self, tokens: Flags) -> "Words":
        """The same lines with some of their tokens."""
        return Words(self._types, self.ids[tokens], offsets_of(tokens)[self.offsets], self._of_types)


_recent: deque[tuple[Any, Words]] = deque(maxlen=8)


def items_of(column: Column) -> pa.Array:
    """The items of a list column, end to end."""
    items = pc.list_flatten(column)
    return items.combine_chunks() if isinstance(items, pa.ChunkedArray) else items


def words_of(column: Column) -> Words:
    column = pa.chunked_array([column]) if isinstance(column, pa.Array) else column
    for known, words in list(_recent)[::-1]:
        if known.equals(column):
            return words
    _recent.append((column, words := Words.of(column)))
    return words


def forms_of(lines: pa.Table) -> Words:
    return words_of(lines["forms"])


def with_column(lines: pa.Table, name: str, column: Column) -> pa.Table:
    return lines.set_column(lines.column_names.index(name), name, column)
