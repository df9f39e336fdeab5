"""Commands that make, list and undo corrections."""

from typing import Annotated

import typer

import versestore
from versestore.cli.help import add_group
from versestore.cli.options import LAYER_NAMES, Format, FormatOption, PoemArgument, StoreArgument
from versestore.cli.output import emit
from versestore.studies.options import WhereOption

app = typer.Typer()
group = add_group(app, "corrections", "List and undo corrections.")


@app.command()
def correct(
    store: StoreArgument,
    poem: PoemArgument,
    line_no: Annotated[int, typer.Argument(metavar="LINE", help="The line's number in the poem.")],
    layer: Annotated[str, typer.Argument(help=f"{LAYER_NAMES}.")],
    value: Annotated[str, typer.Argument(help="The right value. For rhyme, the lines that it rhymes with, or none.")],
    token: Annotated[str | None, typer.Option(help="For a layer of tokens: the word, or its number.")] = None,
    syllable: Annotated[
        str | None,
        typer.Option(help="For a layer of syllables: its letters, or its number. Else give a value for each."),
    ] = None,
    reviewer: Annotated[str | None, typer.Option(help="Who makes the correction.")] = None,
    note: Annotated[str | None, typer.Option(help="A remark to keep with it.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Correct one value, and renew the layers that depend on it."""
    made = versestore.correct(
        store, poem, line_no, layer, value, token=token, syllable=syllable, reviewer=reviewer, note=note
    )
    emit(made, format)


@group.command("list")
def list_(
    store: StoreArgument,
    status: Annotated[str | None, typer.Option(help="Only active, superseded, orphaned or undone ones.")] = None,
    where: WhereOption = None,
    format: FormatOption = Format.table,
) -> None:
    """List the corrections, and whether each applies."""
    emit(versestore.list_corrections(store, status=status, where=where), format)


@group.command()
def undo(
    store: StoreArgument,
    ids: Annotated[list[int] | None, typer.Argument(metavar="ID", help="The corrections to undo.")] = None,
    audit: Annotated[int | None, typer.Option(help="Undo every correction that came from this audit.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Undo corrections. They stay in the log."""
    emit(versestore.undo_corrections(store, ids or (), audit=audit), format)
