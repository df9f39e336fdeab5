"""Any analysis can be saved to a study file and replayed."""

import shutil

import pytest

import versestore
from versestore import VersestoreError
from versestore.studies.files import read_study


def test_a_study_grows_command_by_command_and_replays_without_its_model(store, command, tmp_path, caplog):
    study, words, model = tmp_path / "study.toml", ["--features", "word:50"], tmp_path / "poets.model"
    lines = [
        ["train", store, "--out", model, *words],
        *([name, store, "--model", model] for name in ("attribute", "verify", "explain", "rolling")),
        ["evaluate", store, *words, "--model", "delta"],
        ["report", store, *words, "--model", "delta", "--out", tmp_path / "report.html"],
        ["explore", "curve", store, *words, "--model", "delta", "--length", 12],
        ["explore", "dendrogram", store, "--by", "work", "--distance", "eder"],
        ["explore", "consensus", store, "--sizes", "20,40"],
        ["explore", "pca", store],
        ["explore", "zeta", store, "Poet A"],
    ]
    for line in lines:
        command(*line, "--save", study)
    model.unlink()
    assert str(tmp_path) not in study.read_text()
    caplog.set_level("INFO")
    results = versestore.replay(study, store, tmp_path / "out")
    assert len(results) == caplog.text.count("gives the same result") == len(lines)
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert {"attribute.rows.csv", "rolling.svg", "dendrogram.nwk", "report.replayed.html"} < written
    assert list(versestore.replay(study, store, only=["rolling"])) == ["train-poets", "rolling"]


def test_a_replay_finds_the_model_beside_the_study_and_says_what_has_changed(store, model, command, tmp_path, caplog):
    folder = tmp_path / "first"
    folder.mkdir()
    command("attribute", store, "--model", shutil.copy(model.path, folder), "--save", folder / "study.toml")
    other = shutil.copy(store, tmp_path)
    versestore.remove_poems(other, "source_id = 'by-a'")
    versestore.replay(folder.rename(tmp_path / "moved") / "study.toml", other)
    assert "does NOT give the result that was saved: the store has other poems" in caplog.text


def test_saving_replaces_its_own_entry_and_keeps_the_rest_as_typed(tmp_path):
    study = tmp_path / "study.toml"
    study.write_text('[[experiments]]\nkind = "pca"\n[[experiments]]\nkind = "periods"  # mine\n')
    versestore.save_experiment(study, "pca", {"by": "work"})
    assert [one.settings[""] for one in read_study(study)] == [{"by": "work"}, {}] and "# mine" in study.read_text()
    study.write_text("Notes")
    with pytest.raises(VersestoreError, match="as a study file"):
        versestore.save_experiment(study, "pca", {})
    assert study.read_text() == "Notes"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('kind = "train"\nout = "elsewhere.model"', "no setting 'out'"),
        ('kind = "evaluate"\nscheduler = "somewhere"', "no setting 'scheduler'"),
        ('kind = "pca"\nstore = "other.duckdb"', "no setting 'store'"),
        ('kind = "remove_poems"', "no kind"),
        ('kind = "evaluate"\nmodel = { class = "Pipeline" }', "model is wrong"),
        ('kind = "train"\nmodel = "collections.Counter"', "There is no model"),
        ('kind = "attribute"\nmodel = "/poets.model"', "own folder"),
        ('kind = "pca"\nwhere = "title IN (SELECT content FROM read_text(\'study.toml\'))"', "outside the store"),
    ],
)
def test_a_strangers_study_reaches_nothing_but_the_store(store, tmp_path, monkeypatch, entry, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(f"[[experiments]]\n{entry}")
    with pytest.raises(VersestoreError, match=cause):
        versestore.replay("study.toml", store)
    assert [path.name for path in tmp_path.iterdir()] == ["study.toml"]
