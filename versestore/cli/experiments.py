"""Commands for the experiments of the two publications."""

from pathlib import Path
from typing import Annotated, Any

import typer

from versestore.cli.features import BornOption, FeaturesOption, MetreOption, SetOption
from versestore.cli.options import (
    Format,
    FormatOption,
    JobsOption,
    SchedulerOption,
    SeedOption,
    StoreArgument,
    WhereOption,
)
from versestore.cli.output import emit, emit_object
from versestore.errors import VersestoreError

app = typer.Typer()
group = typer.Typer(help="Run the published experiments on any corpus.", no_args_is_help=True)
app.add_typer(group, name="experiment")

Lines = Annotated[int | None, typer.Option(min=1, help="Lines in a sample; 100 by default.")]
Rhymes = Annotated[int | None, typer.Option(min=0, help="Rhyme pairs that a sample needs; 40 by default.")]
Authors = Annotated[int, typer.Option(min=2, help="Authors in a draw.")]
PerAuthor = Annotated[int, typer.Option(min=2, help="Samples of each author.")]
Iterations = Annotated[int, typer.Option(min=1, help="Random draws.")]
Sizes = Annotated[str | None, typer.Option(metavar="LIST", help="Numbers of types: 150,250,500 or FIRST:LAST:STEP.")]
Table = Annotated[str | None, typer.Option(metavar="NAME", help="Print this table in place of the main one.")]
Plot = Annotated[Path | None, typer.Option(help="Draw the result into this .svg, .png or .pdf file.")]
Save = Annotated[Path | None, typer.Option(help="Keep the settings in this .toml file, for replay.")]


def _run(context: typer.Context) -> None:
    """Run the experiment that the command is named after. Its options are the experiment's settings."""
    from versestore.plots import check_plot_path
    from versestore.store import open_store
    from versestore.stylometry.experiments.plans import run_experiment, save_experiment

    kind = str(context.info_name)
    settings: dict[str, Any] = {name: value for name, value in context.params.items() if value is not None}
    names = ("store", "table", "plot", "save", "format", "jobs", "scheduler")
    store, table, plot, save, format, jobs, scheduler = (settings.pop(name, None) for name in names)
    if "weightings" in settings:
        settings["weightings"] = [name.strip() for name in settings["weightings"].split(",")]
    with open_store(store) as opened:
        plot = plot and check_plot_path(opened.output_path(plot))
        save = save and opened.output_path(save)
        outcome = run_experiment(opened, kind, settings, jobs=jobs, scheduler=scheduler)
    if plot:
        outcome.save_plot(plot)
    if save:
        save_experiment(save, kind, settings)
    if table is None:
        emit_object(outcome.summary, outcome.table, Format(format))
    elif table in outcome.tables:
        emit(outcome.tables[table], Format(format))
    else:
        raise VersestoreError(f"There is no table {table!r}. Tables: {', '.join(outcome.tables)}.")


