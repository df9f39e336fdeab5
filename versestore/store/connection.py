"""Opens, creates and refuses store files."""

from __future__ import annotations

import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from versestore.errors import VersestoreError
from versestore.files import PathLike, check_output, is_database, replacing
from versestore.store import schema

if TYPE_CHECKING:
    import pyarrow as pa

# The oldest file format with the string compression that we need, so that R and older shells can open a store.
STORAGE_VERSION = "v1.3.0"

log = logging.getLogger(__name__)


def quote_text(text: str) -> str:
    """A SQL string literal."""
    return "'" + text.replace("'", "''") + "'"


def quote_name(name: str) -> str:
    """A SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


class Store:
    """An open store. `Store()` is an empty one in memory; `open_store` opens a file."""

    def __init__(self, path: Path | None = None, *, write: bool = True) -> None:
        self.path = path
        self.writable = write
        self._users = 1
        self.in_transaction = False
        # The default spill folder lies beside the store, where readers may lack the right to write, or collide.
        self._spill = tempfile.TemporaryDirectory(prefix="versestore-")
        self.db = _connect(path, write)
        with suppress(duckdb.NotImplementedException):  # another connection of this process has spilled already
            self.db.execute(f"SET temp_directory = {quote_text(self._spill.name)}")
        if path is None:
            schema.upgrade(self.db, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        return str(self.path or "the store")

    def close(self) -> None:
        self._users -= 1
        if not self._users:
            self.db.close()
            self._spill.cleanup()

    def query(self, sql: str, parameters: Sequence[Any] | None = None) -> pa.Table:
        """The result of a query, as an Arrow table."""
        return self.db.sql(sql, params=parameters).to_arrow_table()

    def rows(self, sql: str, parameters: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
        """The result of a query, as tuples."""
        return self.db.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] | None = None) -> Any:
        """The first column of a query's first row, or None if it has no rows."""
        rows = self.rows(sql, parameters)
        return rows[0][0] if rows else None

    def insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        """Append rows that have a value for each of a table's columns."""
        import pyarrow as pa

        if rows:
            columns = {f"column{number}": values for number, values in enumerate(zip(*rows, strict=True))}
            with self.registered(inserted=pa.table(columns)):
                self.db.execute(f"INSERT INTO {table} FROM inserted")

    @contextmanager
    def registered(self, **tables: pa.Table) -> Iterator[None]:
        """Let the SQL in this block read Arrow tables by name."""
        for name, table in tables.items():
            self.db.register(name, table)
        try:
            yield
        finally:
            for name in tables:
                with suppress(duckdb.Error):  # a failed transaction refuses this too, and its own error matters more
                    self.db.unregister(name)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's writes or none. Blocks may nest; the outermost commits."""
        if self.in_transaction:
            yield
            return
        self.db.begin()
        self.in_transaction = True
        try:
            yield
            self.db.commit()
        except BaseException:
            with suppress(duckdb.Error):  # a failed commit has rolled back already
                self.db.rollback()
            raise
        finally:
            self.in_transaction = False

    def release_memory(self) -> None:
        """Drop the cached blocks of a store file. DuckDB does so only to get under its limit."""
        if self.path and not self.in_transaction:
            limit = self.value("SELECT current_setting('memory_limit')")
            with suppress(duckdb.OutOfMemoryException):
                self.db.execute("SET memory_limit = '64MB'")
            self.db.execute(f"SET memory_limit = {quote_text(limit)}")

    @property
    def revision(self) -> int:
        """A number that rises whenever poems, metadata or annotation change."""
        return int(self.value("SELECT revision FROM _meta"))

    def touch(self) -> None:
        """Record a change, in the transaction that makes it."""
        self.db.execute("UPDATE _meta SET revision = revision + 1")

    def predicate(self, where: str | None) -> str:
        """A user's condition on the columns of `poems`, checked and safe to put into a query."""
        if where is None:
            return "true"
        try:
            condition = f"({duckdb.SQLExpression(where)})"
            self.rows(f"SELECT count(*) FROM poems WHERE {condition}")
        except duckdb.Error as error:
            cause = " ".join(str(error).split("\n\n")[0].split())
            raise VersestoreError(f"Cannot use {where!r} as a condition on poems. {cause}") from None
        return condition

    def poem_id(self, poem: str | int) -> int:
        """The id of the one poem with this source id, else with this `poem_id`, else with this name or title."""
        for column in ("poem_id",) if isinstance(poem, int) else ("source_id", "poem_id", "display_name", "title"):
            found = self.rows(f"SELECT poem_id FROM poems WHERE {column}::VARCHAR = {quote_text(str(poem))} ORDER BY 1")
            if len(found) == 1:
                return int(found[0][0])
            if found:
                ids = ", ".join(str(row[0]) for row in found[:10])
                raise VersestoreError(f"{len(found)} poems are called {poem!r}. Give one's poem_id instead: {ids}.")
        raise VersestoreError(f"{self} has no poem whose source_id, poem_id or title is {poem!r}.")

    def protect(self, origins: Iterable[str]) -> None:
        """Remember the absolute paths of inputs that hold no poems, for `output_path`."""
        for origin in sorted(origins):
            self.db.execute(f"INSERT INTO _side_files SELECT {quote_text(origin)} EXCEPT FROM _side_files")

    def output_path(self, path: PathLike, inputs: Sequence[PathLike] = ()) -> Path:
        """Refuse an output path that is any store, a file that was ingested, or one of `inputs`."""
        origin = quote_text(str(Path(path).expanduser().resolve()))
        # The origin of a file in an archive continues the archive's path.
        read_from_it = self.value(f"""
            SELECT count(*) FROM (SELECT origin FROM _poems UNION ALL FROM _side_files)
            WHERE starts_with(origin || '/', {origin} || '/')
        """)
        ingested = [path] if read_from_it else []
        # Named, not sniffed: closing any handle on the open store would release this process's lock on it.
        return check_output(path, [*inputs, *ingested, *([self.path] if self.path else [])])


