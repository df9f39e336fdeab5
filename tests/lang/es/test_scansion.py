"""All verse here is model-written."""

import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore.annotation.pipeline.conformance import check_tagger
from versestore.plugin import Context
from versestore_plugins.engines.espeak import EspeakTagger
from versestore_plugins.engines.syllabic import LexicalTagger, SyllabicTagger
from versestore_plugins.engines.tokens import Tokeniser

ELEVENS = [
    "Por la ventana del molino viejo",
    "se ve la luz dormida del camino",
    "y cantan los pastores sus canciones",
    "debajo de los álamos del puente",
]
SEVENS = ["las nubes del verano", "regresan a los montes"]
ALEXANDRINES = ["Las barcas de la tarde regresan a los muelles", "y duermen los caminos debajo de la nieve"]


def scan(*poems, lang="es", stress=None):
    lines = pa.table(
        {
            "poem_id": [no for no, poem in enumerate(poems) for _ in poem],
            "stanza_no": [1 for poem in poems for _ in poem],
            "text": [line for poem in poems for line in poem],
        }
    )
    for tagger in (Tokeniser(), EspeakTagger()):
        found = tagger.tag(lines, Context(lang))
        lines = lines.append_column(found.field(0), found[0])
    if stress:
        lines = lines.append_column("stress", pa.array(stress, pa.string()))
    return (SyllabicTagger() if lang == "es" else LexicalTagger()).tag(lines, Context(lang)).to_pylist()


@pytest.mark.parametrize(
    ("line", "stress", "ending"),
    [
        ("la aurora enciende el agua del estanque", "01010100010", "f"),
        ("con un rumor suave de campanas", "01010100010", "f"),
        ("había por los campos una fiesta", "01000101010", "f"),
        ("tranquilamente cruzan los rebaños", "01010100010", "f"),
        ("se pierde por las calles mi canción", "0100010001", "m"),
        ("se pierden por los montes los relámpagos", "010001000100", "d"),
        ("por el camino bajo, los rebaños", "00010100010", "f"),
        ("se duerme bajo nuestras catedrales", "01000000010", "f"),
        ("los campos y las torres de mi alma", "01000100010", "f"),
    ],
)
def test_a_line_among_hendecasyllables(line, stress, ending):
    row = scan([*ELEVENS, line])[-1]
    assert (row["stress"], row["metre"], row["ending"]) == (stress, "S11", ending)


def test_a_line_number_is_not_scanned():
    assert scan([f"{ELEVENS[0]} 15", *ELEVENS[1:]]) == scan(ELEVENS)


def test_the_poem_decides_between_synalepha_and_hiatus():
    line, eights = "la sombra de una torre", ["por la calle de la fuente", "van cantando los pastores"] * 2
    assert [poem[-1]["metre"] for poem in (scan([*eights, line]), scan([*SEVENS * 2, line]))] == ["S8", "S7"]


def test_syllables_follow_the_reading():
    joined, parted = scan([*ELEVENS, "la aurora enciende el agua del estanque", "con un rumor suave de campanas"])[-2:]
    assert joined["syllable_tokens"] == [2, 2, 3, 3, 4, 5, 5, 6, 7, 7, 7]
    assert parted["nuclei"][4:7] == ["u", "a", "e"]


def test_beats_are_the_stresses_that_the_metre_needs():
    assert [row["beats"] for row in scan(ELEVENS)[:2]] == ["00010001010", "00000100010"]


def test_a_silva_keeps_both_its_metres():
    assert [row["metre"] for row in scan(ELEVENS + SEVENS + ELEVENS)] == ["S11"] * 4 + ["S7"] * 2 + ["S11"] * 4


@pytest.mark.parametrize(
    "line",
    [
        "las torres de la villa esperan la mañana",
        "las torres del lugar recogen la mañana",
        "las torres de los pájaros recogen la mañana",
    ],
)
def test_each_hemistich_is_counted_as_a_line(line):
    row = scan([*ALEXANDRINES * 2, line])[-1]
    assert (row["metre"], row["stress"], row["beats"]) == ("S14", "01000100100010", "00000100000010")
    assert len(row["nuclei"]) == 14


