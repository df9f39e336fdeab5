"""Keeps the lines of poems that were read in Arrow files until they are written, so that memory stays bounded."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from versestore.corpus.intake.lists import check_annotation, record_lists, to_arrow
from versestore.corpus.intake.poems import MARKS, ReadPoem, poem_name
from versestore.plugin.column_check import FaultyLine
from versestore.plugin.layers import LAYERS
from versestore.runtime.batches import LINE_SCHEMA
from versestore.runtime.errors import VersestoreError

PART_LINES = 30_000
MOST_CHUNKS = 50


class SpoolFull(VersestoreError):
    """No fault of the file being read, so it stops the whole ingest."""


class Rows:
    """The columns of some poems, as Python lists."""

    def __init__(self, first_number: int = 1) -> None:
        """`first_number` is the first poem's place in its file."""
        self._first_number = first_number
        self.entries: list[ReadPoem] = []
        self.count = 0
        self._columns: dict[str, list[Any]] = {}

    def add(self, entry: ReadPoem, columns: Mapping[str, Sequence[Any]]) -> None:
        self._extend([entry], columns, entry.line_count)

    @classmethod
    def joined(cls, several: Iterable[Self]) -> Self:
        whole = cls()
        for rows in several:
            whole._extend(rows.entries, rows._columns, rows.count)
        return whole

    def _extend(self, entries: Sequence[ReadPoem], columns: Mapping[str, Sequence[Any]], count: int) -> None:
        for name, values in columns.items():
            self._padded(name).extend(values)
        self.entries += entries
        self.count += count

    def _padded(self, name: str) -> list[Any]:
        column = self._columns.setdefault(name, [])
        column += [None] * (self.count - len(column))
        return column

    def table(self, given: Mapping[str, pa.ListArray]) -> pa.Table:
        """The checked columns, with those `given` in bulk."""
        types = pa.unify_schemas([LINE_SCHEMA, MARKS, *(layer.schema for layer in LAYERS.values())])
        list_types = {column.name: column.type for column in types if pa.types.is_list(column.type)}
        columns = {
            name: pa.array(self._padded(name), types.field(name).type)
            for name in self._columns
            if name not in list_types
        }
        if any(name not in list_types or len(column) != self.count for name, column in given.items()):
            raise VersestoreError("its reader gave columns that do not have a list for each line")
        starts = np.cumsum([0, *(entry.line_count for entry in self.entries)], dtype=np.int32)
        try:
            lists = {name: to_arrow(name, self._padded(name)) for name in self._columns if name in list_types}
            lists |= {name: column.cast(list_types[name]) for name, column in given.items()}
            check_annotation(lists, columns)
        except FaultyLine as error:
            at = int(np.searchsorted(starts, error.row, "right")) - 1
            poem = poem_name(self.entries[at], self._first_number + at)
            raise VersestoreError(f"{poem}: its line {error.row - starts[at] + 1} {error}") from None
        record_lists(lists, self.entries, starts)
        return pa.table(columns | lists)


class Parts:
    """Gathers tables, and writes them out now and then."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._start()

    def _start(self) -> None:
        self._path, self._rows = str(self._folder / uuid.uuid4().hex), 0
        self._tables: list[pa.Table] = []

    def add(self, entries: Sequence[ReadPoem], table: pa.Table) -> None:
        for entry in entries:
            entry.part, entry.start = self._path, self._rows
            self._rows += entry.line_count
        self._tables.append(table)
        if self._rows >= PART_LINES:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            table = pa.concat_tables(self._tables, promote_options="default")
            if len(self._tables) > MOST_CHUNKS:
                table = table.combine_chunks()
            try:
                with pa.ipc.new_stream(self._path, table.schema) as writer:
                    writer.write_table(table)
            except OSError as error:
                raise SpoolFull(f"Cannot write to the temporary folder {self._folder.parent}: {error}") from None
            self._start()


def read_part(path: str) -> pa.Table:
    return pa.ipc.open_stream(pa.memory_map(path)).read_all()
