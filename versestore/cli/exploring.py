"""Commands that draw how candidates differ, and who wrote which part of a long work."""

from pathlib import Path
from typing import Annotated

import typer

import versestore
from versestore.cli.analyses import analysis, drawn, savable
from versestore.cli.help import add_group
from versestore.cli.options import (
    ByOption,
    FeaturesOption,
    FittedLinesOption,
    Format,
    FormatOption,
    MetreOption,
    ModelFeaturesOption,
    ModelFile,
    ModelName,
    PlotOption,
    Retag,
    SeedOption,
    SizesOption,
    Sources,
    StoreArgument,
    TokensOption,
    WhereOption,
    Which,
)
from versestore.cli.output import LENGTH_COLUMNS, emit

app = typer.Typer()
explore = add_group(app, "explore", "Draw how the candidates differ.")


@app.command()
@savable("rolling")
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
    plot: PlotOption = None,
    format: FormatOption = Format.table,
) -> object:
    """Attribute window after window along a long work."""
    outcome = drawn(
        lambda: versestore.rolling(sources, model, work=work, window=window, step=step, where=where, retag=retag),
        plot,
        [*sources, model],
    )
    names = outcome.table.column_names
    emit(outcome.table, format, names[: names.index("verdict") + 1])
    return outcome


def _texts(
    where: WhereOption = None, metre: MetreOption = None, by: ByOption = None, sample_lines: FittedLinesOption = None
) -> None: ...


def _words(
    sample_tokens: TokensOption = None,
    culling: Annotated[
        float, typer.Option(min=0, max=100, metavar="PERCENT", help="Keep only words that so many of the texts have.")
    ] = 0,
    exclude: Annotated[str | None, typer.Option(metavar="WORDS", help="Words to pass over: he,she,him,her.")] = None,
) -> None: ...


def _tree(
    distance: Annotated[str, typer.Option(help="The kind of Delta: cosine, burrows, eder or argamon.")] = "cosine",
    linkage: Annotated[str, typer.Option(help="ward, average, complete or single.")] = "ward",
    newick: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the tree here, as Newick.")] = None,
) -> None: ...


@analysis(explore, _texts, _words, _tree, rows=True)
def dendrogram(features: FeaturesOption = "word:500") -> None:
    """Cluster works, or samples of the candidates with the disputed poems. Tables: leaves, merges."""


@analysis(explore, _texts, _words, _tree, rows=True)
def consensus(
    features: FeaturesOption = "word",
    sizes: SizesOption = "100:1000:100",
    strength: Annotated[float, typer.Option(min=0.5, max=1, help="The share of the trees that a branch needs.")] = 0.5,
) -> None:
    """Make a dendrogram for each number of words, and keep the branches that most have."""


@analysis(explore, _texts, _words, rows=True)
def pca(features: FeaturesOption = "word:500") -> None:
    """Map the texts of a dendrogram on two principal components."""


@analysis(explore, _texts, rows=True)
def zeta(
    author: Annotated[str, typer.Argument(help="The author whose words to find.")],
    against: Annotated[str | None, typer.Option(help="Compare with this author. By default, with all others.")] = None,
    top: Annotated[int, typer.Option(min=1, help="Words to list as preferred, and as avoided.")] = 15,
    features: FeaturesOption = "word:all",
    measure: Annotated[str, typer.Option(help="zeta, or log-likelihood for keyness on whole texts.")] = "zeta",
) -> None:
    """Find the words that an author prefers and avoids."""


@explore.command()
@savable("curve")
def curve(
    store: StoreArgument,
    lengths: Annotated[
        list[int] | None,
        typer.Option("--length", min=1, help="A length to test, in lines. By default 8, 14, 25, 50, 100 and 200."),
    ] = None,
    where: WhereOption = None,
    metre: MetreOption = None,
    features: ModelFeaturesOption = None,
    model: ModelName = "ensemble",
    seed: SeedOption = 0,
    plot: PlotOption = None,
    format: FormatOption = Format.table,
) -> object:
    """Measure accuracy against the length of the passage, for these candidates."""
    outcome = drawn(
        lambda: versestore.accuracy_curve(
            store, lengths=lengths or (), where=where, metre=metre, features=features, model=model, seed=seed
        ),
        plot,
        [store],
    )
    emit(outcome.table, format, LENGTH_COLUMNS)
    return outcome
