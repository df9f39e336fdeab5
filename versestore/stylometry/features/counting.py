"""Runs families over poems, and adds their occurrences up into sparse matrices."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.plugin import WordTypes, find_language
from versestore.runtime.errors import VersestoreError
from versestore.runtime.progress import progress
from versestore.store import Store
from versestore.store.engine import explained
from versestore.store.families import with_part
from versestore.stylometry.features.arrays import Integers, occurrences, renumbered, stacked_rows, without_empty_columns
from versestore.stylometry.features.families import RHYME, WORDING, Choice, Family, built_in, find_family
from versestore.stylometry.features.ranges import PoemRange, in_threads, poem_ranges

FEATURE_SCHEMA = pa.schema([("family", pa.string()), ("part", pa.string()), ("feature", pa.string())])
# Joins a part to its feature, and sorts before any character of either.
SEPARATOR = "\x01"
_KEY = "part || chr(1) || feature"
# Past this, what DuckDB and Arrow have cached is a large part of the peak, which comes when the blocks are merged.
RANGES_WORTH_RELEASING = 40
ITEMS_AT_ONCE = 100_000
_ones = partial(occurrences, kind=np.int32)

Families = Sequence[Choice | Family | str]
Block = tuple[sparse.csr_array, pa.Array]
"""Counts, with the item, or the part and feature, of each column."""


@dataclass(frozen=True)
class Counts:
    """How often each feature occurs in each line, window or sample."""

    matrix: sparse.csr_array
    features: pa.Table
    """`family`, `part` and `feature` for each column: families in the order asked for, and sorted within each."""


def feature_keys(features: pa.Table) -> pa.ChunkedArray:
    """One text for each feature. Within a family, they sort as the columns of `Counts` do."""
    return pc.binary_join_element_wise(*features.columns, SEPARATOR)


def count(
    store: Store, lines: pa.Table, families: Families, spans: Sequence[Integers] | None = None, lang: str | None = None
) -> Counts:
    """Every feature of these families that occurs in these lines, which have `poem_id` and `line_no`.

    The matrix has a row for each line, or for each of `spans`, which list rows of `lines` and may overlap. Given
    `lang`, the families of the view `wording` are counted under its spelling keys.
    """
    poem_ids, line_nos, row_nos = lines["poem_id"].to_numpy(), lines["line_no"].to_numpy(), np.arange(len(lines))
    if spans is not None:
        listed = np.concatenate([row_nos[:0], *spans])
        poem_ids, line_nos = poem_ids[listed], line_nos[listed]
        row_nos = np.repeat(np.arange(len(spans)), list(map(len, spans)))
    ranges, chosen = poem_ranges(store, poem_ids, line_nos), [_family(store, entry) for entry in families]
    # Each range makes only its own rows, or memory would grow with the square of the corpus.
    members, stacked = [], [row_nos[:0]]
    for poems in ranges:
        inside = poems.holds(poem_ids)
        own, rows = np.unique(row_nos[inside], return_inverse=True)
        members.append(_ones(rows, poems.rows(poem_ids[inside], line_nos[inside]), (len(own), poems.size)))
        stacked.append(own)
    size = sum(map(len, stacked))
    gather = _ones(np.concatenate(stacked), np.arange(size), (len(lines if spans is None else spans), size))
    blocks = _items_by_range(store, chosen, ranges, members)
    if len(ranges) > RANGES_WORTH_RELEASING:
        store.release_memory()

    def finish(db: duckdb.DuckDBPyConnection, family: Family) -> tuple[sparse.csr_array, pa.Table]:
        block = _stack(blocks.pop(family.name), gather)
        matrix, keys = _to_features(db, family, *(_respelt(*block, lang) if lang and family.view == WORDING else block))
        split = pc.split_pattern(keys, SEPARATOR, max_splits=1)
        columns = [pa.repeat(family.name, len(keys)), pc.list_element(split, 0), pc.list_element(split, 1)]
        return matrix, pa.table(columns, schema=FEATURE_SCHEMA)

    if not chosen:
        return Counts(sparse.csr_array((gather.shape[0], 0), dtype=np.int32), FEATURE_SCHEMA.empty_table())
    matrices, tables = zip(*in_threads(store, finish, chosen), strict=True)
    return Counts(sparse.hstack(matrices, format="csr"), pa.concat_tables(tables).combine_chunks())


def tally(store: Store, lines: pa.Table, view: str, value: str = "1") -> Integers:
    """For each of these lines, the sum of a value over its rows in a view: its number of `rhyme_pairs`, say."""
    poem_ids, line_nos = lines["poem_id"].to_numpy(), lines["line_no"].to_numpy()
    totals = np.zeros(len(lines), np.int32)

    def add(db: duckdb.DuckDBPyConnection, poems: PoemRange) -> None:
        found = _query(db, f"SELECT poem_id, line_no, coalesce({value}, 0) FROM {view} WHERE {poems.condition}")
        *keys, values = (column.to_numpy() for column in found.columns)
        sums, inside = np.bincount(poems.rows(*keys) + 1, values, poems.size + 1), poems.holds(poem_ids)
        totals[inside] = sums[poems.rows(poem_ids[inside], line_nos[inside]) + 1]

    ranges = poem_ranges(store, poem_ids, line_nos)
    list(in_threads(store, add, ranges, ranges))
    return totals


def _family(store: Store, entry: Choice | Family | str) -> Family:
    return find_family(store, entry) if isinstance(entry, str) else entry.family if isinstance(entry, Choice) else entry


def _items_by_range(
    store: Store, families: list[Family], ranges: list[PoemRange], members: list[sparse.csr_array]
) -> dict[str, list[Block]]:
    """For each family, each range's counts of items."""

    def work(db: duckdb.DuckDBPyConnection, job: tuple[int, list[Family]]) -> list[Block]:
        poems, preamble = ranges[job[0]], ""
        if len(job[1]) > 1:
            db.execute(f"CREATE OR REPLACE TEMP TABLE _pairs AS FROM rhyme_pairs WHERE {poems.condition}")
            preamble = "WITH rhyme_pairs AS (FROM _pairs)"
        return [_items(db, poems, family, members[job[0]], preamble) for family in job[1]]

    # Finding the rhyme pairs is most of the work of each family that reads them, so those go together.
    rhymes = [family for family in families if family.name in RHYME]
    ours = [rhymes, *([family] for family in families if family.name in built_in() and family not in rhymes)]
    # Another's family may look at the whole corpus, as one that counts rare words does.
    others = [[family] for family in families if family.name not in built_in()]
    blocks: dict[str, list[Block]] = {family.name: [] for family in families}
    with progress("Counting features", len(ranges) * len(families)) as advance:
        for groups, only in ((ours, ranges), (others, [])):
            jobs = [(number, group) for number in range(len(ranges)) for group in groups if group]
            for (_, group), found in zip(jobs, in_threads(store, work, jobs, only), strict=True):
                for family, block in zip(group, found, strict=True):
                    blocks[family.name].append(block)
                advance(len(group))
    return blocks


