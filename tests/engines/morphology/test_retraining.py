import json

import pytest

import versestore
from versestore import VersestoreError
from versestore.annotation.retraining.examples import read_conllu

POEM = "The miller keeps a snorble in the barn,\nAnd every snorble sleeps beside the door."


def conllu(*sentences):
    """From words written as form/lemma/UPOS."""
    rows = [
        [f"{number}\t" + word.replace("/", "\t") + "\t_" * 6 for number, word in enumerate(sentence.split(), 1)]
        for sentence in sentences
    ]
    return "".join("# a comment\n" + "\n".join(sentence) + "\n\n" for sentence in rows)


PORTUGUESE = conllu("O/o/DET gato/gato/NOUN dorme/dormir/VERB", "Os/o/DET cães/cão/NOUN cantam/cantar/VERB")


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "mine.conllu"
    path.write_text(conllu("A/a/DET snorble/snorb/X sleeps/sleep/VERB ././PUNCT"), encoding="utf-8")
    return path


def test_a_few_corrections_are_learnt_and_the_rest_stays(make_store, labels, tmp_path):
    store, other = make_store(POEM), make_store(POEM + "\nWe saw the cats.", name="other")
    before = labels(other)
    for line_no in (1, 2):
        versestore.correct(store, "p1", line_no, "pos", "PROPN", token="snorble")
    versestore.correct(store, "p1", 1, "lemma", "byre", token="barn")
    scores = versestore.retrain(store, tmp_path / "model").to_pylist()
    assert [(row["words"], row["accuracy_before"], row["accuracy_after"]) for row in scores] == [(2, 0, 1), (1, 0, 1)]
    versestore.annotate(other, settings={"linear.model": str(tmp_path / "model")})
    assert labels(other) == before | {"snorble": ("PROPN", None, "Snorble"), "barn": ("NOUN", None, "byre")}

    (tmp_path / "model").unlink()
    with pytest.raises(VersestoreError, match="model is gone"):
        versestore.annotate(other)
    versestore.annotate(other, settings={"linear.model": ""})
    assert labels(other) == before


def test_a_correction_of_an_old_spelling_is_learnt(make_store, labels, tmp_path):
    store, other = (make_store("They giue the miller bread", name=name) for name in ("own", "other"))
    versestore.correct(store, "p1", 1, "lemma", "gift", token="giue")
    versestore.retrain(store, tmp_path / "model")
    versestore.annotate(other, settings={"linear.model": str(tmp_path / "model")})
    assert labels(other)["giue"][2] == "gift"


def test_a_store_with_only_the_taggers_own_labels_teaches_nothing(make_store, tmp_path):
    with pytest.raises(VersestoreError, match="nothing to learn from"):
        versestore.retrain(make_store(POEM), tmp_path / "model")


def test_the_command_learns_from_conllu(cli, treebank, tmp_path):
    done = cli("retrain", treebank, "--lang", "en", "--out", tmp_path / "m", "--test", treebank, "--format", "json")
    rows = json.loads(done.stdout)
    assert [row["data"] for row in rows] == ["training", "training", "test", "test"]
    assert all(row["accuracy_before"] < row["accuracy_after"] == 1 for row in rows)
    assert "--set linear.model=" in done.stderr


def test_a_language_without_a_model_gains_parts_of_speech(make_store, labels, tmp_path):
    (tmp_path / "pt.conllu").write_text(PORTUGUESE, encoding="utf-8")
    versestore.retrain(tmp_path / "pt.conllu", tmp_path / "model", lang="pt")
    store = make_store("O gato dorme", lang="pt")
    assert labels(store)["dorme"] == (None, None, "dormir")
    versestore.annotate(store, taggers=["retrained"], settings={"retrained.model": str(tmp_path / "model")})
    assert labels(store)["dorme"] == ("VERB", None, "dormir")


def test_mistakes_are_refused_and_lose_nothing(treebank, tmp_path):
    text = treebank.read_text()
    with pytest.raises(VersestoreError, match="will not be overwritten"):
        versestore.retrain(treebank, treebank, lang="en")
    with pytest.raises(VersestoreError, match="--lang"):
        versestore.retrain(treebank, tmp_path / "model")
    with pytest.raises(VersestoreError, match=r"Cannot read .*absent"):
        versestore.retrain(tmp_path / "absent", tmp_path / "model", lang="en")
    assert treebank.read_text() == text


def test_fused_words_are_one_token_and_empty_nodes_none(tmp_path):
    rows = ["1-2 Im _ _", "1 In in ADP", "2 dem der DET", "2.1 ist sein AUX", "3 Tal _ NOUN", "", "1 Ja ja INTJ"]
    (tmp_path / "a").write_text("\n".join(rows).replace(" ", "\t"))
    assert read_conllu(tmp_path / "a").to_pylist() == [
        {"poem_id": 0, "forms": ["Im", "Tal"], "upos": ["ADP", "NOUN"], "lemmas": ["in", None]},
        {"poem_id": 1, "forms": ["Ja"], "upos": ["INTJ"], "lemmas": ["ja"]},
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_conllu_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "clean").write_text(PORTUGUESE, encoding="utf-8")
    (tmp_path / "saved").write_text(PORTUGUESE.rstrip(), encoding=encoding, newline="\r\n")
    assert read_conllu(tmp_path / "saved") == read_conllu(tmp_path / "clean")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no sentences"),
        ("\n1 cat cat NOUN", "line 2 is not a CoNLL-U word"),
        ("1\tcat\tcat\tNN", "sentence 1: 'NN'"),
    ],
)
def test_bad_conllu_names_the_line(tmp_path, text, cause):
    (tmp_path / "bad").write_text(text)
    with pytest.raises(VersestoreError, match=f"bad.*{cause}"):
        read_conllu(tmp_path / "bad")
