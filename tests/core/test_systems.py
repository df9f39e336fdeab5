"""What has gone wrong on Windows. These tests run on any system."""

import os
import shutil
import subprocess
import sys

import psutil
import pytest

import versestore

BUSY = """
import os, signal, sys, threading, time
from versestore.runtime.executor import open_executor
signal.signal(signal.SIGINT, signal.default_int_handler)
with open_executor(isolated=True, large=False) as executor:
    worker = executor.submit(lambda _: os.getpid(), None)()
    wait = executor.submit(time.sleep, 600)
    time.sleep(0.2)
    print(os.getpid(), worker, flush=True)
    # Windows delivers Ctrl-C in a thread of its own.
    threading.Timer(0.2, signal.raise_signal if sys.argv[1] == "Ctrl-C" else int, [signal.SIGINT]).start()
    wait()
"""


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_a_busy_worker_ends_with_its_parent(how):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", BUSY, how], **pipes) as started:
        parent, worker = (psutil.Process(int(pid)) for pid in started.stdout.readline().split())
        if how == "kill":
            parent.kill()
        alive = [x for x in psutil.wait_procs([worker], timeout=3)[1] if x.status() != psutil.STATUS_ZOMBIE]
        for process in (parent, *alive) if alive else ():
            process.is_running() and process.kill()
    assert not alive


def test_piped_messages_are_utf_8(cli, tmp_path):
    done = cli("info", tmp_path / "Jiří.duckdb", status=1, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Jiří.duckdb" in done.stderr


@pytest.mark.parametrize("typed", ["texts.zip", "TEXTS.ZIP"])
def test_an_ingested_archive_is_not_overwritten_however_it_is_typed(tmp_path, typed):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("The carter sings his only song\nTo horses that have heard it all")
    shutil.make_archive(tmp_path / "texts", "zip", tmp_path / "in")
    if not (tmp_path / typed).exists():  # as macOS has it: another name for the same file
        os.link(tmp_path / "texts.zip", tmp_path / typed)
    with versestore.Store() as store:
        versestore.ingest(store, tmp_path / "texts.zip", "en")
        with pytest.raises(versestore.VersestoreError, match="will not be overwritten"):
            versestore.export(store, tmp_path / typed, "jsonl")
