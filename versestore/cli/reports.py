"""The commands that write the report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from versestore.cli.analyses import savable
from versestore.cli.options import (
    FittedLinesOption,
    Format,
    FormatOption,
    JobsOption,
    LangOption,
    ModelFeaturesOption,
    ModelName,
    PageOutOption,
    PathsArgument,
    ProseOption,
    Reference,
    SeedOption,
    StoreArgument,
    Together,
    WhereOption,
)
from versestore.cli.output import VERDICT_COLUMNS, emit_narrow
from versestore.errors import VersestoreError

if TYPE_CHECKING:
    from versestore.report.study import Study

app = typer.Typer()


@app.command()
@savable("report")
def run(
    paths: PathsArgument,
    lang: LangOption = None,
    prose: ProseOption = False,
    store: Annotated[Path | None, typer.Option(help="Keep the annotated poems in this store.")] = None,
    out: PageOutOption = Path("report.html"),
    where: WhereOption = None,
    reference: Reference = None,
    by: Together = None,
    features: ModelFeaturesOption = None,
    model: ModelName = "ensemble",
    sample_lines: FittedLinesOption = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    format: FormatOption = Format.table,
) -> object:
    """Ingest, annotate, cross-validate, attribute the poems with no author, and write a report."""
    from versestore.report.running import run

    result = run(
        *(paths, lang, store, out),
        prose=prose,
        where=where,
        reference=reference,
        by=by,
        features=features,
        model=model,
        sample_lines=sample_lines,
        seed=seed,
        jobs=jobs,
    )
    _emit_study(result, format)
    return result


@app.command()
@savable("report")
def report(
    store: StoreArgument,
    out: PageOutOption = Path("report.html"),
    where: WhereOption = None,
    reference: Reference = None,
    by: Together = None,
    features: ModelFeaturesOption = None,
    model: ModelName = "ensemble",
    sample_lines: FittedLinesOption = None,
    seed: SeedOption = 0,
    format: FormatOption = Format.table,
) -> object:
    """Write the report of run for a store that is annotated already."""
    from versestore.report.running import make_report

    result = make_report(
        store,
        out,
        where=where,
        reference=reference,
        by=by,
        features=features,
        model=model,
        sample_lines=sample_lines,
        seed=seed,
    )
    _emit_study(result, format)
    return result


def _emit_study(study: Study, format: Format) -> None:
    if study.verdicts.num_rows or format != Format.table:
        emit_narrow(study.verdicts, VERDICT_COLUMNS, format)
    if study.unread:
        raise VersestoreError(f"The report lacks {len(study.unread)} of the files, which could not be read.")
