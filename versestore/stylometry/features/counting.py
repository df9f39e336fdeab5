"""Runs families over poems, and adds their occurrences up into sparse matrices."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.errors import VersestoreError
from versestore.progress import progress
from versestore.store import Store
from versestore.store.families import with_part
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.families import RHYME, Choice, Family, built_in, find_family
from versestore.stylometry.features.ranges import PoemRange, over_ranges, poem_ranges

FEATURE_SCHEMA = pa.schema([("family", pa.string()), ("part", pa.string()), ("feature", pa.string())])
# Joins a part to its feature, and sorts before any character of either.
SEPARATOR = "\x01"
# Past this, what DuckDB and Arrow have cached is a large part of the peak, which comes when the blocks are merged.
RANGES_WORTH_RELEASING = 20

Families = Sequence[Choice | Family | str]
Block = tuple[sparse.csr_array, pa.Array]
"""Counts, with the part and feature of each column."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Counts:
    """How often each feature occurs in each line, window or sample."""

    matrix: sparse.csr_array
    features: pa.Table
    """`family`, `part` and `feature` for each column: families in the order asked for, and sorted within each."""


def count(store: Store, lines: pa.Table, families: Families, spans: Sequence[Integers] | None = None) -> Counts:
    """Every feature of these families that occurs in these lines, which have `poem_id` and `line_no`.

    The matrix has a row for each line, or for each of `spans`, which list rows of `lines` and may overlap.
    """
    poem_ids, line_nos, row_nos = lines["poem_id"].to_numpy(), lines["line_no"].to_numpy(), np.arange(len(lines))
    if spans is not None:
        listed = np.concatenate([row_nos[:0], *spans])
        poem_ids, line_nos = poem_ids[listed], line_nos[listed]
        row_nos = np.repeat(np.arange(len(spans)), list(map(len, spans)))
    ranges, chosen = poem_ranges(store, poem_ids), [_family(store, entry) for entry in families]

    def count_range(db: duckdb.DuckDBPyConnection, poems: PoemRange) -> list[Block]:
        # Only the range's own rows are made, or memory would grow with the square of the corpus.
        inside = poems.holds(poem_ids)
        own, rows = np.unique(row_nos[inside], return_inverse=True)
        members = _ones(rows, poems.rows(poem_ids[inside], line_nos[inside]), (len(own), poems.size))
        with poems.alone(db):
            pairs = _shared_pairs(db, poems, chosen)
            ours = {f.name: _count_family(db, poems, f, members, pairs) for f in chosen if f.name in built_in()}
        # Another's family may look at the whole corpus, as one that counts rare words does.
        return [ours.get(family.name) or _count_family(db, poems, family, members, None) for family in chosen]

    stacked = np.concatenate([row_nos[:0], *(np.unique(row_nos[poems.holds(poem_ids)]) for poems in ranges)])
    gather = _ones(stacked, np.arange(len(stacked)), (len(lines if spans is None else spans), len(stacked)))
    by_family: list[list[Block]] = [[] for _ in chosen]
    with progress("Counting features", sum(poems.size for poems in ranges)) as advance:
        for poems, blocks in zip(ranges, over_ranges(store, ranges, count_range), strict=True):
            for kept, block in zip(by_family, blocks, strict=True):
                kept.append(block)
            advance(poems.size)
    if len(ranges) > RANGES_WORTH_RELEASING:
        store.release_memory()
        pa.default_memory_pool().release_unused()
    matrices, tables = [], []
    for family, blocks in zip(chosen, by_family, strict=True):
        matrix, keys = _merge(blocks, gather)
        blocks.clear()
        split = pc.split_pattern(keys, SEPARATOR, max_splits=1)
        columns = [pa.repeat(family.name, len(keys)), pc.list_element(split, 0), pc.list_element(split, 1)]
        matrices.append(matrix)
        tables.append(pa.table(columns, schema=FEATURE_SCHEMA))
    return Counts(sparse.hstack(matrices, format="csr"), pa.concat_tables(tables).combine_chunks())


def tally(store: Store, lines: pa.Table, view: str, value: str = "1") -> Integers:
    """For each of these lines, the sum of a value over its rows in a view: its number of `rhyme_pairs`, say."""
    poem_ids, line_nos = lines["poem_id"].to_numpy(), lines["line_no"].to_numpy()
    totals = np.zeros(len(lines), np.int32)

    def add(db: duckdb.DuckDBPyConnection, poems: PoemRange) -> None:
        with poems.alone(db):
            found = _query(db, f"SELECT poem_id, line_no, coalesce({value}, 0) FROM {view} WHERE {poems.condition}")
        *keys, values = (column.to_numpy() for column in found.columns)
        sums, inside = np.bincount(poems.rows(*keys) + 1, values, poems.size + 1), poems.holds(poem_ids)
        totals[inside] = sums[poems.rows(poem_ids[inside], line_nos[inside]) + 1]

    list(over_ranges(store, poem_ranges(store, poem_ids), add))
    return totals


