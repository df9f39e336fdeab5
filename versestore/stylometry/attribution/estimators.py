"""The models as scikit-learn classifiers, for a pipeline of one's own."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from versestore.stylometry import svm
from versestore.stylometry.attribution.calibration import fit_temperature, probabilities
from versestore.stylometry.attribution.matrices import ALL_VIEWS, Columns, Lines
from versestore.stylometry.attribution.population import WINDOW_WORDS
from versestore.stylometry.attribution.reading import emphasis_of
from versestore.stylometry.attribution.scores import RidgeLearner
from versestore.stylometry.attribution.weights import shipped_weights
from versestore.stylometry.features.arrays import Floats, Integers
from versestore.stylometry.features.families import VOCABULARY, Family, built_in
from versestore.stylometry.folds import assign_folds, fold_trials


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _start_fit(self, X: Any, y: Any) -> tuple[Any, Integers]:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, author = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("Attribution needs two authors or more, and there is only one class.")
        return X, author

    def _checked(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)


class _OnZScores(_Classifier):
    def fit(self, X: Any, y: Any) -> Self:
        """Learn from frequencies, a row for each sample, and the samples' authors."""
        X, author = self._start_fit(X, y)
        self.scaler_ = StandardScaler().fit(_dense(X))
        self._learn(self.scaler_.transform(_dense(X)), author)
        return self

    def _z_scores(self, X: Any) -> Floats:
        checked = _dense(self._checked(X))
        scores: Floats = self.scaler_.transform(checked)
        return scores

    def _learn(self, z_scores: Floats, author: Integers) -> None:
        raise NotImplementedError


def _dense(X: Any) -> Any:
    return X.toarray() if sparse.issparse(X) else X


class BookSVM(_OnZScores):
    """The model of Plecháč (2021): a linear support vector machine, one author against one, on z-scores."""

    def __init__(self, C: float = 1.0) -> None:
        self.C = C

    def _learn(self, z_scores: Floats, author: Integers) -> None:
        self.samples_ = z_scores
        self.svc_ = svm.fit(z_scores @ z_scores.T, author, self.C)

    def decision_function(self, X: Any) -> Any:
        """Each author's votes, as `SVC` gives them."""
        kernel = self._z_scores(X) @ self.samples_.T
        return self.svc_.decision_function(kernel)

    def predict(self, X: Any) -> Any:
        """The author of each row."""
        kernel = self._z_scores(X) @ self.samples_.T
        return self.classes_[self.svc_.predict(kernel)]


class _Delta(_OnZScores):
    def _learn(self, z_scores: Floats, author: Integers) -> None:
        self.centroids_ = np.stack([z_scores[author == number].mean(axis=0) for number in range(len(self.classes_))])

    def distances(self, X: Any) -> Floats:
        """Rows by authors: Delta from the mean of the author's samples."""
        raise NotImplementedError

    def decision_function(self, X: Any) -> Any:
        """Higher for a nearer author. With two authors, how much nearer the second is."""
        distances = self.distances(X)
        return distances[:, 0] - distances[:, 1] if len(self.classes_) == 2 else -distances

    def predict(self, X: Any) -> Any:
        """The nearest author for each row."""
        nearest = self.distances(X).argmin(axis=1)
        return self.classes_[nearest]


class BurrowsDelta(_Delta):
    """Burrows's Delta: the mean absolute difference of z-scores. Give it relative frequencies."""

    def distances(self, X: Any) -> Floats:
        distances: Floats = cdist(self._z_scores(X), self.centroids_, "cityblock") / self.n_features_in_
        return distances


class CosineDelta(_Delta):
    """Cosine Delta: one less the cosine between z-scores. Give it relative frequencies."""

    def distances(self, X: Any) -> Floats:
        distances: Floats = 1 - normalize(self._z_scores(X)) @ normalize(self.centroids_).T
        return distances


class ViewEnsemble(_Classifier):
    """The default model: ridge regression and author profiles for each view, scaled to held-out rows.

    Give it raw counts, a row for each poem or passage. `families` names the family of each column; without it, all
    are one.
    """

    def __init__(self, families: Sequence[str] | None = None, random_state: int = 0) -> None:
        self.families = families
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.classifier_tags.poor_score = True
        return tags

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from counts and authors. Rows of one group, such as a work, are held out together for calibration."""
        X, author = self._start_fit(X, y)
        named = ["word"] * X.shape[1] if self.families is None else self.families
        if len(named) != X.shape[1]:
            raise ValueError(f"There are {len(named)} families for {X.shape[1]} columns. Give one for each.")
        names, family = np.unique(named, return_inverse=True)
        views = [
            Family.parse(name, built_in()[name].read_text("utf-8")).view if name in built_in() else VOCABULARY
            for name in names
        ]
        neither = np.zeros(len(family), bool)
        every = Columns(list(names), family, family, list(map(emphasis_of, names, views)), neither, neither)
        self.columns_, self.source_ = every.vocabulary(
            self._counts(X).sum(axis=0), dict.fromkeys(names), len(self.classes_)
        )
        self.block_ = every.block
        counts, rows = self.columns_.reduced(self._counts(X), self.source_, self.block_), np.arange(len(author))
        group = rows if groups is None else np.unique(groups, return_inverse=True)[1]
        folds = assign_folds(author, group, np.random.default_rng(self.random_state or 0))
        lines = Lines(counts, counts[:, :0], np.full(len(rows), WINDOW_WORDS), author, rows, group)  # a row is a window
        learner = RidgeLearner(lines, folds, self.columns_)
        self.scorer_ = learner.scorer(rows < 0)
        hidden = [rows < 0, *(trial.hidden for trial in fold_trials(author, folds))]
        found = [learner.scorer(own).scores(counts[own]) for own in hidden]
        measures = {name: np.concatenate([own[name] for own in found]) for name in found[0]}
        tested = np.concatenate([rows[own] for own in hidden])
        terms = {name: weight for name, weight in shipped_weights().choice[ALL_VIEWS].terms.items() if name in measures}
        self.choice_ = fit_temperature(terms, measures, counts[tested].sum(axis=1).clip(1), author[tested], len(tested))
        return self

    def _counts(self, X: Any) -> sparse.csr_array:
        check_non_negative(X, "ViewEnsemble")
        return sparse.csr_array(X, dtype=np.float32)

    def predict_proba(self, X: Any) -> Floats:
        """Rows by authors: probabilities, calibrated for the size of each row."""
        counts = self._counts(self._checked(X))
        counts = self.columns_.reduced(counts, self.source_, self.block_)
        present = np.ones((counts.shape[0], len(self.classes_)), bool)
        return probabilities(self.choice_, self.scorer_.scores(counts), counts.sum(axis=1), present)

    def predict(self, X: Any) -> Any:
        """The likeliest author of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
