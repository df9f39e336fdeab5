"""Commands that bring text in and take it out."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import grouped
from versestore.cli.options import (
    DryRunOption,
    Format,
    FormatOption,
    JobsOption,
    PathsArgument,
    ReadingOptions,
    StoreArgument,
)
from versestore.cli.output import emit, emit_rows
from versestore.studies.options import WhereOption

app = typer.Typer()

# What fits a terminal. CSV and JSON have every column.
_POEM_COLUMNS = ["action", "source_id", "lang", "author", "title", "year", "kind", "line_count", "first_line", "layers"]


@app.command()
@grouped
def ingest(
    store: StoreArgument,
    paths: PathsArgument,
    reading: ReadingOptions,
    follow: Annotated[
        bool, typer.Option("--follow", help="Shelve the poems that these paths no longer hold, as run does.")
    ] = False,
    jobs: JobsOption = None,
    dry_run: DryRunOption = False,
    stretches: Annotated[
        bool, typer.Option("--stretches", help="List the files' text with each stretch's role, and change nothing.")
    ] = False,
    set_aside: Annotated[
        bool, typer.Option("--set-aside", help="List the text that goes into no poem, with the reasons.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """Read poems into a store, which is made if need be. The status is 1 if any file could not be read."""
    if stretches:
        listed = versestore.list_stretches(store, paths, **reading.arguments())
        emit(listed, format, listed.column_names[len(listed["file"].unique()) == 1 :])
        return
    outcome = versestore.ingest(store, paths, follow=follow, dry_run=dry_run, jobs=jobs, **reading.arguments())
    if set_aside:
        emit(outcome.set_aside, format)
    elif dry_run:
        emit(outcome.poems, format, _POEM_COLUMNS)
    else:
        emit_rows(*outcome.summary_rows(), format)
    if outcome.problems:
        raise typer.Exit(1)


@app.command()
def export(
    store: StoreArgument,
    out: Annotated[Path, typer.Option(help="The file to write: .xml, .conllu, .jsonl or .parquet.")],
    to: Annotated[
        str | None, typer.Option(help="tei, conllu, jsonl or parquet. By default, as the suffix says.")
    ] = None,
    where: WhereOption = None,
    text_only: Annotated[bool, typer.Option("--text-only", help="Leave the annotation out.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Write poems and their annotation as TEI, CoNLL-U, JSON Lines or Parquet."""
    emit(versestore.export(store, out, to, where=where, text_only=text_only), format)


@app.command()
def fetch(
    name: Annotated[str | None, typer.Argument(help="The corpus to download. Without it, they are listed.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder for it. By default, one of its name.")] = None,
    base_url: Annotated[
        str | None, typer.Option(envvar="VERSESTORE_FETCH_URL", help="A mirror to use in place of GitHub.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """List the public corpora with their licences and citations, or download one."""
    from versestore.corpus.intake.fetching import BASE_URL

    emit(versestore.fetch(name, out, base_url=base_url or BASE_URL) if name else versestore.list_corpora(), format)
