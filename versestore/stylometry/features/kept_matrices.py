"""Writes named matrices into a store, and renews them by counting only the samples that have changed."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, quote_name, quote_text
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.catalogue import checked_name
from versestore.stylometry.features.counting import Counts, feature_keys
from versestore.stylometry.features.families import built_in, parse_features
from versestore.stylometry.features.kept_samples import among_samples, read_samples, sampling_of
from versestore.stylometry.features.matrix import ROW_COLUMNS, FeatureMatrix, count_samples, occurring

# DuckDB sets memory aside for each column of a table that it writes.
MOST_SAVED_COLUMNS = 5_000


class Recipe(NamedTuple):
    sample_set: str
    features: str
    weighting: str


def renew_matrix(store: Store, name: str, origins: Integers | None) -> None:
    name = checked_name(name, "matrix")  # the store may be a stranger's
    (recipe,) = store.rows(f"SELECT sample_set, features, weighting FROM _matrices WHERE name = '{name}'")
    keep_matrix(store, name, Recipe(*recipe), origins, renewing=True)


def keep_matrix(
    store: Store, name: str, recipe: Recipe, origins: Integers | None = None, *, renewing: bool = False
) -> FeatureMatrix:
    """Count and write a matrix of a saved set. `origins` is what renewing the set returned."""
    choices = parse_features(store, recipe.features, sampling_of(store, recipe.sample_set).metre)
    if not store.value(
        "SELECT count(*) FROM _sample_sets JOIN _meta USING (revision) WHERE name = ?", [recipe.sample_set]
    ):
        raise VersestoreError(f"The sample set {recipe.sample_set} is out of date. Run `versestore annotate` first.")
    known = store.query(
        f"SELECT family, part, feature FROM _matrix_features WHERE matrix = '{name}' ORDER BY column_no"
    )
    # Another's family may look at the whole corpus, so that any change reaches every sample.
    if not known.num_rows or any(choice.family.name not in built_in() for choice in choices):
        origins = None
    fresh = None if origins is None else np.flatnonzero(origins == 0)
    samples = read_samples(store, recipe.sample_set, fresh)
    counts = count_samples(store, samples, choices)
    if not renewing:
        occurring(counts)
    numbers: Integers = np.arange(counts.features.num_rows)
    if origins is not None:
        counts, numbers = _with_earlier(store, name, counts, known, origins)
    matrix = FeatureMatrix.of(samples.table, counts, choices, recipe.weighting)
    if matrix.features.num_rows > MOST_SAVED_COLUMNS:
        raise VersestoreError(
            f"The matrix has {matrix.features.num_rows:,} features, and a saved one may have {MOST_SAVED_COLUMNS:,}. "
            "Keep fewer, as with versification:500, choose one metre, or export it to a file."
        )
    kept = numbers[matrix.weights.columns]
    earlier = store.query(f"SELECT column_no FROM _matrix_columns WHERE matrix = '{name}'")["column_no"].to_numpy()
    rows = fresh if origins is not None and _in_their_places(store, name, samples.table, origins) else None
    with store.transaction():
        _write_counts(store, name, counts, numbers, rows, known.num_rows)
        _write_wide(store, name, matrix, kept, rows if set(kept) == set(earlier) else None)
        store.db.execute(f"""
            DELETE FROM _matrices WHERE name = '{name}';
            DELETE FROM _matrix_columns WHERE matrix = '{name}';
            INSERT INTO _matrices SELECT '{name}', {", ".join(map(quote_text, recipe))}, revision FROM _meta
        """)
        store.append("_matrix_columns", matrix.features.append_column("column_no", pa.array(kept)), matrix=f"'{name}'")
    return matrix


def _in_their_places(store: Store, name: str, samples: pa.Table, origins: Integers) -> bool:
    """Whether the samples have kept their numbers and labels, so that only the changed rows need writing."""
    earlier = store.query(f"SELECT {', '.join(ROW_COLUMNS)} FROM _wide_{name} ORDER BY sample_id")
    moved = (origins != 0) & (origins != samples["sample_id"].to_numpy())
    return earlier.equals(samples.select(ROW_COLUMNS)) and not moved.any()


def _with_earlier(
    store: Store, name: str, fresh: Counts, known: pa.Table, origins: Integers
) -> tuple[Counts, Integers]:
    """The counts of all the samples, and each feature's number in the store, where new ones come last."""
    new = pc.invert(pc.is_in(feature_keys(fresh.features), feature_keys(known)))
    features = pa.concat_tables([known, fresh.features.filter(new)])
    numbers = pc.sort_indices(feature_keys(features)).to_numpy().astype(np.int32)
    features, columns = features.take(numbers), np.argsort(numbers).astype(np.int32)
    cells = store.query(f"SELECT sample_id, column_no, count FROM _matrix_counts WHERE matrix = '{name}'")
    sample_ids, column_nos, values = (column.to_numpy() for column in cells.columns)
    shape = max(sample_ids.max(initial=0), origins.max(initial=0)) + 1, len(features)
    earlier = sparse.coo_array((values, (sample_ids, columns[column_nos])), shape)
    earlier.has_canonical_format = True  # no cell is there twice, which saves a sort
    fresh_columns = pc.index_in(feature_keys(fresh.features), feature_keys(features)).to_numpy()[fresh.matrix.indices]
    matrix = earlier.tocsr()[origins]
    return Counts(
        matrix + sparse.csr_array((fresh.matrix.data, fresh_columns, fresh.matrix.indptr), matrix.shape), features
    ), numbers