def _query(db: duckdb.DuckDBPyConnection, sql: str, **tables: pa.Table) -> pa.Table:
    for name, table in tables.items():
        db.register(name, table)
    try:
        return db.sql(sql).to_arrow_table()
    finally:
        for name in tables:
            db.unregister(name)


@contextmanager
def _blaming(family: Family) -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException:
        raise
    except (duckdb.Error, pa.ArrowException, OSError) as error:
        raise VersestoreError(f"The family {family.name} failed. {explained(error)}") from None


def _items(
    db: duckdb.DuckDBPyConnection, poems: PoemRange, family: Family, members: sparse.csr_array, preamble: str
) -> Block:
    """The counts of what a family's first query gives. If it has no second, each feature is its own item."""
    source = f"({preamble} FROM ({family.by_line}) WHERE {poems.condition})"
    item = (
        f"item::VARCHAR FROM {source} WHERE item IS NOT NULL" if family.by_item else f"{_KEY} FROM {with_part(source)}"
    )
    with _blaming(family):
        poem_ids, line_nos, found = _query(
            db, f"SELECT poem_id::INTEGER, coalesce(line_no, 0)::INTEGER, {item}"
        ).columns
    item_nos, items = _encode(found)
    counts = members @ _ones(poems.rows(poem_ids.to_numpy(), line_nos.to_numpy()), item_nos, (poems.size, len(items)))
    counts, used = without_empty_columns(counts)
    return counts, items.filter(used)


def _stack(blocks: list[Block], gather: sparse.csr_array) -> Block:
    """The ranges' blocks under common columns. `gather` adds up a sample's rows from several."""
    if len(blocks) == 1:
        return gather @ blocks[0][0], blocks[0][1]
    numbers, items = _encode(pa.chunked_array([names for _, names in blocks], pa.string()))
    return gather @ stacked_rows([counts for counts, _ in blocks], numbers, len(items)), items


def _respelt(counts: sparse.csr_array, items: pa.Array, lang: str) -> Block:
    """The items with each word under its spelling key. Those that then read alike become one."""
    words = WordTypes(pc.split_pattern(pc.replace_substring(items, SEPARATOR, f" {SEPARATOR} "), " "))
    joined = pc.binary_join(words.per_type(find_language(lang).spelling_keys(words.types)), " ")
    numbers, merged = _encode(pa.chunked_array([pc.replace_substring(joined, f" {SEPARATOR} ", SEPARATOR)]))
    return renumbered(counts, numbers, len(merged)), merged


def _to_features(db: duckdb.DuckDBPyConnection, family: Family, counts: sparse.csr_array, items: pa.Array) -> Block:
    """From counts of items to counts of features, sorted. The second query sees each item of the corpus once."""
    item_nos: Integers = np.arange(len(items))
    key_nos, keys = item_nos, items
    if family.by_item and len(items):
        by_item = f"SELECT item::VARCHAR AS item, {_KEY} AS key FROM {with_part(f'({family.by_item})')}"
        numbers, found = [], []
        for start in range(0, len(items), ITEMS_AT_ONCE):
            some = items[start : start + ITEMS_AT_ONCE]
            with _blaming(family):
                mapped = _query(db, by_item, items=pa.table({"item": some}))
            numbers.append(pc.index_in(mapped["item"], some).fill_null(-1 - start).to_numpy() + start)
            found += mapped["key"].chunks
        item_nos, (key_nos, keys) = np.concatenate(numbers), _encode(pa.chunked_array(found, mapped["key"].type))
    order = pc.sort_indices(keys).to_numpy()
    matrix = counts @ _ones(item_nos, np.argsort(order)[key_nos], (len(items), len(keys)))
    return matrix.tocsc().tocsr(), keys.take(order)  # there and back is the quickest way to sort each row


def _encode(texts: pa.ChunkedArray) -> tuple[Integers, pa.Array]:
    encoded = texts.dictionary_encode().combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary.cast(pa.string())
