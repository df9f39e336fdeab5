"""Checks the annotation of many poems at once, and takes the checksums of its list columns."""

import zlib
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.corpus.intake.poems import ReadPoem, digest
from versestore.plugin import doubtful_lines, spells_out, tidy
from versestore.plugin.column_check import FaultyLine, check_columns
from versestore.plugin.layers import column_owners


def to_arrow(name: str, values: Sequence[Any]) -> pa.ListArray:
    """A list column with its proper type."""
    try:
        return pa.array(values, column_owners()[name].schema.field(name).type)
    except (pa.ArrowException, TypeError, OverflowError):
        if len(values) == 1:
            raise FaultyLine(0, f"has {name} of the wrong type") from None
        for row, value in enumerate(values):
            try:
                to_arrow(name, [value])
            except FaultyLine as error:
                raise FaultyLine(row, str(error)) from None
        raise


def check_annotation(lists: dict[str, pa.ListArray], others: Mapping[str, pa.Array]) -> None:
    """Raise `FaultyLine` unless the columns fit their declarations, the `text` among the others, and each other."""
    if "forms" in lists:
        _check_forms(lists, others["text"])
    columns, owners = {**others, **lists}, column_owners()
    for layer in dict.fromkeys(owners[name] for name in columns if name in owners):
        check_columns(layer, columns)


def _check_forms(columns: dict[str, pa.ListArray], lines: pa.StringArray) -> None:
    doubtful = doubtful_lines(columns["forms"], lines)
    if not len(doubtful):
        return
    # The lines were tidied, and their tokens may not have been.
    for name in columns.keys() & {"forms", "lemmas"}:
        rows = columns[name].to_pylist()
        for row in doubtful:
            rows[row] = rows[row] and [item and tidy(item) for item in rows[row]]
        columns[name] = to_arrow(name, rows)
    for row in doubtful:
        forms = columns["forms"][row].as_py()
        if None in forms or not spells_out(forms, lines[row].as_py()):
            raise FaultyLine(row, "has forms that do not spell out the line")


def record_lists(columns: Mapping[str, pa.ListArray], entries: Sequence[ReadPoem], starts: NDArray[np.int32]) -> None:
    """Add the columns to each entry's layers and digest. `starts` has each one's first row, and then the end."""
    by_poem: list[list[object]] = [[] for _ in entries]
    for name, column in sorted(columns.items()):
        layer = column_owners()[name]
        own_layer = frozenset([layer.name] if name == layer.first else [])
        filled = np.add.reduceat(np.asarray(column.is_valid()), starts[:-1]).tolist()
        for entry, parts, count, checksums in zip(entries, by_poem, filled, _checksums(column, starts), strict=True):
            if count and (entry.kind == "verse" or layer.in_prose):
                entry.layers |= own_layer
                parts += name, checksums
    for entry, parts in zip(entries, by_poem, strict=True):
        if parts:
            entry.annotation_digest = digest([entry.annotation_digest, parts])


def _checksums(column: pa.ListArray, starts: NDArray[np.int32]) -> list[tuple[int, ...]]:
    """For each poem, checksums of its lists' lengths, its items' lengths and their bytes, straight from the buffers."""
    items = column.values.cast(pa.string())
    item_starts = np.asarray(column.offsets)
    byte_starts = np.frombuffer(items.buffers()[1], np.int32)[items.offset : items.offset + len(items) + 1]
    levels: tuple[tuple[Any, Any], ...] = (
        (np.diff(item_starts).astype(np.uint8), starts),
        (np.diff(byte_starts).astype(np.uint8), item_starts[starts]),
        (items.buffers()[2] or b"", byte_starts[item_starts[starts]]),
    )
    views = [(memoryview(data), pairwise(bounds.tolist())) for data, bounds in levels]
    return list(zip(*([zlib.crc32(view[start:end]) for start, end in spans] for view, spans in views), strict=True))
