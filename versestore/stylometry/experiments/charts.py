"""The kinds of plot that experiments share. Each draws on matplotlib axes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from versestore.runtime.plots import COLOURS, shorten, shorten_apart
from versestore.stylometry.features.arrays import Floats

MOST_LABELLED_CELLS = 400


def boxes(axes: Any, groups: Mapping[str, ArrayLike], label: str, baseline: float | None = None) -> None:
    """Box plots as in the book: whiskers at the extremes, and the median written beside its line."""
    values = [np.asarray(group, float) for group in groups.values()]
    values = [group[~np.isnan(group)] for group in values]
    style = {"facecolor": "#cfe3f1", "edgecolor": COLOURS[0]}
    axes.boxplot(values, whis=(0, 100), widths=0.45, patch_artist=True, boxprops=style, medianprops={"color": "black"})
    axes.set_xticks(
        range(1, len(values) + 1), ["\n".join(shorten(row, 18) for row in name.split("\n")) for name in groups]
    )
    for place, group in enumerate(values, 1):
        if len(group):
            axes.text(place + 0.25, np.median(group), f"{np.median(group):.2f}", va="center", fontsize=8)
    if baseline is not None:
        axes.axhline(baseline, color=COLOURS[-1], linestyle=":")
        axes.text(0.55, baseline, "chance", va="bottom", color="#666666", fontsize=8)
        axes.set_ylim(0, 1.02)
    axes.set(ylabel=label, xlim=(0.5, len(values) + 0.65))
    axes.grid(axis="y")


def shares(axes: Any, values: Floats, rows: Sequence[str], columns: Sequence[str]) -> None:
    """A table of shares from 0 to 1, shaded."""
    axes.imshow(np.sqrt(values), cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_yticks(range(len(rows)), shorten_apart(rows, 24))
    axes.set_xticks(range(len(columns)), shorten_apart(columns, 24), rotation=40, ha="right")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if values.size <= MOST_LABELLED_CELLS:
        for row, column in np.argwhere(values >= 0.005):
            value = values[row, column]
            colour = "white" if value > 0.4 else "black"
            axes.text(column, row, f"{value:.2f}", ha="center", va="center", fontsize=8, color=colour)


def curves(axes: Any, sizes: Sequence[int], accuracies: Mapping[str, Floats]) -> None:
    """Mean accuracy against the number of types, with the middle half of the iterations shaded."""
    for name, values in zip(shorten_apart(list(accuracies), 60), accuracies.values(), strict=True):
        (line,) = axes.plot(sizes, values.mean(axis=0), marker="o" if len(sizes) < 12 else None, label=name)
        low, high = np.quantile(values, [0.25, 0.75], axis=0)
        axes.fill_between(sizes, low, high, color=line.get_color(), alpha=0.08, linewidth=0)
    axes.set(xlabel="most frequent types", ylabel="mean accuracy")
    axes.grid(axis="y")
    axes.legend()
