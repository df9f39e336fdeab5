"""The vowels of a batch's lines, and the ways in which they may be read."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from versestore_plugins.engines.arrays import Flags, Floats, Ints, offsets_of, owners, ranges, shifted, sigmoid
from versestore_plugins.engines.hashing import Tables
from versestore_plugins.engines.quantitative.rules import Role
from versestore_plugins.engines.quantitative.vowels import NEVER, Vowels

LONGEST = 40
"""A line with more vowel letters is not tried against any metre."""
_MOST_CHOICES, _MOST_CHANGES = 10, 3
_PRINTED = 6.0
_UNPRINTED = 4.0
"""The log odds against a consonant or a long vowel that the edition could have shown, and does not."""
_MARKED_SHARE = 0.15
"""A poem with macrons on more of its vowels has them wherever they belong."""


class Position(IntEnum):
    """What follows a vowel."""

    OPEN, MEETING, MUTE_AND_LIQUID, CLOSED, MERGED, MERGED_IN_HIATUS = range(6)
    WORD_END, HIATUS, BEFORE_CLUSTER, FINAL_CONSONANT, WEAK_CONSONANT = range(6, 11)


class Meeting(IntEnum):
    """Why a word's last syllable may be lost."""

    ELISION, UNELIDED, PRODELISION, HYPERMETER = range(4)


# For each position, the log odds that the syllable is long if its vowel is short, and if it is long.
WEIGHTS = np.array(
    [[-9, 9], [-9, 9], [-2, 9], [9, 9], [9, 9], [0, 0], [-8, 9], [-6, 1], [-3, 9], [-6, 9], [6, 9]], np.float32
)
ELISIONS = np.array([6, -3, 7, -7], np.float32)
"""The log odds of loss at each kind of meeting. The model adds to both tables."""


@dataclass
class QuantitativeReadings:
    """Ways to read lines. Arrays have an item for each vowel letter of each, unless they say otherwise."""

    line: Ints
    """For each reading, in order."""
    cost: Floats
    """For each reading, the log of how much less likely it is than its line's likeliest."""
    offsets: Ints
    vowel: Ints
    """Its place in the `Verse`."""
    joined: Flags
    elided: Flags
    """Whether it is lost at a meeting of words."""
    position: Ints

    @property
    def counted(self) -> Flags:
        return ~(self.joined | self.elided)


