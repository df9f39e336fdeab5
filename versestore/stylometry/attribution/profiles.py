"""Each author's habits as a profile of feature rates: a multinomial naive Bayes model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.matrices import Columns, grouped_product, thinned_roots, window_shares
from versestore.stylometry.features.arrays import Floats, by_entry, revalued, with_values

SMOOTHING = 0.3


@dataclass(frozen=True)
class Profiles:
    uses: Floats
    """The candidates, and then all other hands, by features: in how many windows each is used."""
    columns: Columns
    candidates: int
    smoothing: float = SMOOTHING

    @cached_property
    def weights(self) -> Floats:
        """Features by candidates: the log of their rate over everyone's, shrunk towards 0 for rare features."""
        columns, smoothing = self.columns, np.float32(self.smoothing)
        family, counted = columns.family, self.uses * ~columns.rest
        runs = np.flatnonzero(np.diff(family, prepend=-1))
        totals, lengths = counted.sum(axis=0), np.diff(runs, append=len(family))
        # For each run of columns of one family, each class's share of that family.
        by_family = np.add.reduceat(counted, runs, axis=1) @ np.equal.outer(family[runs], family[runs])
        shares = by_family / np.maximum(by_family.sum(axis=0), 1)
        emphasis = np.array([emphasis.profile for emphasis in columns.emphases], np.float32)[family] * (totals > 0)
        weights, total = np.empty((self.candidates, len(family)), np.float32), max(totals.sum(), 1)
        for candidate in range(self.candidates):  # a row stays in the processor's cache, and the whole would not
            ratios = (counted[candidate] + smoothing) / (totals * shares[candidate].repeat(lengths) + smoothing)
            ratios /= max(totals @ ratios, 1e-9) / total
            weights[candidate] = np.log(ratios) * emphasis
        return np.ascontiguousarray(weights.T)

    def scores(self, rows: sparse.csr_array) -> Floats:
        """Texts by candidates by views, from `damped` counts."""
        return grouped_product(rows, self.columns.view, len(self.columns.views), self.weights)


def windows_with(counts: sparse.csr_array, window: Floats) -> sparse.csr_array:
    """In how many of its windows each row would have each feature. A word that a window repeats is one choice."""
    shares = by_entry(counts, window_shares(counts, window))
    return with_values(counts, (1 - (1 - shares) ** counts.data) / shares)


def damped(counts: sparse.csr_array, window: Floats) -> sparse.csr_array:
    """Roots of counts, scaled so that chance moves the score of a long text as far as that of a short one."""

    def values(rows: sparse.csr_array) -> Floats:
        shares = window_shares(rows, window)
        roots = thinned_roots(rows.data, by_entry(rows, shares))
        roots /= by_entry(rows, np.sqrt(np.maximum(with_values(rows, roots).sum(axis=1), 1) * shares))
        return roots

    return revalued(counts, values)
