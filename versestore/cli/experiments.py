"""Commands for the experiments of the two publications."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import analysis, workers
from versestore.cli.help import add_group
from versestore.cli.options import (
    BornOption,
    ByOption,
    FeaturesOption,
    Format,
    FormatOption,
    IterationsOption,
    JobsOption,
    MetreOption,
    ProtocolRhymesOption,
    SampleLinesOption,
    SchedulerOption,
    SeedOption,
    SetOption,
    SizesOption,
    WhereOption,
)
from versestore.cli.output import emit, emit_object

app = typer.Typer()
group = add_group(app, "experiment", "Run the published experiments on any corpus, and replay saved studies.")


def _sampling(
    where: WhereOption = None,
    metre: MetreOption = None,
    born: BornOption = None,
    by: ByOption = None,
    sample_lines: SampleLinesOption = None,
    min_rhymes: ProtocolRhymesOption = None,
    sample_set: SetOption = None,
) -> None: ...


def _draws(
    authors: Annotated[int, typer.Option(min=2, help="Authors in a draw.")] = 5,
    samples: Annotated[int, typer.Option(min=2, help="Samples of each author.")] = 10,
    iterations: IterationsOption = 30,
    seed: SeedOption = 0,
) -> None: ...


book_protocol = analysis(group, _sampling, _draws, workers)


@analysis(group)
def periods(
    where: WhereOption = None, years: Annotated[int, typer.Option(min=1, help="Years in a period.")] = 50
) -> None:
    """Count a corpus by its authors' period of birth."""


@analysis(group, _sampling)
def subcorpus(samples: Annotated[int, typer.Option(min=0, help="Samples that an author needs.")] = 10) -> None:
    """List the authors with enough samples. Tables: authors, others."""


@book_protocol
def cross_validate(features: FeaturesOption = "versification") -> None:
    """Balanced leave-one-out over random draws. Tables: scores, iterations, confusion."""


@book_protocol
def importance(
    features: FeaturesOption = "versification",
    top: Annotated[int, typer.Option(min=1, help="Features to list for each author.")] = 30,
    favoured: Annotated[bool, typer.Option("--favoured", help="Only features that speak for the author.")] = False,
) -> None:
    """Find the features that tell each author from the others. Tables: features, families."""


@book_protocol
def sweep(features: FeaturesOption = "word,lemma,char2,char3,char4", sizes: SizesOption = "50:2000:50") -> None:
    """Cross-validate each family with each number of types. Tables: scores, best."""


@book_protocol
def transfer(
    train: Annotated[str, typer.Option(metavar="CONDITION", help="The poems to train on.")],
    test: Annotated[str, typer.Option(metavar="CONDITION", help="The poems to test on.")],
    features: FeaturesOption = "lemma",
    sizes: SizesOption = "50:2000:50",
) -> None:
    """Train on one selection and test on another, and the reverse. Tables: scores, best."""


@book_protocol
def compare(
    first: FeaturesOption = "lemma:500", second: FeaturesOption = "versification", sizes: SizesOption = None
) -> None:
    """Compare two lists of features, alone and joined, on the same draws. Tables: scores, tests, iterations."""


@book_protocol
def vote(
    first: FeaturesOption = "lemma:500", second: FeaturesOption = "versification", sizes: SizesOption = None
) -> None:
    """Let two models answer only where they agree. Tables: scores, tests, iterations."""


@analysis(group, workers)
def passages(
    features: FeaturesOption = "delexicalised:400",
    where: WhereOption = None,
    sizes: Annotated[str, typer.Option(metavar="LIST", help="Tokens in a passage.")] = "200,1000",
    weightings: Annotated[
        str, typer.Option(metavar="LIST", help="Any of tf, relative, tfidf, zscore.")
    ] = "tf,relative,tfidf",
    split: Annotated[str, typer.Option(help="works, or passages to let a work feed training and test.")] = "works",
    test_share: Annotated[float | None, typer.Option(help="The share to test on; a third by default.")] = None,
    seed: SeedOption = 0,
) -> None:
    """Classify passages of each length with each weighting, and search for C. Tables: scores, search."""


@group.command()
def replay(
    file: Annotated[
        str, typer.Argument(help="A file that --save wrote, or book or slides for the published experiments.")
    ],
    stores: Annotated[list[Path], typer.Argument(metavar="STORE", help="The stores that hold the corpora.")],
    out: Annotated[Path | None, typer.Option(help="A folder for every table, as CSV, and every plot.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Run just this experiment or subcorpus.")
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Run the analyses of a study file, and print the main table of each."""
    results = versestore.replay(file, stores, out, only=only or (), jobs=jobs, scheduler=scheduler)
    main = {name: next(iter(tables.values())) for name, tables in results.items()}
    if format == Format.table:
        for name, table in main.items():
            print(f"\n{name}")
            emit(table, format)
    else:
        import pyarrow as pa

        named = [table.add_column(0, "experiment", pa.repeat(name, table.num_rows)) for name, table in main.items()]
        emit_object(results, pa.concat_tables(named, promote_options="permissive"), format)
