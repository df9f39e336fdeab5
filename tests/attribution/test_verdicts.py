import json
import unicodedata

import pytest

import versestore
from versestore import VersestoreError


def test_every_poem_with_no_author_gets_a_row(store, verdicts):
    disputed = versestore.sql(store, "SELECT source_id FROM poems WHERE author IS NULL ORDER BY poem_id")
    assert list(verdicts) == disputed["source_id"].to_pylist()
    assert all(0 <= row["probability"] <= 1 for row in verdicts.values())


def test_each_kind_of_poem_gets_its_verdict(verdicts):
    assert {name: verdicts[name]["verdict"] for name in ("by-a", "by-b", "short", "stars", "greek")} == {
        "by-a": "attributed",
        "by-b": "attributed",
        "short": "too short",
        "stars": "too short",
        "greek": "not judged",
    }
    assert verdicts["stranger"]["verdict"] in ("uncertain", "none of these authors")
    assert [verdicts["by-a"][key] for key in ("author", "vocabulary", "wording")] == ["Poet A"] * 3
    assert verdicts["by-a"]["agree"] == (verdicts["by-a"]["versification"] == "Poet A")


def test_another_language_is_not_judged(verdicts):
    assert (verdicts["german"]["author"], verdicts["german"]["verdict"]) == (None, "not judged")
    assert "German verse" in verdicts["german"]["note"]


def test_a_reprint_of_a_training_poem_is_named(verdicts):
    assert "known-20 by Poet C" in verdicts["reprint"]["note"]
    assert verdicts["by-a"]["note"] is None


def test_a_poem_is_judged_alone(store, model, verdicts):
    assert versestore.attribute(store, model, where="source_id = 'stranger'").to_pylist() == [verdicts["stranger"]]


def test_a_text_file_gets_the_same_verdict_as_in_a_store(model, verdicts, verse, tmp_path, command):
    (tmp_path / "poem.txt").write_text(verse("A", 100, 20), encoding="utf-8")
    (row,) = json.loads(command("attribute", tmp_path / "poem.txt", "--model", model.path, "--format", "json"))
    assert (row["source_id"], row["author"], row["verdict"]) == ("poem.txt", "Poet A", "attributed")
    assert row["probability"] == pytest.approx(verdicts["by-a"]["probability"], abs=0.01)


def test_typography_changes_no_feature(examples, make_store):
    plain = (
        "She said, \"The miller's wheel is slow -- and o'er\nthe weir the café lights are gone ...\"\n"
        '\'Tis late; "come in", I cried, and shut the door.\n'
    ) + (examples / "unknown" / "the-ladder.txt").read_text(encoding="utf-8")
    curled = plain.replace(' "', " “").replace('"', "”").replace("'", "’").replace(" -- ", "—").replace(" ...", "…")
    variants = [
        curled,
        plain.replace(' "', " «").replace('"', "»").replace("'", "ʼ"),
        unicodedata.normalize("NFD", plain),
        plain.replace(" ", " \u00a0").replace("\n", " \r\n\t").replace(",", " ,"),
    ]
    known = [
        {"author": path.parent.name, "text": path.read_text(encoding="utf-8") + extra}
        for path in sorted(examples.glob("Hand [AB]/*.txt"))
        for extra in ["\n“’Tis the café’s — o’er…”" if "A" in path.parent.name else ""]
    ]
    store = make_store(*known, plain, *variants)
    model = versestore.train(store)
    ids = versestore.sql(store, "SELECT poem_id FROM poems WHERE author IS NULL")["poem_id"].to_pylist()
    with versestore.open_store(store) as opened:
        texts = model.reading.count(opened, ids)
    first, *others = (texts.counts[texts.poem_id == poem_id] for poem_id in ids)
    for other in others:
        assert model.reading.chosen.features.take((first != other).indices).to_pylist() == []


