"""Works out what each poem's row should be, from its file, metadata tables, its place and the user's options."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from versestore.corpus.intake.descriptions import MetadataTables
from versestore.corpus.intake.finding import InputFile, shown
from versestore.corpus.intake.identity import Holding, Matcher, StoredPoem
from versestore.corpus.intake.layout import Filing, fuller_name
from versestore.corpus.intake.metadata import known_author
from versestore.corpus.intake.poems import ReadPoem
from versestore.corpus.intake.reading import FileResult, IngestSettings
from versestore.corpus.intake.remembering import Memory
from versestore.plugin import Reader, tidy
from versestore.plugin.layers import TOKENS
from versestore.runtime.errors import VersestoreError

# More poems than this add nothing to the evidence for the language of a file or a batch.
POOLED_POEMS = 300

Held = list[tuple[FileResult, Holding]]

log = logging.getLogger(__name__)


class Change(NamedTuple):
    """A poem as it is to be, and as the store has it."""

    entry: ReadPoem
    new: StoredPoem
    old: StoredPoem | None

    @property
    def new_lines(self) -> bool:
        """Whether its lines and its own annotation must be written."""
        return not self.old or (self.old.text_hash, self.old.source_hash) != (self.new.text_hash, self.new.source_hash)

    @property
    def action(self) -> str:
        if self.old is None or self.old.is_shelved:
            return "added"
        return "unchanged" if self.old._replace(origin=self.new.origin) == self.new else "updated"


def _is_refiled(old: StoredPoem, origin: str) -> bool:
    return old.origin != origin and PurePath(old.origin).parts[-2:] != PurePath(origin).parts[-2:]


def _is_renamed(old: StoredPoem, origin: str, place: Filing) -> bool:
    """Whether a source id that was made from its file's name would now point to another file."""
    return _is_refiled(old, origin) and (place.sure or PurePath(old.origin).name != PurePath(origin).name)


def _has_old_name(old: StoredPoem, origin: str) -> bool:
    """Whether its title was made from a name that its file no longer has."""
    before = PurePath(old.origin).stem
    return before != PurePath(origin).stem and bool(old.title and tidy(before.replace("_", " ")).endswith(old.title))


