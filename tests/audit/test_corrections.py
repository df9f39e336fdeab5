import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError, correct, list_corrections, undo_corrections
from versestore.plugin.layers import LAYERS
from versestore.store.anchors import match_lines
from versestore.store.corrections import regroup
from versestore.store.fields import Field
from versestore.store.runs import write_layer

REFRAIN = "And every boat goes out alone."


def statuses(store):
    return [(row["status"], row["line_no"]) for row in list_corrections(store).to_pylist()]


def tokens(store, name, line_no):
    sql = f"SELECT {name} FROM tokens JOIN poems USING (poem_id) WHERE source_id = 'ferry' AND line_no = {line_no}"
    return [value for (value,) in store.rows(f"{sql} ORDER BY token_no")]


def test_a_stress_correction_renews_the_metre_and_can_be_undone(store, column):
    before = column("(stress, metre, ending)")
    correct(store, "ferry", 1, "stress", "01 01 01 01 0")
    assert column("(stress, ending)")[1] == ("010101010", "f")
    assert store.value("SELECT count(*) FROM sources WHERE stale") == 0
    undo_corrections(store, [1])
    assert column("(stress, metre, ending)") == before
    assert statuses(store) == [("undone", 1)]


@pytest.mark.parametrize(
    ("layer", "name", "typed", "value"),
    [
        ("lemma", "lemma", "leaf", "leaf"),
        ("pos", "upos", "intj", "INTJ"),
        ("xpos", "xpos", "NNS", "NNS"),
        ("sounds", "phonemes", "l 'e: v z", "l ˈeː v z"),
    ],
)
def test_a_word_is_corrected_and_its_neighbours_are_not(store, layer, name, typed, value):
    expected = tokens(store, name, 1)
    expected[2] = value
    correct(store, "ferry", 1, layer, typed, token="leaves")
    assert tokens(store, name, 1) == expected


def test_a_sounds_correction_reaches_the_syllables(store):
    correct(store, "ferry", 1, "sounds", "l ˈuː m p", token="light")
    assert store.rows("SELECT nucleus FROM syllables WHERE word = 'light'") == [("uː",)]


def test_a_tokens_correction_renews_what_counts_tokens_and_orphans_a_lost_word(store):
    correct(store, "ferry", 1, "lemma", "afore", token="before")
    correct(store, "ferry", 1, "lemma", "lamp", token="light")
    correct(store, "ferry", 1, "tokens", "The ferry leaves be fore the light ,")
    assert tokens(store, "form", 1)[3:5] == ["be", "fore"]
    assert tokens(store, "lemma", 1)[6] == "lamp"
    assert None not in tokens(store, "upos", 1)
    assert statuses(store) == [("orphaned", 1), ("active", 1), ("active", 1)]
    undo_corrections(store, [3])
    assert tokens(store, "lemma", 1)[3] == "afore"


def test_beats_and_ending_follow_a_corrected_metre_unless_they_are_corrected(store, column):
    correct(store, "ferry", 1, "metre", "t4")
    assert column("(metre, beats, ending)")[1] == ("T4", "10101010", "f")
    correct(store, "ferry", 2, "ending", "d")
    correct(store, "ferry", 2, "beats", "10010101")
    correct(store, "ferry", 2, "metre", "T4")
    assert column("(metre, beats, ending)")[2] == ("T4", "10010101", "d")


def test_a_rhyme_correction_does_not_depend_on_group_numbers(store, column):
    correct(store, "orchard", 1, "rhyme", "2")
    for groups in ([1, 2, 1, 2], [9, 4, 9, 4], [None] * 4):
        poem_id = store.poem_id("orchard")
        rows = pa.table(
            {"poem_id": [poem_id] * 4, "line_no": [1, 2, 3, 4], "rhyme_group": pa.array(groups, pa.int32())}
        )
        write_layer(store, "rhyme", 0, rows)
        shown = column("rhyme_group", "orchard")
        assert shown[1] == shown[2] is not None
        assert shown[3] is shown[4] is None


def test_rhyming_with_nothing_is_a_correction_too(store, column):
    correct(store, "orchard", 1, "rhyme", "none")
    shown = column("rhyme_group", "orchard")
    assert shown[1] is shown[3] is None
    assert shown[2] == shown[4] is not None


