"""Features under numbers that are the same for any text, so that counts from anywhere can be compared."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import scatter
from versestore.stylometry.features.arrays import (
    Integers,
    Mask,
    add_up,
    occurrences,
    renumbered,
    stacked_rows,
    without_empty_columns,
)

HASHES = 2**23
WORD_BITS = 22


class Hashed(NamedTuple):
    """Counts with a column for each hash in use. Columns for all the millions would slow every product."""

    counts: sparse.csr_array
    hashes: Integers

    @classmethod
    def of(cls, rows: Integers, hashes: Integers, size: int) -> Self:
        """From the row and the hash of each occurrence."""
        distinct, columns = _numbered(hashes)
        return cls(occurrences(rows, columns, (size, len(distinct))), distinct)

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        """The rows of them all."""
        hashes, columns = _numbered(np.concatenate([part.hashes for part in parts]))
        return cls(stacked_rows([part.counts for part in parts], columns, len(hashes)), hashes)

    def added(self, spans: Sequence[Integers]) -> Self:
        return self._narrowed(add_up(self.counts, spans))

    def take(self, rows: Integers | Mask) -> Self:
        return self._narrowed(self.counts[rows])

    def _narrowed(self, counts: sparse.csr_array) -> Self:
        counts, used = without_empty_columns(counts)
        return type(self)(counts, self.hashes[used])


def _numbered(hashes: Integers) -> tuple[Integers, Integers]:
    """The distinct hashes, and the place of each hash among them.

    They stand as they first occur. That needs no sort, and keeps the common ones together in the processor's cache.
    """
    table, order = np.zeros(HASHES, np.int32), np.arange(len(hashes), dtype=np.int32)
    table[hashes[::-1]] = order[::-1]
    distinct = hashes[table[hashes] == order]
    table[distinct] = order[: len(distinct)]
    return distinct, table[hashes]


def letters_of(texts: Sequence[str]) -> tuple[Integers, Integers]:
    """The code points of some texts, end to end, and the text that each is in."""
    letters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).astype(np.int64)
    return letters, np.repeat(np.arange(len(texts)), list(map(len, texts)))


def hashes(texts: Sequence[str]) -> Integers:
    """A number for each text, the same on every machine."""
    letters, owner = letters_of(texts)
    sizes = np.bincount(owner, minlength=len(texts))
    places = np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
    return np.bincount(owner, scatter(letters + (places << 21)), len(texts)).astype(np.int64)


def word_hashes(words: Sequence[str]) -> Integers:
    """The columns under which a model keeps its counts of these words."""
    columns: Integers = hashes(words) % 2**WORD_BITS
    return columns


def by_hash(counts: sparse.csr_array, words: Integers) -> sparse.csr_array:
    """Counts of words, moved to the columns that `word_hashes` gave them."""
    moved = renumbered(counts, words, 2**WORD_BITS).copy()
    moved.sum_duplicates()
    return moved