def test_evidence_names_features_and_lines_that_have_them(store, model):
    rows = versestore.explain(store, model, "by-a", top=4).to_pylist()
    text = dict(enumerate(versestore.show(store, "by-a")["text"].to_pylist(), 1))
    assert {row["view"] for row in rows} == {"versification", "vocabulary", "punctuation", "wording"}
    assert all(row["rate_for"] >= row["rate_against"] for row in rows)
    assert len({(row["view"], *row["line_nos"]) for row in rows}) == len(rows)
    words = [row for row in rows if row["family"] in ("word", "lemma") and row["speaks_for"] == "Poet A"]
    assert words
    for row in words:
        assert all(row["feature"] in text[line_no].lower() for line_no in row["line_nos"])
        assert row["example"] == text[row["example_no"]] and row["example_no"] in row["line_nos"]


def test_every_disputed_poem_can_be_explained(store, model):
    assert {"by-a", "short", "scene-1"} <= set(versestore.explain(store, model)["source_id"].to_pylist())
    with pytest.raises(VersestoreError, match="Cannot judge german"):
        versestore.explain(store, model, "german")


def test_impostors_verify_the_author_and_reject_another(store, model):
    rows = {row["source_id"]: row for row in versestore.verify(store, model, "Poet A").to_pylist()}
    assert (rows["by-a"]["result"], rows["by-b"]["result"]) == ("verified", "rejected")
    assert rows["by-a"]["log10_lr"] > 1 > 0 > rows["by-b"]["log10_lr"]
    with pytest.raises(VersestoreError, match="does not know 'Poet Z'"):
        versestore.verify(store, model, "Poet Z")


def test_rolling_attribution_finds_the_change_of_hands(store, model, tmp_path):
    outcome = versestore.rolling(store, model, work="Play", window=40, step=20)
    rows = outcome.table.to_pylist()
    assert (rows[0]["first_line"], rows[-1]["last_line"], len(rows)) == (1, 320, 15)
    assert {row["author"] for row in rows if row["last_line"] <= 160} == {"Poet A"}
    assert {row["author"] for row in rows if row["first_line"] > 160} == {"Poet D"}
    assert "Poet D" in outcome.save_plot(tmp_path / "rolling.svg").read_text(encoding="utf-8")
    with pytest.raises(VersestoreError, match="smaller --window"):
        versestore.rolling(store, model, window=1000)


def test_exploring_groups_each_authors_samples(store, tmp_path):
    tree = versestore.dendrogram(store, sample_lines=24)
    leaves = tree.table.to_pylist()
    assert all(row["nearest"].startswith(row["author"]) for row in leaves if row["author"])
    assert next(row for row in leaves if row["label"] == "by-b")["nearest"].startswith("Poet B")
    points = versestore.pca(store, sample_lines=24)
    assert points.table.num_rows == len(leaves)
    for outcome in (tree, points):
        assert "Poet E" in outcome.save_plot(tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_zeta_of_a_tiny_case(tokenised):
    lines = {"Poet A": ["the moon", "the sun"] * 2, "Poet B": ["the rain", "the rain", "the rain", "the sun"]}
    store = tokenised([{"author": name, "text": "\n".join(own * 6)} for name, own in lines.items()])
    words = versestore.zeta(store, "Poet A", sample_lines=1).table.to_pydict()
    assert dict(zip(words["feature"], words["zeta"], strict=True)) == {"moon": 0.5, "sun": 0.25, "rain": -0.75}


def test_each_command_prints_its_table(store, command, tmp_path):
    model, words = ["--model", tmp_path / "model"], ["--features", "word:50"]
    for line, expected in [
        (["train", store, "--out", tmp_path / "model", *words], "Poet E"),
        (["model-info", tmp_path / "model"], "features.word"),
        (["attribute", store, *model], "too short"),
        (["explain", store, *model, "--poem", "by-a"], "speaks_for"),
        (["verify", store, *model], "verified"),
        (["rolling", store, *model, "--plot", tmp_path / "plot.png"], "scene-1"),
        (["evaluate", store, *words, "--table", "confounds"], "edition"),
        (["report", store, *words, "--out", tmp_path / "report.html"], "attributed"),
        (["explore", "dendrogram", store], "nearest"),
        (["explore", "pca", store], "pc2"),
        (["explore", "zeta", store, "Poet A", "--against", "Poet B"], "share_of_others"),
        (["explore", "curve", store, *words, "--length", 6, "--length", 12], "accuracy"),
    ]:
        assert expected in command(*line)
