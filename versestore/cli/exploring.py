"""Commands that draw how candidates differ, and who wrote which part of a long work."""

import typer

from versestore.cli.analyses import Save, TreeOutput, add_analysis, analyse, grouped
from versestore.cli.help import add_group
from versestore.cli.options import Format, FormatOption, PlotOption, Sources, StoreArgument
from versestore.cli.output import LENGTH_COLUMNS, emit
from versestore.studies.settings import Consensus, Curve, Dendrogram, Pca, Rolling, Zeta

app = typer.Typer()
explore = add_group(app, "explore", "Draw how the candidates differ.")
add_analysis(explore, Dendrogram, TreeOutput, rows=True)
add_analysis(explore, Consensus, TreeOutput, rows=True)
add_analysis(explore, Pca, rows=True)
add_analysis(explore, Zeta, rows=True)


@explore.command()
@grouped
def curve(
    store: StoreArgument,
    settings: Curve,
    plot: PlotOption = None,
    format: FormatOption = Format.table,
    save: Save = None,
) -> None:
    """Measure accuracy against the length of the passage, for these candidates."""
    emit(analyse(settings, store, save, plot).table, format, LENGTH_COLUMNS)


@app.command()
@grouped
def rolling(
    sources: Sources, settings: Rolling, plot: PlotOption = None, format: FormatOption = Format.table, save: Save = None
) -> None:
    """Attribute window after window along a long work."""
    windows = analyse(settings, sources, save, plot).table
    emit(windows, format, windows.column_names[: windows.column_names.index("verdict") + 1])
