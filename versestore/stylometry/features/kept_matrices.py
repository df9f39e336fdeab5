"""Writes named matrices into a store, and renews them by counting only the samples that have changed.

The counts stay in DuckDB, and pass through memory a block of samples at a time.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.runtime.progress import progress
from versestore.store import Store, quote_name, quote_text
from versestore.stylometry.features.annotation import check_layers, readers_of
from versestore.stylometry.features.arrays import Integers, by_entry
from versestore.stylometry.features.catalogue import checked_name
from versestore.stylometry.features.counting import count, feature_keys
from versestore.stylometry.features.families import Choice, built_in, parse_features
from versestore.stylometry.features.kept_samples import among_samples, sample_lines, sample_table, sampling_of
from versestore.stylometry.features.matrix import ROW_COLUMNS, FeatureMatrix, row_blocks, with_names
from versestore.stylometry.features.samples import Samples
from versestore.stylometry.features.weighting import Layout, Weights, check_weighting, tops_of

# To commit a table, DuckDB needs a megabyte for each column, which it cannot spill.
MOST_SAVED_COLUMNS, MEGABYTES_A_COLUMN, SPARE_MEGABYTES = 5_000, 1.25, 400
BLOCK_LINES = 500_000
# A sample has about this many features, which are all read however few are kept.
LEAST_BLOCK_WIDTH = 2_000


class MatrixDefinition(NamedTuple):
    sample_set: str
    features: str
    weighting: str


@dataclass(frozen=True)
class SavedMatrix:
    """A `FeatureMatrix` whose counts are in the store."""

    name: str
    samples: pa.Table
    features: pa.Table
    column_nos: Integers
    """The number by which the store knows each of `features`."""
    weights: Weights

    def read(self, store: Store) -> FeatureMatrix:
        blocks = _count_blocks(store, _saved_counts(self.name), np.arange(len(self.samples)), self.column_nos)
        counts = sparse.vstack([block for _, block in blocks], format="csr")
        return FeatureMatrix(self.samples, self.features, counts, self.weights)


def renew_matrix(store: Store, name: str, origins: Integers | None) -> None:
    name = checked_name(name, "matrix")  # the store may be a stranger's
    (recipe,) = store.rows(f"SELECT sample_set, features, weighting FROM _matrices WHERE name = '{name}'")
    keep_matrix(store, name, MatrixDefinition(*recipe), origins, renewing=True)


def keep_matrix(
    store: Store, name: str, recipe: MatrixDefinition, origins: Integers | None = None, *, renewing: bool = False
) -> SavedMatrix:
    """Count and write a matrix of a saved set. `origins` is what renewing the set returned."""
    check_weighting(recipe.weighting)
    choices = parse_features(store, recipe.features, sampling_of(store, recipe.sample_set).metre)
    if not store.value(
        "SELECT count(*) FROM _sample_sets JOIN _meta USING (revision) WHERE name = ?", [recipe.sample_set]
    ):
        raise VersestoreError(f"The sample set {recipe.sample_set} is out of date. Run `versestore annotate` first.")
    samples = sample_table(store, recipe.sample_set)
    known = store.query(
        f"SELECT family, part, feature FROM _matrix_features WHERE matrix = '{name}' ORDER BY column_no"
    )
    # Another's family may look at the whole corpus, so that any change reaches every sample.
    if origins is None or not known.num_rows or any(choice.family.name not in built_in() for choice in choices):
        origins, known = np.zeros(len(samples), int), known[:0]
    fresh = np.flatnonzero(origins == 0)
    changed = fresh if known.num_rows and _in_their_places(store, name, samples, origins) else None
    with _new_counts(store):
        with store.bounded_memory():
            features = _count_anew(store, recipe.sample_set, samples, fresh, choices, known)
            if not renewing and not features.num_rows:
                raise VersestoreError("None of these features occurs in the samples.")
            if changed is None and origins.any():
                _move_counts(store, name, origins)
            counts = f"(FROM _new_counts UNION ALL FROM {_saved_counts(name)} WHERE NOT ({among_samples(changed)}))"
            layout, columns, column_nos = _vocabulary(store, counts, features, choices)
            blocks = (block for _, block in _count_blocks(store, counts, np.arange(len(samples)), column_nos))
            weights = Weights.of_blocks(blocks, layout, columns, recipe.weighting)
        matrix = SavedMatrix(name, samples, with_names(features.take(column_nos)), column_nos, weights)
        earlier = store.query(f"SELECT column_no FROM _matrix_columns WHERE matrix = '{name}'")["column_no"].to_numpy()
        with store.bounded_memory(SPARE_MEGABYTES + int(MEGABYTES_A_COLUMN * len(columns))), store.transaction():
            _write_wide(store, matrix, counts, changed if set(column_nos) == set(earlier) else None)
            store.db.execute(f"""
                DELETE FROM _matrix_counts WHERE matrix = '{name}' AND {among_samples(changed)};
                INSERT INTO _matrix_counts SELECT '{name}', * FROM _new_counts;
                DELETE FROM _matrix_features WHERE matrix = '{name}' AND column_no >= {known.num_rows};
                DELETE FROM _matrix_columns WHERE matrix = '{name}';
                DELETE FROM _matrices WHERE name = '{name}';
                INSERT INTO _matrices SELECT '{name}', {", ".join(map(quote_text, recipe))}, revision FROM _meta
            """)
            numbered = features.append_column("column_no", pa.array(np.arange(len(features))))
            store.append("_matrix_features", numbered[known.num_rows :], matrix=f"'{name}'")
            kept = matrix.features.append_column("column_no", pa.array(column_nos))
            store.append("_matrix_columns", kept, matrix=f"'{name}'")
    return matrix


def _saved_counts(name: str) -> str:
    return f"(SELECT sample_id, column_no, count FROM _matrix_counts WHERE matrix = '{name}')"


@contextmanager
def _new_counts(store: Store) -> Iterator[None]:
    """A table for counts that wait to be saved. Counting within the transaction would take one thread alone."""
    store.db.execute("CREATE OR REPLACE TEMP TABLE _new_counts (sample_id INTEGER, column_no INTEGER, count INTEGER)")
    try:
        yield
    finally:
        with suppress(duckdb.TransactionException):  # its rollback will drop the table
            store.db.execute("DROP TABLE temp._new_counts")


def _in_their_places(store: Store, name: str, samples: pa.Table, origins: Integers) -> bool:
    """Whether the samples have kept their numbers and labels, so that only the changed rows need writing."""
    earlier = store.query(f"SELECT {', '.join(ROW_COLUMNS)} FROM _wide_{name} ORDER BY sample_id")
    moved = (origins != 0) & (origins != samples["sample_id"].to_numpy())
    return earlier.equals(samples.select(ROW_COLUMNS)) and not moved.any()


def _count_anew(
    store: Store, sample_set: str, samples: pa.Table, rows: Integers, choices: Sequence[Choice], features: pa.Table
) -> pa.Table:
    """Put the counts of these rows into `_new_counts`, and return the `features` with any new ones after them.

    A feature's place in that table is its `column_no`.
    """
    in_set = f"_sample_lines WHERE sample_set = {quote_text(sample_set)} AND {among_samples(rows)}"
    check_layers(store, store.query(f"SELECT DISTINCT poem_id FROM {in_set}")[0].to_numpy(), readers_of(choices))
    blocks = np.split(rows, np.flatnonzero(np.diff(np.cumsum(samples["lines"].to_numpy()[rows]) // BLOCK_LINES)) + 1)
    with progress("Counting features", len(rows)) as advance:
        for block in blocks:
            some = Samples(samples.take(block), sample_lines(store, sample_set, block), pa.table({}))
            counts = count(store, some.lines, choices, some.spans())
            places = pc.index_in(feature_keys(counts.features), feature_keys(features)).fill_null(-1).to_numpy()
            column_nos = np.where(places < 0, len(features) + np.cumsum(places < 0) - 1, places).astype(np.int32)
            features = pa.concat_tables([features, counts.features.filter(places < 0)])
            sample_ids = by_entry(counts.matrix, some.table["sample_id"].to_numpy())
            cells = {"sample_id": sample_ids, "column_no": column_nos[counts.matrix.indices]}
            store.append("_new_counts", pa.table(cells | {"count": counts.matrix.data}))
            advance(len(block))
    return features


def _move_counts(store: Store, name: str, origins: Integers) -> None:
    """Add the counts of the unchanged samples to `_new_counts`, under their new numbers."""
    with store.registered(moves=pa.table({"sample_id": origins, "new_id": np.arange(len(origins)) + 1})):
        store.db.execute(f"""
            INSERT INTO _new_counts
            SELECT new_id, column_no, count FROM {_saved_counts(name)} JOIN moves USING (sample_id)
        """)


def _vocabulary(
    store: Store, counts: str, features: pa.Table, choices: Sequence[Choice]
) -> tuple[Layout, Integers, Integers]:
    """The layout of the features in sorted order, which of those to keep, and the `column_no` of each that is kept."""
    found = store.query(f"SELECT column_no, sum(count)::DOUBLE FROM {counts} GROUP BY 1")
    totals = np.bincount(found[0].to_numpy(), found[1].to_numpy(), len(features))
    order = pc.sort_indices(feature_keys(features)).to_numpy().astype(np.int32)
    layout = Layout.of(features.take(order))
    columns = layout.most_frequent(totals[order], tops_of(choices))
    if len(columns) > MOST_SAVED_COLUMNS:
        raise VersestoreError(
            f"The matrix has {len(columns):,} features, and a saved one may have {MOST_SAVED_COLUMNS:,}. "
            "Keep fewer, as with versification:500, choose one metre, or export it to a file."
        )
    return layout, columns, order[columns]


def _count_blocks(
    store: Store, counts: str, rows: Integers, column_nos: Integers
) -> Iterator[tuple[Integers, sparse.csr_array]]:
    """Some of the rows at a time, with their counts in these columns. `counts` is SQL for all the cells."""
    places = np.full(column_nos.max(initial=0) + 2, -1, np.int32)
    places[column_nos] = np.arange(len(column_nos))
    for block in (rows[some] for some in row_blocks(len(rows), max(len(column_nos), LEAST_BLOCK_WIDTH))):
        cells = store.query(f"FROM {counts} WHERE {among_samples(block)}")
        sample_ids, numbers, values = (column.to_numpy() for column in cells.columns)
        columns = places.take(numbers, mode="clip")
        kept, shape = columns >= 0, (len(block), len(column_nos))
        by_column = sparse.coo_array((values[kept], (block.searchsorted(sample_ids[kept] - 1), columns[kept])), shape)
        by_column.has_canonical_format = True  # no cell is there twice, which saves a sort
        yield block, by_column.tocsc().tocsr()


def _write_wide(store: Store, matrix: SavedMatrix, counts: str, changed: Integers | None) -> None:
    """The table has what depends on one sample alone. Its view orders, names and scales the columns."""
    name, weights, stored = matrix.name, matrix.weights, [f"c{number}" for number in matrix.column_nos]
    unscaled = replace(weights, weighting="tf" if weights.weighting in ("tf", "tfidf") else "relative", mean=None)
    if changed is not None:
        store.db.execute(f"DELETE FROM _wide_{name} WHERE {among_samples(changed)}")
    rows = np.arange(len(matrix.samples)) if changed is None else changed
    for number, (block, found) in enumerate(_count_blocks(store, counts, rows, matrix.column_nos)):
        start = "INSERT INTO {} BY NAME" if number or changed is not None else "CREATE OR REPLACE TABLE {} AS"
        wide = FeatureMatrix(matrix.samples.take(block), pa.table({"name": stored}), found, unscaled).to_arrow()
        with store.registered(block=wide):
            store.db.execute(start.format(f"_wide_{name}") + " FROM block")
    if weights.mean is not None:
        stored = [f"({column} - {mean:.17e})" for column, mean in zip(stored, weights.mean, strict=True)]
    if unscaled.weighting != weights.weighting:
        stored = [f"{column} * {scale:.17e}" for column, scale in zip(stored, weights.scale, strict=True)]
    names = map(quote_name, matrix.features["name"].to_pylist())
    columns = [*ROW_COLUMNS, *(f"{column} AS {alias}" for column, alias in zip(stored, names, strict=True))]
    store.db.execute(f"""
        CREATE OR REPLACE VIEW matrix_{name} AS SELECT {", ".join(columns)} FROM _wide_{name}
        WHERE (SELECT _fresh(revision, 'The matrix {name}') FROM _matrices WHERE name = '{name}') ORDER BY sample_id
    """)


def delete_matrix(store: Store, name: str) -> None:
    store.db.execute(f"""
        DROP VIEW IF EXISTS matrix_{name};
        DROP TABLE IF EXISTS _wide_{name};
        DELETE FROM _matrices WHERE name = '{name}';
        DELETE FROM _matrix_columns WHERE matrix = '{name}';
        DELETE FROM _matrix_features WHERE matrix = '{name}';
        DELETE FROM _matrix_counts WHERE matrix = '{name}'
    """)
