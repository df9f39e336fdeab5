"""The ingest call: from paths to poems in a store."""

import codecs
import logging
import tempfile
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.corpus.curation.ordering import keep_order
from versestore.corpus.intake.descriptions import MetadataTables
from versestore.corpus.intake.finding import Found, InputFile, find_files, shown
from versestore.corpus.intake.following import Scope
from versestore.corpus.intake.frames import NAME, save_frame
from versestore.corpus.intake.identity import Matcher, StoredPoem
from versestore.corpus.intake.languages import Languages
from versestore.corpus.intake.layout import DISPUTED_FOLDER, Filing, place_files
from versestore.corpus.intake.metadata import text_value
from versestore.corpus.intake.outcome import Ingested
from versestore.corpus.intake.planning import Change, Held, Planner
from versestore.corpus.intake.reading import FileResult, IngestSettings, describe_files, read_files
from versestore.corpus.intake.remembering import Memory, Remembered
from versestore.corpus.intake.ruling import Rulings, add_rulings, stretch_table
from versestore.corpus.intake.target import Target
from versestore.plugin import tidy
from versestore.plugin.layers import LAYERS
from versestore.plugin.registry import registry
from versestore.runtime.batches import cut
from versestore.runtime.errors import VersestoreError
from versestore.runtime.executor import open_executor
from versestore.runtime.files import Frame, Input, one_or_many
from versestore.runtime.processes import WorkerLost
from versestore.runtime.progress import progress
from versestore.store import StoreLike

TASK_BYTES = 12_000_000
# Opening a file costs about as much as reading this many bytes of it.
FILE_BYTES = 10_000
# Poems too short to tell their language take that of the batch.
BATCH_LINES = 20_000
# Workers go on reading while a write takes place.
TASKS_AHEAD = 12
MOST_FILES_NAMED = 5
MOST_KEYS_NAMED = 12

log = logging.getLogger(__name__)


def ingest(
    store: StoreLike,
    paths: Input | Iterable[Input],
    lang: str | None = None,
    text_only: bool = False,
    *,
    prose: bool = False,
    verbatim: bool = False,
    author: str | None = None,
    corpus: str | None = None,
    encoding: str | None = None,
    reader: str | None = None,
    trust_lang: bool = False,
    rulings: Rulings | None = None,
    forget_options: bool = False,
    follow: bool = False,
    dry_run: bool = False,
    jobs: int | None = None,
) -> Ingested:
    """Read files, folders, zip archives and data frames into a store, which is made if need be.

    A data frame is read as a CSV file is: as poems if it has a column of text, else as metadata for the other paths.

    Poems that the store has already stay as they are, and a changed file updates its poems. A file that cannot be
    read is logged and listed in the result's `problems`, and the others go in; if none can be read, that is an error.

    `lang` is for poems whose file names no language; without it the language is recognised. It is refused if the text
    is plainly in another, unless `trust_lang` is set. `text_only` ignores the files' own annotation. `prose` splits
    text into sentences. `verbatim` takes a text file as one poem, with every line a verse. `author` and `corpus`
    replace what files and folders say. `encoding` and `reader` override the choice of each. The store remembers these
    for each file, until `forget_options`.

    `rulings` overrule the reader, and are remembered too. Each key names stretches of text, as `list_stretches` shows
    them: `12`, `"30-34"`, `"book.txt:12"`, or their whole text. Its value is their role; `"start"` or `"join"`,
    for a poem that starts there or belongs to the one before; or `"auto"` to withdraw a ruling.

    `follow` shelves the poems that the paths no longer hold, until they return. `dry_run` writes nothing.
    """
    given = Remembered(lang, text_only, prose, verbatim, author, text_value(corpus), encoding, reader, trust_lang)
    with _prepared(store, paths, given, rulings, forget_options, follow, dry_run) as intake:
        return _take_in(intake, jobs)


def list_stretches(
    store: StoreLike,
    paths: Input | Iterable[Input],
    *,
    rulings: Rulings | None = None,
    forget_options: bool = False,
    **options: Any,
) -> pa.Table:
    """Every stretch of the files' text with its number, poem and role, as `ingest` would read it with these options.

    A stretch is a verse, a sentence, a title, a speaker's name, or a line of what is set aside. Nothing is written.
    """
    with _prepared(store, paths, Remembered(**options), rulings, forget_options, False, True) as intake:
        return stretch_table(intake.settings, intake.files)