def _pooled(entries: Sequence[ReadPoem]) -> str:
    return "\n".join(entry.opening for entry in entries[:: max(1, len(entries) // POOLED_POEMS)])


@dataclass
class Planner:
    """Plans batch after batch. A plan depends only on the files and on what the store held before the ingest."""

    matcher: Matcher
    places: Mapping[str, Filing]
    tables: MetadataTables
    settings: IngestSettings
    memory: Memory
    afresh: bool
    """The files are all that the store is to hold, so their names and places say what they would in a new one."""
    chosen_for: Collection[str]
    """The corpora that have taggers or settings of their own, and so keep their names."""
    replaced: list[int] = field(default_factory=list)
    """The poems that stay in the store though another has taken their source id."""
    refiled: list[int] = field(default_factory=list)
    """The poems that have moved to another author's folder, or to the one for none."""
    _usual_lang: str | None = None
    _fuller_name: Callable[[str, Path], str] = field(default_factory=lambda: cache(fuller_name))
    _announced: set[str] = field(default_factory=set)

    def matched(self, batches: Iterable[Sequence[FileResult]]) -> Iterable[Held] | None:
        """Each file with the stored poems that it holds. None if one turns out to need another reading."""
        held: Iterable[Held] = ([(result, self._holding(result)) for result in batch] for batch in batches)
        if not self.matcher.stored:
            return held
        held = list(held)  # a poem may have moved to a file that is read later
        self.matcher.match(files := [holding for batch in held for _, holding in batch if holding.entries])
        again = False
        for file in files:
            if any(old and old.origin != file.origin for old in file.found):
                formers = [old.origin if old and self.matcher.has_left(old) else None for old in file.found]
                again |= self.memory.adopt(file.origin, formers)
        return None if again else held

    def plans(self, held: Iterable[Held]) -> Iterator[list[tuple[FileResult, list[Change]]]]:
        """The changes for each file, batch by batch. A file whose language is unclear gets a problem instead."""
        for batch in held:
            self._check_language([result for result, _ in batch])
            yield [(result, self._plan_file(result, holding) if result.entries else []) for result, holding in batch]

    def _check_language(self, batch: Sequence[FileResult]) -> None:
        batch = [result for result in batch if not self._is_trusted(result)]
        pooled = _pooled([entry for result in batch for entry in result.entries if entry.lang is None])
        if (
            self.settings.lang
            and pooled
            and (actual := self.settings.languages.contradiction(pooled, self.settings.lang))
        ):
            first = next(result for result in batch if any(entry.lang is None for entry in result.entries))
            raise VersestoreError(
                f"--lang is {self.settings.lang}, but the text from {shown(first.file.path)} on looks "
                f"{self.settings.languages.name(actual)}. "
                f"Give --lang {actual}, or add --trust-lang if {self.settings.lang} is right."
            )
        if not self.settings.lang and (evidence := self.settings.languages.evidence(pooled)):
            self._usual_lang = self.settings.languages.clear(evidence)

    def _is_trusted(self, result: FileResult) -> bool:
        return self.memory[result.file.origin].trust_lang

    def _once(self, message: str) -> None:
        if message not in self._announced:
            self._announced.add(message)
            log.info("%s", message)

    def _holding(self, result: FileResult) -> Holding:
        """A file's entries, with what metadata tables and the user say about them."""
        file, entries = result.file, result.entries
        if not entries:
            return Holding(file.origin, entries, None)
        self.tables.apply(file.path, entries)
        reader = self._reader(result)
        for entry in entries if not self._named_by_user(file, entries) else ():
            if entry.author and reader.authors_from_folders and not reader.bare:
                named, entry.author = entry.author, self._fuller_name(entry.author, file.path.parent)
                if entry.author != named:
                    self._once(f"Several folders hold an author called {named}, so one is stored as {entry.author}.")
        return Holding(file.origin, entries, self.places[file.origin] if reader.authors_from_folders else None)

    def _named_by_user(self, file: InputFile, entries: Sequence[ReadPoem]) -> bool:
        """Give the entries the author that the user has named for their file, if any."""
        if (place := self.places[file.origin]).sure or place.disputed:
            self.memory.refile(file)
        author = self.memory[file.origin].author
        for entry in entries if author is not None else ():
            entry.author = known_author(author)
            entry.anonymous = entry.author is None
        return author is not None

    def _reader(self, result: FileResult) -> Reader:
        return next(reader for reader in self.settings.readers if reader.name == result.reader)

    def _plan_file(self, result: FileResult, holding: Holding) -> list[Change]:
        file, entries, olds, reader = result.file, result.entries, holding.found, self._reader(result)
        place, kept = self.places[file.origin], [x for x in self.matcher.unclaimed(file.origin) if not x.is_shelved]
        self._named_by_user(file, entries)  # it may have been found to be another file, moved
        corpus, anew = self.memory[file.origin].corpus, self.afresh and not self.memory.lacks_tables(file.origin)
        langs = self._langs(result, olds)
        if result.problem:
            result.entries = []
            return []
        taken = {old.id for old in [*olds, *kept] if old and not self.afresh}
        free_ids = (name for number in range(1, 2**31) if (name := f"{place.name}#{number}") not in taken)
        # A new poem is filed with the others of its file, however the path was typed this time.
        beside = None if anew else next((x for x in [*olds, *kept] if x and x.origin == file.origin), None)
        if beside and not place.sure and beside.author and beside.author in PurePath(file.origin).parts:
            place = replace(place, author=beside.author, work=beside.work)
        changes = []
        for entry, old, lang in zip(entries, olds, langs, strict=True):
            if old and old.origin != file.origin and not self.matcher.has_left(old):
                changes.append(Change(entry, old, old))  # a copy has no say over the original's poem
                continue
            self.matcher.last_id += old is None
            old_id = old.id if old and not self.afresh and not _is_renamed(old, file.origin, place) else None
            old_corpus = old.corpus if old and (not anew or old.corpus in self.chosen_for) else None
            new = StoredPoem(
                poem_id=old.poem_id if old else self.matcher.last_id,
                source_id=entry.id or old_id or (place.name if len(entries) == 1 else next(free_ids)),
                corpus=corpus or entry.corpus or old_corpus or (beside or place).corpus,
                lang=lang,
                author=entry.author,
                born=entry.born,
                title=entry.title,
                work=entry.work,
                year=entry.year,
                kind=entry.kind,
                line_count=entry.line_count,
                origin=file.origin,
                text_hash=f"{entry.text_digest} {lang}",
                source_hash=entry.annotation_digest,
                marked_duplicate=entry.duplicate,
                meta=({"role": "reference"} | entry.meta if place.reference else entry.meta) or None,
            )
            if old and _is_refiled(old, file.origin) and (place.disputed or place.sure) and place.author != old.author:
                self.refiled.append(old.poem_id)
            if reader.authors_from_folders:
                titled = reader.bare and len(entries) == 1
                new = self._completed(new, entry, None if anew else old, place, titled)
            changes.append(Change(entry, new, old))
        in_use = {change.new.source_id for change in changes}
        self.replaced += [record.poem_id for record in kept if record.source_id in in_use]
        return changes

    def _completed(
        self, new: StoredPoem, entry: ReadPoem, old: StoredPoem | None, place: Filing, titled: bool
    ) -> StoredPoem:
        """Fill in what the file leaves unsaid. How its path was typed this time must not change a stored poem."""
        author, work, title = place.author, place.work, place.title if titled else None
        if old:
            for text in self.memory.disowned.get(new.origin, ()):
                if old.author and old.author.casefold() in text:
                    old = old._replace(author=author)
                if old.title and old.title.casefold() in text:
                    old = old._replace(title=title)
            rewritten = old.poem_id in self.matcher.rewritten
            if not (place.sure and (rewritten or _is_refiled(old, new.origin) or old.author is None)):
                author, work = old.author, old.work
            if not rewritten:
                new = new._replace(born=new.born or old.born, year=new.year or old.year)
                title = title if _is_refiled(old, new.origin) and _has_old_name(old, new.origin) else old.title
        elif author and not place.sure and not entry.author and not entry.anonymous:
            self._once(f"The author {author} was taken from the folder's name. --author gives another, or unknown.")
        author = None if entry.anonymous else new.author or author
        return new._replace(author=author, work=new.work or work, title=new.title or title)

    def _langs(self, result: FileResult, olds: Sequence[StoredPoem | None]) -> list[str]:
        languages, entries = self.settings.languages, result.entries
        langs = [
            entry.lang or self.settings.lang or (old.lang if old and old.poem_id not in self.matcher.rewritten else "")
            for entry, old in zip(entries, olds, strict=True)
        ]
        if "" in langs and (lang := self.memory[result.file.origin].lang):
            trusted = self._is_trusted(result) or not languages.contradiction(_pooled(entries), lang)
            langs = [stated or lang for stated in langs] if trusted and any(langs) else langs
        if "" in langs:
            unnamed = [entry for entry in entries if entry.lang is None]
            around = [languages.recognise(_pooled(unnamed)) if len(unnamed) > 1 else None, self._usual_lang]
            for at, (entry, old) in enumerate(zip(entries, olds, strict=True)):
                langs[at] = langs[at] or languages.recognise(entry.opening, around) or ""
                langs[at] = langs[at] or (old.lang if old else "")
                if not langs[at]:
                    which = f"poem {entry.id or at + 1}" if len(entries) > 1 else "its text"
                    result.problem = f"the language of {which} is not clear. Give it with --lang"
                    break
        elif not self._is_trusted(result):
            claimed = Counter(langs).most_common(1)[0][0]
            same = [entry for entry, lang in zip(entries, langs, strict=True) if lang == claimed]
            # A corpus that names its language and brings its own tokens is believed, which spares loading a model.
            doubted = [entry for entry in same[:5] if not (entry.lang and TOKENS in entry.layers)]
            if doubted and (actual := languages.contradiction(_pooled(doubted), claimed)):
                result.notes.append(f"it is stored as {claimed}, but looks {languages.name(actual)}")
            if self.settings.lang and claimed != self.settings.lang:
                self._once(
                    f"--lang {self.settings.lang} does not apply to poems whose file says that they are in {claimed}."
                )
        return langs
