"""How each feature changes over the years, and how well a text fits each year.

This is calibration in the statistician's sense: features are regressed on the year, by a Gaussian process, and the
regression is inverted. Unlike a regression of the year on the features, it can use a habit that comes and goes.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from versestore.stylometry.features.arrays import Floats, Mask

# `benchmarks/dating.py --vary` measures these on poets and dramatists with dated works.
SMOOTHNESS = 1.0
"""The span over which a course keeps its direction, in standard deviations of the years."""
NOISE_VARIANCE = 1.0
"""The variance of works about a course, for 1 of the course itself."""
MOST_DEVIATIONS = 2.0
"""A play about Rome has the word Rome, and that must not outweigh everything else."""
SHRINKAGE = 1.0
"""How far the covariance of the works' residuals is drawn toward a sphere."""
STEPS = 60


@dataclass(frozen=True)
class Trends:
    """All but `years` has a column for each feature."""

    years: Floats
    mean: Floats
    deviation: Floats
    weights: Floats
    courses: Floats
    """What is expected in each of `years`, in weighted z-scores."""
    habits: Floats
    """The directions in which works of one date differ, as comedies do from tragedies. These are discounted."""

    @classmethod
    def fit(cls, works: Floats, years: Floats, texts: Floats) -> Self:
        """`works` has each dated work's values, and `texts` those of parts as long as the text to date. NaN is none."""
        mean = _mean(works)
        deviation = np.sqrt(_mean((texts - mean) ** 2))
        deviation[deviation < 1e-6] = np.inf
        scores = _z_scores(works, mean, deviation)
        steps = np.linspace(years.min(), years.max(), STEPS)

        def kernel(points: Floats) -> Floats:
            return np.asarray(np.exp(-0.5 * ((points[:, None] - years) / (SMOOTHNESS * years.std() or 1)) ** 2))

        inverse = np.linalg.inv(kernel(years) + NOISE_VARIANCE * np.eye(len(years)))
        solved = inverse @ scores
        # A feature weighs by how much better its course than its mean foretells a work that is left out.
        unexplained = ((solved / np.diag(inverse)[:, None]) ** 2).mean(axis=0) / ((scores**2).mean(axis=0) + 1e-9)
        weights = np.sqrt(np.maximum(1.1 / (unexplained + 0.1) - 0.9, 0))
        residuals = NOISE_VARIANCE * solved * weights
        gram = residuals @ residuals.T
        gram += (SHRINKAGE * np.trace(gram) / len(gram) + 1e-9) * np.eye(len(gram))
        habits = np.linalg.inv(np.linalg.cholesky(gram)) @ residuals
        return cls(steps, mean, deviation, weights, kernel(steps) @ solved * weights, habits)

    def misfits(self, texts: Floats) -> Floats:
        """Texts by years: the squared Mahalanobis distance, on the features for which the text has a value."""
        scores, has = self._scores(texts), ~np.isnan(texts)
        misfits = np.empty((len(texts), len(self.years)))
        kinds = has.sum(axis=1)  # whole families are missing, such as the verse of a scene in prose
        for rows in (kinds == kind for kind in np.unique(kinds)):
            courses, z_scores = self.courses * has[rows].all(axis=0), scores[rows]
            misfits[rows] = _squares(z_scores, courses) - _squares(z_scores @ self.habits.T, courses @ self.habits.T)
        return np.maximum(misfits, 1e-9)

    def support(self, text: Floats, year: float, other_year: float) -> Floats:
        """Each feature's part in making one year fit the text better than another."""
        one, other = (self.courses[np.abs(self.years - when).argmin()] * ~np.isnan(text) for when in (year, other_year))
        change = one - other
        parts: Floats = (self._scores(text) - (one + other) / 2) * (change - change @ self.habits.T @ self.habits)
        return parts

    def _scores(self, texts: Floats) -> Floats:
        return _z_scores(texts, self.mean, self.deviation) * self.weights


def likeliest(misfits: Floats, years: Floats, temperature: float) -> Floats:
    """Each text's mean year. Features repeat each other, so their evidence must be tempered."""
    odds = np.exp((1 - misfits / misfits.min(axis=1, keepdims=True)) / temperature)
    return np.asarray(odds @ years / odds.sum(axis=1))


def _mean(values: Floats) -> Floats:
    has: Mask = ~np.isnan(values)
    return np.asarray(np.where(has, values, 0).sum(axis=0) / np.maximum(has.sum(axis=0), 1))


def _z_scores(values: Floats, mean: Floats, deviation: Floats) -> Floats:
    return np.asarray(np.nan_to_num(np.clip((values - mean) / deviation, -MOST_DEVIATIONS, MOST_DEVIATIONS)))


def _squares(ones: Floats, others: Floats) -> Floats:
    return np.asarray((ones**2).sum(axis=1)[:, None] - 2 * ones @ others.T + (others**2).sum(axis=1))
