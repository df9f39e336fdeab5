import json
import random

import numpy as np
import pytest

import versestore
from versestore import VersestoreError
from versestore.stylometry.attribution import selection
from versestore.stylometry.attribution.corpus import Request, read_corpus
from versestore.stylometry.attribution.methods import Method
from versestore.stylometry.attribution.scores import RidgeLearner
from versestore.stylometry.attribution.training import Fit

QUICK = {"features": "word:all", "lengths": ()}


def test_evaluate_prints_an_object_with_the_accuracy(store, command, tmp_path):
    options = ["--features", "versification,lemma:500", "--model", "svm", "--sample-lines", 12]
    found = json.loads(command("evaluate", store, *options, "--plot", tmp_path / "curve.svg", "--format", "json"))
    assert found["accuracy"] > 0.6
    assert (found["passages"], found["sample_lines"], found["chance"]) == (50, 12, 0.2)
    assert "vocabulary alone" in (tmp_path / "curve.svg").read_text(encoding="utf-8")


def test_the_books_protocol_gives_a_median(store):
    found = versestore.evaluate(
        store, protocol="book", model="delta", features="word:50", sample_lines=12, min_rhymes=0
    )
    assert found.summary["median"] > 0.9 and len(found.summary["accuracies"]) == 30


def test_the_open_set_test_leaves_the_author_out(poems, tokenised):
    found = versestore.evaluate(tokenised(poems("ABCDEFGHIJKL")), sample_lines=12, open_set=True, **QUICK).summary
    # A hand of this nonsense hardly varies, so one near neighbour among twelve passes with all its poems.
    assert found["outsiders_attributed"] <= 2 / 12 < 0.4 <= found["share_attributed"]


def test_shuffled_authors_score_at_chance(poems, tokenised):
    found = versestore.evaluate(tokenised(poems("ABCD", each=40)), sample_lines=12, shuffle=True, **QUICK).summary
    assert found["accuracy"] == pytest.approx(0.25, abs=0.12)
    assert found["share_confident"] == 0


def test_works_stay_on_one_side(verse, tokenised):
    """Each work has a style of its own and the authors have none, so only a leak can beat chance."""
    records = [
        {"author": f"Poet {'ABCD'[work % 4]}", "work": f"Book {work}", "text": verse(work, number)}
        for work in range(20)
        for number in range(4)
    ]
    assert versestore.evaluate(tokenised(records), sample_lines=12, **QUICK).summary["accuracy"] < 0.5
    unnamed = tokenised([{**record, "work": None} for record in records], "unnamed")
    assert versestore.evaluate(unnamed, sample_lines=12, **QUICK).summary["accuracy"] > 0.8


def test_a_reprint_or_a_long_poem_is_never_on_both_sides(verse, tokenised):
    records = [{"author": f"Poet {'ABCD'[n % 4]}", "title": f"Poem {n}", "text": verse(n, 0, 48)} for n in range(24)]
    records += [{**poem, "title": "Again", "text": poem["text"] + "\nAnd one line more"} for poem in records]
    found = versestore.evaluate(tokenised(records), sample_lines=12, **QUICK).summary
    assert "Poems left out because they are reprints: 24." in found["notes"]
    assert found["passages"] == 96 and found["accuracy"] < 0.5


def test_poets_with_too_little_are_named_and_the_rest_go_on(poems, verse, tokenised):
    tiny = [{"author": "Poet T", "text": verse("T", number, 1)} for number in range(3)]
    lone = {"author": "Poet L", "text": verse("L", 0, 40)}
    one_work = [{**poem, "work": "Collected"} for poem in poems("W")]
    store = tokenised([*poems("AB"), *tiny, lone, *one_work])
    found = versestore.evaluate(store, features="word:100000", sample_lines=12, lengths=()).summary
    notes = " ".join(found["notes"])
    assert "fewer than 24 lines: Poet T (3)" in notes
    assert (
        "weakly tested, on parts of that text, which flatters their scores: Poet L" in notes
        and "flatters their scores: Poet W" in notes
    )
    assert found["accuracy"] > 0.9
    assert [row["lines"] for row in found["by_author"] if row["author"] == "Poet L"] == [40]


