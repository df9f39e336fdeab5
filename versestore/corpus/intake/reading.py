"""Has files read, in a worker or in this process."""

import gc
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

import pyarrow as pa

from versestore.corpus.intake.accounting import accounted, much_aside
from versestore.corpus.intake.bilingual import by_language
from versestore.corpus.intake.finding import InputFile, shown
from versestore.corpus.intake.languages import Languages
from versestore.corpus.intake.parts import PART_LINES, Parts, Rows, SpoolFull
from versestore.corpus.intake.poems import ReadPoem, checked, poem_name
from versestore.corpus.intake.regrouping import obey
from versestore.corpus.intake.sharing import with_shared_lines
from versestore.corpus.intake.stretches import Ruling, Stretch
from versestore.plugin import Description, PoemGroup, Reader, Source
from versestore.plugin.source import MOST_FILE_BYTES
from versestore.runtime.errors import VersestoreError


@dataclass(frozen=True)
class SourceOptions:
    """What the user has said about reading one source."""

    text_only: bool = False
    prose: bool = False
    verbatim: bool = False
    encoding: str | None = None
    reader: str | None = None
    rulings: Sequence[Ruling] = ()
    """Oldest first."""
    lang: str | None = None


@dataclass(frozen=True)
class IngestSettings:
    """How files are to be read."""

    readers: Sequence[Reader]
    """By falling priority."""
    languages: Languages
    spool: Path
    any_suffix: bool
    lang: str | None
    text_only: bool
    prose: bool
    verbatim: bool
    encoding: str | None
    readings: Mapping[str, SourceOptions] = field(default_factory=dict)
    """By origin. A file's own replaces the options above."""

    def reading(self, file: InputFile) -> SourceOptions:
        return self.readings.get(file.origin) or SourceOptions(self.text_only, self.prose, self.verbatim, self.encoding)

    def candidates(self, file: InputFile) -> list[Reader]:
        if named := self.reading(file).reader:
            return [reader for reader in self.readers if reader.name == named]
        name = file.path.name.lower()
        name = name if "." in name else f"{name}.txt"
        return [reader for reader in self.readers if self.any_suffix or name.endswith(reader.suffixes)]


@dataclass
class FileResult:
    """What became of a file. One with a problem has no entries: a file goes in whole or not at all."""

    file: InputFile
    reader: str | None = None
    entries: list[ReadPoem] = field(default_factory=list)
    descriptions: Sequence[Description] | None = None
    notes: list[str] = field(default_factory=list)
    aside: list[tuple[str, str]] = field(default_factory=list)
    empty: list[str] = field(default_factory=list)
    problem: str | None = None


def describe_files(settings: IngestSettings, files: Sequence[InputFile]) -> list[FileResult]:
    """Those of the files that are metadata tables. A fault is left for `read_files` to report."""
    results = []
    with _Opener(settings) as opener:
        for file in files:
            if any(type(reader).describe is not Reader.describe for reader in settings.candidates(file)):
                result = FileResult(file)
                with _recording_faults(result):
                    reader, source = opener.prepare(result)
                    result.descriptions = reader.describe(source)
                results.append(result)
    return [result for result in results if result.descriptions is not None]


def read_files(task: tuple[IngestSettings, Sequence[InputFile]]) -> list[FileResult]:
    """Read some files."""
    settings, files = task
    parts, results = Parts(settings.spool), [FileResult(file) for file in files]
    left: list[tuple[FileResult, Rows]] = []
    with _Opener(settings) as opener:
        # Millions of small lists with no cycles would set the collector off again and again.
        if gc.isenabled():
            gc.disable()
            opener.callback(gc.enable)
        for result in results:
            with _recording_faults(result):
                left.append((result, _read(*opener.prepare(result), result, parts, settings)))
        _add_together([(result, rows) for result, rows in left if rows.count], parts)
        parts.flush()
    return results


def read_stretches(settings: IngestSettings, file: InputFile) -> list[Stretch]:
    """Every stretch of a file with its role, as an ingest with these settings reads it."""
    result = FileResult(file)
    with _Opener(settings) as opener, _recording_faults(result):
        reader, source = opener.prepare(result)
        source.listing = True
        return obey(settings.reading(file).rulings, accounted(reader.read(source), source), source)[1]
    raise VersestoreError(f"Cannot read {shown(file.path)}: {result.problem}.")


