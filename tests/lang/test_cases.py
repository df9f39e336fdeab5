"""Runs each folder's `cases.toml`."""

import re
import tomllib
from pathlib import Path

import pytest

from versestore.plugin import find_language
from versestore_plugins.engines.espeak.words import pronounce
from versestore_plugins.sounds.phonemes import syllables

CASES = {
    path.parent.name: tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("*/cases.toml")
}


def having(key):
    return sorted(lang for lang in CASES if key in CASES[lang])


def pairs(key):
    return [(lang, *item.split("=")) for lang in having(key) for item in CASES[lang][key].split()]


@pytest.mark.parametrize(("lang", "word", "phonemes"), pairs("phonemes"))
def test_phonemes(lang, word, phonemes):
    assert pronounce([word], lang)[0].replace(" ", "") == phonemes


@pytest.mark.parametrize(("lang", "word", "digits"), pairs("stresses"))
def test_syllables_and_stress(lang, word, digits):
    assert "".join("01"[syllable.stress == 1] for syllable in syllables(pronounce([word], lang)[0])) == digits


@pytest.mark.parametrize(("lang", "old", "new"), pairs("old_spellings"))
def test_an_old_spelling_sounds_like_the_modern_one(lang, old, new):
    assert pronounce([old], lang) == pronounce([new], lang)


@pytest.mark.parametrize("lang", having("early_printing"))
def test_an_early_printing_is_read_as_a_modern_edition(tagged, lang):
    texts = CASES[lang]["early_printing"], CASES[lang]["modern_edition"]
    old, modern = (tagged(lang, text, layers=("stress", "pos")) for text in texts)
    for column in ("lemmas", "upos", "phonemes", "stress", "metre"):
        assert [row[column] for row in old] == [row[column] for row in modern]
    old, modern = (find_language(lang).spelling_keys(re.findall(r"[^\s,.;]+", text)) for text in texts)
    assert old == modern


@pytest.mark.parametrize("lang", having("verse"))
def test_the_taggers_get_no_worse(tagged, lang):
    """The labels are what a reader would give, so some are not ours: `misses` says how many."""
    poems = [[line.split(" | ") for line in poem.strip().split("\n")] for poem in CASES[lang]["verse"].split("---")]
    rows = tagged(lang, *("\n".join(line[0] for line in poem) for poem in poems), layers=("stress", "pos"))
    wrong = {"stress": [], "metre": [], "upos": [], "lemma": []}
    for row, (text, stress, metre, labels) in zip(rows, (x for poem in poems for x in poem if x[0]), strict=True):
        found = [("stress", row["stress"], stress), ("metre", row["metre"], metre)]
        words = [word for word in zip(row["upos"], row["lemmas"], strict=True) if word[0] != "PUNCT"]
        for word, label in zip(words, labels.split(), strict=True):
            found += zip(("upos", "lemma"), word, label.split(":"), strict=True)
        for column, ours, truth in found:
            wrong[column] += [f"{ours} for {truth}: {text}"] * (ours != truth)
    allowed = CASES[lang].get("misses", {})
    assert not any(len(found) > allowed.get(column, 0) for column, found in wrong.items()), str(wrong)


@pytest.mark.parametrize(
    ("lang", "words"),
    [("en", "the thee hath has ye you I of off on one is yes it yet them 'em"), ("de", "in ihn im ihm den denn")],
)
def test_words_that_tell_authors_apart_keep_their_own_keys(lang, words):
    assert len(set(find_language(lang).spelling_keys(words.split()))) == len(words.split())