def test_what_cannot_be_validated_is_refused(verse, poems, tokenised, make_store, store):
    for path, message in {
        tokenised(poems("A", each=1), "little"): "needs an author with 24 lines",
        tokenised([{"text": verse("A", 0)}], "none"): "nothing to learn from",
        make_store(*poems("AB"), annotate=False): "versestore annotate",
    }.items():
        with pytest.raises(VersestoreError, match=message):
            versestore.evaluate(path, **QUICK)
    with pytest.raises(VersestoreError, match="No held-out passage has 500 lines"):
        versestore.evaluate(store, sample_lines=500, **QUICK)
    with pytest.raises(VersestoreError, match="12 lines and 99 rhyme pairs"):
        versestore.evaluate(store, sample_lines=12, min_rhymes=99, **QUICK)


def test_corpus_edition_and_metre_are_named_when_they_separate_the_candidates(poems, make_store, store):
    for hand, mark, metre in (("A", "'", "I4"), ("B", "’", "T4")):
        records = [
            {**poem, "id": f"{hand}{n}", "text": poem["text"].replace("\n", f" o{mark}er\n")}
            | {"annotation": {"metre": [metre] * 12}}
            for n, poem in enumerate(poems(hand))
        ]
        path = make_store(*records, annotate=False, name=hand)
    versestore.ingest(path, [path.with_name("A.jsonl")])
    found = versestore.evaluate(path, features="char3", sample_lines=12, lengths=()).summary
    assert [row["confound"] for row in found["confounds"] if row["separates"]] == ["metre", "corpus", "edition"]
    assert sum("separates the candidates" in note for note in found["notes"]) == 3
    assert not any(row["separates"] for row in versestore.evaluate(store, **QUICK).summary["confounds"])


def test_a_model_reads_the_language_of_the_disputed_poems(poems, verse, tokenised):
    german = [{**poem, "lang": "de"} for poem in poems("XYZ")]
    model = versestore.train(tokenised([*german, *poems("AB"), {"text": verse("A", 99)}]), features="word")
    assert model.authors == ["Poet A", "Poet B"]
    assert "30 of German verse" in model.notes[0]


def test_a_large_corpus_is_cut_down_evenly(poems, verse, tokenised, monkeypatch):
    monkeypatch.setattr(selection, "MOST_LINES", 400)
    epic = {"author": "Poet E", "text": verse("E", 0, 900)}
    store = tokenised([*poems("A", each=60), *poems("B", each=5), epic, {"text": verse("A", 99)}])
    model = versestore.train(store, features="word")
    assert model.table["lines"].to_pylist() == [168, 60, 170]  # whole poems of 12 lines, and part of the epic


def test_long_works_give_equal_parts_and_long_lines_count_for_more(verse, tokenised, monkeypatch):
    store = tokenised([{"author": hand, "text": verse(hand, number, 300)} for hand in "AB" for number in range(3)])
    (characters,) = versestore.sql(store, "SELECT sum(length(text))::INTEGER FROM lines").columns[0].to_pylist()
    monkeypatch.setattr(selection, "MOST_CHARACTERS", characters // 3 + 10)
    assert [poem.lines for poem in versestore.train(store, features="word").poems] == [100] * 6


def test_authors_with_few_works_each_hold_one_back_at_once(verse, tokenised):
    store = tokenised([{"author": hand, "text": verse(hand, number, 40)} for hand in "ABCD" for number in range(3)])
    method = Method.named("ensemble", 0)
    with versestore.open_store(store) as opened:
        corpus = read_corpus(opened, Request(None, None, "word", method.features))
    trials = Fit(corpus, method, None, 0).trials
    assert [np.bincount(corpus.lines.author[trial.hidden]).tolist() for trial in trials] == [[40] * 4] * 3


def test_an_author_who_has_lines_held_back_gets_the_bonus_for_scarcity(poems, tokenised):
    with versestore.open_store(tokenised(poems("ABC"))) as opened:
        corpus = read_corpus(opened, Request(None, None, "word", "word"))
    lines = corpus.lines
    hidden = lines.poem < 5
    learner = RidgeLearner(lines, hidden.astype(int), corpus.reading.chosen.columns)
    assert learner.scorer(hidden).scarcity == pytest.approx([np.log(2), 0, 0])


def test_prose_is_attributed_without_the_layers_of_verse(poems, make_store):
    records = [{**poem, "kind": "prose"} for poem in poems("AB")]
    random.Random(0).shuffle(records)
    author = records[0].pop("author")
    store = make_store(*records)
    (row,) = versestore.attribute(store, versestore.train(store)).to_pylist()
    assert (row["author"], row["versification"]) == (author, None)
