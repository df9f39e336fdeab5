from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import versestore
from versestore.stylometry import folds
from versestore.stylometry.attribution import ridge
from versestore.stylometry.attribution.calibration import fit_temperature, probabilities
from versestore.stylometry.attribution.matrices import Lines, thinned_roots, window_shares
from versestore.stylometry.features import arrays
from versestore.stylometry.features.arrays import fair_share

ESTIMATORS = [versestore.BookSVM, versestore.BurrowsDelta, versestore.CosineDelta, versestore.ViewEnsemble]
POEMS = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6), st.integers(1, 40)), min_size=1, max_size=25)


def lines_of(poems):
    author, group, sizes = np.array(poems).T
    poem = np.repeat(np.arange(len(sizes)), sizes)
    empty, author = sparse.csr_array((len(poem), 1)), np.unique(author, return_inverse=True)[1]
    return Lines(empty, empty, np.ones(len(poem)), author[poem], poem, group[poem])


@given(POEMS, st.integers(1, 30))
def test_no_work_or_poem_is_on_both_sides_of_a_split(poems, size):
    lines, random = lines_of(poems), np.random.default_rng(0)
    for trial in folds.fold_trials(lines.author, folds.assign_folds(lines.author, lines.group, random)):
        works = np.column_stack([lines.author, lines.group])
        assert not {*map(tuple, works[trial.hidden])} & {*map(tuple, works[~trial.hidden])}
        assert len(np.unique(lines.author[~trial.hidden])) == lines.authors
        spans = folds.trial_passages(lines.author, lines.poem, trial, size, 1000, random)
        assert all(len(span) == size and len(set(lines.author[span])) == 1 for span in spans)
        used = [row for span in spans for row in span]
        assert trial.hidden[used].all() and len(set(used)) == len(used)


@given(st.lists(st.integers(1, 500), min_size=1, max_size=10), st.integers(10, 1000))
def test_the_fair_share_is_the_highest_that_fits(sizes, total):
    cap = fair_share(np.array(sizes), total)
    assert np.minimum(sizes, cap).sum() <= total
    assert cap >= max(sizes) or np.minimum(sizes, cap + 1).sum() > total


@given(st.lists(st.tuples(st.integers(-1, 5), st.integers(0, 9))), st.integers(1, 9))
def test_the_shortcuts_for_sparse_rows_change_no_result(places, slab):
    rows, columns = np.array(places, int).reshape(-1, 2).T
    dense = np.zeros((7, 10))
    np.add.at(dense, (rows, columns), 1)
    dense, matrix = dense[:6], arrays.occurrences(rows, columns, (6, 10))
    assert (matrix.toarray() == dense).all()
    assert (arrays.take_columns(matrix, np.array([9, 0, 9, 4])).toarray() == dense[:, [9, 0, 9, 4]]).all()
    narrow, used = arrays.without_empty_columns(matrix)
    assert (narrow.toarray() == dense[:, dense.any(axis=0)]).all()
    both = arrays.stacked_rows([narrow, matrix], np.r_[np.flatnonzero(used), np.arange(10)[::-1]], 10)
    assert (both.toarray() == np.vstack([dense, dense[:, ::-1]])).all()
    with mock.patch.object(arrays, "SLAB_ENTRIES", slab):
        scaled = arrays.revalued(matrix, lambda own: own.data * arrays.by_entry(own, own.sum(axis=1)))
    assert (scaled.toarray() == dense * dense.sum(axis=1, keepdims=True)).all()


def test_leaving_rows_out_in_closed_form_equals_fitting_without_them(monkeypatch):
    monkeypatch.setattr(ridge, "DENSE_SHARE", 1 / 70)
    monkeypatch.setattr(ridge, "SPARSE_BLOCK", 70)
    random = np.random.default_rng(0)
    rows = sparse.random_array((200, 900), density=0.012, rng=random, dtype=np.float32).tocsc()
    author, hidden = np.arange(200) % 4, random.random(200) < 0.3
    gram = (rows @ rows.T).toarray()
    assert np.allclose(np.tril(ridge.gram_matrix(rows)), np.tril(gram), atol=1e-5)
    kept = gram[~hidden][:, ~hidden] + ridge.INTERCEPT + 0.1 * np.eye((~hidden).sum())
    expected = np.linalg.solve(kept, (np.eye(4) - 0.25)[author[~hidden]])
    fitted = ridge.Ridge(ridge.gram_matrix(rows), targets := (np.eye(4) - 0.25)[author], np.full(200, 0.1))
    assert np.allclose(fitted.dual(np.flatnonzero(hidden))[~hidden], expected, atol=1e-3)
    scores = (gram[hidden][:, ~hidden] + ridge.INTERCEPT) @ expected
    assert np.allclose(fitted.error(np.flatnonzero(hidden)), targets[hidden] - scores, atol=1e-3)
    fitted.forget(np.flatnonzero(hidden)[:20])
    assert np.allclose(fitted.dual(np.flatnonzero(hidden)[20:])[~hidden], expected, atol=1e-3)


