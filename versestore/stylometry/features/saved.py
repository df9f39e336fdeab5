"""Named sample sets, matrices and families, kept in the store."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.files import PathLike
from versestore.store import Store, StoreLike, open_store, quote_text
from versestore.stylometry.features import catalogue
from versestore.stylometry.features.catalogue import checked_name
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.matrix import FeatureMatrix, build_matrix, check_suffix
from versestore.stylometry.features.refresh import refresh_after_change
from versestore.stylometry.features.samples import Samples, Sampling, draw_samples

DEFAULT_FEATURES = "versification,lemma:500"
# DuckDB sets memory aside for each column of a table that it writes.
MOST_SAVED_COLUMNS = 5_000
TRIAL_POEMS = 50

log = logging.getLogger(__name__)


def sampling_of(store: Store, samples: str | Sampling | None) -> Sampling:
    """The settings of a named set. Settings, or None for the default ones, are passed through."""
    if not isinstance(samples, str):
        return samples or Sampling()
    sets = dict(store.rows("SELECT name, settings FROM _sample_sets ORDER BY name"))
    if samples.lower() not in sets:
        raise VersestoreError(f"{store} has no sample set {samples!r}. Its sets: {', '.join(sets) or 'none'}.")
    return Sampling(**json.loads(sets[samples.lower()]))


def required_samples(store: Store, sampling: Sampling) -> Samples:
    """Samples, with a message on who was left out, or a refusal if there are none."""
    samples = draw_samples(store, sampling)
    if not samples.table.num_rows:
        raise VersestoreError(f"There are no samples. {samples.left_out() or 'No poem meets the conditions.'}")
    if samples.left_out():
        log.info("%s", samples.left_out())
    return samples


def save_samples(store: StoreLike, name: str, sampling: Sampling | None = None) -> Samples:
    """Keep a sample set under a name, in place of any of that name. It follows later changes to the store."""
    name, sampling = checked_name(name, "sample set"), sampling or Sampling()
    with open_store(store, write=True) as opened:
        samples = required_samples(opened, sampling)
        _write_samples(opened, name, sampling, samples)
        refresh_after_change(opened)
    return samples


def renew_samples(store: Store, name: str) -> None:
    name = checked_name(name, "sample set")  # the store may be a stranger's
    sampling = sampling_of(store, name)
    _write_samples(store, name, sampling, draw_samples(store, sampling))


def _write_samples(store: Store, name: str, sampling: Sampling, samples: Samples) -> None:
    with store.transaction(), store.registered(new_samples=samples.table, new_lines=samples.lines):
        _delete_samples(store, name)
        store.db.execute(f"""
            INSERT INTO _sample_sets SELECT '{name}', {quote_text(json.dumps(asdict(sampling)))}, revision FROM _meta;
            INSERT INTO _samples BY NAME SELECT '{name}' AS sample_set, * FROM new_samples;
            INSERT INTO _sample_lines BY NAME SELECT '{name}' AS sample_set, * FROM new_lines;
            UPDATE _matrices SET revision = -1 WHERE sample_set = '{name}'
        """)


def _delete_samples(store: Store, name: str) -> None:
    store.db.execute(f"""
        DELETE FROM _sample_sets WHERE name = '{name}';
        DELETE FROM _samples WHERE sample_set = '{name}';
        DELETE FROM _sample_lines WHERE sample_set = '{name}'
    """)


def feature_matrix(
    store: StoreLike,
    features: str | Sequence[str] = DEFAULT_FEATURES,
    samples: str | Sampling | None = None,
    weighting: str = "relative",
) -> FeatureMatrix:
    """The matrix of some features for a named sample set, or for samples cut now. It changes nothing in the store.

    `weighting` is `tf`, `relative`, `tfidf` or `zscore`.
    """
    with open_store(store) as opened:
        sampling = sampling_of(opened, samples)
        parse_features(opened, features)  # a misspelt family should not wait for the samples
        matrix = build_matrix(opened, required_samples(opened, sampling), features, weighting, sampling.metre)
    if not matrix.features.num_rows:
        raise VersestoreError("None of these features occurs in the samples.")
    return matrix


def export_features(
    store: StoreLike,
    path: PathLike,
    features: str | Sequence[str] = DEFAULT_FEATURES,
    samples: str | Sampling | None = None,
    weighting: str = "relative",
) -> FeatureMatrix:
    """Write a `feature_matrix` as .csv, .parquet, .npz (for scipy) or .txt (the frequency table of R's stylo)."""
    with open_store(store) as opened:
        target = opened.output_path(check_suffix(path))
        matrix = feature_matrix(opened, features, samples, weighting)
    matrix.save(target)
    return matrix


def save_matrix(
    store: StoreLike,
    name: str,
    samples: str,
    features: str | Sequence[str] = DEFAULT_FEATURES,
    weighting: str = "relative",
) -> FeatureMatrix:
    """Keep the matrix of a named sample set as the view `matrix_NAME`. It follows later changes to the store."""
    name = checked_name(name, "matrix")
    features = features if isinstance(features, str) else ",".join(features)
    with open_store(store, write=True) as opened:
        taken = f"SELECT 1 FROM information_schema.tables WHERE lower(table_name) = 'matrix_{name}'"
        if opened.rows(taken) and not opened.rows(f"FROM _matrices WHERE name = '{name}'"):
            raise VersestoreError(f"{opened} has a table or view of your own called matrix_{name}. Use another name.")
        refresh_after_change(opened)
        matrix = feature_matrix(opened, features, samples, weighting)
        _write_matrix(opened, name, (samples.lower(), features, weighting), matrix)
    return matrix


def renew_matrix(store: Store, name: str) -> None:
    name = checked_name(name, "matrix")
    (recipe,) = store.rows(f"SELECT sample_set, features, weighting FROM _matrices WHERE name = '{name}'")
    sample_set, features, weighting = recipe
    sampling = sampling_of(store, sample_set)
    samples = draw_samples(store, sampling)
    _write_matrix(store, name, recipe, build_matrix(store, samples, features, weighting, sampling.metre))


def _write_matrix(store: Store, name: str, recipe: tuple[str, ...], matrix: FeatureMatrix) -> None:
    if matrix.features.num_rows > MOST_SAVED_COLUMNS:
        raise VersestoreError(
            f"The matrix has {matrix.features.num_rows:,} features, and a saved one may have {MOST_SAVED_COLUMNS:,}. "
            "Keep fewer, as with versification:500, choose one metre, or export it to a file."
        )
    cells = matrix.counts.tocoo()
    sample_ids = matrix.samples["sample_id"].to_numpy()[cells.row]
    counts = pa.table({"sample_id": sample_ids, "column_no": cells.col, "count": cells.data})
    columns = matrix.features.append_column("column_no", pa.array(np.arange(matrix.features.num_rows)))
    with store.transaction():
        _delete_matrix(store, name)
        for number, block in enumerate(matrix.blocks()):
            with store.registered(block=block):
                store.db.execute(
                    f"INSERT INTO _wide_{name} FROM block" if number else f"CREATE TABLE _wide_{name} AS FROM block"
                )
        with store.registered(new_counts=counts, new_columns=columns):
            store.db.execute(f"""
                INSERT INTO _matrices SELECT '{name}', {", ".join(map(quote_text, recipe))}, revision FROM _meta;
                INSERT INTO _matrix_columns BY NAME SELECT '{name}' AS matrix, * FROM new_columns;
                INSERT INTO _matrix_counts BY NAME SELECT '{name}' AS matrix, * FROM new_counts;
                CREATE VIEW matrix_{name} AS FROM _wide_{name}
                WHERE (SELECT _fresh(revision, 'The matrix {name}') FROM _matrices WHERE name = '{name}')
            """)


def _delete_matrix(store: Store, name: str) -> None:
    store.db.execute(f"""
        DROP VIEW IF EXISTS matrix_{name};
        DROP TABLE IF EXISTS _wide_{name};
        DELETE FROM _matrices WHERE name = '{name}';
        DELETE FROM _matrix_columns WHERE matrix = '{name}';
        DELETE FROM _matrix_counts WHERE matrix = '{name}'
    """)


def add_family(store: StoreLike, path: PathLike, name: str | None = None) -> str:
    """Keep a .sql file in the store as a family, in place of an earlier one of its name, and return the name."""
    with open_store(store, write=True) as opened:
        catalogue.sync_families(opened)
        trial = opened.value(f"SELECT max(poem_id) FROM (SELECT poem_id FROM _poems ORDER BY 1 LIMIT {TRIAL_POEMS})")
        try:
            family = catalogue.read_family(path, name)
            catalogue.check_family(opened, family, f"poem_id <= {trial or 0}")
        except VersestoreError as error:
            raise VersestoreError(f"Cannot add {path}. {error}") from None
        with opened.transaction():
            catalogue.keep_family(opened, family, own=True)
            catalogue.rebuild_view(opened)
        refresh_after_change(opened)
    return family.name


def list_saved(store: StoreLike) -> pa.Table:
    """The sample sets and matrices that a store keeps, with their settings and whether they are up to date."""
    with open_store(store) as opened:
        return opened.query("""
            SELECT kind, name, samples, features, saved.revision = _meta.revision AS up_to_date, settings FROM (
                SELECT 'samples' AS kind, name, revision, settings, NULL AS features,
                       (SELECT count(*) FROM _samples WHERE sample_set = name) AS samples
                FROM _sample_sets
                UNION ALL
                SELECT 'matrix', name, revision, concat_ws('; ', sample_set, features, weighting),
                       (SELECT count(*) FROM _matrix_columns WHERE matrix = m.name),
                       (SELECT count(*) FROM _samples WHERE sample_set = m.sample_set)
                FROM _matrices m
            ) saved, _meta ORDER BY kind DESC, name
        """)


def drop_saved(store: StoreLike, kind: str, name: str) -> None:
    """Delete the `samples`, the `matrix` or the user's own `family` of this name, unless a saved matrix needs it."""
    tables = {"samples": "_sample_sets", "matrix": "_matrices", "family": "(FROM _families WHERE own)"}
    if kind not in tables:
        raise VersestoreError(f"Cannot drop a {kind!r}. Kinds: {', '.join(tables)}.")
    name = checked_name(name, kind)
    with open_store(store, write=True) as opened:
        if not opened.rows(f"FROM {tables[kind]} WHERE name = '{name}'"):
            raise VersestoreError(f"{opened} has no {kind} of your own called {name}.")
        for matrix, sample_set, features in opened.rows("SELECT name, sample_set, features FROM _matrices"):
            families = [family.name for family, _ in parse_features(opened, features)]
            if name in {"samples": [sample_set], "family": families}.get(kind, []):
                raise VersestoreError(f"The matrix {matrix} needs {name}. Drop that first.")
        with opened.transaction():
            {"samples": _delete_samples, "matrix": _delete_matrix, "family": catalogue.forget_family}[kind](
                opened, name
            )
            if kind == "family":
                catalogue.rebuild_view(opened)
        refresh_after_change(opened)
