"""Reads a user's list of pronunciations, from text, CSV or xlsx."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import category
from zipfile import is_zipfile

from versestore.plugin import Source, VersestoreError, find_language, word_key
from versestore_plugins.engines.espeak.notation import NotationError, entry_phonemes
from versestore_plugins.sheets import visible_sheets

LARGEST_BYTES = 10_000_000
_HEADINGS = {
    "word": ("word", "words", "form"),
    "value": ("pronunciation", "pronunciations", "ipa", "phonemes", "stress", "respelling"),
    "lang": ("lang", "language"),
}
_PLAIN_LINE = re.compile(r"(?<!\S)(?:/[^/]*[^/x\s][^/]*/|\[.*?\])|[^\s=]+")


def _split(line: str) -> list[str]:
    """The cells of a line. No word or pronunciation holds a tab, comma or semicolon, so the first is the delimiter."""
    if delimiter := re.search("[\t,;|]", line.partition("#")[0]):
        return next(csv.reader([line], delimiter=delimiter[0], skipinitialspace=True))
    cells = _PLAIN_LINE.findall(line.partition("#")[0])
    return [cells[0].strip('"').removesuffix(":"), *cells[1:]] if cells else []


def _rows(path: Path, lang: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's number and cells, without comments."""
    if not path.is_file():
        raise VersestoreError(f"There is no pronunciation list at {path}.")
    if path.stat().st_size > LARGEST_BYTES:
        raise VersestoreError(
            f"{path} is too large for a pronunciation list: the limit is {LARGEST_BYTES // 10**6} MB."
        )
    source = Source(path, lambda: path.open("rb"), code_page=lambda _: find_language(lang).code_page)
    try:
        if is_zipfile(path):
            rows = list(next(visible_sheets(source), []))
        else:
            rows = [_split(line) for line in source.text().splitlines()]
    except (VersestoreError, KeyError, OSError, SyntaxError, ValueError, csv.Error):
        raise VersestoreError(f"Cannot read {path}. Save the list as UTF-8 text, CSV or xlsx.") from None
    for number, row in enumerate(rows, 1):
        cells = [cell.strip().strip("\ufeff\u200b") for cell in row]
        cells = cells[: next((at for at, cell in enumerate(cells) if cell.startswith("#")), None)]
        if any(cells):
            yield number, [cell.partition(" #")[0].strip() for cell in cells]


def _roles(cells: list[str]) -> list[str] | None:
    """What each column holds, if the row is a header."""
    roles = [next((role for role, names in _HEADINGS.items() if cell.lower() in names), "") for cell in cells]
    return roles if "word" in roles and "value" in roles else None


def _entries(path: Path, lang: str) -> Iterator[tuple[int, list[str]]]:
    """Each entry of the language: its row's number, and the word followed by its values."""
    rows = list(_rows(path, lang))
    if all(_roles(cells) for _, cells in rows):
        raise VersestoreError(f"{path} lists no words. To stop using a list, set espeak.pronunciations to nothing.")
    roles = None
    # Whatever stands above a header is a title.
    for number, cells in rows[next((at for at, (_, cells) in enumerate(rows) if _roles(cells)), 0) :]:
        if header := _roles(cells):
            roles = header
        elif roles is None:
            yield number, [cell for cell in cells if cell]
        else:
            if any(cells[len(roles) :]):
                raise VersestoreError(f"{path}, line {number}: there are more cells than headings.")
            named = list(zip(roles, cells + [""] * len(roles), strict=False))
            if all(cell.lower() in ("", lang) for role, cell in named if role == "lang"):
                word = next(cell for role, cell in named if role == "word")
                yield number, [word, *(cell for role, cell in named if role == "value" and cell)]


def _is_word(word: str) -> bool:
    key = word_key(word)
    return key == "&" or (bool(key) and all(sign in "'-·?\ufffd" or category(sign)[0] in "LMN" for sign in key))


def read_pronunciations(path: Path, lang: str) -> dict[str, str]:
    """The phonemes of each listed word, by its `word_key`."""
    listed: dict[str, tuple[int, str]] = {}
    for number, (word, *values) in _entries(path, lang):
        try:
            if not values or not _is_word(word):
                raise NotationError("Expected one word, then its stress, IPA or a respelling.")
            if re.search("[?\ufffd]", "".join([word, *values])):
                raise NotationError("A letter was lost when the file was saved. Save it as UTF-8 or xlsx.")
            phonemes = entry_phonemes(word, values, lang)
            first, earlier = listed.setdefault(word_key(word), (number, phonemes))
            if earlier != phonemes:
                raise NotationError(f"Line {first} gives the word another pronunciation. Keep one.")
        except NotationError as error:
            raise VersestoreError(f"{path}, line {number}, {word!r} (read as {lang}): {error}") from None
    return {word: phonemes for word, (_, phonemes) in listed.items()}
