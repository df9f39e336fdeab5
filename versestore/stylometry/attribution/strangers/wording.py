"""Counts a text's wording: its words under one spelling, and their order, with no capitals or punctuation.

It needs no tagger, so a population's counts hold for any store, whatever annotated it. Features are hashed.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.plugin import WordTypes, find_language
from versestore.stylometry.attribution.engine.data import scatter
from versestore.stylometry.attribution.strangers.hashed import Hashed, hashes, letters_of
from versestore.stylometry.features.arrays import (
    Floats,
    Integers,
    Mask,
    add_up,
    occurrences,
    stacked_rows,
    without_empty_columns,
)

# Each family's share of the likeness between two texts.
EMPHASES = {"word": 8, "stem": 5, "pieces": 18, "pairs": 3, "endings": 5, "frames": 2, "rhythm": 1, "edges": 5}
FAMILY_BITS = 20  # eight families of that many fill the range of `HASHES`
WINDOW_WORDS = 100
# Without a list of them, the short words stand for the function words.
SHORT_WORD = 3
STEM_LETTERS = 4
LONGEST_WORD = 40
PROBE_WORDS = 1000

# In turn: what an editor puts inside a word, the kinds of apostrophe, and all that parts two words.
_TO_WORDS = ((r"[\[\]⟨⟩|\p{Cf}]", ""), (r"[’‘ʼ`´]", "'"), (r"(^|'*[^\pL\pM'])[^\pL\pM]*|'+$", " "))
_VOWELS = re.compile("[aeiouyаеиоуыэюяіѣαεηιουω]+")


@dataclass(frozen=True)
class Words:
    """The words of some lines, end to end."""

    written: list[str]
    """The distinct words, in lower case."""
    keys: list[str]
    """For each of those, what its spellings share."""
    word: Integers
    line: Integers
    poem: Integers
    """For each line."""

    @classmethod
    def of(cls, texts: Sequence[str] | pa.ChunkedArray, poem: Integers, lang: str) -> Self:
        """A refrain is one choice, not many, so a line that its poem has had already gets no words."""
        plain = pc.utf8_lower(pa.array(texts, pa.string()))
        for pattern, replacement in _TO_WORDS:
            plain = pc.replace_substring_regex(plain, pattern, replacement)
        plain = pc.utf8_trim(plain, " ")
        numbers = pc.index_in(plain, plain).to_numpy().astype(np.int64)
        firsts = np.sort(np.unique(poem.astype(np.int64) << 32 | numbers, return_index=True)[1])
        firsts = firsts[pc.binary_length(plain).to_numpy()[firsts] > 0]
        words = WordTypes(pc.split_pattern(plain.take(firsts), " "))
        keys = [key[:LONGEST_WORD] for key in find_language(lang).spelling_keys(words.types)]
        return cls(words.types, keys, words.ids, np.repeat(firsts, np.diff(words.offsets)), poem)

    def probe(self) -> list[str]:
        """The commonest words, for `fingerprint`."""
        return [self.written[number] for number in np.argsort(-np.bincount(self.word), kind="stable")[:PROBE_WORDS]]

    def tally(self) -> sparse.csr_array:
        """Lines by written words."""
        return occurrences(self.line, self.word, (len(self.poem), len(self.written)))


def patterns(words: Words) -> tuple[Integers, Integers]:
    """The line and the hash of each feature that the order of the words gives. It may run on over a line's end."""
    keys, line = words.keys, words.line
    word, ending = hashes(keys)[words.word], hashes([key[-2:] for key in keys])[words.word]
    short = np.array([len(key) <= SHORT_WORD for key in keys], bool)[words.word]
    syllables = np.array([len(_VOWELS.findall(key)) for key in keys], np.int64)[words.word]
    first, last = np.diff(line, prepend=-1) > 0, np.diff(line, append=-1) != 0
    runs = {
        "pairs": (word, range(2, 3)),
        "endings": (np.where(short, word, ~ending), range(2, 3)),
        "frames": (np.where(short, word, 0), range(2, 4)),
        "rhythm": (syllables, range(1, 4)),
    }
    entries = [
        (line[starts], _in_family(family, mixed))
        for family, (values, sizes) in runs.items()
        for starts, mixed in _run_hashes(values, words.poem[line], sizes)
    ]
    edges = [(first, word), (first, syllables), (last, word), (last, syllables), (last, ending)]
    entries += [(line[at], _single("edges", values[at] + kind * 100)) for kind, (at, values) in enumerate(edges)]
    lines, found = map(np.concatenate, zip(*entries, strict=True))
    return lines, found


