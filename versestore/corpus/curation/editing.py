"""Edits the metadata of poems, and removes poems."""

from collections.abc import Collection, Mapping

import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.session import changing
from versestore.store import Store, StoreLike, quote_name
from versestore.store.columns import meta_keys, named_key
from versestore.store.results import among, forget_annotation

FIELDS = {
    "author": "VARCHAR",
    "born": "INTEGER",
    "title": "VARCHAR",
    "work": "VARCHAR",
    "year": "INTEGER",
    "is_duplicate": "BOOLEAN",
}


def edit_poems(store: StoreLike, where: str, values: Mapping[str, object]) -> pa.Table:
    """Set metadata where a condition holds, and return the poems.

    The fields are `author`, `born`, `title`, `work`, `year`, `is_duplicate` and `meta.KEY` for any key.
    None or an empty string clears a field; for `is_duplicate`, it hands the decision back to versestore.
    Edits outlast a new ingest of the poems' files.
    """
    if not values:
        raise VersestoreError(f"Name a field to set: {', '.join(FIELDS)} or meta.KEY.")
    with changing(store) as opened:
        with opened.transaction():
            poems = among(_matching(opened, where))
            for name, value in values.items():
                field = _field(opened, name)
                text = _checked(opened, field, value)
                opened.db.execute(f"DELETE FROM _metadata_edits WHERE field = $1 AND {poems}", [field])
                if text is not None or field != "is_duplicate":
                    opened.db.execute(
                        f"INSERT INTO _metadata_edits SELECT poem_id, $1, $2 FROM _poems WHERE {poems}", [field, text]
                    )
            opened.touch()
        return opened.query(
            f"SELECT poem_id, source_id, {', '.join(FIELDS)}, meta FROM poems WHERE {poems} ORDER BY poem_id"
        )


def remove_poems(
    store: StoreLike, where: str, *, force: bool = False, shelved: bool = False, dry_run: bool = False
) -> pa.Table:
    """Remove the poems that meet a condition, and return them. Corrected or audited poems need `force`.

    With `shelved`, the condition is one on the view `shelved_poems`.
    """
    with changing(store) as opened, opened.transaction():
        view = "shelved_poems" if shelved else "poems"
        poem_ids = _matching(opened, where, view)
        poems = among(poem_ids)
        removed = opened.query(f"SELECT poem_id, source_id, author, title FROM {view} WHERE {poems} ORDER BY poem_id")
        if dry_run:
            return removed
        worked_on = opened.rows(f"""
            SELECT source_id FROM {view} WHERE {poems}
            AND poem_id IN (SELECT poem_id FROM _corrections UNION SELECT poem_id FROM _audit_labels) ORDER BY poem_id
        """)
        if worked_on and not force:
            raise VersestoreError(
                f"Corrections or audit labels would be lost with {worked_on[0][0]} ({len(worked_on)} such poems). "
                "Nothing was removed. Add --force to remove them all the same."
            )
        delete_poems(opened, poem_ids)
        return removed


def delete_poems(store: Store, poem_ids: Collection[int]) -> None:
    """Take poems out of every table. Their ids are never given again."""
    forget_annotation(store, poem_ids)
    for (table,) in store.rows("""
        SELECT table_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_oid, table_name, database_name)
        WHERE column_name = 'poem_id' AND starts_with(table_name, '_') AND database_name = current_database()
          AND duckdb_tables.schema_name = 'main'
    """):
        store.db.execute(f"DELETE FROM {quote_name(table)} WHERE {among(poem_ids)}")
    store.db.execute(f"UPDATE _meta SET removed_id = greatest(removed_id, {max(poem_ids)})")


def _matching(store: Store, where: str, view: str = "poems") -> list[int]:
    poem_ids = [row[0] for row in store.rows(f"SELECT poem_id FROM {view} WHERE {store.predicate(where, view)}")]
    if not poem_ids:
        raise VersestoreError(f"No poem of {store} meets the condition {where}.")
    return poem_ids


def _field(store: Store, name: str) -> str:
    """A key that no poem has yet needs its `meta.`, so that a slip such as `autor` makes no new key."""
    if name in FIELDS:
        return name
    if (key := named_key(name)) or name in meta_keys(store):
        return f"meta.{key or name}"
    raise VersestoreError(
        f"{name!r} cannot be edited. The fields are {', '.join(FIELDS)}, or meta.{name} for a new key."
    )


def _checked(store: Store, field: str, value: object) -> str | None:
    text = None if value is None else " ".join(str(value).split()) or None
    if text and field in FIELDS and store.value(f"SELECT try_cast($1::VARCHAR AS {FIELDS[field]})", [text]) is None:
        expected = "true or false" if FIELDS[field] == "BOOLEAN" else "a year"
        raise VersestoreError(f"{field} must be {expected}, not {text!r}.")
    return text
