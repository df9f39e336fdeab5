"""The vowel letters of words, and what the spelling says of each."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin import VersestoreError
from versestore_plugins.engines.arrays import Flags, Floats, Ints, offsets_of, shifted
from versestore_plugins.engines.hashing import Cue, Hashes, Tables, rolling, score
from versestore_plugins.engines.quantitative.rules import Quantities, Role
from versestore_plugins.engines.rewriting import Rewrites

NEVER = -40.0
MARKED = 9.0
"""The log odds that a printed mark of length or diaeresis is right."""
_MACRON, _BREVE, _DIAERESIS = "\u0304\u0302", "\u0306", "\u0308"
_ONLY_IF_LONG = "\u0342\u0345"
"""Marks that a diphthong may bear too."""
_BREAK = ord("\n")
_ALL = 99
# How many letters before and after a vowel each cue sees.
_NEAR = [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (3, 2), (2, 3)]
_JOIN_WINDOWS = [*_NEAR, (_ALL, 1), (_ALL, 2), (_ALL, 3), (2, _ALL), (_ALL, _ALL)]
_LENGTH_WINDOWS = [*_JOIN_WINDOWS, (0, 1), (0, 2), (0, 3), (1, 3), (4, 2), (1, 4)]
_LENGTH_WINDOWS += [(_ALL, 0), (0, _ALL), (1, _ALL), (3, _ALL)]
_BASE = 0x01000193


def _codes(text: str) -> Hashes:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def _among(codes: Hashes, letters: str) -> Flags:
    return np.isin(codes, _codes(letters), kind="table")


@cache
def _spoken(rules: Quantities) -> Rewrites:
    return Rewrites((r"[^\n]", r"\g<0> "), *((f"(?:{old}) ", f"{new} ") for old, new in rules.sounds.items()))


class Vowels:
    """Arrays with an item for each vowel letter of some words in lower case, unless they say otherwise."""

    def __init__(self, words: Sequence[str], rules: Quantities) -> None:
        self.rules = rules
        text = unicodedata.normalize("NFD", "\n".join(["", *words, ""]))
        for old, new in rules.respelt.items():
            text = text.replace(old, new)
        codes = _codes(text)
        kept = np.flatnonzero(_among(codes, "\n" + "".join(filter(str.isalpha, set(text)))))
        marks = [np.flatnonzero(_among(codes, signs)) for signs in (_MACRON, _BREVE, _DIAERESIS, _ONLY_IF_LONG)]
        codes = codes[kept]
        printed = _among(codes, "".join(rules.consonant_forms))
        for consonant, vowel in rules.consonant_forms.items():
            codes[codes == ord(consonant)] = ord(vowel)
        self._codes, self._text = codes, codes.tobytes().decode("utf-32-le")

        breaks, silent = np.flatnonzero(codes == _BREAK), self._matches(rules.silent)
        is_vowel = _among(codes, rules.vowels) & ~silent
        self._at = at = np.flatnonzero(is_vowel)
        self.offsets: Ints = np.searchsorted(at, breaks)
        """The first vowel of each word, followed by their number."""
        self.word: Ints = np.repeat(np.arange(len(words)), np.diff(self.offsets))
        self._start, self._end = breaks[self.word] + 1, breaks[self.word + 1]
        self.letter, self.printed_consonant = codes[at], printed[at]
        self.first: Flags = shifted(at, -1) < self._start
        self.last: Flags = shifted(self.first, 1) | (at == at[-1:])
        self._stop = np.where(self.last, self._end, shifted(at, 1))

        counted = offsets_of(~is_vowel * ~silent * (1 + _among(codes, rules.double)))
        self.before: Ints = (counted[at] - counted[self._start]) * self.first
        """The consonants that open its word, if it is the first."""
        self.after: Ints = counted[self._stop] - counted[at + 1]
        """The consonants up to the next vowel letter, or to the word's end."""
        self.mute_and_liquid: Flags = (self.after == 2) & ~self.last & _among(codes[at + 1], rules.mutes)
        self.mute_and_liquid &= _among(codes[self._stop - 1], rules.liquids)
        self.elidable: Flags = self._matches(rules.elided)[self._end - 1] & (self._end - at <= 2)
        self.weak: Flags = self._matches(rules.weak)[at + 1] & (self._end - at == 2)
        enclitics = np.flatnonzero(self._matches(rules.enclitic))
        host_ends = breaks[1:].copy()
        host_ends[np.searchsorted(breaks, enclitics) - 1] = enclitics
        self._host_end = host_ends[self.word]
        self.enclitic: Flags = at >= self._host_end

        long, short, apart, heavy = (np.isin(at, np.searchsorted(kept, places) - 1, kind="table") for places in marks)
        self.mark: Ints = (long | heavy).astype(np.int64) - short
        """1 under a macron, and -1 under a breve."""
        self.role, self.rule = np.zeros((2, len(at)), np.int64)
        for number, join in enumerate(rules.joins, 1):
            found = self._matches(join.pattern)[at]
            self.role[found], self.rule[found] = join.role, number
        leans_back = self.role == Role.OFFGLIDE
        self.role[np.where(leans_back, self.first, self.last) | apart] = 0
        # A mark on either letter parts a diphthong.
        self._parted = long | short | (leans_back & shifted(long | short | apart, -1))

    def _matches(self, pattern: str) -> Flags:
        """For each letter, whether the pattern matches it."""
        codes = _codes(re.sub(pattern, "\0", self._text, flags=re.MULTILINE))
        if len(codes) != len(self._text):
            raise VersestoreError(f"The pattern {pattern!r} must match one letter. Put the rest in (?=) and (?<=).")
        found: Flags = codes == 0
        return found

    def among(self, words: str) -> Flags:
        """Whether its word is one of these, which have spaces between."""
        listed = set(words.split())
        return np.fromiter(map(listed.__contains__, self._plain), bool, len(self._plain))[self.word]

    @cached_property
    def _plain(self) -> list[str]:
        return self._text.split("\n")[1:-1]

    @cached_property
    def _rolling(self) -> tuple[Hashes, Hashes]:
        return rolling(self._codes, _BASE)

    def _windows(self, chosen: Ints, sizes: Sequence[tuple[int, int]]) -> Iterator[Cue]:
        """The letters around each vowel. A host looks as it does without its enclitic, but for the whole word."""
        sums, inverses = self._rolling
        at, start = self._at[chosen], self._start[chosen]
        end = np.where(self.enclitic, self._end, self._host_end)[chosen]
        lows = {left: np.maximum(at - left, start - 1) for left, _ in sizes}
        opening = {left: (sums[low], inverses[low], (at - low).astype(np.uint32) * 2) for left, low in lows.items()}
        closing = {right: (sums[np.minimum(at + right + 1, end)], at + right >= end) for _, right in sizes}
        for left, right in sizes:
            (before, inverse, reach), (through, closed) = opening[left], closing[right]
            yield ((through - before) * inverse * np.uint32(_BASE) + reach + closed,)
        yield ((sums[self._end[chosen]] - sums[start]) * inverses[start] * np.uint32(_BASE) + (at - start),)

    @cached_property
    def open(self) -> Ints:
        """The vowels whose own length can decide their syllable's."""
        return np.flatnonzero((self.after < 2) | self.mute_and_liquid)

    @cached_property
    def joinable(self) -> Ints:
        return np.flatnonzero(self.role)

    def length_cues(self) -> Iterator[Cue]:
        """Those of the `open` vowels."""
        yield from self._windows(self.open, _LENGTH_WINDOWS)
        yield (
            self.letter[self.open],
            self.first[self.open],
            (self.offsets[self.word + 1] - np.arange(len(self._at)))[self.open],
        )

    def join_cues(self) -> Iterator[Cue]:
        """Those of the `joinable` vowels."""
        yield from self._windows(self.joinable, _JOIN_WINDOWS)
        yield (self.rule[self.joinable],)

    def length_odds(self, model: Tables) -> Floats:
        """The log odds that it is long by nature."""
        odds = np.zeros(len(self._at), np.float32)
        for pattern, value in self.rules.lengths.items():
            odds[self._matches(pattern)[self._at]] = value
        if "lengths" in model:
            odds[self.open] += score(model["lengths"], self.length_cues())
        return np.where(self.mark, np.float32(MARKED) * self.mark, odds).astype(np.float32)

    def join_odds(self, model: Tables) -> Floats:
        """The log odds that it makes no syllable."""
        odds = np.array([0, *(join.odds for join in self.rules.joins)], np.float32)[self.rule]
        if "joins" in model:
            odds[self.joinable] += score(model["joins"], self.join_cues())
        odds = np.where(self._parted & (self.role != Role.SLURRED), np.minimum(odds, -MARKED), odds)
        return np.where(self.role, odds, NEVER).astype(np.float32)

    def _consonants(self, starts: Ints, stops: Ints) -> pa.Array:
        """The phonemes of some stretches of letters, each phoneme followed by a space."""
        bounds = np.column_stack([starts, stops]).ravel()
        places = offsets_of(1 + (self._codes > 0x7F) + (self._codes > 0x7FF) + (self._codes > 0xFFFF).astype(int))
        offsets = pa.py_buffer(np.append(places[bounds], places[-1]).astype(np.int32))
        pieces = pa.StringArray.from_buffers(len(bounds), offsets, pa.py_buffer(self._text.encode()))
        runs = pieces.take(np.arange(0, len(bounds), 2)).dictionary_encode()
        spoken = [
            "".join(f"{item} " for item in run.split()) for run in _spoken(self.rules)(runs.dictionary.to_pylist())
        ]
        return pa.array(spoken, pa.string()).take(runs.indices)

    def onsets(self) -> pa.Array:
        """The phonemes that open its word, if it is the first."""
        return self._consonants(np.where(self.first, self._start, self._at), self._at)

    def codas(self) -> pa.Array:
        """The phonemes up to the next vowel letter."""
        return self._consonants(self._at + 1, self._stop)

    def letters(self) -> tuple[list[str], NDArray[np.intp]]:
        """The distinct letters, and which each is."""
        codes, ids = np.unique(self.letter, return_inverse=True)
        return list(map(chr, codes.tolist())), ids
