import json
import os
import sys
from pathlib import Path

import pyarrow as pa
import pytest

import versestore
from versestore.plugin import Context, VersestoreError
from versestore_plugins.engines.morphology.treetagger import TreeTagger

TAGGER = TreeTagger()
LEXICONS = {
    "english": {"The": ["DT", "the"], "cats": ["NNS", "cat"], "were": ["VBD", "be"], "o'er": ["IN", "over"]},
    "german-utf8": {"fällt": ["VVFIN", "fallen|fällen"]},
    "czech": {"státy": ["NNIP1-----A----", "stát-1_^(útvar)"], "jsou": ["VB-P---3P-AA---", "být"]},
    "spanish": {"canta": ["VLfin", "cantar"]},
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "tree tagger"
    (home / "bin").mkdir(parents=True)
    (home / "lib").mkdir()
    script = Path(__file__).with_name("tree_tagger_stand_in.py")
    (home / "bin/tree-tagger").write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n')
    (home / "bin/tree-tagger").chmod(0o755)
    for name, lexicon in LEXICONS.items():
        (home / f"lib/{name}.par").write_text(json.dumps(lexicon))
    monkeypatch.setenv("TAGDIR", str(home))
    return home


def test_one_option_chooses_treetagger_for_a_store(home, make_store, labels):
    store = make_store("The cats were o’er\n12 snorbles,")
    versestore.annotate(store, taggers=["treetagger"])
    found = labels(store)
    assert [found[form] for form in ("cats", "were", "o’er")] == [
        ("NOUN", "NNS", "cat"),
        ("AUX", "VBD", "be"),
        ("ADP", "IN", "over"),
    ]
    assert [found[form][2] for form in ("12", "snorbles", ",")] == ["12", "snorbles", ","]


@pytest.mark.parametrize(
    ("lang", "form", "upos", "lemma"),
    [
        ("cs", "státy", "NOUN", "stát"),
        ("cs", "jsou", "AUX", "být"),
        ("de", "fällt", "VERB", "fallen"),
        ("es", "canta", "VERB", "cantar"),
    ],
)
def test_native_tags_become_universal(home, tag, lang, form, upos, lemma):
    (token,) = tag(TAGGER, lang, "", form)[1]
    assert (token["upos"], token["lemmas"]) == (upos, lemma)


def test_english_clitics_are_sent_apart(home, tag):
    lexicon = {"do": ["VVP", "do"], "man": ["NN", "man"], "he": ["PP", "he"], "loved": ["VVD", "love"]}
    (home / "lib/english.par").write_text(json.dumps(lexicon | {"cats": ["NNS", "cat"]}))
    (tokens,) = tag(TAGGER, "en", "don’t man's he'd lov'd cats' cats")
    assert [token["lemmas"] for token in tokens] == ["do", "man", "he", "love", "cat", "cat"]
    assert [token["upos"] for token in tokens] == ["VERB", "NOUN", "PRON", "VERB", "NOUN", "NOUN"]


def test_the_bnc_s_tags_are_mapped_and_unknown_ones_refused(home, tag):
    words = ["in", "the", "old", "barn", "is", "."]
    for name, tags in {"bnc": "PRP AT0 AJ0 NN1 VBZ PUN", "odd": "a b c d e f"}.items():
        lexicon = {word: [own, word] for word, own in zip(words, tags.split(), strict=True)}
        (home / name).write_text(json.dumps(lexicon))
    whole, short = tag(TAGGER, "en", " ".join(words), "in", parameters=str(home / "bnc"))
    assert [token["upos"] for token in whole + short] == ["ADP", "DET", "ADJ", "NOUN", "AUX", "PUNCT", "ADP"]
    with pytest.raises(VersestoreError, match="tag set that is not known: a, b"):
        tag(TAGGER, "en", " ".join(words), parameters=str(home / "odd"))


def test_a_corpus_token_cannot_upset_the_alignment(home):
    lines = pa.table({"poem_id": [1], "forms": [["<del>", "<ttpw:end-text />", "a\tb\nc", "", "cats"]]})
    lemmas = TAGGER.tag(lines, Context("en", TAGGER.configure("en", {})))["lemmas"][0].as_py()
    assert (len(lemmas), lemmas[0], lemmas[-1]) == (5, "del", "cat")


def test_a_file_in_the_working_folder_is_not_taken_for_the_parameters(home, tag, tmp_path, monkeypatch):
    (tmp_path / "english.par").write_text("{}")
    monkeypatch.chdir(tmp_path)
    assert tag(TAGGER, "en", "cats")[0][0]["lemmas"] == "cat"


@pytest.mark.parametrize(("word", "timeout", "cause"), [("HANG", 0.5, "no answer in 0.5 s"), ("CRASH", 20, "status 3")])
def test_a_hang_or_a_crash_is_reported_and_survived(home, tag, word, timeout, cause):
    context = Context("en", TAGGER.configure("en", {}) | {"timeout": timeout})
    with pytest.raises(VersestoreError, match=cause):
        TAGGER.tag(pa.table({"poem_id": [1], "forms": [[word]]}), context)
    assert tag(TAGGER, "en", "cats")[0][0]["lemmas"] == "cat"


def test_a_faulty_installation_is_explained(home, monkeypatch):
    (home / "lib/english.par").write_text("damaged")
    with pytest.raises(VersestoreError, match=r"english\.par: it stopped with status 1"):
        TAGGER.configure("en", {})
    (home / "lib/czech.par").unlink()
    with pytest.raises(VersestoreError, match=r"czech\.par does not exist"):
        TAGGER.configure("cs", {})
    with pytest.raises(VersestoreError, match="seconds above 0"):
        TAGGER.configure("de", {"timeout": "soon"})
    (home / "bin/tree-tagger").unlink()
    assert "no bin/tree-tagger" in TAGGER.unavailable()
    monkeypatch.delenv("TAGDIR")
    assert "TAGDIR is not set" in TAGGER.unavailable()


@pytest.mark.skipif(not os.environ.get("TAGDIR"), reason="TAGDIR does not name a real TreeTagger")
def test_the_real_treetagger(tag):
    (tokens,) = tag(TAGGER, "en", "The cats were sleeping.")
    assert [token["lemmas"] for token in tokens] == ["the", "cat", "be", "sleep", "."]
    assert [token["upos"] for token in tokens] == ["DET", "NOUN", "AUX", "VERB", "PUNCT"]
