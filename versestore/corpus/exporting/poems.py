"""Reads poems out of a store for export, a batch at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

import pyarrow as pa

from versestore.plugin.layers import Layer
from versestore.runtime.batches import Poems, cut
from versestore.runtime.progress import progress
from versestore.store import Store
from versestore.store.fields import token_spans
from versestore.store.results import among, read_lines

BATCH_LINES = 60_000
# A batch is too small for DuckDB to share among its own threads.
THREADS = 3

METADATA = "source_id, corpus, lang, author, born, title, work, year, kind"
MARKS = ("speaker", "label", "is_shared")

Result = TypeVar("Result")


@dataclass
class StoredPoem:
    """A poem as the views show it, with edits and corrections."""

    poem_id: int
    about: dict[str, Any]
    """The columns of `METADATA`, and `duplicate`, true if its source marked it as a reprint."""
    meta: dict[str, str]
    layers: list[Layer]
    rows: slice
    """Its lines in the batch."""


@dataclass
class ExportBatch:
    """Some poems in order, and their lines with `MARKS` and the layers' columns."""

    store: Store
    condition: str
    layers: Mapping[str, Layer]
    lines: pa.Table

    def poems(self) -> Iterator[StoredPoem]:
        """Each with those of the layers that it has."""
        these, start = self.condition, 0
        held = dict(self.store.rows(f"SELECT poem_id, list(layer) FROM _results WHERE active AND {these} GROUP BY ALL"))
        names = [*METADATA.split(", "), "duplicate"]
        for poem_id, count, meta, *values in self.store.rows(f"""
            SELECT poem_id, line_count, meta, {METADATA}, is_duplicate AND marked_duplicate
            FROM poems JOIN (SELECT poem_id, marked_duplicate FROM _poems) USING (poem_id)
            WHERE {these} ORDER BY poem_id
        """):
            rows, start = slice(start, start + count), start + count
            present = [layer for name, layer in self.layers.items() if name in held.get(poem_id, ())]
            yield StoredPoem(poem_id, dict(zip(names, values, strict=True)), meta, present, rows)

    def poems_with_lines(self) -> Iterator[tuple[StoredPoem, list[dict[str, Any]]]]:
        """The same, with each one's lines as Python values. `opens` is true for the first line of a stanza."""
        with self.store.registered(exported=self.lines):  # DuckDB makes Python lists several times faster than Arrow
            rows = self.store.rows("FROM exported")
        names = self.lines.column_names
        for poem in self.poems():
            lines = [dict(zip(names, row, strict=True)) for row in rows[poem.rows]]
            for at, line in enumerate(lines):
                line["opens"] = not at or line["stanza_no"] != lines[at - 1]["stanza_no"]
            yield poem, lines


def converted(
    store: Store, condition: str, layers: Mapping[str, Layer], convert: Callable[[ExportBatch], Result]
) -> Iterator[Result]:
    """What `convert` makes of the poems that meet a condition, batch by batch and in order."""
    sizes = store.rows(f"SELECT poem_id, line_count FROM poems WHERE {condition} ORDER BY poem_id")

    def work(poems: Poems) -> Result:
        # Another connection would not see what this one has yet to commit.
        with nullcontext(store.db) if store.in_transaction else store.db.cursor() as db:
            on_cursor = copy(store)
            on_cursor.db = db
            result = convert(_read(on_cursor, [poem_id for poem_id, _ in poems], layers))
        advance(sum(count for _, count in poems))
        return result

    with (
        progress("Exporting", sum(count for _, count in sizes)) as advance,
        ThreadPoolExecutor(1 if store.in_transaction else THREADS) as threads,
    ):
        running: deque[Future[Result]] = deque()
        for number, poems in enumerate(cut(sizes, BATCH_LINES)):
            running.append(threads.submit(work, poems))
            # The first runs alone, since it imports packages.
            if not number or len(running) > THREADS:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _read(store: Store, poem_ids: list[int], layers: Mapping[str, Layer]) -> ExportBatch:
    these, lines = among(poem_ids), read_lines(store, poem_ids, list(layers))
    marks = store.query(f"""
        SELECT speaker, label, coalesce(is_shared, false) AS is_shared FROM _lines
        WHERE {these} ORDER BY poem_id, line_no
    """)
    for name in MARKS:
        lines = lines.append_column(name, marks[name].combine_chunks())
    return ExportBatch(store, these, layers, lines)


def spaces_after(text: str, forms: Sequence[str]) -> list[bool]:
    """For each token, whether a space or the end of the line follows it."""
    return [text[end : end + 1] in " " for _, end in token_spans(text, forms)]
