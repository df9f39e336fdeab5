"""Decides which poems of a file are poems that the store has already."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

from versestore.corpus.intake.layout import Place
from versestore.corpus.intake.poems import OPENING_CHARACTERS, OPENING_LINES, Entry
from versestore.store import Store
from versestore.store.results import among

# The share of word pairs that the opening of an edited poem keeps.
LEAST_LIKENESS = 0.4
# A word pair found in more poems than this says nothing, and would make the search quadratic.
MOST_POEMS_A_PAIR = 30


class Record(NamedTuple):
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


Key = Callable[[Entry | Record], Hashable]


def _text(poem: Entry | Record) -> Hashable:
    return poem.text_digest


def _id(poem: Entry | Record) -> Hashable:
    return poem.id if isinstance(poem, Entry) else poem.source_id


def _all_about(poem: Entry | Record) -> Hashable:
    return poem.text_digest, poem.author, poem.title, poem.work


class Matcher:
    """Pairs entries with stored poems. A stored poem is paired once at most, so no two entries overwrite each other."""

    def __init__(self, store: Store | None, origins: Collection[str]) -> None:
        """`origins` are all the files of this ingest."""
        self._store = store
        stored = store.rows(f"SELECT {', '.join(Record._fields)} FROM _poems ORDER BY poem_id") if store else []
        self.last_id: int = stored[-1][0] if stored else 0
        self._claimed: set[int] = set()
        self._gone: dict[str, bool] = {}
        self._own: dict[str, list[Record]] = defaultdict(list)
        self._elsewhere: dict[str, list[Record]] = defaultdict(list)
        self._by_file_name: dict[str, dict[str, None]] = defaultdict(dict)
        for record in map(Record._make, stored):
            self._own[record.origin].append(record)
            if record.origin not in origins:
                self._elsewhere[record.text_digest].append(record)
        for origin in self._own.keys() - origins:
            self._by_file_name[PurePath(origin).name][origin] = None

    def is_gone(self, origin: str) -> bool:
        """Whether a file has moved or been deleted. The member of an archive goes with its archive."""
        if origin not in self._gone:
            path = Path(origin)
            self._gone[origin] = not any(_is_file(place) for place in (path, *path.parents))
        return self._gone[origin]

    def unclaimed(self, origin: str) -> list[Record]:
        """The poems stored from this file that it no longer holds."""
        return [record for record in self._own.get(origin, ()) if record.poem_id not in self._claimed]

    def match(self, origin: str, entries: Sequence[Entry], place: Place | None) -> list[Record | None]:
        """The stored poem for each entry, or None for a new one. The surest kinds of match come first.

        `place` is given if it supplies the authors that the file does not name.
        """
        place_author = place.author if place else None
        found: list[Record | None] = [None] * len(entries)
        own = self._own.get(origin, [])
        keys: list[Key] = [lambda p: (_id(p), _all_about(p)), lambda p: (_id(p), _text(p)), _all_about, _text]
        for key in keys if own else ():
            self._pair_by(key, entries, found, own)
        for at, entry in enumerate(entries):
            if found[at] is None and entry.text_digest in self._elsewhere:
                self._claim(found, at, self._from_elsewhere(origin, entry, place))
        if None in found:
            self._pair_edited(entries, found, self.unclaimed(origin), lambda entry, record: True)
            ids = Counter(entry.id for entry in entries)
            self._pair_by(lambda poem: _id(poem) if ids[str(_id(poem))] == 1 else object(), entries, found, own)
            if len(own) == len(entries) == 1 and entries[0].id is None:
                self._pair_by(lambda poem: None, entries, found, own)
        if None in found:
            moved = sorted(filter(self.is_gone, self._by_file_name.get(PurePath(origin).name, ())))
            self._pair_edited(
                entries,
                found,
                [record for other in moved for record in self.unclaimed(other)],
                lambda e, r: e.id in (None, r.source_id) and (e.author or place_author) == r.author,
            )
        return found

    def _claim(self, found: list[Record | None], at: int, record: Record | None) -> None:
        if record is not None and found[at] is None and record.poem_id not in self._claimed:
            found[at] = record
            self._claimed.add(record.poem_id)

    def _pair_by(self, key: Key, entries: Sequence[Entry], found: list[Record | None], own: Iterable[Record]) -> None:
        waiting: dict[Hashable, deque[Record]] = defaultdict(deque)
        for record in own:
            if record.poem_id not in self._claimed:
                waiting[key(record)].append(record)
        for at, entry in enumerate(entries if waiting else ()):
            if found[at] is None and (alike := waiting.get(key(entry))):
                self._claim(found, at, alike.popleft())

    def _from_elsewhere(self, origin: str, entry: Entry, place: Place | None) -> Record | None:
        """The same text from a file that has moved or was renamed, or of which this one is a copy."""
        path, best, best_fit = PurePath(origin), None, (False, False)
        author = entry.author or (place.author if place else None)
        for record in self._elsewhere[entry.text_digest]:
            if record.poem_id in self._claimed or entry.id not in (None, record.source_id):
                continue
            other = PurePath(record.origin)
            same_name, same_author = other.name == path.name, record.author == author
            if self.is_gone(record.origin):
                fits = same_name or same_author or (place is not None and entry.author is None)
            else:
                fits = same_author and (same_name or (entry.id is not None and _all_about(entry) == _all_about(record)))
                fits = fits and entry.work in (None, record.work) and entry.title in (None, record.title)
            fit = (fits and same_name and other.parent.name == path.parent.name, fits)
            if fit > best_fit:
                best, best_fit = record, fit
            if fit[0]:
                break
        return best

    def _pair_edited(
        self,
        entries: Sequence[Entry],
        found: list[Record | None],
        records: list[Record],
        allowed: Callable[[Entry, Record], bool],
    ) -> None:
        """Pair poems whose openings are alike: those with the same id first, then the most alike."""
        if not records or self._store is None:
            return
        openings = dict(
            self._store.rows(f"""
                SELECT poem_id, string_agg(text, chr(10) ORDER BY line_no)[:{OPENING_CHARACTERS}] FROM _lines
                WHERE line_no <= {OPENING_LINES} AND {among(record.poem_id for record in records)} GROUP BY poem_id
            """)
        )
        by_id = {record.source_id: record for record in records}
        for at, entry in enumerate(entries):
            if found[at] is None and (record := by_id.get(entry.id or "")) and allowed(entry, record):
                new, old = _word_pairs(entry.opening), _word_pairs(openings[record.poem_id])
                if len(new & old) >= LEAST_LIKENESS * max(len(new), len(old)):
                    self._claim(found, at, record)
        holders: dict[int, list[int]] = defaultdict(list)
        sizes = {}
        for number, record in enumerate(records):
            if record.poem_id not in self._claimed:
                sizes[number] = len(pairs := _word_pairs(openings[record.poem_id]))
                for pair in pairs:
                    holders[pair].append(number)
        likely = []
        for at, entry in enumerate(entries):
            if found[at] is None:
                pairs = _word_pairs(entry.opening)
                telling = (holders[pair] for pair in pairs if 0 < len(holders.get(pair, ())) <= MOST_POEMS_A_PAIR)
                for number, shared in Counter(number for numbers in telling for number in numbers).items():
                    likeness = shared / max(len(pairs), sizes[number])
                    if likeness >= LEAST_LIKENESS and allowed(entry, records[number]):
                        likely.append((-likeness, at, number))
        for _, at, number in sorted(likely):
            self._claim(found, at, records[number])


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # out of reach is not gone
        return True


def _word_pairs(text: str) -> set[int]:
    words = [word.strip(".,;:!?\"'()") for word in text.casefold().split()]
    return set(map(hash, pairwise(["", *words, ""])))
