"""Commands for the other evidence that scholars cite: concordances, parallels and dates."""

import logging
import shutil
from enum import StrEnum
from functools import partial
from itertools import zip_longest
from textwrap import wrap
from typing import Annotated, Any

import typer

import versestore
from versestore.cli.analyses import drawn, named_table, savable
from versestore.cli.options import (
    CsvOutOption,
    Format,
    FormatOption,
    PlotOption,
    RequiredWhereOption,
    StoreArgument,
    TableOption,
    WhereOption,
)
from versestore.cli.output import csv_path, emit, emit_rows, printable, rows_of, save_csv

app = typer.Typer()
log = logging.getLogger(__name__)

USUAL_HITS = 200
NAME_WIDTH = 24


class Order(StrEnum):
    text = "text"
    year = "year"
    match = "match"
    left = "left"
    right = "right"


@app.command()
@savable("search")
def search(
    store: StoreArgument,
    query: Annotated[str, typer.Argument(help="A word or a phrase, in quotation marks if it has spaces or signs.")],
    where: WhereOption = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Give rates by author, work, year, decade or speaker, or count each match."),
    ] = None,
    context: Annotated[int, typer.Option(min=0, max=100, help="Lines to add on either side of a hit.")] = 0,
    sort: Annotated[
        Order, typer.Option(help="The order of the hits. left and right go by their neighbours.")
    ] = Order.text,
    top: Annotated[
        int | None, typer.Option(min=1, help=f"Rows to print. By default all, but {USUAL_HITS} hits in a table.")
    ] = None,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
) -> object:
    """Find a word or a phrase in any spelling, with its context or its rates.

    A query may have `lov*`, `day|night`, `*` for any word, `...` for a gap, `lemma:go`, `tag:ADJ`, `rhyme:light`,
    `stress:1001*` and `metre:I5`. A `+` joins tests of one word: `light+tag:ADJ`.
    """
    out = csv_path(out)
    in_context = format == Format.table and not (by or out)
    find = partial(versestore.search, store, query, where=where, by=by, context=context, sort=sort.value, top=top)
    found = find(top=USUAL_HITS) if (cut := in_context and not top) else find()
    if out:
        save_csv(out, found.column_names, rows_of(found))
    elif not in_context:
        emit(found, format)
    elif rows := found.to_pylist():
        emit_rows(["poem", "line", "context"], _aligned(rows, whole=context > 0), format)
    return find if cut and len(found) == USUAL_HITS else found


@app.command()
@savable("parallels")
def parallels(
    store: StoreArgument,
    where: RequiredWhereOption,
    against: Annotated[
        str | None,
        typer.Option(metavar="CONDITION", help="Compare them with these poems. By default, with all others."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Passages to print.")] = 20,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
) -> object:
    """List the passages that some poems share with others, best first, with the shared words marked."""
    out = csv_path(out)
    found = versestore.parallels(store, where, against, top=top)
    if not len(found):
        log.info("They share no passage.")
    if out:
        save_csv(out, found.column_names, rows_of(found))
    elif format != Format.table:
        emit(found, format)
    else:
        _side_by_side(found.to_pylist())
    return found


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
@savable("date")
def date(
    store: StoreArgument,
    by: Annotated[str, typer.Option(metavar="KEY", help="Date each work, poem, act or the like as one text.")] = "work",
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Date these poems, in place of those with no year.")
    ] = None,
    against: Annotated[str | None, typer.Option(metavar="CONDITION", help="Learn only from these dated poems.")] = None,
    features: Annotated[
        str | None, typer.Option(metavar="LIST", help="What to count. By default, words, grammar, verse and stops.")
    ] = None,
    table: TableOption = None,
    plot: PlotOption = None,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
) -> object:
    """Estimate when works were written, from the dated ones. Tables: dates, checks, features, left_out."""
    out = csv_path(out)
    outcome = drawn(
        lambda: versestore.date(store, by=by, where=where, against=against, features=features), plot, [store]
    )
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
    return outcome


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
