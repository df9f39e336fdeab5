"""Lets a case dispute other poems than those with no author, without a change to the store."""

from collections.abc import Iterator
from contextlib import contextmanager

from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.attribution.selection import DISPUTED


@contextmanager
def disputing(store: Store, condition: str | None) -> Iterator[None]:
    """In this block, the poems that meet the condition have no author, and the other disputed poems are absent."""
    if condition is None:
        yield
        return
    chosen = f"coalesce({store.predicate(condition)}, false)"
    if not store.value(f"SELECT count(*) FROM poems WHERE {chosen}"):
        raise VersestoreError(f"No poem meets the condition {condition!r}, so none would be disputed.")
    unfiled = "map_from_entries([x FOR x IN map_entries(meta) IF x.key != 'role' OR x.value != 'reference'])"
    # A temporary table hides the view of the same name, from this connection alone.
    store.db.execute(f"""
        CREATE TEMP TABLE poems AS
        SELECT * REPLACE (if({chosen}, NULL, author) AS author, if({chosen}, {unfiled}, meta) AS meta)
        FROM poems WHERE {chosen} OR NOT ({DISPUTED}) ORDER BY poem_id
    """)
    try:
        yield
    finally:
        store.db.execute("DROP TABLE temp.poems")
