"""Scores how far a window of wording is like each candidate's and unlike everybody else's."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import Arrays, pack_coarse, unpack_coarse
from versestore.stylometry.attribution.engine.ensemble import rarity, weighted
from versestore.stylometry.attribution.engine.ridge import INTERCEPT, Ridge, gram_matrix
from versestore.stylometry.attribution.strangers.hashed import HASHES, Hashed
from versestore.stylometry.attribution.strangers.wording import EMPHASES, FAMILY_BITS
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, by_entry, renumbered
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
        places = np.full(HASHES, len(self.columns), np.int32)
        places[self.columns] = np.arange(len(self.columns))
        return places

    def rows(self, found: Hashed) -> sparse.csr_array:
        """Unknown features count in a row's length, as those of a held-out window do, and then become zeros."""
        places, family = self._places[found.hashes], found.hashes >> FAMILY_BITS
        known = places < len(self.columns)
        rows = weighted(found.counts, self.idf[places], family, self.window, _SHARES[family] * known)
        return renumbered(rows, places * known, len(self.columns))

    def commonness(self, hashes: Integers) -> Floats:
        """How much each of these patterns shows that words are in a usual order."""
        return self._telling.take(self._places.take(hashes))

    @cached_property
    def _telling(self) -> Floats:
        usual = self.idf[-1] - self.idf
        telling: Floats = np.r_[_ORDER[self.columns >> FAMILY_BITS], 0] * (usual + np.minimum(usual, SEEN_AT_ALL))
        return telling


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
        scale, order = self.scale, np.argsort(self.scale.columns)
        arrays = {"gaps": np.diff(scale.columns[order], prepend=0).astype(np.int32), "idf": scale.idf[np.r_[order, -1]]}
        arrays |= {"window": np.array(scale.window), "intercepts": self.intercepts}
        return arrays | pack_coarse(self.weights[order])

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        scale = Scale(np.cumsum(arrays["gaps"]), arrays["idf"], float(arrays["window"]))
        return cls(scale, unpack_coarse(arrays), arrays["intercepts"])


class ContrastLearner:
    """One ridge regression of each candidate against all other hands. Any windows can then be left out of it."""

    def __init__(self, found: Hashed, hand: Integers, part: Integers, candidates: int) -> None:
        """Hands from `candidates` on are impostors. Windows of one `part` are always left out together."""
        counts, own = found.counts, hand < candidates
        spread = np.bincount(counts.indices, minlength=len(found.hashes))
        in_candidates = np.zeros(len(spread), bool)
        in_candidates[counts.indices[by_entry(counts, own)]] = True
        columns = np.flatnonzero(in_candidates | (spread >= LEAST_SPREAD))
        columns = columns[np.argsort(found.hashes[columns] - spread[columns] * HASHES)[: MOST_WEIGHTS // candidates]]
        idf = rarity(np.r_[spread[columns], 1], len(hand))
        self.scale = Scale(found.hashes[columns], idf, float(counts.data.sum()) / len(hand))
        self.windows = self.scale.rows(found)
        runs = [*_runs(part, own, MOST_CANDIDATE_ROWS), *_runs(part, ~own, MOST_IMPOSTOR_ROWS)]
        self._first, sizes = np.array([run[0] for run in runs]), np.array([len(run) for run in runs], np.float32)
        means = add_up(self.windows, runs)
        means.data /= by_entry(means, sizes)
        self._means = means = means.tocsc()
        targets = hand[self._first, None] == np.arange(candidates)
        self._ridge = Ridge(gram_matrix(means), targets, PENALTY / sizes)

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
