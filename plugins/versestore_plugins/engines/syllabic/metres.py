"""A language's metres, and how a poem's lines settle one another's."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from versestore_plugins.engines.arrays import Flags, Floats, Ints, normalised, owners
from versestore_plugins.engines.stanzas import Stanzas

LONGEST_SIMPLE = 20
FIRST_COMPOUND = LONGEST_SIMPLE + 1
NOVELTY = 0.01
"""How many lines' worth of evidence the metres in general have, against a line's neighbours."""
NEIGHBOURS = 14
FEWEST_FREE_LINES = 5


def stressed_at(stresses: Ints, *positions: int) -> Flags:
    """Whether all these positions, from 1, are stressed."""
    mask = sum(1 << (position - 1) for position in positions)
    return np.asarray(stresses & mask == mask)


def hendecasyllable_rhythm(score: Callable[[Ints], Floats]) -> Callable[[Ints, Ints], Floats]:
    """A `Metres.rhythm` in which only the hendecasyllable has rules. Every pattern of its stresses is scored once."""
    scores = score(np.arange(1 << 10))
    return lambda length, stresses: np.where(length == 11, scores[stresses & 1023], 0)


def hendecasyllable_beats(length: Ints, stresses: Ints) -> Ints:
    """The hendecasyllable's sixth, or its fourth with the seventh or eighth."""
    sapphic = stressed_at(stresses, 4) & ~stressed_at(stresses, 6)
    dactylic = sapphic & stressed_at(stresses, 7) & ~stressed_at(stresses, 8)
    return np.where(length == 11, np.select([dactylic, sapphic], [1 << 3 | 1 << 6, 1 << 3 | 1 << 7], 1 << 5), 0)


@dataclass(frozen=True)
class Metres:
    """A metre's number is its length, or from FIRST_COMPOUND on its place among `hemistichs`.

    The functions take arrays: lengths, and stresses as one bit for each syllable, the first lowest.

    >>> scan("O vento leva as folhas do caminho", "pt", Syllabics(metres=Metres(after_last_stress=0)))
    [('S10', '01010100010')]
    """

    common: Mapping[int | tuple[int, int], float] = field(default_factory=dict)
    """The percentage of lines in each metre, by its length or its hemistichs. Any other has 0.5."""
    after_last_stress: int = 1
    """What a line's length adds to its syllables up to the last stress, whatever follows that."""
    hemistichs: tuple[tuple[int, int], ...] = ()
    """Compound lines. Each half is counted as a line is, and no syllable crosses the caesura."""
    rhythm: Callable[[Ints, Ints], Floats] = lambda length, stresses: np.zeros(len(length))
    """How much likelier these stresses are in verse than by chance, as log odds."""
    inner_beats: Callable[[Ints, Ints], Ints] = lambda length, stresses: np.zeros_like(length)
    """The stresses that a simple metre asks for, besides the last."""
    doubtful_places: int = -1
    """The syllables, as bits, on which a stress that readers differ on counts towards `rhythm`."""

    @cached_property
    def lengths(self) -> Ints:
        return np.array([*range(FIRST_COMPOUND), *map(sum, self.hemistichs)])

    @cached_property
    def shares(self) -> Floats:
        metres: list[int | tuple[int, int]] = [*range(FIRST_COMPOUND), *self.hemistichs]
        return np.array([self.common.get(metre, 0.5) for metre in metres], np.float32) / 100

    @cached_property
    def commonest(self) -> int:
        return int(self.lengths[self.shares.argmax()])

    def beats(self, metre: Ints, stresses: Ints) -> Ints:
        """The stresses that each line's metre asks for, besides the last."""
        halves = [0] * FIRST_COMPOUND + [1 << (first - 1 - self.after_last_stress) for first, _ in self.hemistichs]
        return np.where(metre < FIRST_COMPOUND, self.inner_beats(metre, stresses), np.array(halves)[metre])


def _around(values: Floats, poem_offsets: Ints) -> Floats:
    """For each line, the sum over it and its neighbours in the poem."""
    poem, line = owners(poem_offsets), np.arange(len(values))
    # Whole numbers keep the sums exact, so that they cannot depend on the other poems of the batch.
    sums = np.zeros((len(values) + 1, values.shape[1]), np.int64)
    np.cumsum((values * 2**20).astype(np.int64), 0, out=sums[1:])
    low, high = (
        np.maximum(line - NEIGHBOURS, poem_offsets[poem]),
        np.minimum(line + NEIGHBOURS + 1, poem_offsets[poem + 1]),
    )
    return np.asarray((sums[high] - sums[low]).astype(np.float32) / 2**20)


def settle(likelihood: Floats, poem_offsets: Ints, stanza_no: Ints, shares: Floats) -> tuple[Floats, Flags]:
    """The probability of each metre for each line, given its neighbours and stanza; and whether its verse is free."""
    chances = normalised(likelihood * shares)
    for _ in range(3):
        others = np.maximum(_around(chances, poem_offsets) - chances, 0)
        # Squaring keeps a few lines that could share an odd length from vouching for each other.
        expected = others * others / (others + 1) + NOVELTY * shares
        chances = normalised(likelihood * expected)
    counts = _around(chances, poem_offsets)
    total = counts.sum(1)
    # Verse of several metres keeps to two or three of them at a time.
    free = (total > FEWEST_FREE_LINES - 0.5) & (np.partition(counts, -3, 1)[:, -3:].sum(1) < 0.75 * total)
    expected, regular = Stanzas(poem_offsets, stanza_no, likelihood.argmax(1)).expected(likelihood, expected)
    chances = normalised(likelihood * expected)
    free &= regular < 0.5
    chances[free] = normalised(likelihood[free] * (np.arange(len(shares)) < FIRST_COMPOUND))
    return chances, free
