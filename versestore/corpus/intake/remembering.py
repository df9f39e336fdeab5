"""Remembers how each file is read, and finds the file again after it has moved."""

import heapq
import logging
import os
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from contextlib import ExitStack, suppress
from dataclasses import fields
from functools import cache
from pathlib import PurePath
from typing import Any

import msgspec
import pyarrow as pa
from msgspec.structs import asdict, replace

from versestore.corpus.intake.finding import InputFile, shown
from versestore.corpus.intake.following import Scope
from versestore.corpus.intake.reading import SourceOptions
from versestore.corpus.intake.stretches import Ruling
from versestore.runtime.errors import VersestoreError
from versestore.store import Store

SKETCHED_BYTES = 65_536
SKETCH_WORDS = 32
# Two texts of one language share about a quarter of their words, and more if they have one licence or markup.
LEAST_SHARED = 0.75

log = logging.getLogger(__name__)


class Remembered(msgspec.Struct, frozen=True):
    """What the user has said about one file."""

    lang: str | None = None
    text_only: bool = False
    prose: bool = False
    verbatim: bool = False
    author: str | None = None
    corpus: str | None = None
    encoding: str | None = None
    reader: str | None = None
    trust_lang: bool = False
    rulings: tuple[Ruling, ...] = ()
    tables: tuple[str, ...] = ()
    """The metadata tables that were given beside its folder. Without them, its poems keep what the store has."""
    link: str | None = None
    """Where it was found, if that is a link to it."""
    sketch: tuple[int, ...] = ()
    """The lowest hashes of its words, if it must be known before it is read."""

    @property
    def shape(self) -> tuple[object, ...]:
        """All that decides which poems the file holds."""
        return self.prose, self.verbatim, self.encoding, self.reader, self.rulings

    @property
    def options(self) -> list[str]:
        """As on the command line. The language is no news, since poems have always kept theirs."""
        names = ("text_only", "prose", "verbatim", "author", "corpus", "encoding", "reader")
        given = ((f"--{name.replace('_', '-')}", getattr(self, name)) for name in names)
        return [flag if value is True else f"{flag} {value}" for flag, value in given if value]

    @property
    def reading(self) -> SourceOptions:
        return SourceOptions(**{field.name: getattr(self, field.name) for field in fields(SourceOptions)})


NOTHING = Remembered()


