"""A linear classifier over hashed features."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.hashing import Hashes
from versestore_plugins.engines.morphology.tags import TAG_IDS

SCALE = 16
"""Weights are small integers, this many to one unit of log-odds. Their sums are then the same on every machine."""

WIDTH = TAG_IDS["PUNCT"]
"""The tags before it have weights. Rows of 16 bytes are also the fastest to gather."""

Scores = NDArray[np.int16]

_COLUMNS_AT_ONCE = 65_536
_LAST_KEY = np.uint32(2**32 - 1)


@dataclass(frozen=True, eq=False)
class TagWeights:
    """For each known feature, a weight for each tag."""

    keys: Hashes
    """In order, and ending in the highest hash, whose row is zero and stands for every unknown feature."""
    rows: NDArray[np.int8]

    @classmethod
    def of(cls, keys: Hashes, rows: NDArray[np.generic]) -> "TagWeights":
        """Add up the rows of equal keys, and leave out the features that weigh nothing."""
        distinct, index = np.unique(keys, return_inverse=True)
        sums = np.zeros((len(distinct), WIDTH), np.int32)
        np.add.at(sums, index, rows.astype(np.int32))
        used = sums.any(axis=1) & (distinct != _LAST_KEY)
        padded = np.pad(sums[used].clip(-127, 127).astype(np.int8), ((0, 1), (0, 0)))
        return cls(np.append(distinct[used], _LAST_KEY), padded)

    @classmethod
    def empty(cls) -> "TagWeights":
        return cls.of(np.zeros(0, np.uint32), np.zeros((0, WIDTH)))

    def __add__(self, other: "TagWeights") -> "TagWeights":
        return TagWeights.of(np.concatenate([self.keys, other.keys]), np.concatenate([self.rows, other.rows]))

    def pruned(self, least: int) -> "TagWeights":
        """Without the weights that are smaller than `least`."""
        return TagWeights.of(self.keys, np.where(np.abs(self.rows) < least, 0, self.rows))

    @cached_property
    def _first(self) -> NDArray[np.int32]:
        """Where the keys with each value of the high bits start. Hashes are even, so a search begins on its goal."""
        steps = np.diff(self.keys >> self._shift, prepend=-1).astype(np.int64)
        return np.repeat(np.arange(len(steps), dtype=np.int32), steps)

    @cached_property
    def _shift(self) -> int:
        """The low bits to drop, so that there are two to four values for each key."""
        return 31 - len(self.keys).bit_length()

    def _find(self, hashes: Hashes) -> NDArray[np.int32]:
        """The row of each feature."""
        index = self._first.take(hashes >> self._shift, mode="wrap")
        found = self.keys.take(index, mode="wrap")
        behind = np.flatnonzero(found < hashes)
        sought, at = hashes[behind], index[behind] + 1
        while (further := self.keys.take(at) < sought).any():
            at += further
        index[behind], found[behind] = at, self.keys.take(at)
        rows: NDArray[np.int32] = np.maximum(index, (found != hashes) * np.int32(len(self.keys) - 1))
        return rows

    def scores(self, features: Hashes) -> Scores:
        """A score for each tag, for each column of features."""
        total = np.zeros((features.shape[1], WIDTH), np.int16)
        # In pieces that fit the processor's cache.
        for start in range(0, len(total), _COLUMNS_AT_ONCE):
            piece = slice(start, start + _COLUMNS_AT_ONCE)
            for hashes in features[:, piece]:
                total[piece] += self.rows.take(self._find(hashes), axis=0, mode="wrap")
        return total
