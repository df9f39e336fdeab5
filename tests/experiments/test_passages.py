from itertools import product

import numpy as np
import pytest

import versestore
from versestore import Sampling, VersestoreError
from versestore.stylometry.experiments import passages


def test_every_pairing_and_weighting(corpus):
    outcome = versestore.classify_passages(corpus, sizes=[30, 100], weightings=["tf", "tfidf"])
    rows = outcome.table.to_pylist()
    assert [(row["train"], row["test"], row["weighting"]) for row in rows] == list(
        product([30, 100], [30, 100], ["tf", "tfidf"])
    )
    assert [row["tested"] for row in rows[:4]] == [24, 24, 8, 8]  # one book of each of four poets
    search = [row for row in outcome.tables["search"].to_pylist() if (row["train"], row["weighting"]) == (30, "tf")]
    assert rows[0]["C"] == max(search, key=lambda row: row["accuracy"])["C"]


@pytest.mark.parametrize("split", ["works", "passages"])
def test_no_line_is_on_both_sides_at_any_length(corpus, split):
    with versestore.open_store(corpus) as store:
        cuts = [
            versestore.draw_samples(store, Sampling(unit="tokens", size=size, split_poems=True, by_work=True))
            for size in (15, 65)
        ]
        _, sides = passages._sides(store, cuts, split, 1 / 3, 0)
    lines = {passages.TRAIN: set(), passages.TEST: set(), passages.UNUSED: set()}
    for samples, side in zip(cuts, sides, strict=True):
        for row in samples.lines.to_pylist():
            lines[side[row["sample_id"] - 1]].add((row["poem_id"], row["line_no"]))
    train, test = lines[passages.TRAIN], lines[passages.TEST]
    assert train and test and not train & test
    books = [{(poem_id - 1) // 4 for poem_id, _ in side} for side in (train, test)]
    assert bool(books[0] & books[1]) == (split == "passages")


def test_a_predicted_author_with_no_test_passage_is_scored():
    scores = passages.macro_scores(np.array([0, 0, 1, 1]), np.array([0, 2, 1, 1]))
    assert scores == pytest.approx({"precision": 2 / 3, "recall": 1 / 2, "f_score": 4 / 7, "accuracy": 3 / 4})


@pytest.mark.parametrize("where", ["work = 'Book 1'", "false"])
def test_one_work_each_is_refused(corpus, where):
    with pytest.raises(VersestoreError, match="two works each"):
        versestore.classify_passages(corpus, where=where, sizes=[30])
