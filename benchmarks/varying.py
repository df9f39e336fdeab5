"""Shrinks a real corpus, or grows it into one that caches and duplicate detection cannot see through."""

import json
import random
import shutil
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import TypeVar

import versestore

# With this many coined words, every copy adds about as many new word types as the real corpus has.
COINED_SHARE = 0.2

Item = TypeVar("Item")


@dataclass(frozen=True)
class Corpora:
    """The corpora under `data`, at some multiple of their size."""

    data: Path
    size: float
    scratch: Path

    def get(self, name: str) -> Path:
        source, made = self.data / name, self.scratch / f"{self.size:g}" / name
        if self.size == 1:
            return source
        if self.size > 1:
            made = made.with_suffix(".jsonl")
        if not made.exists():
            made.parent.mkdir(parents=True, exist_ok=True)
            (_grow if self.size > 1 else _shrink)(source, made, self.size)
        return made

    def as_published(self, name: str, share: float = 1) -> Path:
        """In its own format. Varied copies are bare text, so this grows no larger than the corpus."""
        return replace(self, size=min(self.size, 1) * share).get(name)


def _evenly(items: list[Item], share: float) -> list[Item]:
    count = max(1, round(len(items) * share))
    return [items[int((number + 0.5) * len(items) / count)] for number in range(count)]


def _shrink(source: Path, made: Path, share: float) -> None:
    """Keep some of a folder's files, of all sizes, or some of a JSON Lines file's records."""
    if source.is_file():
        made.write_bytes(b"".join(_evenly(source.read_bytes().splitlines(keepends=True), share)))
        return
    files = sorted((path for path in source.rglob("*") if path.is_file()), key=lambda path: (path.stat().st_size, path))
    for path in _evenly(files, share):
        copy = made / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def _grow(source: Path, made: Path, size: float) -> None:
    store = made.with_suffix(".duckdb")
    versestore.ingest(store, source, text_only=True)
    _write_varied_copies(store, made, round(size))


def _write_varied_copies(store: Path, target: Path, copies: int) -> None:
    """Write each poem again and again, keeping its rhyme words but taking the rest of each line from elsewhere."""
    poems = versestore.sql(
        store,
        """
        SELECT source_id, lang, author, work, kind,
               list(text ORDER BY line_no) AS lines, list(stanza_no ORDER BY line_no) AS stanzas
        FROM poems JOIN lines USING (poem_id) GROUP BY poem_id, source_id, lang, author, work, kind ORDER BY poem_id
        """,
    ).to_pylist()
    by_length: dict[int, list[str]] = {}
    for poem in poems:
        for line in poem["lines"]:
            by_length.setdefault(len(line) // 4, []).append(line)
    rng = random.Random(0)

    def varied(line: str) -> str:
        first, second = (rng.choice(by_length[len(line) // 4]).split() for _ in range(2))
        words = first[:2] + second[2:-1]
        if rng.random() < COINED_SHARE and words:
            words[-1] += second[0].lower()
        return " ".join([*words, line.split()[-1]])

    with target.open("w", encoding="utf-8") as file:
        for copy, poem in product(range(copies), poems):
            breaks = ["\n" * (a != b) for a, b in zip([1, *poem["stanzas"]], poem["stanzas"], strict=False)]
            lines = map(varied, poem["lines"]) if copy else poem["lines"]
            record = {name: poem[name] for name in ("lang", "author", "kind")} | {
                "id": f"{poem['source_id']}/{copy}",
                "work": poem["work"] and f"{poem['work']} {copy}",
                "text": "\n".join(gap + line for gap, line in zip(breaks, lines, strict=True)),
            }
            print(json.dumps(record, ensure_ascii=False), file=file)
