"""Turns what a user says about a file's stretches into rulings, and lists the stretches."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pyarrow as pa

from versestore.corpus.intake.finding import InputFile, shown
from versestore.corpus.intake.reading import IngestSettings, read_stretches
from versestore.corpus.intake.remembering import Memory
from versestore.corpus.intake.stretches import DESCRIBING, ROLES, Ruling, Stretch
from versestore.plugin import tidy
from versestore.runtime.errors import VersestoreError

Rulings = Mapping[int, str] | Mapping[str, str] | Mapping[int | str, str]

_BOUNDS = {"start": True, "join": False}
_WITHDRAWN = "auto"
_COLUMNS = pa.schema(
    {"file": pa.string(), "number": pa.int32(), "poem": pa.int32()}
    | dict.fromkeys(("role", "ruling", "text"), "string")
)


def add_rulings(memory: Memory, settings: IngestSettings, files: Sequence[InputFile], said: Rulings) -> None:
    """Each key is the whole text of any number of stretches, or numbers: `3`, `3-8` or `book.txt:3-8`."""
    words = {str(key): _checked(word) for key, word in said.items()}
    numbered = {key: place for key in words if (place := _place(key, files))}
    unmatched = dict.fromkeys(words)
    for file in files if len(numbered) < len(words) else {place[0]: None for place in numbered.values()}:
        stretches, rulings = _listed(settings, file, len(files)), {r.anchor: r for r in memory[file.origin].rulings}
        for key, word in words.items():
            for stretch in _at(*numbered[key], file, stretches) if key in numbered else _saying(key, stretches):
                if stretch.role in DESCRIBING and word not in _BOUNDS:
                    memory.disowned[file.origin].append(stretch.text.casefold())
                unmatched.pop(key, None)
                # Under its present anchor alone, or an older ruling would outlive its withdrawal.
                old = stretch.ruling or Ruling(stretch.anchor)
                rulings.pop(old.anchor, None)
                stretch.ruling = None
                if word != _WITHDRAWN:
                    new = replace(old, starts=_BOUNDS[word]) if word in _BOUNDS else replace(old, role=word)
                    stretch.ruling = rulings[stretch.anchor] = replace(new, anchor=stretch.anchor)
        memory.change(file.origin, rulings=tuple(rulings.values()))
    for key in unmatched:
        raise VersestoreError(f"No stretch has the text {key!r}. `ingest --stretches` lists them. Nothing was changed.")


def _checked(word: str) -> str:
    if (plain := " ".join(re.split(r"[\s_-]+", str(word).strip().lower()))) not in (*ROLES, *_BOUNDS, _WITHDRAWN):
        raise VersestoreError(f"{word!r} is no ruling. Give start, join, auto, or a role: {', '.join(ROLES)}.")
    return plain


def _place(key: str, files: Sequence[InputFile]) -> tuple[InputFile, int, int] | None:
    if not (found := re.fullmatch(r"(?:(.+\.\w+):)?\s*([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?\s*", key)):
        return None
    ending = tidy(f"/{found[1]}").replace("\\", "/")
    named = [file for file in files if not found[1] or tidy(shown(file.path.as_posix())).endswith(ending)]
    if len(named) != 1:
        raise VersestoreError(
            f"The stretch {key} needs one file, and {len(named)} fit. Write it as in odes/book.txt:12."
        )
    return named[0], int(found[2]), int(found[3] or found[2])


def _at(named: InputFile, first: int, last: int, file: InputFile, stretches: list[Stretch]) -> list[Stretch]:
    if named != file:
        return []
    if not 1 <= first <= last <= len(stretches):
        numbers = first if first == last else f"{first}-{last}"
        raise VersestoreError(f"{shown(file.path)} has {len(stretches):,} stretches, and so no {numbers}.")
    return stretches[first - 1 : last]


def _saying(text: str, stretches: list[Stretch]) -> list[Stretch]:
    text = _as_typed(text)
    return [stretch for stretch in stretches if _as_typed(stretch.text) == text]


def _as_typed(text: str) -> str:
    return tidy(text).casefold().replace("’", "'").rstrip(".:,;")


def _listed(settings: IngestSettings, file: InputFile, files: int) -> list[Stretch]:
    try:
        return read_stretches(settings, file)
    except VersestoreError:
        if files == 1:
            raise
        return []  # a metadata table, or a file that ingest reports


def stretch_table(settings: IngestSettings, files: Sequence[InputFile]) -> pa.Table:
    rows = [
        (shown(file.path.name), number, None if x.poem is None else x.poem + 1, x.role, _said(x.ruling), x.text)
        for file in files
        for number, x in enumerate(_listed(settings, file, len(files)), 1)
    ]
    return pa.table([[row[at] for row in rows] for at in range(len(_COLUMNS))], _COLUMNS)


def _said(ruling: Ruling | None) -> str | None:
    bounds = [word for word, starts in _BOUNDS.items() if ruling and ruling.starts is starts]
    return ", ".join(filter(None, [ruling.role, *bounds])) if ruling else None
