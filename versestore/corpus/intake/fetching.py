"""Downloads public corpora from their own repositories."""

import http.client
import logging
import pkgutil
import re
import shutil
import tempfile
import tomllib
import urllib.request
import zipfile
import zlib
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pyarrow as pa

from versestore.plugin import open_archive
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, check_folder
from versestore.runtime.progress import progress

BASE_URL = "https://github.com"
TIMEOUT_SECONDS = 60
# Windows allows a whole path 260 characters.
LONGEST_STEM = 80

log = logging.getLogger(__name__)


class Recipe(NamedTuple):
    """A recipe: a table in the `corpora.toml` of a language's folder."""

    name: str
    lang: str
    contents: str
    repository: str
    files: str
    """A pattern for the paths to take. Its group is the path under the new folder."""
    megabytes: int
    """Roughly, once unpacked."""
    licence: str
    citation: str
    suffix: str | None = None
    """Given to every file whose name lacks it."""
    prepare: str | None = None
    """`module:function`, which turns each file's bytes and name into what `ingest` should read. It may give nothing."""
    fewer_files: str | None = None
    """A pattern for a part of the corpus, which is taken if `files` are missing or cannot be prepared."""

    @property
    def size(self) -> str:
        return f"about {self.megabytes} MB" if self.megabytes < 1000 else f"about {self.megabytes / 1000:.1f} GB"


def recipes() -> dict[str, Recipe]:
    found = {}
    for code, language in registry().items["language"].items():
        if language.folder and (path := language.folder / "corpora.toml").is_file():
            for name, recipe in tomllib.loads(path.read_text(encoding="utf-8")).items():
                found[name] = Recipe(name, code, **recipe)
    return found


def list_corpora() -> pa.Table:
    """The public corpora that `fetch` can download, each with its size unpacked, its licence and the work to cite."""
    columns = ("name", "lang", "size", "contents", "repository", "licence", "citation")
    return pa.table({column: [getattr(corpus, column) for corpus in recipes().values()] for column in columns})


def fetch(name: str, out: PathLike | None = None, *, base_url: str = BASE_URL) -> pa.Table:
    """Download a corpus into a new folder, by default one of its name, ready for `ingest`.

    The folder appears only once it is complete, and its CITATION.txt holds the licence and the work to cite.
    `base_url` is for a mirror that serves `OWNER/REPOSITORY/archive/HEAD.zip`.
    """
    corpus = recipes().get(name)
    if corpus is None:
        raise VersestoreError(f"There is no corpus {name!r}. Known: {', '.join(recipes())}.")
    folder = Path(name if out is None else out).expanduser().absolute()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise VersestoreError(f"{folder} exists already. Give a new or empty folder with --out.")
    if (free := shutil.disk_usage(check_folder(folder).parent).free // 10**6) < corpus.megabytes:
        raise VersestoreError(f"{name} unpacks to {corpus.size}, and {folder.parent} has {free:,} MB free.")
    if not re.match("https?://", base_url):
        raise VersestoreError(f"The base address must start with https:// or http://, unlike {base_url!r}.")
    url = f"{base_url.rstrip('/')}/{corpus.repository}/archive/HEAD.zip"
    terms = f"Licence: {corpus.licence}\nPlease cite: {corpus.citation}"
    log.info("Fetching %s\nSize: %s unpacked\n%s", url, corpus.size, terms)
    with tempfile.TemporaryDirectory(prefix=".fetching-", dir=folder.parent) as scratch:
        archive, unpacked = Path(scratch, "archive.zip"), Path(scratch, "corpus")
        try:
            _download(url, archive)
            files = _unpack(archive, corpus, unpacked)
        except (OSError, http.client.HTTPException, zipfile.BadZipFile, zlib.error, VersestoreError) as error:
            raise VersestoreError(f"Cannot fetch {url}: {getattr(error, 'reason', error)}.") from None
        credit = f"{corpus.contents}\nSource: {url}\n{terms}\n"
        (unpacked / "CITATION.txt").write_text(credit, encoding="utf-8")
        if folder.exists():  # it may be the working directory, so it is filled and not replaced
            for entry in list(unpacked.iterdir()):
                entry.rename(folder / entry.name)
        else:
            unpacked.rename(folder)
    row = {"name": name, "folder": str(folder), "files": files, "licence": corpus.licence, "citation": corpus.citation}
    return pa.Table.from_pylist([row])


def _download(url: str, target: Path) -> None:
    with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response, target.open("wb") as file:
        size = response.length
        with progress("Downloading", size or 0) as advance:
            while block := response.read(1 << 20):
                file.write(block)
                advance(len(block) if size else 0)
        if size and file.tell() < size:
            raise VersestoreError("the download broke off. Try again")


def _unpack(path: Path, recipe: Recipe, folder: Path) -> int:
    try:
        return _unpack_files(path, recipe, folder)
    except VersestoreError as error:
        if not recipe.fewer_files:
            raise
        shutil.rmtree(folder, ignore_errors=True)
        files = _unpack_files(path, recipe._replace(files=recipe.fewer_files), folder)
        log.warning("Only a part of %s was fetched, since %s.", recipe.name, error)
        return files


def _unpack_files(path: Path, recipe: Recipe, folder: Path) -> int:
    prepare = pkgutil.resolve_name(recipe.prepare) if recipe.prepare else lambda data, _: data
    taken: set[str] = set()
    with open_archive(path) as archive:
        for member in archive.infolist():
            # The archive holds one folder, named after the repository and its commit.
            found = re.fullmatch(recipe.files, member.filename.partition("/")[2])
            if found and all(part[:1] not in ("", ".") for part in found[1].split("/")):
                try:
                    data = prepare(archive.read(member), found[1])
                except (ValueError, LookupError, TypeError, AttributeError):
                    raise VersestoreError(f"{found[0]} no longer has the form that it had") from None
                if data or not recipe.prepare:
                    target = folder / _portable_name(found[1], recipe.suffix, taken)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(data)
    if not taken:
        raise VersestoreError("the corpus's files are no longer where they were in the repository")
    return len(taken)


def _portable_name(name: str, suffix: str | None, taken: set[str]) -> str:
    """A path that Windows allows, and that no other file has, even where case does not count."""
    path = PurePosixPath(re.sub(r'[<>:"\\|?*\x00-\x1f]', "_", name))
    suffix = suffix or path.suffix
    stem = path.with_name(path.name.removesuffix(suffix)[:LONGEST_STEM])
    names = (f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    name = next(name for name in names if name.casefold() not in taken)
    taken.add(name.casefold())
    return name
