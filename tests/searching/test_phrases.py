import pytest

import versestore
from versestore.searching.phrases import shared_phrases

BORROWED = "the miller weighed his barley twice\nand sold the chaff <b> for half the price"


@pytest.fixture(scope="module")
def shared(store_of, babble):
    ann = ["a velvet thunder rolled", "the copper heron waits", "pewter orchard", *babble(1, 300)]
    ben = ["one copper heron flew", "such crooked lanterns", BORROWED, *babble(2, 100)]
    first = (
        "hear veluet thunder now\nby copper heron led\npewter , orchard\nhear veluet thunder now\nno crooked lanterns"
    )
    rows = [{"author": "Ann", "text": "\n".join(ann)}, {"author": "Ben", "title": "Mill", "text": "\n".join(ben)}]
    store = store_of([*rows, {"text": first}, {"text": f"once more\n{BORROWED}"}, {"text": "quite alone"}], tokens=True)
    with versestore.open_store(store) as opened:
        ids = [opened.poem_id(f"p{number}") for number in range(1, 6)]
        return shared_phrases(opened, {"Ann": ids[:1], "Ben": ids[1:2]}, [[poem] for poem in ids[2:]])


def test_a_phrase_counts_once_in_any_spelling_if_one_candidate_alone_has_it(shared):
    found = sorted((x.author, x.target.quotation.marked(), x.source.quotation.marked()) for x in shared[0].phrases)
    assert found == [
        ("Ann", "hear *veluet thunder* now", "a *velvet thunder* rolled"),
        ("Ben", "no *crooked lanterns*", "such *crooked lanterns*"),
    ]
    assert not shared[0].borrowings and not shared[2].phrases


def test_counts_allow_for_each_candidate_s_size(shared):
    ben, ann = shared[0].tallies
    assert (ben.author, ben.phrases, ann.phrases) == ("Ben", 1, 1)
    assert ann.expected == pytest.approx(1.5, abs=0.02) and ann.expected + ben.expected == pytest.approx(2)


def test_two_function_words_are_no_phrase(make_store, babble):
    known = "\n".join(["the copper heron waits", "and those who wait", *babble(1, 300)])
    store = make_store({"author": "Ann", "text": known}, {"text": "for those who sing\nby copper heron led"})
    with versestore.open_store(store) as opened:
        (found,) = shared_phrases(opened, {"Ann": [1]}, [[2]])
    assert [phrase.target.quotation.marked() for phrase in found.phrases] == ["by *copper heron* led"]


def test_a_long_borrowing_is_one_passage(shared):
    (borrowing,) = shared[1].borrowings
    assert (borrowing.words, borrowing.target.line_no, borrowing.source.line_no) == (15, 2, 3)
    assert (borrowing.author, borrowing.source.name) == ("Ben", "Mill") and not shared[2].phrases
