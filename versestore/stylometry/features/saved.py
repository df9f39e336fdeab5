"""Named sample sets, matrices and families, kept in the store."""

import logging
from collections.abc import Sequence

import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.features import catalogue
from versestore.stylometry.features.catalogue import checked_name
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.kept_matrices import MatrixDefinition, delete_matrix, keep_matrix
from versestore.stylometry.features.kept_samples import delete_samples, sampling_of, write_samples
from versestore.stylometry.features.matrix import FeatureMatrix, check_suffix, count_samples, occurring
from versestore.stylometry.features.refresh import refresh_after_change
from versestore.stylometry.features.samples import Samples, Sampling, draw_samples

DEFAULT_FEATURES = "versification,lemma:500"
TRIAL_POEMS = 50

log = logging.getLogger(__name__)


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
        write_samples(opened, name, sampling, samples)
        refresh_after_change(opened)
    return samples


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
        choices, drawn = parse_features(opened, features, sampling.metre), required_samples(opened, sampling)
        return FeatureMatrix.of(drawn.table, occurring(count_samples(opened, drawn, choices)), choices, weighting)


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
        return keep_matrix(opened, name, MatrixDefinition(samples.lower(), features, weighting)).read(opened)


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
            catalogue.keep_families(opened, [family], by_user=True)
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
            {"samples": delete_samples, "matrix": delete_matrix, "family": catalogue.forget_family}[kind](opened, name)
            if kind == "family":
                catalogue.rebuild_view(opened)
        refresh_after_change(opened)
