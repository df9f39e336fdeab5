"""Keeps text as text when a spreadsheet program opens a CSV file."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

# A lone sign and a plain number are harmless, and programs that read the file want them unchanged.
_FORMULA = re.compile(r"(?![-+]\d+(?:\.\d+)?$)\s*[-+=@].", re.DOTALL)


def inert(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue()


def cell_text(value: object) -> str:
    """A value as a table shows it to a person."""
    if value is None:
        return ""
    if isinstance(value, dict):
        value = [f"{key}={cell_text(item)}" for key, item in value.items()]
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    return ", ".join(map(cell_text, value)) if isinstance(value, list) else str(value)
