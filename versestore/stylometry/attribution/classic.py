"""Any scikit-learn classifier, on the z-scores of relative frequencies in samples of one size."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import clone

from versestore.runtime.errors import VersestoreError
from versestore.stylometry.attribution.matrices import ALL_VIEWS, Arrays, Columns, Lines, pack
from versestore.stylometry.attribution.weights import Measures, Terms
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, row_of_entries, rows_by
from versestore.stylometry.features.cutting import passages, streams
from versestore.stylometry.features.weighting import Weights


class ClassicScorer:
    """The classifier on all features, and on each view alone."""

    def __init__(self, prototype: Any, columns: Columns, samples: sparse.csr_array, author: Integers, authors: int):
        self._columns, self._samples, self._author, self._authors = columns, samples, author, authors
        self._weights = Weights.of_columns(samples, columns, np.flatnonzero(~columns.rest), "zscore")
        self._z_scores, view = self._weights.apply(samples), columns.view[~columns.rest]
        self._views = {ALL_VIEWS: view >= 0} | {name: view == number for number, name in enumerate(columns.views)}
        try:
            self._fitted = [clone(prototype).fit(self._z_scores[:, own], author) for own in self._views.values()]
        except (ValueError, TypeError) as error:
            raise VersestoreError(f"{type(prototype).__name__} cannot learn from these samples. {error}") from None

    def scores(self, counts: sparse.csr_array) -> Measures:
        scores = {view: np.zeros((counts.shape[0], self._authors)) for view in self._views}
        if counts.shape[0]:
            z_scores = self._weights.apply(counts)
            for fitted, (view, own) in zip(self._fitted, self._views.items(), strict=True):
                scores[view][:, fitted.classes_] = _by_class(fitted, z_scores[:, own])
        return scores

    def contributions(self, counts: sparse.csr_array, terms: Terms, authors: Integers, rivals: Integers) -> Floats:
        """A classifier need not have weights: this is the text's z-score times the gap between the authors' means."""
        means = np.array([self._z_scores[own].mean(axis=0) for own in rows_by(self._author)])
        shares = np.maximum(self._weights.apply(counts), 0) * (means[authors] - means[rivals])
        result: Floats = np.pad(shares, ((0, 0), (0, self._columns.rest.sum())))[row_of_entries(counts), counts.indices]
        return result

    def arrays(self) -> Arrays:
        return {**pack("samples", self._samples), "sample_authors": self._author}


def _by_class(fitted: Any, rows: Floats) -> Any:
    try:
        if hasattr(fitted, "decision_function"):
            scores = fitted.decision_function(rows)
            return np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores
        if hasattr(fitted, "predict_proba"):
            return np.log(fitted.predict_proba(rows) + 1e-3)
        return fitted.predict(rows)[:, None] == fitted.classes_
    except ValueError as error:
        raise VersestoreError(f"{type(fitted).__name__} cannot judge these samples. {error}") from None


class ClassicLearner:
    """Cuts samples from the lines that are not hidden, and fits the classifier to them."""

    def __init__(self, lines: Lines, columns: Columns, prototype: Any, size: int) -> None:
        self._lines, self._columns, self._prototype, self._size = lines, columns, prototype, size

    def scorer(self, hidden: Mask) -> ClassicScorer:
        lines = self._lines
        own = streams(lines.author, ~hidden)
        spans = [span for stream in own for span in passages(stream, lines.poem, self._size) or [stream]]
        author = lines.author[[span[0] for span in spans]]
        return ClassicScorer(self._prototype, self._columns, add_up(lines.counts, spans), author, lines.authors)
