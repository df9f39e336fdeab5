"""A text is attributed only if a stranger's would not pass for it."""

import json
import random
import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr

import versestore
from versestore import VersestoreError
from versestore.plugin import find_language, languages_with
from versestore.stylometry.attribution.judge import STRANGERS, bars
from versestore.stylometry.attribution.strangers.cohort import Cohort, cllr, strength
from versestore.stylometry.attribution.strangers.population import Population
from versestore.stylometry.attribution.strangers.wording import Wording, Words, windows_of

LINES = st.lists(st.text("abv éj’,.[]1\u0301", max_size=30), min_size=1, max_size=12)


def older(text):
    """As another editor might print it."""
    text = re.sub(r"(?<=\w\w)y\b", "ie", text.lower()).replace("v", "u").replace("w", "vv")
    return text.replace(",", ":").replace(".", ";")


def wording(lines, lang="en"):
    return Wording.of(Words.of(lines, np.zeros(len(lines), int), lang))


def features(wording):
    """Each row's hashes and counts, in the order in which they are summed."""
    counts, hashes = wording.added(np.arange(len(wording.sizes))[:, None]).features()
    rows = [slice(*ends) for ends in pairwise(counts.indptr)]
    return [list(zip(hashes[counts.indices[row]], counts.data[row], strict=True)) for row in rows]


def by_id(table):
    return {row["source_id"]: row for row in table.to_pylist()}


@pytest.fixture
def bare(make_store):
    """One candidate is judged on wording alone, which needs no annotation."""
    return lambda *poems, **options: make_store(*poems, annotate=False, **options)


@pytest.mark.parametrize("lang", languages_with("spelling"))
def test_each_language_ships_a_current_population_of_at_most_8_mb(lang):
    assert len(Population.shipped(lang).names) >= 15
    assert find_language(lang).model("population").stat().st_size <= 8_000_000


def test_a_population_comes_back_from_its_file(verse, tmp_path, monkeypatch):
    lines = [line for hand in "AB" for line in verse(hand, 0, 60).split("\n")]
    words = Words.of(lines, hand := np.repeat([0, 1], 60), "en")
    made = Population.of(words, ["Poet A", "Poet Č"], hand)
    (tmp_path / "population.npz").write_bytes(made.to_bytes(words.probe(), "en"))
    monkeypatch.setattr(type(find_language("en")), "model", lambda _, name: tmp_path / f"{name}.npz")
    read = Population.shipped.__wrapped__(Population, "en")
    assert (read.names, read.hand.tolist()) == (made.names, made.hand.tolist())
    assert list(map(sorted, features(read.windows))) == list(map(sorted, features(made.windows)))


def test_wording_is_the_same_in_another_edition(examples):
    lines = (examples / "unknown" / "the-ladder.txt").read_text(encoding="utf-8").split("\n")
    assert features(wording(lines)) == features(wording(list(map(older, lines))))


@given(LINES, LINES)
def test_a_poems_wording_does_not_depend_on_its_neighbour(first, second):
    both = Wording.of(Words.of(first + second, np.repeat([1, 2], [len(first), len(second)]), "en"))
    assert features(both) == features(wording(first)) + features(wording(second))


@given(st.lists(st.integers(0, 300), min_size=1, max_size=60))
def test_windows_take_each_line_once(sizes):
    span = np.arange(len(sizes))
    assert np.concatenate(windows_of(span, np.array(sizes, float))).tolist() == span.tolist()


@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=9))
def test_no_edition_can_raise_the_strangers_allowance(weights):
    needed = bars(np.ones((1, len(weights)), bool), np.ones(1), np.array([weights]) / sum(weights))
    assert STRANGERS / 3 < ndtr(-needed).sum() < STRANGERS * 1.001


def cohort_of(own=3.0, nearest=0.5, nearness=0.3, local=0):
    """One candidate and forty other hands, of which the first three are the nearest."""
    levels = np.r_[np.nan, [nearest] * 3, np.linspace(-0.6, 0.6, 37)][:, None]
    near = np.r_[1, [nearness] * 3, np.zeros(37)][:, None]
    return Cohort(levels, near, np.array([own]), np.array([0.08]), np.arange(41) <= local, np.array([False]))


@pytest.mark.parametrize(
    "doubt",
    [{"nearest": 2}, {"nearness": 0.02}, {"own": 0.2}, {"nearest": 0.9, "local": 3}],
    ids=["the population ends", "nobody is near", "its own works do not stand out", "the user's authors score high"],
)
def test_a_long_text_stands_lower_where_strangers_are_badly_known(doubt):
    text = np.array([[0.16]]), np.array([5000.0])
    assert cohort_of(**doubt).standing(*text) < cohort_of().standing(*text) - 0.8


