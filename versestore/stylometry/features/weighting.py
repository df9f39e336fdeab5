"""Chooses the most frequent features, and turns their counts into weights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.stylometry.features.arrays import Floats, Integers, fair_share, row_of_entries, with_values
from versestore.stylometry.features.families import Choice

WEIGHTINGS = ("tf", "relative", "tfidf", "zscore")
# Below this, a deviation is the rounding error of a column that never varies.
LEAST_DEVIATION = 1e-12
MOST_SIZES = 1_000
MOST_DENSE_CELLS = 200_000_000

Tops = Mapping[str, int | None]
"""Families, and how many features to keep of each."""


def tops_of(choices: Sequence[Choice]) -> Tops:
    return {family.name: top for family, top in choices}


def check_weighting(weighting: str) -> None:
    if weighting not in WEIGHTINGS:
        raise VersestoreError(f"There is no weighting {weighting!r}. Weightings: {', '.join(WEIGHTINGS)}.")


def checked_sizes(sizes: Sequence[int]) -> list[int]:
    if not 1 <= len(sizes) <= MOST_SIZES or min(sizes) < 1:
        raise VersestoreError(f"Give 1 to {MOST_SIZES:,} sizes, each of 1 or more.")
    return sorted(set(sizes))


def check_dense(counts: sparse.csr_array) -> None:
    rows, columns = counts.shape
    if rows * columns > MOST_DENSE_CELLS:
        raise VersestoreError(
            f"A dense matrix of {rows:,} samples by {columns:,} features is past the limit of "
            f"{MOST_DENSE_CELLS:,} cells. Keep fewer features, as with versification:500, or choose one metre."
        )


@dataclass(frozen=True)
class Layout:
    """Which columns of a matrix of counts belong together."""

    families: Sequence[str]
    family: Integers
    """For each column, its family's place in `families`."""
    part: Integers
    """For each column, a number that it shares with the other columns of its denominator."""

    @classmethod
    def of(cls, features: pa.Table, families: Sequence[str] | None = None) -> Self:
        names = features["family"].unique() if families is None else pa.array(families, pa.string())
        parts = pc.binary_join_element_wise(features["family"], features["part"], " ")
        numbers = pc.index_in(features["family"], names), pc.index_in(parts, parts.unique())
        return cls(names.to_pylist(), *(column.to_numpy() for column in numbers))

    def most_frequent(self, totals: Floats, tops: Tops, most: int | None = None) -> Integers:
        """Each family's most frequent columns that occur, in falling order. Ties go to the earlier column.

        To keep to `most` in all, the largest families give way.
        """
        occurring, kept = np.flatnonzero(totals), [np.empty(0, np.int64)]
        family = self.family[occurring]
        for name in filter(self.families.__contains__, tops):
            columns = occurring[family == self.families.index(name)]
            kept.append(columns[np.argsort(-totals[columns], kind="stable")[: tops[name]]])
        cap = None if most is None else fair_share(np.array([len(columns) for columns in kept]), most)
        return np.concatenate([columns[:cap] for columns in kept])


@dataclass(frozen=True)
class Weights:
    """A vocabulary and its scaling, learned from some samples, to apply to those or to others."""

    columns: Integers
    parts: Integers
    weighting: str
    scale: Floats
    mean: Floats | None = None

    @classmethod
    def fit(cls, counts: sparse.csr_array, layout: Layout, tops: Tops, weighting: str) -> Self:
        return cls.of_columns(counts, layout, layout.most_frequent(counts.sum(axis=0), tops), weighting)

    @classmethod
    def of_columns(cls, counts: sparse.csr_array, layout: Layout, columns: Integers, weighting: str) -> Self:
        """The scaling for a vocabulary that is chosen already."""
        return cls.of_blocks((whole[:, columns] for whole in [counts]), layout, columns, weighting)

    @classmethod
    def of_blocks(cls, blocks: Iterable[sparse.csr_array], layout: Layout, columns: Integers, weighting: str) -> Self:
        """The same, from the counts of those columns alone, some rows at a time. They are read only if need be."""
        parts, width = layout.part[columns], len(columns)
        if weighting in ("tf", "relative"):
            return cls(columns, parts, weighting, np.ones(width))
        samples, (present, mean, squares) = 0, np.zeros((3, width))
        for block in blocks:
            rows, found = block.shape[0], np.bincount(block.indices, minlength=width)
            samples, present = samples + rows, present + found
            if weighting == "zscore":  # the update of Chan, Golub and LeVeque (1979), which needs one pass
                shares = _relative(block, parts)
                block_mean = shares.sum(axis=0) / rows
                squares += np.bincount(shares.indices, (shares.data - block_mean[shares.indices]) ** 2, width)
                squares += (rows - found) * block_mean**2 + (block_mean - mean) ** 2 * rows * (1 - rows / samples)
                mean += (block_mean - mean) * (rows / samples)
        if weighting == "tfidf":
            return cls(columns, parts, weighting, np.log(samples / (present + 1)))
        deviation = np.sqrt(squares / samples)
        scale = np.divide(1, deviation, out=np.zeros_like(deviation), where=deviation >= LEAST_DEVIATION)
        return cls(columns, parts, weighting, scale, mean)

    def apply(self, counts: sparse.csr_array) -> sparse.csr_array | Floats:
        """The weights of the kept columns. Z-scores have few zeros, so they alone are dense."""
        return self.weigh(counts[:, self.columns])

    def weigh(self, kept: sparse.csr_array) -> sparse.csr_array | Floats:
        """The same, for counts that have only the kept columns."""
        if self.weighting == "tf":
            return kept
        if self.weighting == "tfidf":
            return with_values(kept, kept.data * self.scale[kept.indices])
        shares = _relative(kept, self.parts)
        if self.mean is None:
            return shares
        check_dense(shares)
        scores: Floats = shares.toarray()
        scores -= self.mean
        scores *= self.scale
        return scores


def _relative(counts: sparse.csr_array, parts: Integers) -> sparse.csr_array:
    cells = row_of_entries(counts) * np.int64(parts.max(initial=0) + 1) + parts[counts.indices]
    totals = np.bincount(cells, counts.data)[cells].astype(float, copy=False)
    return with_values(counts, np.divide(counts.data, totals, out=totals, where=totals > 0))
