"""Small operations on flat arrays that hold one run of items for each line."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def offsets_of(sizes: NDArray[Any]) -> Ints:
    """Where runs of these sizes start, followed by their total."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges that have these starts and sizes, one after another."""
    offsets = offsets_of(sizes)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], sizes)


def owners(offsets: NDArray[Any]) -> Ints:
    """The run that each item belongs to."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def run_starts(keys: NDArray[Any]) -> Ints:
    """Where each run of equal keys starts. No key may be negative."""
    return np.flatnonzero(np.diff(keys, prepend=-1))


def first_best(scores: Floats, keys: Ints) -> Ints:
    """The place of the highest score in each run of equal keys."""
    starts = run_starts(keys)
    highest = np.repeat(np.maximum.reduceat(scores, starts), np.diff(starts, append=len(keys)))
    best = np.flatnonzero(scores == highest)
    return best[run_starts(keys[best])]


def shifted(values: NDArray[Any], by: int) -> NDArray[Any]:
    """For each item, the one `by` places later, or zero beyond the ends."""
    moved = np.zeros_like(values)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def sigmoid(odds: Floats) -> NDArray[Any]:
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))


def normalised(table: Floats) -> Floats:
    """Each row, scaled to add up to 1, unless it is all zeros."""
    return np.asarray(table / (np.einsum("ij->i", table) + np.finfo(table.dtype).tiny)[:, None])
