"""The phonemes of many words as arrays, so that Python sees only the hundred or so that differ."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import offsets_of, owners, ranges
from versestore_plugins.engines.batch import Words
from versestore_plugins.engines.hashing import digest, rolling
from versestore_plugins.sounds.phonemes import is_fixed, is_nucleus, unmarked

_HASH_BASE = 0x9E3779B97F4A7C15


class PhonemeTable:
    """The words' phonemes end to end. A space at the edge of a word gives an empty phoneme."""

    def __init__(self, words: Sequence[str] | pa.Array) -> None:
        split = Words(pc.split_pattern(pa.array(words, pa.string()) if isinstance(words, Sequence) else words, " "))
        self.kinds: list[str] = split.distinct.to_pylist()
        self.ids, self.offsets = split.ids, split.offsets
        self.nuclei = np.flatnonzero(self.each(is_nucleus, bool))
        """The places of the nuclei. The arrays below have an item for each."""
        self.word = owners(self.offsets)[self.nuclei]
        self.sizes = np.bincount(self.word, minlength=len(words))
        """The number of syllables in each word."""
        self.place = np.arange(len(self.nuclei)) - offsets_of(self.sizes)[self.word]
        self.start, self.end = self.offsets[self.word], self.offsets[self.word + 1]

    def each(self, function: Callable[[str], Any], dtype: type) -> NDArray[Any]:
        """A function's value for every phoneme."""
        return np.array([function(kind) for kind in self.kinds], dtype).take(self.ids)

    @cached_property
    def fixed(self) -> NDArray[np.bool_]:
        """Whether each word is from the user's pronunciation list."""
        return np.bincount(self.word[self.each(is_fixed, bool)[self.nuclei]], minlength=len(self.sizes)) > 0

    @cached_property
    def codes(self) -> NDArray[np.uint64]:
        """A hash of each phoneme, without its stress."""
        return self.each(lambda kind: digest(unmarked(kind)) + 1, np.uint64)

    @cached_property
    def _running(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return rolling(self.codes, _HASH_BASE)

    def stretch(self, left: NDArray[np.integer], right: NDArray[np.integer]) -> NDArray[np.uint64]:
        """For each nucleus, a hash of its word's phonemes from `left` up to `right`: a difference of running sums."""
        sums, inverses = self._running
        left, right = (np.minimum(np.maximum(edge, self.start), self.end) for edge in (left, right))
        return np.asarray((sums[right] - sums[left]) * inverses[left])

    def codas(self) -> pa.Array:
        """What follows each nucleus, up to the next in its word."""
        sizes = np.minimum(np.append(self.nuclei[1:], len(self.ids))[: len(self.end)], self.end) - self.nuclei - 1
        consonants = pa.array(self.kinds, pa.string()).take(self.ids[ranges(self.nuclei + 1, sizes)])
        return pc.binary_join(pa.ListArray.from_arrays(offsets_of(sizes).astype(np.int32), consonants), " ")
