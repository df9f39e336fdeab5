"""The folder that a workbench keeps to."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike

DEFAULT_STORE = "workbench.duckdb"
"""A store of this name is of its whole folder. Any other may lie among unrelated files."""

_NO_NAME = re.compile(r"[. ]*|.*[/\\\0].*", re.DOTALL)
_NO_WINDOWS_NAME = re.compile(r'(?i).*[<>:"|?*\0-\x1f].*|(?:con|prn|aux|nul|com\d|lpt\d) *(?:\..*)?', re.DOTALL)


@dataclass(frozen=True)
class Folder:
    """The folder of a store, which need not exist yet."""

    store: Path

    @classmethod
    def at(cls, path: PathLike) -> "Folder":
        """For a store, for a folder, or for the name of either."""
        given = Path(path).expanduser().resolve()
        if given.is_file() or (given.suffix == ".duckdb" and not given.is_dir()):
            store = given
        else:
            stores = sorted(x.name for x in given.glob("[!.]*.duckdb") if x.is_file())
            if len(stores) > 1 and DEFAULT_STORE not in stores:
                raise VersestoreError(f"{given} holds several stores. Open one of them: {', '.join(stores)}.")
            store = given / (stores[0] if len(stores) == 1 else DEFAULT_STORE)
        store.parent.mkdir(parents=True, exist_ok=True)
        return cls(cls(store).inside(store))

    @property
    def path(self) -> Path:
        return self.store.parent

    @property
    def texts(self) -> Path:
        """Where dropped files go, and what is read."""
        return self.path if self.store.name == DEFAULT_STORE else self.inside("texts")

    @property
    def reports(self) -> Path:
        # With its underscore, ingest does not take it for an author's folder.
        return self.inside("_reports")

    def private_file(self, *names: str) -> Path:
        """The place for a file of the workbench's own, which ingest does not see."""
        return self.inside(Path(".workbench", *map(file_name, names)))

    def contains(self, path: PathLike) -> bool:
        """By its name alone: on Windows, merely to look at another computer's path is to log in there."""
        return Path(os.path.normpath(self.path / path)).is_relative_to(self.path)

    def inside(self, path: PathLike) -> Path:
        """Refuse a path that lies outside, or leads there through a link."""
        whole = Path(os.path.normpath(self.path / path))
        if (
            "\0" in str(whole)
            or not self.contains(whole)
            or not Path(os.path.realpath(whole)).is_relative_to(self.path)
        ):
            raise VersestoreError(f"{path} lies outside the workbench's folder, or is a link that leads out of it.")
        return whole

    def relative(self, text: str) -> str:
        """A path or a message without the folder's own name."""
        return text.replace(f"{self.path}{os.sep}", "")


def file_name(name: str) -> str:
    """Refuse what is more than one name, or none on this system."""
    if _NO_NAME.fullmatch(name) or (os.name == "nt" and _NO_WINDOWS_NAME.fullmatch(name)):
        raise VersestoreError(f"{name!r} cannot be the name of a file or folder.")
    return name
