"""What the rest of a poem leads one to expect of each line: its metre, its number of feet and its very rhythm."""

from dataclasses import dataclass

import numpy as np

from versestore_plugins.engines.accentual.readings import Group
from versestore_plugins.engines.accentual.templates import FOOT_SHARES, Inventory
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Floats, Ints, offsets_of, owners, ranges, run_starts

_LONGEST_PASSAGE = 96
_CHANGE_IN_STANZA, _CHANGE_BETWEEN_STANZAS = 0.002, 0.03
_TINY = 1e-200


class Passages:
    """Poems, the long ones cut into equal parts, so that context is local and the work is linear."""

    def __init__(self, verse: Verse) -> None:
        lengths = np.diff(verse.poem_offsets)
        parts = -(-lengths // _LONGEST_PASSAGE)
        poem = owners(offsets_of(parts))
        self.starts: Ints = verse.poem_offsets[poem] + ranges(0 * parts, parts) * lengths[poem] // parts[poem]
        self.lengths: Ints = np.diff(self.starts, append=verse.poem_offsets[-1])
        self.of_line = owners(offsets_of(self.lengths))
        stanzas = run_starts(np.cumsum(np.diff(verse.stanza_no, prepend=0) != 0) + self.of_line)
        self.change = np.full((len(self.of_line), 1), _CHANGE_IN_STANZA)
        self.change[stanzas] = _CHANGE_BETWEEN_STANZAS
        sizes = np.diff(stanzas, append=len(self.of_line))
        stanza_size = np.repeat(sizes, sizes)
        # Lines tend to match the next but one, and those at the same place in the stanzas around.
        self.peers = [self._peer(step) for step in (-2, 2, -stanza_size, stanza_size)]

    def _peer(self, step: int | Ints) -> Ints:
        """The line that many places on, or -1 if it is outside the passage."""
        peer = np.arange(len(self.of_line)) + step
        start = self.starts[self.of_line]
        return np.where((peer >= start) & (peer < start + self.lengths[self.of_line]), peer, -1)

    def expected_modes(self, fit: Floats, shares: Floats) -> Floats:
        """Line by mode: what the other lines say, in a hidden Markov chain that seldom changes its mode."""
        forward, backward = np.tile(shares, (len(fit), 1)), np.ones_like(fit)
        steps = [self.starts[self.lengths > step] + step for step in range(1, self.lengths.max(initial=0))]
        for rows in steps:
            change = self.change[rows]
            forward[rows] = _normalised(forward[rows - 1] * fit[rows - 1]) * (1 - change) + change * shares
        for rows in reversed(steps):
            change, later = self.change[rows], _normalised(backward[rows] * fit[rows])
            backward[rows - 1] = later * (1 - change) + change * (later @ shares)[:, None]
        return _normalised(forward * backward)

    def expected_feet(self, feet: Floats) -> Floats:
        """Line by number of feet: what the other lines have."""
        others = np.maximum(np.add.reduceat(feet, self.starts)[self.of_line] - feet, 0)
        others *= (8 / (self.lengths + 8))[self.of_line, None]
        padded = np.vstack([feet, np.zeros(feet.shape[1])])
        return _normalised(others + sum(padded[peer] for peer in self.peers) + 0.3 * FOOT_SHARES)


@dataclass(frozen=True)
class Beliefs:
    """The probabilities that scansion ends with."""

    families: Floats
    """Line by family: what the other lines lead one to expect."""
    rhythms: list[Floats]
    """For each group, reading by rhythm. They add up to 1 for a line."""


def weigh(verse: Verse, groups: list[Group], inventory: Inventory) -> Beliefs:
    """Weigh every reading and rhythm of each line in the light of its poem."""
    passages = Passages(verse)
    lines = len(passages.of_line)
    fit = _fit_by_feet_and_family(groups, lines, len(inventory.families))
    feet = np.tile(FOOT_SHARES, (lines, 1))
    for _ in range(2):
        by_mode = np.einsum("lkf,lk->lf", fit, feet) @ inventory.mixtures.T
        families = passages.expected_modes(_normalised(by_mode + _TINY), inventory.mode_shares) @ inventory.mixtures
        feet = passages.expected_feet(_normalised(np.einsum("lkf,lf->lk", fit, families) * feet))

    alone = []
    for group in groups:
        expected = families[group.line] @ group.templates.prior
        expected *= feet[group.line][:, group.templates.foot_class]
        alone.append(np.multiply(expected, group.fit, out=expected))
    # The rhythms that the passage's other lines seem to have get a share of the prior.
    rhythms = per_line([weights.copy() for weights in alone], groups, lines)
    echo = 1 / (passages.lengths + 2)[passages.of_line]
    for group, heard, weights in zip(groups, rhythms, alone, strict=True):
        np.subtract(_totals(heard, passages.of_line[group.line]), heard, out=heard)
        heard *= group.fit
        heard *= echo[group.line, None]
        heard += weights
    return Beliefs(families, per_line(rhythms, groups, lines))


def per_line(weights: list[Floats], groups: list[Group], lines: int) -> list[Floats]:
    """Scale the weights, in place, to add up to 1 for each line."""
    totals = np.full(lines, _TINY)
    for group, table in zip(groups, weights, strict=True):
        np.add.at(totals, group.line, table @ np.ones(table.shape[1]))
    for group, table in zip(groups, weights, strict=True):
        table *= 1 / totals[group.line, None]
    return weights


def _fit_by_feet_and_family(groups: list[Group], lines: int, families: int) -> Floats:
    fit = np.zeros((lines, len(FOOT_SHARES), families))
    for group in groups:
        templates = group.templates
        low, high = templates.foot_class.min(), templates.foot_class.max() + 1
        spread = np.equal.outer(templates.foot_class, np.arange(low, high))[:, :, None] * templates.prior.T[:, None]
        starts = run_starts(group.line)
        sums = np.add.reduceat(group.fit @ spread.reshape(len(spread), -1), starts)
        fit[group.line[starts], low:high] += sums.reshape(len(starts), -1, families)
    return fit


def _totals(table: Floats, keys: Ints) -> Floats:
    """For each row, the sum of the rows that share its key."""
    starts = run_starts(keys)
    return np.repeat(np.add.reduceat(table, starts), np.diff(starts, append=len(keys)), axis=0)


def _normalised(table: Floats) -> Floats:
    return np.asarray(table / (table @ np.ones(table.shape[1]) + _TINY)[:, None])