def _family(store: Store, entry: Choice | Family | str) -> Family:
    return find_family(store, entry) if isinstance(entry, str) else entry.family if isinstance(entry, Choice) else entry


def _shared_pairs(db: duckdb.DuckDBPyConnection, poems: PoemRange, families: list[Family]) -> pa.Table | None:
    """Finding the rhyme pairs is most of the work of each family that reads them, so it is done once."""
    if sum(family.name in RHYME for family in families) < 2:
        return None
    return db.sql(f"FROM rhyme_pairs WHERE {poems.condition}").to_arrow_table()


def _query(db: duckdb.DuckDBPyConnection, sql: str, **tables: pa.Table) -> pa.Table:
    for name, table in tables.items():
        db.register(name, table)
    try:
        return db.sql(sql).to_arrow_table()
    finally:
        for name in tables:
            db.unregister(name)


def _count_family(
    db: duckdb.DuckDBPyConnection,
    poems: PoemRange,
    family: Family,
    members: sparse.csr_array,
    pairs: pa.Table | None,
) -> Block:
    shared = {"shared_pairs": pairs} if pairs is not None and family.name in RHYME else {}
    preamble = "WITH rhyme_pairs AS (FROM shared_pairs)" if shared else ""
    source = f"({preamble} FROM ({family.by_line}) WHERE {poems.condition})"
    key = "part || chr(1) || feature"
    if family.by_item is None:
        by_line = f"{key} AS item FROM {with_part(source)}"
    else:
        by_line = f"item::VARCHAR AS item FROM {source} WHERE item IS NOT NULL"
    try:
        found = _query(
            db, f"SELECT poem_id::INTEGER AS poem_id, coalesce(line_no, 0)::INTEGER AS line_no, {by_line}", **shared
        )
        item_nos, items = _encode(found["item"])
        rows = poems.rows(found["poem_id"].to_numpy(), found["line_no"].to_numpy())
        counts = _ones(rows[rows >= 0], item_nos[rows >= 0], (poems.size, len(items)))
        counts, items = _drop_unused(members @ counts, items)
        if family.by_item is None:
            return counts, items
        by_item = f"SELECT item::VARCHAR AS item, {key} AS key FROM {with_part(f'({family.by_item})')}"
        mapped = _query(db, by_item, items=pa.table({"item": items}))
    except duckdb.InterruptException:
        raise
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        raise VersestoreError(f"The family {family.name} failed. {error}") from None
    key_nos, keys = _encode(mapped["key"])
    item_nos = pc.index_in(mapped["item"], items).fill_null(-1).to_numpy()
    return counts @ _ones(item_nos[item_nos >= 0], key_nos[item_nos >= 0], (len(items), len(keys))), keys


def _encode(texts: pa.ChunkedArray) -> tuple[Integers, pa.Array]:
    encoded = texts.dictionary_encode().combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary.cast(pa.string())


def _ones(rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return sparse.csr_array((np.ones(len(rows), np.int32), places), shape)


def _drop_unused(counts: sparse.csr_array, names: pa.Array) -> Block:
    used = np.zeros(len(names), bool)
    used[counts.indices] = True
    return _renumber(counts, np.cumsum(used) - 1, int(used.sum())), names.filter(used)


def _renumber(counts: sparse.csr_array, columns: Integers, width: int) -> sparse.csr_array:
    indices = columns.astype(np.int32)[counts.indices]
    return sparse.csr_array((counts.data, indices, counts.indptr), (counts.shape[0], width))


def _merge(blocks: list[Block], gather: sparse.csr_array) -> Block:
    """One family's blocks under common columns. `gather` adds up a sample's rows from several blocks."""
    if not blocks:
        return sparse.csr_array((gather.shape[0], 0), dtype=np.int32), pa.array([], pa.string())
    numbers, keys = _encode(pa.chunked_array([names for _, names in blocks]))
    order = pc.sort_indices(keys).to_numpy()
    columns = np.split(np.argsort(order)[numbers], np.cumsum([len(names) for _, names in blocks]))
    aligned = [_renumber(counts, new, len(keys)) for (counts, _), new in zip(blocks, columns, strict=False)]
    matrix = gather @ sparse.vstack(aligned, format="csr")
    matrix.sort_indices()
    return matrix, keys.take(order)
