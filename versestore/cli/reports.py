"""The commands that write the report."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import Save, add_to_study, analyse, check_study, grouped
from versestore.cli.options import (
    Format,
    FormatOption,
    JobsOption,
    PageOutOption,
    PathsArgument,
    ReadingOptions,
    StoreArgument,
)
from versestore.cli.output import VERDICT_COLUMNS, emit
from versestore.runtime.errors import VersestoreError
from versestore.studies.settings import Report

app = typer.Typer()


@app.command()
@grouped
def run(
    paths: PathsArgument,
    reading: ReadingOptions,
    settings: Report,
    out: PageOutOption = Path("report.html"),
    store: Annotated[
        Path | None, typer.Option(help="Keep the annotated poems in this store, which follows the files from then on.")
    ] = None,
    jobs: JobsOption = None,
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Say who wrote the poems that have no author, from files to a finished report.

    Give it a folder with a subfolder for each candidate, and one called unknown.
    """
    check_study(save, out)
    study = versestore.run(paths, out=out, store=store, jobs=jobs, **reading.arguments(), **settings.arguments())
    _show(study, format)
    if save:
        add_to_study(save, settings, [store] if store else [], study, out)


@app.command()
@grouped
def report(
    store: StoreArgument,
    settings: Report,
    out: PageOutOption = Path("report.html"),
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Write the same report as run, from a store that is annotated already."""
    _show(analyse(settings, store, save, out=out), format)


def _show(study: "versestore.Study", format: Format) -> None:
    if study.verdicts.num_rows or format != Format.table:
        emit(study.verdicts, format, VERDICT_COLUMNS)
    if study.unread:
        raise VersestoreError(f"The report lacks {len(study.unread)} of the files, which could not be read.")
