"""The families that the default model adds, against counts worked out on two lines."""

import pytest

import versestore
from versestore.stylometry.features.counting import count
from versestore.stylometry.features.selection import select_lines

POEM = {
    "text": "“Cold Rain,” he said\nand fled.",
    "annotation": {
        "forms": [["“", "Cold", "Rain", ",", "”", "he", "said"], ["and", "fled", "."]],
        "upos": [["PUNCT", "ADJ", "NOUN", "PUNCT", "PUNCT", "PRON", "VERB"], ["CCONJ", "VERB", "PUNCT"]],
        "stress": ["1101", "01"],
        "beats": ["0101", "01"],
        "metre": ["I2", "I1"],
        "ending": ["m", "m"],
        "syllable_tokens": [[2, 3, 6, 7], [1, 2]],
        "nuclei": [["oʊ", "eɪ", "iː", "ɛ"], ["æ", "ɛ"]],
        "codas": [["l d", "n", "", "d"], ["n d", "d"]],
        "rhyme_group": [1, 1],
    },
}
EXPECTED = {
    ("token_pairs", 0): ["| cold", "cold rain", "rain ,", ", he", "he said", "said |"],
    ("word_pairs", 0): ["| cold", "cold rain", "rain he", "he said", "said |"],
    ("word_stems", 1): ["and", "and", "fled", "fled"],
    ("word_joints", 1): ["|_a", "|_a", "|_an", "d_f", "nd_f", "d_fl", "d_.", "ed_.", "d_.", "._|", "._|", "._|"],
    ("word_contexts", 1): ["and VERB", "CCONJ fled"],
    ("line_frames", 1): ["| CCONJ", "| CCONJ VERB", "| CCONJ VERB", "VERB |", "CCONJ VERB |", "CCONJ VERB |"],
    ("line_shapes", 1): ["a", "a", ".", "| a", "a a", "a .", ". |", "| a a", "a a .", "a . |"],
    ("line_joins", 0): ["∅ | and", "∅ | (small)", "∅ then .", "∅ at line 1 of 4"],
    ("marks", 0): [","],
    ("stanza_ends", 0): ["∅ inside a stanza"],
    ("stanza_ends", 1): [". ends a stanza"],
    ("capitals", 0): ["NOUN capital", "PRON small", "VERB small"],
    ("line_forms", 1): ["I1", "I1m", "I1m after I2m", "m after m"],
    ("rhythm_deviations", 0): ["stress off the beat", "stress off the beat 1", "stress off the beat -4"],
    ("word_rhythms", 1): ["0", "1", "| 0", "0 1", "1 |", "| 0 1", "0 1 |"],
    ("pauses", 0): ["stop after 2", "stop after -2", ", after 2", ", after -2"],
    ("rhyme_scheme", 0): ["1", "1 0"],
}


@pytest.fixture
def features(make_store):
    with versestore.open_store(make_store(POEM, annotate=False)) as store:

        def of(family, line):
            counts = count(store, select_lines(store, [1]), [family])
            names, amounts = counts.features["feature"].to_pylist(), counts.matrix.toarray()[line]
            return sorted(name for name, amount in zip(names, amounts, strict=True) for _ in range(amount))

        yield of


def test_each_family_counts_what_it_says(features):
    assert {key: features(*key) for key in EXPECTED} == {key: sorted(names) for key, names in EXPECTED.items()}
    pieces = [piece for piece in features("word_pieces", 1) if "l" not in piece and "f" not in piece]
    assert pieces == sorted(["_a", "an", "nd", "d_", "_an", "and", "nd_", "_and", "and_", "_and_", "ed", "d_", "ed_"])


def test_wording_is_counted_alike_in_an_old_spelling(make_store):
    with versestore.open_store(make_store("Sweet love, renew thy force", "Sweete loue renewe thy force")) as store:
        lines = select_lines(store, [1, 2])
        modern, old = count(store, lines, ["word_stems", "word_pairs", "word_pieces"], lang="en").matrix.toarray()
        assert modern.tolist() == old.tolist()
        modern, old = count(store, lines, ["word"], lang="en").matrix.toarray()
        assert modern.tolist() != old.tolist()
