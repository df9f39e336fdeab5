"""The command that retrains the built-in tagger."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.options import Format, FormatOption, ModelOutOption, WhereOption
from versestore.cli.output import emit

app = typer.Typer()


@app.command()
def retrain(
    sources: Annotated[list[Path], typer.Argument(metavar="SOURCE", help="CoNLL-U files, and corrected stores.")],
    out: ModelOutOption,
    lang: Annotated[str | None, typer.Option(help="The language; by default that of the stores.")] = None,
    where: WhereOption = None,
    base: Annotated[
        Path | None, typer.Option(metavar="MODEL", help="Go on from this model, not from the built-in one.")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Learn from the sources alone.")] = False,
    test: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CoNLL-U file to score on, before and after.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Teach the tagger of parts of speech and lemmata your own annotation.

    Use the model with `annotate --set linear.model=MODEL`.
    """
    emit(
        versestore.retrain(sources, out, lang=lang, where=where, base=base, from_scratch=from_scratch, test=test),
        format,
    )
