"""How strangers score against each candidate, and what follows from that for a text's score.

The constants were fitted to Czech, German, English and Spanish poets outside the scored tasks, with impostors who were
near them, far from them, or very few.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from versestore.stylometry.attribution.engine.data import Arrays
from versestore.stylometry.features.arrays import Floats, Integers, Mask

FEWEST_STRANGERS = 2
USUAL_UNIT = 0.08
# How far one stranger's mean may lie from the cohort's: by the lead of its top quarter, by how few it has, and by how
# far the candidate stands out. Length does not shrink this.
BY_TOP, BY_FEWNESS, BY_DISTINCTION, BY_DISTANCE = 0.33, 1.06, 0.054, 0.1
# It is never much less than the cohort's own deviation, and a small cohort understates that.
OWN_DEVIATION = 0.8
# The variance of a text about its hand's mean, by its words. It falls slowly over the length of one long poem or scene,
# whose windows share a subject.
BY_CHANCE = {100: 1.2, 200: 0.5, 700: 0.2, 4000: 0.015, 100_000: 0.001}
# Where no impostor is near, a stranger of the candidate's own school comes nearly all the way to the candidate.
NEAR, NEAREST, FEWEST_FOR_NEARNESS, SCHOOL_SHARE = 0.2, 3, 10, 0.9
# Where some hands are this much nearer than others, only they show what a stranger looks like.
REACH = 0.45
# The user's other hands are of the disputed text's world. If they score above the rest by more than chance, so will
# any stranger from it.
LOCAL_CHANCE = 0.7
# If the nearest hands score further above the rest than is usual, the population ends short of the candidate's time or
# genre, and a stranger from there will score higher still.
USUAL_CLIMB, FURTHER_CLIMB = 0.9, 2.5
# If a candidate's own held-out works hardly stand out, the contrast may have learned their genres and not the hand.
LEAST_DISTINCTION, BY_GENRE = 0.7, 3
LR_SLOPE, LR_MIDDLE = 0.95, 0.77
MOST_LOG10_LR = 4
# One work does not show how far its author's others lie from it. About one in five scores as a stranger's would.
MOST_AGAINST_ONE_WORK = 0.7


class _Summary(NamedTuple):
    mean: Floats
    top: Floats
    deviation: Floats
    size: Floats
    distance: Floats
    climb: Floats


def _mean(values: Floats, chosen: Mask) -> Floats:
    """For each candidate, over the chosen hands. 0 if there is none."""
    means: Floats = np.where(chosen, values, 0).sum(axis=0) / np.maximum(chosen.sum(axis=0), 1)
    return means


def _ranks(values: Floats, chosen: Mask) -> Integers:
    """For each candidate, the place of each chosen hand from the highest."""
    return np.where(chosen, -values, np.inf).argsort(axis=0, kind="stable").argsort(axis=0)


@dataclass(frozen=True)
class Cohort:
    """Held-out scores, in deviations of one window from its hand's mean."""

    levels: Floats
    """Hands by candidates: the hand's mean score, or NaN if it is no stranger to that candidate."""
    nearness: Floats
    own: Floats
    """Each candidate's mean on their own held-out works."""
    unit: Floats
    """For each candidate, that deviation in the contrast's own scores."""
    local: Mask
    """The hands that the user gave, as candidates or references."""
    one_work: Mask
    """The candidates who are known from a single work."""

    @cached_property
    def _summary(self) -> _Summary:
        known = ~np.isnan(self.levels)
        local = known & self.local[:, None]
        chance = LOCAL_CHANCE / np.sqrt(np.maximum(local.sum(axis=0), 1))
        floor = np.where(local.any(axis=0), _mean(self.levels, local) - chance, -np.inf)
        rank = _ranks(self.nearness, known)
        known &= (rank < FEWEST_STRANGERS) | (self.nearness >= _mean(self.nearness, known & (rank == 0)) - REACH)
        size, plain = known.sum(axis=0), _mean(self.levels, known)
        quarter = known & (_ranks(self.levels, known) < np.maximum(np.round(size / 4), 1))
        mean, nearest, enough = np.maximum(plain, floor), known & (rank < NEAREST), size > FEWEST_FOR_NEARNESS
        return _Summary(
            mean=mean,
            top=_mean(self.levels, quarter) - plain,
            deviation=np.sqrt(_mean((self.levels - plain) ** 2, known)),
            size=size,
            distance=enough * np.clip(1 - _mean(self.nearness, nearest) / NEAR, 0, 1),
            climb=enough * np.maximum(_mean(self.levels, nearest) - mean - USUAL_CLIMB, 0),
        )

    @property
    def tested(self) -> bool:
        """Whether there were enough other hands to stand for a stranger."""
        return bool(self._summary.size.min() >= FEWEST_STRANGERS)

    @property
    def remote(self) -> Mask:
        """The candidates whom no impostor is near."""
        return self._summary.distance > 0.5

    def without(self, hand: int) -> Self:
        levels = self.levels.copy()
        levels[hand] = np.nan
        return replace(self, levels=levels)

    def lead(self, likeness: Floats) -> Floats:
        """Texts by candidates: how far a score is above the strangers' mean."""
        lead: Floats = likeness / self.unit - self._summary.mean
        return lead

    def standing(self, likeness: Floats, words: Floats) -> Floats:
        """Texts by candidates: a standard score among whole strangers' texts of that length."""
        return self._standardised(likeness, words, wary=True)[0]

    def log10_lr(self, likeness: Floats, words: Floats) -> Floats:
        """Texts by candidates: how much likelier the score is for the candidate than for a stranger."""
        ratios = []
        for wary in (True, False):
            standing, expected = self._standardised(likeness, words, wary)
            ratios.append(LR_SLOPE * (standing - LR_MIDDLE * np.sqrt(expected)))
        # That no impostor is near weakens evidence for a candidate, but is none against.
        ratio: Floats = np.maximum(ratios[0], 0) + np.minimum(ratios[1], 0) * np.minimum(expected, 1)
        most = np.where(self.one_work & (ratio < 0), MOST_AGAINST_ONE_WORK, MOST_LOG10_LR)
        bounded: Floats = most * np.tanh(ratio / most)
        return bounded

    def _standardised(self, likeness: Floats, words: Floats, wary: bool) -> tuple[Floats, Floats]:
        """The standing of each text, and that which the candidate's own are expected to have."""
        mean, top, deviation, size, distance, climb = self._summary
        distinction = np.maximum(self.own - mean, 0)
        distance, climb = distance * wary, climb * wary
        school = np.clip(FURTHER_CLIMB * climb, SCHOOL_SHARE * distance * distinction, SCHOOL_SHARE * distinction)
        school += wary * BY_GENRE * np.maximum(LEAST_DISTINCTION - distinction, 0)
        size = np.maximum(size, 1)
        # A contrast fitted to long prose has noisier windows, but its strangers lie no further apart for that.
        fewness = BY_FEWNESS * np.minimum(USUAL_UNIT / self.unit, 1) / np.sqrt(size)
        spread = BY_TOP * top + fewness + distinction * (BY_DISTINCTION + BY_DISTANCE * distance)
        spread = np.maximum(spread, deviation * (OWN_DEVIATION + 2 / size))
        chance = np.exp(np.interp(np.log(np.maximum(words, 1)), *np.log(list(BY_CHANCE.items())).T))
        scale = np.sqrt(spread**2 + chance[:, None])
        return (self.lead(likeness) - school) / scale, np.maximum(distinction - school, 0) / scale

    def arrays(self) -> Arrays:
        return {own.name: getattr(self, own.name) for own in fields(self)}


def strength(log10_lr: float) -> str:
    """A likelihood ratio in words."""
    degree = ("no", "weak", "moderate", "strong", "very strong")[
        np.searchsorted([0.3, 1, 2, 3], abs(log10_lr), "right")
    ]
    return "no evidence either way" if degree == "no" else f"{degree} evidence {'for' if log10_lr > 0 else 'against'}"


def cllr(own: Floats, strangers: Floats) -> float:
    """The cost in bits of some log10 likelihood ratios: 0 is perfect, and 1 is that of always saying 'no evidence'."""
    costs = [np.logaddexp(0, sign * np.log(10) * ratios).mean() for sign, ratios in ((-1, own), (1, strangers))]
    return float(np.mean(costs) / np.log(2))
