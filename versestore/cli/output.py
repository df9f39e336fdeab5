"""Prints results on standard output, or saves them for a spreadsheet."""

from __future__ import annotations

import logging
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from versestore.cli.options import Format
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import check_output, replacing
from versestore.runtime.spreadsheet import as_csv, cell_text

if TYPE_CHECKING:
    import pyarrow as pa

# Laying out boxes takes a millisecond a row, and nobody reads more rows than this as a picture.
MOST_BOXED_ROWS = 200

# What fits a terminal. CSV and JSON have every column.
VERDICT_COLUMNS = ["source_id", "lines", "author", "probability", "log10_lr", "verdict", "agree", "note"]
LENGTH_COLUMNS = [
    "lines",
    "passages",
    "accuracy",
    "low",
    "high",
    "versification",
    "vocabulary",
    "share_attributed",
    "strangers_attributed",
]
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Text with no character that a terminal would obey."""
    return _CONTROL.sub("\ufffd", text)


def emit(table: pa.Table, format: Format, narrowed: Sequence[str] | None = None) -> None:
    """Print an Arrow table. As JSON, it is an array of row objects.

    For a person to read, it has only the `narrowed` columns, and no empty ones.
    """
    if format == Format.table:
        table = table.select([name for name in narrowed if name in table.column_names]) if narrowed else table
        filled = [at for at, column in enumerate(table.columns) if column.null_count < len(table)]
        table = table.select(filled) if filled else table
    emit_rows(table.column_names, rows_of(table), format)


def rows_of(table: pa.Table) -> list[tuple[Any, ...]]:
    return list(zip(*(column.to_pylist(maps_as_pydicts="lossy") for column in table.columns), strict=True))


def csv_path(path: Path | None) -> Path | None:
    """Refuse a bad path for `save_csv` before the work."""
    if path and path.suffix.lower() != ".csv":
        raise VersestoreError(f"Cannot write a table to {path}. End its name in .csv.")
    return path and check_output(path)


def save_csv(path: Path, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    # Without a byte order mark, Excel reads the file in the system's code page.
    with replacing(path) as scratch:
        scratch.write_bytes(as_csv([names, *rows]).encode("utf-8-sig"))
    logging.getLogger(__name__).info("Rows written to %s: %s.", path, f"{len(rows):,}")


def emit_object(result: Mapping[str, Any], table: pa.Table, format: Format) -> None:
    """Print `result` as one JSON object, or `table` in the other formats."""
    if format == Format.json:
        _emit_json(result)
    else:
        emit(table, format)


def emit_rows(names: Sequence[str], rows: Sequence[Sequence[Any]], format: Format) -> None:
    """Print rows of plain values."""
    if format == Format.json:
        _emit_json([dict(zip(names, row, strict=True)) for row in rows])
    elif format == Format.csv:
        _write(as_csv([names, *rows]).encode())
    else:
        _emit_table(names, rows)


def _write(data: bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _plain(value: Any) -> Any:
    if hasattr(value, "to_pylist"):
        return value.to_pylist()
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _emit_json(result: Any) -> None:
    import msgspec

    _write(msgspec.json.Encoder(enc_hook=_plain, decimal_format="number").encode(result) + b"\n")


def _emit_table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [[printable(cell_text(value)) for value in row] for row in (names, *rows)]
    numeric = [any(type(row[column]) in (int, float) for row in rows[:100]) for column in range(len(names))]
    if sys.stdout.isatty() and len(rows) <= MOST_BOXED_ROWS:
        from rich import box
        from rich.console import Console
        from rich.table import Table

        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for name, right in zip(cells[0], numeric, strict=True):
            table.add_column(name, justify="right" if right else "left", overflow="fold")
        for row in cells[1:]:
            table.add_row(*row)
        Console(markup=False, emoji=False, highlight=False).print(table)
        return
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    layout = "  ".join(f"{{:{'>' if right else '<'}{width}}}" for right, width in zip(numeric, widths, strict=True))
    _write("".join(layout.format(*row).rstrip() + "\n" for row in cells).encode())
