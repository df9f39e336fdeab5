"""Count matrices, with what is known of their rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from versestore.stylometry.attribution.engine.emphasis import PUNCTUATION, VIEWS, Emphasis
from versestore.stylometry.features.arrays import Floats, Integers, Mask, row_of_entries
from versestore.stylometry.features.weighting import Layout, Tops

Arrays = dict[str, NDArray[Any]]
"""The state of something fitted, in the form in which a model file holds it."""

ALL_VIEWS = "all"


@dataclass(frozen=True)
class Columns(Layout):
    """What kind of feature each column is."""

    emphases: Sequence[Emphasis]
    """One for each family."""
    tops: Tops
    marked: Mask
    """For each column, whether it is one with punctuation in a family of another view."""

    def __len__(self) -> int:
        return len(self.family)

    @cached_property
    def view(self) -> Integers:
        """For each column, its view's place in `VIEWS`."""
        own = np.array([VIEWS.index(emphasis.view) for emphasis in self.emphases], int)[self.family]
        return np.where(self.marked, VIEWS.index(PUNCTUATION), own)

    @cached_property
    def own_view(self) -> Integers:
        """The same, counting only the views that it has."""
        return (np.cumsum(np.bincount(self.view) > 0, dtype=np.int32) - 1)[self.view]

    @cached_property
    def block(self) -> Integers:
        """A number for each column's family, or for its part with marks, which is scaled by itself."""
        return (self.family + self.marked * len(self.families)).astype(np.int32)

    def take(self, columns: Integers) -> Self:
        return replace(self, family=self.family[columns], part=self.part[columns], marked=self.marked[columns])

    def by_view(self) -> dict[str, Integers]:
        """The columns of each view that has any."""
        found = {view: np.flatnonzero(self.view == number) for number, view in enumerate(VIEWS)}
        return {view: columns for view, columns in found.items() if len(columns)}

    def vocabulary(self, totals: Floats, most: int | None = None) -> Integers:
        """The columns to keep. Each family's commonest come first, and so stay together in the processor's cache."""
        # Ties are scattered, or a cut among the rarest words would keep only the start of the alphabet.
        scattered = totals * (1 - 1e-18 * scatter(np.arange(len(totals))))
        return self.most_frequent(scattered, self.tops, most)


@dataclass(frozen=True)
class Lines:
    """Lines of known authorship. A poem's lines are adjacent and in order."""

    counts: sparse.csr_array
    author: Integers
    """Numbered from 0, with none skipped."""
    poem: Integers
    group: Integers
    """Lines of one group, such as a work, never stand on both sides of a split."""

    def __len__(self) -> int:
        return len(self.author)

    @property
    def authors(self) -> int:
        return int(self.author.max()) + 1


def scatter(numbers: Integers) -> Integers:
    """A fixed hash that puts neighbouring numbers far apart."""
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    hashes: Integers = (mixed >> np.uint64(33)).astype(np.int64)
    return hashes


def window_shares(counts: sparse.csr_array, size: float | Floats) -> Floats:
    """The share of each row that a part of it which totals `size` has."""
    shares: Floats = np.minimum(size / np.maximum(counts.sum(axis=1), 1), 1).astype(np.float32)
    return shares


def thinned_roots(counts: Floats, shares: Floats) -> Floats:
    """The mean root of each count over random parts of its text that have these shares of the whole.

    Roots do not grow in step with a text, so a long one must be read as several of the size that a model learned from.
    """
    roots: Floats = counts * shares / np.sqrt(np.maximum(1 + (counts - 1) * shares, 1e-6))
    return roots


def pack(name: str, matrix: sparse.csr_array) -> Arrays:
    """A sparse matrix as plain arrays. The gaps between its columns compress far better than they do."""
    matrix = matrix.sorted_indices()
    arrays = {f"{name}.{part}": np.asarray(getattr(matrix, part)) for part in ("data", "indptr", "shape")}
    return arrays | {f"{name}.gaps": np.diff(matrix.indices, prepend=0).astype(np.int32)}


def unpack(name: str, arrays: Arrays) -> sparse.csr_array:
    in_full = f"{name}.indices" in arrays  # as in format 1
    indices = arrays[f"{name}.indices"] if in_full else np.cumsum(arrays[f"{name}.gaps"], dtype=np.int32)
    parts = arrays[f"{name}.data"], indices, arrays[f"{name}.indptr"]
    matrix = sparse.csr_array(parts, tuple(arrays[f"{name}.shape"]))
    matrix.check_format()  # scipy trusts indices, and these come from a file
    return matrix


def pack_coarse(weights: Floats) -> Arrays:
    """Features by authors, in a byte each. A score sums thousands of them, so their rounding errors cancel."""
    sizes = (
        np.sqrt(np.einsum("ij,ij->j", weights, weights) / max(len(weights), 1)),
        np.abs(weights).max(axis=0, initial=0),
    )
    steps = np.maximum(np.maximum(sizes[0] / 2, sizes[1] / 127), 1e-12)
    return {"weights": np.rint(weights / steps).astype(np.int8), "steps": steps}


def unpack_coarse(arrays: Arrays) -> Floats:
    weights: Floats = arrays["weights"] * arrays.get("steps", np.float32(1))  # format 1 has them in full
    return weights


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays that `prefixed` named."""
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def grouped_product(matrix: sparse.csr_array, labels: Integers, size: int, weights: Floats) -> Floats:
    """`matrix @ weights`, summed apart for the columns of each label: rows by labels by the columns of `weights`."""
    rows = row_of_entries(matrix) * np.int32(size) + labels.take(matrix.indices)
    spread = sparse.coo_array((matrix.data, (rows, matrix.indices)), (matrix.shape[0] * size, matrix.shape[1]))
    product: Floats = (spread @ weights).reshape(matrix.shape[0], size, weights.shape[1])
    return product
