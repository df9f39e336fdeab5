"""Writes output files without ever losing what was there."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast, runtime_checkable

from versestore.runtime.errors import VersestoreError

PathLike = str | os.PathLike[str]


@runtime_checkable
class Frame(Protocol):
    """A data frame of pandas or Polars, or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Input = PathLike | Frame
Item = TypeVar("Item")


def one_or_many(given: Item | Iterable[Item]) -> list[Item]:
    """Inputs as a list. A path or a data frame is one input, though Python can loop over it."""
    many = isinstance(given, Iterable) and not isinstance(given, str | Frame)
    return list(cast(Iterable[Item], given)) if many else [cast(Item, given)]


def is_database(path: Path) -> bool:
    """Whether the file starts as every DuckDB file does."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"


def check_folder(target: Path) -> Path:
    """Refuse a path whose folder does not exist, or cannot be written to."""
    if not target.parent.is_dir():
        raise VersestoreError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if not os.access(target.parent, os.W_OK):
        raise VersestoreError(f"Cannot write {target}: the folder {target.parent.absolute()} is read-only.")
    return target


def check_output(path: PathLike, inputs: Iterable[Input] = ()) -> Path:
    """Refuse an output path that is a store, an input, a folder, or in a folder that does not exist."""
    target = Path(path).expanduser()
    if target.is_dir():
        raise VersestoreError(f"{target} is a folder. Give the name of a file to write.")
    check_folder(target)
    if target.exists():
        sources = (Path(source).expanduser() for source in inputs if not isinstance(source, Frame))
        if any(source.exists() and target.samefile(source) for source in sources):
            raise VersestoreError(f"{target} is an input or a store, and will not be overwritten. Choose another name.")
        if is_database(target):
            raise VersestoreError(f"{target} is a store, and will not be overwritten. Choose another name.")
    return target


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path beside `target`, which takes its place only once the block has succeeded."""
    scratch = target.with_name(f".{os.getpid()}.partial.{target.name}")
    _remove_scratch_files(target)
    try:
        yield scratch
        try:
            scratch.replace(target)
        except PermissionError:  # Windows replaces no file that Excel, say, has open
            raise VersestoreError(f"Cannot write {target}: it is open in another program, or read-only.") from None
    finally:
        _remove_scratch_files(target)


def _remove_scratch_files(target: Path) -> None:
    """Remove this process's scratch files for `target`, and those that a killed one left. DuckDB adds logs to them."""
    pattern = re.compile(rf"\.([0-9]{{1,9}})\.partial\.{re.escape(target.name)}(\.wal(\.checkpoint|\.recovery)?)?")
    with suppress(OSError):
        for path in target.parent.iterdir():
            if (found := pattern.fullmatch(path.name)) and not _is_another_process(int(found[1])):
                path.unlink()


def _is_another_process(pid: int) -> bool:
    # On Windows a signal would end the process, and a file that is in use cannot be removed anyway.
    if pid == os.getpid() or os.name != "posix":
        return False
    try:
        os.kill(pid, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True
