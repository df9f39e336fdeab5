"""Writes and reads sheets as CSV or xlsx, in forms that a spreadsheet program cannot spoil."""

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from charset_normalizer import from_bytes

from versestore.annotation.corrections.notation import hint
from versestore.audit.entries import Entry
from versestore.runtime.errors import VersestoreError
from versestore.runtime.spreadsheet import inert

# `item` comes first, where a reader that keeps the byte order mark does no harm to the columns that scripts use.
COLUMNS = (
    *("item", "source_id", "line_no", "layer", "text", "word", "context"),
    *("value", "verdict", "correction", "note", "reviewer", "audit"),
)
REVIEW = "review"
"""The column that the review page adds, to say which review a download is of and when that last changed."""
WIDTHS = dict(zip(COLUMNS, (6, 14, 7, 8, 48, 14, 60, 18, 9, 18, 20, 12, 17), strict=True))
TO_FILL = ("verdict", "correction", "note", "reviewer")
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1250", "cp1251"]
LARGEST_BYTES = 100_000_000
MOST_ROWS_ABOVE_HEADER = 20


@dataclass(frozen=True)
class Row:
    """A row below the header. Columns that the sheet lacks read as empty."""

    number: int
    """Its number as a spreadsheet shows it."""
    cells: dict[str, str]
    numeric: frozenset[str] = frozenset()
    """The columns that an xlsx file holds as numbers or dates."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    @property
    def stamp(self) -> str:
        """What the review page wrote. A column of that name which a person added is no concern of ours."""
        return self[REVIEW] if re.match(r"\w+@\d", self[REVIEW]) else ""

    @property
    def verdict(self) -> str:
        return unicodedata.normalize("NFKC", self["verdict"]).lower().rstrip(".!")


def csv_cells(entry: Entry) -> list[str]:
    """A row's cells, with an apostrophe before whatever a spreadsheet would take for a formula or strip of zeros."""
    row = dict.fromkeys(COLUMNS, "") | entry.row
    guarded = entry.audit.field.notation == "digits" and row["value"].isdigit()
    return [f"'{row[name]}" if guarded and name == "value" else inert(row[name]) for name in COLUMNS]


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if inert(cell[1:]) == cell else cell


def write_csv(path: Path, entries: Sequence[Entry]) -> None:
    # Excel reads UTF-8 only after a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *map(csv_cells, entries)])


def write_xlsx(path: Path, entries: Sequence[Entry]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "audit", "A2"
    shade, wrapped = PatternFill("solid", fgColor="FFF8DC"), Alignment(wrap_text=True, vertical="top")
    for column, name in enumerate(COLUMNS, 1):
        sheet.column_dimensions[get_column_letter(column)].width = WIDTHS[name]
        sheet.cell(1, column, name).font = Font(bold=True)
        for number, entry in enumerate(entries, 2):
            cell = sheet.cell(number, column, ILLEGAL_CHARACTERS_RE.sub("\ufffd", entry.row.get(name, "")) or None)
            # Text format keeps the zeros of what is typed later, too.
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
            if name in TO_FILL:
                cell.fill = shade
    verdicts, letter = (
        DataValidation("list", '"ok,wrong"', allowBlank=True),
        get_column_letter(COLUMNS.index("verdict") + 1),
    )
    verdicts.add(f"{letter}2:{letter}{len(entries) + 1}")
    sheet.add_data_validation(verdicts)
    guide = book.create_sheet("how to fill it")
    guide.append(["verdict", "ok or wrong. A row left blank counts as not reviewed."])
    guide.append(["correction", "For a wrong value, the right one, written as below."])
    for field in dict.fromkeys(entry.audit.field for entry in entries):
        guide.append([field.name, "Write " + ILLEGAL_CHARACTERS_RE.sub(" ", hint(field))])
    guide.column_dimensions["A"].width, guide.column_dimensions["B"].width = 12, 110
    book.save(path)


def read_sheet(path: Path) -> tuple[list[Row], bool]:
    """A sheet's rows, and whether it was saved in an encoding that holds every letter."""
    if not path.is_file():
        raise VersestoreError(f"There is no sheet at {path}.")
    if path.stat().st_size > LARGEST_BYTES:
        raise VersestoreError(f"{path} is no audit sheet: it has more than {LARGEST_BYTES // 10**6} MB.")
    data = path.read_bytes()
    if path.suffix.lower() == ".html":
        raise VersestoreError(f"{path} is the review page. Press D on it to download the filled sheet, and give that.")
    if data.startswith(b"PK"):
        grids, unicode = _xlsx_grids(path, data), True
    elif readings := from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False):
        decoded = next((found for found in readings if "utf_8" in found.could_be_from_charset), readings[0])
        grids, unicode = _csv_grids(path, str(decoded)), any("utf" in name for name in decoded.could_be_from_charset)
    else:
        raise VersestoreError(f"{path} is neither CSV nor xlsx. Save the sheet in one of those formats.")
    for grid in grids:
        for top, cells in enumerate(grid[:MOST_ROWS_ABOVE_HEADER], 1):
            # Only plain letters count: a program that missed the byte order mark leaves it in the first name.
            header = ["_".join(re.findall("[a-z0-9]+", _text(cell).lower())) for cell in cells]
            if "verdict" in header and {"item", "line_no"} & set(header):
                return _rows(path, header, grid, top), unicode
    raise VersestoreError(f"{path} is no audit sheet: it has no header with the columns line_no and verdict.")


def _rows(path: Path, header: list[str], grid: Sequence[Sequence[object]], top: int) -> list[Row]:
    if twice := [name for name in COLUMNS if header.count(name) > 1]:
        raise VersestoreError(f"{path} has two columns called {twice[0]}. Rename one, or give each reviewer a sheet.")
    rows = []
    for number, cells in enumerate(grid[top:], top + 1):
        named = {name: cell for name, cell in zip(header, cells, strict=False) if name in (*COLUMNS, REVIEW)}
        numeric = frozenset(name for name, cell in named.items() if not isinstance(cell, str | None))
        row = Row(number, {name: unguarded(_text(cell)) for name, cell in named.items()}, numeric)
        if any(row.cells.values()) and row.verdict != "verdict":
            rows.append(row)
    return rows


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip().strip("\ufeff\u200b")


def _csv_grids(path: Path, text: str) -> list[Sequence[Sequence[object]]]:
    """The text as split by each delimiter that spreadsheets save with. The one that shows a header is right."""
    try:
        return [
            list(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)) for mark in ",;\t|"
        ]
    except csv.Error as error:
        raise VersestoreError(f"Cannot read {path} as CSV: {error}.") from None


def _xlsx_grids(path: Path, data: bytes) -> list[Sequence[Sequence[object]]]:
    from openpyxl import load_workbook

    try:
        return [list(sheet.values) for sheet in load_workbook(io.BytesIO(data), data_only=True).worksheets]
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise VersestoreError(f"Cannot read {path} as an xlsx workbook. Save the sheet as .xlsx or .csv.") from None
