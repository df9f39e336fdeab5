"""Ridge regression on authors, solved through the Gram matrix so that leaving rows out needs no new fit."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import linalg, sparse

from versestore.stylometry.features.arrays import Floats, Integers

INTERCEPT = 0.1
# A column that fills more than this share of the rows is multiplied faster as a dense one.
DENSE_SHARE = 1 / 18
DENSE_BLOCK, SPARSE_BLOCK = 4000, 500


def gram_matrix(rows: sparse.csc_array) -> Floats:
    """The product of every row with every other. Only the lower triangle is complete."""
    common = np.diff(rows.indptr) > DENSE_SHARE * rows.shape[0]
    with ThreadPoolExecutor(1) as thread:
        dense = thread.submit(_dense_gram, rows, np.flatnonzero(common))
        return _sparse_gram(rows[:, ~common].tocsr()) + dense.result()


def _sparse_gram(rows: sparse.csr_array) -> Floats:
    gram: Floats = np.zeros((rows.shape[0],) * 2, np.float32)
    for start in range(0, len(gram), SPARSE_BLOCK):
        own = slice(start, start + SPARSE_BLOCK)
        gram[start:, own] = (rows[start:] @ rows[own].T).toarray()
    return gram


def _dense_gram(rows: sparse.csc_array, columns: Integers) -> Floats:
    gram: Floats = np.zeros((rows.shape[0],) * 2, np.float32)
    for start in range(0, len(columns), DENSE_BLOCK):
        block = rows[:, columns[start : start + DENSE_BLOCK]].toarray()
        gram += block @ block.T  # SciPy's own BLAS functions would keep the other thread waiting
    return gram


class Ridge:
    """One author against the rest, for all authors at once."""

    def __init__(self, gram: Floats, targets: Floats, penalties: Floats) -> None:
        """Takes the lower triangle of `gram`, whose diagonal is near 1, and overwrites it."""
        gram += INTERCEPT
        gram[np.diag_indices(len(gram))] += penalties
        factor, _ = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
        inverse = linalg.lapack.spotri(factor, overwrite_c=True)[0].T
        self._inverse = np.where(np.tri(len(inverse), dtype=bool), inverse, inverse.T)
        self._dual = self._inverse @ targets.astype(np.float32)

    def dual(self, hidden: Integers) -> Floats:
        """The weight of each row for each author, exactly as if the hidden rows had never been there."""
        dual: Floats = self._dual - self._inverse[hidden].T @ self.error(hidden)
        dual[hidden] = 0
        return dual

    def error(self, rows: Integers) -> Floats:
        """How far the scores of some rows fall short of their targets, when they are left out."""
        errors: Floats = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self._dual[rows])
        return errors

    def forget(self, rows: Integers) -> None:
        self._dual, own = self.dual(rows), self._inverse[rows]
        self._inverse -= own.T @ np.linalg.solve(own[:, rows], own)
