"""The base class of readers, and the poems that they return."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from versestore.plugin.source import Source

TEI_NAMESPACE = "urn:x-versestore:tei"
"""Of the attributes that exported TEI has for what TEI itself cannot say."""

GAP = "[…]"
"""Stands for lost text: letters, words, or a whole line."""

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
# No text means these controls. They are Windows' punctuation, or UTF-8's, that was once read as Latin-1.
_MISREAD = re.compile("\xe2\x80[\x90-\xa6]|[\x80-\x9f]")


def _reread(found: re.Match[str]) -> str:
    return found[0].encode("latin-1").decode("utf-8" if len(found[0]) > 1 else "cp1252", "ignore") or " "


def tidy(text: str) -> str:
    """Text as the store keeps it: in NFC, on one line, with single spaces and no control characters."""
    if not text.isprintable():
        text = _CONTROLS.sub(" ", _MISREAD.sub(_reread, text.replace("\ufeff", "")))
    elif "  " not in text:  # the only printable space is the plain one
        return unicodedata.normalize("NFC", text.strip())
    return unicodedata.normalize("NFC", " ".join(text.split()))


def tidy_lines(lines: list[str]) -> list[str]:
    """`tidy` for each line, but quick where nothing needs to change."""
    whole = " ".join(filter(None, lines))
    clean = whole.isprintable() and "  " not in whole and whole == whole.strip()
    return lines if clean and unicodedata.is_normalized("NFC", whole) else list(map(tidy, lines))


@dataclass(slots=True)
class Poem:
    """A poem or a prose document, as its file gives it. Ingest tidies the text and checks the rest."""

    text: str
    """Each line that is not blank is a verse, or a sentence of prose. A blank line starts a stanza or paragraph."""
    id: str | int | None = None
    lang: str | None = None
    author: str | None = None
    """None if the file names nobody. `unknown`, `Anonymous` and the like say that the poem has no author."""
    born: int | str | None = None
    title: str | None = None
    work: str | None = None
    year: int | str | None = None
    """A number, or text with a year in it."""
    kind: str = "verse"
    """`verse` or `prose`."""
    corpus: str | None = None
    duplicate: bool = False
    """Whether the file marks it as a reprint."""
    annotation: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Columns of `LAYERS`, each with a value for every line that is not blank. None leaves a line to the taggers."""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else the file says about it, such as `genre`, `act` and `scene`. Values are stored as text."""
    speakers: Sequence[str | None] | None = None
    """Who speaks each line that is not blank. A shared line has the one who begins it."""
    labels: Sequence[str | None] | None = None
    """The edition's own number for each line."""
    shared: Sequence[bool] | None = None
    """For each line, whether speakers share it."""
    places: Sequence[int] | None = None
    """Where each line stands in the file, counted as for `Source.set_aside`."""


@dataclass(frozen=True)
class PoemGroup:
    """Poems with their list columns, such as `forms`, in Arrow. For a large corpus, that is several times faster."""

    poems: Sequence[Poem]
    lists: Mapping[str, pa.ListArray]
    """Each column has a row for every line of the poems, in order."""


@dataclass(frozen=True)
class Description:
    """A row of a metadata table."""

    key: str
    """The path, name or stem of the file that it describes, or the id of a poem."""
    values: Mapping[str, Any]
    """Any of `author`, `born`, `title`, `work`, `year` and `lang`. Other names go into the poem's `meta`."""


class Reader(ABC):
    """Turns a file into poems. Readers are pickled for workers, and must return the same poems each time."""

    name: str
    suffixes: tuple[str, ...]
    """The file name endings that it reads, in lower case: `(".txt",)`."""
    priority: int = 1
    """Of the readers that accept a file, the one with the highest priority gets it. General built-in ones have 0."""
    authors_from_folders: bool = False
    """Whether a poem that names no author takes the name of the subfolder that it was found in."""
    bare: bool = False
    """Whether the format has no place for metadata, so that even the file's own name tells the author and title."""
    yields_to_folders: bool = False
    """Whether an author's folder, or `unknown`, overrules the author that a file names. It always does a bare one's."""

    def accepts(self, source: Source) -> bool:
        """Whether a file with one of the suffixes is in this format. Look at `source.head` only."""
        return True

    @abstractmethod
    def read(self, source: Source) -> Iterable[Poem | PoemGroup]:
        """The file's poems in order. Raise `VersestoreError` with the cause of a fault; ingest adds the file's name."""

    def describe(self, source: Source) -> Sequence[Description] | None:
        """The rows of the file, if it is a table of metadata for other files. It is then not given to `read`."""
        return None
