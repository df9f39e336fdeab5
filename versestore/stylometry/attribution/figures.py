"""The plots of attribution. Each draws on a matplotlib figure."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plots import COLOURS, shorten
from versestore.stylometry.attribution.engine.emphasis import VIEWS
from versestore.stylometry.features.arrays import Floats

PROBABILITY_OF = "p: "
MOST_NAMED = 6
MOST_SCENE_LABELS = 45
_GREY = "#bbbbbb"


def length_curve(lengths: pa.Table, chance: float, figure: Any) -> None:
    """Accuracy against the length of the passage, for the model and for each view alone."""
    axes, values = figure.subplots(), lengths.to_pydict()
    axes.fill_between(values["lines"], values["low"], values["high"], color="black", alpha=0.08, linewidth=0)
    axes.plot(values["lines"], values["accuracy"], "o-", color="black", label="all evidence, with its 95% interval")
    for view, colour in zip(VIEWS, COLOURS, strict=False):
        if view in values:
            axes.plot(values["lines"], values[view], ".--", color=colour, label=f"{view} alone")
    axes.axhline(chance, color=COLOURS[-1], linestyle=":", label="chance")
    axes.set(xscale="log", xlabel="lines in the passage", ylabel="share attributed rightly", ylim=(0, 1.03))
    axes.set_xticks(values["lines"], values["lines"])
    axes.minorticks_off()
    axes.grid(axis="y")
    figure.legend(loc="outside right center")


def rolling_bands(windows: pa.Table, figure: Any) -> None:
    """Each candidate's probability along each work, stacked."""
    columns = [name for name in windows.column_names if name.startswith(PROBABILITY_OF)]
    named = sorted(sorted(columns, key=lambda name: -pc.sum(windows[name]).as_py())[:MOST_NAMED])
    works = windows["work"].unique().to_pylist()
    for axes, work in zip(figure.subplots(len(works), squeeze=False)[:, 0], works, strict=True):
        own = windows.filter(pc.equal(windows["work"], work))
        first, last = own["first_line"].to_numpy(), own["last_line"].to_numpy()
        middles = (first + last) / 2
        places = np.r_[first[0], middles, last[-1]]
        shares = [np.pad(own[name].to_numpy(), 1, "edge") for name in named]
        labels, colours = [shorten(name.removeprefix(PROBABILITY_OF)) for name in named], list(COLOURS[: len(named)])
        if len(named) < len(columns):
            shares, labels, colours = [*shares, 1 - np.sum(shares, axis=0)], [*labels, "others"], [*colours, _GREY]
        bands = axes.stackplot(places, shares, colors=colours, alpha=0.85, linewidth=0)
        axes.set(xlim=(first[0], last[-1]), ylim=(0, 1), xlabel="line", ylabel="probability", title=shorten(work, 80))
        _mark_scenes(axes, own, middles)
    figure.legend(bands, labels, loc="outside lower center", ncols=min(len(labels), 4))


def _mark_scenes(axes: Any, windows: pa.Table, middles: Floats) -> None:
    ids = np.array(windows["source_id"].to_pylist())
    starts = np.flatnonzero(np.r_[True, ids[1:] != ids[:-1]])
    if not 1 < len(starts) <= MOST_SCENE_LABELS:
        return
    left, right = axes.get_xlim()
    edges = np.r_[left, (middles[starts[1:]] + middles[starts[1:] - 1]) / 2, right]
    axes.vlines(edges[1:-1], 0, 1, color="white", linewidth=0.6)
    titles = windows["title"].take(starts).to_pylist()
    labels = [shorten(title or name, 14) for title, name in zip(titles, ids[starts], strict=True)]
    wide = np.flatnonzero(np.diff(edges) > (right - left) / 75)
    top = axes.secondary_xaxis("top")
    top.set_ticks(((edges[1:] + edges[:-1]) / 2)[wide], [labels[n] for n in wide], rotation=90, fontsize=7)
    top.tick_params(length=0)