def _add_together(left: Sequence[tuple[FileResult, Rows]], parts: Parts) -> None:
    """Check many files' rows at once, which for small files is far quicker. After a fault, each has its own turn."""
    if left:
        try:
            whole = Rows.joined(rows for _, rows in left)
            table = whole.table({})
        except Exception:
            for result, rows in left:
                with _recording_faults(result):
                    parts.add(rows.entries, rows.table({}))
        else:
            parts.add(whole.entries, table)


def _read(reader: Reader, source: Source, result: FileResult, parts: Parts, settings: IngestSettings) -> Rows:
    """Read a file into `parts`, but for its last rows, which are returned."""
    rows, number, words, reading = Rows(), 0, 0, settings.reading(result.file)
    poems = accounted(reader.read(source), source)
    if reading.rulings:
        poems = iter(obey(reading.rulings, poems, source)[0])
    poems = by_language(poems, source, settings.languages, settings.lang or reading.lang)

    def close(given: Mapping[str, pa.ListArray]) -> Rows:
        if rows.count:
            parts.add(rows.entries, rows.table({} if source.text_only else given))
            result.entries += rows.entries
        return Rows(len(result.entries) + 1)

    for found in with_shared_lines(poems, source):
        if isinstance(found, PoemGroup):
            rows = close({})
        for poem in found.poems if isinstance(found, PoemGroup) else [found]:
            number += 1
            words += poem.text.count(" ") + poem.text.count("\n") + 1
            try:
                if read := checked(poem, source.text_only):
                    read[0].lang = read[0].lang and settings.languages.code(read[0].lang)
                    rows.add(*read)
                elif poem.author is None:
                    result.empty.append(str(poem.id or poem.title or f"{result.file.path.name}, poem {number}"))
            except VersestoreError as error:
                raise VersestoreError(f"{poem_name(poem, number)}: {error}") from None
        if isinstance(found, PoemGroup) or rows.count >= PART_LINES:
            rows = close(found.lists if isinstance(found, PoemGroup) else {})
    result.entries += rows.entries
    if not result.entries:
        reasons = ", ".join(dict.fromkeys(reason for reason, _ in source.aside))
        hint = ". --verbatim takes every line for a verse" if reader.bare else ""
        raise VersestoreError("it holds no text" + (f" but what was set aside ({reasons}){hint}" if reasons else ""))
    if warning := much_aside(source, words):
        result.notes.insert(0, warning)
    if empty := number - len(result.entries):
        result.notes.append(f"poems with no text were left out: {empty}")
    return rows


class _Opener(ExitStack):
    """Finds each file's reader, and keeps archives open from one member to the next."""

    def __init__(self, settings: IngestSettings) -> None:
        super().__init__()
        self._settings = settings
        self._archives: dict[Path, zipfile.ZipFile] = {}

    def _open(self, file: InputFile) -> IO[bytes]:
        if file.archive is None:
            return file.path.open("rb")
        if file.archive not in self._archives:
            self._archives[file.archive] = self.enter_context(zipfile.ZipFile(file.archive))
        try:
            return self._archives[file.archive].open(file.member)
        except RuntimeError:
            raise VersestoreError("it is encrypted, or packed by an unusual method. Unpack the archive first") from None

    def prepare(self, result: FileResult) -> tuple[Reader, Source]:
        file, settings = result.file, self._settings
        reading = settings.reading(file)
        if file.size > MOST_FILE_BYTES:
            raise VersestoreError(f"it has {file.size:,} bytes, and the limit is {MOST_FILE_BYTES >> 30} GiB. Split it")
        source = Source(
            file.path,
            partial(self._open, file),
            reading.text_only,
            reading.prose,
            reading.verbatim,
            reading.encoding,
            partial(settings.languages.code_page, settings.lang or reading.lang),
            result.notes,
            result.aside,
            listing=bool(reading.rulings),
        )
        for reader in settings.candidates(file):
            if settings.any_suffix or reading.reader or reader.accepts(source):
                result.reader = reader.name
                return reader, source
        known = " ".join(sorted({suffix for reader in settings.readers for suffix in reader.suffixes}))
        raise VersestoreError(f"no reader knows its format. Save it as one of {known}, or name a reader with --reader")


@contextmanager
def _recording_faults(result: FileResult) -> Iterator[None]:
    try:
        yield
    except SpoolFull:
        raise
    except Exception as error:
        result.entries, result.problem = [], _cause(error, result.reader)


def _cause(error: Exception, reader: str | None) -> str:
    if isinstance(error, VersestoreError):
        return str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    if isinstance(error, UnicodeDecodeError):
        return f"it is not {error.encoding} text throughout. Give its encoding with --encoding"
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError):
        return f"the archive is damaged: {error}"
    return f"the reader {reader} failed on it: {type(error).__name__}: {error}"
