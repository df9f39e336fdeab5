"""Saves data frames as tables, so that they are read by the same rules as a CSV file."""

import csv
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.runtime.files import Frame
from versestore.runtime.spreadsheet import inert

NAME = "data frame"


def save_frame(frame: Frame, folder: Path) -> Path:
    """Write a frame into a new folder. The file has one name always, by which its poems are recognised again."""
    columns = _columns(frame)
    if any(isinstance(value, Mapping) for value in columns.get("meta", ())):
        maps = [value if isinstance(value, Mapping) else {} for value in columns.pop("meta")]
        columns = {key: [one.get(key) for one in maps] for key in {key: None for one in maps for key in one}} | columns
    folder.mkdir()
    with (path := folder / f"{NAME}.csv").open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = (map(_cell, row) for row in (columns, *zip(*columns.values(), strict=True)))
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return path


def _columns(frame: Any) -> dict[str, list[Any]]:
    if not hasattr(frame, "reset_index"):
        table = pa.table(frame)
        return {name: table[name].to_pylist(maps_as_pydicts="lossy") for name in table.column_names}
    # pandas allows numbers and text in one column, which Arrow refuses.
    frame = frame.reset_index([name for name in frame.index.names if name is not None and name not in frame])
    return {str(name): column.astype(object).where(column.notna(), None).tolist() for name, column in frame.items()}


def _cell(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return inert("\n".join("" if line is None else str(line) for line in value))
    if isinstance(value, float):
        return None if value != value else int(value) if value.is_integer() else value
    return inert(value)
