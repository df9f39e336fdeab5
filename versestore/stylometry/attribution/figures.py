"""The plots of attribution. Each draws on a matplotlib figure."""

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.runtime.plots import COLOURS, shorten, shorten_apart
from versestore.stylometry.attribution.judge import ATTRIBUTED
from versestore.stylometry.features.arrays import Floats
from versestore.stylometry.features.families import VIEWS

PROBABILITY_OF = "p: "
MOST_NAMED = 6
MOST_SCENES_MARKED = 160
LABEL_INCHES, LETTERS_AN_INCH = 0.15, 12
_GREY = "#bbbbbb"


def length_curve(lengths: pa.Table, chance: float, figure: Any) -> None:
    """Accuracy against the length of the passage, for the model and for each view alone."""
    axes, values = figure.subplots(), lengths.to_pydict()
    axes.fill_between(values["lines"], values["low"], values["high"], color="black", alpha=0.08, linewidth=0)
    axes.plot(values["lines"], values["accuracy"], "o-", color="black", label="all, with 95% interval")
    for view, colour in zip(VIEWS, COLOURS, strict=False):
        if view in values:
            axes.plot(values["lines"], values[view], ".--", color=colour, label=f"{view} alone")
    axes.axhline(chance, color=COLOURS[-1], linestyle=":", label="chance")
    axes.set(xscale="log", xlabel="length of the passage", ylabel="share with the right best guess", ylim=(0, 1.03))
    ticks = [own for own, longer in pairwise([*values["lines"], np.inf]) if longer > 1.25 * own]
    axes.set_xticks(ticks, ticks)
    axes.minorticks_off()
    axes.grid(axis="y")
    figure.legend(loc="outside lower center", ncols=2)


def rolling_bands(windows: pa.Table, scenes: pa.Table, unit: str, figure: Any) -> None:
    """Along each work, the candidates' probabilities or one candidate's likelihood ratio, and what is attributed."""
    columns = [name for name in windows.column_names if name.startswith(PROBABILITY_OF)]
    named = sorted(sorted(columns, key=lambda name: -pc.sum(windows[name]).as_py())[:MOST_NAMED], key=columns.index)
    labels = shorten_apart([name.removeprefix(PROBABILITY_OF) for name in named])
    works, inches = windows["work"].unique().to_pylist(), figure.bbox.width / figure.dpi
    titles = shorten_apart(works, int(inches * LETTERS_AN_INCH * 0.8))
    for axes, work, title in zip(figure.subplots(len(works), squeeze=False)[:, 0], works, titles, strict=True):
        own = windows.filter(pc.equal(windows["work"], work))
        first, last = own["first_line"].to_numpy(), own["last_line"].to_numpy()
        middles = (first + last) / 2
        places = np.r_[0.5, middles, last[-1] + 0.5]
        if len(columns) == 1 and not own["log10_lr"].null_count:
            keys = _ratios(axes, places, own["log10_lr"].to_numpy(), labels[0])
        else:
            keys = _probabilities(axes, places, [own[name].to_numpy() for name in named], labels, len(columns))
        edges = np.r_[places[0], (middles[1:] + middles[:-1]) / 2, places[-1]]
        passed = np.flatnonzero(pc.equal(own["verdict"], ATTRIBUTED).to_numpy())
        stretches = list(zip(edges[passed], np.diff(edges)[passed], strict=True))
        strip = {"transform": axes.get_xaxis_transform(), "color": "black", "linewidth": 0.3}
        keys.append(("attributed", axes.broken_barh(stretches, (0.012, 0.035), **strip)))
        axes.set(xlim=places[[0, -1]], xlabel=unit, title=title)
        _mark_scenes(axes, scenes.filter(pc.equal(scenes["work"], work)), work, inches)
    names, handles = zip(*keys, strict=True)
    across = int(inches * LETTERS_AN_INCH / (max(map(len, names)) + 5))
    figure.legend(handles, names, loc="outside lower center", ncols=max(across, 1))


def _probabilities(axes: Any, places: Floats, shares: list[Floats], labels: list[str], size: int) -> list[Any]:
    colours = list(COLOURS[: len(shares)])
    if len(shares) < size:
        shares, labels, colours = [*shares, 1 - np.sum(shares, axis=0)], [*labels, "others"], [*colours, _GREY]
    bands = axes.stackplot(places, np.pad(shares, ((0, 0), (1, 1)), "edge"), colors=colours, alpha=0.85, linewidth=0)
    axes.set(ylim=(-0.07, 1), ylabel="probability")
    return list(zip(labels, bands, strict=True))


def _ratios(axes: Any, places: Floats, ratios: Floats, author: str) -> list[Any]:
    ratios, reach = np.pad(ratios, 1, "edge"), max(np.abs(ratios).max(), 2) * 1.2
    axes.set(ylim=(-reach, reach), ylabel="log₁₀ likelihood ratio")
    axes.axhline(0, color="black", linewidth=0.6)
    return [
        (label, axes.fill_between(places, ratios, where=side * ratios > 0, interpolate=True, color=colour, linewidth=0))
        for label, side, colour in ((f"for {author}", 1, COLOURS[0]), ("for another hand", -1, COLOURS[1]))
    ]


def _mark_scenes(axes: Any, scenes: pa.Table, work: str, inches: float) -> None:
    """A line at each scene's own edge, and as many names as there is room for."""
    if not 1 < len(scenes) <= MOST_SCENES_MARKED:
        return
    edges = np.r_[0, scenes["last_line"].to_numpy()] + 0.5
    axes.vlines(edges[1:-1], 0.065, 1, transform=axes.get_xaxis_transform(), color="#333333", linewidth=0.4)
    names = scenes["name"].to_pylist()
    if all(name.startswith(f"{work} ") for name in names):
        names = [name.removeprefix(f"{work} ") for name in names]
    ticks: dict[float, str] = {}
    for middle, label in zip((edges[1:] + edges[:-1]) / 2, shorten_apart(names, 18), strict=True):
        if middle - max(ticks, default=-np.inf) >= edges[-1] * LABEL_INCHES / (inches - 0.7):
            ticks[middle] = shorten(label, 40)
    top = axes.secondary_xaxis("top")
    top.set_ticks(list(ticks), list(ticks.values()), rotation=90, fontsize=8)
    top.tick_params(length=2)
