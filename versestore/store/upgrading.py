"""Makes store files, refuses other files, and brings old stores up to date."""

import logging
import os
import shutil
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import duckdb

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import check_folder, check_output, replacing
from versestore.store import families, schema
from versestore.store.engine import STORAGE_VERSION, CannotOpen, connected, explained, logs_of
from versestore.store.quoting import quote_name, quote_text

log = logging.getLogger(__name__)


def create(path: Path) -> None:
    """Make an empty store."""
    with replacing(check_output(path.resolve())) as scratch:
        write_blank(scratch)
        # DuckDB would replay them into the new store. They are kept, since their store may only have been moved.
        for leftover in filter(Path.exists, logs_of(path.resolve())):
            kept = leftover.rename(_unused(leftover, ".bak"))
            log.info("%s belongs to a store that is gone, and is set aside as %s.", leftover, kept.name)


def write_blank(path: Path) -> None:
    with connected(path, write=True) as db:
        schema.upgrade(db, 0)


def is_current(db: duckdb.DuckDBPyConnection, path: Path) -> bool:
    """Whether a store has today's tables, views and file format. Refuses a newer store, and any other database."""
    version, views = _format(db, path)
    return version == len(schema.migrations()) and views == schema.views_hash() and _all_clients_read(db)


def upgrade(path: Path, *, backup: bool = True) -> None:
    """Bring a store up to date. Each step is whole or undone, and one that was cut short is taken up the next time."""
    if not os.access(path.resolve().parent, os.W_OK):
        raise CannotOpen(f"Cannot upgrade {path}: the folder {path.resolve().parent} is read-only.")
    with connected(path, write=True) as db:
        version, _ = _format(db, path)
        db.execute("CHECKPOINT")
    kept = _unused(path, f".format{version}.bak") if backup and version < len(schema.migrations()) else None
    if kept:
        with replacing(kept) as scratch:
            shutil.copy(path, scratch)
        log.info("Upgrading %s. The old store is kept as %s.", path, kept)
    try:
        with connected(path, write=True) as db:
            version, _ = _format(db, path)
            db.execute("DROP VIEW IF EXISTS _feature_lines")  # one family that no longer runs would stop the upgrade
            schema.upgrade(db, version)
            families.create_view(db)
            readable = _all_clients_read(db)
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.PermissionException) as error:
        if kept and not any(map(Path.exists, logs_of(path.resolve()))):
            shutil.move(kept, path.resolve())
        raise VersestoreError(f"Cannot upgrade {path}, whose data is left as it was. {explained(error)}") from None
    if not readable:
        rewrite(path)


def upgraded_copy(path: Path, folder: Path) -> Path:
    """Copy a store into a folder, and bring the copy up to date."""
    copy = folder / path.name
    for source, target in zip((path, *logs_of(path.resolve())), (copy, *logs_of(copy)), strict=True):
        if source.exists():
            shutil.copyfile(source, target)
    upgrade(copy, backup=False)
    return copy


def rewrite(path: Path) -> None:
    """Replace a store with a copy that has today's file format and no unused space."""
    path = check_folder(path.resolve())
    with ExitStack() as holding, replacing(path) as scratch:
        db = holding.enter_context(connected(path, write=True, copy=scratch))
        ((name,),) = db.execute("SELECT system.main.current_database()").fetchall()
        # With the log empty and the lock still held, the copy can take the old file's place in one step.
        db.execute(f"""
            CHECKPOINT;
            ATTACH {quote_text(str(scratch))} AS _rewritten (TYPE duckdb, STORAGE_VERSION '{STORAGE_VERSION}');
            COPY FROM DATABASE {quote_name(name)} TO _rewritten;
            DETACH _rewritten
        """)
        shutil.copymode(path, scratch)
        if os.name == "nt":  # Windows replaces no file that is open
            holding.close()


def _format(db: duckdb.DuckDBPyConnection, path: Path) -> tuple[int, str]:
    try:
        ((version, views),) = db.execute("SELECT format_version, views_hash FROM _meta").fetchall()
    except (duckdb.CatalogException, duckdb.BinderException, ValueError):
        version = None
    if not isinstance(version, int) or version < 1:
        raise VersestoreError(f"{path} is a DuckDB database, but not a versestore store.")
    if version > len(schema.migrations()):
        raise VersestoreError(
            f"{path} has format {version}, and this versestore reads up to {len(schema.migrations())}. "
            "Upgrade versestore to open it."
        )
    return version, views


def _all_clients_read(db: duckdb.DuckDBPyConnection) -> bool:
    ((tags,),) = db.execute("SELECT tags FROM system.main.duckdb_databases() WHERE NOT internal").fetchall()
    return bool(tags["storage_version"] == f"{STORAGE_VERSION}+")


def _unused(path: Path, suffix: str) -> Path:
    names = (f"{path.name}{f'.{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path.with_name(name) for name in names if not path.with_name(name).exists())