@dataclass
class _Intake:
    found: Found
    usual: IngestSettings
    scope: Scope
    memory: Memory
    target: Target

    @property
    def settings(self) -> IngestSettings:
        return replace(self.usual, readings=self.memory.readings())

    @property
    def files(self) -> list[InputFile]:
        return [file for given in self.found.given for file in given.files]


@contextmanager
def _prepared(
    store: StoreLike,
    paths: Input | Iterable[Input],
    given: Remembered,
    rulings: Rulings | None,
    forget: bool,
    follow: bool,
    dry_run: bool,
) -> Iterator[_Intake]:
    languages = Languages(registry().items["language"].values())
    readers = [registry().get("reader", given.reader)] if given.reader else list(registry().items["reader"].values())
    readers.sort(key=lambda candidate: -candidate.priority)
    lang = languages.code(given.lang) if given.lang else None
    _check_encoding(given.encoding)
    suffixes = {suffix for known in registry().items["reader"].values() for suffix in known.suffixes}
    with ExitStack() as stack:
        spool = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="versestore-", ignore_cleanup_errors=True)))
        inputs: list[Input] = one_or_many(paths)
        saved = [save_frame(x, spool / str(at)) if isinstance(x, Frame) else x for at, x in enumerate(inputs)]
        found = find_files(saved, suffixes)
        target, scope = Target(store, stack, dry_run), Scope(found.given, follow)
        options = given.text_only, given.prose, given.verbatim, given.encoding
        settings = IngestSettings(readers, languages, spool, bool(given.reader), lang, *options)
        intake = _Intake(found, settings, scope, Memory(target.opened, scope, given, lang, forget), target)
        if rulings:
            add_rulings(intake.memory, intake.settings, intake.files, rulings)
        yield intake


def _planned(intake: _Intake, jobs: int | None) -> tuple[Planner, Iterable[Held], set[str]]:
    """Read the files and pair their poems with the store's. Also returns the origins of the metadata tables."""
    settings, scope, target = intake.settings, intake.scope, intake.target
    described = describe_files(settings, intake.files)
    tables = MetadataTables(described, settings.languages)
    table_origins = {table.file.origin for table in described}
    files = [file for file in intake.files if file.origin not in table_origins]
    matcher, afresh = Matcher(target.opened, scope), scope.follows
    batches: Iterable[list[FileResult]] = _read(settings, files, jobs)
    if scope.follows and (stored := [(x.origin, x.text_digest) for x in matcher.lost()]):
        batches = list(batches)
        read = {result.file.origin: [x.text_digest for x in result.entries] for batch in batches for result in batch}
        scope.add_former_folders(read, stored)
        held = {digest for digests in read.values() for digest in digests}
        afresh = all(scope.covers(origin) or (digest in held and scope.is_gone(origin)) for origin, digest in stored)
    on_disk = [given for given in scope.given if not given.path.is_relative_to(settings.spool)]
    places = dict.fromkeys((file.origin for file in files), Filing(NAME, NAME))
    places |= place_files(on_disk, lambda file: any(r.bare for r in settings.candidates(file)), *target.context(afresh))
    for file in (file for given in on_disk if not (afresh or given.is_folder) for file in given.files):
        # A file that is given alone is still one of its author's, whatever its title page says.
        unclaimed = matcher.unclaimed(file.origin)
        ruled = any(x.role == "author" for x in settings.reading(file).rulings)
        place = places[file.origin] = _as_stored(places[file.origin], file, unclaimed)
        if place.author and not ruled and {x.author for x in unclaimed} == {place.author}:
            places[file.origin] = replace(place, filed=True)
    planner = Planner(matcher, places, tables, settings, intake.memory, afresh, target.chosen_for())
    matched = planner.matched(_as_filed(batch, places, settings) for batch in batches)
    return _planned(intake, jobs) if matched is None else (planner, matched, table_origins)


def _as_stored(place: Filing, file: InputFile, stored: Sequence[StoredPoem]) -> Filing:
    """A file that is given alone keeps what the folders further above it have said of its poems."""
    folders = [tidy(shown(part)) for part in file.path.parent.parts]
    authors, work = {x.author for x in stored}, next((x.work for x in stored if x.work in folders), None)
    if "reference" in map(str.lower, folders) and any((x.meta or {}).get("role") == "reference" for x in stored):
        place = replace(place, reference=True)
    if authors == {None} and any(DISPUTED_FOLDER.fullmatch(name.lower()) for name in folders):
        return replace(place, author=None, work=work, disputed=True, filed=True)
    if len(authors) == 1 and authors <= {*folders} and not (place.sure or place.disputed):
        return replace(place, author=authors.pop(), work=work)
    return place


