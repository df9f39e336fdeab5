"""Scores how far a window of wording is like each candidate's and unlike everybody else's."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import Arrays, pack_coarse, unpack_coarse
from versestore.stylometry.attribution.engine.ensemble import rarity, weighted
from versestore.stylometry.attribution.engine.ridge import INTERCEPT, Ridge, gram_matrix
from versestore.stylometry.attribution.strangers.wording import EMPHASES, FAMILY_BITS, WIDTH
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, with_values
from versestore.stylometry.features.cutting import streams

PENALTY = 0.5
# The regression learns from means of neighbouring windows, which costs little accuracy and much less time.
MOST_CANDIDATE_ROWS, MOST_IMPOSTOR_ROWS = 900, 480
# A feature that no candidate has gets a weight only if this many windows have it.
LEAST_SPREAD = 4
MOST_WEIGHTS = 6_000_000

# How well each family tells a poem from its shuffled words. That a pattern occurs at all counts twice.
_ORDER = np.array([{"pairs": 1, "endings": 0.7, "frames": 0.15, "edges": 0.35}.get(name, 0) for name in EMPHASES])
SEEN_AT_ALL = 1.5
_SHARES = np.sqrt(np.array(list(EMPHASES.values()), np.float32) / sum(EMPHASES.values()))


@dataclass(frozen=True)
class Scale:
    """Turns hashed counts into the rows that a contrast weighs."""

    columns: Integers
    idf: Floats
    """For each of `columns`, then for any other feature."""
    window: float
    """The mean total of a window's counts."""

    @cached_property
    def _places(self) -> Integers:
        places = np.full(WIDTH, len(self.columns), np.int32)
        places[self.columns] = np.arange(len(self.columns))
        return places

    def rows(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Unknown features count in a row's length, as those of a held-out window do, and are then dropped."""
        places, family = self._places[counts.indices], counts.indices >> FAMILY_BITS
        known = len(self.columns)
        places = np.where(places < known, places, known + family)
        families = np.r_[self.columns >> FAMILY_BITS, np.arange(len(EMPHASES))]
        idf = np.r_[self.idf, np.full(len(EMPHASES) - 1, self.idf[-1])]
        placed = sparse.csr_array((counts.data, places, counts.indptr), (counts.shape[0], len(idf)))
        rows = weighted(placed, idf, families, self.window)[0]
        rows.data *= _SHARES[family]
        return rows[:, :known]

    def commonness(self, counts: sparse.csr_array) -> Floats:
        """For each row, the sum of how usual the order of its words is."""
        usual = self.idf[-1] - self.idf[self._places[counts.indices]]
        telling = _ORDER[counts.indices >> FAMILY_BITS] * (usual + np.minimum(usual, SEEN_AT_ALL))
        sums: Floats = with_values(counts, counts.data * telling).sum(axis=1)
        return sums


@dataclass(frozen=True)
class Contrast:
    """A weight for each feature and candidate."""

    scale: Scale
    weights: Floats
    intercepts: Floats

    def scores(self, rows: sparse.csr_array) -> Floats:
        """Rows by candidates: about 0 for a stranger, and 1 for a window that it learned from."""
        scores: Floats = rows @ self.weights + self.intercepts
        return scores

    def arrays(self) -> Arrays:
        scale = {"gaps": np.diff(self.scale.columns, prepend=0).astype(np.int32), "idf": self.scale.idf}
        return (
            scale | {"window": np.array(self.scale.window), "intercepts": self.intercepts} | pack_coarse(self.weights)
        )

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        scale = Scale(np.cumsum(arrays["gaps"]), arrays["idf"], float(arrays["window"]))
        return cls(scale, unpack_coarse(arrays), arrays["intercepts"])


class ContrastLearner:
    """One ridge regression of each candidate against all other hands. Any windows can then be left out of it."""

    def __init__(self, counts: sparse.csr_array, hand: Integers, part: Integers, candidates: int) -> None:
        """Hands from `candidates` on are impostors. Windows of one `part` are always left out together."""
        own = hand < candidates
        spread = np.bincount(counts.indices, minlength=WIDTH)
        in_candidates = np.zeros(WIDTH, bool)
        in_candidates[counts[own].indices] = True
        columns = np.flatnonzero(in_candidates | (spread >= LEAST_SPREAD))
        columns = np.sort(columns[np.argsort(-spread[columns], kind="stable")[: MOST_WEIGHTS // candidates]])
        self.scale = Scale(columns, rarity(np.r_[spread[columns], 1], len(hand)), float(counts.sum()) / len(hand))
        self.windows = self.scale.rows(counts)
        runs = [*_runs(part, own, MOST_CANDIDATE_ROWS), *_runs(part, ~own, MOST_IMPOSTOR_ROWS)]
        self._first, sizes = np.array([run[0] for run in runs]), np.array([len(run) for run in runs], np.float32)
        means = add_up(self.windows, runs)
        means.data /= np.repeat(sizes, np.diff(means.indptr))
        self._means = means.tocsc()
        targets = hand[self._first, None] == np.arange(candidates)
        self._ridge = Ridge(gram_matrix(self._means), targets, PENALTY / sizes)

    def contrast(self, hidden: Mask) -> Contrast:
        """The contrast that has not seen the hidden windows."""
        dual = self._ridge.dual(hidden[self._first])
        return Contrast(self.scale, self._means.T @ dual, INTERCEPT * dual.sum(axis=0))

    def errors(self, windows: Mask, hidden: Mask) -> Floats:
        """For each candidate, how far these windows score from their targets when they and the hidden are left out."""
        rows, others = windows[self._first], hidden[self._first]
        errors: Floats = self._ridge.error(np.flatnonzero(rows), np.flatnonzero(others & ~rows)).mean(axis=0)
        return errors


def _runs(part: Integers, chosen: Mask, most: int) -> list[Integers]:
    size = max(chosen.sum() / most, 1)
    return [run for own in streams(part, chosen) for run in np.array_split(own, max(round(len(own) / size), 1))]
