import os
from importlib.util import find_spec
from pathlib import Path

import pytest

import versestore
from versestore.plugin import VersestoreError
from versestore_plugins.engines.morphology.spacy_tagger import Spacy


def pipeline(name):
    if find_spec(name):
        return name
    folder = Path(os.environ.get("VERSESTORE_SPACY_MODELS", "")) / name
    if not folder.is_dir():
        pytest.skip(f"{name} is neither installed nor in the folder VERSESTORE_SPACY_MODELS")
    return str(folder)


def test_one_option_chooses_spacy_for_a_store(make_store, labels):
    store = make_store("Die Kinder sangen im Garten,\nUnd der Müller schlief.", lang="de")
    versestore.annotate(store, taggers=["spacy"], settings={"spacy.model": pipeline("de_core_news_sm")})
    found = labels(store)
    assert (found["Kinder"], found[","]) == (("NOUN", "NN", "Kind"), ("PUNCT", "$,", ","))
    (source,) = versestore.sql(store, "SELECT tagger, model FROM sources WHERE layer = 'pos'").to_pylist()
    assert source["tagger"] == "spacy"
    assert source["model"].startswith("de_core_news_sm-")


def test_labels_stay_on_the_stores_tokens(tag):
    poems = ["The wind-swept millers don’t sleep\n\nO'er their wheels.", "", "The cats sleep.\n" * 600]
    first, empty, long = tag(Spacy(), "en", *poems, model=pipeline("en_core_web_sm"))
    lemmas = {token["forms"]: token["lemmas"] for token in first}
    assert (lemmas["don’t"], lemmas["sleep"], lemmas["wheels"]) == ("do", "sleep", "wheel")
    assert (empty, len(long), long[-3]["xpos"]) == ([], 2400, "NNS")


def test_a_missing_pipeline_is_named(tmp_path):
    with pytest.raises(VersestoreError, match="no spaCy pipeline for cy"):
        Spacy().configure("cy", {})
    with pytest.raises(VersestoreError, match="neither an installed spaCy pipeline"):
        Spacy().configure("en", {"model": str(tmp_path)})


def test_a_pipeline_of_another_language_is_not_used():
    with pytest.raises(VersestoreError, match="is for en"):
        Spacy().configure("cy", {"model": pipeline("en_core_web_sm")})


def test_a_parse_is_a_layer_like_any_other(make_store):
    store = make_store("The miller's children\nDon't sleep.\n\nDogs bark.", "Rain falls.")
    settings = {"spacy-parser.model": pipeline("en_core_web_sm")}
    versestore.annotate(store, taggers=["spacy-parser"], settings=settings)
    versestore.correct(store, "p2", 1, "parse", "subject", token="Rain")
    rows = versestore.sql(
        store,
        """
        SELECT t.form, t.deprel, h.form AS head FROM tokens t
        LEFT JOIN tokens h ON (h.poem_id, h.line_no, h.token_no) = (t.poem_id, t.head_line, t.head)
    """,
    )
    found = {row["form"]: (row["deprel"], row["head"]) for row in rows.to_pylist()}
    assert (found["children"], found["sleep"]) == (("nsubj", "sleep"), ("ROOT", None))
    assert (found["miller's"], found["Rain"]) == (("poss", "children"), ("subject", "falls"))