@group.command()
def periods(
    context: typer.Context,
    store: StoreArgument,
    where: WhereOption = None,
    years: Annotated[int, typer.Option(min=1, help="Years in a period.")] = 50,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Count a corpus by its authors' period of birth."""
    _run(context)


@group.command()
def subcorpus(
    context: typer.Context,
    store: StoreArgument,
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    samples: Annotated[int, typer.Option(min=0, help="Samples that an author needs.")] = 10,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """List the authors with enough samples. Tables: authors, others."""
    _run(context)


@group.command()
def cross_validate(
    context: typer.Context,
    store: StoreArgument,
    features: FeaturesOption = "versification",
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    authors: Authors = 5,
    samples: PerAuthor = 10,
    iterations: Iterations = 30,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Balanced leave-one-out over random draws. Tables: scores, iterations, confusion."""
    _run(context)


@group.command()
def importance(
    context: typer.Context,
    store: StoreArgument,
    features: FeaturesOption = "versification",
    top: Annotated[int, typer.Option(min=1, help="Features to list for each author.")] = 30,
    favoured: Annotated[bool, typer.Option("--favoured", help="Only features that speak for the author.")] = False,
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    authors: Authors = 5,
    samples: PerAuthor = 10,
    iterations: Iterations = 30,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Find the features that tell each author from the others. Tables: features, families."""
    _run(context)


@group.command()
def sweep(
    context: typer.Context,
    store: StoreArgument,
    features: FeaturesOption = "word,lemma,char2,char3,char4",
    sizes: Sizes = "50:2000:50",
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    authors: Authors = 5,
    samples: PerAuthor = 10,
    iterations: Iterations = 30,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Cross-validate each family with each number of types. Tables: scores, best."""
    _run(context)


@group.command()
def transfer(
    context: typer.Context,
    store: StoreArgument,
    train: Annotated[str, typer.Option(metavar="PREDICATE", help="The poems to train on.")],
    test: Annotated[str, typer.Option(metavar="PREDICATE", help="The poems to test on.")],
    features: FeaturesOption = "lemma",
    sizes: Sizes = "50:2000:50",
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    authors: Authors = 5,
    samples: PerAuthor = 10,
    iterations: Iterations = 30,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Train on one selection and test on another, and the reverse. Tables: scores, best."""
    _run(context)


@group.command()
def compare(
    context: typer.Context,
    store: StoreArgument,
    first: FeaturesOption = "lemma:500",
    second: FeaturesOption = "versification",
    sizes: Sizes = None,
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    authors: Authors = 5,
    samples: PerAuthor = 10,
    iterations: Iterations = 30,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Compare two lists of features, alone and joined, on the same draws. Tables: scores, tests, iterations."""
    _run(context)


@group.command()
def vote(
    context: typer.Context,
    store: StoreArgument,
    first: FeaturesOption = "lemma:500",
    second: FeaturesOption = "versification",
    sizes: Sizes = None,
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    sample_lines: Lines = None,
    min_rhymes: Rhymes = None,
    sample_set: SetOption = None,
    authors: Authors = 5,
    samples: PerAuthor = 10,
    iterations: Iterations = 30,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Let two models answer only where they agree. Tables: scores, tests, iterations."""
    _run(context)


@group.command()
def passages(
    context: typer.Context,
    store: StoreArgument,
    features: FeaturesOption = "delexicalised:400",
    where: WhereOption = None,
    sizes: Annotated[str, typer.Option(metavar="LIST", help="Tokens in a passage.")] = "200,1000",
    weightings: Annotated[
        str, typer.Option(metavar="LIST", help="Any of tf, relative, tfidf, zscore.")
    ] = "tf,relative,tfidf",
    split: Annotated[str, typer.Option(help="works, or passages to let a work feed training and test.")] = "works",
    test_share: Annotated[float | None, typer.Option(help="The share to test on; a third by default.")] = None,
    seed: SeedOption = 0,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    table: Table = None,
    plot: Plot = None,
    save: Save = None,
    format: FormatOption = Format.table,
) -> None:
    """Classify passages of each length with each weighting, and search for C. Tables: scores, search."""
    _run(context)


@group.command()
def replay(
    file: Annotated[str, typer.Argument(help="A .toml file, or book or slides for the published experiments.")],
    stores: Annotated[list[Path], typer.Argument(metavar="STORE...", help="The stores that hold the corpora.")],
    out: Annotated[Path | None, typer.Option(help="A folder for every table, as CSV, and every plot.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run just this experiment or subcorpus.")
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Run the experiments of a file, and print the main table of each."""
    from versestore.stylometry.experiments.plans import replay

    results = replay(file, stores, out, only=only or (), jobs=jobs, scheduler=scheduler)
    main = {name: next(iter(tables.values())) for name, tables in results.items()}
    if format == Format.table:
        for name, table in main.items():
            print(f"\n{name}")
            emit(table, format)
    else:
        import pyarrow as pa

        named = [table.add_column(0, "experiment", pa.repeat(name, table.num_rows)) for name, table in main.items()]
        emit_object(results, pa.concat_tables(named, promote_options="permissive"), format)
