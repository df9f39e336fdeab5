"""Tells a composed text from its words in a heap, which keep an author's vocabulary but are nobody's writing."""

import numpy as np

from versestore.stylometry.attribution.strangers.contrast import Scale
from versestore.stylometry.attribution.strangers.hashed import hashes
from versestore.stylometry.attribution.strangers.wording import Words, patterns
from versestore.stylometry.features.arrays import Floats, Integers

SHUFFLES, SHUFFLED_WORDS = 40, 250
# How many deviations a text's own order of words must lie above random ones.
LEAST_ORDER = 3
RHYME_REACH = 4


def is_composed(words: Words, span: Integers, scale: Scale) -> bool:
    """Whether the words of some lines follow each other as the language has them, or rhyme, more than by chance."""
    sizes = np.searchsorted(words.line, span, "right") - np.searchsorted(words.line, span)
    orders = _shuffled(words, span[(sizes > 0) & (np.cumsum(sizes) - sizes < SHUFFLED_WORDS)])
    lines, found = patterns(orders)
    usual = _above_chance(np.bincount(orders.poem[lines], scale.commonness(found)))
    last = orders.word[np.diff(orders.line, append=-1) != 0].reshape(SHUFFLES + 1, -1)
    ends = hashes([key[-2:] for key in orders.keys])[last]
    rhymes = [
        (ends[:, gap:] == ends[:, :-gap]) & (last[:, gap:] != last[:, :-gap]) for gap in range(1, RHYME_REACH + 1)
    ]
    rhymed = _above_chance(np.hstack(rhymes).sum(axis=1))
    return max(usual, (usual + rhymed) / 2**0.5) > LEAST_ORDER


def _above_chance(values: Floats | Integers) -> float:
    return float((values[0] - values[1:].mean()) / np.sqrt(values[1:].var() + 1))


def _shuffled(words: Words, span: Integers) -> Words:
    """Some lines as they stand, then as many poems again with each line's words in a random order."""
    inside = np.arange(*np.searchsorted(words.line, [span[0], span[-1] + 1]))
    inside = inside[np.isin(words.line[inside], span)]
    kept, word = np.unique(words.word[inside], return_inverse=True)
    line, random = np.searchsorted(span, words.line[inside]), np.random.default_rng(0)
    orders = np.argsort(line + random.random((SHUFFLES, len(word))))
    return Words(
        [words.written[number] for number in kept],
        [words.keys[number] for number in kept],
        np.append(word, word[orders]),
        (line + len(span) * np.arange(SHUFFLES + 1)[:, None]).ravel(),
        np.repeat(np.arange(SHUFFLES + 1), len(span)),
    )
