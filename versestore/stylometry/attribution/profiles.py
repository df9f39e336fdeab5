"""Each author's habits as a profile of feature rates: a multinomial naive Bayes model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.matrices import Columns, grouped_product, thinned_roots, window_shares
from versestore.stylometry.features.arrays import Floats, add_up, by_entry, revalued, rows_by, with_values

SMOOTHING = 0.3


@dataclass(frozen=True)
class Profiles:
    uses: sparse.csr_array
    """The candidates, and then all other hands, by features: in how many windows each is used."""
    columns: Columns
    candidates: int
    smoothing: float = SMOOTHING

    @cached_property
    def weights(self) -> Floats:
        """Features by candidates: the log of their rate over everyone's, shrunk towards 0 for rare features."""
        columns, smoothing = self.columns, np.float32(self.smoothing)
        uses = self.uses.T.toarray(order="C") * ~columns.rest[:, None]
        totals, by_family = uses.sum(axis=1), add_up(uses, rows_by(columns.family))
        shares = (by_family / np.maximum(by_family.sum(axis=1, keepdims=True), 1))[:, : self.candidates]
        ratios = (uses[:, : self.candidates] + smoothing) / (totals[:, None] * shares[columns.family] + smoothing)
        ratios /= np.maximum(totals @ ratios, 1e-9) / max(totals.sum(), 1)
        emphasis = np.array([own.profile for own in columns.emphases], np.float32)[columns.family]
        weights: Floats = np.log(ratios) * (emphasis * (totals > 0))[:, None]
        return weights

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
