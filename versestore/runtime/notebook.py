"""Shows results, poems and plots in a notebook."""

from __future__ import annotations

import sys
from base64 import b64encode
from html import escape
from itertools import groupby
from typing import TYPE_CHECKING, Any

from versestore.runtime.spreadsheet import cell_text

if TYPE_CHECKING:
    import pyarrow as pa

MOST_ROWS = 60
MOST_COLUMNS = 30
MOST_CHARACTERS = 300
MOST_POEM_LINES = 2000
POEM_NAME = b"versestore.poem"
"""The key under which the table of one poem's lines holds its name."""


def page(*parts: pa.Table | str) -> str:
    """Tables, SVG plots and captions as HTML, one under another."""
    shown = (_text(part) if isinstance(part, str) else _poem(part) or _table(part) for part in parts)
    # Jupyter would take what lies between two dollar signs for mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(shown)}</div>'


def show_tables() -> None:
    """Have a running notebook show Arrow tables, which most calls return and which cannot show themselves."""
    if shell := getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)():
        formatter = shell.display_formatter.formatters["text/html"]
        if "pyarrow.lib.Table" not in formatter:
            formatter.for_type_by_name("pyarrow.lib", "Table", page)


def _text(text: str) -> str:
    if text.startswith("<svg"):
        data = b64encode(text.encode()).decode()
        return f'<img alt="A plot" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'
    return f"<p>{escape(text)}</p>"


def _cell(value: Any, tag: str = "td", *, right: bool = False, style: str = "") -> str:
    text = cell_text(value)
    text = text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"
    return f'<{tag} style="text-align:{"right" if right else "left"};{style}">{escape(text)}</{tag}>'


def _table(table: pa.Table) -> str:
    columns = [column[:MOST_ROWS].to_pylist(maps_as_pydicts="lossy") for column in table.columns[:MOST_COLUMNS]]
    numeric = [any(type(value) in (int, float) for value in column) for column in columns]

    def row(values: Any, tag: str) -> str:
        return f"<tr>{''.join(_cell(x, tag, right=right) for x, right in zip(values, numeric, strict=False))}</tr>"

    body = "".join(row(values, "td") for values in zip(*columns, strict=True))
    cut = table.num_rows > MOST_ROWS or table.num_columns > MOST_COLUMNS
    size = f"<p>Part of {table.num_rows:,} rows and {table.num_columns:,} columns.</p>" if cut else ""
    return f"<table><thead>{row(table.column_names, 'th')}</thead><tbody>{body}</tbody></table>{size}"


def _poem(table: pa.Table) -> str | None:
    """The table of `show`, set as verse with its annotation beside it."""
    name = (table.schema.metadata or {}).get(POEM_NAME)
    if name is None or not {"stanza_no", "line_no", "text"} <= set(table.column_names):
        return None
    filled = [column for column in table.column_names if table[column].null_count < table.num_rows]
    beside = [column for column in filled if column not in ("stanza_no", "line_no", "text")]
    rows = [f"<tr><th></th>{''.join(_cell(x, 'th') for x in (name.decode(), *beside))}</tr>"]
    for _, stanza in groupby(table[:MOST_POEM_LINES].to_pylist(), lambda line: line["stanza_no"]):
        for at, line in enumerate(stanza):
            space = f"padding:{0.1 if at else 0.9}em 0.6em 0.1em;"
            cells = [
                _cell(line["line_no"], right=True, style=f"{space}opacity:0.6"),
                f'<td style="text-align:left;{space}font:1.15em serif">{escape(line["text"])}</td>',
                *(_cell(line[column], style=f"{space}font-family:monospace") for column in beside),
            ]
            rows.append(f'<tr style="background:none">{"".join(cells)}</tr>')
    size = f"<p>The first {MOST_POEM_LINES:,} of {table.num_rows:,} lines.</p>" * (table.num_rows > MOST_POEM_LINES)
    return f"<table>{''.join(rows)}</table>{size}"
