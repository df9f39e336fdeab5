"""Counts a text's wording: its words under one spelling, and their order, with no capitals or punctuation.

It needs no tagger, so a population's counts hold for any store, whatever annotated it. Features are hashed.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.plugin import WordTypes, find_language
from versestore.stylometry.attribution.engine.data import scatter
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, product

# Each family's share of the likeness between two texts.
EMPHASES = {"word": 8, "stem": 5, "pieces": 18, "pairs": 3, "endings": 5, "frames": 2, "rhythm": 1, "edges": 5}
FAMILY_BITS = 20
WIDTH = len(EMPHASES) << FAMILY_BITS
_WORD_WIDTH = list(EMPHASES).index("pairs") << FAMILY_BITS
WORD_BITS = 22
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
        return _tally(self.line, self.word, (len(self.poem), len(self.written)))


@dataclass(frozen=True)
class Wording:
    """Counts for lines or windows. What follows from single words is left until `features`, as it is most of it."""

    keys: list[str]
    words: sparse.csr_array
    """Rows by `keys`."""
    patterns: sparse.csr_array
    """Rows by hashed features: what the order of the words gives."""

    @classmethod
    def of(cls, words: Words) -> Self:
        """A row for each line. A pattern runs on over a line's end, unless the poem ends there."""
        numbers = {key: number for number, key in enumerate(sorted(set(words.keys)))}
        keys, line, poem = list(numbers), words.line, words.poem
        key = np.array([numbers[own] for own in words.keys], np.int32)[words.word]
        word, ending = hashes(keys)[key], hashes([own[-2:] for own in keys])[key]
        short = np.array([len(own) <= SHORT_WORD for own in keys], bool)[key]
        syllables = np.array([len(_VOWELS.findall(own)) for own in keys], np.int64)[key]
        first, last = np.diff(line, prepend=-1) > 0, np.diff(line, append=-1) != 0

        def runs(family: str, values: Integers, *sizes: int) -> list[tuple[Integers, Integers]]:
            found = []
            for size in sizes:
                lasts = poem[line[size - 1 :]]
                starts = np.flatnonzero(poem[line[: len(lasts)]] == lasts)
                found.append((line[starts], _columns(family, *(values[starts + step] for step in range(size)))))
            return found

        edges = [(first, word), (first, syllables), (last, word), (last, syllables), (last, ending)]
        entries = [
            *runs("pairs", word, 2),
            *runs("endings", np.where(short, word, ~ending), 2),
            *runs("frames", np.where(short, word, 0), 2, 3),
            *runs("rhythm", syllables, 1, 2, 3),
            *((line[at], _columns("edges", values[at] + kind * 100)) for kind, (at, values) in enumerate(edges)),
        ]
        rows, columns = map(np.concatenate, zip(*entries, strict=True))
        shape = len(poem), len(keys)
        return cls(keys, _tally(line, key, shape), _tally(rows, columns, (len(poem), WIDTH)))

    def __len__(self) -> int:
        return int(self.words.shape[0])

    @property
    def sizes(self) -> Floats:
        """The number of words in each row."""
        sizes: Floats = self.words.sum(axis=1)
        return sizes

    def added(self, spans: Sequence[Integers]) -> Self:
        """A row for each span."""
        return type(self)(self.keys, add_up(self.words, spans), add_up(self.patterns, spans))

    def take(self, rows: Integers | Mask) -> Self:
        return type(self)(self.keys, self.words[rows], self.patterns[rows])

    def features(self) -> sparse.csr_array:
        """Rows by all hashed features."""
        used = np.flatnonzero(self.words.sum(axis=0))
        # Each row's sums go by its own words in the order of their keys, so no row depends on the others.
        by_word = product(self.words[:, used].sorted_indices(), word_features([self.keys[number] for number in used]))
        return sparse.hstack([by_word, self.patterns[:, _WORD_WIDTH:]], format="csr")


def word_features(keys: Sequence[str]) -> sparse.csr_array:
    """Keys by hashed features: the word, its stem, and each run of 2 to 5 letters."""
    letters, owner = _letters([f" {key} " for key in keys])
    own = np.arange(len(keys))
    rows: list[Integers] = [own, own]
    columns = [_columns("word", hashes(keys)), _columns("stem", hashes([key[:STEM_LETTERS] for key in keys]))]
    for size in range(2, 6):
        starts = np.flatnonzero(owner[: 1 - size] == owner[size - 1 :])
        rows.append(owner[starts])
        columns.append(_columns("pieces", *(letters[starts + step] for step in range(size))))
    return _tally(np.concatenate(rows), np.concatenate(columns), (len(keys), _WORD_WIDTH))


def fingerprint(words: Sequence[str], lang: str) -> str:
    """Changes with the language's keys for these words, or with the features, and counts are then out of date."""
    lines = Words.of([" ".join(words)], np.zeros(1, int), lang)
    return hashlib.sha256(np.sort(Wording.of(lines).features().indices).astype("<i4").tobytes()).hexdigest()[:16]


def windows_of(span: Integers, sizes: Floats) -> list[Integers]:
    """A span of lines as even windows of about `WINDOW_WORDS` words. `sizes` has the words of every line."""
    ends = np.cumsum(sizes[span])
    count = max(round(ends[-1] / WINDOW_WORDS), 1) if len(span) else 1
    if count == 1:
        return [span]
    cuts = np.searchsorted(ends - sizes[span] / 2, np.arange(1, count) * ends[-1] / count)
    return [window for window in np.split(span, cuts) if len(window)]


def word_columns(keys: Sequence[str]) -> sparse.csr_array:
    """Keys by hashed words, so that counts under different vocabularies can be compared."""
    return _tally(np.arange(len(keys)), hashes(keys) % 2**WORD_BITS, (len(keys), 2**WORD_BITS))


def _letters(texts: Sequence[str]) -> tuple[Integers, Integers]:
    letters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).astype(np.int64)
    return letters, np.repeat(np.arange(len(texts)), list(map(len, texts)))


def hashes(texts: Sequence[str]) -> Integers:
    """A number for each text, the same on every machine."""
    letters, owner = _letters(texts)
    places = np.arange(len(owner)) - np.searchsorted(owner, owner)
    return np.bincount(owner, scatter(letters + (places << 21)), len(texts)).astype(np.int64)


def _columns(family: str, *values: Integers) -> Integers:
    mixed: Integers = np.zeros(len(values[0]), np.int64)
    for own in values:
        mixed = scatter((mixed << 31) + own + 1)
    columns: Integers = (list(EMPHASES).index(family) << FAMILY_BITS) + mixed % 2**FAMILY_BITS
    return columns


def _tally(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows.astype(np.int32), columns.astype(np.int32))), shape)
