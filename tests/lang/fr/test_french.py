"""The verse is model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import versestore
from versestore.plugin import find_language
from versestore_plugins.engines.tokens import split_lines


@pytest.mark.parametrize("apostrophe", "'’ʼ")
@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("L'ombre qu'il n'aime jusqu'au jour", "L' ombre qu' il n' aime jusqu' au jour"),
        ("aujourd'hui quelqu'un dit-il entr'ouvre", "aujourd'hui quelqu'un dit-il entr'ouvre"),
        ("l' origine d' un mot", "l' origine d' un mot"),
    ],
)
def test_an_elided_word_is_a_token(line, tokens, apostrophe):
    assert split_lines([line.replace("'", apostrophe)], "fr").to_pylist() == [tokens.replace("'", apostrophe).split()]


@pytest.mark.parametrize(
    ("line", "metre", "ending"),
    [
        ("la belle amie", "S4", "f"),
        ("les belles amies", "S5", "f"),
        ("la belle haine", "S4", "f"),
        ("la belle histoire", "S4", "f"),
        ("chante l'amour", "S4", "m"),
        ("ils chantent encor", "S5", "m"),
        ("la vie est là", "S4", "m"),
        ("il a été", "S4", "m"),
        ("les vents chantaient", "S4", "m"),
        ("les vents se plaignent", "S4", "f"),
        ("la nation", "S4", "m"),
        ("nous chantions", "S3", "m"),
        ("un lion furieux", "S6", "m"),
        ("le pied du dieu", "S4", "m"),
        ("que sais-je", "S2", "f"),
    ],
)
def test_a_line_alone_is_counted_by_the_classical_rules(tagged, line, metre, ending):
    [row] = tagged("fr", line)
    assert (row["metre"], row["ending"]) == (metre, ending)


def test_the_poem_settles_a_diaeresis(tagged):
    around = "La lune monte sur les toits\n" * 3
    lines = ["Hier la neige a blanchi les bois", "Hier la neige était au bois"]
    assert [tagged("fr", around + line)[-1]["metre"] for line in lines] == ["S8", "S8"]


def test_liaison_closes_a_syllable_unless_a_pause_or_an_aspirate_h_follows(tagged):
    rows = tagged("fr", "les amis", "un petit enfant", "les héros", "et alors", "vous, amis")
    assert [row["codas"][0] for row in rows] == ["z", "", "", "", ""]
    assert rows[1]["codas"][2] == "t"


def test_beats_show_the_caesura(tagged):
    lines = ["Le soir descend sans bruit sur la colline obscure", "Il a marché dans la poussière et dans le vent"]
    assert [row["beats"] for row in tagged("fr", "\n".join(lines))] == ["0000010000010", "000100010001"]


def test_rhymes_keep_to_their_gender(tagged):
    poem = "Le jour se lève sur la vie\nEt mon cœur en est ravi\nLa rose ignore l'envie\nLe chien m'a suivi"
    assert [row["rhyme_group"] for row in tagged("fr", poem, layers=("rhyme",))] == [1, 2, 1, 2]


def test_a_rondel_is_named_and_its_caesuras_found(make_store):
    a, b = "Le vent du soir a traversé la plaine", "Et le berger regagne sa maison"
    poem = f"""{a}\n{b}\nUn feu lointain rougit à l'horizon\nLa lune monte au bord de la fontaine

        Le vieux moulin ne tourne plus qu'à peine\nLa feuille tombe au bout de la saison\n{a}\n{b}

        Le troupeau dort dans sa robe de laine\nLa brume blanche a couvert le gazon
        Le cœur se tait au fond de sa prison\nLa nuit retient sa douce et fraîche haleine\n{a}"""
    store = make_store(poem, lang="fr")
    assert versestore.sql(store, "SELECT form FROM poem_forms").to_pylist() == [{"form": "rondel"}]
    assert versestore.sql(store, "SELECT DISTINCT metre, caesura FROM lines").to_pylist() == [
        {"metre": "S10", "caesura": 4}
    ]


def test_keys_join_spellings_and_part_words():
    keys = find_language("fr").spelling_keys
    assert keys(["estoit", "mesme", "luy", "enfans", "sçavoir"]) == keys(["était", "même", "lui", "enfants", "savoir"])
    assert len(set(keys(["et", "est", "es", "encor", "encore", "le", "les"]))) == 7


WORDS = st.sampled_from(
    ["l'", "qu'", "vie", "et", "haine", "belles", "-je", "entr'", "ô", ",", "'", "h", "ent", "12", "eukteu", "ë", "y-a"]
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=12).map(" ".join), min_size=1, max_size=4))
def test_any_line_has_a_stress_for_each_syllable(tagged, lines):
    for row in tagged("fr", "\n".join(lines)):
        assert len(row["stress"] or "") == len(row["nuclei"]) == len(row["codas"]) == len(row["beats"] or "")
