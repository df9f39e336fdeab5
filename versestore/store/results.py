"""Reads and writes what runs hold for poems, and keeps track of which run is in use."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin.layers import Layer
from versestore.runtime.batches import LINE_SCHEMA
from versestore.store.connection import Store
from versestore.store.declarations import stored_layers

CORPUS_RUN = 0
EDITED_RUN = 1
# Writes that nearly fill whole row groups skip DuckDB's log, and need no repacking afterwards.
ROW_GROUP_LINES = 122_880
WRITE_LINES = 2 * ROW_GROUP_LINES


def layers_of(store: Store) -> dict[str, Layer]:
    """A store's layers by name, whether or not their plugins are installed."""
    return stored_layers(store.db)


def among(poem_ids: Iterable[int]) -> str:
    """A SQL condition for these poems, in a form that lets DuckDB skip the rest of a table."""
    ids = np.unique(np.fromiter(poem_ids, np.int64))
    if not len(ids):
        return "false"
    span = f"poem_id BETWEEN {ids[0]} AND {ids[-1]}"
    if ids[-1] - ids[0] + 1 == len(ids):
        return span
    return f"{span} AND poem_id IN (SELECT unnest('{ids.tolist()}'::INTEGER[]))"


def poems_where(store: Store, where: str | None) -> str:
    """A user's condition on the columns of `poems`, as one on `poem_id`."""
    return "true" if where is None else f"poem_id IN (SELECT poem_id FROM poems WHERE {store.predicate(where)})"


def read_lines(store: Store, poem_ids: Iterable[int], layers: Sequence[str] = ()) -> pa.Table:
    """These poems' lines in order, with the columns of these layers as the views show them."""
    chosen, declared = among(poem_ids), layers_of(store)
    text = store.query(f"SELECT {', '.join(LINE_SCHEMA.names)} FROM _lines WHERE {chosen} ORDER BY poem_id, line_no")
    lines, places = text.cast(LINE_SCHEMA).combine_chunks(), _places(text)
    # A layer's rows mostly lie in the lines' order already. A join and a sort would copy all their lists twice.
    for name in layers:
        rows, schema = store.query(f"FROM layer_{name} WHERE {chosen}"), declared[name].schema
        found, rows = _places(rows), rows.select(schema.names).cast(schema).combine_chunks()
        if not len(found):
            rows = pa.table([pa.nulls(len(lines), field.type) for field in schema], schema=schema)
        elif not np.array_equal(found, places):
            rows = rows.take(pc.index_in(places, pa.array(found)))
        for field, column in zip(schema, rows.columns, strict=True):
            lines = lines.append_column(field, column)
    return lines


def _places(rows: pa.Table) -> NDArray[np.int64]:
    poems, lines = (np.asarray(rows[name], np.int64) for name in ("poem_id", "line_no"))
    return np.asarray(poems << 32 | lines)


def read_run(store: Store, poem_ids: Iterable[int], layer: str, run_id: int | None = None) -> pa.Table:
    """One run's raw rows for these poems, in order; by default those of the run in use, without corrections."""
    run = "chosen" if run_id is None else f"run_id = {run_id}"
    return store.query(f"""
        SELECT * EXCLUDE (run_id) FROM {layers_of(store)[layer].table}
        SEMI JOIN (FROM _results WHERE layer = '{layer}' AND {run}) USING (poem_id, run_id)
        WHERE {among(poem_ids)} ORDER BY poem_id, line_no
    """)


def insert_rows(store: Store, layer: Layer, run_id: int, rows: pa.Table, *, in_use: bool = False) -> None:
    """Append rows that have `poem_id`, `line_no` and the layer's columns, as a run's result."""
    columns = ["poem_id", "line_no", *(name for name in layer.columns if name in rows.column_names)]
    leaves_gaps = run_id == CORPUS_RUN and not layer.columns[layer.first].allows_none
    gaps = f'bool_or("{layer.first}" IS NULL)' if leaves_gaps else "false"
    with store.registered(new_rows=in_row_groups(rows.select(columns))):
        store.db.execute(f"""
            INSERT INTO {layer.table} BY NAME SELECT {run_id} AS run_id, * FROM new_rows;
            INSERT INTO _results
            SELECT poem_id, '{layer.name}', {run_id}, {gaps}, false, {in_use}, {in_use}
            FROM new_rows GROUP BY poem_id ORDER BY poem_id
        """)


def in_row_groups(rows: pa.Table) -> pa.Table:
    """A chunk for each row group. DuckDB compresses those side by side, and must repack others in one thread."""
    groups = (rows.slice(start, ROW_GROUP_LINES) for start in range(0, max(len(rows), 1), ROW_GROUP_LINES))
    with ThreadPoolExecutor() as threads:
        return pa.concat_tables(threads.map(pa.Table.combine_chunks, groups))


def delete_results(store: Store, layer: Layer, condition: str) -> None:
    """Delete a layer's results where a condition on `poem_id` and `run_id` holds."""
    if store.value(f"DELETE FROM _results WHERE layer = '{layer.name}' AND {condition}"):
        store.db.execute(f"DELETE FROM {layer.table} WHERE {condition}")


def forget_annotation(store: Store, poem_ids: Iterable[int]) -> None:
    """Delete every run's results for poems that change or go. Corrections stay."""
    chosen = among(poem_ids)
    for layer in layers_of(store).values():
        delete_results(store, layer, chosen)
    store.db.execute(f"DELETE FROM _failures WHERE {chosen}")
    store.touch()
