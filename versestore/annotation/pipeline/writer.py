"""Commits what the workers made. Only the main process writes."""

import time

import pyarrow as pa

from versestore.annotation.pipeline.worker import Tagged
from versestore.runtime.batches import unpack
from versestore.store import Store
from versestore.store.results import WRITE_LINES
from versestore.store.runs import write_layers

# Batches share a commit, which is the most that a kill can lose.
COMMIT_LINES = WRITE_LINES
COMMIT_SECONDS = 20


class Writer:
    def __init__(self, store: Store, workers: int) -> None:
        self.store = store
        # DuckDB gives each row group of a commit its own thread, so more workers call for larger commits.
        threads = min(workers // 2, store.value("SELECT current_setting('threads')"))
        self._most_lines = COMMIT_LINES * max(1, threads // 2)
        self._waiting: list[Tagged] = []
        self._lines = 0
        self._committed = time.monotonic()

    def add(self, tagged: Tagged, line_count: int) -> None:
        if self._waiting and self._lines + line_count > self._most_lines:
            self.flush()
            self.store.release_memory()
        elif self._waiting and _runs(tagged) != _runs(self._waiting[0]):
            self.flush()
        self._waiting.append(tagged)
        self._lines += line_count
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self.flush()

    def flush(self) -> None:
        batches, self._waiting, self._lines = self._waiting, [], 0
        layers = [
            (*parts[0][:2], pa.concat_tables(unpack(packed) for *_, packed in parts))
            for parts in zip(*(batch.layers for batch in batches), strict=True)
        ]
        with self.store.transaction():
            write_layers(self.store, layers)
            if failures := [failure for batch in batches for failure in batch.failures]:
                self.store.insert("_failures", failures)
        self._committed = time.monotonic()


def _runs(tagged: Tagged) -> list[tuple[str, int]]:
    return [(layer, run_id) for layer, run_id, _ in tagged.layers]
