"""A text is attributed only if a stranger's would not pass for it."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError
from versestore.plugin import find_language, languages_with
from versestore.stylometry.attribution.calibration import cllr, log10_ratios, log_ratio, strength
from versestore.stylometry.attribution.cohort import same_person
from versestore.stylometry.attribution.corpus import Request, read_corpus
from versestore.stylometry.attribution.methods import USUAL_FEATURES
from versestore.stylometry.attribution.population import Hands, Population, hashed, shipped_population
from versestore.stylometry.attribution.weights import shipped_weights

SHIPPED = [(lang, "verse") for lang in languages_with("spelling")] + [("en", "prose"), ("cs", "prose")]


def older(text):
    """As another editor might print it."""
    text = re.sub(r"(?<=\w\w)y\b", "ie", text.lower()).replace("v", "u").replace("w", "vv")
    return text.replace(",", ":").replace(".", ";")


def by_id(table):
    return {row["source_id"]: row for row in table.to_pylist()}


@pytest.fixture
def bare(make_store):
    """One candidate needs no annotated store."""
    return lambda *poems, **options: make_store(*poems, annotate=False, **options)


@pytest.mark.parametrize(("lang", "kind"), SHIPPED)
def test_a_population_is_current_and_has_no_author_who_is_held_out(lang, kind):
    names, listed = shipped_population(lang, kind).hands.names, find_language(lang).folder / "held_out.txt"
    assert len(names) >= 15
    barred = listed.read_text(encoding="utf-8").splitlines()[1:] if listed.exists() else []
    assert [name for name in names for other in barred if same_person(name, other)] == []


def test_a_population_comes_back_from_its_file(store, tmp_path, monkeypatch):
    with versestore.open_store(store) as opened:
        corpus = read_corpus(opened, Request(None, None, None, USUAL_FEATURES))
    assert corpus.notes == [] or "usual taggers" not in " ".join(corpus.notes)
    hands, vocabulary = Hands.of(corpus.lines, corpus.authors), corpus.reading.tested
    about = shipped_population("en", "verse").about
    about = type(about)(hands.names, list(vocabulary.columns.families), about.taggers, about.probe)
    made = Population(about, hands, hashed(vocabulary.features), vocabulary.columns.block)
    (tmp_path / "population.npz").write_bytes(made.to_bytes())
    monkeypatch.setattr(type(find_language("en")), "model", lambda _, name: tmp_path / f"{name}.npz")
    read = shipped_population.__wrapped__("en", "verse").aligned(vocabulary.features, vocabulary.columns)
    assert (read.names, read.hand.tolist()) == (hands.names, hands.hand.tolist())
    assert (read.counts != hands.counts).nnz == 0 and np.array_equal(read.habits, hands.habits)


def test_wording_is_the_same_in_another_edition(examples, model, make_store):
    text = (examples / "unknown" / "the-ladder.txt").read_text(encoding="utf-8")
    with versestore.open_store(make_store(text, older(text))) as opened:
        texts = model.reading.count(opened, [1, 2])
    first, second = (texts.counts[texts.poem_id == poem_id].sum(axis=0) for poem_id in (1, 2))
    columns = model.reading.chosen.columns
    differing = {columns.views[view] for view in columns.view[first != second]}
    assert "punctuation" in differing and "wording" not in differing


@given(st.floats(-50, 50), st.floats(0, 9), st.floats(-9, 0), st.floats(-9, 0))
def test_a_ratio_rises_with_the_evidence_between_its_floor_and_ceiling(evidence, more, floor, ceiling):
    low, high = log_ratio(np.array([evidence, evidence + more]), np.array(floor), np.array(ceiling))
    assert -np.logaddexp(0, -floor) - 1e-9 <= low <= high + 1e-9 <= np.logaddexp(0, -ceiling) + 2e-9


@given(st.floats(-5, 9), st.floats(0, 3), st.sampled_from(["spelling", "punctuation", "form"]))
def test_a_shared_edition_discounts_a_likeness_but_is_no_evidence_against(z_score, isolation, aspect):
    measures = {"1": np.ones(1), "style z": np.array([z_score])}
    plain = log10_ratios(shipped_weights(), measures)
    isolated = log10_ratios(shipped_weights(), measures | {f"{aspect} isolation": np.array([isolation])})
    assert min(plain[0], 0) - 1e-9 <= isolated[0] <= plain[0] + 1e-9


def test_the_verbal_scale_is_enfsis():
    assert [strength(ratio) for ratio in (0.1, -0.5, 1, 2.5, 3.5)] == [
        "no evidence either way",
        "weak evidence against",
        "moderate evidence for",
        "moderately strong evidence for",
        "strong evidence for",
    ]


def test_the_cost_of_ratios():
    assert cllr(np.zeros(3), np.zeros(5)) == pytest.approx(1)
    assert cllr(np.ones(1), -np.ones(1)) == pytest.approx(np.log2(1.1))


def test_a_closed_set_attributes_a_strangers_text_too_and_says_so(store, verdicts):
    model = versestore.train(store, closed_set=True)
    rows = by_id(versestore.attribute(store, model))
    assert "assumed to be a candidate" in " ".join(model.notes)
    assert "none of these authors" not in {row["verdict"] for row in rows.values()}
    assert (rows["by-a"]["verdict"], rows["by-a"]["bar"]) == ("attributed", None)
    assert rows["stranger"]["probability"] == verdicts["stranger"]["probability"]
    with pytest.raises(VersestoreError, match="two candidates"):
        versestore.train(store, where="author = 'Poet A'", closed_set=True)


def test_the_order_of_the_known_poems_changes_no_figure(poems, verse, make_store):
    known = [{**poem, "id": f"known-{number}"} for number, poem in enumerate(poems("ABC", each=8))]
    disputed = [{"id": hand, "text": verse(hand, 50, 14)} for hand in "AZ"]
    stores = make_store(*known, *disputed), make_store(*known[::-1], *disputed, name="backwards")
    first, second = (versestore.attribute(store, versestore.train(store)) for store in stores)
    assert first.to_pylist() == second.to_pylist()


def test_a_play_is_judged_whole_with_its_prose(model, verse, make_store):
    scenes = [
        {"work": "Play", "kind": kind, "text": verse("A", 70 + n, 20)} for n, kind in enumerate(["verse", "prose"])
    ]
    (row,) = versestore.attribute(make_store(*scenes), model, by="work").to_pylist()
    assert (row["author"], row["lines"]) == ("Poet A", 40)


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
    assert {row["speaks_for"] for row in evidence[:3]} == {"Poet A"}
    assert all(row["feature"] in row["example"].lower() for row in evidence if row["family"] == "word_pairs")
    with pytest.raises(VersestoreError, match="by another hand"):
        versestore.train(store, reference="author = 'Nobody'")


def test_a_candidate_among_the_impostors_under_another_name_is_found_out(poems, verse, bare):
    pseudonym = [{"author": "Pen Name", "text": verse("A", number)} for number in range(20, 30)]
    store = bare(*poems("A"), *poems("BCDEF", each=6), *poems("0", each=4), *pseudonym, {"text": verse("A", 50, 30)})
    model = versestore.train(store, where="author = 'Poet A'")
    assert "Pen Name (for Poet A)" in model.notes[-1] and "Poet B" in model.impostors
    assert any("too short to stand for a stranger: Poet 0" in note for note in model.notes)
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


def test_a_repeated_word_is_never_attributed(model, verse, make_store):
    word = max(words := verse("A", 0, 200).lower().split(), key=words.count)
    repeated = ["\n".join([f"{word} " * 6] * 20), "\n".join(f"{word} " * size for size in range(2, 22))]
    assert "attributed" not in versestore.attribute(make_store(*repeated), model)["verdict"].to_pylist()


def test_little_known_candidates_leave_a_poem_uncertain_with_the_reason(poems, verse, tokenised):
    store = tokenised([*poems("ABC", each=20), *poems("DE", each=5), {"text": verse("D", 50, 20)}])
    (row,) = versestore.attribute(store, versestore.train(store, features="word")).to_pylist()
    assert row["verdict"] == "uncertain" and "too little is known of Poet D to" in row["note"]


def test_one_text_by_each_author_gives_a_weakly_tested_guess(verse, tokenised):
    store = tokenised([*({"author": hand, "text": verse(hand, 0, 40)} for hand in "AB"), {"text": verse("B", 1, 9)}])
    model = versestore.train(store, features="word")
    assert "weakly tested" in " ".join(model.notes)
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
    rows = by_id(versestore.attribute(store, versestore.train(store)))
    assert [rows[hand]["author"] for hand in "ABC"] == ["Poet A", "Poet B", "Poet C"]
    assert "attributed" not in {rows[hand]["verdict"] for hand in "XYZ"}
    assert re.fullmatch("differs in .*punctuation from Poet B; Poet C", rows["B"]["edition"])


def test_evaluate_states_false_verdicts_at_the_disputed_texts_lengths(store):
    rows = versestore.evaluate(store, features="word", sample_lines=12, lengths=()).summary["strangers"]
    assert {row["lines"] for row in rows if row["disputed"]} >= {12, 160}
    assert all(row["strangers_attributed"] <= 0.03 and row["hands"] > 20 for row in rows)
    assert rows[0]["cllr"] < 0.5
