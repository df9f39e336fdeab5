"""Commands that draw how candidates differ, and who wrote which part of a long work."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from versestore.cli.attribution import (
    LENGTH_COLUMNS,
    Features,
    Lines,
    ModelFile,
    ModelName,
    Retag,
    Sources,
    Which,
    drawn,
    emit_narrow,
)
from versestore.cli.experiments import Plot
from versestore.cli.features import FeaturesOption, MetreOption
from versestore.cli.options import (
    Format,
    FormatOption,
    SeedOption,
    StoreArgument,
    WhereOption,
)
from versestore.cli.output import emit

if TYPE_CHECKING:
    pass

app = typer.Typer()
explore = typer.Typer(help="Draw how the candidates differ.", no_args_is_help=True)
app.add_typer(explore, name="explore")


@app.command()
def rolling(
    sources: Sources,
    model: ModelFile,
    work: Annotated[
        str | None, typer.Option(help="This work, whoever wrote it. By default, each disputed one.")
    ] = None,
    window: Annotated[int, typer.Option(help="Lines in a window.")] = 100,
    step: Annotated[int | None, typer.Option(help="Lines between windows. By default, a tenth of a window.")] = None,
    where: Which = None,
    retag: Retag = False,
    plot: Plot = None,
    format: FormatOption = Format.table,
) -> None:
    """Attribute window after window along a long work."""
    from versestore.stylometry.attribution.rolling import rolling

    windows = drawn(
        lambda: rolling(sources, model, work=work, window=window, step=step, where=where, retag=retag),
        plot,
        [*sources, model],
    ).table
    emit_narrow(windows, windows.column_names[: windows.column_names.index("verdict") + 1], format)


@explore.command()
def dendrogram(
    store: StoreArgument,
    where: WhereOption = None,
    metre: MetreOption = None,
    features: FeaturesOption = "word:500",
    sample_lines: Lines = None,
    plot: Plot = None,
    format: FormatOption = Format.table,
) -> None:
    """Cluster samples of the candidates with the disputed poems."""
    from versestore.stylometry.exploring.trees import dendrogram

    outcome = drawn(
        lambda: dendrogram(store, where=where, metre=metre, features=features, sample_lines=sample_lines), plot, [store]
    )
    emit(outcome.table, format)


@explore.command()
def pca(
    store: StoreArgument,
    where: WhereOption = None,
    metre: MetreOption = None,
    features: FeaturesOption = "word:500",
    sample_lines: Lines = None,
    plot: Plot = None,
    format: FormatOption = Format.table,
) -> None:
    """Map samples of the candidates, and the disputed poems, on two principal components."""
    from versestore.stylometry.exploring.contrasts import pca

    outcome = drawn(
        lambda: pca(store, where=where, metre=metre, features=features, sample_lines=sample_lines), plot, [store]
    )
    emit(outcome.table, format)


@explore.command()
def zeta(
    store: StoreArgument,
    author: Annotated[str, typer.Argument(help="The author whose words to find.")],
    against: Annotated[str | None, typer.Option(help="Compare with this author. By default, with all others.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Words to list as preferred, and as avoided.")] = 15,
    where: WhereOption = None,
    metre: MetreOption = None,
    features: FeaturesOption = "word:all",
    sample_lines: Lines = None,
    plot: Plot = None,
    format: FormatOption = Format.table,
) -> None:
    """Find the words that an author prefers and avoids."""
    from versestore.stylometry.exploring.contrasts import zeta

    outcome = drawn(
        lambda: zeta(
            store, author, against, where=where, metre=metre, features=features, sample_lines=sample_lines, top=top
        ),
        plot,
        [store],
    )
    emit(outcome.table, format)


@explore.command()
def curve(
    store: StoreArgument,
    length: Annotated[
        list[int] | None, typer.Option(min=1, help="A length to test, in lines. By default 8, 14, 25, 50, 100 and 200.")
    ] = None,
    where: WhereOption = None,
    metre: MetreOption = None,
    features: Features = None,
    model: ModelName = "ensemble",
    seed: SeedOption = 0,
    plot: Plot = None,
    format: FormatOption = Format.table,
) -> None:
    """Measure accuracy against the length of the passage, for these candidates."""
    from versestore.stylometry.attribution.validation import LENGTHS, evaluate

    size = min(length) if length else None
    outcome = drawn(
        lambda: evaluate(
            store,
            where=where,
            metre=metre,
            sample_lines=size,
            features=features,
            model=model,
            lengths=length or LENGTHS,
            seed=seed,
        ),
        plot,
        [store],
    )
    emit_narrow(outcome.table, LENGTH_COLUMNS, format)
