"""Knows which of a store's files an ingest speaks for, and which are gone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from versestore.corpus.intake.finding import GivenPath, InputFile, shown


class Scope:
    """The user's paths. An ingest that follows them takes out whatever poems they no longer hold."""

    def __init__(self, given: list[GivenPath], follows: bool) -> None:
        self.given, self.follows = given, follows
        self.origins = {file.origin for path in given for file in path.files}
        self._roots = {shown(path.path.resolve()) for path in given}
        self.links: dict[str, str] = {}
        """For stored files that were reached by a link, where that was."""
        self._gone: dict[str, bool] = {}

    def covers(self, origin: str) -> bool:
        """Whether a file is or was one of the paths, or inside one."""
        return origin in self.origins or not self._roots.isdisjoint(_upwards(self.links.get(origin, origin)))

    def is_gone(self, origin: str) -> bool:
        """Whether a file has moved or been deleted. The member of an archive that was not read goes with it."""
        if origin in self.origins:
            return False
        if origin not in self._gone:
            path = Path(origin)
            # The store may be a stranger's, and merely to look at a Windows share is to log in to its host.
            if path.drive.startswith("\\") and Path(path.anchor) not in self._holders:
                self._gone[origin] = False
            else:
                file = next(filter(_is_file, (path, *path.parents)), None)
                self._gone[origin] = file is None or file in self._holders
        return self._gone[origin]

    @cached_property
    def _holders(self) -> set[Path]:
        """The folders and archives around this ingest's files."""
        return {above for folder in {Path(o).parent for o in self.origins} for above in (folder, *folder.parents)}

    def add_former_folders(self, read: Mapping[str, Iterable[str]], stored: Iterable[tuple[str, str]]) -> None:
        """Cover the old place of a folder that was moved or copied. Both arguments pair origins with texts' digests."""
        elsewhere = defaultdict(list)
        for origin, digest in stored:
            if not self.covers(origin):
                elsewhere[digest].append(origin)
        folders = Counter(up for origins in elsewhere.values() for origin in origins for up in _upwards(origin))
        for given in (given for given in self.given if given.is_folder and elsewhere):
            texts = [(file, digest) for file in given.files for digest in read.get(file.origin, ())]
            found = Counter(
                root
                for file, digest in texts
                for root in {_root(origin, file, given) for origin in elsewhere.get(digest, ())} - {""}
            )
            for root, count in found.items():
                gone = self.is_gone(root) and not Path(root).is_dir() if 2 * count > len(texts) else False
                if gone or 2 * count > folders[root]:
                    self._roots.add(root)


def _root(origin: str, file: InputFile, given: GivenPath) -> str:
    """The folder in which a stored file lay as this one does in the given folder, if any."""
    inside = shown("/".join(["", *file.path.parts[len(given.path.parts) :]]))
    return origin[: -len(inside)] if origin.replace("\\", "/").endswith(inside) else ""


def _upwards(origin: str) -> Iterable[str]:
    """A path and the folders around it, also in a store that was made on another system."""
    while origin:
        yield origin
        origin = origin[: max(origin.rfind("/"), origin.rfind("\\"), 0)]


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # out of reach is not gone
        return True
