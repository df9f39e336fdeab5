from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import wilcoxon
from sklearn.svm import SVC

import versestore
from versestore import Draws, Sampling, VersestoreError
from versestore.stylometry import svm
from versestore.stylometry.experiments import book

TEN = Sampling(size=10, min_rhymes=3)
DRAWS = Draws(authors=3, samples=6, iterations=6, seed=1)


@pytest.mark.parametrize(
    ("authors", "samples", "width"), [(5, 10, 6), (5, 10, 400), (2, 10, 9), (2, 20, 9), (6, 2, 40)]
)
def test_cross_validation_on_products_decides_as_on_the_values(authors, samples, width):
    labels, random = Draws(authors, samples).labels, np.random.default_rng(2)
    trained = Draws(authors, samples).balanced_folds(random)
    values = random.normal(size=(len(labels), width)) + 0.25 * random.normal(size=(authors, width))[labels]
    plain = [
        SVC(kernel="linear", C=1).fit(values[rows], labels[rows]).predict(values[[tested]])[0]
        for tested, rows in enumerate(trained)
    ]
    assert svm.leave_one_out(values @ values.T, labels, trained).tolist() == plain
    assert 0 < np.mean(plain == labels) < 1


def test_the_whole_experiment_decides_as_svc_does(corpus):
    pool, models = book.prepare(corpus, ["versification,lemma:50"], TEN, DRAWS)
    plain = book.predict(pool, models, 1, None, lambda: SVC(kernel="linear", C=1))
    assert np.array_equal(book.predict(pool, models, 1, None), plain)


def test_folds_are_balanced_and_never_hold_the_tested_sample():
    for tested, trained in enumerate(Draws(4, 5).balanced_folds(np.random.default_rng(0))):
        assert tested not in trained and np.bincount(Draws(4, 5).labels[trained]).tolist() == [4] * 4


def test_an_outcome_with_no_plot_shows_only_its_table_in_a_notebook():
    page = versestore.Outcome({"rows": pa.table({"author": ["A"]})})._repr_html_()
    assert "<table>" in page and "<img" not in page


def test_normal_vectors_are_those_of_svc():
    values, labels = np.random.default_rng(0).normal(size=(12, 20)), np.arange(12) // 4
    plain = [SVC(kernel="linear").fit(values, labels == label).coef_[0] for label in range(3)]
    assert np.allclose(svm.normal_vectors(values, labels), plain)


def test_cross_validation_and_its_confusion_matrix(corpus):
    outcome = versestore.cross_validate(corpus, "rhythm_ngrams", TEN, DRAWS)
    summary, confusion = outcome.summary, outcome.tables["confusion"].to_pylist()
    assert summary["median"] == pytest.approx(np.median(summary["accuracies"])) and summary["median"] > 0.6
    assert sum(row["samples"] for row in confusion) == 3 * 6 * 6
    right = sum(row["samples"] for row in confusion if row["author"] == row["predicted"])
    assert right / 108 == pytest.approx(summary["accuracy"])


def test_a_seed_gives_the_same_numbers_with_any_number_of_cores(corpus):
    def run(draws, jobs):
        return versestore.cross_validate(corpus, "lemma", TEN, draws, jobs=jobs).tables

    assert run(DRAWS, 1) == run(DRAWS, 2) != run(replace(DRAWS, seed=2), 1)


def test_comparison_and_vote_use_the_same_draws(corpus):
    alone = versestore.cross_validate(corpus, "versification", TEN, DRAWS).summary["accuracies"]
    compared = versestore.compare_features(corpus, "lemma", "versification", TEN, DRAWS, sizes=[20]).tables
    by_model = {name: np.array(rows["accuracy"]) for name, rows in compared["iterations"].to_pandas().groupby("model")}
    assert by_model["versification"].tolist() == alone
    (test,) = [row for row in compared["tests"].to_pylist() if (row["model"], row["against"]) == ("both", "lemma")]
    assert test["p_value"] == pytest.approx(wilcoxon(np.round(18 * (by_model["both"] - by_model["lemma"]))).pvalue)
    votes = versestore.voting_ensemble(corpus, "lemma", "versification", TEN, DRAWS, sizes=[20]).tables["iterations"]
    ambiguous, accuracy = votes["ambiguous"].to_numpy(), votes["accuracy"].to_numpy()
    assert (ambiguous >= abs(by_model["lemma"] - alone) - 1e-9).all()
    assert ((1 - ambiguous) * accuracy <= np.minimum(by_model["lemma"], alone) + 1e-9).all()


def test_importance_finds_a_poets_own_word(corpus):
    tables = versestore.feature_importance(corpus, "lemma,sounds", TEN, DRAWS, top=5, favoured=True).tables
    own = [row for row in tables["features"].to_pylist() if row["author"] == "Poet A"]
    assert "lemma:owna" in [row["feature"] for row in own[:2]]
    assert all(row["score"] >= row["mean_weight"] ** 2 > 0 for row in own)
    assert np.allclose(tables["families"].drop_columns("author").to_pandas().sum(axis=1), 1)


def test_a_sweep_past_the_number_of_types_uses_them_all(corpus):
    scores = versestore.sweep_types(corpus, "lemma,char2", TEN, DRAWS, sizes=[10, 1000, 2000]).table.to_pylist()
    whole = versestore.cross_validate(corpus, "lemma:all", TEN, DRAWS).summary["accuracy"]
    assert [row["mean"] for row in scores if row["features"] == "lemma"][1:] == [whole, whole]


def test_transfer(corpus):
    outcome = versestore.transfer(corpus, "work = 'Book 1'", "work > 'Book 1'", "rhythm_ngrams", TEN, DRAWS, sizes=[99])
    assert outcome.figures["samples_drawn"] == 4
    assert [row["mean"] > 0.55 for row in outcome.table.to_pylist()] == [True, True]
    with pytest.raises(VersestoreError, match="both conditions"):
        versestore.transfer(corpus, "work <= 'Book 2'", "work >= 'Book 2'", "lemma", TEN)


def test_overviews(corpus):
    periods = versestore.birth_periods(corpus).table.to_pydict()
    assert (periods["born_from"], periods["lines"]) == ([1750, 1800, 1850], [120, 240, 120])
    authors = versestore.subcorpus(corpus, Sampling(born="1800-1840", size=20), samples=6).table.to_pydict()
    assert (authors["author"], authors["samples"]) == (["Poet $C$", "Poet B"], [6, 6])


def test_a_poem_is_never_on_both_sides(corpus):
    for sampling in (Sampling(size=5, split_poems=True), Sampling(size=10, step=5), Sampling(duplicates=True)):
        with pytest.raises(VersestoreError, match=r"both sides|own copy"):
            versestore.cross_validate(corpus, "lemma", sampling)


def test_two_authors_with_one_text_each_are_refused(corpus):
    with pytest.raises(VersestoreError, match=r"two authors with 3 samples each.*Poet A has 1"):
        versestore.cross_validate(corpus, "lemma", replace(TEN, where="poem_id IN (1, 13)"))
