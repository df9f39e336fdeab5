"""The verse here is model-written."""

import numpy as np
import pytest

from versestore_plugins.engines.stanzas import Stanzas

BALLAD = [4, 3, 4, 4, 2]


def expected(feet, stanza_no):
    """The chances of each line's feet and of a regular poem, where the last line's words fit 4 as well as its own."""
    fit = np.eye(6)[feet]
    fit[-1, 4] = 1
    prior = np.tile(fit.mean(axis=0) + 0.01, (len(feet), 1))
    found, regular = Stanzas(np.array([0, len(feet)]), np.array(stanza_no), np.array(feet) * 2).expected(fit, prior)
    return (found * fit).argmax(axis=1).tolist(), regular[0]


@pytest.mark.parametrize("stanza_no", [np.repeat([1, 2, 3, 4], 5), [1] * 20], ids=["printed", "unprinted"])
def test_a_doubtful_line_follows_its_place_in_the_stanza(stanza_no):
    feet, regular = expected(BALLAD * 4, stanza_no)
    assert feet == BALLAD * 4
    assert regular > 0.99


def test_an_irregular_poem_is_not_forced():
    feet, regular = expected([*BALLAD, 3, 5, 2, 4, 2, 5, 4, 3, 5, 4, 2, 4, 5, 3, 2], np.repeat([1, 2, 3, 4], 5))
    assert feet[-1] == 4
    assert regular < 0.05


def test_one_peer_is_not_enough():
    assert expected(BALLAD * 2, np.repeat([1, 2], 5))[0][-1] == 4


def test_an_english_stanza_sounds_a_name_and_keeps_a_line_that_cannot_fit(tagged):
    stanza = "The morning opens slowly on the hill,\nAnd wakes the town;\n{}"
    ends = ["A heron waits beside the broken mill"] * 3 + ["We dream of Lethe and of Poesy", "And all is still"]
    rows = tagged("en", "\n\n".join(map(stanza.format, ends)))
    assert [row["metre"] for row in rows[2::3]] == ["I5", "I5", "I5", "I5", "I2"]
    assert rows[11]["stress"] == "0101010101"


def test_a_regular_stanza_of_many_lengths_is_not_free_verse(tagged):
    stanza = """los campos y las torres de la villa
        se duermen
        con un rumor de fuentes
        la luna se levanta sola
        sin voz ni luz"""
    assert [row["metre"] for row in tagged("es", "\n\n".join([stanza] * 3))] == ["S11", "S3", "S7", "S9", "S5"] * 3
    assert {row["metre"] for row in tagged("es", stanza)} == {"F"}
