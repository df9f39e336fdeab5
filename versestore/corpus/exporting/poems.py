"""Reads poems out of a store for export, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from versestore.batches import cut
from versestore.progress import progress
from versestore.store import Store
from versestore.store.results import among, layers_of, read_lines

BATCH_LINES = 60_000

METADATA = "source_id, corpus, lang, author, born, title, work, year, kind"


@dataclass
class StoredPoem:
    """A poem as the views show it, with edits and corrections."""

    poem_id: int
    about: dict[str, Any]
    """The columns of `METADATA`, and `duplicate`, true if its source marked it as a reprint."""
    lines: Sequence[str]
    stanza_nos: Sequence[int]
    layers: list[str]
    annotation: dict[str, Sequence[Any]]
    """The columns of its layers, each with a value for every line."""

    def opens_stanza(self, at: int) -> bool:
        return at == 0 or self.stanza_nos[at] != self.stanza_nos[at - 1]

    def line_values(self) -> Iterator[dict[str, Any]]:
        """The annotation of each line."""
        for at in range(len(self.lines)):
            yield {name: values[at] for name, values in self.annotation.items()}


def line_batches(store: Store, condition: str, layers: Sequence[str]) -> Iterator[tuple[str, pa.Table]]:
    """A SQL condition for each batch's poems, and their lines with these layers."""
    sizes = store.rows(f"SELECT poem_id, line_count FROM poems WHERE {condition} ORDER BY poem_id")
    with progress("Exporting", sum(count for _, count in sizes)) as advance:
        for batch in cut(sizes, BATCH_LINES):
            poem_ids = [poem_id for poem_id, _ in batch]
            lines = read_lines(store, poem_ids, layers)
            yield among(poem_ids), lines
            advance(len(lines))


def stored_poems(store: Store, condition: str, layers: Sequence[str]) -> Iterator[StoredPoem]:
    """The poems that meet a condition, in order, with those of these layers that each has."""
    declared = layers_of(store)
    for these, lines in line_batches(store, condition, layers):
        with store.registered(exported_lines=lines):  # DuckDB makes Python lists several times faster than Arrow
            columns = dict(zip(lines.column_names, zip(*store.rows("FROM exported_lines"), strict=True), strict=True))
        held = dict(store.rows(f"SELECT poem_id, list(layer) FROM _results WHERE active AND {these} GROUP BY ALL"))
        start = 0
        for poem_id, count, *values in store.rows(f"""
            SELECT poem_id, line_count, {METADATA}, is_duplicate AND marked_duplicate
            FROM poems JOIN (SELECT poem_id, marked_duplicate FROM _poems) USING (poem_id)
            WHERE {these} ORDER BY poem_id
        """):
            rows, start = slice(start, start + count), start + count
            own = [name for name in layers if name in held.get(poem_id, ())]
            yield StoredPoem(
                poem_id,
                dict(zip([*METADATA.split(", "), "duplicate"], values, strict=True)),
                columns["text"][rows],
                columns["stanza_no"][rows],
                own,
                {column: columns[column][rows] for name in own for column in declared[name].columns},
            )


def spaces_after(text: str, forms: Sequence[str]) -> list[bool]:
    """For each token, whether a space or the end of the line follows it."""
    spaced, end = [], 0
    for form in forms:
        end = text.find(form, end) + len(form)
        spaced.append(text[end : end + 1] in " ")
    return spaced