def _take_in(intake: _Intake, jobs: int | None) -> Ingested:
    found, scope, memory, target = intake.found, intake.scope, intake.memory, intake.target
    planner, matched, table_origins = _planned(intake, jobs)
    matcher, outcome, notes, spooled = planner.matcher, Ingested(found.problems), defaultdict(list), set[str]()
    read: dict[str, list[int]] = {}
    lost = matcher.lost()
    reshaped = {origin for origin in {record.origin for record in lost} if memory.is_reshaped(origin)}
    for planned in planner.plans(matched):
        spooled |= {change.entry.part for _, changes in planned for change in changes}
        target.write([change for _, changes in planned for change in changes], matcher)
        spooled = target.release(spooled)
        for result, changes in planned:
            if changes:
                read[result.file.origin] = [change.new.poem_id for change in changes]
                _record(outcome, result, changes, planner, scope.follows or result.file.origin in reshaped)
            if result.problem:
                outcome.problems[shown(result.file.path)] = result.problem
            for note in dict.fromkeys(result.notes):
                notes[note].append(shown(result.file.path.name))
    reshaped &= read.keys()
    leaving = [x for x in lost if x.origin in reshaped or (scope.follows and scope.covers(x.origin))]
    if store := target.finish([record.poem_id for record in leaving], planner.replaced, matcher.worked_on):
        memory.save(store, read.keys(), table_origins)
        store.protect(table_origins)
        if planner.afresh:
            keep_order(store, [poem_id for poem_ids in read.values() for poem_id in poem_ids])
    memory.announce(read)
    _report(found, notes, planner.tables, target.has_poems)
    for record in leaving:
        outcome.add("shelved", Path(record.origin).name, None, record, None, None)
    if redone := [record for record in leaving if record.origin in reshaped]:
        log.info("Poems of the earlier reading that are shelved: %s.", _named(redone))
    _report_lost(scope, [x for x in lost if x.origin not in reshaped], read)
    if held := target.with_edited_authors(planner.refiled):
        log.warning("These poems have moved, but keep the author that you gave them with `edit`: %s.", ", ".join(held))
    if keys := outcome.meta_keys():
        log.info(
            "Kept in poems.meta: %s.", ", ".join(keys[:MOST_KEYS_NAMED]) + " and more" * (len(keys) > MOST_KEYS_NAMED)
        )
    if words := outcome.words_aside():
        counts = ", ".join(f"{reason} {count:,}" for reason, count in words.most_common())
        log.info("Words set aside: %s. `--dry-run --set-aside` lists them.", counts)
    return outcome


def _named(poems: Sequence[StoredPoem]) -> str:
    more = f" and {len(poems) - MOST_FILES_NAMED:,} more" if len(poems) > MOST_FILES_NAMED else ""
    return ", ".join(poem.source_id for poem in poems[:MOST_FILES_NAMED]) + more


def _report_lost(scope: Scope, lost: list[StoredPoem], read: Mapping[str, object]) -> None:
    """Say what becomes of the store's poems that these files do not hold."""
    if leaving := [record for record in lost if scope.follows and scope.covers(record.origin)]:
        log.warning(
            "Poems that the files no longer hold are shelved, and not trained on or judged: %s. "
            "If one returns, so do your edits and corrections.",
            _named(leaving),
        )
    if scope.follows:
        if others := [record for record in lost if not scope.covers(record.origin)]:
            log.info("The store also holds poems from other paths, which stay in use: %s.", _named(others))
    elif gone := [x for x in lost if x.origin not in read and scope.covers(x.origin) and scope.is_gone(x.origin)]:
        log.warning("Poems whose files are gone stay in the store: %s. --follow shelves them.", _named(gone))


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(codecs.lookup(encoding or "utf-8").name)
    except LookupError:
        raise VersestoreError(f"{encoding!r} is not an encoding. Give one such as cp1250 or latin-1.") from None