def test_thinned_roots_are_near_the_mean_over_random_parts():
    counts = np.array([1, 2, 5, 30, 162], np.float32)
    drawn = np.sqrt(np.random.default_rng(0).binomial(counts.astype(int), 0.2, (20000, 5))).mean(axis=0)
    assert np.allclose(thinned_roots(counts, window_shares(sparse.csr_array([counts]), 40)), drawn, rtol=0.08)
    assert np.allclose(thinned_roots(counts, window_shares(sparse.csr_array([counts]), 500)), np.sqrt(counts))


def test_calibration_finds_how_length_sharpens_a_score():
    random = np.random.default_rng(0)
    scores, lengths = random.normal(size=(4000, 5)), random.choice([10.0, 40, 160], 4000)
    truth = softmax(scores * np.sqrt(lengths / 10)[:, None], axis=1)
    author = (truth.cumsum(axis=1) > random.random((4000, 1))).argmax(axis=1)
    calibration = fit_temperature({"score": 1}, {"score": scores}, lengths, author, 4000)
    assert calibration.power == pytest.approx(0.5, abs=0.05)
    assert np.abs(probabilities(calibration, {"score": scores}, lengths, truth > -1) - truth).mean() < 0.01


def test_probabilities_keep_their_promise_on_new_poems():
    random = np.random.default_rng(1)
    rates, authors = np.exp(random.normal(0, 0.42, (10, 400))) / np.arange(5, 405), np.arange(400) % 10

    def write():
        shares = rates[authors] * np.exp(random.normal(0, 0.2, (len(authors), 400)))
        return random.poisson(140 * shares / shares.sum(axis=1, keepdims=True))

    probabilities = versestore.ViewEnsemble().fit(write(), authors).predict_proba(write())
    right, probability = probabilities.argmax(axis=1) == authors, probabilities.max(axis=1)
    assert 0.6 < right.mean() < 0.97
    assert probability.mean() == pytest.approx(right.mean(), abs=0.06)
    assert right[probability >= 0.9].mean() >= 0.9


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_estimators_keep_the_scikit_learn_contract(estimator):
    check_estimator(estimator())


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_estimators_work_in_a_pipeline(estimator, poems):
    known = poems("ABC", each=9)
    scale = [] if estimator is versestore.ViewEnsemble else [Normalizer("l1")]
    pipeline = make_pipeline(CountVectorizer(), *scale, estimator())
    assert cross_val_score(pipeline, [p["text"] for p in known], [p["author"] for p in known], cv=3).mean() > 0.9


def test_the_books_svm_is_a_linear_svc_on_z_scores():
    random = np.random.default_rng(0)
    known, new, authors = random.random((40, 30)), random.random((100, 30)), np.arange(40) % 4
    plain = make_pipeline(StandardScaler(), SVC(kernel="linear", C=1)).fit(known, authors)
    assert (versestore.BookSVM().fit(known, authors).predict(new) == plain.predict(new)).all()


def test_deltas_of_a_tiny_case():
    known, new = [[0, 0], [2, 4]], [[2, 0], [3, 4]]  # z-scores: -1 -1 and 1 1; then 1 -1 and 2 1
    assert np.allclose(versestore.BurrowsDelta().fit(known, ["a", "b"]).distances(new), [[1, 1], [2.5, 0.5]])
    cosine = 3 / np.sqrt(10)
    assert np.allclose(
        versestore.CosineDelta().fit(known, ["a", "b"]).distances(new), [[1, 1], [1 + cosine, 1 - cosine]]
    )
