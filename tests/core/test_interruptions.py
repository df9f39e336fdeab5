"""Real kills, a full disk and Ctrl-C. Each job runs in a process that says when its imports are done."""

import csv
import random
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

import versestore

resource = pytest.importorskip("resource", reason="these signals and limits are POSIX's")

PROLOGUE = """
import pathlib, signal, sys
import pandas, versestore, versestore.annotation.pipeline.tagging, versestore.store.schema as schema
from versestore.cli import main
versestore.annotation.pipeline.tagging.BATCH_LINES = versestore.annotation.pipeline.writer.COMMIT_LINES = 600
versestore.ingest, versestore.annotate
signal.signal(signal.SIGINT, signal.default_int_handler)  # the tests may run where it is ignored
if sys.argv[1] == "info":
    migrations = [*schema.migrations(), pathlib.Path(sys.argv.pop())]
    schema.migrations = lambda: migrations
print(flush=True)
main()
"""
MIGRATION = (
    "UPDATE _lines SET text = text || '!'; CREATE TABLE _filler AS SELECT md5(range::VARCHAR) FROM range(300000);"
)
KILLS = 4


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, monkeypatch):
    """Where the commands keep their temporary files, which a killed one cannot remove."""
    monkeypatch.setenv("TMPDIR", str(folder := tmp_path_factory.mktemp("temporary")))
    return folder


def start(*words, **options):
    process = psutil.Popen(
        [sys.executable, "-c", PROLOGUE, *map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )
    process.stdout.readline()
    return process


def finish(process):
    messages = process.communicate()[1].decode()
    assert "Traceback" not in messages, messages
    return process.returncode, messages


@pytest.fixture(scope="module")
def jobs(tmp_path_factory, write_corpus, cli):
    """For each job: the store that it starts from, and its words before and after the store's path."""
    folder = tmp_path_factory.mktemp("jobs")
    bare, annotated, sheet = folder / "bare.duckdb", folder / "annotated.duckdb", folder / "sheet.csv"
    sources = [write_corpus(folder / f"{seed}.jsonl", 50, seed=seed) for seed in range(4)]
    versestore.ingest(bare, sources)
    versestore.annotate(shutil.copy(bare, annotated))
    cli("audit", "sample", annotated, "--layer", "stress", "--size", 40, "--seed", 1, "--out", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [{**row, "verdict": "wrong", "correction": "1111111111"} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    (folder / "migration").mkdir()
    (folder / "migration" / "change.sql").write_text(MIGRATION)
    return {
        "ingest": (None, ["ingest"], sources),
        "annotate": (bare, ["annotate"], []),
        "audit import": (annotated, ["audit", "import"], [sheet]),
        "migration": (annotated, ["info"], [folder / "migration"]),
    }


@pytest.fixture(params=["ingest", "annotate", "audit import", "migration"])
def job(request, jobs, tmp_path, contents, monkeypatch):
    """A job's words, the time it takes unbroken, and a check that running it again ends as the unbroken one did."""
    original, before, after = jobs[request.param]
    whole, broken = tmp_path / "whole.duckdb", tmp_path / "broken.duckdb"
    for path in (whole, broken) if original else ():
        shutil.copy(original, path)
    process, began = start(*before, whole, *after), time.monotonic()
    assert finish(process)[0] == 0
    seconds = time.monotonic() - began

    def check():
        assert finish(start(*before, broken, *after))[0] == 0
        if request.param == "migration":
            migrations = [*versestore.store.schema.migrations(), *after]
            monkeypatch.setattr(versestore.store.schema, "migrations", lambda: migrations)
        assert contents(broken) == contents(whole)

    return [*before, broken, *after], seconds, check


def test_a_job_that_meets_a_full_disk_and_kills_can_be_run_again_to_the_same_end(job):
    words, seconds, check = job
    limit = (20_000, 20_000)
    status, messages = finish(start(*words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)))
    assert status == 1 and "too large" in messages
    rng = random.Random(1)
    for moment in sorted(rng.uniform(0, seconds) for _ in range(KILLS)):
        process = start(*words)
        time.sleep(moment)
        process.kill()
        assert finish(process)[0] in (0, -signal.SIGKILL)
    check()


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_leaves_no_workers_and_no_temporary_files(tmp_path, temporary, write_corpus, sent):
    store = tmp_path / "poems.duckdb"
    versestore.ingest(store, [write_corpus(tmp_path / "poems.jsonl", 3000)])
    process = start("annotate", store, "--jobs", 2)
    while len(process.children()) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    workers = process.children(recursive=True)
    process.send_signal(sent)
    assert finish(process)[0] == (-sent if sent == signal.SIGKILL else 128 + sent)
    assert [w for w in psutil.wait_procs(workers, timeout=3)[1] if w.status() != psutil.STATUS_ZOMBIE] == []
    assert sent == signal.SIGKILL or not list(temporary.glob("versestore-*"))
    assert versestore.info(store)["poems"].to_pylist() == [3000]


def test_ctrl_c_in_a_query_ends_quietly(jobs):
    process = start("sql", jobs["annotate"][0], "SELECT max(hash(range)) FROM range(10_000_000_000_000)")
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    assert finish(process) == (130, "")
