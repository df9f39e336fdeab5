"""How well two line endings rhyme, whatever their place: a logistic model over hashed features of the pair."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.hashing import Hashes, cells, combine
from versestore_plugins.engines.rhyme.endings import Endings, Sound
from versestore_plugins.engines.rhyme.layout import Flags, Floats, LineLayout, ahead

TABLE_SIZE = 1 << 19
NEVER = -20.0
_REPEATED = 3.0
GENERAL_FEATURES = 8
"""The first features say only what the endings share, so their weights hold for any language."""

Cells = NDArray[np.uint32]
Levels = NDArray[np.uint8]


def same(values: Hashes) -> Levels:
    """1 for each pair whose lines agree in the value."""
    agree: Flags = values == ahead(values)
    return agree.view(np.uint8)


def agreement(sound: Sound) -> Levels:
    """For each pair, 2 if the sounds are the same, 1 if they are alike and 0 otherwise."""
    return same(sound.exact) + same(sound.loose)


def perfect(endings: Endings) -> Flags:
    """Which pairs have a like vowel under the last stress, and the very same sounds after it."""
    return (same(endings.stressed.loose) & same(endings.rest.exact)) > 0


def either_way(values: NDArray[np.integer] | Flags) -> Hashes:
    """A hash of the pair's two values, in either order."""
    hashes = combine(values, values)
    return hashes + ahead(hashes)


def _general(endings: Endings) -> Iterator[Hashes]:
    vowel, vowel2, vowel3 = map(agreement, endings.vowels[:3])
    coda, coda2, coda3 = map(agreement, endings.consonants[:3])
    is_open = endings.consonants[0].exact == 0
    last = vowel * 4 + coda + (is_open & ahead(is_open))
    two = last * 9 + vowel2 * 3 + coda2
    tail: Levels = agreement(endings.stressed) * 3 + agreement(endings.rest)
    letters: Levels = sum(map(same, endings.suffixes), same(endings.spelt) * 5)
    support = same(endings.support)
    shapes, anchors = either_way(endings.shape), either_way(endings.anchor * 2 + endings.weak)
    # Coarse enough to have been seen for any pair, where the finer features may have no weight yet.
    yield either_way(endings.anchor == 1) + tail
    yield shapes + (last * 2 + support)
    yield shapes + two
    yield combine(anchors + two, vowel3 * 3 + coda3)
    yield anchors + (two * 2 + support)
    yield anchors + (tail * 2 + same(endings.onset.loose))
    yield either_way(endings.anchor > 0) + (letters * 9 + tail)
    yield either_way(endings.monosyllable) + two


def _particular(endings: Endings) -> Iterator[Hashes]:
    vowel, vowel2 = (sound.exact for sound in endings.vowels[:2])
    coda, coda2 = (sound.exact for sound in endings.consonants[:2])
    falling = endings.anchor > 0
    for parts in (
        (vowel, endings.anchor),
        (coda,),
        (coda2 * falling, falling),
        (vowel2 * falling, falling),
        (endings.stressed.exact,),
        (endings.rest.exact,),
        (endings.stressed.exact, endings.rest.exact),
        (vowel, coda, endings.anchor == 1),
        (vowel, coda, endings.support),
        (vowel, coda, coda2, vowel2),
        (endings.spelt,),
        (endings.suffixes[2],),
        (endings.word,),
    ):
        yield either_way(combine(*parts))


def features(endings: Endings) -> Iterator[Cells]:
    """For each feature, the cell of the weight table that each pair falls in."""
    return cells(chain(_general(endings), _particular(endings)), TABLE_SIZE)


def possible(endings: Endings, layout: LineLayout) -> Flags:
    """Which pairs have two lines of one poem, both with a syllable."""
    return layout.paired & endings.audible & ahead(endings.audible)


def likeness(endings: Endings, layout: LineLayout, weights: Floats) -> Floats:
    """The log odds that each pair rhymes. A word always rhymes well with itself."""
    scores = np.zeros(layout.paired.shape, np.float32)
    for places in features(endings):
        scores += weights.take(places)
    scores[endings.word == ahead(endings.word)] = _REPEATED
    return np.where(possible(endings, layout), scores, np.float32(NEVER))


def with_sufficient_rhymes(endings: Endings, scores: Floats) -> Floats:
    """Where stress opens the word, a monosyllable may rhyme with any word that ends in it: Czech jí and veseleji."""
    alike = same(endings.support) & same(endings.vowels[0].loose) & same(endings.consonants[0].loose)
    sufficient = (alike > 0) & (endings.monosyllable | ahead(endings.monosyllable)) & (scores > NEVER)
    return np.where(sufficient, np.maximum(scores, 0), scores)
