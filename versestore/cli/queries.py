"""Commands that look into a store."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import Save, analyse, grouped
from versestore.cli.options import CsvOutOption, Format, FormatOption, PageOutOption, PoemArgument, StoreArgument
from versestore.cli.output import csv_path, emit, emit_rows, save_csv
from versestore.studies.settings import Describe

app = typer.Typer()


@app.command()
def info(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """Say what a store holds, and where its annotation comes from."""
    emit(versestore.info(store), format)


@app.command()
def show(
    store: StoreArgument,
    poem: PoemArgument,
    syllables: Annotated[bool, typer.Option("--syllables", help="Print a row for each syllable.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Print a poem with its stress, metre and rhyme letters."""
    emit(versestore.show(store, poem, syllables=syllables), format)


@app.command()
@grouped
def describe(
    store: StoreArgument,
    settings: Describe,
    out: PageOutOption = Path("corpus.html"),
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Write a page about a corpus: its metres, forms, rhythm, rhymes and change over time."""
    emit(analyse(settings, store, save, out=out), format)


@app.command()
def sql(
    store: StoreArgument,
    query: Annotated[str, typer.Argument(help="A query in DuckDB's SQL.")],
    write: Annotated[bool, typer.Option("--write", help="Allow statements that change the store.")] = False,
    out: CsvOutOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Run a SQL query on a store."""
    from versestore.queries import executing

    out = csv_path(out)
    # Plain rows: loading Arrow would take longer than most queries.
    with executing(store, query, write=write) as result:
        names, rows = result.columns, result.fetchall()
    if out:
        save_csv(out, names, rows)
    else:
        emit_rows(names, rows, format)
