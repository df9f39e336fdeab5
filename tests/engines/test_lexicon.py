import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from versestore_plugins.engines.batch import words_of
from versestore_plugins.engines.lexicon import entries_of

WORDS = st.lists(st.text("abAß'", max_size=3), max_size=12)


def sizes(entries):
    return np.array([[len(word), word.count("a")] for word in entries.texts()], int).reshape(-1, 2)


def doubled(entries, between):
    return pa.array([word + between + word or None for word in entries.texts()], pa.string())


@given(WORDS, st.sampled_from(["", "-"]))
def test_remembered_values_are_those_worked_out_afresh(words, between):
    entries = entries_of(words)
    assert entries.texts() == words
    assert entries.lower().texts() == [word.lower() for word in words]
    assert entries.each(sizes).tolist() == sizes(entries).tolist()
    assert entries.each(doubled, between) == doubled(entries, between)
    assert entries.among(["a", "never met"]).tolist() == [word == "a" for word in words]


def test_a_word_is_worked_out_once_and_a_failure_leaves_nothing_behind():
    seen = []

    def noted(entries):
        seen.append(sorted(entries.texts()))
        return np.array([12 // len(word) for word in entries.texts()])

    assert entries_of(["one", "four", "one"]).each(noted).tolist() == [4, 3, 4]
    with pytest.raises(ZeroDivisionError):
        entries_of(["", "to"]).each(noted)
    assert entries_of(["to", "four"]).each(noted).tolist() == [6, 3]
    assert seen == [["four", "one"], ["", "to"], ["to"]]


def test_a_full_lexicon_starts_again_and_earlier_entries_still_hold(monkeypatch):
    earlier = entries_of(["Ab", "a"])
    monkeypatch.setattr("versestore_plugins.engines.lexicon.MOST_WORDS", 1)
    assert len(entries_of(["b"]).lexicon.words) == 1
    assert earlier.lower().each(sizes).tolist() == [[2, 1], [1, 1]]


def test_a_column_made_of_words_is_not_taken_apart_again():
    words = words_of(pa.array([["a", None, "b"], [], ["a"]])).only(np.array([True, True, False, True]))
    column = words.column()
    assert column.to_pylist() == [["a", None], [], ["a"]]
    assert words_of(pa.chunked_array([column])) is words