def test_the_latest_correction_wins_and_repeating_it_adds_nothing(store, column):
    for value in ("11111111", "00000001", "00000001"):
        correct(store, "ferry", 1, "stress", value)
    assert statuses(store) == [("superseded", 1), ("active", 1)]
    undo_corrections(store, [2])
    assert column("stress")[1] == "11111111"


def test_corrections_follow_their_lines_through_a_new_ingest(store, column, reingest):
    correct(store, "ferry", 8, "stress", "11111111")
    correct(store, "ferry", 1, "rhyme", "5")
    correct(store, "ferry", 1, "lemma", "leaf", token="leaves")
    reingest("The ferry", "A line that was not there before,\nThe ferry")
    assert [number for number, stress in column("stress").items() if stress == "11111111"] == [9]
    assert column("rhyme_group")[2] == column("rhyme_group")[6] is not None
    assert tokens(store, "lemma", 2)[2] == "leaf"
    assert statuses(store) == [("active", 9), ("active", 2), ("active", 2)]


def test_a_correction_whose_text_changed_is_reported_and_returns_with_its_text(store, column, reingest, caplog):
    correct(store, "ferry", 4, "stress", "11111111")
    correct(store, "ferry", 1, "rhyme", "4")
    reingest(REFRAIN, "And every ship goes out alone.")
    assert "orphaned" in caplog.text
    assert statuses(store) == [("orphaned", 4), ("orphaned", 1)]
    assert "11111111" not in column("stress").values()  # not even the refrain's other copy
    reingest(REFRAIN, REFRAIN)
    assert column("stress")[4] == "11111111"


def test_corrections_survive_another_run(store, column):
    correct(store, "ferry", 1, "stress", "11111111")
    store.db.execute("UPDATE _results SET stale = true")
    assert len(versestore.annotate(store))
    assert column("stress")[1] == "11111111"


def test_bad_corrections_are_refused_and_leave_nothing(store, contents):
    before = contents()
    for line_no, layer, value, token, cause in [
        (13, "stress", "01", None, "12 lines"),
        (0, "stress", "01", None, "no line 0"),
        (1, "stress", "012", None, "1 or 0"),
        (1, "stress", "01", "ferry", "whole line"),
        (1, "colour", "red", None, "no layer"),
        (1, "metre", "iambic", None, "I5"),
        (1, "pos", "noun!", "ferry", "NOUN"),
        (1, "lemma", "x", None, "2 ferry"),
        (1, "lemma", " ", "ferry", "dictionary"),
        (1, "sounds", "fˈɛɹi", "ferry", "space between"),
        (1, "sounds", "fɛɹ", "ferry", "space between"),
        (1, "tokens", "The ferry leaves", None, "space between"),
        (1, "rhyme", "40", None, "12 lines"),
        (1, "rhyme", "1", None, "numbers of all"),
    ]:
        with pytest.raises(VersestoreError, match=cause):
            correct(store, "ferry", line_no, layer, value, token=token)
    with pytest.raises(VersestoreError, match="no correction 5"):
        undo_corrections(store, [5])
    assert contents() == before


@given(st.lists(st.sampled_from("abcd")), st.lists(st.sampled_from("abcd")))
def test_lines_match_one_to_one_and_only_by_equal_text(old, new):
    matched = match_lines(old, new)
    assert all(old[a - 1] == new[b - 1] for a, b in matched.items())
    assert len(set(matched.values())) == len(matched)
    assert sorted(old) != sorted(new) or len(matched) == len(old)


@given(st.lists(st.none() | st.integers(1, 3), min_size=6, max_size=6), st.sets(st.integers(2, 6)))
def test_a_regrouped_line_rhymes_with_exactly_its_partners(groups, partners):
    poem = [{"rhyme_group": group} for group in groups]
    regroup(Field("rhyme", LAYERS["rhyme"], "rhyme_group"), poem, 1, sorted(partners))
    group = poem[0]["rhyme_group"]
    assert {n for n, line in enumerate(poem, 1) if n > 1 and line["rhyme_group"] == group is not None} == partners
    assert bool(partners) == (group is not None)
