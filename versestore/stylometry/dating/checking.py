"""Dates works that are left out. Their errors set the temperature and the interval, and say whether to date at all."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr

from versestore.stylometry.dating.trends import Trends, likeliest
from versestore.stylometry.features.arrays import Floats, Integers

COVERAGE = 0.8
SIGNIFICANCE = 0.05
"""Of a one-sided t-test against the median year."""
TEMPERATURES = 0.04 / 2.0 ** np.arange(-1, 7)
MOST_FOLDS, FOLDS_IF_MORE = 40, 10


@dataclass(frozen=True)
class Dater:
    """Trends, and how they did. Each array has a value for each trial: a part of a work that was left out."""

    trends: Trends
    temperature: float
    margin: int
    worst_misfit: float
    guesses: Floats
    margins: Floats
    """A trial's temperature and margin come from the other folds, so that it checks them too."""
    error: float
    median_error: float
    """That of giving every work the median year, which no other single year can better."""
    covered: float
    beats_median: bool

    @classmethod
    def fit(cls, works: Floats, years: Floats, group: Integers, trials: Floats, work: Integers) -> Self:
        """The works of a `group` are left out together. `work` is that of each trial."""
        fold = (group if group.max() < MOST_FOLDS else group % FOLDS_IF_MORE)[work]
        truth, weight = years[work], 1 / np.bincount(work)[work]
        tempered = np.empty((len(TEMPERATURES), len(work)))
        least, guesses, margins = np.empty((3, len(work)))
        folds = [fold == number for number in np.unique(fold)]
        for out in folds:
            kept = np.unique(work[~out])
            trends = Trends.fit(works[kept], years[kept], trials[~out])
            misfits = trends.misfits(trials[out])
            tempered[:, out] = [likeliest(misfits, trends.years, temperature).round() for temperature in TEMPERATURES]
            least[out] = misfits.min(axis=1)
        errors = np.abs(tempered - truth)
        for out in folds:
            best = (errors[:, ~out] @ weight[~out]).argmin()
            guesses[out], margins[out] = tempered[best, out], _margin(errors[best, ~out], weight[~out])
        best, missed, naive = (errors @ weight).argmin(), np.abs(guesses - truth), np.abs(np.median(years) - truth)
        gains = np.bincount(group[work], (naive - missed) * weight) / np.bincount(group[work], weight)
        t = gains.mean() / max(gains.std(ddof=1), 1e-9) * np.sqrt(len(gains))
        error, median_error, covered = np.average([missed, naive, missed <= margins], 1, weight).tolist()
        beats_median = bool(stdtr(len(gains) - 1, -t) < SIGNIFICANCE)
        fitted = Trends.fit(works, years, trials), TEMPERATURES[best], _margin(missed, weight), least.max()
        return cls(*fitted, guesses, margins, error, median_error, covered, beats_median)

    def years(self, texts: Floats) -> Floats:
        return likeliest(self.trends.misfits(texts), self.trends.years, self.temperature).round()


def _margin(errors: Floats, weights: Floats) -> int:
    """The conformal bound: the error that `COVERAGE` of the works stay within, counting the new one as the worst."""
    order = np.argsort(errors)
    place = np.searchsorted(np.cumsum(weights[order]), COVERAGE * (weights.sum() + 1) - 1e-9)
    return int(errors[order[min(place, len(order) - 1)]])
