import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore.plugin import UPOS, VersestoreError, find_language
from versestore_plugins.engines.morphology.linear import Linear
from versestore_plugins.engines.morphology.weights import WIDTH, TagWeights

LINEAR = Linear()

# Model-written verse.
VERSE = {
    "en": "'Tis thou that lovest the heav'ns o'er the mill;\nThy brother hath walk'd where the leaves lie still.\n"
    "He leaves us, and doesn't “return”.",
    "de": "Die Hertzen seyn bey dir im Thal,\nVnd ich hab' den ew'gen Mond geseh'n.\nSchöne Lieder sang der Müller.",
    "es": "Quando los cavallos beben del río,\nquiero dezir que la luna es hermosa\ny no puedo mirarla.",
    "cs": "Nevím, kde byly naše staré lodě,\nten dopis je napsán a leží v Praze.",
}
EXPECTED = {
    "en": "thou/PRON/thou lovest/VERB/love heav'ns/NOUN/heaven o'er/ADP/over Thy/PRON/thy hath/AUX/have "
    "walk'd/VERB/walk leaves/NOUN/leaf leaves/VERB/leave doesn't/AUX/do ;/PUNCT/;",
    "de": "Hertzen/NOUN/Herz bey/ADP/bei im/ADP/in Thal/NOUN/Tal Vnd/CCONJ/und ew'gen/ADJ/ewig geseh'n/VERB/sehen "
    "Schöne/ADJ/schön Lieder/NOUN/Lied sang/VERB/singen",
    "es": "cavallos/NOUN/caballo beben/VERB/beber del/ADP/de dezir/VERB/decir hermosa/ADJ/hermoso mirarla/VERB/mirar",
    "cs": "Nevím/VERB/vědět byly/AUX/být naše/DET/můj lodě/NOUN/loď napsán/ADJ/napsaný Praze/PROPN/Praha",
}


def without_forms(tokens):
    return [(token["upos"], token["lemmas"]) for token in tokens]


@pytest.mark.parametrize("lang", VERSE)
def test_old_and_elided_verse(tag, lang):
    (tokens,) = tag(LINEAR, lang, VERSE[lang])
    assert set(EXPECTED[lang].split()) <= {"{forms}/{upos}/{lemmas}".format_map(token) for token in tokens}


@pytest.mark.parametrize("lang", VERSE)
def test_typography_changes_nothing(tag, lang):
    text = VERSE[lang]
    variants = [text.replace("'", mark) for mark in "’‘`´ʼ"]
    variants += [unicodedata.normalize("NFD", text), text.replace("“", '"').replace("”", '"'), text.replace("s", "ſ")]
    plain, *others = tag(LINEAR, lang, text, *variants)
    assert all(without_forms(other) == without_forms(plain) for other in others)


@given(st.lists(st.text(max_size=30) | st.text("thes '-.I\n1", max_size=30), min_size=1, max_size=4))
def test_any_text_is_labelled_whatever_its_batch(tag, poems):
    together = tag(LINEAR, "en", *poems)
    assert together == [tag(LINEAR, "en", poem)[0] for poem in poems]
    assert all(token["upos"] in UPOS and token["lemmas"] for tokens in together for token in tokens)


def test_a_very_long_token_is_its_own_lemma(tag):
    assert tag(LINEAR, "en", "la" * 50_000)[0][0]["lemmas"] == "la" * 50_000


def test_other_languages_get_lemmata_where_simplemma_has_them(tag):
    assert [LINEAR.layers(lang) for lang in ("de", "uk", "ja")] == [("pos", "lemma"), ("lemma",), ()]
    assert [token["lemmas"] for token in tag(LINEAR, "uk", "Кішки спали.")[0]] == ["кішка", "спати", "."]


@given(st.dictionaries(st.integers(0, 9_000) | st.integers(0, 2**32 - 2), st.integers(-127, 127), max_size=40))
def test_weights_find_exactly_their_keys(table):
    rows = np.repeat(np.array(list(table.values()), int)[:, None], WIDTH, axis=1)
    weights = TagWeights.of(np.array(list(table), np.uint32), rows)
    asked = [*table, *(key + 1 for key in table), 0, 2**32 - 1]
    assert weights.scores(np.array([asked], np.uint32))[:, 0].tolist() == [table.get(key, 0) for key in asked]


@pytest.mark.parametrize("lang", VERSE)
def test_models_are_small_and_hold_no_pickle(lang):
    assert find_language(lang).model("morphology").stat().st_size <= 5_000_000
    with np.load(find_language(lang).model("morphology"), allow_pickle=False) as archive:
        assert all(archive[name].dtype.kind in "iu" for name in archive)


@pytest.mark.parametrize(
    "content", [b"", b"a poem", find_language("es").model("morphology").read_bytes()[:5000]], ids=len
)
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    (tmp_path / "mine").write_bytes(content)
    with pytest.raises(VersestoreError, match="mine is not a model"):
        LINEAR.configure("es", {"model": str(tmp_path / "mine")})


def test_a_model_serves_its_own_language_alone(caplog):
    assert LINEAR.configure("en", {"model": str(find_language("es").model("morphology"))}) == {}
    assert "is a model for es, and is not used for en" in caplog.text
