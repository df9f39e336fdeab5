"""Commits what the workers made. Only the main process writes."""

import time

import pyarrow as pa
import pyarrow.compute as pc

from versestore.annotation.pipeline.worker import Tagged
from versestore.runtime.batches import unpack
from versestore.store import Store
from versestore.store.results import WRITE_LINES
from versestore.store.runs import write_layer

# Batches share a commit, which is the most that a kill can lose.
COMMIT_LINES = WRITE_LINES
COMMIT_SECONDS = 20


class Writer:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._waiting: list[Tagged] = []
        self._lines = 0
        self._committed = time.monotonic()

    def add(self, tagged: Tagged, line_count: int) -> None:
        if self._waiting and (_runs(tagged) != _runs(self._waiting[0]) or self._lines + line_count > COMMIT_LINES):
            self.flush()
        self._waiting.append(tagged)
        self._lines += line_count
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self.flush()

    def flush(self) -> None:
        batches, self._waiting, self._lines = self._waiting, [], 0
        # Later layers were made from the raw output. Where corrections change it, they wait for the next round.
        edited: list[int] = []
        with self.store.transaction():
            for parts in zip(*(batch.layers for batch in batches), strict=True):
                layer, run_id, _ = parts[0]
                rows = pa.concat_tables(unpack(packed) for *_, packed in parts).combine_chunks()
                if edited:
                    rows = rows.filter(pc.invert(pc.is_in(rows["poem_id"], pa.array(edited, pa.int32()))))
                edited += write_layer(self.store, layer, run_id, rows)
            if failures := [failure for batch in batches for failure in batch.failures]:
                self.store.insert("_failures", failures)
        self._committed = time.monotonic()


def _runs(tagged: Tagged) -> list[tuple[str, int]]:
    return [(layer, run_id) for layer, run_id, _ in tagged.layers]
