"""Commands that bring text in and take it out."""

from pathlib import Path
from typing import Annotated, Any

import typer

import versestore
from versestore.cli.analyses import taking
from versestore.cli.options import (
    DryRunOption,
    Format,
    FormatOption,
    JobsOption,
    LangOption,
    PathsArgument,
    ProseOption,
    StoreArgument,
    WhereOption,
)
from versestore.cli.output import emit, emit_rows

app = typer.Typer()

# What fits a terminal. CSV and JSON have every column.
_POEM_COLUMNS = ["action", "source_id", "lang", "author", "title", "year", "kind", "line_count", "first_line", "layers"]


def _reading(
    lang: LangOption = None,
    text_only: Annotated[bool, typer.Option("--text-only", help="Ignore the files' own annotation.")] = False,
    prose: ProseOption = False,
    verbatim: Annotated[
        bool, typer.Option("--verbatim", help="Keep every line as it stands, and take a text file as one poem.")
    ] = False,
    author: Annotated[str | None, typer.Option(help="The author of all these poems, or unknown.")] = None,
    corpus: Annotated[str | None, typer.Option(help="The corpus's name. By default, the folder's or file's.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="For text that is neither Unicode nor in the language's Windows code page.")
    ] = None,
    reader: Annotated[str | None, typer.Option(help="Use this reader, whatever the files are called.")] = None,
    trust_lang: Annotated[
        bool, typer.Option("--trust-lang", help="Keep --lang though the text looks otherwise.")
    ] = False,
    jobs: JobsOption = None,
) -> None: ...


@app.command()
@taking(_reading)
def ingest(
    store: StoreArgument,
    paths: PathsArgument,
    *,
    dry_run: DryRunOption = False,
    set_aside: Annotated[
        bool, typer.Option("--set-aside", help="List the text that goes into no poem, with the reasons.")
    ] = False,
    format: FormatOption = Format.table,
    **options: Any,
) -> None:
    """Read poems into a store, which is made if need be. The status is 1 if any file could not be read."""
    outcome = versestore.ingest(store, paths, dry_run=dry_run, **options)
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
