"""Shows a store in the order of its files. Poems keep their ids for good, but draws and folds go by their order."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc

from versestore.store import Store, families, quote_name, schema
from versestore.store.results import CORPUS_RUN, layers_of

_NOT_COPIED = re.compile(r"_(?:meta|layers|places|shelf|changes|readings|own_names|sample.*|matri.*|wide_.*|retired.*)")
_IDS = ("poem_id", "duplicate_of")


def keep_order(store: Store, poem_ids: Sequence[int]) -> None:
    """Note the order in which the files hold all the store's poems."""
    places = {pair for pair in zip(poem_ids, sorted(poem_ids), strict=True) if pair[0] != pair[1]}
    if places != set(store.rows("FROM _places")):
        with store.transaction():
            store.db.execute("DELETE FROM _places")
            store.insert("_places", sorted(places))


def is_out_of_order(store: Store) -> bool:
    return bool(store.value("SELECT count(*) FROM _places"))


@contextmanager
def renumbered(store: Store, *, tagged: bool = True) -> Iterator[tuple[Store, pa.Array]]:
    """A copy in memory whose poems are numbered as a new store's would be, and the old id of each new one.

    Unless it is `tagged`, it has no annotation but the corpus's own.
    """
    order = "SELECT poem_id FROM _poems LEFT JOIN _places USING (poem_id) ORDER BY coalesce(place, poem_id)"
    shelved = store.query("SELECT poem_id FROM _shelf")["poem_id"]
    ids = pa.concat_arrays([pa.array([0], pa.int32()), *store.query(order)["poem_id"].chunks, *shelved.chunks])
    with Store() as copy:
        schema.declare(copy.db, layers_of(store).values())
        tables = [name for (name,) in copy.rows("SELECT table_name FROM duckdb_tables()") if tagged or name != "_runs"]
        # A poem's name may have its id in it, and must be the one by which the store knows it.
        copy.db.execute("CREATE TABLE _named AS FROM poems; DROP VIEW poems; ALTER TABLE _named RENAME TO poems")
        for table in (quote_name(name) for name in ("poems", *tables) if not _NOT_COPIED.fullmatch(name)):
            rows = store.query(f"FROM {table}")
            for at, name in enumerate(rows.column_names):
                rows = rows.set_column(at, name, pc.index_in(rows[name], ids)) if name in _IDS else rows
            wanted = f"run_id = {CORPUS_RUN}" if not tagged and "run_id" in rows.column_names else "true"
            keys = ", ".join(name for name in ("poem_id", "line_no") if name in rows.column_names)
            with copy.registered(original=rows):
                copy.db.execute(f"""
                    DELETE FROM {table};
                    INSERT INTO {table} BY NAME FROM original WHERE {wanted} {f"ORDER BY {keys}" if keys else ""}
                """)
        families.create_view(copy.db)
        yield copy, ids


def with_old_ids(table: pa.Table, ids: pa.Array) -> pa.Table:
    """A table from a renumbered copy, with the store's own ids."""
    return table.set_column(table.column_names.index("poem_id"), "poem_id", ids.take(table["poem_id"]))
