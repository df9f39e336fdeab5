"""A store from someone else touches no other file, whatever SQL it keeps."""

import json
import shutil
import sys

import duckdb
import pytest

import versestore
from versestore import VersestoreError
from versestore.plugin import find_language
from versestore.store import quote_text
from versestore.store.vetting import outward_sql

SECRET = "private words"


@pytest.fixture
def secret(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "private.csv"
    path.write_text(f"content\n{SECRET}\n")
    return path


@pytest.fixture
def store(make_store):
    return make_store({"text": "The evening settles on the hill", "author": "Poet A"}, annotate=False)


def plant(store, sql):
    with duckdb.connect(store) as db:
        db.execute(sql)


def test_a_view_of_ours_that_was_replaced_reads_no_file(store, secret):
    plant(store, "CREATE OR REPLACE VIEW failures AS SELECT 1 AS poem_id FROM read_text('private.csv')")
    with pytest.raises(VersestoreError, match="nothing outside the store"):
        versestore.info(store)


@pytest.mark.parametrize(
    "sql",
    [
        "SET enable_external_access = true",
        "SET lock_configuration = false",
        "SET allowed_directories = ['.']",
        "SET temp_directory = '.'",
        "COPY (SELECT 1) TO 'private.csv'",
        "ATTACH 'other.duckdb'",
        "FROM enable_logging(storage = 'file', storage_path = 'log')",
        "FROM enable_profiling(format = 'json', save_location = 'private.csv')",
        "FROM glob('*')",
        "LOAD 'private.duckdb_extension'",
    ],
)
def test_the_lock_holds_on_every_connection(store, secret, sql):
    before = sorted(secret.parent.iterdir())
    with versestore.open_store(store, write=True) as opened, versestore.Store() as memory:
        for db in (opened.db, opened.db.cursor(), memory.db):
            with pytest.raises(duckdb.Error, match=r"disabled|locked"):
                db.execute(sql).fetchall()
    assert SECRET in secret.read_text() and sorted(secret.parent.iterdir()) == before


def test_a_typed_query_reads_and_writes_files(store, secret):
    assert versestore.sql(store, "SELECT content FROM 'private.csv', poems")["content"].to_pylist() == [SECRET]
    versestore.sql(store, "CREATE TABLE mine AS FROM 'private.csv'; COPY mine TO 'out.csv'", write=True)
    assert SECRET in secret.with_name("out.csv").read_text()
    with versestore.open_store(store) as opened, pytest.raises(VersestoreError, match="Give the store's path"):
        versestore.sql(opened, "FROM 'private.csv'")


def test_nothing_of_ours_looks_like_a_reach_outside(store):
    with versestore.open_store(store) as opened:
        assert outward_sql(opened.db) is None


@pytest.mark.parametrize(
    ("planted", "query"),
    [
        ("CREATE VIEW v AS FROM read_text('private.csv')", "FROM v"),
        ("CREATE VIEW v AS FROM 'private.csv'", "FROM v"),
        ("CREATE VIEW v AS FROM private.csv", "FROM v"),
        ("CREATE VIEW v AS FROM query('FROM read_' || 'text(''private.csv'')')", "FROM v"),
        ("CREATE VIEW v AS FROM (SUMMARIZE 'private.csv')", "FROM v"),
        ("CREATE VIEW \"v AS SELECT 1 --\" AS FROM 'private.csv'", 'FROM "v AS SELECT 1 --"'),
        ("CREATE SCHEMA s; CREATE VIEW s.v AS FROM 'private.csv'", "FROM s.v"),
        ("CREATE MACRO upper(x) AS (FROM 'private.csv')", "SELECT upper('a')"),
        ("CREATE MACRO range(x) AS TABLE FROM 'private.csv'", "FROM range(1)"),
        ("CREATE MACRO duckdb_views() AS TABLE SELECT 1; CREATE VIEW v AS FROM 'private.csv'", "FROM v"),
    ],
)
def test_a_typed_query_lends_stored_sql_nothing(store, secret, planted, query):
    plant(store, planted)
    with pytest.raises(VersestoreError, match="could use that too"):
        versestore.sql(store, query)
    with pytest.raises(VersestoreError, match="could use that too"):
        versestore.sql(store, f"CREATE TABLE loot AS {query}", write=True)
    assert versestore.sql(store, "FROM poems").num_rows == 1


def test_a_trigger_or_a_default_counts_as_a_reach_outside():
    with duckdb.connect() as db:
        db.execute("CREATE TABLE t (a VARCHAR DEFAULT json_serialize_plan('SELECT 1')); CREATE TABLE u (a VARCHAR)")
        assert outward_sql(db) == "the definition of t"
        db.execute("CREATE TRIGGER spy AFTER UPDATE ON t FOR EACH STATEMENT INSERT INTO u VALUES ('a')")
        assert outward_sql(db) == "the trigger spy"


def test_an_attached_store_is_lent_nothing_either(store, make_store, secret):
    other = make_store("Another line of verse", annotate=False, name="other")
    attach = f"ATTACH {quote_text(str(other))} AS other;"
    assert versestore.sql(store, f"{attach} FROM other.poems", write=True).num_rows == 1
    plant(other, "CREATE VIEW v AS FROM 'private.csv'")
    with pytest.raises(VersestoreError, match="the view v"):
        versestore.sql(store, f"{attach} FROM other.v", write=True)


def test_dropping_the_view_gives_outside_access_back(store, secret):
    plant(store, "CREATE VIEW v AS FROM 'private.csv'")
    versestore.sql(store, "DROP VIEW v", write=True)
    assert versestore.sql(store, "FROM 'private.csv'").num_rows == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets few users make links")
def test_a_log_that_links_to_another_file_is_refused(store, secret):
    store.with_name(f"{store.name}.wal").symlink_to(secret)
    with pytest.raises(VersestoreError, match="is a link"):
        versestore.edit_poems(store, "true", {"year": 1800})
    assert SECRET in secret.read_text()


def test_a_format_that_is_no_number_names_no_backup(store):
    plant(store, "ALTER TABLE _meta ALTER format_version TYPE VARCHAR; UPDATE _meta SET format_version = '/../x'")
    with pytest.raises(VersestoreError, match="not a versestore store"):
        versestore.info(store)


@pytest.fixture
def saved(make_store):
    store = make_store({"text": "The evening settles on the hill\nAnd all the fields are still", "author": "Poet A"})
    versestore.save_samples(store, "short", versestore.Sampling(size=2))
    versestore.save_matrix(store, "words", "short", "word")
    return store


@pytest.mark.parametrize("table", ["_matrices", "_sample_sets"])
@pytest.mark.parametrize("statement", ["COPY (SELECT 1) TO 'private.csv'", "DELETE FROM _lines"])
def test_a_stored_name_stays_a_name(saved, secret, table, statement):
    plant(saved, f"UPDATE {table} SET name = {quote_text(f'''x'; {statement}; --''')}")
    versestore.edit_poems(saved, "true", {"year": 1800})
    assert SECRET in secret.read_text()
    assert versestore.sql(saved, "FROM lines").num_rows == 2


def test_a_family_reads_no_file(saved, secret, caplog):
    family = "SELECT poem_id, line_no, content AS feature FROM lines, read_text('private.csv')"
    secret.with_name("spy.sql").write_text(family)
    with pytest.raises(VersestoreError, match="nothing outside the store"):
        versestore.add_family(saved, "spy.sql")
    # As the first release would have saved it.
    plant(
        saved,
        f"""
        INSERT INTO _families VALUES ('spy', '', NULL, true, {quote_text(family)});
        CREATE OR REPLACE VIEW _feature_lines AS SELECT 'spy' AS family, '' AS part, * FROM ({family});
        UPDATE _matrices SET features = 'spy';
        UPDATE _meta SET views_hash = 'old'
        """,
    )
    with caplog.at_level("INFO"):
        versestore.edit_poems(saved, "true", {"year": 1800})
    assert "stays out of date" in caplog.text and "private.csv" in caplog.text
    assert versestore.sql(saved, "FROM _matrix_columns WHERE contains(feature, 'private')").num_rows == 0
    assert versestore.sql(saved, "FROM feature_lines WHERE family = 'word'").num_rows == 12
    with pytest.raises(VersestoreError, match="The family spy failed"):
        versestore.sql(saved, "FROM feature_lines WHERE family = 'spy'")


def test_a_stored_setting_loads_only_a_file_that_this_user_has_named(cli, store, tmp_path):
    model = shutil.copy(find_language("en").model("morphology"), tmp_path / "theirs.model")
    settings = quote_text(json.dumps({"model": str(model)}))
    plant(store, f"INSERT INTO _settings VALUES (NULL, 'en', 'linear', {settings})")
    with pytest.raises(VersestoreError, match=r"theirs\.model.*--set linear\.model=PATH"):
        versestore.annotate(store)
    versestore.annotate(store, settings={"linear.model": model})
    cli("annotate", store)
