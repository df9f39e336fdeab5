"""The syllables of a batch as arrays, and the `syllables` layer made from them."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import Flags, Ints, offsets_of, owners
from versestore_plugins.engines.batch import Column, Words, words_of
from versestore_plugins.engines.hashing import Hashes, digests
from versestore_plugins.engines.phoneme_table import PhonemeTable
from versestore_plugins.sounds.phonemes import stress_of, unmarked


class Strings:
    """A string for each syllable, kept as a few strings and an index into them."""

    def __init__(self, distinct: pa.Array, ids: Ints) -> None:
        self.distinct, self.ids = distinct, ids

    def match(self, pattern: str, among: Ints) -> Flags:
        """Whether the strings of these syllables match in full."""
        ids, found = self.ids[among], np.zeros(len(self.distinct), bool)
        found[ids] = True
        found[found] = np.asarray(pc.match_substring_regex(self.distinct.filter(found), f"^(?:{pattern})$"))
        return found[ids]

    @cached_property
    def keys(self) -> Hashes:
        return digests(self.distinct).take(self.ids)


def phonemes_of(words: Words) -> PhonemeTable:
    """The phonemes of the types of a column `phonemes`."""
    return words.kept("phonemes", lambda: PhonemeTable(words.distinct), of_types=True)


class SyllableTable:
    """Every syllable of a batch's words, in order, before any elision."""

    def __init__(self, phonemes: Column) -> None:
        words = words_of(phonemes)
        self.types = types = phonemes_of(words)
        """The phonemes of the distinct words."""
        type_sizes = types.sizes
        sizes = type_sizes[words.ids]
        firsts = offsets_of(sizes)
        self.words = words
        self.offsets: NDArray[np.int64] = firsts[words.offsets]
        """Where each line's syllables start, followed by their number."""
        self.token: NDArray[np.int64] = owners(firsts)
        """The place of each syllable's token among the batch's tokens."""
        self.place: NDArray[np.int64] = np.arange(firsts[-1]) - firsts[self.token]
        """Each syllable's place in its word, from 0."""
        rows = offsets_of(type_sizes)[words.ids][self.token] + self.place
        kinds, codas = types.ids[types.nuclei][rows], types.codas().dictionary_encode()
        self.nuclei = Strings(pa.array(map(unmarked, types.kinds), pa.string()), kinds)
        self.codas = Strings(codas.dictionary, np.asarray(codas.indices, np.int64)[rows])
        self.stress: NDArray[np.int8] = np.array([*map(stress_of, types.kinds)], np.int8)[kinds]
        """Lexical stress: 1 primary, 2 secondary, 0 none."""

    def layer(self, counts: NDArray[np.integer] | NDArray[np.bool_] | None = None) -> dict[str, pa.Array]:
        """The layer's columns, given how many metrical syllables each syllable makes: 0 if elided, 2 if split.

        An elided syllable leaves its coda to the one before it in the word, and a split one to its last part.
        """
        repeats = np.ones(len(self.token), np.int64) if counts is None else counts.astype(np.int64)
        codas, ids = self.codas.distinct, self.codas.ids.copy()
        heirs = np.flatnonzero((repeats[1:] == 0) & (self.place[1:] > 0))
        joined = pc.binary_join_element_wise(codas.take(ids[heirs]), codas.take(ids[heirs + 1]), " ")
        ids[heirs] = len(codas) + np.arange(len(heirs))
        codas = pa.concat_arrays([codas, pc.utf8_trim_whitespace(joined), pa.array([""])])
        kept = np.repeat(np.arange(len(repeats)), repeats)
        offsets = offsets_of(repeats)[self.offsets].astype(np.int32)
        token_no = self.token[kept] - np.repeat(self.words.offsets[:-1], np.diff(offsets)) + 1
        is_last_part = np.diff(kept, append=-1) != 0
        columns = {
            "syllable_tokens": pa.array(np.minimum(token_no, np.iinfo(np.int16).max).astype(np.int16)),
            "nuclei": self.nuclei.distinct.take(self.nuclei.ids[kept]),
            "codas": codas.take(np.where(is_last_part, ids[kept], len(codas) - 1)),
        }
        return {name: pa.ListArray.from_arrays(offsets, values) for name, values in columns.items()}


def digit_strings(digits: NDArray[np.integer] | NDArray[np.bool_], offsets: NDArray[np.integer]) -> pa.Array:
    """A string of 0s and 1s for each line, from one digit for each syllable and the place where each line starts."""
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(digits.astype(np.uint8) + ord("0"))]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)
