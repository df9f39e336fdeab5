"""Chooses the most frequent features, and turns their counts into weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from versestore.errors import VersestoreError
from versestore.stylometry.features.families import Choice
from versestore.stylometry.features.ranges import Integers

WEIGHTINGS = ("tf", "relative", "tfidf", "zscore")
# Below this, a deviation is the rounding error of a column that never varies.
LEAST_DEVIATION = 1e-12

Floats = NDArray[np.floating[Any]]
Tops = Mapping[str, int | None]
"""Families, and how many features to keep of each."""


def tops_of(choices: Sequence[Choice]) -> Tops:
    return {family.name: top for family, top in choices}


def check_weighting(weighting: str) -> None:
    if weighting not in WEIGHTINGS:
        raise VersestoreError(f"There is no weighting {weighting!r}. Weightings: {', '.join(WEIGHTINGS)}.")


@dataclass(frozen=True)
class Layout:
    """Which columns of a matrix of counts belong together."""

    families: dict[str, range]
    parts: Integers
    """For each column, a number that it shares with the other columns of its denominator."""

    @classmethod
    def of(cls, features: pa.Table) -> Self:
        numbered = features.append_column("column", pa.array(np.arange(features.num_rows)))
        groups = numbered.group_by(["family", "part"], use_threads=False).aggregate(
            [("column", "min"), ("column", "max")]
        )
        families: dict[str, range] = {}
        parts = np.zeros(features.num_rows, np.int32)
        for number, group in enumerate(groups.sort_by("column_min").to_pylist()):
            columns = range(group["column_min"], group["column_max"] + 1)
            parts[columns.start : columns.stop] = number
            families[group["family"]] = range(families.get(group["family"], columns).start, columns.stop)
        return cls(families, parts)

    def most_frequent(self, counts: sparse.csr_array, tops: Tops) -> Integers:
        """Each family's most frequent columns, in falling order. Ties go to the earlier column."""
        totals = counts.sum(axis=0)
        kept = [np.empty(0, np.int64)]
        for family, top in tops.items():
            span = self.families.get(family, range(0))
            found = np.flatnonzero(totals[span.start : span.stop]) + span.start
            kept.append(found[np.argsort(-totals[found], kind="stable")[:top]])
        return np.concatenate(kept)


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
        columns = layout.most_frequent(counts, tops)
        parts, samples, scale = layout.parts[columns], counts.shape[0], np.ones(len(columns))
        if weighting in ("tf", "relative"):
            return cls(columns, parts, weighting, scale)
        kept = counts[:, columns]
        present = np.bincount(kept.indices, minlength=len(columns))
        if weighting == "tfidf":
            return cls(columns, parts, weighting, np.log(samples / (present + 1)))
        shares = _relative(kept, parts)
        mean = shares.sum(axis=0) / samples
        squares = np.bincount(shares.indices, (shares.data - mean[shares.indices]) ** 2, len(columns))
        deviation = np.sqrt((squares + (samples - present) * mean**2) / samples)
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
            return sparse.csr_array((kept.data * self.scale[kept.indices], kept.indices, kept.indptr), kept.shape)
        shares = _relative(kept, self.parts)
        if self.mean is None:
            return shares
        scores: Floats = shares.toarray()
        scores -= self.mean
        scores *= self.scale
        return scores


def _relative(counts: sparse.csr_array, parts: Integers) -> sparse.csr_array:
    width = int(parts.max(initial=0)) + 1
    cells = np.repeat(np.arange(counts.shape[0]) * width, np.diff(counts.indptr))
    cells += parts[counts.indices]
    shares = np.bincount(cells, counts.data)[cells].astype(float, copy=False)
    return sparse.csr_array((np.divide(counts.data, shares, out=shares), counts.indices, counts.indptr), counts.shape)
