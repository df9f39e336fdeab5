"""The ingest call: from paths to poems in a store."""

import codecs
import logging
import tempfile
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache
from itertools import islice
from pathlib import Path

from versestore.batches import cut
from versestore.corpus.intake.descriptions import MetadataTables
from versestore.corpus.intake.finding import Found, InputFile, find_files, shown
from versestore.corpus.intake.frames import NAME, save_frame
from versestore.corpus.intake.identity import Matcher
from versestore.corpus.intake.languages import Languages, preload_identifier
from versestore.corpus.intake.layout import Place, place_files
from versestore.corpus.intake.metadata import text_value
from versestore.corpus.intake.outcome import Ingested
from versestore.corpus.intake.planning import Change, Overrides, Planner
from versestore.corpus.intake.reading import FileResult, Settings, describe_files, read_files
from versestore.corpus.intake.target import Target
from versestore.errors import VersestoreError
from versestore.executor import open_executor
from versestore.files import Frame, Input, one_or_many
from versestore.layers import LAYERS
from versestore.processes import WorkerLost
from versestore.progress import progress
from versestore.registry import registry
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
    replace what files and folders say. `encoding` and `reader` override the choice of each. `dry_run` writes nothing.
    """
    languages = Languages(registry().items["language"].values())
    readers = [registry().get("reader", reader)] if reader else list(registry().items["reader"].values())
    readers.sort(key=lambda candidate: -candidate.priority)
    lang = languages.code(lang) if lang else None
    _check_encoding(encoding)
    suffixes = {suffix for known in registry().items["reader"].values() for suffix in known.suffixes}
    with ExitStack() as stack:
        spool = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="versestore-", ignore_cleanup_errors=True)))
        inputs: list[Input] = one_or_many(paths)
        given = [save_frame(x, spool / str(at)) if isinstance(x, Frame) else x for at, x in enumerate(inputs)]
        found = find_files(given, suffixes)
        # The large annotated corpora are JSON, and are believed about their language.
        if not trust_lang and any(file.path.suffix != ".json" for path in found.given for file in path.files):
            preload_identifier()
        target = Target(store, stack, dry_run)
        settings = Settings(readers, languages, spool, bool(reader), lang, text_only, prose, verbatim, encoding)
        return _take_in(found, settings, Overrides(trust_lang, author, text_value(corpus)), target, jobs)


def _take_in(found: Found, settings: Settings, overrides: Overrides, target: Target, jobs: int | None) -> Ingested:
    files = [file for given in found.given for file in given.files]
    described = describe_files(settings, files)
    tables = MetadataTables(described, settings.languages)
    table_origins = {table.file.origin for table in described}
    files = [file for file in files if file.origin not in table_origins]
    on_disk = [given for given in found.given if not given.path.is_relative_to(settings.spool)]
    places = dict.fromkeys((file.origin for file in files), Place(NAME, NAME))
    places |= place_files(on_disk, lambda file: any(r.bare for r in settings.candidates(file)), *target.context())
    planner = Planner(Matcher(target.opened, {file.origin for file in files}), places, tables, settings, overrides)
    outcome, notes, spooled = Ingested(found.problems), defaultdict(list), set[str]()
    for planned in planner.plans(_as_filed(batch, places, settings) for batch in _read(settings, files, jobs)):
        spooled |= {change.entry.part for _, changes in planned for change in changes}
        target.write([change for _, changes in planned for change in changes], planner.matcher.doubles)
        spooled = target.release(spooled)
        for result, changes in planned:
            if changes:
                _record(outcome, result, changes, planner)
            if result.problem:
                outcome.problems[shown(result.file.path)] = result.problem
            for note in dict.fromkeys(result.notes):
                notes[note].append(shown(result.file.path.name))
    target.finish(table_origins, planner.replaced)
    _report(found, notes, tables, target.has_poems)
    if keys := outcome.meta_keys():
        log.info(
            "Kept in poems.meta: %s.", ", ".join(keys[:MOST_KEYS_NAMED]) + " and more" * (len(keys) > MOST_KEYS_NAMED)
        )
    if words := outcome.words_aside():
        counts = ", ".join(f"{reason} {count:,}" for reason, count in words.most_common())
        log.info("Words set aside: %s. `--dry-run --set-aside` lists them.", counts)
    return outcome


def _check_encoding(encoding: str | None) -> None:
    try:
        "".encode(codecs.lookup(encoding or "utf-8").name)
    except LookupError:
        raise VersestoreError(f"{encoding!r} is not an encoding. Give one such as cp1250 or latin-1.") from None


def _read(settings: Settings, files: Sequence[InputFile], jobs: int | None) -> Iterator[list[FileResult]]:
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


def _as_filed(batch: list[FileResult], places: dict[str, Place], settings: Settings) -> list[FileResult]:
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


def _record(outcome: Ingested, result: FileResult, changes: Sequence[Change], planner: Planner) -> None:
    name = planner.places[result.file.origin].name
    outcome.add_aside(name, result.aside)
    outcome.empty += result.empty
    for change in changes:
        first_line, layers = change.entry.opening.partition("\n")[0], _listed(change.entry.layers)
        outcome.add(change.action, name, result.reader, change.new, first_line, layers)
    if kept := planner.matcher.unclaimed(result.file.origin):
        for record in kept:
            outcome.add("kept", name, result.reader, record, None, None)
        ids = ", ".join(str(record.poem_id) for record in kept[:50])
        result.notes.append(
            f"poems that it no longer holds stay in the store: {len(kept)}. "
            f"`versestore remove` takes them out, with --where 'poem_id IN ({ids})'"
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
    for note, files in notes.items():
        more = f" and {len(files) - MOST_FILES_NAMED} more" if len(files) > MOST_FILES_NAMED else ""
        log.warning("%s%s: %s.", ", ".join(files[:MOST_FILES_NAMED]), more, note)
    if tables.unused:
        key, table = next(iter(tables.unused.items()))
        log.warning("%s: rows that match no file or poem: %d, such as %s.", table, len(tables.unused), key)
    for cause in causes:
        log.error("%s", cause)
