"""Renews what the feature store derives from poems and their annotation."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.features.catalogue import sync_families

log = logging.getLogger(__name__)


def refresh_after_change(store: Store) -> list[str]:
    """Renew what can be renewed, and return why the rest cannot. The views refuse to show that rest."""
    sync_families(store)
    outdated = "SELECT name, revision{} WHERE revision != (SELECT revision FROM _meta) ORDER BY name"
    sets = dict(store.rows(outdated.format(" FROM _sample_sets")))
    matrices = store.rows(outdated.format(", sample_set FROM _matrices"))
    if not sets and not matrices:
        return []
    # Most stores have nothing saved, and need not wait for scipy.
    from versestore.stylometry.features.kept_matrices import renew_matrix
    from versestore.stylometry.features.kept_samples import renew_samples

    problems: list[str] = []
    origins = {}
    for name, revision in sets.items():
        with _noting(f"sample set {name}", problems):
            origins[name, revision] = renew_samples(store, name, _changed_poems(store, revision))
    for name, revision, sample_set in matrices:
        with _noting(f"matrix {name}", problems):
            renew_matrix(store, name, origins.get((sample_set, revision)))
    store.db.execute("DELETE FROM _changes")
    return problems


def _changed_poems(store: Store, since: int) -> list[int] | None:
    """The poems whose annotation has changed since a revision, or None if more than annotation has."""
    query = "SELECT count(DISTINCT revision), list(DISTINCT poem_id) FROM _changes WHERE revision > ?"
    ((revisions, poem_ids),) = store.rows(query, [since])
    return list(poem_ids) if revisions and revisions == store.revision - since else None


@contextmanager
def _noting(what: str, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except VersestoreError as error:
        problems.append(f"The {what} stays out of date. {error}")
        log.info("%s", problems[-1])


def refresh_features(store: StoreLike) -> None:
    """Renew out-of-date sample sets and matrices. Commands that change a store do so themselves, unless killed."""
    with open_store(store, write=True) as opened:
        if refresh_after_change(opened):
            raise VersestoreError("Not everything could be renewed.")
