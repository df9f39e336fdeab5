"""Workers that serve several steps, and what they leave behind."""

import os
import tempfile

import psutil
import pytest

from versestore.annotation.pipeline.annotate import BYTES_WORTH_KEPT_WORKERS, workers_for
from versestore.runtime.executor import keeping_workers, open_executor, workers_are_kept


def test_kept_workers_serve_every_step_and_end_with_the_block():
    def process_ids():
        with open_executor(2) as executor:
            return set(executor.map(lambda _: os.getpid(), range(8)))

    with keeping_workers(2, lambda _: None):
        used = process_ids() | process_ids() | process_ids()
    assert len(used) <= 2 and os.getpid() not in used and not workers_are_kept()
    assert not psutil.wait_procs([x for x in psutil.process_iter() if x.pid in used], timeout=3)[1]


@pytest.mark.parametrize(
    ("size", "jobs", "kept"), [(1, 2, False), (BYTES_WORTH_KEPT_WORKERS, 1, False), (BYTES_WORTH_KEPT_WORKERS, 2, True)]
)
def test_workers_start_early_only_for_large_files(tmp_path, size, jobs, kept):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_bytes(b" " * size)
    with workers_for([tmp_path, tmp_path / "missing"], jobs):
        assert workers_are_kept() == kept


def test_a_worker_leaves_no_temporary_files(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    with open_executor(1, isolated=True) as executor:
        assert executor.submit(lambda _: tempfile.mkdtemp(), None)().startswith(str(tmp_path))
    assert not list(tmp_path.iterdir())
