"""The verse is model-written and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from versestore.plugin import find_language
from versestore_plugins.engines.tokens import split_lines

AROUND = "la sera scende lenta sopra il mare\n" * 3


@pytest.mark.parametrize("apostrophe", "'’")
@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("ch'i' vidi l'ombra de' monti", "ch' i' vidi l' ombra de' monti"),
        ("che'l sol lo'ntende e 'n terra", "che 'l sol lo 'ntende e 'n terra"),
        ("disse 'amore' e tant'era", "disse ' amore ' e tant' era"),
    ],
)
def test_an_elided_word_is_a_token(line, tokens, apostrophe):
    assert split_lines([line.replace("'", apostrophe)], "it").to_pylist() == [tokens.replace("'", apostrophe).split()]


@pytest.mark.parametrize(
    ("line", "stress", "ending"),
    [
        ("la dolce aurora accende il cielo e il mare", "01010101010", "f"),
        ("però amore vince la paura", "01010100010", "f"),
        ("e vidi nel vïaggio la montagna", "01000100010", "f"),
        ("il mio pensier ritorna a la sua via", "00010100010", "f"),
        ("e tace ne la notte la città", "0100010001", "m"),
        ("si perde ne la sera il nostro amor", "0100010101", "m"),
        ("la luna sopra i monti sale pallida", "010101010100", "d"),
        ("ond'io rimasi solo su la riva", "01010100010", "f"),
    ],
    ids=["synalepha", "dialepha", "diaeresis", "two vowels", "tronco", "truncated", "sdrucciolo", "light word"],
)
def test_hendecasyllables(tagged, line, stress, ending):
    row = tagged("it", AROUND + line)[-1]
    assert (row["metre"], row["stress"], row["ending"]) == ("S11", stress, ending)


def test_a_listed_word_keeps_its_accent(tagged):
    line = "e canta il mio dolore a la foresta"
    plain, listed = (tagged("it", line, pronunciations=words)[0] for words in ({}, {"mio": "m j ˈˈo"}))
    assert (plain["stress"], listed["stress"]) == ("01000100010", "01010100010")


def test_keys_join_spellings_and_part_words():
    keys = find_language("it").spelling_keys
    assert keys(["et", "hora", "gratia", "aueua", "anchor"]) == keys(["e", "ora", "grazia", "aveva", "ancor"])
    assert len(set(keys(["che", "ce", "cor", "core", "cuore", "avea", "aveva"]))) == 7


WORDS = st.sampled_from(
    ["l'", "ch'", "'l", "'n", "io", "è", "più", "mio", "aiuole", "ï", ",", "'", "h", "amor", "12", "com'", "e", "a-i"]
)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=14).map(" ".join), min_size=1, max_size=4))
def test_any_line_has_a_stress_for_each_syllable(tagged, lines):
    for row in tagged("it", "\n".join(lines)):
        assert len(row["stress"] or "") == len(row["nuclei"]) == len(row["beats"] or "")
        assert row["stress"] is None or "1" in row["stress"]
