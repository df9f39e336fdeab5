import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import versestore
from versestore import VersestoreError

BY_A = "source_id = 'by-a'"


def rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | change) if name == "model.json" else data)
    return target


def test_a_model_file_has_only_json_and_plain_arrays(model):
    with np.load(model.path, allow_pickle=False) as archive:
        assert all(name.endswith(".json") or archive[name].dtype != object for name in archive.files)
    summary = versestore.load_model(model.path).summary
    assert summary == model.summary
    assert "known-0" in summary["poems"] and "tokeniser" in summary["taggers"]["tokens"]
    assert summary["features"]["lemma"] > 50


@pytest.mark.parametrize("threads", [1, 2])
def test_the_same_seed_gives_the_same_file_on_any_threads(store, model, tmp_path, threads):
    with threadpool_limits(threads):
        assert versestore.train(store, tmp_path / "again").path.read_bytes() == model.path.read_bytes()


def test_a_model_of_format_1_gives_its_best_guess_on_todays_annotation_and_asks_to_be_trained_again(examples, tmp_path):
    zipfile.ZipFile(Path(__file__).parents[1] / "formats" / "store1-model1.zip").extract("hands.model", tmp_path)
    rows = versestore.attribute(examples / "unknown", tmp_path / "hands.model").to_pylist()
    assert [row["author"] for row in rows] == ["Hand B", "Hand A", "Hand Z"]
    assert {(row["verdict"], row["log10_lr"]) for row in rows} == {("train again", None)}
    assert "Train it again" in rows[0]["note"]


def test_a_model_whose_spelling_keys_have_changed_gives_no_verdict(store, model, tmp_path):
    rows = versestore.attribute(
        store, rewritten(model.path, tmp_path / "old", {"spelling_keys": {"loue": "other"}}), where=BY_A
    )
    assert [rows[name][0].as_py() for name in ("author", "verdict")] == ["Poet A", "train again"]


def test_a_model_file_builds_only_safe_classes_and_touches_no_folder(store, tmp_path):
    saved = versestore.train(store, tmp_path / "model", model="svm", features="word:80").path
    folder, step = str(tmp_path / "pickles"), lambda name, path: {"tuple": [name, {"class": path, "settings": {}}]}
    steps = {"list": [step("scale", "sklearn.preprocessing.StandardScaler"), step("svm", "sklearn.svm.SVC")]}
    pipeline = {"class": "sklearn.pipeline.Pipeline", "settings": {"steps": steps, "memory": folder}}
    grid = {"estimator": pipeline, "param_grid": {"dict": [["memory", {"list": [folder]}]]}}
    for change in (
        {"classifier": {"class": "sklearn.model_selection.GridSearchCV", "settings": grid}},
        {"classifier": None, "model": "sklearn.linear_model.LogisticRegressionCV"},
    ):
        with pytest.raises(VersestoreError, match=r"Cannot load .*strange"):
            versestore.load_model(rewritten(saved, tmp_path / "strange", change))
    assert versestore.load_model(rewritten(saved, tmp_path / "piped", {"classifier": pipeline})).authors
    assert not Path(folder).exists()


@pytest.mark.parametrize(
    "classifier",
    [
        "svm",
        "delta",
        "cosine-delta",
        "sklearn.naive_bayes.GaussianNB",
        RandomForestClassifier(8, max_features=0.5),
        make_pipeline(PCA(5), LogisticRegression(class_weight="balanced")),
    ],
)
def test_any_classifier_gives_the_same_verdicts_after_saving(store, tmp_path, classifier):
    model = versestore.train(store, tmp_path / "model", model=classifier, features="word:80")
    rows = versestore.attribute(store, model, where="source_id LIKE 'by-%'")
    assert rows["author"].to_pylist() == ["Poet A", "Poet B"]
    assert versestore.attribute(store, model.path, where="source_id LIKE 'by-%'").equals(rows)
    assert versestore.explain(store, model, "by-a").num_rows


def test_a_class_of_ones_own_works_but_is_not_saved(store, tmp_path):
    class Mine(LogisticRegression):
        pass

    with pytest.raises(VersestoreError, match="known to be safe"):
        versestore.train(store, tmp_path / "model", model=Mine())
    assert not (tmp_path / "model").exists()
    model = versestore.train(store, model=Mine(), features="word:80")
    assert versestore.attribute(store, model)["author"][0].as_py() == "Poet A"


