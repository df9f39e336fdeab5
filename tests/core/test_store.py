import json
import os
import shutil
import sqlite3
import subprocess
import sys

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError
from versestore.runtime.spreadsheet import inert
from versestore.store import Store, quote_text, schema
from versestore.store.results import among

TEXT = "=1+1 is [bold]two[/bold]\n- and so say all"


@pytest.fixture
def store(make_store):
    return make_store(TEXT, annotate=False)


def test_a_mistyped_path_creates_nothing(cli, tmp_path):
    for words in (["info"], ["annotate"], ["sql", "SELECT 1"]):
        assert "no store at" in cli(words[0], tmp_path / "typo.duckdb", *words[1:], status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", ["empty", "text", "csv", "sqlite", "duckdb", "newer"])
def test_a_file_that_is_no_store_of_ours_is_refused_untouched(store, tmp_path, kind):
    path = tmp_path / f"file.{kind}"
    if kind == "sqlite":
        sqlite3.connect(path).execute("CREATE TABLE t (a)").connection.close()
    elif kind == "duckdb":
        duckdb.connect(path).execute("CREATE TABLE t (a INT)").close()
    elif kind == "newer":
        versestore.sql(store, "UPDATE _meta SET format_version = 99", write=True)
        store.rename(path)
    else:
        path.write_text("" if kind == "empty" else "a,b\n1,2\n")
    before = path.read_bytes()
    with pytest.raises(VersestoreError, match="format 99" if kind == "newer" else "not a versestore store"):
        versestore.open_store(path, create=True)
    assert path.read_bytes() == before


def test_a_held_store_names_its_holder(store):
    code = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code, store], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        name = "" if sys.platform == "win32" else f"PID {holder.pid}"  # that is a launcher's there
        with pytest.raises(VersestoreError, match=rf"held by .*{name}.*try again"):
            versestore.info(store)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM _poems",
        "SELECT 1; DROP VIEW poems",
        "COPY poems TO '{store}'",
        "EXPLAIN ANALYZE COPY poems TO '{store}'",
        "EXPLAIN (ANALYZE) COPY poems TO '{store}'",
        "COPY (PIVOT poems ON lang USING count(*)) TO '{store}'",
        "ATTACH '{store}.other'",
    ],
)
def test_sql_changes_nothing_unless_asked(store, query):
    before = store.read_bytes()
    with pytest.raises(VersestoreError):
        versestore.sql(store, query.format(store=store))
    assert store.read_bytes() == before


def test_sql_reads_in_every_way_and_writes_when_asked(store):
    assert versestore.sql(store, "PIVOT poems ON lang USING count(*) GROUP BY kind")["en"].to_pylist() == [1]
    assert versestore.sql(store, "SELECT ? AS a, 2 AS a", [1]).to_pylist() == [{"a": 1, "a_1": 2}]
    assert versestore.sql(store, "DESCRIBE poems")["column_name"][0].as_py() == "poem_id"
    versestore.sql(store, "CREATE TABLE mine AS SELECT 7 AS n", write=True)
    assert versestore.sql(store, "FROM mine").to_pylist() == [{"n": 7}]


def test_text_stays_text_in_every_format(cli, store):
    query = "SELECT text, -1 AS n, 'nan'::FLOAT AS x, chr(27) || '[2J' AS escape FROM lines ORDER BY line_no"
    rows = json.loads(cli("sql", store, query, "--format", "json").stdout)
    assert rows == [{"text": line, "n": -1, "x": None, "escape": "\x1b[2J"} for line in TEXT.split("\n")]
    assert cli("sql", store, query, "--format", "csv").stdout.split("\n")[1].startswith("'=1+1 is [bold]two[/bold],-1,")
    table = cli("sql", store, query).stdout
    assert "[bold]two[/bold]" in table and "\x1b" not in table


def test_mistakes_get_one_message(cli, store):
    assert "nonesuch" in cli("sql", store, "FROM nonesuch", status=1).stderr
    assert "Error: absent.sql: No such file" in cli("features", "add", store, "absent.sql", status=1).stderr
    assert "no poem" in cli("show", store, "it's not here", status=1).stderr
    assert "as a condition on poems" in cli("remove", store, "--where", "1); DROP TABLE _poems; --", status=1).stderr


