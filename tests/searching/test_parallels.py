import csv
from collections import Counter

import pytest

import versestore
from versestore import VersestoreError

# Model-written.
STANZA = [
    "the miller weighed his barley twice",
    "and sold the chaff for half the price",
    "while sparrows quarrelled on his sill",
    "until the winter stopped his mill",
]
SOURCE = {
    10: "a velvet thunder rolled",
    30: "the copper herons waited",
    50: "beneath the crooked lantern",
    **dict(enumerate(STANZA, 70)),
    **dict.fromkeys(range(90, 110, 3), "pale moon again"),
}
ECHO = {
    5: "hear veluet thunder",
    20: "one heron of copper",
    35: "sing of the crooked",
    36: "lantern tonight",
    **dict(enumerate([*STANZA[:1], "=nothing stands here in this one long new line", *STANZA[2:]], 50)),
    65: "pale moon",
}


@pytest.fixture(scope="module")
def store(store_of, babble):
    def poem(seed, planted):
        lines = [planted.get(number, line) for number, line in enumerate(babble(seed, 120), 1)]
        lemmas = [[word.removesuffix("s") for word in line.split()] for line in lines]
        return {"text": "\n".join(lines), "annotation": {"lemmas": lemmas}}

    rows = [{"author": "Old", **poem(1, SOURCE)}, {"author": "New", **poem(2, ECHO)}]
    rows += [{"author": "Else", "text": "\n".join(babble(3, 2000))}, {"lang": "de", "text": "ein Wort\n* * *"}]
    return store_of(rows, tokens=True)


@pytest.fixture(scope="module")
def found(store):
    return versestore.parallels(store, "author = 'New'", "author = 'Old'", top=300).to_pylist()


def test_planted_echoes_come_first_through_spelling_inflection_and_line_ends(found):
    best = {(row["line_no"], row["other_line_no"]): row for row in found[:5]}
    assert best[5, 10]["text"] == "hear *veluet thunder*"
    assert (best[20, 30]["text"], best[20, 30]["other_text"]) == (
        "one *heron* of *copper*",
        "the *copper herons* waited",
    )
    assert best[35, 50]["text"] == "sing of *the crooked* / *lantern* tonight"
    assert [row["score"] for row in found] == sorted((row["score"] for row in found), reverse=True)


def test_neighbouring_matches_are_one_passage(found):
    (passage,) = [row for row in found if 50 <= row["line_no"] <= 53 and 70 <= row["other_line_no"] <= 73]
    assert passage == found[0] and [passage[key] for key in ("first_line", "last_line", "other_last_line")] == [
        50,
        53,
        73,
    ]


def test_a_stock_phrase_is_worth_less_than_a_rare_one(found):
    assert max((row["score"] for row in found if row["line_no"] == 65), default=-9) < found[4]["score"]


def test_overlapping_selections_give_each_passage_once_and_no_poem_with_itself(store):
    both = "author IN ('Old', 'New')"
    rows = versestore.parallels(store, both, both, top=30).to_pylist()
    assert {(row["source_id"], row["other_source_id"]) for row in rows} == {("p1", "p2")}
    assert versestore.parallels(store, "author = 'New'", "author = 'New'").num_rows == 0


def test_sound_rhyme_and_metre_count(store_of):
    poems = [
        "I watched a ferry cross at night\nWhen all of our little hills were sleeping in silver light",
        "They buried him by night\nFor who would ever dare to go so far abroad without some light",
        "One traveller beside this stream",
        "Here, travelling beside that pond",
    ]
    store = store_of([{"text": poem} for poem in poems])
    rows = versestore.parallels(store, "source_id IN ('p2', 'p4')", top=2).to_pylist()
    shares = {row["source_id"]: row["shares"] for row in rows}
    assert shares == {"p2": "words, rhyme", "p4": "words, sound, place in the metre"}


def test_a_quotation_of_common_words_counts_and_an_endless_refrain_does_not(store_of, babble):
    lines = babble(4, 2000)
    common = " ".join(word for word, _ in Counter(" ".join(lines).split()).most_common(12)[5:])
    rows = [{"text": "\n".join([*own, common, *["la la la la"] * 300])} for own in (lines, babble(5, 20))]
    (best,) = versestore.parallels(store_of(rows, tokens=True), "source_id = 'p2'", top=1).to_pylist()
    assert best["line_no"] == 21 and best["score"] > 4


def test_empty_or_foreign_selections_are_refused(store):
    with pytest.raises(VersestoreError, match="No poem meets"):
        versestore.parallels(store, "author = 'Nobody'")
    with pytest.raises(VersestoreError, match="in de, and the other in en"):
        versestore.parallels(store, "lang = 'de'")


def test_the_command_prints_side_by_side_and_csv(cli, store, tmp_path):
    words = "parallels", store, "--where", "author = 'New'", "--top", 4
    assert any("*veluet thunder*" in x and "| a *velvet thunder*" in x for x in cli(*words).stdout.splitlines())
    cli(*words, "--out", "found.csv", "--save", "study.toml", cwd=tmp_path)
    assert versestore.replay(tmp_path / "study.toml", store)["parallels"]["rows"].num_rows == 4
    rows = list(csv.DictReader((tmp_path / "found.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["other_source_id"] for row in rows] == ["p1"] * 4
