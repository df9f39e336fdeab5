"""An input file, as a reader sees it."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import PurePath
from typing import IO

from versestore.runtime.errors import VersestoreError

MOST_FILE_BYTES = 2 * 1024**3
MOST_EXPANSION = 200
ANY_EXPANSION_BYTES = 100 * 1024**2
"""An archive that holds no more than this may be compressed to any degree."""

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_SAMPLE_BYTES = 4 * 1024**2
_PIECE = 32_768
_LINE_END = re.compile(r"\r{1,3}\n|\r")
_OTHER_PAGES = {"cp1251": ["koi8_r", "cp866"]}


def check_expansion(full: int, packed: int) -> None:
    """Refuse a compressed file that expands beyond reason, given its two sizes in bytes."""
    if full > max(ANY_EXPANSION_BYTES, MOST_EXPANSION * packed):
        raise VersestoreError(f"it expands to {full:,} bytes, beyond the limit of {MOST_EXPANSION} times its size")


def open_archive(file: PurePath | IO[bytes]) -> zipfile.ZipFile:
    """Open a zip file, such as a Word or Excel file, unless it would expand beyond reason."""
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise VersestoreError("it is damaged, or its format is not what its name says") from None
    try:
        check_expansion(sum(x.file_size for x in archive.infolist()), sum(x.compress_size for x in archive.infolist()))
    except VersestoreError:
        archive.close()
        raise
    return archive


@dataclass
class Source:
    """A file or an archive's member, with the user's wishes for reading it."""

    path: PurePath
    """For its name only: read it through the methods."""
    open: Callable[[], IO[bytes]]
    text_only: bool = False
    """Annotation will be ignored, so a reader may save itself the work."""
    prose: bool = False
    """The user says that the text is prose."""
    verbatim: bool = False
    """The user wants no line taken for a title, a separator or a number."""
    encoding: str | None = None
    code_page: Callable[[bytes], str | None] = lambda _: None
    """Gives the Windows code page for the language of some bytes."""
    notes: list[str] = field(default_factory=list)
    """Append what the user should know, such as that an encoding was guessed."""
    aside: list[tuple[str, str]] = field(default_factory=list)
    """The reason and the text of each passage given to `set_aside`."""
    passages: list[tuple[int | None, str, str, bool]] = field(default_factory=list)
    """The place, role and text of all that is no line of a poem, and whether it was given to `use`."""
    listing: bool = False
    """The file's stretches will be listed or ruled on, so their places are worth working out."""
    shown: list[str] = field(default_factory=list)
    """What was given to `shows`."""

    def shows(self, text: str) -> None:
        """Give the text that a person sees in the file. Ingest then checks that all of it is accounted for."""
        self.shown.append(text)

    def set_aside(self, text: str, reason: str, place: int | None = None) -> None:
        """Account for text that goes into no poem. The reason is what it is, in a word or two: `note`, `contents`.

        `place` is any count of lines that rises through the file. With it, a user can rule the text back into its poem.
        """
        if any(map(str.isalnum, text)):
            self.aside.append((reason, " ".join(text.split())))
            self.passages.append((place, reason, self.aside[-1][1] if place is None else text, False))

    def use(self, text: str, role: str, place: int | None = None) -> None:
        """Account for text that describes a poem: its `title` or `author`, a `speaker`, or a `line number`."""
        self.passages.append((place, role, text, True))

    @cached_property
    def _start(self) -> bytes:
        with self.open() as file:
            return file.read(_PIECE)

    @cached_property
    def head(self) -> bytes:
        """The first bytes, for telling formats apart. They have no NULs, so ASCII words are found in UTF-16 too."""
        return self._start.replace(b"\0", b"")

    def data(self) -> bytes:
        """The whole file."""
        with self.open() as file:
            return file.read()

    def text(self) -> str:
        """The whole file as text, with a line feed for any line ending."""
        data = self.data()
        return "".join(self._decoded(io.BytesIO(data), data))

    def lines(self) -> Iterator[str]:
        """The same a line at a time, for a file of any size."""
        if len(self._start) < _PIECE:  # a corpus may be thousands of small files
            return io.StringIO("".join(self._decoded(io.BytesIO(self._start), self._start)))
        with self.open() as file:
            sample = file.read(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES:  # end it between two characters
            sample = sample[: next((end for end in range(len(sample), 0, -4) if sample[end - 1] < 0x80), 0)]
        return chain.from_iterable(map(io.StringIO, self._decoded(self.open(), sample)))

    def _decoded(self, file: IO[bytes], sample: bytes) -> Iterator[str]:
        """The text in pieces of whole lines."""
        with file, io.TextIOWrapper(file, self.encoding or self._encoding(sample), newline="\n") as text:
            for piece in iter(lambda: text.read(_PIECE) + text.readline(), ""):
                if "\0" in piece:
                    raise VersestoreError("it is not text, or is UTF-16 with no byte order mark (--encoding utf-16-le)")
                piece = piece.removeprefix("\ufeff").replace("\n\ufeff", "\n")
                # Text that went through Windows twice has two returns before each line feed.
                yield _LINE_END.sub("\n", piece) if "\r" in piece else piece

    def _encoding(self, sample: bytes) -> str:
        from charset_normalizer import from_bytes

        # Left to itself, the library takes a third of French and Spanish poems for Central European. So it chooses
        # among the encodings of the text's language, and the high threshold lets old spelling and odd punctuation pass.
        page = self.code_page(sample) if "\ufffd" in sample.decode(errors="replace") else None
        choice = [*_UNICODE, *filter(None, [page]), *_OTHER_PAGES.get(page or "", [])]
        found = from_bytes(sample, 5, 1024 if page else 16, 99, choice, preemptive_behaviour=False).best()
        if found is None:
            raise VersestoreError("it is not Unicode text. Give its language with --lang, or give --encoding")
        if found.encoding not in _UNICODE:
            self.notes.append(
                f"it is not Unicode, and was read as {found.encoding}. If letters look wrong, give --encoding"
            )
        return found.encoding
