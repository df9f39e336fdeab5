"""An early printing is annotated as a modern edition is. The verse is model-written."""

import re

import pytest

from versestore.plugin import find_language

EDITIONS = {
    "cs": (
        "Její oči svítí v jitru,\njako hvězdy nad vodou,\nvítr jí dnes zpívá píseň,\nkdyž jde sama zahradou.",
        "Gegj oči swjtj w gitru,\ngako hwězdy nad wodau,\nwjtr gj dnes zpjwá pjseň,\nkdyž gde sama zahradau.",
    ),
    "de": (
        "Und seine Tränen fallen auf das Tal,\nDie große Liebe zieret ihr das Herz,\nDass keine Not zu tragen sei.",
        "Vnd ſeyne Thraͤnen fallen auff das Thal,\nDie grosse Liebe ziret jhr das Hertz,\nDaß keyne Noth zu tragen sey.",
    ),
    "en": (
        "I'll give my love the joyful news of heaven,\nAnd he will be upon the commons soon;\n"
        "Her beauty and her kindness make us think\nThat we do live to serve the fair young moon.",
        "Ile giue my loue the ioyfull newes of heauen,\nAnd hee vvill bee vpon the cōmons ſoone;\n"
        "Her beautie and her kindnesse make vs thinke\nThat wee doe liue to serue the faire yong moone.",
    ),
    "es": (
        "Cuando la dulce aurora se levanta\ndeja mi corazón a la esperanza,\ny el aire que pasaba por la selva",
        "Quando la dulçe aurora se leuanta\ndexa mi coraçon á la esperança,\ny el ayre que passava por la selua",
    ),
}


@pytest.mark.parametrize("lang", EDITIONS)
def test_both_editions_get_the_same_annotation(tagged, lang):
    modern, old = (tagged(lang, text, layers=("stress", "pos")) for text in EDITIONS[lang])
    for column in ("lemmas", "upos", "phonemes", "stress", "metre"):
        assert [row[column] for row in old] == [row[column] for row in modern]


@pytest.mark.parametrize("lang", EDITIONS)
def test_both_editions_have_the_same_keys(lang):
    modern, old = (find_language(lang).spelling_keys(re.findall(r"[^\s,.;]+", text)) for text in EDITIONS[lang])
    assert old == modern


@pytest.mark.parametrize(
    ("lang", "words"),
    [("en", "the thee hath has ye you I of off on one is yes it yet them 'em"), ("de", "in ihn im ihm den denn")],
)
def test_words_that_tell_authors_apart_keep_their_own_keys(lang, words):
    assert len(set(find_language(lang).spelling_keys(words.split()))) == len(words.split())


def test_a_modern_poem_keeps_words_that_look_old(tagged):
    (row,) = tagged("en", "The bee and doe have found the ore", layers=["lemma"])
    assert {"bee", "doe", "ore"} <= set(row["lemmas"])
