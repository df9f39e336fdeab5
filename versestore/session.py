"""The frame of every call that changes poems, metadata or annotation."""

from collections.abc import Iterator
from contextlib import contextmanager

from versestore.corpus.curation.reprints import mark_reprints
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.features.refresh import refresh_after_change


@contextmanager
def changing(store: StoreLike, *, create: bool = False) -> Iterator[Store]:
    """Open a store for writing and, after the block, renew what is derived from its contents."""
    with open_store(store, write=True, create=create) as opened:
        yield opened
        mark_reprints(opened)
        refresh_after_change(opened)
