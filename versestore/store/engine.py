"""Connects to DuckDB. A store may come from a stranger, so a connection reaches no file but the store's own."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import is_database
from versestore.store.quoting import quote_text

# The next file format has a string compression that DuckDB 1.3 reads as NULL.
STORAGE_VERSION = "v1.2.0"


class CannotOpen(VersestoreError):
    """DuckDB could not get at a file."""


def logs_of(path: Path) -> list[Path]:
    """Where DuckDB keeps the committed work that it has not yet moved into a database."""
    before, mark, after = str(path).partition("?")  # which it takes for the start of a URL's options
    return [Path(before + suffix + mark + after) for suffix in (".wal", ".wal.checkpoint", ".wal.recovery")]


@contextmanager
def connected(
    path: Path | None, *, write: bool, confined: bool = True, copy: Path | None = None
) -> Iterator[duckdb.DuckDBPyConnection]:
    """Connect to a file, or to a new database in memory. `copy` is one more database that may be attached."""
    path = _checked(path, write) if path else None
    # The default spill folder lies beside the store, where readers may lack the right to write, or collide.
    with tempfile.TemporaryDirectory(prefix="versestore-") as spill, _connect(path, write) as db:
        # A process's connections to one file share their settings.
        if db.execute("SELECT system.main.current_setting('lock_configuration')").fetchall() == [(False,)]:
            # Each checkpoint compresses the tables' last rows anew, so frequent ones cost time and leave holes.
            db.execute(f"SET checkpoint_threshold = '128MB'; SET temp_directory = {quote_text(spill)}")
            if confined:
                confine(db, [name for file in (path, copy) if file for name in (file, *logs_of(file))])
            else:
                db.execute("SET autoload_known_extensions = true")
        db.execute("SET enable_progress_bar = false")
        yield db


def confine(db: duckdb.DuckDBPyConnection, allowed: list[Path]) -> None:
    """Shut out other files, extensions and the network, for as long as the database stays open."""
    db.execute(f"""
        SET allowed_paths = {quote_text("[" + ", ".join(_list_item(str(path)) for path in allowed) + "]")};
        SET allowed_configs = '[memory_limit, threads, enable_progress_bar, TimeZone]';
        SET autoload_known_extensions = false;
        SET enable_external_access = false;
        SET lock_configuration = true
    """)


def _list_item(text: str) -> str:
    # A list written as [...] would call list_value, which a store can redefine.
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _checked(path: Path, write: bool) -> Path:
    path = path.resolve()
    if write and "?" in str(path.parent):
        raise CannotOpen(f"DuckDB cannot write in {path.parent}, which has a ? in its name. Rename the folder.")
    if links := [log for log in logs_of(path) if log.is_symlink()]:
        raise VersestoreError(f"{links[0]} is a link, through which the store would change another file. Remove it.")
    return path


def _connect(path: Path | None, write: bool) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(
            # The prefix stops DuckDB from taking a CSV or SQLite file for a database of another kind.
            f"duckdb:{path}" if path else ":memory:",
            read_only=not write,
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "storage_compatibility_version": STORAGE_VERSION,
            },
        )
    except duckdb.Error as error:
        raise CannotOpen(_refusal(path or Path(), str(error))) from None


def _refusal(path: Path, message: str) -> str:
    holder = re.search(r"(?:lock is held in|already open in)\s+(.*?\(PID \d+\))", message, re.DOTALL)
    # Windows may not tell which program it is, and gives the cause in the user's language.
    if holder or (os.name == "nt" and "Cannot open file" in message and path.is_file() and os.access(path, os.W_OK)):
        name = holder[1] if holder else "another program"
        return f"{path} is held by {name}. Wait for that program, or close its connection, and try again."
    if "different configuration" in message or "already attached" in message:
        return f"{path} is open already in this Python process. Close that connection, or pass the open Store."
    if path.exists() and not is_database(path):
        return f"{path} is not a versestore store. A store is the file that `versestore ingest STORE FILE...` makes."
    return f"Cannot open {path}: {message}"


def explained(error: Exception) -> str:
    """DuckDB's error on one line, without the SQL that it quotes."""
    cause = " ".join(str(error).split("\n\n")[0].split())
    if isinstance(error, duckdb.PermissionException):
        return (
            f"{cause.partition(' - ')[0]}. Conditions, and SQL that a store keeps, reach nothing outside the store. "
            "Copy the data into a table with `versestore sql --write`."
        )
    return cause
