"""Lists the files behind the user's paths: in folders and zip archives, without their stray system files."""

import os
import re
import stat
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from versestore.plugin import open_archive
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike

_STRAY = re.compile(r"\..*|~\$.*|.*~|__MACOSX|__pycache__|\$RECYCLE\.BIN|Thumbs\.db|desktop\.ini|Icon\r", re.IGNORECASE)
_ABOUT = re.compile(r"(?:read_?me|licen[cs]e|copying|changelog|citation)(?:\.(?:txt|md|html|docx))?", re.IGNORECASE)
_OURS = (".duckdb", ".wal", ".bak")
_OUR_PAGE = b"style-src 'unsafe-inline'; script-src 'unsafe-inline'\">"
"""The end of the policy that opens every report and review page."""


@dataclass(frozen=True)
class InputFile:
    """A file to read."""

    path: Path
    """As found under the given path. An archive counts as a folder."""
    origin: str
    """Its real, absolute path, by which the store knows it."""
    size: int
    archive: Path | None = None
    member: str = ""


@dataclass
class GivenPath:
    """One of the user's paths."""

    path: Path
    is_folder: bool
    files: list[InputFile] = field(default_factory=list)


@dataclass
class Found:
    """What lies behind the user's paths."""

    given: list[GivenPath] = field(default_factory=list)
    problems: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)
    """Files in folders that no reader takes, counted by suffix."""


def find_files(paths: Iterable[PathLike], suffixes: Collection[str]) -> Found:
    """Each file once, in the order of the paths and then of names. A path that does not exist is an error."""
    absolute = [Path(os.path.abspath(Path(path).expanduser())) for path in paths]  # noqa: PTH100 (links stay)
    if missing := [path for path in absolute if not path.exists()]:
        raise VersestoreError(f"There is no file or folder {missing[0]}. Nothing was ingested.")
    found = Found()
    seen: set[str] = set()
    for path in absolute:
        given = GivenPath(path, path.is_dir() or path.suffix.lower() == ".zip")
        for file in _files_under(path, str(path.resolve()), found.problems, set()):
            suffix = file.path.suffix.lower()
            if file.origin in seen or (given.is_folder and _is_no_text(file)):
                continue
            if suffix in suffixes or not given.is_folder:
                seen.add(file.origin)
                given.files.append(file)
            elif suffix not in _OURS:
                found.skipped[suffix or "no suffix"] += 1
        found.given.append(given)
    return found


def _is_no_text(file: InputFile) -> bool:
    """Whether it tells about the corpus, is a page that we made, or is what a browser saved beside a page."""
    if _ABOUT.fullmatch(file.path.name):
        return True
    if file.archive is None and file.path.suffix == ".html":
        with suppress(OSError), file.path.open("rb") as page:
            if _OUR_PAGE in page.read(1000):
                return True
    folder = file.path.parent
    return folder.name.endswith("_files") and any(
        folder.with_name(folder.name[:-6] + x).exists() for x in (".html", ".htm")
    )


def shown(path: Path | str) -> str:
    """A path for messages and the store, whatever bytes its name has."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts poem2 before poem10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", name.casefold()))], name


def _files_under(path: Path, real: str, problems: dict[str, str], above: set[str]) -> Iterator[InputFile]:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            if real in above:  # a link to a folder that holds it
                return
            for entry in sorted(os.scandir(path), key=lambda entry: _natural(entry.name)):
                if not _STRAY.fullmatch(entry.name):
                    inner = os.path.realpath(entry) if entry.is_symlink() else f"{real}{os.sep}{entry.name}"
                    yield from _files_under(path / entry.name, inner, problems, above | {real})
        elif not stat.S_ISREG(status.st_mode):
            problems[shown(path)] = "it is not an ordinary file. Save the text to a file first"
        elif path.suffix.lower() == ".zip":
            yield from _members(path, real)
        else:
            yield InputFile(path, shown(real), status.st_size)
    except OSError as error:
        problems[shown(path)] = error.strerror or str(error)
    except VersestoreError as error:
        problems[shown(path)] = str(error)


def _members(path: Path, real: str) -> Iterator[InputFile]:
    with open_archive(path) as archive:
        named = [(_member_name(member), member) for member in archive.infolist() if not member.is_dir()]
    for name, member in sorted(named, key=lambda pair: [_natural(part) for part in pair[0]]):
        if name and not any(map(_STRAY.fullmatch, name)):
            origin = shown(os.sep.join([real, *name]))  # noqa: PTH118
            yield InputFile(path.joinpath(*name), origin, member.file_size, path, member.filename)


def _member_name(member: zipfile.ZipInfo) -> list[str]:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS and Linux write UTF-8 names without this flag
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("/.")]
