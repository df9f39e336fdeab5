from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore.plugin import APOSTROPHES, languages_with
from versestore_plugins.engines.espeak import EspeakTagger, words
from versestore_plugins.engines.espeak.words import pronounce
from versestore_plugins.engines.lexicon import entries_of
from versestore_plugins.sounds.phonemes import Syllable, is_nucleus, syllables, unmarked


def said(word, lang):
    return pronounce([word], lang)[0]


def pattern(word, lang):
    return "".join("01"[syllable.stress == 1] for syllable in syllables(said(word, lang)))


def test_apostrophe_style_case_and_composition_make_no_difference():
    forms = [f"heav{mark}n" for mark in APOSTROPHES] + ["HEAV'N", "Heav’n"]
    assert set(pronounce(forms, "en")) == {"h ˈɛ v n"}
    assert said("US", "en") == said("us", "en")
    assert said("scho\u0308n", "de") == said("schön", "de")


def test_every_token_keeps_its_place():
    found = pronounce(["for", "the", "*", "", "1616", "—", "&", "%"], "en")
    assert [phonemes is not None for phonemes in found] == [True, True, False, False, True, False, True, False]
    assert len(syllables(found[4])) > 3
    assert pronounce(["na", "poli"], "cs") == ["n ˈa", "p ˈo l i"]


def test_foreign_words_carry_no_flags_and_are_not_spelled_out():
    assert not any("(" in phonemes for phonemes in pronounce(["football", "weekend", "θάλασσα"], "fr"))
    assert pattern("θάλασσα", "de") == "100"
    assert pattern("небо", "en") == "10"


def test_other_languages():
    assert (pattern("amore", "it"), pattern("rzeka", "pl"), pattern("maison", "fr")) == ("010", "10", "01")
    assert (said("w", "pl"), said("в", "ru")) == ("v", "v")
    assert [bool(EspeakTagger().layers(lang)) for lang in ("pt-br", "no", "zh", "la", "xx")] == [True] * 4 + [False]


def test_threads_and_a_full_cache_change_nothing(monkeypatch):
    batches = [
        ([f"{start}{end}" for end in ("ando", "ella", "into")], lang)
        for start in "bdlm"
        for lang in languages_with("sounds")
    ]
    expected = [pronounce(*batch) for batch in batches]
    monkeypatch.setattr("versestore_plugins.engines.lexicon.MOST_WORDS", 0)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda batch: pronounce(*batch), batches)) == expected


def test_syllables_share_the_consonants_between_them():
    assert syllables("l ˈiː b ə") == [Syllable("l", "iː", "b", 1), Syllable("b", "ə", "", 0)]
    assert syllables(None) == syllables("v") == []
    assert [is_nucleus(item) for item in ("ˈaɪ", "r̩", "j", "r̝", "i̯")] == [True, True, False, False, False]


FORMS = st.lists(st.text(max_size=12) | st.text("aeiouyvjgndthlrsü'-", max_size=9), min_size=1, max_size=8)


@given(FORMS, st.sampled_from(["cs", "de", "en", "es", "it"]))
def test_any_word_is_well_formed_and_independent_of_its_batch(forms, lang):
    together = words._pronounce_new(entries_of(forms), lang).to_pylist()
    assert together == [words._pronounce_new(entries_of([form]), lang)[0].as_py() for form in forms]
    for phonemes in filter(None, together):
        assert all(unmarked(item) for item in phonemes.split(" "))


@pytest.mark.parametrize(
    ("lang", "word", "phonemes"),
    [
        ("de", "Eisenware", "ˈaɪ z ə n v ˌaː r ə"),
        ("de", "Spinneweben", "ʃ p ˈɪ n ə v ˌeː b ə n"),
        ("de", "vnder", "ˈʊ n d ə r"),
        ("de", "Software", "s ˈɒ f t w eə"),
        ("fr", "dos", "d ˈo"),
        ("fr", "bruns", "b ʁ ˈœ̃"),
        ("fr", "vécut", "v e k ˈy"),
        ("it", "saver", "s a v ˈe r"),
    ],
)
def test_only_a_loan_is_read_as_english(lang, word, phonemes):
    assert pronounce([word], lang) == [phonemes]
