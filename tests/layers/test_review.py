import csv
import json
from random import Random

import pytest

import versestore
from versestore import VersestoreError
from versestore.audit.noise import add_noise
from versestore.store.fields import field_named
from versestore.store.results import read_lines


@pytest.mark.parametrize(
    ("layer", "items", "typed", "query", "expected"),
    [
        ("letters", 27, "0", "SELECT letters FROM tokens WHERE poem_id = 2 AND token_no = 1 ORDER BY line_no", [0, 3]),
        ("stop", 7, "True", "SELECT stopped FROM lines WHERE poem_id = 2 ORDER BY line_no", [True, False]),
        ("shape", 3, "OTHER", "SELECT shape FROM layer_shape WHERE poem_id = 2", ["other", "other"]),
        ("moods", 2, "grim", "SELECT mood FROM poem_moods ORDER BY poem_id", ["calm", "grim"]),
    ],
)
def test_each_unit_is_audited_without_its_plugin(store, plug, column, tmp_path, layer, items, typed, query, expected):
    plug()
    path = tmp_path / "sheet.csv"
    versestore.audit_sample(store, layer, out=[path, tmp_path / "sheet.xlsx", tmp_path / "page.html"])
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"verdict": "ok"} for row in csv.DictReader(file)]
    wrong = next(row for row in rows if (row["source_id"], row["line_no"]) == ("p2", "1") and row["word"] in "We")
    wrong.update(verdict="wrong", correction=typed)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert versestore.audit_import(store, path)["new_corrections"].to_pylist() == [1]
    assert column(query) == expected
    assert versestore.audit_report(store)["accuracy"].to_pylist() == [pytest.approx(1 - 1 / items)]
    assert len(versestore.audit_errors(store)) == 1


def test_a_stanza_or_poem_is_corrected_through_any_of_its_lines(store, column):
    versestore.correct(store, "p1", 5, "shape", "other")
    versestore.correct(store, "p1", 3, "moods", "grim")
    versestore.correct(store, "p1", 2, "moods", "none")
    assert column("SELECT shape FROM stanzas ORDER BY poem_id, stanza_no") == ["other", "other", "couplet"]
    assert column("SELECT DISTINCT mood FROM layer_moods") == [None]
    assert versestore.list_corrections(store)["status"].to_pylist() == ["active", "superseded", "active"]
    with pytest.raises(VersestoreError, match="one of couplet, other"):
        versestore.correct(store, "p1", 1, "shape", "sestet")


def test_the_least_confident_lines_of_any_layer_come_first(store, column):
    versestore.correct(store, "p1", 1, "stop", "no")
    versestore.audit_sample(store, "stop", design="least-confident", size=1)
    assert store.rows("SELECT poem_id, line_no FROM _audit_items") == [(2, 1)]


def test_a_gold_file_scores_any_layer(store, tmp_path):
    gold = {
        "text": "We shut the door\nAnd talk no more",
        "mood": None,
        "stopped": [False, True],
        "shape": ["other"] * 2,
    }
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    scores = versestore.audit_compare(store, tmp_path / "gold.jsonl").to_pylist()
    assert {row["layer"]: (row["same"], row["compared"]) for row in scores} == {
        "stop": (1, 2),
        "shape": (0, 1),
        "moods": (1, 1),
    }


@pytest.mark.parametrize("name", ["out.jsonl", "out.xml", "out.parquet"])
def test_an_export_is_read_back_with_every_layer(store, tmp_path, name):
    versestore.correct(store, "p1", 1, "shout", '<"É">', token="The")
    versestore.export(store, tmp_path / name)
    with versestore.Store() as copy:
        versestore.ingest(copy, [tmp_path / name])
        for view in ("tokens", "lines", "stanzas", "poem_moods"):
            assert copy.rows(f"FROM {view} ORDER BY ALL") == store.rows(f"FROM {view} ORDER BY ALL")
        assert not len(versestore.annotate(copy))


def test_noise_spoils_every_kind_of_value_and_keeps_a_unit_whole(store):
    for name, units in (("letters", 7), ("stop", 7), ("shape", 3), ("moods", 2)):
        field = field_named(store, name)
        clean, lines = (read_lines(store, [1, 2], ["tokens", field.layer.name]).to_pylist() for _ in range(2))
        add_noise(field, lines, 1.0, Random(0))
        assert all(old[field.column] != new[field.column] for old, new in zip(clean, lines, strict=True))
        assert len({str([line[key] for key in (*field.keys, field.column)]) for line in lines}) == units
