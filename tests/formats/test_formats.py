"""Stores and models of every released format open whole. The archives here are never made again."""

import json
import zipfile
from pathlib import Path

import duckdb
import pytest

import versestore
from versestore.store import quote_name, schema
from versestore.stylometry.attribution.model import FORMAT

ARCHIVES = sorted(Path(__file__).parent.glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.stem)
def saved(request, tmp_path):
    zipfile.ZipFile(request.param).extractall(tmp_path)
    return tmp_path / "store.duckdb", tmp_path / "hands.model", json.loads((tmp_path / "expected.json").read_text())


def test_today_s_formats_have_an_archive():
    assert f"store{len(schema.migrations())}-model{FORMAT}" in [path.stem for path in ARCHIVES]


def test_a_saved_store_shows_all_that_it_did(saved):
    store, _, expected = saved
    for view, columns in expected["views"].items():
        names = ", ".join(f"{quote_name(name)}::VARCHAR AS {quote_name(name)}" for name in columns)
        assert versestore.sql(store, f"SELECT {names} FROM {view} ORDER BY ALL").to_pydict() == columns


def test_a_saved_store_has_today_s_tables_and_takes_new_work(saved):
    store = saved[0]
    assert not any(versestore.annotate(store)["failed"].to_pylist())
    assert versestore.sql(store, "FROM tokens WHERE lemma = 'corrected'").num_rows == 1
    columns = (
        "SELECT table_name, column_name, data_type FROM duckdb_columns() SEMI JOIN duckdb_tables() USING (table_oid)"
    )
    with versestore.Store() as new, duckdb.connect(store, read_only=True) as old:
        assert set(new.rows(columns)) <= set(old.sql(columns).fetchall())


def test_a_saved_model_gives_the_same_best_guesses(saved):
    store, model, expected = saved
    verdicts = versestore.attribute(store, model).select(["source_id", "author", "probability"]).to_pylist()
    # Format 2 mixed its test against strangers into the probability, and that test is gone.
    slack = 0.03 if versestore.load_model(model).format == 2 else 1e-3
    assert verdicts == [pytest.approx(row, abs=slack) for row in expected["verdicts"]]
