"""Finds where a long text changes hands."""

from typing import NamedTuple

import numpy as np

from versestore.stylometry.attribution.strangers.cohort import Cohort
from versestore.stylometry.features.arrays import Floats

FEWEST_PART_WINDOWS = 6
# A part is at least this share of the text, or any long work would have an odd page somewhere.
LEAST_PART_SHARE = 0.15
MOST_CUTS = 40
# Many parts are tried, so each needs more than a whole text does.
PART_STANDING, PART_AGAINST = 2.6, -0.4
# How many deviations of chance two parts must lie apart, for one candidate.
LEAST_DIFFERENCE = 5.0


class Part(NamedTuple):
    start: int
    stop: int
    """In windows."""
    candidate: int | None
    """None if it is like no candidate."""


def disagreeing_parts(scores: Floats, words: Floats, cohort: Cohort) -> tuple[Part, Part] | None:
    """A part that is by one candidate and another that is not, from the scores of a text's windows."""
    least = max(FEWEST_PART_WINDOWS, LEAST_PART_SHARE * len(words))
    if len(words) < 2 * least:
        return None
    cuts = np.unique(np.linspace(0, len(words), MOST_CUTS + 1).round().astype(int))
    starts, stops = (cuts[own] for own in np.nonzero(cuts - cuts[:, None] >= least))
    before = np.cumsum(np.pad(np.c_[scores * words[:, None], words], ((1, 0), (0, 0))), axis=0)
    sums = before[stops] - before[starts]
    sizes = np.maximum(sums[:, -1], 1)
    likeness = sums[:, :-1] / sizes[:, None]
    standing, ratios, lead = cohort.standing(likeness, sizes), cohort.log10_lr(likeness, sizes), cohort.lead(likeness)
    author = np.where(standing.max(axis=1) > PART_STANDING, standing.argmax(axis=1), -1)
    found, most = None, LEAST_DIFFERENCE
    for candidate in np.unique(author[author >= 0]).tolist():
        own = np.flatnonzero(author == candidate)[:, None]
        other = np.flatnonzero((ratios[:, candidate] < PART_AGAINST) | ((author >= 0) & (author != candidate)))
        apart = (stops[own] <= starts[other]) | (stops[other] <= starts[own])
        chance = np.sqrt(1 / (stops - starts)[own] + 1 / (stops - starts)[other])
        differences = apart * (lead[own, candidate] - lead[other, candidate]) / chance
        if differences.max(initial=0) > most:
            most, (row, column) = differences.max(), np.unravel_index(differences.argmax(), differences.shape)
            first, second = (
                Part(int(starts[part]), int(stops[part]), None if author[part] < 0 else int(author[part]))
                for part in sorted((own[row, 0], other[column]))
            )
            found = first, second
    return found
