"""Divides poems into ranges that one query can work through in little memory."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import duckdb
import numpy as np

from versestore.store import Store, quote_name
from versestore.store.results import among
from versestore.stylometry.features.arrays import Integers

RANGE_LINES = 120_000
# With the unwanted poems between, which a user's family may read too.
SPANNED_LINES = 8 * RANGE_LINES
# A sentence of prose has about this many times the words of a line of verse.
PROSE_WEIGHT = 3
MOST_THREADS = 4

Result = TypeVar("Result")


@dataclass(frozen=True)
class PoemRange:
    """Some poems, in order. Their lines are numbered through from 0."""

    poem_ids: Integers
    line_counts: Integers

    @cached_property
    def condition(self) -> str:
        return among(self.poem_ids)

    @contextmanager
    def alone(self, db: duckdb.DuckDBPyConnection) -> Iterator[None]:
        """Hide the other poems' lines and layers from this connection, for queries that look at one poem at a time.

        DuckDB pushes the span of `condition` down to every table, but applies its list of poems only at the end.
        """
        scattered = self.poem_ids[-1] - self.poem_ids[0] >= len(self.poem_ids)
        hidden = ("_results", "_lines") if scattered else ()
        try:
            for table in hidden:
                ((catalogue,),) = db.execute("SELECT current_database()").fetchall()
                whole = f"{quote_name(catalogue)}.main.{table}"
                db.execute(f"CREATE TEMP VIEW {table} AS FROM {whole} WHERE {self.condition}")
            yield
        finally:
            for table in hidden:
                with suppress(duckdb.TransactionException):  # its rollback will drop the view
                    db.execute(f"DROP VIEW IF EXISTS temp.main.{table}")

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


def poem_ranges(store: Store, poem_ids: Iterable[int]) -> list[PoemRange]:
    """These poems in the order of their ids, in ranges."""
    wanted = np.unique(poem_ids if isinstance(poem_ids, np.ndarray) else np.fromiter(poem_ids, np.int64))
    if not len(wanted):
        return []
    poems = store.db.sql(f"""
        SELECT poem_id, line_count, line_count * if(kind = 'prose', {PROSE_WEIGHT}, 1) AS weight
        FROM _poems WHERE poem_id BETWEEN {wanted[0]} AND {wanted[-1]} ORDER BY poem_id
    """).fetchnumpy()
    chosen = np.isin(poems["poem_id"], wanted)
    ids, counts, weights = (np.asarray(poems[name])[chosen] for name in ("poem_id", "line_count", "weight"))
    wanted_before, all_before = np.cumsum(weights) - weights, np.cumsum(poems["weight"])[chosen] - weights
    cuts = np.flatnonzero(np.diff(wanted_before // RANGE_LINES + all_before // SPANNED_LINES)) + 1
    return [PoemRange(*part) for part in zip(np.split(ids, cuts), np.split(counts, cuts), strict=True) if len(part[0])]


def over_ranges(
    store: Store, ranges: list[PoemRange], work: Callable[[duckdb.DuckDBPyConnection, PoemRange], Result]
) -> Iterator[Result]:
    """The result of some work on each range, in order. A range is too small for DuckDB to share among its threads."""
    threads = min(len(ranges), MOST_THREADS, store.value("SELECT current_setting('threads')"))
    # Another connection would not see what this one has yet to commit.
    if threads <= 1 or store.in_transaction:
        yield from (work(store.db, poems) for poems in ranges)
        return

    def with_own_connection(poems: PoemRange) -> Result:
        with store.db.cursor() as db:
            return work(db, poems)

    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(with_own_connection, ranges)
    finally:
        pool.shutdown(cancel_futures=True)
