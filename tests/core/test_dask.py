import os
import shutil
import signal

import pytest
from distributed import Client, LocalCluster

import versestore
from versestore.annotation.pipeline.writer import Writer


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_gives_the_same_store_even_if_a_worker_is_killed(tmp_path, write_corpus, contents, monkeypatch):
    local, remote = tmp_path / "local.duckdb", tmp_path / "remote.duckdb"
    versestore.ingest(local, [write_corpus(tmp_path / "poems.jsonl", 200)])
    shutil.copy(local, remote)
    versestore.annotate(local)
    monkeypatch.setattr("versestore.annotation.pipeline.tagging.BATCH_LINES", 300)
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        Client(cluster) as client,
    ):
        victims, write = [min(client.run(os.getpid).values())], Writer.add

        def kill_a_worker_then_write(*arguments):
            if victims:
                os.kill(victims.pop(), signal.SIGKILL)
            write(*arguments)

        monkeypatch.setattr(Writer, "add", kill_a_worker_then_write)
        versestore.annotate(remote, scheduler=cluster.scheduler_address)
    assert not victims
    assert contents(remote) == contents(local)