def test_length_does_not_wash_out_a_strangers_likeness():
    standings = cohort_of().standing(np.full((3, 1), 0.06), np.array([100, 10_000, 1e6]))
    assert standings[0] < standings[1] <= standings[2] < 2


def test_the_verbal_scale_and_the_cost_of_ratios():
    assert [strength(ratio) for ratio in (0.1, -0.5, 1, 3.5)] == [
        "no evidence either way",
        "weak evidence against",
        "moderate evidence for",
        "very strong evidence for",
    ]
    assert cllr(np.zeros(3), np.zeros(5)) == pytest.approx(1)
    assert cllr(np.ones(1), -np.ones(1)) == pytest.approx(np.log2(1.1))


def test_one_candidate_is_enough_and_references_stand_for_strangers(poems, verse, bare):
    strangers = [{"id": hand, "text": verse(hand, 50, 30)} for hand in "UVWXYZ"]
    store = bare(*poems("ABCDEFGH"), {"id": "own", "text": verse("A", 50, 30)}, *strangers)
    model = versestore.train(store, reference="author != 'Poet A'")
    assert model.authors == ["Poet A"] and "Poet H" in model.summary["impostors"]
    assert versestore.train(store, where="author = 'Poet A'").impostors == model.impostors
    assert versestore.train(store, reference="author IS DISTINCT FROM 'Poet A'").impostors == model.impostors
    rows = by_id(versestore.attribute(store, model))
    assert [name for name, row in rows.items() if row["verdict"] == "attributed"] == ["own"]
    assert rows["own"]["log10_lr"] > 1 > max(rows[hand]["log10_lr"] for hand in "UVWXYZ")
    assert rows["own"]["probability"] == pytest.approx(1 / (1 + 10 ** -rows["own"]["log10_lr"]), abs=1e-3)
    evidence = versestore.explain(store, model, "own").to_pylist()
    assert {(row["view"], row["speaks_for"]) for row in evidence[:3]} == {("wording", "Poet A")}
    assert all(row["feature"] in row["example"].lower() for row in evidence)
    with pytest.raises(VersestoreError, match="by another hand"):
        versestore.train(store, reference="author = 'Nobody'")


def test_a_candidate_among_the_impostors_under_another_name_is_found_out(poems, verse, bare):
    pseudonym = [{"author": "Pen Name", "text": verse("A", number)} for number in range(20, 30)]
    store = bare(*poems("A"), *poems(["B", *map(str, range(14))], each=4), *pseudonym, {"text": verse("A", 50, 30)})
    model = versestore.train(store, where="author = 'Poet A'")
    assert "Pen Name (for Poet A)" in model.notes[-1] and "Poet B" in model.impostors
    assert versestore.attribute(store, model)["verdict"].to_pylist() == ["attributed"]


def test_a_reference_folder_holds_no_candidates_and_nothing_disputed(verse, tmp_path):
    files = {f"Poet A/{number}.txt": verse("A", number) for number in range(10)} | {"unknown/q.txt": verse("A", 50, 30)}
    files |= {f"reference/Poet {hand}/all.txt": verse(hand, 0, 60) for hand in "BCDEF"}
    for name, text in (files | {"reference/loose.txt": verse("G", 0, 60)}).items():
        (tmp_path / "poems" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "poems" / name).write_text(text, encoding="utf-8")
    study = versestore.run(tmp_path / "poems", "en", out=tmp_path / "report.html")
    assert study.model.authors == ["Poet A"] and {"Poet F", "reference/loose.txt"} <= set(study.model.impostors)
    assert study.verdicts["source_id"].to_pylist() == ["unknown/q.txt"]


@pytest.mark.parametrize("hands", ["A", "AB"])
def test_where_nothing_can_stand_for_a_stranger_nothing_is_attributed(hands, poems, verse, tokenised):
    store = tokenised([{**poem, "lang": "nl"} for poem in [*poems(hands), {"text": verse("A", 50, 40)}]])
    (row,) = versestore.attribute(store, versestore.train(store, features="word")).to_pylist()
    assert (row["author"], row["verdict"], row["log10_lr"]) == ("Poet A", "uncertain", None)
    assert "Nothing here can stand for a stranger" in row["note"]


def test_two_texts_are_compared_with_no_model(examples, command):
    known = ["--known", examples / "Hand C", "--lang", "en", "--format", "json"]
    rows = {row["source_id"]: row for row in json.loads(command("verify", examples / "unknown", *known))}
    assert max(rows, key=lambda name: rows[name]["log10_lr"]) == "unknown/to-the-west-wind.txt"
    assert rows["unknown/the-ladder.txt"]["result"] != "verified"
    with pytest.raises(VersestoreError, match="either a model"):
        versestore.verify(examples / "unknown")