def test_free_verse():
    words = ["nadie", "vuelve", "por", "los", "caminos", "del", "norte", "cuando", "termina", "la", "lluvia", "gris"]
    assert {row["metre"] for row in scan([" ".join(words[:size]) for size in (1, 5, 12, 2, 7, 9, 11, 4)])} == {"F"}


def test_confidence_falls_where_readings_compete():
    plain, doubtful = scan([*ELEVENS, "oh, aun hacia el día que huía a otra hora"])[-2:]
    assert plain["confidence"] > 0.9 > doubtful["confidence"]


def test_the_other_layers_fit_a_given_stress():
    line = "la aurora enciende el agua del estanque"
    rows = scan(
        [*ELEVENS[:2], line, "se pierde por las calles mi canción"],
        stress=[None, "0101", "001010100010", "01000100010"],
    )
    assert [row["metre"] for row in rows] == ["S11", "S5", "S12", "S11"]
    assert [len(row["nuclei"]) for row in rows] == [len(row["beats"]) for row in rows] == [11, 4, 12, 11]
    assert rows[2]["syllable_tokens"][:3] == [1, 2, 2]
    assert rows[3]["ending"] == "m"


def test_other_languages_get_lexical_stress():
    [row] = scan(["dolce sera, tavola"], lang="it")
    assert (row["stress"], row["syllable_tokens"]) == ("1010100", [1, 1, 2, 2, 4, 4, 4])
    assert len(scan(["dolce sera, tavola"], lang="it", stress=["101010"])[0]["nuclei"]) == 6


WORDS = st.sampled_from(
    ["a", "y", "oía", "hoy", "que", "aéreo", "suave", "mar", "pájaro", "huía", ",", "*", "pst", "7", "θ"]
)
LINES = st.lists(WORDS, min_size=1, max_size=14).map(" ".join) | st.just("oía a " * 40)
POEMS = st.lists(st.lists(LINES, min_size=1, max_size=4), min_size=1, max_size=3)


@given(POEMS, st.none() | st.text("01", min_size=1, max_size=70))
def test_layers_agree_and_poems_are_independent(poems, stress):
    rows = scan(*poems, stress=[stress] * sum(map(len, poems)))
    assert rows == [row for poem in poems for row in scan(poem, stress=[stress] * len(poem))]
    for row in rows:
        if row["nuclei"]:
            assert len(row["stress"]) == len(row["beats"]) == len(row["nuclei"])
            assert row["syllable_tokens"] == sorted(row["syllable_tokens"])
            assert 0 <= row["confidence"] <= 1


@pytest.mark.parametrize(("name", "lang"), [("syllabic", "es"), ("lexical", "it"), ("espeak", "de")])
def test_conformance(name, lang):
    assert [row for row in check_tagger(name, lang).to_pylist() if not row["passed"]] == []


@pytest.mark.parametrize(("name", "least"), [("stress-es", 0.95), ("stress-es-modern", 0.925)])
def test_gold_sets(shared_data, name, least):
    text = (shared_data("gold") / "gold" / f"{name}.jsonl").read_text(encoding="utf-8")
    poems = [json.loads(row) for row in text.splitlines()]
    rows = scan(*([line for line in poem["text"].split("\n") if line.strip()] for poem in poems))
    gold = [stress for poem in poems for stress in poem["stress"]]
    right = [(row["stress"] or "").rstrip("0") == stress.rstrip("0") for row, stress in zip(rows, gold, strict=True)]
    assert sum(right) / len(right) > least


@pytest.mark.parametrize("tagger", [SyllabicTagger(), LexicalTagger()])
@pytest.mark.parametrize("tokens", [[], [None], ["s t"]])
def test_a_batch_with_no_syllable(tagger, tokens):
    strings = pa.list_(pa.string())
    forms, phonemes = pa.array([["*"] * len(tokens)], strings), pa.array([tokens], strings)
    lines = pa.table({"poem_id": [1], "stanza_no": [1], "forms": forms, "phonemes": phonemes})
    [row] = tagger.tag(lines, Context("es")).to_pylist()
    assert (row["stress"], row["nuclei"]) == (None, [])
