"""The ways of reading a stretch of vowels: which of its meetings make one syllable, and the stresses that result."""

from dataclasses import dataclass

import numpy as np

from versestore_plugins.engines.arrays import Flags, Floats, Ints, ranges
from versestore_plugins.engines.syllabic.metres import Metres
from versestore_plugins.engines.syllabic.vowels import HIATUS, Vowels

LONGEST = 60
"""A line with more syllables than this, which is the room in an integer, has just its plain reading."""
MOST_CHOICES = 7
BEAM = 15.0
"""Readings less likely than the plain one by more than this, in log odds, are dropped."""


@dataclass
class SyllabicReadings:
    """Arrays with one item for each reading of some spans."""

    span: Ints
    length: Ints
    """As the language counts it."""
    stresses: Ints
    """One bit for each syllable, the first lowest."""
    changes: Ints
    """One bit for each of the span's choices, set where this reading departs from the plain one."""
    score: Floats
    """The log probability of those choices."""
    felt: Ints
    """The stresses that count towards the rhythm."""


class Choices:
    """The plain reading of each line, and the meetings of vowels at which another reading may depart from it."""

    def __init__(self, vowels: Vowels, odds: Floats, metres: Metres, beam: float = BEAM) -> None:
        self.vowels, self.metres, self.beam = vowels, metres, beam
        at, lines = vowels.meetings, len(vowels.offsets) - 1
        line = vowels.line[at]
        self.last_anchor = np.full(lines, -1)
        self.last_anchor[vowels.word_line[vowels.ends_line]] = vowels.anchors[vowels.ends_line]
        self.plain: Flags = np.zeros(len(vowels.line), bool)
        """Whether each vowel joins the one before it."""
        self.plain[at] = (odds > 0) & ~((at - 1 == self.last_anchor[line]) & (vowels.meeting[at] == HIATUS))

        counted = np.flatnonzero(at <= self.last_anchor[line])
        order = counted[np.lexsort((np.abs(odds[counted]), line[counted]))]
        rank = np.arange(len(order)) - np.searchsorted(line[order], line[order])
        chosen = np.sort(order[rank < MOST_CHOICES])
        self.at: Ints = at[chosen]
        self.meeting_no: Ints = chosen
        self.cost = np.abs(odds[chosen])
        # Rounded so that the running sum is exact, and no line's score depends on the lines before it.
        self._plain_scores = np.append(0, np.cumsum(np.round(-np.log1p(np.exp(-self.cost)) * 2**20) / 2**20))

        # Positions in the reading that keeps every choice apart; the others are made from it by joining.
        joined = self.plain.copy()
        joined[self.at] = False
        numbers = np.cumsum(~joined) - 1
        self._position = numbers - numbers[vowels.offsets[vowels.line]]
        marked = np.flatnonzero(vowels.stressed & (self._position < LONGEST))
        # All the stresses of each line, and those that no reader doubts.
        self._stresses = np.zeros((2, lines), np.int64)
        for row, at in zip(self._stresses, (marked, marked[~vowels.doubtful[vowels.word[marked]]]), strict=True):
            np.bitwise_or.at(row, vowels.line[at], 1 << self._position[at])
        spoken = np.flatnonzero(self.last_anchor >= 0)
        self.lines: Ints = spoken[self._position[self.last_anchor[spoken]] < LONGEST]
        """The lines that have readings."""

    def _within(self, starts: Ints, anchors: Ints) -> tuple[Ints, Ints]:
        first = np.searchsorted(self.at, starts, "right")
        return first, np.searchsorted(self.at, anchors, "right") - first

    def readings(self, starts: Ints, anchors: Ints) -> SyllabicReadings:
        """The readings of spans that run from a vowel to the last stressed one, within a line."""
        first, sizes = self._within(starts, anchors)
        base, last = self._position[starts], self._position[anchors] - self._position[starts]
        stresses = (self._stresses[:, self.vowels.line[starts]] >> base) & ((1 << last) - 1) | (1 << last)
        length = last + 1 + self.metres.after_last_stress
        columns = np.array([np.arange(len(starts)), length, np.zeros(len(starts), np.int64), *stresses])
        spent = np.zeros(len(starts))
        # From the right, so that joining two syllables leaves the positions of the remaining choices as they are.
        for step in reversed(range(sizes.max(initial=0))):
            active = np.flatnonzero(sizes[columns[0]] > step)
            choice = first[columns[0, active]] + step
            affordable = spent[active] + self.cost[choice] < self.beam
            changed = columns[:, active[affordable]]
            changed[2] |= 1 << step
            rows = np.append(active, len(spent) + np.arange(changed.shape[1]))
            at = self.at[np.append(choice, choice[affordable])]
            joins = self.plain[at] ^ (rows >= len(spent))
            spent = np.append(spent, spent[active[affordable]] + self.cost[choice[affordable]])
            columns = np.hstack([columns, changed])
            rows = rows[joins]
            place, bits = self._position[at[joins]] - base[columns[0, rows]], columns[3:, rows]
            columns[3:, rows] = (bits & ((1 << place) - 1)) | (bits >> place << (place - 1))
            columns[1, rows] -= 1
        plain_score = self._plain_scores[first + sizes] - self._plain_scores[first]
        span, length, changes, stresses, sure = columns
        felt = sure | stresses & self.metres.doubtful_places
        return SyllabicReadings(span, length, stresses, changes, plain_score[span] - spent, felt)

    def changed(self, starts: Ints, anchors: Ints, changes: Ints) -> tuple[Ints, Ints]:
        """The choices at which readings depart from the plain one, each with the number of its reading."""
        first, sizes = self._within(starts, anchors)
        choices, reading = ranges(first, sizes), np.repeat(np.arange(len(sizes)), sizes)
        departs = changes[reading] >> (choices - first[reading]) & 1 > 0
        return choices[departs], reading[departs]