StoreLike = Store | PathLike


def open_store(store: StoreLike, *, write: bool = False, create: bool = False) -> Store:
    """Open a store file, migrating it if it is old. Close it, or use it in a `with` block.

    An open `Store` is passed through, and stays open for its owner.
    """
    write = write or create
    if isinstance(store, Store):
        if write and not store.writable:
            raise VersestoreError(f"{store} is open for reading only. Open it with write=True.")
        store._users += 1
        return store
    path = Path(store).expanduser()
    if not path.exists():
        if not create:
            raise VersestoreError(f"There is no store at {path}. Check the path, or make one with `versestore ingest`.")
        with replacing(check_output(path)) as scratch, _connect(scratch, write=True) as db:
            schema.upgrade(db, 0)
    # Read-only first, so that a file which turns out not to be ours is never written to.
    reader = Store(path, write=False)
    try:
        version, views = _format(reader)
    except BaseException:
        reader.close()
        raise
    outdated = version < len(schema.migrations())
    if not write and not outdated:
        return reader
    reader.close()
    if outdated or views != schema.views_hash():
        _upgrade(path, version)
    return Store(path, write=write)


def _format(store: Store) -> tuple[int, str]:
    try:
        ((version, views),) = store.rows("SELECT format_version, views_hash FROM _meta")
    except (duckdb.CatalogException, duckdb.BinderException, ValueError):
        raise VersestoreError(f"{store} is a DuckDB database, but not a versestore store.") from None
    if version > len(schema.migrations()):
        raise VersestoreError(
            f"{store} has format {version}, and this versestore reads up to {len(schema.migrations())}. "
            "Upgrade versestore to open it."
        )
    return version, views


def _upgrade(path: Path, version: int) -> None:
    if version < len(schema.migrations()):
        with _connect(path, write=True) as db:
            db.execute("CHECKPOINT")
        backup = path.with_name(f"{path.name}.format{version}.bak")
        with replacing(backup) as scratch:
            shutil.copyfile(path, scratch)
        log.info("Upgrading %s. The old store is kept as %s.", path, backup)
    with _connect(path, write=True) as db:
        schema.upgrade(db, db.execute("SELECT format_version FROM _meta").fetchall()[0][0])


def _connect(path: Path | None, write: bool) -> duckdb.DuckDBPyConnection:
    config: dict[str, Any] = {"autoinstall_known_extensions": False, "storage_compatibility_version": STORAGE_VERSION}
    # The prefix stops DuckDB from taking a CSV or SQLite file for a database of another kind.
    target = f"duckdb:{path.absolute()}" if path else ":memory:"
    try:
        db = duckdb.connect(target, read_only=not write, config=config)
    except duckdb.Error as error:
        raise VersestoreError(_refusal(path or Path(), str(error))) from None
    # Each checkpoint compresses the tables' last rows anew, so frequent ones cost time and leave holes in the file.
    db.execute(
        "SET enable_progress_bar = false; SET python_enable_replacements = false; SET checkpoint_threshold = '128MB'"
    )
    return db


def _refusal(path: Path, message: str) -> str:
    if holder := re.search(r"(?:lock is held in|already open in)\s+(.*?\(PID \d+\))", message, re.DOTALL):
        return f"{path} is held by {holder[1]}. Wait for that program, or close its connection, and try again."
    if "different configuration" in message or "already attached" in message:
        return f"{path} is open already in this Python process. Close that connection, or pass the open Store."
    if not is_database(path):
        return f"{path} is not a versestore store."
    return f"Cannot open {path}: {message}"