class Memory:
    """The store's readings, with the options and rulings of this ingest laid over them."""

    def __init__(self, store: Store | None, scope: Scope, given: Remembered, lang: str | None, forget: bool) -> None:
        self._scope, self._forget = scope, forget
        self._given = {name: value for name, value in asdict(replace(given, lang=lang)).items() if value or value == ""}
        if self._given.keys() & {"prose", "verbatim"}:  # each answers the same question
            self._given = {"prose": False, "verbatim": False} | self._given
        self._files = {file.origin: file for path in scope.given for file in path.files}
        self._stored = _load(store) if store else {}
        self._known = {origin for (origin,) in store.rows("SELECT DISTINCT origin FROM _poems")} if store else set()
        self._before = {origin: origin for origin in self._files if origin in self._stored}
        """For each file, where it was when its reading was kept."""
        self._laid_over = cache(self._lay_over)
        self._changes: dict[str, dict[str, Any]] = defaultdict(dict)
        self._sketches: dict[str, tuple[int, ...]] = {}
        self.disowned: dict[str, list[str]] = defaultdict(list)
        """The names and titles that this ingest rules on. A poem must not keep one for want of another."""
        scope.links = {origin: old.link for origin, old in self._stored.items() if old.link}
        self._find_moved()

    def __getitem__(self, origin: str) -> Remembered:
        now = self._laid_over(self.earlier(origin))
        return replace(now, **self._changes[origin]) if origin in self._changes else now

    def earlier(self, origin: str) -> Remembered:
        return self._stored[self._before[origin]] if origin in self._before else NOTHING

    def change(self, origin: str, **values: Any) -> None:
        self._changes[origin] |= values

    def _lay_over(self, old: Remembered) -> Remembered:
        return replace(Remembered(rulings=old.rulings) if self._forget else old, **self._given)

    def readings(self) -> dict[str, SourceOptions]:
        """For the files of which more is known than this ingest's options."""
        usual = self._laid_over(NOTHING).reading
        return {o: reading for o in self._before.keys() | self._changes.keys() if (reading := self[o].reading) != usual}

    def is_reshaped(self, origin: str) -> bool:
        """Whether the user has it read otherwise than before, so that its earlier poems are mere misreadings."""
        return origin in self._files and self[origin].shape != self.earlier(origin).shape

    def _sketch(self, origins: Iterable[str]) -> None:
        with ExitStack() as stack:
            opened = cache(lambda path: stack.enter_context(zipfile.ZipFile(path)))
            for file in (self._files[origin] for origin in origins if origin not in self._sketches):
                self._sketches[file.origin] = ()
                # Reading it will say what is wrong.
                with suppress(OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
                    with opened(file.archive).open(file.member) if file.archive else file.path.open("rb") as data:
                        words = set(data.read(SKETCHED_BYTES).split())
                    self._sketches[file.origin] = tuple(heapq.nsmallest(SKETCH_WORDS, map(zlib.crc32, words)))

    def _find_moved(self) -> None:
        """Give each reading to the file that now has its words."""
        sketched = {origin: old.sketch for origin, old in self._stored.items() if old.sketch}
        self._sketch(sketched.keys() & self._files.keys())
        loose = [o for o, sketch in sketched.items() if _shared(sketch, self._sketches.get(o, ())) < LEAST_SHARED]
        # A file that is still there has been copied at most, and a copy is new to the store.
        left = {origin for origin in loose if origin in self._files or self._scope.is_gone(origin)}
        suffixes, settled = {PurePath(origin).suffix for origin in loose}, sketched.keys() - set(loose)
        files = [o for o, file in self._files.items() if file.path.suffix in suffixes and o not in settled]
        self._sketch(files := [origin for origin in files if left or origin not in self._known])
        holders = defaultdict(list)
        for origin in files:
            for word in self._sketches[origin]:
                holders[word].append(origin)
        fits = [
            (share, PurePath(new).name == PurePath(old).name, old, new)
            for old in loose
            for words in [sorted((holders[word] for word in sketched[old] if word in holders), key=len)]
            for new in {origin for rare in words[:3] for origin in rare if old in left or origin not in self._known}
            if (share := _shared(sketched[old], self._sketches[new])) >= LEAST_SHARED
        ]
        moved: dict[str, str] = {}
        taken = set()
        for *_, old, new in sorted(fits, reverse=True):
            if new not in moved and old not in taken:
                moved[new] = old
                taken.add(old)
        self._before = {new: old for new, old in self._before.items() if old not in taken} | moved

    def adopt(self, origin: str, formers: list[str | None]) -> bool:
        """Give a new file the reading of the one that most of its poems come from. Says if it must be read again."""
        former, count = Counter(formers).most_common(1)[0]
        if origin in self._before or origin in self._known or former not in self._stored or 2 * count <= len(formers):
            return False
        before = self[origin].reading
        self._before[origin] = former
        return self[origin].reading != before

    def refile(self, file: InputFile) -> None:
        """To move a file into another author's folder, or the one for none, is a later word on its author."""
        former = self._before.get(file.origin, file.origin)
        if former != file.origin and PurePath(former).parent.name != PurePath(file.origin).parent.name:
            self.change(file.origin, author=self._given.get("author"), tables=())

    def lacks_tables(self, origin: str) -> list[str]:
        """The tables that once described a file, and that this ingest knows nothing of."""
        return [table for table in self[origin].tables if not self._scope.covers(table)]

    def announce(self, origins: Iterable[str]) -> None:
        earlier = Counter(option for origin in origins for option in self[origin].options)
        for option in self._laid_over(NOTHING).options:
            del earlier[option]
        if earlier:
            listed = ", ".join(f"{option} ({count:,})" for option, count in earlier.most_common(5))
            log.info("Files read with the options that they had before: %s. --forget-options undoes that.", listed)

    def save(self, store: Store, origins: Collection[str], tables: Collection[str]) -> None:
        """Keep the readings of the files that were read. `tables` are this ingest's metadata tables."""
        new = {}
        self._sketch(origin for origin in origins if any(self[origin].shape))
        for given in self._scope.given:
            root = shown(given.path.resolve())
            beside = {*tables} - {file.origin for file in given.files}
            for file in (file for file in given.files if file.origin in origins):
                now, inside = self[file.origin], file.path.parts[len(given.path.parts) :]
                new[file.origin] = replace(
                    now,
                    tables=tuple(sorted(beside.union(self.lacks_tables(file.origin)))),
                    link=None if file.origin.startswith(root) else shown(os.sep.join([root, *inside])),  # noqa: PTH118
                    sketch=self._sketches[file.origin] if any(now.shape) else (),
                )
        vacated = {self._before.get(origin, origin) for origin in new} - new.keys()
        changed = [origin for origin, now in new.items() if now != self._stored.get(origin, NOTHING)]
        if dropped := changed + [origin for origin in vacated if self._scope.is_gone(origin)]:
            with store.transaction():
                if self._stored:
                    store.db.execute("DELETE FROM _readings WHERE origin IN (SELECT unnest(?))", [dropped])
                if rows := [{"origin": o} | msgspec.to_builtins(new[o]) for o in changed if new[o] != NOTHING]:
                    store.append("_readings", pa.Table.from_pylist(rows, store.query("FROM _readings LIMIT 0").schema))


def _load(store: Store) -> dict[str, Remembered]:
    try:
        return {row["origin"]: msgspec.convert(row, Remembered) for row in store.query("FROM _readings").to_pylist()}
    except msgspec.ValidationError as error:
        raise VersestoreError(f"{store} has a damaged record of how a file is read. {error}.") from None


def _shared(one: Collection[int], other: Collection[int]) -> float:
    """An estimate of the share of their words that two files have in common."""
    lowest = sorted({*one, *other})[:SKETCH_WORDS]
    return len({*one}.intersection(other, lowest)) / len(lowest)
