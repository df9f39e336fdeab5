"""Every way of counting a line's syllables, scored against every rhythm of that length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.accentual.model import Evidence
from versestore_plugins.engines.accentual.templates import LONGEST, Inventory, Templates
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Floats, Ints, offsets_of, owners, ranges, run_starts

_MOST_CHOICES = 4
_LEAST_ODDS = -7.5
_CLASH_AT_PAUSE = 3.0
"""A stressed word after punctuation readily takes a beat next to another: most inversions in a line are there."""


@dataclass(frozen=True)
class AccentualReadings:
    """Lines with some of their licences used. Readings are in the order of their lines, and every line has one."""

    line: Ints
    odds: Floats
    offsets: Ints
    """Where each reading's metrical syllables start in the arrays below, followed by their number."""
    source: Ints
    """The dictionary syllable that each comes from."""
    lean: Floats

    @classmethod
    def of(cls, verse: Verse, evidence: Evidence) -> "AccentualReadings":
        """Every combination of each line's likeliest licences."""
        lines = len(verse.offsets) - 1
        order = np.lexsort((-evidence.odds, verse.line[evidence.optional]))
        order = order[evidence.odds[order] > _LEAST_ODDS]
        owner = verse.line[evidence.optional[order]]
        rank = np.arange(len(order)) - np.searchsorted(owner, owner)
        order, owner, rank = (values[rank < _MOST_CHOICES] for values in (order, owner, rank))
        choices = np.full((lines, _MOST_CHOICES), -1)
        choices[owner, rank] = order

        combinations = 1 << np.bincount(owner, minlength=lines)
        line = np.repeat(np.arange(lines), combinations)
        used = ranges(np.zeros(lines, np.int64), combinations)[:, None] >> np.arange(_MOST_CHOICES) & 1
        odds = (np.append(evidence.odds, 0)[choices[line]] * used).sum(axis=1)
        line, used, odds = (values[odds > _LEAST_ODDS] for values in (line, used, odds))

        sizes = np.diff(verse.offsets)[line]
        source, starts = ranges(verse.offsets[line], sizes), offsets_of(sizes)
        reading, rank = np.nonzero(used)
        choice = choices[line[reading], rank]
        changed = starts[reading] + evidence.optional[choice] - verse.offsets[line[reading]]
        counts = np.ones(len(source), np.int64)
        counts[changed] += evidence.change[choice]
        ends = offsets_of(counts)
        source = np.repeat(source, counts)
        lean = evidence.lean[source]
        split = evidence.change[choice] > 0
        lean[ends[changed[split]] + 1] = evidence.added_lean[choice[split]]
        return cls(line, odds, ends[starts], source, lean)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.offsets)

    def places(self, chosen: Ints) -> Ints:
        """Where the metrical syllables of these readings are."""
        return ranges(self.offsets[chosen], self.sizes[chosen])


@dataclass(frozen=True)
class Group:
    """The readings of one length."""

    templates: Templates
    readings: Ints
    line: Ints
    places: Ints
    """Reading by syllable: where the metrical syllable is in `AccentualReadings`."""
    fit: NDArray[np.float32]
    """Reading by rhythm: the likelihood of the words, up to a factor for each line."""


def groups(verse: Verse, readings: AccentualReadings, inventory: Inventory) -> Iterator[Group]:
    sizes = readings.sizes
    ceilings = readings.odds + np.bincount(owners(readings.offsets), np.maximum(readings.lean, 0), len(sizes))
    base = readings.odds - np.maximum.reduceat(ceilings, run_starts(readings.line))[readings.line]
    lean = readings.lean.astype(np.float32)
    pause = (np.append(verse.pause_before > 1, False)[readings.source] & (lean > 1.5)) * np.float32(_CLASH_AT_PAUSE)
    for size in np.unique(sizes[(sizes > 0) & (sizes <= LONGEST)]).tolist():
        members = np.flatnonzero(sizes == size)
        places = readings.offsets[members, None] + np.arange(size)
        templates = inventory.templates(size)
        scores = np.hstack([lean[places], pause[places[:, 1:]]]) @ templates.marks
        scores += base[members, None].astype(np.float32)
        fit = np.exp(np.maximum(scores, -80, out=scores), out=scores)
        yield Group(templates, members, readings.line[members], places, fit)
