"""Commands that tidy a corpus."""

from typing import Annotated

import typer

import versestore
from versestore.cli.help import add_group
from versestore.cli.options import DryRunOption, Format, FormatOption, StoreArgument, assignments
from versestore.cli.output import emit
from versestore.studies.options import RequiredWhereOption

app = typer.Typer()
authors = add_group(app, "authors", "List authors, and merge the spellings of a name.")


@app.command()
def duplicates(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """List reprints and near-duplicates, which samples leave out."""
    emit(versestore.duplicates(store), format)


@app.command()
def edit(
    store: StoreArgument,
    where: RequiredWhereOption,
    values: Annotated[
        list[str],
        typer.Option("--set", metavar="FIELD=VALUE", help="author, born, title, work, year, is_duplicate or meta.KEY."),
    ],
    format: FormatOption = Format.table,
) -> None:
    """Edit the metadata of poems. An empty value clears a field."""
    emit(versestore.edit_poems(store, where, assignments(values)), format)


@app.command()
def remove(
    store: StoreArgument,
    where: RequiredWhereOption,
    force: Annotated[bool, typer.Option("--force", help="Remove corrected and audited poems too.")] = False,
    shelved: Annotated[bool, typer.Option("--shelved", help="Choose among the shelved poems instead.")] = False,
    dry_run: DryRunOption = False,
    format: FormatOption = Format.table,
) -> None:
    """Remove poems from a store."""
    emit(versestore.remove_poems(store, where, force=force, shelved=shelved, dry_run=dry_run), format)


@authors.command("list")
def list_authors(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """List the authors with their poems and lines."""
    emit(versestore.authors(store), format)


@authors.command()
def suggest(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """List names that may be spellings of one."""
    emit(versestore.suggest_merges(store), format)


@authors.command()
def merge(
    store: StoreArgument,
    spellings: Annotated[list[str], typer.Argument(help="The spellings to give up.")],
    into: Annotated[str, typer.Option(metavar="NAME", help="The name to keep.")],
    format: FormatOption = Format.table,
) -> None:
    """Show several spellings under one name."""
    emit(versestore.merge_authors(store, into, spellings), format)


@authors.command()
def unmerge(
    store: StoreArgument,
    spelling: Annotated[str, typer.Argument(help="A spelling that was merged.")],
    format: FormatOption = Format.table,
) -> None:
    """Make a merged spelling an author of its own again."""
    emit(versestore.unmerge_author(store, spelling), format)


@app.command()
def compact(
    store: StoreArgument,
    drop_unused_runs: Annotated[
        bool, typer.Option("--drop-unused-runs", help="Also delete taggers' results that are no longer in use.")
    ] = False,
    format: FormatOption = Format.table,
) -> None:
    """Rewrite a store as small as it can be."""
    emit(versestore.compact(store, drop_unused_runs=drop_unused_runs), format)