def test_a_title_is_found_as_a_person_types_it(make_store):
    poems = {"text": "One line", "title": "THE NURSE’S SONG."}, {"text": "Another", "title": "The Tiger"}
    with versestore.open_store(make_store(*poems, annotate=False)) as store:
        assert store.poem_id("The Nurse's Song") == 1
        with pytest.raises(versestore.VersestoreError, match="Did you mean 'The Tiger'"):
            store.poem_id("The Tyger")


def test_a_plain_client_reads_every_view_and_its_comments(make_store):
    with duckdb.connect(make_store("One line of verse"), read_only=True) as db:
        assert db.sql("SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal").fetchall() == [
            ("v1.2.0+",)
        ]
        assert db.sql("SELECT list(form ORDER BY token_no) FROM tokens").fetchall() == [
            (["One", "line", "of", "verse"],)
        ]
        uncommented = """
            SELECT table_name, column_name FROM duckdb_columns() JOIN duckdb_views() ON view_oid = table_oid
            WHERE NOT duckdb_views.internal AND duckdb_columns.comment IS NULL
              AND table_name NOT SIMILAR TO '(_|layer_).*'
        """
        assert db.sql(uncommented).fetchall() == []


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    """Pretend that this release has one more migration, and return its file."""
    folder = tmp_path / "9999"
    folder.mkdir()
    shipped = schema.migrations()
    monkeypatch.setattr(schema, "migrations", lambda: [*shipped, folder])
    return folder / "change.sql"


def test_a_migration_keeps_everything_and_a_backup(store, contents, next_format):
    original = store.read_bytes()
    next_format.write_text("ALTER TABLE _poems ADD COLUMN note VARCHAR;")
    assert [row[3] for row in contents(store)["lines"]] == TEXT.split("\n")
    assert versestore.sql(store, "SELECT note FROM _poems").num_rows == 1
    (backup,) = store.parent.glob("*.bak")
    assert backup.read_bytes() == original


def test_a_failed_migration_changes_nothing(store, next_format):
    next_format.write_text("DELETE FROM _lines; SELECT error('no');")
    before = store.read_bytes()
    with pytest.raises(VersestoreError, match="left as it was"):
        versestore.open_store(store)
    assert store.read_bytes() == before and not list(store.parent.glob("*.bak"))
    next_format.write_text("SELECT 1;")
    assert versestore.sql(store, "FROM lines").num_rows == 2


def test_compacting_keeps_what_the_store_shows(make_store, contents, tmp_path):
    store = make_store("The evening settles on the hill")
    shutil.copy(store, tmp_path / "before.duckdb")
    versestore.compact(store, drop_unused_runs=True)
    assert contents(store) == contents(tmp_path / "before.duckdb")
    assert versestore.annotate(store).num_rows == 0
    assert (
        versestore.sql(store, "SELECT comment FROM duckdb_columns() WHERE table_name = 'tokens'")["comment"].null_count
        == 0
    )


def test_no_output_overwrites_a_store_or_an_input(store, tmp_path):
    other = shutil.copy(store, tmp_path / "other.html")
    with versestore.open_store(store) as opened:
        for path in (store, other, tmp_path / "poems.jsonl"):
            with pytest.raises(VersestoreError, match="will not be overwritten"):
                opened.output_path(path)


def test_no_output_overwrites_a_metadata_table_or_a_pronunciation_list(tmp_path):
    store, table, words = tmp_path / "s.duckdb", tmp_path / "corpus" / "metadata.csv", tmp_path / "words.csv"
    table.parent.mkdir()
    table.with_name("hill.txt").write_text("The evening settles on the hill")
    table.write_text("file,author\nhill.txt,Poet A\n")
    words.write_text("evening,10\n")
    versestore.ingest(store, [table.parent], lang="en")
    versestore.annotate(store, pronunciations=words)
    for path in (table, words):
        with pytest.raises(VersestoreError, match="will not be overwritten"):
            versestore.export(store, path, "jsonl")


