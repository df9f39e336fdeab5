"""Aligns the sounds of many words with their letters at once, and cuts the words between their nuclei."""

import re
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import Flags, Ints, owners, ranges
from versestore_plugins.engines.letters.alphabet import LETTERS, NO_LETTER, VOWELS

LONGEST_WORD = 60
_NEVER = -16_000
# What it costs to leave a letter silent: between two sounds, and before the first or after the last.
_INSIDE = np.array([1 if letter in VOWELS else 0 if letter == NO_LETTER else 6 for letter in LETTERS], np.int16)
_OUTSIDE = np.array([letter in VOWELS for letter in LETTERS], np.int16)
_ONSETS = "sch[lmnrw]?|[cpt]h[lr]?|[gkrs]h|[bcfgkp][lr]|[dtv]r"
_LOOK_BACK = 8


def places_of(
    letters: NDArray[Any], starts: Ints, lengths: Ints, sounds: Ints, offsets: Ints, scores: NDArray[Any], needed: Flags
) -> Ints:
    """For each sound, the letter of its word that spells it, from 0, or -1 if none does.

    A word has `lengths` of the `letters` from its `starts`, and the `sounds` between its `offsets`. These are rows of
    `scores` and of `needed`, which is true for a nucleus: each gets a letter, so a word must have enough.
    """
    places, counts = np.full(len(sounds), -1), np.diff(offsets)
    order = np.lexsort((-counts, lengths))
    for words in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        if len(words) and (length := lengths[words[0]]):
            spelt = letters[starts[words] + np.arange(length)[:, None]]
            # The words with most sounds come first, so those that have an nth sound are always the first so many.
            turns = [offsets[words[counts[words] > n]] + n for n in range(counts[words[0]])]
            for turn, found in zip(turns, _aligned(spelt, [sounds[t] for t in turns], scores, needed), strict=True):
                places[turn] = found
    return places


def _aligned(spelt: NDArray[Any], turns: list[Ints], scores: NDArray[Any], needed: Flags) -> list[Ints]:
    """Needleman and Wunsch's alignment, for words of one length: a column of `spelt` each.

    A letter's cost is paid back when it is used, so that passing over letters is a running maximum.
    """
    length, count = spelt.shape
    inside = _INSIDE.take(spelt)
    spared = np.zeros((length + 1, count), np.int16)
    np.cumsum(inside - _OUTSIDE.take(spelt), axis=0, out=spared[1:])
    gains, best, steps = (scores + _INSIDE).ravel(), spared.copy(), []
    for sounds in turns:
        table = best[:, : len(sounds)]
        matched = table[:-1] + gains.take(sounds * len(LETTERS) + spelt[:, : len(sounds)])
        table += np.where(needed[sounds], _NEVER, 0).astype(np.int16)
        np.maximum(table, _NEVER, out=table)
        source = np.full(table.shape, -1, np.int8)
        reach, at = np.full(len(sounds), _NEVER, np.int16), source[0].copy()
        for letter in range(length):
            at = np.where(matched[letter] > reach, np.int8(letter), at)
            np.maximum(reach, matched[letter], out=reach)
            source[letter + 1] = np.where(reach >= table[letter + 1], at, np.int8(-1))
            np.maximum(table[letter + 1], reach, out=table[letter + 1])
        steps.append(source)
    ends, found = np.argmax(best - spared, axis=0), []
    for source in reversed(steps):
        words = np.arange(len(source[0]))
        found.append(place := source[ends[words], words].astype(np.int64))
        ends[words] = np.where(place < 0, ends[words], place)
    return found[::-1]


def onset_sizes(letters: NDArray[Any], after: Ints, before: Ints, onsets: str) -> Ints:
    """How many of the letters between two nuclei go with the second; -1 where all are vowels."""
    sizes = np.minimum(before - after - 1, _LOOK_BACK)
    packed = np.zeros((len(sizes), _LOOK_BACK), np.uint8)
    rows = owners(np.append(0, np.cumsum(sizes)))
    packed[rows, ranges(np.zeros_like(sizes), sizes)] = letters[ranges(before - sizes, sizes)] + 1
    distinct, ids = np.unique(packed.view(np.uint64), return_inverse=True)
    return np.array([_onset_size(code, onsets) for code in distinct.view("S8").tolist()], np.int64)[ids.ravel()]


@lru_cache(100_000)
def _onset_size(codes: bytes, onsets: str) -> int:
    between = "".join(LETTERS[code - 1] for code in codes)
    found = _onset(onsets).search(between)
    return len(found[0]) if found and between.strip(VOWELS) else -1


@cache
def _onset(onsets: str) -> re.Pattern[str]:
    return re.compile(f"(?:{onsets or '(?!)'}|{_ONSETS}|[^{VOWELS}{NO_LETTER}])?[{VOWELS}]*$")
