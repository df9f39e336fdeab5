"""Small tools for rows of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]


def add_up(counts: sparse.csr_array | Floats, spans: Sequence[Integers]) -> Any:
    """A row for each span: the sum of the rows that it lists."""
    rows = np.concatenate([np.empty(0, np.int32), *spans], dtype=np.int32)
    starts = np.cumsum([0, *map(len, spans)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(rows), np.float32), rows, starts), (len(spans), counts.shape[0])) @ counts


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
