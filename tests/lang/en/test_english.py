"""The verse is model-written."""

import pytest

BLANK = "The morning opens slowly on the hill,\nAnd all the valley wakens into sound;\n"


@pytest.mark.parametrize(
    ("line", "speech"),
    [
        ("A heron waits beside the broken mill", "0101010101"),
        ("The cold rain beats upon the broken mill", "0111010101"),
        ("And the last swallow circles round the mill", "0011010101"),
        ("Green is the meadow by the broken mill", "1001010101"),
        ("The wandering shepherd gathers in his sheep", "01001010101"),
        ("The shepherd warms his fingers at the fire", "01010101010"),
    ],
)
def test_speech(tagged, line, speech):
    row = tagged("en", BLANK + line, delivery="speech")[-1]
    assert (row["stress"], row["metre"], len(row["nuclei"])) == (speech, "I5", len(speech))


def test_a_dactylic_dimeter_may_end_in_a_heavy_syllable(tagged):
    poem = "Carry her gently down,\nUnder the willow tree,\nFar from the busy town,\nSlowly and silently,\n"
    rows = tagged("en", poem * 2 + "Leaving her there.")
    assert {row["metre"] for row in rows} == {"D2"}


def test_a_modern_poem_keeps_words_that_look_old(tagged):
    (row,) = tagged("en", "The bee and doe have found the ore", layers=["lemma"])
    assert {"bee", "doe", "ore"} <= set(row["lemmas"])


@pytest.mark.parametrize(
    ("line", "stress"),
    [
        ("Full of the sound of water in the weir", "1001010101"),
        ("Green is the meadow by the broken mill", "1001010101"),
        ("Under the bridge the water murmurs still", "1001010101"),
        ("And in the dark the water murmurs still", "0101010101"),
        ("The shepherd didn't gather in his sheep", "0101010101"),
        ("Thou goest out to gather in thy sheep", "0101010101"),
        ("The wind is moving o ’ er the broken mill", "0101010101"),
    ],
)
def test_recital(tagged, line, stress):
    assert tagged("en", BLANK + line)[-1]["stress"] == stress