@pytest.mark.parametrize("name", ["svn", "collections.Counter", "sklearn.svm.Nothing", "sklearn.decomposition.PCA"])
def test_a_wrong_model_name_is_refused(store, name):
    with pytest.raises(VersestoreError, match=name):
        versestore.train(store, model=name)


def test_a_bad_model_file_is_refused(store, model, tmp_path):
    (tmp_path / "cut").write_bytes(model.path.read_bytes()[:5000])
    foreign = {"classifier": {"class": "collections.Counter", "settings": {}}}
    for path, message in {
        tmp_path / "absent": "There is no model",
        tmp_path / "cut": "damaged",
        store: "not a versestore model",
        rewritten(model.path, tmp_path / "newer", {"format": 99}): "format 99",
        rewritten(model.path, tmp_path / "uneven", {"authors": ["Poet A"]}): "damaged",
        rewritten(model.path, tmp_path / "foreign", foreign): "cannot hold collections.Counter",
    }.items():
        with pytest.raises(VersestoreError, match=message):
            versestore.attribute(store, path)


def test_a_model_overwrites_no_store_or_input(store):
    for target in (store, store.with_name("poems.jsonl")):
        with pytest.raises(VersestoreError, match="will not be overwritten"):
            versestore.train(store, target)


def test_annotation_that_does_not_match_is_refused(store, model, verse, tmp_path, tokenised, make_store):
    other = shutil.copy(store, tmp_path / "other.duckdb")
    versestore.sql(other, "UPDATE _runs SET version = 'newer' WHERE tagger = 'tokeniser'", write=True)
    assert versestore.attribute(other, model, where=BY_A)["verdict"].to_pylist() == ["attributed"]
    versestore.sql(other, "UPDATE _runs SET tagger = 'splitter' WHERE tagger = 'tokeniser'", write=True)
    with pytest.raises(VersestoreError, match=r"does not match.*splitter"):
        versestore.attribute(other, model)
    with pytest.raises(VersestoreError, match="versestore annotate"):
        versestore.attribute(make_store(verse("A", 100), annotate=False, name="bare"), model)
    own = tokenised([{"text": verse("A", 100, 20)}])
    with pytest.raises(VersestoreError, match="--retag"):
        versestore.attribute(own, model)
    assert versestore.attribute(own, model, retag=True)["author"].to_pylist() == ["Poet A"]


def test_files_are_annotated_with_the_settings_of_the_model_s_taggers(poems, verse, make_store, tmp_path):
    store, file = make_store(*poems("AB", 4), annotate=False), tmp_path / "found.txt"
    versestore.annotate(store, settings={"accentual.delivery": "speech"})
    file.write_text(verse("A", 100))
    model = versestore.train(store, features="word_rhythms,word")
    assert versestore.attribute(file, model)["author"].to_pylist() == ["Poet A"]


def test_a_changed_family_is_refused(store, tmp_path):
    copy, family = shutil.copy(store, tmp_path / "copy.duckdb"), tmp_path / "opening.sql"
    family.write_text("SELECT poem_id, line_no, left(text, 3) AS feature FROM lines")
    versestore.add_family(copy, family)
    model = versestore.train(copy, features="opening")
    family.write_text("SELECT poem_id, line_no, left(text, 4) AS feature FROM lines")
    versestore.add_family(copy, family)
    with pytest.raises(VersestoreError, match="opening has changed"):
        versestore.attribute(copy, model)


def test_candidates_from_different_taggers_are_compared_on_a_common_one(poems, verse, make_store):
    known = poems("AB")
    for poem in known[:10]:  # a corpus that gives every line one lemma, which would tell Poet A at once
        lines = poem["text"].split("\n")
        poem["annotation"] = {"forms": [[line] for line in lines], "lemmas": [["giveaway"]] * len(lines)}
    store = make_store(*known, verse("A", 100, 20))
    model = versestore.train(store, features="lemma")
    assert "different sources" in model.notes[0]
    assert "giveaway" not in model.reading.chosen.features["feature"].to_pylist()
    assert versestore.attribute(store, model)["author"].to_pylist() == ["Poet A"]
