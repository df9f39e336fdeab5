"""Renews what the feature store derives from poems and their annotation."""

import logging

from versestore.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.features.catalogue import sync_families

log = logging.getLogger(__name__)


def refresh_after_change(store: Store) -> list[str]:
    """Renew what can be renewed, and return why the rest cannot. The views refuse to show that rest."""
    sync_families(store)
    outdated = "SELECT name FROM {} WHERE revision != (SELECT revision FROM _meta) ORDER BY name"
    sets, matrices = (store.rows(outdated.format(table)) for table in ("_sample_sets", "_matrices"))
    if not sets and not matrices:
        return []
    from versestore.stylometry.features import saved  # most stores have nothing saved, and need not wait for scipy

    problems = []
    for what, names, renew in (("sample set", sets, saved.renew_samples), ("matrix", matrices, saved.renew_matrix)):
        for (name,) in names:
            try:
                renew(store, name)
            except VersestoreError as error:
                problems.append(f"The {what} {name} stays out of date. {error}")
                log.info("%s", problems[-1])
    return problems


def refresh_features(store: StoreLike) -> None:
    """Renew out-of-date sample sets and matrices. Commands that change a store do so themselves, unless killed."""
    with open_store(store, write=True) as opened:
        if refresh_after_change(opened):
            raise VersestoreError("Not everything could be renewed.")
