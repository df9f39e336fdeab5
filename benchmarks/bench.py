"""Runs one release's commands for the jobs, and keeps the stores that they share."""

import json
import shlex
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measuring import Failed, Measure, measure
from varying import Corpora

CORPORA = {
    "de": "corpora/dlk",
    "cs": "corpora/ccv",
    "fr": "corpora/french-verse.jsonl",
    "it": "corpora/italian-verse.jsonl",
    "ru": "corpora/russian-verse.jsonl",
    "es": "corpora/sonetos",
    "en": "corpora/english-verse.jsonl",
}
TASK = ("attribution/cs/known.jsonl", "attribution/cs/unknown.jsonl")
LYRIC_TASK = ("attribution/en-lyric/known.jsonl", "attribution/en-lyric/unknown.jsonl")
KINSMEN, NOVELS = "corpora/two-noble-kinsmen.jsonl", "corpora/english-novels"


@dataclass(frozen=True)
class Row:
    name: str
    measure: Measure | None
    note: str = ""


@dataclass
class Bench:
    """One versestore command, with a folder for its stores."""

    command: Sequence[str]
    corpora: Corpora
    folder: Path
    _annotated: dict[str, Measure] = field(default_factory=dict)

    def run(self, *words: object) -> Measure:
        self.folder.mkdir(exist_ok=True)
        return measure([*self.command, *map(str, words)], self.folder)

    def row(self, name: str, *words: object) -> Row:
        try:
            return Row(name, self.run(*words))
        except Failed as error:
            return Row(name, None, str(error))

    def rows(self, store: Path, lines: str, about: str) -> Iterator[Row]:
        """Time the command on each line. STORE stands for the store."""
        for line in map(str.strip, lines.strip().splitlines()):
            words = [store if word == "STORE" else word for word in shlex.split(line)]
            yield self.row(f"`{line.replace(' STORE', '')}`, {about}", *words)

    def sql(self, store: Path, query: str) -> list[dict[str, Any]]:
        return json.loads(self.run("sql", store, query, "--format", "json").output)

    def annotated(self, name: str, sources: Sequence[str], *options: str) -> tuple[Path, Measure]:
        """A store that jobs share and leave as it is, and what annotating it took."""
        store = self.folder / f"{name}.duckdb"
        if name not in self._annotated:
            self.run("ingest", store, *map(self.corpora.get, sources), "--text-only", *options)
            self._annotated[name] = self.run("annotate", store)
        return store, self._annotated[name]

    def corpus(self, lang: str) -> tuple[Path, Measure]:
        return self.annotated(lang, [CORPORA[lang]], "--lang", lang)

    def task(self) -> Path:
        return self.annotated("task", TASK)[0]

    def copy(self, store: Path) -> Path:
        return Path(shutil.copy(store, self.folder / "copy.duckdb"))
