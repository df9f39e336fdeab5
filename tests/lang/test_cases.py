"""Runs each folder's `cases.toml`."""

import re
import tomllib
from collections import Counter
from itertools import groupby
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


def scheme(rows):
    groups = list(dict.fromkeys(row["rhyme_group"] for row in rows if row["rhyme_group"] is not None))
    return "".join("-" if row["rhyme_group"] is None else chr(65 + groups.index(row["rhyme_group"])) for row in rows)


def judged(tagged, lang):
    """Each label of a language's verse: its column, our value, the right value, and the line."""
    cases = CASES[lang]
    poems = [[line.split(" | ") for line in poem.strip().split("\n")] for poem in cases["verse"].split("---")]
    texts = ("\n".join(line[0] for line in poem) for poem in poems)
    rows = tagged(lang, *texts, layers=("stress", "pos", "rhyme", "pauses", "forms"))
    lines = (line for poem in poems for line in poem if line[0])
    for row, (text, stress, metre, labels), pause in zip(rows, lines, cases["pauses"].split(), strict=True):
        yield "stress", row["stress"], stress, text
        yield "confidence", row["confidence"] >= cases.get("least_confidence", 0), True, text
        yield "metre", row["metre"], metre, text
        yield "pause", f"{row['caesura'] or ''}{'>' * row['run_on']}" or "-", pause, text
        words = [word for word in zip(row["upos"], row["lemmas"], strict=True) if word[0] != "PUNCT"]
        for word, label in zip(words, labels.split(), strict=True):
            yield from zip(("upos", "lemma"), word, label.split(":"), (text, text), strict=True)
    by_poem = [list(own) for _, own in groupby(rows, lambda row: row["poem_id"])]
    for own, rhymes, form in zip(by_poem, cases["rhymes"].split(), cases["forms"].split(), strict=True):
        yield "rhyme", scheme(own), rhymes, own[0]["text"]
        yield "form", own[0]["form"] or "-", form, own[0]["text"]
    marked = cases["homographs"].strip()
    rows = tagged(lang, re.sub("/[A-Z]+", "", marked), layers=("pos",))
    for row, line in zip(rows, marked.split("\n"), strict=True):
        words = zip(row["forms"], row["upos"], strict=True)
        for form, truth in re.findall(r"(\w+)/([A-Z]+)", line):
            yield "homograph", next(upos for own, upos in words if own == form), truth, f"{form} in {row['text']}"


@pytest.mark.parametrize("lang", sorted(CASES))
def test_the_taggers_get_no_worse(tagged, lang):
    """The labels are what a reader would give, so some are not ours: `misses` says how many."""
    wrong = [found for found in judged(tagged, lang) if found[1] != found[2]]
    assert Counter(column for column, *_ in wrong) <= Counter(CASES[lang].get("misses", {})), str(wrong)


@pytest.mark.parametrize(
    ("lang", "words"),
    [("en", "the thee hath has ye you I of off on one is yes it yet them 'em"), ("de", "in ihn im ihm den denn")],
)
def test_words_that_tell_authors_apart_keep_their_own_keys(lang, words):
    assert len(set(find_language(lang).spelling_keys(words.split()))) == len(words.split())
