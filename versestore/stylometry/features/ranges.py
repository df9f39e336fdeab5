"""Divides poems into ranges that one query can work through in little memory, and shares the work among threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from queue import SimpleQueue
from typing import TypeVar

import duckdb
import numpy as np

from versestore.store import Store, quote_name
from versestore.store.results import among, layers_of
from versestore.stylometry.features.arrays import Integers

RANGE_LINES = 60_000
# With the unwanted poems between, which a user's family may read too.
SPANNED_LINES = 16 * RANGE_LINES
# A sentence of prose has about this many times the words of a line of verse.
PROSE_WEIGHT = 3
MOST_THREADS = 4
# A line's features may depend on this many after it, as its rhymes do.
LOOK_AHEAD = 100

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class PoemRange:
    """Some poems, in order. Their lines are numbered through from 0."""

    poem_ids: Integers
    line_counts: Integers
    """How many of each poem's first lines are wanted."""
    sparse: bool
    """Whether unwanted lines lie among them."""

    @cached_property
    def condition(self) -> str:
        return among(self.poem_ids)

    @property
    def size(self) -> int:
        return int(self.line_counts.sum())

    def rows(self, poem_ids: Integers, line_nos: Integers) -> Integers:
        """The number of each of these lines, or -1 for one that is not in the range."""
        first = self.poem_ids[0]
        starts, counts = np.zeros((2, self.poem_ids[-1] - first + 1), np.int32)
        starts[self.poem_ids - first] = np.cumsum(self.line_counts) - self.line_counts
        counts[self.poem_ids - first] = self.line_counts
        offsets = poem_ids - first
        return np.where((line_nos >= 1) & (line_nos <= counts[offsets]), starts[offsets] + line_nos - 1, -1)

    def holds(self, poem_ids: Integers) -> Integers:
        """The places of those of these poems that lie in the range."""
        return np.flatnonzero((poem_ids >= self.poem_ids[0]) & (poem_ids <= self.poem_ids[-1]))


def poem_ranges(store: Store, poem_ids: Integers, line_nos: Integers | None = None) -> list[PoemRange]:
    """These poems in the order of their ids, in ranges. Each is whole, or goes as far as its last of `line_nos`."""
    if not len(poem_ids):
        return []
    found = store.query(f"""
        SELECT poem_id, line_count, if(kind = 'prose', {PROSE_WEIGHT}, 1)
        FROM _poems WHERE poem_id BETWEEN {poem_ids.min()} AND {poem_ids.max()} ORDER BY poem_id
    """)
    ids, whole, weights = (column.to_numpy() for column in found.columns)
    last = np.zeros(poem_ids.max() + 1, np.int32)
    np.maximum.at(last, poem_ids, np.int32(whole.max()) if line_nos is None else line_nos)
    counts = np.minimum(last[ids], whole)
    wanted_before, all_before = (np.cumsum(sizes * weights) - sizes * weights for sizes in (counts, whole))
    chosen = np.flatnonzero(counts)
    cuts = np.flatnonzero(np.diff((wanted_before // RANGE_LINES + all_before // SPANNED_LINES)[chosen])) + 1
    sparse = bool(counts.sum() < 0.9 * whole.sum())
    return [PoemRange(ids[part], counts[part], sparse) for part in np.split(chosen, cuts) if len(part)]


def in_threads(
    store: Store,
    work: Callable[[duckdb.DuckDBPyConnection, Job], Result],
    jobs: Sequence[Job],
    only: Sequence[PoemRange] = (),
) -> Iterator[Result]:
    """The result of each job, in order. A range is too small for DuckDB to share among its own threads.

    Work that looks at one poem at a time may give `only`, to be spared the lines outside those ranges.
    """
    threads = min(len(jobs), MOST_THREADS, store.value("SELECT current_setting('threads')"))
    with ExitStack() as stack:
        # Another connection would not see what this one has yet to commit.
        cursors = (
            [store.db] if store.in_transaction else [stack.enter_context(store.db.cursor()) for _ in range(threads)]
        )
        idle: SimpleQueue[duckdb.DuckDBPyConnection] = SimpleQueue()
        for db in cursors:
            if any(poems.sparse for poems in only):
                stack.enter_context(_hiding_others(store, db, only))
            idle.put(db)

        def run(job: Job) -> Result:
            db = idle.get()
            try:
                return work(db, job)
            finally:
                idle.put(db)

        pool = ThreadPoolExecutor(max(len(cursors), 1))
        stack.callback(pool.shutdown, cancel_futures=True)
        yield from pool.map(run, jobs)


@contextmanager
def _hiding_others(store: Store, db: duckdb.DuckDBPyConnection, ranges: Sequence[PoemRange]) -> Iterator[None]:
    """DuckDB pushes the span of a range's `condition` down to every table, but applies its list only at the end."""
    tables = ["_lines", *(layer.table for layer in layers_of(store).values())]
    catalogue = quote_name(store.value("SELECT current_database()"))
    ids = np.concatenate([poems.poem_ids for poems in ranges]).tolist()
    lasts = np.concatenate([poems.line_counts + LOOK_AHEAD for poems in ranges]).tolist()
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE _wanted AS
        SELECT unnest('{ids}'::INTEGER[]) AS poem_id, unnest('{lasts}'::INTEGER[]) AS last
    """)
    try:
        for table in tables:
            db.execute(f"""
                CREATE TEMP VIEW {table} AS FROM {catalogue}.main.{table} whole
                SEMI JOIN _wanted ON whole.poem_id = _wanted.poem_id AND line_no <= last
            """)
        yield
    finally:
        with suppress(duckdb.TransactionException):  # its rollback will drop the views
            db.execute("".join(f"DROP VIEW IF EXISTS temp.main.{table};" for table in tables))
