"""Count matrices, with what is known of their rows and columns, and their form in a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from versestore.stylometry.features.arrays import Floats, Integers, Mask, occurrences, row_of_entries
from versestore.stylometry.features.families import PUNCTUATION, VIEWS
from versestore.stylometry.features.weighting import Layout, Tops

Arrays = dict[str, NDArray[Any]]
"""The state of something fitted, in the form in which a model file holds it."""

ALL_VIEWS = "all"
# Features times authors. It bounds memory, and the size of a model file.
MOST_WEIGHTS = 8_000_000


class Emphasis(NamedTuple):
    """How a model reads a family."""

    view: str
    ridge: float
    """The family's share of the ridge's kernel."""
    profile: float
    """The weight of each of its features in a profile: low where they repeat each other, as n-grams do."""
    has_marks: bool = False
    """Whether some of its features have punctuation. Those belong to that view."""


@dataclass(frozen=True)
class Columns(Layout):
    """What kind of feature each column is."""

    emphases: Sequence[Emphasis]
    """One for each family."""
    marked: Mask
    """For each column, whether it is one with punctuation in a family of another view."""
    rest: Mask
    """The columns that total a block's unknown features. They have no weight, but count in its length."""

    def __len__(self) -> int:
        return len(self.family)

    @cached_property
    def view(self) -> Integers:
        """For each column, its view's place in `views`."""
        return np.unique(self._view, return_inverse=True)[1].astype(np.int32)

    @cached_property
    def views(self) -> list[str]:
        return [VIEWS[number] for number in np.unique(self._view)]

    @property
    def _view(self) -> Integers:
        of_family = np.array([VIEWS.index(emphasis.view) for emphasis in self.emphases], int)
        return np.where(self.marked, VIEWS.index(PUNCTUATION), of_family[self.family])

    @cached_property
    def block(self) -> Integers:
        """A number for each column's family, or for its part with marks, which is scaled by itself."""
        return (2 * self.family + self.marked).astype(np.int32)

    def take(self, columns: Integers) -> Self:
        return replace(self, **{name: getattr(self, name)[columns] for name in ("family", "part", "marked", "rest")})

    def vocabulary(self, totals: Floats, tops: Tops, authors: int) -> tuple[Self, Integers]:
        """Each family's commonest columns and a rest for each block, with the column that each one comes from."""
        # Ties are broken at random, or a cut among the rarest words would keep only the start of the alphabet.
        jitter = 1 - 1e-9 * np.random.default_rng(0).random(np.count_nonzero(totals))
        ranked = totals.astype(float)
        ranked[totals > 0] *= jitter
        kept = self.most_frequent(ranked, tops, MOST_WEIGHTS // authors)
        source = np.r_[kept, kept[np.unique(self.block[kept], return_index=True)[1]]]
        return replace(self.take(source), rest=np.arange(len(source)) >= len(kept)), source

    def aligned(self, counts: sparse.csr_array, place: Integers, block: Integers) -> sparse.csr_array:
        """Other counts in these columns. Each of theirs has a `place` here or, failing that, a `block`; -1 is none."""
        rests = np.full(2 * len(self.families) + 1, -1)
        rests[self.block[self.rest]] = np.flatnonzero(self.rest)
        target = np.where(place >= 0, place, rests[block])
        moves = occurrences(np.where(target >= 0, np.arange(len(target)), -1), target, (len(target), len(self)))
        return sparse.csr_array(counts @ moves)

    def reduced(self, counts: sparse.csr_array, source: Integers, block: Integers) -> sparse.csr_array:
        """Counts in the columns from which `vocabulary` chose these, and whose blocks are `block`."""
        place = np.full(len(block), -1)
        place[source[~self.rest]] = np.flatnonzero(~self.rest)
        return self.aligned(counts, place, block)


@dataclass(frozen=True)
class Lines:
    """Lines of known authorship. A poem's lines are adjacent and in order."""

    counts: sparse.csr_array
    habits: sparse.csr_array
    words: Floats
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


def grouped_product(matrix: sparse.csr_array, labels: Integers, size: int, weights: Floats) -> Floats:
    """`matrix @ weights`, summed apart for the columns of each label: rows by the columns of `weights` by labels."""
    rows = row_of_entries(matrix) * np.int32(size) + labels.take(matrix.indices)
    spread = sparse.coo_array((matrix.data, (rows, matrix.indices)), (matrix.shape[0] * size, matrix.shape[1]))
    product: Floats = (spread @ weights).reshape(matrix.shape[0], size, weights.shape[1]).swapaxes(1, 2)
    return product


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


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays that `prefixed` named."""
    return {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}
