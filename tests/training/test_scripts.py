"""Each script rebuilds a model from a little model-written verse."""

import gc
import json
import os
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import versestore
from versestore.plugin import find_language
from versestore_plugins.engines.hashing import digest, load
from versestore_plugins.engines.morphology.model import MorphologyModel
from versestore_plugins.engines.training import Training

ROOT = Path(__file__).parents[2]
VERSE = {
    "cs": "Vítr běží přes pole,\nslunce svítí v údolí,\nděti sedí ve škole,\nnic už je tu nebolí.",
    "de": "Der Abend legt sich leise auf die Felder,\nDie Vögel ziehen müde in die Wälder,\n"
    "Verlassen steht am Wege eine Mühle,\nUnd aus dem Garten steigt die feuchte Kühle.",
    "en": "The morning opens slowly on the hill,\nAnd all the valley wakens into sound;\n"
    "A heron waits beside the broken mill,\nAnd yellow leaves forbear to touch the ground.",
    "es": "la aurora enciende el agua del estanque\ny cantan los pastores sus canciones\n"
    "había por los campos una fiesta\nlos campos y las torres de mi alma",
}
SENTENCE = "1\tPes\tpes\tNOUN\tNNMS1-----A----\n2\tspí\tspát\tVERB\tVB-S---3P-AA---\n3\t.\t.\tPUNCT\tZ:-------------\n"


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "training")

    def script(name, lang, store, *words):
        monkeypatch.setattr(sys, "argv", [name, lang, str(store), "--out", str(tmp_path), *map(str, words)])
        runpy.run_path(str(ROOT / "training" / f"{name}.py"), run_name="__main__")
        gc.enable()
        return tmp_path / f"{name}.npz"

    return script


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """The taggers' labels stand in for those of an annotated corpus."""
    folder = tmp_path_factory.mktemp("verse")
    poems = [{"lang": lang, "text": "\n\n".join([text] * (2 + n))} for lang, text in VERSE.items() for n in range(24)]
    (folder / "verse.jsonl").write_text("\n".join(map(json.dumps, poems)))
    versestore.ingest(folder / "verse.duckdb", [folder / "verse.jsonl"])
    versestore.annotate(folder / "verse.duckdb")
    return folder / "verse.duckdb"


@pytest.mark.parametrize(
    ("name", "lang"),
    [("accentual", "cs"), ("accentual", "en"), ("word_stress", "de"), ("syllabic", "es"), ("rhyme", "de")],
)
def test_a_script_learns_tables_like_the_shipped_ones(run, store, name, lang):
    learnt, shipped = load(run(name, lang, store)), load(find_language(lang).model(name))
    assert {key: table.shape for key, table in learnt.items()} == {key: table.shape for key, table in shipped.items()}
    assert any(table.any() for table in learnt.values())


@pytest.mark.filterwarnings("ignore:Got `batch_size`")
def test_the_general_rhyme_models(run, store, tmp_path):
    run("rhyme", "cs", store, "--general", store)
    assert load(tmp_path / "general.npz")["steps"].any()
    assert len(np.load(tmp_path / "scheme.npz")) == 6


@pytest.mark.parametrize("lang", ["cs", "de", "en"])
def test_morphology(run, store, tmp_path, lang):
    training: Training = find_language(lang).rules("training")
    for name in training.treebanks + training.further_treebanks:
        (tmp_path / f"{name}.conllu").write_text("\n".join([SENTENCE] * 8), encoding="utf-8")
    pipeline = Path(os.environ.get("VERSESTORE_SPACY_MODELS", "")) / "en_core_web_sm"
    teacher = ["--teacher", pipeline] * (lang == "en" and pipeline.is_dir())
    model = MorphologyModel.load(run("morphology", lang, store, "--treebanks", tmp_path, *teacher))
    tagged = model.tag(versestore.sql(store, "SELECT 1 AS poem_id, ['Pes', 'spí'] AS forms"))
    assert tagged["upos"].to_pylist() == [["NOUN", "VERB"]]


def test_spelling(run, store):
    model = np.load(run("spelling", "en", store))
    assert digest("heron") in model["words"] and model["counts"].min() > 1


def test_a_gold_poem_is_left_out_in_any_spelling(monkeypatch, store, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "training")
    read_lines = runpy.run_path(str(ROOT / "training" / "bare_text.py"))["read_lines"]
    (tmp_path / "gold.jsonl").write_text(json.dumps({"text": "The morning opens slowlie on the hill"}))
    assert len(read_lines("en", store, [])) > len(read_lines("en", store, [tmp_path / "gold.jsonl"])) == 0
