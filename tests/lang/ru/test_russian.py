"""What is particular to Russian scansion. The verse is model-written."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore.pages.words import metre_words
from versestore.stylometry.features.selection import metre_condition
from versestore_plugins.engines.espeak.words import pronounce
from versestore_plugins.sounds.phonemes import syllables

IAMBS = "Над тихой речкой дремлют ивы,\nТуман ложится на луга,\nИ ветер, лёгкий и ленивый,\n"
TROCHEES = "Снег идёт над старым садом,\nЗамерзает тёмный пруд,\nВсё уснуло где-то рядом,\n"


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize(
    ("line", "stress", "vowels"),
    [
        ("Горят над полем две звезды", "01010101", "ɐ a ɐ o ɪ e ɪ ɨ"),
        ("Горят над тихим полем звезды", "010101010", "ɐ a ɐ i ɪ o ɪ o ɨ"),
        ("Тяжелый замок на горе", "01010001", "ɪ o ɨ a ə ɐ ɐ e"),
        ("Висит заржавленный замок", "01010001", "ɪ i ɐ a ɪ ɨ ɐ o"),
    ],
)
def test_the_metre_settles_a_word_s_stress_and_its_vowels(tagged, line, stress, vowels):
    *_, row = tagged("ru", IAMBS + line)
    assert (row["metre"], row["stress"], " ".join(row["nuclei"])) == ("I4", stress, vowels)


def test_a_word_rhymes_as_the_metre_stresses_it(tagged):
    poem = "Погасли в доме наши свечи,\nУснули старые сады,\nИ тихо опустился вечер\nПри свете маленькой звезды."
    assert column(tagged("ru", poem, layers=["rhyme"]), "rhyme_group") == [1, 2, 1, 2]


def test_a_written_mark_overrules_the_metre(tagged):
    *_, row = tagged("ru", IAMBS + "Стоит старинный замо́къ там")
    assert row["stress"][5:7] == "01"
    assert tagged("ru", "Твоя му́ка и моя мука́")[0]["stress"][2:] == "1000101"


@pytest.mark.parametrize(
    ("line", "stress"),
    [
        ("Он взял ее тихонько за руку", "0101010100"),
        ("И за руку ведет домой", "01000101"),
        ("Никто в саду сегодня не был", "010101010"),
        ("Она о нем не вспомнила бы", "010101000"),
    ],
)
def test_clitics(tagged, line, stress):
    assert tagged("ru", IAMBS + line)[-1]["stress"] == stress


def test_the_last_beat_is_stressed(tagged):
    rows = tagged("ru", "Вышли мы на улицу,\nСнег лежит нетронутый,\nМесяц в небе хмурится\nНад далекой пристанью.")
    assert [(row["metre"], row["ending"]) for row in rows] == [("T3", "d")] * 4


def test_speech_keeps_the_stress_of_a_noun_between_beats(tagged):
    poem = IAMBS + "Дождь барабанит по стеклу"
    assert tagged("ru", poem)[-1]["stress"] == "00010001"
    assert tagged("ru", poem, delivery="speech")[-1]["stress"] == "10010001"


def test_an_edition_without_yo_is_annotated_alike(tagged):
    marked, plain = (tagged("ru", text, layers=("stress", "pos")) for text in (TROCHEES, TROCHEES.replace("ё", "е")))
    for name in ("stress", "metre", "upos", "lemmas"):
        assert column(marked, name) == column(plain, name)


def test_lemmata_of_verse_forms(tagged):
    (row,) = tagged("ru", "Въ волненьи зажглися ея очи, merci, чортъ", layers=["lemma"])
    assert row["lemmas"] == ["в", "волненье", "зажечься", "ее", "око", ",", "merci", ",", "черт"]


@given(st.text("бвгджзклмнпрстцчшщйьъаеёиоуыэюя", min_size=1, max_size=12))
def test_every_vowel_letter_is_a_syllable(word):
    (sounds,) = pronounce([word], "ru")
    assert len(syllables(sounds)) == len(re.findall("[аеёиоуыэюя]", word))
    assert not re.search("[а-яёА-ЯЁ]", sounds or "")


@pytest.mark.parametrize("poem", ["* * *", "в", "не", "бы", "Ах!\n12\nboy", "ъ ь\n—", "по-по-по " * 30, "на́\nза"])
def test_odd_lines_are_scanned_or_left_empty(tagged, poem):
    for row in tagged("ru", poem, layers=("stress", "pos", "rhyme")):
        assert len(row["stress"] or "") == len(row["nuclei"])


def test_an_ode_and_a_dolnik_in_a_store(make_store):
    ode = """Восходит солнце над полями,\nИ просыпается земля,\nИ золотыми парусами\nБелеют мачты корабля.
        Шумят высокие дубравы,\nБлестят росой густые травы,\nБежит веселая река,\nПоют на ветках звонко птицы,
        Сверкают дальние зарницы,\nПлывут по небу облака."""
    dolnik = "Я запомнил холодный вечер,\nФонари на пустом мосту,\nИ твои усталые плечи,\nИ летящий снег в темноту."
    store = make_store({"id": "ode", "text": ode.replace("  ", "")}, {"id": "dolnik", "text": dolnik}, lang="ru")
    assert versestore.sql(store, "SELECT form FROM poem_forms ORDER BY 1")[0].to_pylist() == ["odic stanza", "quatrain"]
    counts = [f"count(*) FILTER {metre_condition(metre)}" for metre in ("dk3", "D")]
    assert [n[0].as_py() for n in versestore.sql(store, f"SELECT {', '.join(counts)} FROM lines")] == [4, 0]
    assert metre_words("Dk3") == "3-beat dolnik"
