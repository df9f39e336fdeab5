"""Other DuckDB clients read every view as versestore does.

VERSESTORE_DUCKDB_CLIENTS names a folder with one client in each subfolder, as .ci/run installs them.
"""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import versestore

HERE = Path(__file__).parent
FOLDER = os.environ.get("VERSESTORE_DUCKDB_CLIENTS")
CLIENTS = sorted(Path(FOLDER).iterdir()) if FOLDER else []

READ_EVERY_VIEW = """
import duckdb, hashlib, json, sys
db, found = duckdb.connect(sys.argv[1], read_only=True), {}
for (view,) in db.execute("SELECT view_name FROM duckdb_views() WHERE NOT internal").fetchall():
    if not view.startswith("_"):
        result = db.execute(f'FROM "{view}"')
        names = [column[0] for column in result.description]
        rows = sorted(repr([round(x, 6) + 0 if type(x) is float else x for x in row]) for row in result.fetchall())
        found[view] = [len(rows), names, hashlib.sha256(repr(rows).encode()).hexdigest()]
print(json.dumps([duckdb.__version__, found]))
"""
# A WITH in a subquery, and a lead with an offset, are what some clients lose from a saved view.
OWN_FAMILY = """
WITH later AS (SELECT *, lead(metre, 2, '-') OVER (PARTITION BY poem_id ORDER BY line_no) AS feature FROM lines)
SELECT poem_id, line_no, feature FROM later
"""


def read(store, client=""):
    command = [sys.executable, "-c", READ_EVERY_VIEW, store]
    done = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(client)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """A store of the first release, migrated and then written to, and what it shows."""
    folder = tmp_path_factory.mktemp("clients")
    path = zipfile.ZipFile(HERE / "store1-model1.zip").extract("store.duckdb", folder)
    (folder / "later.sql").write_text(OWN_FAMILY)
    versestore.remove_poems(path, "poem_id BETWEEN 12 AND 25", force=True)
    versestore.add_family(path, folder / "later.sql")
    versestore.annotate(path)
    versestore.sql(path, "INSERT INTO _failures VALUES (1, 'a tagger', 'a message')", write=True)
    return path, read(path)[1]


@pytest.mark.skipif(not CLIENTS, reason="VERSESTORE_DUCKDB_CLIENTS is not set")
@pytest.mark.parametrize("client", CLIENTS, ids=lambda path: path.name)
def test_another_client_reads_the_same_rows(store, client):
    path, expected = store
    assert {"poems", "feature_lines", "audit_labels", "matrix_words"} <= {v for v in expected if expected[v][0]}
    assert read(path, client) == [client.name, expected]


def test_ci_checks_the_oldest_client_that_the_manual_names():
    root = HERE.parent.parent
    oldest = re.search(r"from version (\S+) on", (root / "docs" / "stores.md").read_text(encoding="utf-8"))[1]
    assert f"for version in {oldest}.0 " in (root / ".ci" / "run").read_text(encoding="utf-8")