def _read(settings: IngestSettings, files: Sequence[InputFile], jobs: int | None) -> Iterator[list[FileResult]]:
    """The results in the order of the files, in batches that are worth a write."""
    weights = [(at, file.size + FILE_BYTES) for at, file in enumerate(files)]
    groups = list(cut(weights, TASK_BYTES))
    tasks = [(settings, files[group[0][0] : group[-1][0] + 1]) for group in groups]
    batch: list[FileResult] = []
    lines = 0
    with (
        open_executor(jobs if len(tasks) > 1 else 1, large=len(tasks) > 2) as executor,
        progress("Ingesting", sum(weight for _, weight in weights)) as advance,
    ):
        waiting = (executor.submit(read_files, task) for task in tasks)
        running = deque(islice(waiting, TASKS_AHEAD + executor.workers))
        for group, (_, task_files) in zip(groups, tasks, strict=True):
            running += islice(waiting, 1)
            try:
                results = running.popleft()()
            except WorkerLost as error:
                span = " to ".join(dict.fromkeys(shown(task_files[at].path) for at in (0, -1)))
                raise VersestoreError(f"Reading {span} {error}. It may need more memory than there is.") from None
            advance(sum(weight for _, weight in group))
            batch += results
            lines += sum(entry.line_count for result in results for entry in result.entries)
            if lines >= BATCH_LINES:
                yield batch
                batch, lines = [], 0
    yield batch


def _as_filed(batch: list[FileResult], places: dict[str, Filing], settings: IngestSettings) -> list[FileResult]:
    yielding = {reader.name for reader in settings.readers if reader.bare or reader.yields_to_folders}
    for result in batch:
        place = places[result.file.origin]
        for entry in result.entries:
            if entry.author and (place.disputed or (result.reader in yielding and place.overrules(entry.author))):
                entry.author = None
    return batch


@cache
def _listed(layers: frozenset[str]) -> str | None:
    return ", ".join(name for name in LAYERS if name in layers) or None


def _record(outcome: Ingested, result: FileResult, changes: Sequence[Change], planner: Planner, shelves: bool) -> None:
    name = planner.places[result.file.origin].name
    outcome.add_aside(name, result.aside)
    outcome.empty += result.empty
    for change in changes:
        first_line, layers = change.entry.opening.partition("\n")[0], _listed(change.entry.layers)
        outcome.add(change.action, name, result.reader, change.new, first_line, layers)
    if kept := [x for x in planner.matcher.unclaimed(result.file.origin) if not (x.is_shelved or shelves)]:
        for record in kept:
            outcome.add("kept", name, result.reader, record, None, None)
        ids = ", ".join(str(record.poem_id) for record in kept[:50])
        result.notes.append(
            f"poems that it no longer holds stay in the store: {len(kept)}. "
            f"--follow shelves them, or `versestore remove` takes them out, with --where 'poem_id IN ({ids})'"
            + (" for the first 50" if len(kept) > 50 else "")
        )


def _report(found: Found, notes: dict[str, list[str]], tables: MetadataTables, has_poems: bool) -> None:
    skipped = ", ".join(f"{suffix} ({count})" for suffix, count in found.skipped.most_common())
    causes = [f"Cannot read {file}: {cause.rstrip('.')}." for file, cause in found.problems.items()]
    if not has_poems:
        if not causes and tables.unused:
            causes = [
                f"{next(iter(tables.unused.values()))} has no text column. If it is metadata, give the texts too."
            ]
        paths = ", ".join(shown(given.path) for given in found.given[:MOST_FILES_NAMED]) or "no paths"
        causes = causes or [f"No file to read was found in {paths}." + (f" Skipped: {skipped}." if skipped else "")]
        for cause in causes[:-1]:
            log.error("%s", cause)
        raise VersestoreError(f"{causes[-1]} Nothing was ingested.")
    if skipped:
        log.warning("Files skipped, as no reader takes their suffix: %s.", skipped)
    for note, files in sorted(notes.items(), key=lambda item: "set aside" not in item[0]):
        more = f" and {len(files) - MOST_FILES_NAMED} more" if len(files) > MOST_FILES_NAMED else ""
        log.warning("%s%s: %s.", ", ".join(files[:MOST_FILES_NAMED]), more, note)
    if tables.unused:
        key, table = next(iter(tables.unused.items()))
        log.warning("%s: rows that match no file or poem: %d, such as %s.", table, len(tables.unused), key)
    for cause in causes:
        log.error("%s", cause)
