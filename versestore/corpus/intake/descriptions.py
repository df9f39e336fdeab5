"""Applies tables of metadata to the files and poems that they describe."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from versestore.corpus.intake.finding import shown
from versestore.corpus.intake.languages import Languages
from versestore.corpus.intake.metadata import known_author, meta_values, text_value, year_value
from versestore.corpus.intake.poems import ReadPoem
from versestore.corpus.intake.reading import FileResult
from versestore.plugin import tidy
from versestore.runtime.errors import VersestoreError

_DESCRIBED = ("author", "born", "title", "work", "year", "lang")


class MetadataTables:
    """The rows of all the metadata tables of an ingest."""

    def __init__(self, tables: Iterable[FileResult], languages: Languages) -> None:
        self._rows: dict[str, list[tuple[PurePath, dict[str, Any]]]] = {}
        self.unused: dict[str, str] = {}
        """The table of each key that has matched nothing so far."""
        for table in tables:
            for row in table.descriptions or ():
                values = {name: value for name, value in row.values.items() if name in _DESCRIBED and text_value(value)}
                try:
                    values = {name: _table_value(name, value, languages) for name, value in values.items()}
                except VersestoreError as error:
                    raise VersestoreError(f"{shown(table.file.path)}, the row of {row.key}: {error}.") from None
                values["meta"] = meta_values({name: x for name, x in row.values.items() if name not in _DESCRIBED})
                key = _key(row.key)
                self._rows.setdefault(key, []).append((table.file.path.parent, values))
                self.unused[key] = shown(table.file.path)

    def apply(self, path: PurePath, entries: Iterable[ReadPoem]) -> None:
        """Put the tables' values over those of the file itself."""
        if not self._rows:
            return
        tails = [
            _key("/".join(whole.parts[at:])) for at in range(len(path.parts)) for whole in (path, path.with_suffix(""))
        ]
        for_file = next((key for key in tails if key in self._rows), None)
        for entry in entries:
            for key in (for_file, entry.id and _key(entry.id)):
                if key and key in self._rows:
                    self.unused.pop(key, None)
                    # Of several tables that name a file, the one in its own folder or above it counts.
                    _, values = max(self._rows[key], key=lambda row: (path.is_relative_to(row[0]), len(row[0].parts)))
                    for name, value in values.items():
                        setattr(entry, name, meta_values(entry.meta | value) if name == "meta" else value)
                    entry.anonymous = entry.author is None and (entry.anonymous or "author" in values)


def _key(name: str) -> str:
    return tidy(name).replace("\\", "/").removeprefix("./").casefold()


def _table_value(name: str, value: object, languages: Languages) -> object:
    if name == "lang":
        return languages.code(str(value))
    return {"author": known_author, "born": year_value, "year": year_value}.get(name, text_value)(value)