def _write_counts(
    store: Store, name: str, counts: Counts, numbers: Integers, rows: Integers | None, known: int
) -> None:
    """Replace these rows' counts and add the features past the `known` ones, or else write all."""
    cells = (counts.matrix if rows is None else counts.matrix[rows]).tocoo()
    sample_ids = (cells.row if rows is None else rows[cells.row]) + 1
    new_counts = pa.table({"sample_id": sample_ids, "column_no": numbers[cells.col], "count": cells.data})
    first = 0 if rows is None else known
    new_features = counts.features.append_column("column_no", pa.array(numbers)).filter(numbers >= first)
    store.db.execute(f"""
        DELETE FROM _matrix_counts WHERE matrix = '{name}' AND {among_samples(rows)};
        DELETE FROM _matrix_features WHERE matrix = '{name}' AND column_no >= {first}
    """)
    store.append("_matrix_counts", new_counts, matrix=f"'{name}'")
    store.append("_matrix_features", new_features, matrix=f"'{name}'")


def _write_wide(store: Store, name: str, matrix: FeatureMatrix, numbers: Integers, rows: Integers | None) -> None:
    """The table has what depends on one sample alone. Its view orders, names and scales the columns."""
    weights, stored = matrix.weights, [f"c{number}" for number in numbers]
    weighting = "tf" if weights.weighting in ("tf", "tfidf") else "relative"
    bare = replace(
        matrix, features=pa.table({"name": stored}), weights=replace(weights, weighting=weighting, mean=None)
    )
    if rows is not None:
        bare = replace(bare, samples=bare.samples.take(rows), counts=bare.counts[rows])
        store.db.execute(f"DELETE FROM _wide_{name} WHERE {among_samples(rows)}")
    for number, block in enumerate(bare.blocks()):
        start = "INSERT INTO {} BY NAME" if number or rows is not None else "CREATE OR REPLACE TABLE {} AS"
        with store.registered(block=block):
            store.db.execute(start.format(f"_wide_{name}") + " FROM block")
    if weights.mean is not None:
        stored = [f"({column} - {mean:.17e})" for column, mean in zip(stored, weights.mean, strict=True)]
    if weighting != weights.weighting:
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
