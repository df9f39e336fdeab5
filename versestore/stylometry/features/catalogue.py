"""The families of a store: the view over all of them, and a user's own."""

import logging
import re
from pathlib import Path

import duckdb
import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.store import Store, StoreLike, open_store, quote_text
from versestore.store.engine import explained
from versestore.store.families import create_view
from versestore.store.results import layers_of
from versestore.stylometry.features.families import GROUPS, Family, built_in, find_family, installed

log = logging.getLogger(__name__)


def checked_name(name: str, what: str) -> str:
    """A name that needs no quoting in SQL, in lower case."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,59}", name):
        raise VersestoreError(f"Cannot call a {what} {name!r}. Use up to 60 of a-z, 0-9 and _, starting with a letter.")
    return name.lower()


def list_families(store: StoreLike) -> pa.Table:
    """The feature families that a store can count: `family`, `top`, `source` and `description`."""
    with open_store(store) as opened:
        added = [name for (name,) in opened.rows("SELECT name FROM _families WHERE own")]
        families = [find_family(opened, name) for name in sorted({*installed(), *added})]
    sources = {**dict.fromkeys(added, "store"), **dict.fromkeys(built_in(), "built in")}
    return pa.Table.from_pylist(
        [
            {"family": f.name, "top": f.top, "source": sources.get(f.name, "plugin"), "description": f.description}
            for f in families
        ]
    )


def check_family(store: Store, family: Family, poems: str = "false") -> None:
    """Refuse a family whose queries lack a column, or fail on the poems that meet a condition."""
    if unknown := set(family.layers) - set(layers := layers_of(store)):
        raise VersestoreError(f"The family {family.name} names the layer {min(unknown)}. Layers: {', '.join(layers)}.")
    wanted = ["poem_id", "line_no", "feature" if family.by_item is None else "item"]
    try:
        columns = [name.lower() for name in store.db.sql(f"FROM ({family.by_line})").columns]
        if lacking := [name for name in wanted if name not in columns]:
            raise VersestoreError(f"The family {family.name} must select {', '.join(wanted)}. It lacks {lacking[0]}.")
        store.rows(f"SELECT count(feature), max(line_no::INTEGER) FROM ({family.occurrences(poems)})")
    except duckdb.Error as error:
        raise VersestoreError(f"The family {family.name} failed. {explained(error)}") from None


def read_family(path: PathLike, name: str | None = None) -> Family:
    """A user's family, named after its file by default."""
    source = Path(path).expanduser()
    name = checked_name(name or re.sub(r"[-\s]", "_", source.stem), "family")
    if name in installed() or name in GROUPS:
        raise VersestoreError(f"There is an installed family or group called {name}. Give {source} another name.")
    try:
        sql = source.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise VersestoreError(f"{source} is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in sql:
        raise VersestoreError(f"{source} is not UTF-8 text. Save it as UTF-8.")
    return Family.parse(name, sql)


def keep_families(store: Store, families: list[Family], *, by_user: bool) -> None:
    rows = ", ".join(
        f"({quote_text(f.name)}, {quote_text(f.description)}, {f.top or 'NULL'}, {by_user}, {quote_text(f.sql)})"
        for f in families
    )
    names = ", ".join(quote_text(family.name) for family in families)
    store.db.execute(f"DELETE FROM _families WHERE name IN ({names}); INSERT INTO _families VALUES {rows}")
    rebuild_view(store)


def forget_family(store: Store, name: str) -> None:
    store.db.execute(f"DELETE FROM _families WHERE name = {quote_text(name)}")


def rebuild_view(store: Store) -> None:
    """Make `feature_lines` show the kept families, and mark the saved matrices as out of date."""
    create_view(store.db)
    store.db.execute("UPDATE _matrices SET revision = -1")


def sync_families(store: Store) -> None:
    """Copy new and changed installed families into the store, so that a client without versestore can count them."""
    kept = {name: (by_user, sql) for name, by_user, sql in store.rows("SELECT name, own, sql FROM _families")}
    changed = []
    for name, path in installed().items():
        by_user, sql = kept.get(name, (False, None))
        try:
            if not by_user and sql != path.read_text(encoding="utf-8-sig"):
                family = find_family(store, name)
                if name not in built_in():
                    check_family(store, family)
                changed.append(family)
        except (VersestoreError, OSError, UnicodeDecodeError) as error:
            log.warning("Skipping a plugin's family, %s: %s", name, error)
    if changed:
        with store.transaction():
            keep_families(store, changed, by_user=False)
