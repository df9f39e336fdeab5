"""The frame of every call that changes poems, metadata or annotation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points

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
        for renew in _renewals():
            renew(opened)


@cache
def _renewals() -> list[Callable[[Store], object]]:
    """The parts that keep derived data enrol in pyproject.toml, so that a change need not know who builds on it."""
    return [entry.load() for entry in sorted(entry_points(group="versestore.renewals"), key=lambda entry: entry.name)]
