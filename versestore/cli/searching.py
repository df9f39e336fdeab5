"""Commands for the other evidence that scholars cite: concordances, parallels and dates."""

import logging
import shutil
from itertools import zip_longest
from textwrap import wrap
from typing import Any

import typer

from versestore.cli.analyses import Save, analyse, grouped, named_table
from versestore.cli.options import CsvOutOption, Format, FormatOption, PlotOption, StoreArgument, TableOption
from versestore.cli.output import csv_path, emit, emit_rows, printable, rows_of, save_csv
from versestore.studies.settings import USUAL_HITS, Date, Parallels, Search

app = typer.Typer()
log = logging.getLogger(__name__)

NAME_WIDTH = 24


@app.command()
@grouped
def search(
    store: StoreArgument,
    settings: Search,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Find a word or a phrase in any spelling, with its context or its rates.

    A query may have `lov*`, `day|night`, `*` for any word, `...` for a gap, `lemma:go`, `tag:ADJ`, `rhyme:light`,
    `stress:1001*` and `metre:I5`. A `+` joins tests of one word: `light+tag:ADJ`.
    """
    out = csv_path(out)
    in_context = format == Format.table and not (settings.by or out)
    shortened = in_context and not settings.top
    # A study has all the hits.
    found = settings.run(store, top=USUAL_HITS) if shortened and not save else analyse(settings, store, save)
    if shortened and len(found) > USUAL_HITS:
        log.info("These are the first %d; --top sets how many.", USUAL_HITS)
        found = found[:USUAL_HITS]
    if out:
        save_csv(out, found.column_names, rows_of(found))
    elif not in_context:
        emit(found, format)
    elif rows := found.to_pylist():
        emit_rows(["poem", "line", "context"], _aligned(rows, whole=settings.context > 0), format)


@app.command()
@grouped
def parallels(
    store: StoreArgument,
    settings: Parallels,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """List the passages that some poems share with others, best first, with the shared words marked."""
    out = csv_path(out)
    found = analyse(settings, store, save)
    if not len(found):
        log.info("They share no passage.")
    if out:
        save_csv(out, found.column_names, rows_of(found))
    elif format != Format.table:
        emit(found, format)
    else:
        _side_by_side(found.to_pylist())


def _side_by_side(passages: list[dict[str, Any]]) -> None:
    width = max((shutil.get_terminal_size((140, 0)).columns - 7) // 2, 20)
    for rank, row in enumerate(passages, 1):
        sides = zip_longest(*(_column(row, side, width) for side in ("", "other_")), fillvalue="")
        lines = [f"{rank}. Score {row['score']:.1f}: {row['shares']}", *(f"   {a:{width}} | {b}" for a, b in sides), ""]
        typer.echo(printable("\n".join(lines)).encode())


def _column(row: dict[str, Any], side: str, width: int) -> list[str]:
    author, name, first, last, text = (row[side + key] for key in ("author", "name", "first_line", "last_line", "text"))
    place = ", ".join(filter(None, [author, name, f"{first}–{last}" if last > first else str(first)]))
    return [part for line in (place, *text.split(" / ")) for part in wrap(line, width, subsequent_indent="  ")]


@app.command()
@grouped
def date(
    store: StoreArgument,
    settings: Date,
    table: TableOption = None,
    plot: PlotOption = None,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Estimate when works were written, from the dated ones. Tables: dates, checks, features, left_out."""
    out = csv_path(out)
    outcome = analyse(settings, store, save, plot)
    shown = named_table(outcome, table)
    if out:
        save_csv(out, shown.column_names, rows_of(shown))
    elif table or format != Format.table:
        emit(shown, format)
    elif not len(shown):
        emit(outcome.tables["checks"], format)
    else:
        emit(shown, format, [name for name in shown.column_names if name not in ("author", "learnt_from")])
        if len(moved := outcome.tables["features"]) and len(shown) == 1:
            print()
            emit(moved.drop_columns(["name", "family", "feature"]), format)
        elif len(moved):
            log.info("--table features lists what moved each date.")


def _aligned(hits: list[dict[str, Any]], *, whole: bool) -> list[tuple[str, int, str]]:
    """The matches one under another, with as much context as fits."""
    names = [_head(" ".join(hit["name"].split()), NAME_WIDTH) for hit in hits]
    if whole:
        return [(name, x["line_no"], "{left}*{match}*{right}".format(**x)) for name, x in zip(names, hits, strict=True)]
    room = max(shutil.get_terminal_size((140, 0)).columns - max(map(len, names)) - 16, 40)
    before = min(max(len(hit["left"]) for hit in hits), 2 * room // 5)
    rows = []
    for name, hit in zip(names, hits, strict=True):
        left = _head(hit["left"][::-1], before)[::-1].rjust(before)
        right = _head(hit["right"], max(room - before - len(hit["match"]), 10))
        rows.append((name, hit["line_no"], f"{left}*{hit['match']}*{right}"))
    return rows


def _head(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
