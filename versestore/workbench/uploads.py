"""Puts dropped files into the folder, where ingest reads them as it would any others.

As in the API, each function is given the store first.
"""

import filecmp
import logging
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from versestore.corpus.intake.finding import Found, find_files
from versestore.corpus.intake.layout import names_a_role
from versestore.plugin import open_archive
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import replacing
from versestore.store import Store
from versestore.workbench.folder import Folder, file_name

log = logging.getLogger(__name__)


def check_links(_: object, folder: Folder) -> None:
    """Refuse a folder in which ingest would follow a link that leads out."""
    seen = set()
    for parent, folders, files in os.walk(folder.texts, followlinks=True):
        seen.add(os.path.realpath(parent))
        inner = [folder.inside(Path(parent, name)) for name in folders if not name.startswith(".")]
        folders[:] = [path.name for path in inner if os.path.realpath(path) not in seen]
        for path in filter(Path.is_symlink, (Path(parent, name) for name in files if not name.startswith("."))):
            folder.inside(path)


def unread_files(store: Store | Path, folder: Folder) -> list[str]:
    """The texts in the folder that have given the store nothing."""
    check_links(store, folder)
    files = _readable(folder.texts).given[0].files if folder.texts.is_dir() else []
    read = store.rows("SELECT file FROM poem_files UNION FROM _side_files") if isinstance(store, Store) else []
    origins = {origin for (origin,) in read}
    return [file.origin for file in files if file.origin not in origins]


def _readable(path: Path) -> Found:
    return find_files([path], {suffix for reader in registry().items["reader"].values() for suffix in reader.suffixes})


def add_files(_: object, folder: Folder, dropped: Path, under: Sequence[str]) -> None:
    """Move the texts among the dropped files into the folder, with archives unpacked. No file is overwritten."""
    try:
        files = _unpacked(dropped)
        targets = {
            folder.inside(folder.texts.joinpath(*under, *name)): x for name, x in _unwrapped(files, under).items()
        }
        for target, source in targets.items():
            if target.exists() and not filecmp.cmp(source, target, shallow=False):
                raise VersestoreError(
                    f"There is another file {target} already, so nothing was added. Rename yours, or take that one out."
                )
        for target, source in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as scratch:
                shutil.move(source, scratch)
    finally:
        shutil.rmtree(dropped, ignore_errors=True)


def _unpacked(dropped: Path) -> dict[tuple[str, ...], Path]:
    found = _readable(dropped)
    for unread, cause in found.problems.items():
        raise VersestoreError(f"Cannot read {Path(unread).name}: {cause}. Nothing was added.")
    skipped = ", ".join(found.skipped)
    if not (files := found.given[0].files):
        raise VersestoreError(f"None of these files is a text that versestore reads: {skipped or 'all are hidden'}.")
    if skipped:
        log.warning("Files left out, as no reader takes their suffix: %s.", skipped)
    tops, named = defaultdict(set), {}
    for file in files:
        tops[file.archive].add(file.path.relative_to(file.archive or dropped).parts[:-1][:1])
    with ExitStack() as stack:
        archives = {path: stack.enter_context(open_archive(path)) for path in tops if path}
        for number, file in enumerate(files):
            source = place = file.path
            if file.archive:
                source = dropped / f".{number}"
                with archives[file.archive].open(file.member) as packed, source.open("wb") as plain:
                    shutil.copyfileobj(packed, plain)
                # An archive stands for a folder, unless it holds the one that was packed.
                wraps = len(tops[file.archive]) == 1 and () not in tops[file.archive]
                home = file.archive.parent if wraps else file.archive.with_suffix("")
                place = home / file.path.relative_to(file.archive)
            if (name := tuple(map(file_name, place.relative_to(dropped).parts))) in named:
                raise VersestoreError(f"Two of the files are called {'/'.join(name)}, so nothing was added.")
            named[name] = source
    return named


def _unwrapped(files: dict[tuple[str, ...], Path], under: Sequence[str]) -> dict[tuple[str, ...], Path]:
    """One folder that holds folders is a whole corpus, as it is for `run`, and no author's."""
    (top, *others), depth = {name[0] for name in files}, max(map(len, files))
    wraps = not others and (depth > 1 if under else depth > 2 and not names_a_role(top))
    return {name[wraps:]: source for name, source in files.items()}


def move_file(_: object, file: Path, target: Path) -> None:
    """Move a file to where it is not read."""
    target.parent.mkdir(parents=True, exist_ok=True)
    file.rename(target)
    log.info("The file is kept as %s.", target)