def test_shuffled_or_repeated_words_are_never_attributed(model, verse, make_store):
    def shuffled(number):
        words = verse("A", number, 20).split()
        random.Random(number).shuffle(words)
        return "\n".join(" ".join(words[start : start + 6]) for start in range(0, len(words), 6))

    word = max(words := verse("A", 0, 200).lower().split(), key=words.count)
    repeated = ["\n".join([f"{word} " * 6] * 20), "\n".join(f"{word} " * size for size in range(2, 22))]
    rows = versestore.attribute(make_store(*map(shuffled, range(100, 110)), *repeated), model).to_pylist()
    assert "attributed" not in {row["verdict"] for row in rows}
    assert "from a random one" in rows[0]["note"] and rows[0]["log10_lr"] == 0


def test_little_known_candidates_leave_a_poem_uncertain_with_the_reason(poems, verse, tokenised):
    store = tokenised([*poems("ABC", each=20), *poems("DE", each=5), {"text": verse("D", 50, 20)}])
    (row,) = versestore.attribute(store, versestore.train(store, features="word")).to_pylist()
    assert row["verdict"] == "uncertain" and "too little is known of Poet D; Poet E" in row["note"]


def test_one_text_by_each_author_gives_a_weakly_tested_guess(verse, tokenised):
    store = tokenised([*({"author": hand, "text": verse(hand, 0, 40)} for hand in "AB"), {"text": verse("B", 1, 9)}])
    model = versestore.train(store, features="word")
    assert "weakly tested" in model.notes[0]
    assert versestore.attribute(store, model)["author"].to_pylist() == ["B"]


@pytest.mark.parametrize(("works", "verdict"), [(4, "none of these authors"), (1, "uncertain")])
def test_a_candidate_who_is_known_from_one_work_is_not_ruled_out(works, verdict, poems, verse, bare):
    known = [{**poem, "work": f"Book {number % works}"} for number, poem in enumerate(poems("A"))]
    store = bare(*known, *poems("BCDEFGH"), {"text": verse("F", 50, 300)})
    assert (
        versestore.attribute(store, versestore.train(store, where="author = 'Poet A'"))["verdict"][0].as_py() == verdict
    )


def test_a_long_text_by_two_hands_is_mixed_with_the_place(store, model, verse, make_store):
    texts = [f"{verse('A', 60, 200)}\n{verse(other, 61, 200)}" for other in "BA"]
    mixed, whole = versestore.attribute(make_store(*texts), model).to_pylist()
    assert (mixed["verdict"], whole["verdict"]) == ("mixed", "attributed")
    places = re.search(r"lines (\d+) to (\d+) \(like Poet A\); lines (\d+) to (\d+) \(like Poet B\)", mixed["note"])
    assert list(map(int, places.groups())) == pytest.approx([1, 200, 201, 400], abs=45)
    play = by_id(versestore.attribute(store, model, by="work"))["Play"]
    assert (play["verdict"], play["lines"]) == ("mixed", 320) and "scene-1" in play["note"]


def test_verdicts_go_by_speaker(model, verse, make_store):
    turns = [line for pair in zip(*(verse(hand, 70, 30).split("\n") for hand in "AB"), strict=True) for line in pair]
    scene = {"work": "Play", "text": "\n".join(turns), "speakers": ["First", "Second"] * 30}
    rows = versestore.attribute(make_store(scene), model, by="speaker").select(["name", "author", "lines"]).to_pylist()
    assert [tuple(row.values()) for row in rows] == [("Play: First", "Poet A", 30), ("Play: Second", "Poet B", 30)]


def test_the_best_guess_follows_the_author_and_not_the_edition(poems, verse, make_store):
    known = [{**poem, "text": older(poem["text"])} for poem in poems("A")] + poems("BC")
    store = make_store(*known, *({"id": hand, "text": older(verse(hand, 50, 24))} for hand in "ABCXYZ"))
    rows = by_id(versestore.attribute(store, model := versestore.train(store)))
    assert [rows[hand]["author"] for hand in "ABC"] == ["Poet A", "Poet B", "Poet C"]
    assert "attributed" not in {rows[hand]["verdict"] for hand in "XYZ"}
    assert "punctuation" not in versestore.explain(store, model, "B")["view"].to_pylist()
    assert re.fullmatch("differs in .*punctuation and capitals from Poet B; Poet C", rows["B"]["edition"])


def test_evaluate_states_false_verdicts_at_the_disputed_texts_lengths(store):
    rows = versestore.evaluate(store, features="word", sample_lines=12, lengths=()).summary["strangers"]
    assert {row["lines"] for row in rows if row["disputed"]} >= {12, 160}
    assert all(row["strangers_attributed"] <= 0.03 and row["hands"] > 20 for row in rows)
    assert rows[0]["cllr"] < 0.5
