"""The frame of every call that changes poems, metadata or annotation."""

from collections.abc import Iterator
from contextlib import contextmanager

from versestore.plugin.layers import LAYERS
from versestore.store import Store, StoreLike, open_store, schema
from versestore.store.declarations import stored_layers


@contextmanager
def changing(store: StoreLike, *, create: bool = False) -> Iterator[Store]:
    """Open a store for writing, with every installed layer. After the block, renew what is derived from it."""
    with open_store(store, write=True, create=create) as opened:
        kept = {layer.declaration for layer in stored_layers(opened.db).values()}
        if any(layer.declaration not in kept for layer in LAYERS.values()):
            with opened.transaction():
                schema.declare(opened.db, LAYERS.values())
        yield opened
        _renew(opened)


def _renew(store: Store) -> None:
    """Bring up to date what is derived from poems and their annotation. Each step may give the next more to do."""
    # These parts build on those that make changes, so this is the one place that imports from above.
    from versestore.audit.upholding import uphold
    from versestore.corpus.curation.reprints import mark_reprints
    from versestore.stylometry.features.refresh import refresh_after_change

    uphold(store)
    mark_reprints(store)
    refresh_after_change(store)
