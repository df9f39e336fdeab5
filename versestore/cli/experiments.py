"""Commands for the experiments of the two publications."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import add_analysis
from versestore.cli.help import add_group
from versestore.cli.options import Format, FormatOption, JobsOption, SchedulerOption
from versestore.cli.output import emit, emit_object
from versestore.studies.settings import (
    Compare,
    CrossValidate,
    Importance,
    Passages,
    Periods,
    Subcorpus,
    Sweep,
    Transfer,
    Vote,
)

app = typer.Typer()
group = add_group(app, "experiment", "Run the published experiments on any corpus, and replay saved studies.")
for kind in (Periods, Subcorpus, CrossValidate, Importance, Sweep, Transfer, Compare, Vote, Passages):
    add_analysis(group, kind)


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
