"""Small tools for rows of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# In SciPy's time for one column: that of narrowing a matrix at all, and of sorting one entry.
WIDE, SORTING_COST = 500_000, 20


def add_up(counts: sparse.csr_array | Floats, spans: Sequence[Integers]) -> Any:
    """A row for each span: the sum of the rows that it lists."""
    rows = np.concatenate([np.empty(0, np.int32), *spans], dtype=np.int32)
    starts = np.cumsum([0, *map(len, spans)], dtype=np.int32)
    chooser = sparse.csr_array((np.ones(len(rows), np.float32), rows, starts), (len(spans), counts.shape[0]))
    return product(chooser, counts) if isinstance(counts, sparse.csr_array) else chooser @ counts


def product(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """`left @ right`. SciPy takes time for every column, used or not, and hashed features have millions."""
    work = (right.indptr[left.indices + 1] - right.indptr[left.indices]).sum()
    if right.shape[1] < WIDE or work * SORTING_COST > right.shape[1]:
        return left @ right
    rows, places = np.unique(left.indices, return_inverse=True)
    taken = right[rows]
    columns, narrow = np.unique(taken.indices, return_inverse=True)
    left = sparse.csr_array((left.data, places.astype(np.int32), left.indptr), (left.shape[0], len(rows)))
    found = left @ sparse.csr_array((taken.data, narrow.astype(np.int32), taken.indptr), (len(rows), len(columns)))
    return sparse.csr_array((found.data, columns[found.indices], found.indptr), (left.shape[0], right.shape[1]))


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


def row_of_entries(matrix: sparse.csr_array) -> Integers:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def fair_share(sizes: Integers, total: int) -> int:
    """The highest cap on `sizes` that keeps their sum within `total`."""
    rising = np.sort(sizes)
    return int(((total - np.cumsum(rising) + rising) // np.arange(len(rising), 0, -1)).max())
