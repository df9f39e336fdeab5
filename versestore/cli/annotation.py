"""Commands that run and list taggers."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.options import (
    Format,
    FormatOption,
    JobsOption,
    ModelOutOption,
    SchedulerOption,
    StoreArgument,
    assignments,
)
from versestore.cli.output import emit
from versestore.studies.options import WhereOption

app = typer.Typer()


@app.command()
def annotate(
    store: StoreArgument,
    tagger: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Use this tagger for its layers from now on; `default` undoes all choices."),
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="TAGGER.OPTION=VALUE", help="Set a tagger's option.")
    ] = None,
    pronunciations: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A pronunciation and stress list that overrides espeak.")
    ] = None,
    prefer: Annotated[
        str | None, typer.Option(metavar="corpus|taggers", help="Which annotation to use where both exist.")
    ] = None,
    corpus: Annotated[str | None, typer.Option(metavar="NAME", help="Apply these choices to one corpus.")] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    timeout: Annotated[float, typer.Option(min=0.1, help="Seconds that a worker may take for 1,000 lines.")] = 30,
    format: FormatOption = Format.table,
) -> None:
    """Work out the stress, metre, rhyme and grammar of whatever lacks them or has changed."""
    done = versestore.annotate(
        store,
        taggers=tagger or (),
        settings=assignments(settings),
        pronunciations=pronunciations,
        prefer=prefer,
        corpus=corpus,
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
    )
    if done.num_rows or format != Format.table:
        emit(done, format)
    else:
        typer.echo("Nothing to do: every layer is up to date.", err=True)
    if any(done["failed"].to_pylist()):
        raise typer.Exit(1)


@app.command()
def plugins(format: FormatOption = Format.table) -> None:
    """List what is installed, and why anything is unavailable."""
    emit(versestore.list_plugins(), format)


@app.command()
def check_tagger(
    name: Annotated[str, typer.Argument(help="An installed tagger.")],
    lang: Annotated[str | None, typer.Option(help="The language to try; by default its first.")] = None,
    options: Annotated[list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Set an option.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Check that a tagger plugin keeps its contract."""
    checks = versestore.check_tagger(name, lang, assignments(options))
    emit(checks, format)
    if not all(checks["passed"].to_pylist()):
        raise typer.Exit(1)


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
