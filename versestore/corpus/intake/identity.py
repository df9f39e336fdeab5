"""Decides which poems of the files are poems that the store has already."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from versestore.corpus.intake.following import Scope
from versestore.corpus.intake.layout import Filing
from versestore.corpus.intake.likeness import LEAST_LIKENESS, alike, likeness
from versestore.corpus.intake.parts import read_part
from versestore.corpus.intake.poems import OPENING_CHARACTERS, OPENING_LINES, ReadPoem
from versestore.store import Store
from versestore.store.anchors import kept_texts
from versestore.store.results import among

# Where file name and text have both changed, little else says that it is the same poem.
LEAST_LIKENESS_RENAMED = 0.7
# In more lines than these, any two texts of one language share many word pairs.
COMPARED_LINES = 200
MOST_TWINS = 100
REPLACED = " (replaced)"
"""Ends the source id of a poem that stays in the store after another has taken its place in the file."""
SHELVED = "shelved"
"""The source hash of a poem on the shelf. No file has it, so the lines of one that returns are written again."""


class StoredPoem(NamedTuple):
    """A row of `_poems`."""

    poem_id: int
    source_id: str
    corpus: str
    lang: str
    author: str | None
    born: int | None
    title: str | None
    work: str | None
    year: int | None
    kind: str
    line_count: int
    origin: str
    text_hash: str
    """The digest of its text, a space and its language."""
    source_hash: str
    marked_duplicate: bool
    meta: dict[str, str] | None

    @property
    def text_digest(self) -> str:
        return self.text_hash.partition(" ")[0]

    @property
    def id(self) -> str:
        return self.source_id.removesuffix(REPLACED)

    @property
    def is_shelved(self) -> bool:
        return self.source_hash == SHELVED


@dataclass
class Holding:
    """A file's poems as they were read, and the stored poem that each has been found to be."""

    origin: str
    entries: Sequence[ReadPoem]
    place: Filing | None
    """Given if it supplies the authors that the file does not name."""
    found: list[StoredPoem | None] = field(init=False)

    def __post_init__(self) -> None:
        self.found = [None] * len(self.entries)

    def unpaired(self) -> list[tuple[int, ReadPoem]]:
        return [(at, entry) for at, entry in enumerate(self.entries) if self.found[at] is None]

    def author(self, entry: ReadPoem) -> str | None:
        return entry.author or (self.place.author if self.place else None)


Key = Callable[[ReadPoem | StoredPoem], Hashable]


def _all_about(poem: ReadPoem | StoredPoem) -> Hashable:
    return poem.text_digest, poem.author, poem.title, poem.work


def _as_read(poem: StoredPoem) -> Hashable:
    """What stays when its file is renamed."""
    return poem.text_hash, poem.source_hash, poem.author, poem.work, poem.year


_SAME_TEXT: list[Key] = [
    lambda poem: (poem.id, _all_about(poem)),
    lambda poem: (poem.id, poem.text_digest),
    _all_about,
    lambda poem: poem.text_digest,
]


