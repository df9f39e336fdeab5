"""What the rest of a poem leads one to expect of each line: its metre, its number of feet and its very rhythm."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from versestore_plugins.engines.accentual.readings import Group
from versestore_plugins.engines.accentual.templates import FOOT_SHARES, Inventory
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Floats, Ints, normalised, offsets_of, owners, ranges, run_starts
from versestore_plugins.engines.stanzas import Stanzas

_LONGEST_PASSAGE = 96
_CHANGE_IN_STANZA, _CHANGE_BETWEEN_STANZAS = 0.002, 0.03
TINY = 1e-200
_READINGS_AT_ONCE = 160
"""So that the tables fit the processor's cache."""


class PoemParts:
    """Poems, the long ones cut into equal parts, so that context is local and the work is linear."""

    def __init__(self, verse: Verse) -> None:
        lengths = np.diff(verse.poem_offsets)
        parts = -(-lengths // _LONGEST_PASSAGE)
        poem = owners(offsets_of(parts))
        self.starts: Ints = verse.poem_offsets[poem] + ranges(0 * parts, parts) * lengths[poem] // parts[poem]
        self.lengths: Ints = np.diff(self.starts, append=verse.poem_offsets[-1])
        self.of_line = owners(offsets_of(self.lengths))
        self.stanzas = Stanzas(verse.poem_offsets, verse.stanza_no, np.diff(verse.offsets))
        self.change = np.full(len(self.of_line), _CHANGE_IN_STANZA)
        self.change[self.stanzas.starts] = _CHANGE_BETWEEN_STANZAS
        # Lines tend to match the next but one.
        self.peers = [self._peer(step) for step in (-2, 2)]

    def _peer(self, step: int) -> Ints:
        """The line that many places on, or -1 if it is outside the passage."""
        peer = np.arange(len(self.of_line)) + step
        start = self.starts[self.of_line]
        return np.where((peer >= start) & (peer < start + self.lengths[self.of_line]), peer, -1)

    def expected_modes(self, fit: Floats, shares: Floats) -> Floats:
        """Line by mode: what the other lines say, in a hidden Markov chain that seldom changes its mode."""
        # All passages advance together. With the longest first, each step's lines follow on those of the last.
        starts = self.starts[np.argsort(-self.lengths)]
        counts = (self.lengths > np.arange(self.lengths.max(initial=1))[:, None]).sum(axis=1)
        rows, offsets = np.concatenate([starts[:count] + step for step, count in enumerate(counts)]), offsets_of(counts)
        steps = [
            (slice(before, before + end - start), slice(start, end))
            for before, start, end in zip(offsets, offsets[1:], offsets[2:], strict=False)
        ]
        fit, change = np.ascontiguousarray(fit[rows].T), self.change[rows]
        stay, changed = 1 - change, shares[:, None] * change
        forward, backward = np.tile(shares[:, None], len(rows)), np.ones_like(fit)
        for before, now in steps:
            earlier = forward[:, before] * fit[:, before]
            earlier *= stay[now] / (earlier.sum(axis=0) + TINY)
            np.add(earlier, changed[:, now], out=forward[:, now])
        for before, now in reversed(steps):
            later = backward[:, now] * fit[:, now]
            later /= later.sum(axis=0) + TINY
            np.add(later * stay[now], change[now] * (shares @ later), out=backward[:, before])
        modes = np.empty(fit.shape[::-1])
        modes[rows] = (forward * backward).T
        return normalised(modes)

    def expected_feet(self, feet: Floats) -> Floats:
        """Line by number of feet: what the other lines have."""
        others = np.maximum(np.add.reduceat(feet, self.starts)[self.of_line] - feet, 0)
        others *= (8 / (self.lengths + 8))[self.of_line, None]
        padded = np.vstack([feet, np.zeros(feet.shape[1])])
        return normalised(others + sum(padded[peer] for peer in self.peers) + 0.3 * FOOT_SHARES)


class Beliefs:
    """Weighs every reading and rhythm of each line in the light of its poem."""

    def __init__(self, verse: Verse, groups: list[Group], inventory: Inventory) -> None:
        self._passages = passages = PoemParts(verse)
        lines = len(passages.of_line)
        fit = _fit_by_feet_and_family(groups, lines, len(inventory.families))
        feet: Floats = np.tile(FOOT_SHARES, (lines, 1))
        families: Floats
        for _ in range(2):
            by_mode = (feet[:, None] @ fit)[:, 0] @ inventory.mixtures.T
            families = passages.expected_modes(normalised(by_mode + TINY), inventory.mode_shares) @ inventory.mixtures
            by_feet = (fit @ families[:, :, None])[:, :, 0]
            feet = passages.expected_feet(normalised(by_feet * feet))
        feet, _ = passages.stanzas.expected(by_feet, feet)
        families, _ = passages.stanzas.expected((feet[:, None] @ fit)[:, 0], families)
        by_feet = (fit @ families[:, :, None])[:, :, 0]
        self.families: Floats = families
        """Line by family: what the other lines lead one to expect."""
        self._feet = feet
        self._scale = 1 / ((by_feet * feet).sum(axis=1) + TINY)
        """What makes a line's weights add up to 1, before it hears the very rhythms of the others."""

    def rhythms(self, group: Group) -> Iterator[tuple[slice, Floats]]:
        """Some of the group's readings at a time, with a weight for each rhythm, up to a factor for each line."""
        templates, passage = group.templates, self._passages.of_line[group.line]
        families, feet, scale = self.families[group.line], self._feet[group.line], self._scale[group.line]
        echo, starts = 1 / (self._passages.lengths[passage] + 2), run_starts(passage)
        for start, end in pairwise([*starts[run_starts(starts // _READINGS_AT_ONCE)].tolist(), len(passage)]):
            rows = slice(start, end)
            fit = group.fit[rows].astype(np.float64)
            expected = np.empty_like(fit)
            for size, columns in templates.by_feet:
                np.matmul(
                    families[rows] * feet[rows, size, None], templates.prior[:, columns], out=expected[:, columns]
                )
            # The rhythms that the passage's other lines seem to have get a share of the prior.
            heard, members = expected * fit, np.equal.outer(np.unique(passage[rows]), passage[rows])
            expected += (members.T * echo[rows, None]) @ ((members * scale[rows]) @ heard)
            heard *= (echo[rows] * scale[rows])[:, None]
            expected -= heard
            yield rows, np.multiply(expected, fit, out=expected)


def _fit_by_feet_and_family(groups: list[Group], lines: int, families: int) -> Floats:
    fit = np.zeros((lines, len(FOOT_SHARES), families))
    for group in groups:
        templates, starts = group.templates, run_starts(group.line)
        low, high = templates.by_feet[0][0], templates.by_feet[-1][0] + 1
        sums = np.zeros((len(group.line), high - low, families))
        for start in range(0, len(group.line), 2 * _READINGS_AT_ONCE):
            rows = slice(start, start + 2 * _READINGS_AT_ONCE)
            some = group.fit[rows].astype(np.float64)
            for size, columns in templates.by_feet:
                np.matmul(some[:, columns], templates.prior.T[columns], out=sums[rows, size - low])
        fit[group.line[starts], low:high] += _sums(sums, starts)
    return fit


def _sums(table: Floats, starts: Ints) -> Floats:
    """`np.add.reduceat`, which is slow when most runs have one row."""
    sums, sizes = table[starts], np.diff(starts, append=len(table))
    for later in range(1, sizes.max()):
        longer = np.flatnonzero(sizes > later)
        sums[longer] += table[starts[longer] + later]
    return sums
