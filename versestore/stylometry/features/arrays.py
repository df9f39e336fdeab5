"""Small tools for rows of counts."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# The arrays of this many entries stay in the processor's cache from one step to the next.
SLAB_ENTRIES = 100_000


def add_up(counts: sparse.csr_array | Floats, spans: Sequence[Integers]) -> Any:
    """A row for each span: the sum of the rows that it lists."""
    rows = np.concatenate([np.empty(0, np.int32), *spans], dtype=np.int32)
    starts = np.cumsum([0, *map(len, spans)], dtype=np.int32)
    chooser = sparse.csr_array((np.ones(len(rows), np.float32), rows, starts), (len(spans), counts.shape[0]))
    return chooser @ counts


def occurrences(rows: Integers, columns: Integers, shape: tuple[int, int], kind: type = np.float32) -> sparse.csr_array:
    """A 1 at each place whose row is not -1. Repeats stay apart until a product adds them up, which saves a sort."""
    entries = columns.astype(np.int32, copy=False), np.add(rows, 1, dtype=np.int32), np.arange(len(rows) + 1, dtype="i")
    by_row = sparse.csc_array(entries, (shape[0] + 1, len(rows))).tocsr()  # a counting sort
    starts = by_row.indptr[1:]
    return sparse.csr_array((np.ones(len(rows) - starts[0], kind), by_row.data[starts[0] :], starts - starts[0]), shape)


def renumbered(matrix: sparse.csr_array, columns: Integers, width: int) -> sparse.csr_array:
    """The same entries, with each column under a new number."""
    indices = columns.astype(np.int32, copy=False)[matrix.indices]
    return sparse.csr_array((matrix.data, indices, matrix.indptr), (matrix.shape[0], width))


def stacked_rows(matrices: Sequence[sparse.csr_array], columns: Integers, width: int) -> sparse.csr_array:
    """The rows of them all. `columns` has the new number of each one's columns in turn."""
    parts = np.split(columns, np.cumsum([matrix.shape[1] for matrix in matrices], dtype=int))
    aligned = [renumbered(matrix, numbers, width) for matrix, numbers in zip(matrices, parts, strict=False)]
    return sparse.vstack([sparse.csr_array((0, width), dtype=np.int8), *aligned], format="csr")


def without_empty_columns(matrix: sparse.csr_array) -> tuple[sparse.csr_array, Mask]:
    """Also says which columns are left."""
    used = np.zeros(matrix.shape[1], bool)
    used[matrix.indices] = True
    return renumbered(matrix, np.cumsum(used, dtype=np.int32) - 1, int(used.sum())), used


def revalued(matrix: sparse.csr_array, values: Callable[[sparse.csr_array], Floats]) -> sparse.csr_array:
    """A matrix with new entries in the same places, which `values` gives for a few rows at a time."""
    starts, found = matrix.indptr, np.empty(matrix.nnz, np.float32)
    cuts = np.unique(np.r_[np.searchsorted(starts, np.arange(0, matrix.nnz, SLAB_ENTRIES)), matrix.shape[0]])
    for first, stop in pairwise(cuts):
        entries = slice(starts[first], starts[stop])
        slab = matrix.data[entries], matrix.indices[entries], starts[first : stop + 1] - starts[first]
        found[entries] = values(sparse.csr_array(slab, (stop - first, matrix.shape[1])))
    return with_values(matrix, found)


def take_columns(matrix: sparse.csr_array, columns: Integers) -> sparse.csr_array:
    """`matrix[:, columns]`, in a time that does not grow with its width."""
    wanted, places = np.unique(columns, return_inverse=True)
    found = np.searchsorted(wanted, matrix.indices)
    found[np.r_[wanted, -1][found] != matrix.indices] = len(wanted)
    return sparse.csr_array((matrix.data, found, matrix.indptr), (matrix.shape[0], len(wanted) + 1))[:, places]


def rows_by(labels: Integers, size: int | None = None) -> list[Integers]:
    """The rows that have each label from 0 on, in order."""
    sizes = np.bincount(labels, minlength=size or 0)
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])


def with_values(matrix: sparse.csr_array, values: Floats) -> sparse.csr_array:
    """A matrix with entries in the same places."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def by_entry(matrix: sparse.csr_array, of_rows: NDArray[Any]) -> Any:
    """For each entry, its row's value."""
    return np.repeat(of_rows, np.diff(matrix.indptr))


def row_of_entries(matrix: sparse.csr_array) -> Integers:
    rows: Integers = by_entry(matrix, np.arange(matrix.shape[0], dtype=np.int32))
    return rows


def fair_share(sizes: Integers, total: int) -> int:
    """The highest cap on `sizes` that keeps their sum within `total`."""
    rising = np.sort(sizes)
    return int(((total - np.cumsum(rising) + rising) // np.arange(len(rising), 0, -1)).max())
