"""Models, experiments and pictures choose, cut and match alike."""

import json
from collections import Counter

import numpy as np
import pytest

import versestore
from versestore import Sampling


def test_the_examples_have_three_samples_of_25_lines_an_author_everywhere(examples):
    with versestore.Store() as store:
        versestore.ingest(store, [examples])
        versestore.annotate(store)
        labels = versestore.draw_samples(store, Sampling("author IS NOT NULL", size=25)).table["label"].to_pylist()
        assert Counter(label[:6] for label in labels) == {"Hand A": 3, "Hand B": 3, "Hand C": 3}
        for explore in (versestore.dendrogram, versestore.pca):
            rows = explore(store, sample_lines=25).table.to_pylist()
            assert sorted(row["label"] for row in rows if row["author"]) == labels
        model = versestore.train(store, model="delta", sample_lines=25)
        assert np.bincount(model.arrays["sample_authors"]).tolist() == [3, 3, 3]


def test_the_books_protocol_is_one_under_both_commands(store, command):
    options = ["--sample-lines", 12, "--min-rhymes", 0, "--seed", 3, "--format", "json"]
    evaluated = json.loads(command("evaluate", store, "--protocol", "book", *options))
    assert evaluated == json.loads(command("experiment", "cross-validate", store, *options))


def in_pairs(text):
    lines = text.split("\n")
    return "\n".join(f"{one} {other}" for one, other in zip(lines[::2], lines[1::2], strict=True))


def respelt(text):
    return text.replace("v", "u").replace("i", "y").replace("l", "ll").replace(",", ";")


@pytest.mark.parametrize(("known", "disputed"), [(str, respelt), (str, in_pairs), (in_pairs, str)])
def test_a_model_file_knows_a_training_poem_in_another_dress(poems, verse, make_store, tmp_path, known, disputed):
    text = verse("A", 50, 24)
    training = make_store(*poems("AB"), {"id": "first", "author": "Poet A", "text": known(text)}, annotate=False)
    versestore.train(training, tmp_path / "poets.model", features="char3")
    other = make_store(disputed(text), verse("A", 51, 24), annotate=False, name="other")
    repeat, new = versestore.attribute(other, tmp_path / "poets.model")["note"].to_pylist()
    assert "repeats the training poem first by Poet A" in repeat and "repeats" not in (new or "")
