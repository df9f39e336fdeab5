"""An open store."""

from __future__ import annotations

import logging
import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_output
from versestore.store import engine, schema, upgrading
from versestore.store.quoting import quote_text
from versestore.store.vetting import outward_sql

if TYPE_CHECKING:
    import pyarrow as pa

# What DuckDB gets for work on a whole store. Not all of a query can spill, so it rises with the threads and the lines.
BOUNDED_MEGABYTES, MEGABYTES_A_THREAD, LINES_A_MEGABYTE = 1_000, 250, 10_000

log = logging.getLogger(__name__)


class Store:
    """An open store. `Store()` is an empty one in memory; `open_store` opens a file."""

    def __init__(self, path: Path | None = None, *, write: bool = True) -> None:
        self.path = path
        self.writable = write
        self._users = 1
        self.in_transaction = False
        self._file = path
        self._closing = ExitStack()
        self._connection = ExitStack()
        self.db = self._connection.enter_context(engine.connected(path, write=write))
        if path is None:
            schema.upgrade(self.db, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self.close()
        if isinstance(error, duckdb.PermissionException):
            raise VersestoreError(f"{self}: {engine.explained(error)}") from None

    def __str__(self) -> str:
        return str(self.path or "the store")

    def close(self) -> None:
        self._users -= 1
        if not self._users:
            with self._closing:
                self._connection.close()

    def _reconnect(self, *, confined: bool) -> None:
        self._connection.close()
        self.db = self._connection.enter_context(engine.connected(self._file, write=self.writable, confined=confined))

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

    def append(self, table: str, rows: pa.Table, **more: str) -> None:
        """Append rows by their columns' names. `more` has a SQL expression for each further column."""
        with self.registered(appended=rows):
            columns = "".join(f", {value} AS {name}" for name, value in more.items())
            self.db.execute(f"INSERT INTO {table} BY NAME SELECT *{columns} FROM appended")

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
        """Hand cached blocks and freed memory back to the system. DuckDB does so only to get under its limit."""
        import pyarrow as pa

        if not self.in_transaction:
            with self._memory_limit(64):
                pass
        pa.default_memory_pool().release_unused()
        pa.system_memory_pool().release_unused()

    def bounded_memory(self, least_megabytes: int = 0) -> AbstractContextManager[None]:
        """For a block that works through the whole store: DuckDB caches less of it, and spills to temporary files."""
        ((threads, lines),) = self.rows("SELECT current_setting('threads'), coalesce(sum(line_count), 0) FROM _poems")
        usual = max(BOUNDED_MEGABYTES, threads * MEGABYTES_A_THREAD, lines // LINES_A_MEGABYTE)
        return self._memory_limit(max(usual, least_megabytes))

    @contextmanager
    def _memory_limit(self, megabytes: int) -> Iterator[None]:
        """Lower the limit of a store on disk, if DuckDB can get under it."""
        limit, lower = self.rows(f"""
            SELECT current_setting('memory_limit') AS size, parse_formatted_bytes(size) > {megabytes}e6
        """)[0]
        if self.path and lower:
            with suppress(duckdb.OutOfMemoryException):
                self.db.execute(f"SET memory_limit = '{megabytes}MB'")
        try:
            yield
        finally:
            with suppress(duckdb.Error):  # a failed transaction refuses this too
                self.db.execute(f"SET memory_limit = {quote_text(limit)}")

    @property
    def revision(self) -> int:
        """A number that rises whenever poems, metadata or annotation change."""
        return int(self.value("SELECT revision FROM _meta"))

    def touch(self, annotated: str | None = None) -> None:
        """Record a change, in the transaction that makes it. One of annotation alone names its poems, in SQL."""
        self.db.execute("UPDATE _meta SET revision = revision + 1")
        if annotated and self.value("SELECT count(*) FROM _sample_sets"):
            self.db.execute(f"INSERT INTO _changes SELECT revision, poem_id FROM _meta, _poems WHERE {annotated}")

    def predicate(self, where: str | None, view: str = "poems") -> str:
        """A user's condition on the columns of `poems`, checked and safe to put into a query."""
        if where is None:
            return "true"
        try:
            condition = f"({duckdb.SQLExpression(where)})"
            self.rows(f"SELECT count(*) FROM {view} WHERE {condition}")
        except duckdb.Error as error:
            cause = engine.explained(error).partition(" Candidate bindings")[0]
            if isinstance(error, duckdb.BinderException | duckdb.ParserException):
                columns = ", ".join(name for name, *_ in self.rows(f"DESCRIBE {view}"))
                cause += f" Put text in plain single quotes: \"author = 'John Keats'\". The columns are {columns}."
            raise VersestoreError(f"Cannot use {where!r} as a condition on poems. {cause}") from None
        return condition

    def poem_id(self, poem: str | int) -> int:
        """The id of the one poem with this source id, else with this `poem_id`, else with this name or title."""
        name, columns = quote_text(str(poem)), ("source_id", "poem_id", "display_name", "title")
        tests = [f"{column}::VARCHAR = {name}" for column in (("poem_id",) if isinstance(poem, int) else columns)]
        if isinstance(poem, str):
            tests += [f"{_as_typed(column)} = {_as_typed(name)}" for column in ("display_name", "title")]
        for test in tests:
            found = self.rows(f"SELECT poem_id FROM poems WHERE {test} ORDER BY 1")
            if len(found) == 1:
                return int(found[0][0])
            if found:
                ids = ", ".join(str(row[0]) for row in found[:10])
                raise VersestoreError(f"{len(found)} poems are called {poem!r}. Give one's poem_id instead: {ids}.")
        stored, wanted = _as_typed("display_name"), _as_typed(name)
        near = self.rows(f"""
            SELECT DISTINCT display_name FROM poems
            WHERE contains({stored}, {wanted}) OR jaro_winkler_similarity({stored}, {wanted}) > 0.9 ORDER BY 1 LIMIT 5
        """)
        hint = f" Did you mean {' or '.join(repr(title) for (title,) in near)}?" if near else ""
        raise VersestoreError(f"{self} has no poem whose source_id, poem_id or title is {poem!r}.{hint}")

    def protect(self, origins: Iterable[str]) -> None:
        """Remember the absolute paths of inputs that hold no poems, for `output_path`."""
        for origin in sorted(origins):
            self.db.execute(f"INSERT INTO _side_files SELECT {quote_text(origin)} EXCEPT FROM _side_files")

    def output_path(self, path: PathLike, inputs: Sequence[PathLike] = ()) -> Path:
        """Refuse an output path that is any store, a file that was ingested, or one of `inputs`."""
        target = Path(path).expanduser().resolve()
        # The origin of a file in an archive continues the archive's path. Windows and macOS ignore case, and macOS
        # the form of accents, so the system is asked about each path that could be the same.
        name = quote_text(str(target) + os.sep)
        alike = self.rows(f"""
            SELECT DISTINCT origin FROM (SELECT origin FROM _poems UNION ALL FROM _side_files)
            WHERE starts_with(lower(nfc_normalize(origin)) || '{os.sep}', lower(nfc_normalize({name})))
        """)
        ingested = {Path(*Path(origin).parts[: len(target.parts)]) for (origin,) in alike}
        # Named, not sniffed: closing any handle on the open store would release this process's lock on it.
        return check_output(path, [*inputs, *ingested, *([self.path] if self.path else [])])


StoreLike = Store | PathLike


def _as_typed(title: str) -> str:
    """SQL for a title as a person would type it: books print theirs in capitals, with curly apostrophes and a stop."""
    return f"rtrim(replace(lower({title}), '’', chr(39)), '.')"


def open_store(store: StoreLike, *, write: bool = False, create: bool = False) -> Store:
    """Open a store file, migrating it if it is old. Close it, or use it in a `with` block.

    An open `Store` is passed through, and stays open for its owner. Its SQL reaches no other file, nor the network.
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
        upgrading.create(path)
    # Read-only first, so that a file which turns out not to be ours is never written to.
    with ExitStack() as stack:
        reader = stack.enter_context(Store(path, write=False))
        current = upgrading.is_current(reader.db, path)
        if current and not write:
            stack.pop_all()
            return reader
    if not current:
        try:
            upgrading.upgrade(path)
        except engine.CannotOpen:
            if write:
                raise
            return _upgraded_copy(path)
    return Store(path, write=write)


def _upgraded_copy(path: Path) -> Store:
    """Stand in for an old store that is write-protected, or that another program is reading."""
    log.info("%s is from another version and cannot be upgraded now, so a temporary copy is read.", path)
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="versestore-"))
        copy = Store(upgrading.upgraded_copy(path, Path(folder)), write=False)
        copy.path = path
        copy._closing.push(stack.pop_all())
    return copy


@contextmanager
def reaching_outside(store: Store) -> Iterator[str | None]:
    """Let a user's own query reach other files and the network. Yields why it may not, or None if it may."""
    if store._users > 1:
        yield "An open Store reaches nothing outside itself. Give the store's path instead."
    elif reason := why_confined(store):
        yield reason
    else:
        try:
            store._reconnect(confined=False)
            yield None
        finally:
            store._reconnect(confined=True)


def why_confined(store: Store) -> str | None:
    """Why a query on this store, or on a database attached to it, must reach nothing outside."""
    if what := outward_sql(store.db):
        return f"No query here may reach outside the store, since {what} could use that too. Drop it with --write."
    return None
