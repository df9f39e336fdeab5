"""The cells of a spreadsheet as text, for the readers and for lists of pronunciations."""

import io
import warnings
from collections.abc import Iterator
from itertools import chain

from versestore.plugin import Source, VersestoreError, open_archive

Sheet = Iterator[list[str]]


def visible_sheets(source: Source) -> Iterator[Sheet]:
    """Those of an Excel workbook. The hidden ones are set aside."""
    import openpyxl

    file = io.BytesIO(source.data())
    with open_archive(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise VersestoreError("it is not an Excel workbook")
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs write wrong ones
        rows = ([cell_text(value) for value in row] for row in sheet.iter_rows(values_only=True))
        if sheet.sheet_state == "visible":
            yield rows
        else:
            source.set_aside(" ".join(chain.from_iterable(rows)), "hidden sheet")


def cell_text(value: object) -> str:
    """A data frame writes the integer 7 as 7.0 once its column has a gap."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):  # some programs write Parquet's text with no mark that it is text
        return value.decode()
    if isinstance(value, list):  # of lines, or of stanzas
        return ("\n\n" if any(isinstance(item, list) for item in value) else "\n").join(map(cell_text, value))
    return "" if value is None else str(value).replace("_x000D_", "\r")
