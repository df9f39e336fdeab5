"""No upgrade destroys what a user has made in a store."""

import zipfile
from pathlib import Path

import duckdb
import pytest

import versestore
from versestore.store import schema


def old_store(tmp_path, number, sql):
    (archive,) = Path(__file__).parent.glob(f"store{number}-*.zip")
    store = zipfile.ZipFile(archive).extract("store.duckdb", tmp_path)
    with duckdb.connect(store) as db:
        db.execute(sql)
    return store


def test_a_user_s_objects_give_way_under_other_names(tmp_path, caplog):
    store = old_store(
        tmp_path,
        1,
        """
        CREATE VIEW Poem_Forms AS SELECT 1 AS mine; COMMENT ON VIEW poem_forms IS 'Mine';
        CREATE VIEW built_on_it(doubled) AS SELECT 2 * poem_forms.mine FROM poem_forms;
        CREATE TABLE readings (mine INTEGER PRIMARY KEY); CREATE INDEX own ON readings (mine);
        INSERT INTO readings VALUES (3);
        CREATE TABLE my_readings AS SELECT 4; CREATE TABLE _layers AS SELECT 5;
        CREATE TABLE gone AS SELECT 0 AS n; CREATE VIEW broken AS FROM gone, readings; DROP TABLE gone;
        CREATE OR REPLACE VIEW failures AS SELECT 6;
        CREATE MACRO share_with_interval(n) AS n + 1, (n, m) AS n + m;
        """,
    )
    names = ("my_poem_forms", "built_on_it", "my_readings_2", "my_readings", "my__layers", "my_failures")
    with versestore.open_store(store) as opened:
        assert [opened.value(f"FROM {name}") for name in names] == [1, 2, 3, 4, 5, 6]
        assert opened.value("SELECT my_share_with_interval(6)") == 7
        assert opened.rows("SELECT table_name FROM duckdb_indexes()") == [("my_readings_2",)]
        assert "poem_id" in opened.query("FROM poem_forms").column_names
    assert (
        caplog.text.count("now needs the name") == 5 and "your view of that name is now called my_Poem" in caplog.text
    )


@pytest.mark.parametrize("number", [1, 2])
def test_nothing_of_our_own_is_taken_for_the_user_s(tmp_path, caplog, number):
    with versestore.open_store(old_store(tmp_path, number, "CREATE VIEW mine AS FROM poems"), write=True) as opened:
        schema.declare(opened.db, [])
        assert opened.rows("FROM mine")
    assert "now needs the name" not in caplog.text


def test_a_user_s_table_can_be_made_from_a_saved_matrix(tmp_path):
    with versestore.open_store(old_store(tmp_path, 2, "SELECT 1"), write=True) as store:
        versestore.sql(store, "CREATE TABLE w AS FROM matrix_words", write=True)
        versestore.sql(store, "INSERT INTO w FROM matrix_words; INSERT INTO w FROM matrix_words", write=True)
        assert store.value("SELECT count(*) FROM w") == 3 * store.value("SELECT count(*) FROM matrix_words") > 0