@pytest.fixture(scope="module")
def memory():
    with Store() as opened:
        yield opened


@given(st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"])))
def test_quoted_text_comes_back_unchanged(memory, text):
    assert memory.value(f"SELECT {quote_text(text)}") == text


@given(st.sets(st.integers(1, 30)))
def test_a_condition_on_poems_picks_exactly_those(memory, ids):
    assert {row[0] for row in memory.rows(f"FROM range(40) t(poem_id) WHERE {among(ids)}")} == ids


@pytest.mark.parametrize("text", ["=A1", "+a", "- so", "@x", " =1", "\t=1", "-1+1"])
def test_formulas_are_made_inert(text):
    assert inert(text) == f"'{text}"
    assert [inert(harmless) for harmless in ("-", "-12", "a=b", -1.5)] == ["-", "-12", "a=b", -1.5]


def make_old(store):
    with duckdb.connect(store) as db:
        db.execute("CREATE OR REPLACE VIEW poems AS SELECT 'old' AS shape; UPDATE _meta SET views_hash = 'old'")


def test_a_reader_sees_today_s_views(store):
    make_old(store)
    assert versestore.sql(store, "SELECT source_id FROM poems").to_pylist() == [{"source_id": "p1"}]


def test_an_old_store_that_cannot_be_written_is_read_through_a_copy(store):
    make_old(store)
    before = store.read_bytes()
    code = "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", code, store], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert versestore.info(store)["poems"].to_pylist() == [1]
        with pytest.raises(VersestoreError, match="held by"):
            versestore.annotate(store)
    assert store.read_bytes() == before


def test_a_deleted_store_s_log_enters_no_new_store(make_store, store):
    code = """
import os, sys, versestore
store = versestore.open_store(sys.argv[1], write=True)
store.rows("INSERT INTO _lines (poem_id, line_no, stanza_no, text) VALUES (1, 9, 1, 'abandoned')")
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", code, store], check=True)
    assert store.with_name("poems.duckdb.wal").exists()
    store.unlink()
    make_store("Another poem", annotate=False)
    assert versestore.sql(store, "SELECT text FROM lines").to_pylist() == [{"text": "Another poem"}]


def test_compacting_clears_what_a_killed_run_left(store):
    code = """
import os, pathlib, sys, versestore
pathlib.Path.replace = lambda *_: os._exit(0)
versestore.compact(sys.argv[1])
"""
    before = set(store.parent.iterdir())
    subprocess.run([sys.executable, "-c", code, store], check=True)
    (litter,) = set(store.parent.iterdir()) - before
    litter.with_name(f"{litter.name}.wal").touch()
    versestore.compact(store)
    assert set(store.parent.iterdir()) == before


def test_a_read_only_folder_is_named(make_store, tmp_path, monkeypatch):
    folder = tmp_path / "shelf"
    folder.mkdir(mode=0o555)
    (tmp_path / "a.txt").write_text("The evening settles on the hill")
    if os.access(folder, os.W_OK):  # root may write anywhere
        monkeypatch.setattr(os, "access", lambda path, _: path != folder)
    with pytest.raises(VersestoreError, match=r"the folder .*shelf is read-only"):
        versestore.ingest(folder / "new.duckdb", [tmp_path / "a.txt"], lang="en")


def test_a_store_s_name_may_hold_any_character(make_store, contents):
    name = "it's a, [b] ř=1" if sys.platform == "win32" else 'it\'s "a", [b] ?c=1'
    store = make_store("One line", annotate=False, name=name)
    before = contents(store)
    versestore.compact(store)
    assert contents(store) == before


def test_no_store_is_made_without_the_built_in_layers(tmp_path, monkeypatch):
    monkeypatch.setitem(versestore.plugin.registry.registry().items, "layer", {})
    with pytest.raises(versestore.VersestoreError, match="Install versestore again"):
        versestore.open_store(tmp_path / "poems.duckdb", create=True)
    assert not list(tmp_path.iterdir())