class Verse:
    """Arrays with an item for each vowel letter of some lines, unless they say otherwise."""

    def __init__(self, vowels: Vowels, ids: Ints, offsets: Ints, poems: Ints, model: Tables) -> None:
        """`ids` gives each token's word, `offsets` each line's first token, and `poems` each poem's first line."""
        self.vowels, self.poems, rules = vowels, poems, vowels.rules
        sizes = np.diff(vowels.offsets)[ids]
        self.source = source = ranges(vowels.offsets[ids], sizes)
        """Its place among the `vowels`."""
        self.token: Ints = np.repeat(np.arange(len(ids)), sizes)
        self.offsets: Ints = offsets_of(sizes)[offsets]
        self.line: Ints = owners(self.offsets)
        self.role, self.last = vowels.role[source], vowels.last[source]
        self.length_odds, self.join_odds = vowels.length_odds(model)[source], vowels.join_odds(model)[source]
        self.weights = sigmoid(WEIGHTS + model.get("weights", 0))
        poem = owners(self.offsets[poems])
        self._heed_edition(poem)

        line_end = np.diff(self.line, append=-1) != 0
        after, onset = vowels.after[source], shifted(vowels.before[source], 1) * self.last
        self.positions: Ints = np.stack([self._positions(after, onset, line_end, extra) for extra in (0, 1)])
        """By whether the next vowel letter is a consonant."""

        # A diphthong is lost as one, by its first letter.
        glides = (self.role == Role.OFFGLIDE) & (self.join_odds > 0)
        self.onward: Ints = np.where(self.last, 1, 2)
        """How far on the next word begins, for a vowel that may be elided."""
        meets = self.last & vowels.elidable[source] & (onset == 0) & (np.diff(poem, append=-1) == 0)
        meets &= ~shifted((self.role == Role.CONSONANT) & (self.join_odds > 12), 1)
        kind = np.where(line_end, Meeting.HYPERMETER, vowels.among(rules.unelided)[source])
        yields = meets & ~line_end & shifted(vowels.among(rules.prodelided)[source], 1)
        at = np.flatnonzero(meets)
        at, kind = at + np.where(yields[at], 1, -1 * glides[at]), np.where(yields, Meeting.PRODELISION, kind)[at]
        self.meeting: Ints = np.full(len(source), -1)
        self.meeting[at] = kind
        self.elision_odds = np.append(ELISIONS + model.get("elisions", 0), np.float32(NEVER))[self.meeting]

    def _heed_edition(self, poem: Ints) -> None:
        """Where a poem is printed with v, or with macrons, a letter without says something too."""
        vowels, source = self.vowels, self.source
        printed, letter, mark = vowels.printed_consonant[source], vowels.letter[source], vowels.mark[source]
        printed &= self.role > 0
        self.join_odds[printed] = np.maximum(self.join_odds[printed], 0) + _PRINTED
        for vowel in map(ord, vowels.rules.consonant_forms.values()):
            could = (letter == vowel) & (self.role == Role.CONSONANT)
            shown = np.bincount(poem, could & printed & ~vowels.first[source]) > 0.05 * np.bincount(poem, could)
            # No edition shows the consonants that only the metre makes.
            plain = could & ~printed & shown[poem] & (self.join_odds > -_UNPRINTED)
            self.join_odds[plain] = np.maximum(self.join_odds[plain] - _UNPRINTED, -_UNPRINTED)
        shown = np.bincount(poem, mark > 0) > _MARKED_SHARE * np.bincount(poem)
        self.length_odds[(mark == 0) & shown[poem]] -= _UNPRINTED

    def _positions(self, after: Ints, onset: Ints, line_end: Flags, extra: int) -> Ints:
        mute_and_liquid, weak = self.vowels.mute_and_liquid[self.source], self.vowels.weak[self.source]
        inner = np.array([Position.MEETING, Position.OPEN, Position.CLOSED])[np.minimum(after + extra, 2)]
        inner[mute_and_liquid & (extra == 0)] = Position.MUTE_AND_LIQUID
        outer = np.array(
            [
                [Position.HIATUS, Position.WORD_END, Position.BEFORE_CLUSTER],
                [Position.FINAL_CONSONANT, Position.CLOSED, Position.CLOSED],
                [Position.CLOSED] * 3,
            ]
        )[np.minimum(after, 2), np.where(line_end, after == 0, np.minimum(onset + extra, 2))]
        outer[weak & (outer == Position.CLOSED)] = Position.WEAK_CONSONANT
        return np.where(self.last, outer, inner)

    def chance_of_long(self, vowel: Ints, position: Ints) -> Floats:
        """That of the syllable of each of these vowels."""
        short, long = self.weights[:, 0].take(position), self.weights[:, 1].take(position)
        chance: Floats = short + (long - short) * sigmoid(self.length_odds.take(vowel))
        return chance

    def changes(self, lines: Ints, budget: float) -> tuple[Ints, Floats, Ints]:
        """The readings of some lines that cost no more than the budget: each one's line, cost and changes.

        Changes from the likeliest reading are two rows of bits, for joins and for elisions, with a bit for each vowel.
        """
        sizes = np.diff(self.offsets)[lines]
        vowel = ranges(self.offsets[lines], sizes * (sizes <= LONGEST))
        costs = np.abs(np.stack([self.join_odds[vowel], self.elision_odds[vowel]]))
        kind, at = np.nonzero(costs <= budget)
        vowel, costs = vowel[at], costs[kind, at]
        order = np.lexsort((costs, self.line[vowel]))
        kind, vowel, costs = kind[order], vowel[order], costs[order]
        bits = (np.arange(2)[:, None] == kind).astype(np.int64) << vowel - self.offsets[self.line[vowel]]
        starts, ends = (np.searchsorted(self.line[vowel], lines, side) for side in ("left", "right"))
        ends = np.minimum(ends, starts + _MOST_CHOICES)
        found = [(lines, np.zeros(len(lines), np.float32), np.zeros((2, len(lines)), np.int64))]
        for _ in range(_MOST_CHANGES):
            line, cost, changed = found[-1]
            parent, choice = np.repeat(np.arange(len(line)), ends - starts), ranges(starts, ends - starts)
            affordable = cost[parent] + costs[choice] <= budget
            parent, choice = parent[affordable], choice[affordable]
            found.append((line[parent], cost[parent] + costs[choice], changed[:, parent] | bits[:, choice]))
            starts, ends = choice + 1, ends[parent]
        line, cost, changed = (np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True))
        order = np.argsort(line, kind="stable")
        return line[order], cost[order], changed[:, order]

    def read(self, line: Ints, cost: Floats, changed: Ints) -> QuantitativeReadings:
        sizes = np.diff(self.offsets)[line]
        offsets, vowel = offsets_of(sizes), ranges(self.offsets[line], sizes)
        joined, elided = (self.join_odds > 0).take(vowel), (self.elision_odds > 0).take(vowel)
        for flags, bits in zip((joined, elided), changed, strict=True):
            while len(left := np.flatnonzero(bits)):
                lowest = bits[left] & -bits[left]
                flags[offsets[left] + np.bitwise_count(lowest - 1)] ^= True
                bits = bits & bits - 1
        role = self.role.take(vowel) * joined
        # A letter that makes no syllable needs a neighbour that does.
        leans_back = role == Role.OFFGLIDE
        stranded = (joined & ~leans_back & shifted(joined, 1) & (shifted(role, 1) != Role.SLURRED)) | (
            leans_back & shifted(joined, -1)
        )
        cost = cost.copy()
        cost[np.searchsorted(offsets, np.flatnonzero(stranded), "right") - 1] -= NEVER

        at = np.flatnonzero(elided)
        meeting, beyond = self.meeting[vowel[at]], self.onward[vowel[at]]
        opens = (self.join_odds > 0).take(vowel[at] + beyond, mode="clip")
        opens = np.where(meeting == Meeting.HYPERMETER, opens, joined.take(at + beyond, mode="clip"))
        opens &= self.role.take(vowel[at] + beyond, mode="clip") == Role.CONSONANT
        elided[at] = ~opens | (meeting == Meeting.PRODELISION)

        position = self.positions[0].take(vowel)
        at = np.flatnonzero(shifted(role, 1) == Role.CONSONANT)
        position[at] = self.positions[1].take(vowel[at])
        at = np.flatnonzero(leans_back)
        in_hiatus = (position[at] == Position.HIATUS) | (position[at] == Position.MEETING)
        position[at - 1] = np.where(in_hiatus, Position.MERGED_IN_HIATUS, Position.MERGED)
        position[shifted(role, -1) == Role.SLURRED] = Position.MERGED
        at = np.flatnonzero(elided)
        at = at[self.meeting[vowel[at]] == Meeting.PRODELISION] - 1
        position[at - leans_back[at]] = Position.CLOSED
        return QuantitativeReadings(line, cost, offsets, vowel, joined, elided, position)
