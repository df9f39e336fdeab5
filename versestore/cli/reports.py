"""The commands that write the report."""

from pathlib import Path
from typing import Annotated, Any

import typer

import versestore
from versestore.cli.analyses import savable, taking
from versestore.cli.options import (
    ClosedSet,
    FittedLinesOption,
    Format,
    FormatOption,
    JobsOption,
    ModelFeaturesOption,
    ModelName,
    PageOutOption,
    PathsArgument,
    Reference,
    SeedOption,
    StoreArgument,
    Together,
    WhereOption,
    as_arguments,
    reading,
)
from versestore.cli.output import VERDICT_COLUMNS, emit
from versestore.runtime.errors import VersestoreError

app = typer.Typer()


def _study(
    out: PageOutOption = Path("report.html"),
    where: WhereOption = None,
    reference: Reference = None,
    disputed: Annotated[
        str | None, typer.Option(metavar="CONDITION", help="Judge these poems, and hide any author that they have.")
    ] = None,
    by: Together = None,
    features: ModelFeaturesOption = None,
    model: ModelName = "ensemble",
    sample_lines: FittedLinesOption = None,
    closed_set: ClosedSet = False,
    seed: SeedOption = 0,
) -> None: ...


@app.command()
@savable("report")
@taking(reading, _study)
def run(
    paths: PathsArgument,
    store: Annotated[
        Path | None, typer.Option(help="Keep the annotated poems in this store, which follows the files from then on.")
    ] = None,
    *,
    jobs: JobsOption = None,
    format: FormatOption = Format.table,
    **options: Any,
) -> object:
    """Say who wrote the poems that have no author, from files to a finished report.

    Give it a folder with a subfolder for each candidate, and one called unknown.
    """
    return _shown(versestore.run(paths, store=store, jobs=jobs, **as_arguments(options)), format)


@app.command()
@savable("report")
@taking(_study)
def report(store: StoreArgument, *, format: FormatOption = Format.table, **options: Any) -> object:
    """Write the same report as run, from a store that is annotated already."""
    return _shown(versestore.make_report(store, **options), format)


def _shown(study: "versestore.Study", format: Format) -> object:
    if study.verdicts.num_rows or format != Format.table:
        emit(study.verdicts, format, VERDICT_COLUMNS)
    if study.unread:
        raise VersestoreError(f"The report lacks {len(study.unread)} of the files, which could not be read.")
    return study