@dataclass(frozen=True)
class Wording:
    """Counts for lines or windows. What follows from single words is left until `features`, as it is most of it."""

    keys: list[str]
    words: sparse.csr_array
    """Rows by `keys`."""
    patterns: Hashed

    @classmethod
    def of(cls, words: Words) -> Self:
        """A row for each line."""
        keys, key = _distinct(words.keys)
        counts = occurrences(words.line, key[words.word], (len(words.poem), len(keys)))
        return cls(keys, counts, Hashed.of(*patterns(words), len(words.poem)))

    @classmethod
    def stacked(cls, parts: Sequence[Self]) -> Self:
        """The rows of them all."""
        keys, key = _distinct([key for part in parts for key in part.keys])
        words = stacked_rows([part.words for part in parts], key, len(keys))
        return cls(keys, words, Hashed.stacked([part.patterns for part in parts]))

    @cached_property
    def sizes(self) -> Floats:
        """The number of words in each row."""
        sizes: Floats = self.words.sum(axis=1)
        return sizes

    def added(self, spans: Sequence[Integers]) -> Self:
        """A row for each span."""
        return self._narrowed(add_up(self.words, spans), self.patterns.added(spans))

    def take(self, rows: Integers | Mask) -> Self:
        return self._narrowed(self.words[rows], self.patterns.take(rows))

    def _narrowed(self, words: sparse.csr_array, patterns: Hashed) -> Self:
        words, used = without_empty_columns(words)
        return type(self)([self.keys[number] for number in np.flatnonzero(used).tolist()], words, patterns)

    def features(self) -> Hashed:
        """Rows by all the features. A row's entries follow its own words, so no sum depends on the other rows."""
        parts = word_features(self.keys)
        counts = sparse.hstack([self.words @ parts.counts, self.patterns.counts], format="csr")
        return Hashed(counts, np.r_[parts.hashes, self.patterns.hashes])


def _distinct(keys: list[str]) -> tuple[list[str], Integers]:
    """Also gives the place of each key among them."""
    encoded = pa.array(keys, pa.string()).dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def word_features(keys: Sequence[str]) -> Hashed:
    """Keys by features: the word, its stem, and each run of 2 to 5 letters."""
    letters, owner = letters_of([f" {key} " for key in keys])
    own = np.arange(len(keys))
    entries: list[tuple[Integers, Integers]] = [
        (own, _single("word", hashes(keys))),
        (own, _single("stem", hashes([k[:STEM_LETTERS] for k in keys]))),
    ]
    entries += [(owner[at], _in_family("pieces", mixed)) for at, mixed in _run_hashes(letters, owner, range(2, 6))]
    rows, found = map(np.concatenate, zip(*entries, strict=True))
    return Hashed.of(rows, found, len(keys))


def fingerprint(words: Sequence[str], lang: str) -> str:
    """Changes with the language's keys for these words, or with the features, and counts are then out of date."""
    found = Wording.of(Words.of([" ".join(words)], np.zeros(1, int), lang)).features().hashes
    return hashlib.sha256(np.sort(found).astype("<i4").tobytes()).hexdigest()[:16]


def windows_of(span: Integers, sizes: Floats) -> list[Integers]:
    """A span of lines as even windows of about `WINDOW_WORDS` words. `sizes` has the words of every line."""
    ends = np.cumsum(sizes[span])
    count = max(round(ends[-1] / WINDOW_WORDS), 1) if len(span) else 1
    if count == 1:
        return [span]
    cuts = np.searchsorted(ends - sizes[span] / 2, np.arange(1, count) * ends[-1] / count)
    return [window for window in np.split(span, cuts) if len(window)]


def _run_hashes(values: Integers, owner: Integers, sizes: range) -> Iterator[tuple[Integers, Integers]]:
    """For each size, where its runs of values with one owner start, and their hashes."""
    mixed: Integers = np.zeros(len(values), np.int64)
    for last in range(sizes.stop - 1):
        mixed = scatter((mixed[: len(values[last:])] << 31) + values[last:] + 1)
        if last + 1 in sizes:
            starts = np.flatnonzero(owner[: len(mixed)] == owner[last:])
            yield starts, mixed[starts]


def _in_family(family: str, mixed: Integers) -> Integers:
    found: Integers = (mixed & (2**FAMILY_BITS - 1)) + (list(EMPHASES).index(family) << FAMILY_BITS)
    return found.astype(np.int32)


def _single(family: str, values: Integers) -> Integers:
    return _in_family(family, scatter(values + 1))
