"""Commands that bring text in and take it out."""

from pathlib import Path
from typing import Annotated

import typer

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


@app.command()
def ingest(
    store: StoreArgument,
    paths: PathsArgument,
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
    dry_run: DryRunOption = False,
    set_aside: Annotated[
        bool, typer.Option("--set-aside", help="List the text that goes into no poem, with the reasons.")
    ] = False,
    jobs: JobsOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Read poems into a store, which is made if need be. The status is 1 if any file could not be read."""
    from versestore.corpus.intake.ingest import ingest

    outcome = ingest(
        store,
        paths,
        lang,
        text_only,
        prose=prose,
        verbatim=verbatim,
        author=author,
        corpus=corpus,
        encoding=encoding,
        reader=reader,
        trust_lang=trust_lang,
        dry_run=dry_run,
        jobs=jobs,
    )
    rows = outcome.aside_rows if set_aside else outcome.poem_rows if dry_run else outcome.summary_rows
    emit_rows(*rows(), format)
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
    from versestore.corpus.exporting.export import export

    emit(export(store, out, to, where=where, text_only=text_only), format)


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
    from versestore.corpus.intake.fetching import BASE_URL, fetch, list_corpora

    emit(fetch(name, out, base_url=base_url or BASE_URL) if name else list_corpora(), format)
