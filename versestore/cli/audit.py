"""Commands that measure how accurate the annotation is."""

import logging
from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.help import add_group
from versestore.cli.options import LAYER_NAMES, Format, FormatOption, StoreArgument
from versestore.cli.output import emit
from versestore.runtime.errors import VersestoreError
from versestore.studies.options import (
    BornOption,
    FeaturesOption,
    IterationsOption,
    MetreOption,
    MinRhymesOption,
    SampleLinesOption,
    SeedOption,
    WhereOption,
)

BELOW_THRESHOLD = 3

app = typer.Typer()
group = add_group(app, "audit", "Measure how accurate the annotation is.")

LayersOption = Annotated[list[str] | None, typer.Option(help=f"{LAYER_NAMES}. Repeat for several.")]
_OUT = typer.Option(help="A .csv or .xlsx sheet, or an .html review page. Repeat for several.")
OverwriteOption = Annotated[bool, typer.Option("--overwrite", help="Replace a sheet even if it holds new verdicts.")]
AuditsOption = Annotated[list[int] | None, typer.Option("--audit", help="Use this audit. Repeat for several.")]
RescoreOption = Annotated[
    str | None, typer.Option("--run", help="Score this run, this tagger, or `current`, by the labels already given.")
]

log = logging.getLogger(__name__)


@group.command()
def sample(
    store: StoreArgument,
    out: Annotated[list[Path] | None, _OUT] = None,
    layer: LayersOption = None,
    design: Annotated[
        str,
        typer.Option(help="random, by-author, by-period, openings, metre-openings, rhyme-openings or least-confident."),
    ] = "random",
    size: Annotated[int | None, typer.Option(help="Lines or words of each layer. By default, 200.")] = None,
    margin: Annotated[float | None, typer.Option(help="A margin of error, such as 0.05, in place of a size.")] = None,
    expect: Annotated[float, typer.Option(help="The accuracy that --margin plans for. 0.5 covers any.")] = 0.5,
    where: WhereOption = None,
    seed: SeedOption = 0,
    overwrite: OverwriteOption = False,
    format: FormatOption = Format.table,
) -> None:
    """Draw a sample of the annotation for a person to check, as a sheet or a review page.

    Without --out it is only recorded, for the workbench or `audit sheet`.
    """
    drawn = versestore.audit_sample(
        store,
        layer or (),
        design=design,
        size=size,
        margin=margin,
        expect=expect,
        where=where,
        seed=seed,
        out=out or (),
        overwrite=overwrite,
    )
    emit(drawn, format)


@group.command()
def sheet(
    store: StoreArgument,
    audits: Annotated[list[int], typer.Argument(metavar="AUDIT", help="The numbers that `audit list` shows.")],
    out: Annotated[list[Path], _OUT],
    overwrite: OverwriteOption = False,
) -> None:
    """Write a blank sheet or page for audits that were drawn before."""
    versestore.audit_sheet(store, audits, out, overwrite=overwrite)


@group.command("import")
def import_(
    store: StoreArgument,
    sheet: Annotated[Path, typer.Argument(help="The filled sheet, as CSV or xlsx.")],
    reviewer: Annotated[str | None, typer.Option(help="Who filled it, if the sheet does not say.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Record a filled sheet's verdicts and apply its corrections. A bad row changes nothing."""
    emit(versestore.audit_import(store, sheet, reviewer=reviewer), format)


@group.command()
def rename(
    store: StoreArgument,
    old: Annotated[str, typer.Argument(help="The name that `audit list` shows.")],
    new: Annotated[str, typer.Argument(help="The right name. If it is in use, the two become one reviewer.")],
    audits: AuditsOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Give a reviewer another name."""
    emit(versestore.audit_rename(store, old, new, audits=audits or ()), format)


@group.command("list")
def list_(store: StoreArgument, format: FormatOption = Format.table) -> None:
    """List the audits, and how far each has been reviewed."""
    emit(versestore.list_audits(store), format)


@group.command()
def report(
    store: StoreArgument,
    audits: AuditsOption = None,
    by: Annotated[str | None, typer.Option(help="Break it down by a column of poems or a key of meta.")] = None,
    run: RescoreOption = None,
    check: Annotated[
        bool, typer.Option("--check", help="End with status 3 if a layer is below the threshold, or none was reviewed.")
    ] = False,
    threshold: Annotated[
        float | None, typer.Option(help="The accuracy to reach, 0.9 by default. Implies --check.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Estimate each audited layer's accuracy, with 95% intervals."""
    from versestore.audit.report import THRESHOLD

    table = versestore.audit_report(
        store, THRESHOLD if threshold is None else threshold, audits=audits or (), by=by, run=run
    )
    passes = table["passes"].to_pylist()
    emit(table, format)
    if not passes:
        log.warning("No random sample has verdicts to report. Fill a sheet from `audit sample`, and import it.")
    if (check or threshold is not None) and not (passes and all(passes)):
        raise typer.Exit(BELOW_THRESHOLD)


@group.command()
def errors(
    store: StoreArgument,
    audits: AuditsOption = None,
    run: RescoreOption = None,
    top: Annotated[int, typer.Option(min=1, help="Kinds of error to list for each layer.")] = 10,
    format: FormatOption = Format.table,
) -> None:
    """List the commonest errors that the reviewers found."""
    emit(versestore.audit_errors(store, audits=audits or (), run=run, top=top), format)


@group.command()
def agreement(
    store: StoreArgument,
    audits: AuditsOption = None,
    items: Annotated[bool, typer.Option("--items", help="List the items on which the reviewers differ.")] = False,
    format: FormatOption = Format.table,
) -> None:
    """Show how far the reviewers of an audit agree, as Cohen's kappa."""
    emit(versestore.audit_agreement(store, audits=audits or (), items=items), format)


@group.command()
def compare(
    store: StoreArgument,
    against: Annotated[
        str, typer.Option(help="What is right: a run's number, a tagger, corpus, or a gold file.")
    ] = "corpus",
    run: Annotated[str | None, typer.Option(help="The run or tagger to score. By default, the one in use.")] = None,
    layer: LayersOption = None,
    where: WhereOption = None,
    table: Annotated[str, typer.Option(metavar="NAME", help="scores, disagreements or errors.")] = "scores",
    format: FormatOption = Format.table,
) -> None:
    """Score a run against another, the corpus or a gold file."""
    emit(versestore.audit_compare(store, against, layer or (), run=run, where=where, table=table), format)


@group.command()
def cost(
    store: StoreArgument,
    features: FeaturesOption = "versification",
    rate: Annotated[
        list[str] | None, typer.Option(metavar="LAYER=RATE", help="An error rate in place of the audited one.")
    ] = None,
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: SampleLinesOption = 100,
    min_rhymes: MinRhymesOption = 40,
    iterations: IterationsOption = 30,
    repeats: Annotated[int, typer.Option(min=1, help="How many times to add errors afresh.")] = 3,
    seed: SeedOption = 0,
    format: FormatOption = Format.table,
) -> None:
    """Show what errors at the audited rates cost attribution."""
    try:
        rates = {name.strip(): float(value) for name, value in (given.split("=") for given in rate or ())}
    except ValueError:
        raise VersestoreError("Give each rate as LAYER=RATE, as in --rate stress=0.1.") from None
    sampling = versestore.Sampling(where=where, metre=metre, born=born, size=sample_lines, min_rhymes=min_rhymes)
    draws = versestore.Draws(iterations=iterations, seed=seed)
    emit(versestore.audit_cost(store, features, sampling, draws, rates=rates, repeats=repeats), format)