class Matcher:
    """Pairs entries with stored poems. A stored poem is paired once at most, so no two entries overwrite each other.

    A poem is its text: one that has a person's work on it is never paired by an id or a file name alone.
    """

    def __init__(self, store: Store | None, scope: Scope) -> None:
        self._store, self._scope = store, scope
        both = f"SELECT {', '.join(StoredPoem._fields)} FROM (FROM _poems UNION ALL BY NAME FROM _shelf)"
        rows = store.rows(f"{both} ORDER BY source_hash = '{SHELVED}', poem_id") if store else []
        self.stored = list(map(StoredPoem._make, rows))
        self.last_id: int = max([store.value("SELECT removed_id FROM _meta") if store else 0, *(x[0] for x in rows)])
        self.rewritten: set[int] = set()
        """The poems that are paired with another text altogether, which takes nothing from them but their ids."""
        self.doubles: dict[int, int] = {}
        """For a poem with a person's work that has left its file, the poem that its text was stored as meanwhile."""
        self._claimed: set[int] = set()
        self._read: set[str] = set()
        self._by_origin: dict[str, list[StoredPoem]] = defaultdict(list)
        for record in self.stored:
            self._by_origin[record.origin].append(record)

    def match(self, files: Sequence[Holding]) -> None:
        """Fill in `found`. The surest kinds of match come first, across all the files, as poems move between them."""
        if not self.stored:
            return
        self._read |= {file.origin for file in files}
        for file in files:
            for key in _SAME_TEXT:
                self._pair_by(key, file, self.unclaimed(file.origin))
        self._pair_moved(files)
        for file in files:
            self._pair_edited(file)
        self._pair_moved_and_edited(files)
        for file in files:
            self._pair_rewritten(file)
        self._find_doubles(files)

    def unclaimed(self, origin: str) -> list[StoredPoem]:
        """The poems stored from this file that no file holds now."""
        return [record for record in self._by_origin.get(origin, ()) if record.poem_id not in self._claimed]

    def lost(self) -> list[StoredPoem]:
        """The store's poems that no file of this ingest holds."""
        return [record for record in self.stored if record.poem_id not in self._claimed and not record.is_shelved]

    def has_left(self, record: StoredPoem) -> bool:
        """Whether a poem that was not found in its own file has left it, so that it is no copy where it is found."""
        return self._is_vacated(record) or self._is_astray(record) or self._scope.is_gone(record.origin)

    def _is_vacated(self, record: StoredPoem) -> bool:
        return record.origin in self._read or record.source_id.endswith(REPLACED)

    def _is_astray(self, record: StoredPoem) -> bool:
        """Whether it is or will be on the shelf, unless some file turns out to hold it."""
        return record.is_shelved or (self._scope.follows and self._scope.covers(record.origin))

    @cached_property
    def worked_on(self) -> set[int]:
        if not self._store:
            return set()
        tables = ("_metadata_edits", "_corrections", "_audit_items")
        return {row[0] for row in self._store.rows(" UNION ".join(f"SELECT poem_id FROM {name}" for name in tables))}

    def _claim(self, file: Holding, at: int, record: StoredPoem) -> None:
        if file.found[at] is None and record.poem_id not in self._claimed:
            file.found[at] = record
            self._claimed.add(record.poem_id)

    def _pair_by(self, key: Key, file: Holding, records: Iterable[StoredPoem]) -> None:
        waiting: dict[Hashable, deque[StoredPoem]] = defaultdict(deque)
        for record in records:
            waiting[key(record)].append(record)
        for at, entry in file.unpaired() if waiting else ():
            if same := waiting.get(key(entry)):
                self._claim(file, at, same.popleft())

    def _pair_moved(self, files: Sequence[Holding]) -> None:
        """The same text in a file that has moved or was renamed, or that is a copy. The best fits are paired first."""
        by_text: dict[str, deque[StoredPoem]] = defaultdict(deque)
        for record in self.stored:
            if record.poem_id not in self._claimed:
                by_text[record.text_digest].append(record)
        fits = [
            (fit, file, at, record)
            for file in files
            for at, entry in file.unpaired()
            for record in _to_weigh(by_text[entry.text_digest])
            if (fit := self._fit(file, entry, record))
        ]
        for _, file, at, record in sorted(fits, key=lambda fit: fit[0], reverse=True):
            self._claim(file, at, record)

    def _fit(self, file: Holding, entry: ReadPoem, record: StoredPoem) -> tuple[bool, ...] | None:
        path, other = PurePath(file.origin), PurePath(record.origin)
        same_name, same_author = other.name == path.name, record.author == file.author(entry)
        same_id = entry.id in (None, record.id)
        if self._is_vacated(record) or self._is_astray(record):
            fits = True
        elif self._scope.is_gone(record.origin):
            fits = same_name or same_author or (file.place is not None and entry.author is None)
            fits = fits and (same_id or (same_author and other.parent == path.parent))
        else:
            fits = same_author and (same_name or (entry.id is not None and _all_about(entry) == _all_about(record)))
            fits = fits and same_id and entry.work in (None, record.work) and entry.title in (None, record.title)
        same_place = other.parts[-2:] == path.parts[-2:]
        return (not record.is_shelved, same_id, same_place, same_author, same_name) if fits else None

    def _pair_edited(self, file: Holding) -> None:
        """Poems of one file whose openings are alike: those with the same id first, then the most alike."""
        if None not in file.found or not (records := self.unclaimed(file.origin)):
            return
        openings = self._texts(records, OPENING_LINES, OPENING_CHARACTERS)
        by_id = {record.id: record for record in records}
        for at, entry in file.unpaired():
            record = by_id.get(entry.id or "")
            if record and likeness(entry.opening, openings[record.poem_id]) >= LEAST_LIKENESS:
                self._claim_if_same(file, at, record)
        self._pair_alike([file], self.unclaimed(file.origin), lambda *_: LEAST_LIKENESS)

    def _pair_moved_and_edited(self, files: Sequence[Holding]) -> None:
        paths = [PurePath(file.origin) for file in files if None in file.found]
        near = {path.name for path in paths} | {path.parent for path in paths}

        def least(file: Holding, entry: ReadPoem, record: StoredPoem) -> float | None:
            same_name = PurePath(record.origin).name == PurePath(file.origin).name and not self._is_vacated(record)
            if same_name and file.author(entry) == record.author:
                return LEAST_LIKENESS if entry.id in (None, record.id) else None
            # It may be another version of a poem whose file was deleted, so it takes a reason to risk that.
            worth_it = same_name or record.poem_id in self.worked_on or self._is_astray(record)
            return LEAST_LIKENESS_RENAMED if worth_it else None

        origins = {o for o in self._by_origin if near and not near.isdisjoint((PurePath(o).name, PurePath(o).parent))}
        left = [
            record
            for record in self.stored
            if near and record.poem_id not in self._claimed
            if record.origin in origins or record.poem_id in self.worked_on or self._is_astray(record)
            if self.has_left(record)
        ]
        self._pair_alike(files, left, least)

    def _pair_alike(
        self,
        files: Sequence[Holding],
        records: list[StoredPoem],
        least: Callable[[Holding, ReadPoem, StoredPoem], float | None],
    ) -> None:
        new = {(number, at): entry.opening for number, file in enumerate(files) for at, entry in file.unpaired()}
        if new and records:
            by_id = {record.poem_id: record for record in records}
            likely = alike(new, self._texts(records, OPENING_LINES, OPENING_CHARACTERS))
            for share, (number, at), poem_id in sorted(likely, key=lambda pair: (-pair[0], *pair[1:])):
                file, record = files[number], by_id[poem_id]
                if (needed := least(file, file.entries[at], record)) and share >= needed:
                    self._claim_if_same(file, at, record)

    def _pair_rewritten(self, file: Holding) -> None:
        """What is left takes the place of the poem that had its id, or that was its file's only one."""
        if None not in file.found:
            return
        ids = Counter(entry.id for entry in file.entries)
        stored = [
            x for x in self._by_origin.get(file.origin, ()) if not (x.source_id.endswith(REPLACED) or x.is_shelved)
        ]
        places: dict[str | None, StoredPoem] = {r.id: r for r in reversed(stored) if r.poem_id not in self._claimed}
        if len(stored) == len(file.entries) == 1:
            places[None] = stored[0]
        for at, entry in file.unpaired():
            if ids[entry.id] == 1 and (record := places.get(entry.id)) and record.poem_id not in self._claimed:
                if self._is_same_poem(entry, record):
                    self._claim(file, at, record)
                elif record.poem_id not in self.worked_on:
                    self._claim(file, at, record)
                    self.rewritten.add(record.poem_id)

    def _find_doubles(self, files: Sequence[Holding]) -> None:
        """A renamed file passed for a copy if it was ingested alone, while another file had its old name."""
        left = {
            _as_read(record): record
            for file in files
            for record in self.unclaimed(file.origin)
            if record.poem_id in self.worked_on and not record.is_shelved
        }
        originals = {}
        for later in self.stored if left else ():
            record = left.get(_as_read(later))
            in_place = later.poem_id in self._claimed or not self._is_vacated(later)
            if record and in_place and later.poem_id > record.poem_id and later.poem_id not in self.worked_on:
                del left[_as_read(later)]
                self._claimed.add(record.poem_id)
                self.doubles[record.poem_id] = later.poem_id
                originals[later.poem_id] = later._replace(poem_id=record.poem_id)
        for file in files if originals else ():
            file.found = [record and originals.get(record.poem_id, record) for record in file.found]

    def _claim_if_same(self, file: Holding, at: int, record: StoredPoem) -> None:
        """Two poems may open with one epigraph or refrain, so a person's work needs more than the opening."""
        if record.poem_id not in self.worked_on or self._is_same_poem(file.entries[at], record):
            self._claim(file, at, record)

    def _is_same_poem(self, entry: ReadPoem, record: StoredPoem) -> bool:
        lines = read_part(entry.part)["text"].slice(entry.start, min(entry.line_count, COMPARED_LINES)).to_pylist()
        old = self._texts([record], COMPARED_LINES, 100 * COMPARED_LINES)[record.poem_id]
        return likeness("\n".join(lines)[: 100 * COMPARED_LINES], old, in_part=True) >= LEAST_LIKENESS

    def _texts(self, records: Sequence[StoredPoem], lines: int, characters: int) -> dict[int, str]:
        assert self._store
        shelved = [(record.poem_id, record.text_hash) for record in records if record.is_shelved]
        kept = kept_texts(self._store, (poem_id for poem_id, _ in shelved)) if shelved else {}
        rows = self._store.rows(f"""
            SELECT poem_id, string_agg(text, chr(10) ORDER BY line_no)[:{characters}] FROM _lines
            WHERE line_no <= {lines} AND {among(record.poem_id for record in records)} GROUP BY poem_id
        """)
        return dict(rows) | {key[0]: "\n".join(kept.get(key, [])[:lines])[:characters] for key in shelved}


def _to_weigh(twins: deque[StoredPoem]) -> Iterable[StoredPoem]:
    """Of very many poems with one text only the next in order, since to weigh them all would take quadratic time."""
    return twins if len(twins) <= MOST_TWINS else [twins.popleft()]
