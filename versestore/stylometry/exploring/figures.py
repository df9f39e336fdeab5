"""The plots of trees, maps and Zeta. Each draws on a matplotlib figure."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.runtime.plots import COLOURS, distinct_colours, shorten, shorten_apart
from versestore.stylometry.exploring.clustering import Tree
from versestore.stylometry.features.arrays import Floats

LEAF_INCHES = 0.16
MOST_NAMED_POINTS = 60
_BRANCH = "#777777"
# About the width and height that the texts cover on a map.
_MAP_POINTS = (420, 340)
_MARKERS = "os^Dv<>"


def leaf_names(labels: Sequence[str], authors: Sequence[str | None]) -> list[str]:
    """Each leaf's label after its author, so that no reader depends on the colours."""
    short = dict(zip(known := sorted(set(filter(None, authors))), shorten_apart(known, 30), strict=True))
    return [
        f"{short[author]}: {name}" if author and author not in label and len(set(authors)) > 1 else name
        for label, name, author in zip(labels, shorten_apart(labels, 50), authors, strict=True)
    ]


def tree_size(names: Sequence[str]) -> tuple[float, float]:
    return max(7, 4.5 + 0.07 * max(map(len, names))), 1.1 + LEAF_INCHES * len(names)


def tree_plot(tree: Tree, names: Sequence[str], authors: Sequence[str | None], caption: str, figure: Any) -> None:
    """A tree with its root on the left. A branch that is all one author's has that author's colour, and a band."""
    from matplotlib.collections import LineCollection

    axes, under, colours = figure.subplots(), tree.leaves(), distinct_colours(filter(None, authors))
    places = dict(zip(under[-1], map(float, range(len(names))), strict=True))
    owners = [authors[leaves[0]] if len({authors[leaf] for leaf in leaves}) == 1 else None for leaves in under]
    lines, tints = [], []
    for node in range(len(names), len(tree.children)):
        children, height = tree.children[node], tree.heights[node]
        first, last = places[children[0]], places[children[-1]]
        places[node] = (first + last) / 2
        lines += [[(height, first), (height, last)]]
        lines += [[(height, places[child]), (tree.heights[child], places[child])] for child in children]
        tints += [colours.get(owners[one] or "", _BRANCH) for one in (node, *children)]
        for child in children:
            if (owner := owners[child]) and not owners[node] and len(under[child]) > 1:
                top, bottom = places[under[child][0]] - 0.4, places[under[child][-1]] + 0.4
                axes.axhspan(top, bottom, color=colours.get(owner, "black"), alpha=0.07, linewidth=0)
        if tree.supports and tree.supports[node] < 1:
            support, where = f"{100 * tree.supports[node]:.0f}", (height, places[node])
            axes.annotate(support, where, (-2, 1.5), textcoords="offset points", ha="right", fontsize=6)
    axes.add_collection(LineCollection(lines, colors=tints, linewidths=1.1, capstyle="projecting"))
    for leaf in under[-1]:
        author = authors[leaf]
        style = {"color": colours.get(author, "black")} if author else {"fontweight": "bold"}
        axes.annotate(
            names[leaf], (0, places[leaf]), (4, 0), textcoords="offset points", va="center", fontsize=8, **style
        )
    axes.set(xlim=(1.02 * tree.heights[-1] or 1, 0), ylim=(len(names) - 0.4, -0.6), yticks=[])
    axes.spines["left"].set_visible(False)
    if tree.supports:
        axes.spines["bottom"].set_visible(False)
        axes.set_xticks([])
    figure.supxlabel(caption, fontsize=9)


def pca_map(points: pa.Table, explained: Sequence[float], figure: Any) -> None:
    """Texts on the first two principal components, with those of no author as stars."""
    axes, authors = figure.subplots(), np.array(points["author"].to_pylist(), object)
    x, y, names = points["pc1"].to_numpy(), points["pc2"].to_numpy(), sorted(set(filter(None, authors)))
    # Past the colours that can be told apart, shapes help. Past those too, an author's name stands among grey points.
    colours = list(distinct_colours(names).values()) or COLOURS[:6]
    keyed = len(names) <= len(colours) * len(_MARKERS)
    handles, labels = [], shorten_apart(names, 30)
    for number, (name, label) in enumerate(zip(names, labels, strict=True)):
        is_theirs = authors == name
        shape = number % len(_MARKERS) if len(colours) >= len(names) else number // len(colours) % len(_MARKERS)
        style = {"color": colours[number % len(colours)], "marker": _MARKERS[shape]} if keyed else {"color": "#bbbbbb"}
        handles.append(axes.scatter(x[is_theirs], y[is_theirs], s=22 if len(x) < 200 else 12, alpha=0.8, lw=0, **style))
        if not keyed:
            axes.text(
                x[is_theirs].mean(), y[is_theirs].mean(), shorten(label, 20), ha="center", va="center", fontsize=6
            )
    if len(disputed := np.flatnonzero([author is None for author in authors])):
        few = (
            {"color": "black", "s": 45}
            if len(disputed) <= MOST_NAMED_POINTS
            else {"color": "#aaaaaa", "s": 8, "zorder": 0}
        )
        handles.append(axes.scatter(x[disputed], y[disputed], marker="*", **few))
        labels.append("no author")
    named = np.arange(len(x)) if len(x) <= MOST_NAMED_POINTS else disputed
    if len(named) <= MOST_NAMED_POINTS:
        texts = shorten_apart(points["label"].take(named).to_pylist(), 24)
        _name_points(axes, texts, np.column_stack([x, y])[named], np.array([np.ptp(x), np.ptp(y)]))
    axes.margins(0.08)
    axes.set(xlabel=f"first component ({explained[0]:.0%})", ylabel=f"second component ({explained[1]:.0%})")
    if keyed:
        figure.legend(handles, labels, loc="outside right upper", fontsize=8, ncols=1 + len(labels) // 30)


def _name_points(axes: Any, names: Sequence[str], places: Floats, extent: Floats) -> None:
    """Each name beside its point, moved up or down where another is in the way."""
    taken: list[tuple[float, float, float]] = []
    for name, place in zip(names, places, strict=True):
        left, middle = place / np.maximum(extent, 1e-9) * _MAP_POINTS
        right = left + 4 + 3.8 * len(name)
        rows = [row for start, end, row in taken if start < right and left < end]
        shift = next((up for up in (3, -5, 11, -13, 19, -21) if all(abs(middle + up - row) >= 8 for row in rows)), 3)
        taken.append((left, right, middle + shift))
        line = {"arrowstyle": "-", "linewidth": 0.4, "color": _BRANCH, "relpos": (0, 0.5)} if abs(shift) > 5 else None
        axes.annotate(name, place, (4, shift), textcoords="offset points", va="center", fontsize=6.5, arrowprops=line)


def zeta_bars(words: pa.Table, measure: str, author: str, others: str, figure: Any) -> None:
    """The words that an author prefers and avoids."""
    axes, zeta = figure.subplots(), words[measure.replace("-", "_")].to_numpy()
    axes.barh(range(len(zeta)), zeta, color=np.where(zeta > 0, COLOURS[0], COLOURS[1]))
    axes.set_yticks(range(len(zeta)), [shorten(word) for word in words["feature"].to_pylist()])
    label = f"{measure.capitalize()}: preferred by {shorten(others)} ← → preferred by {shorten(author)}"
    axes.set(ylim=(len(zeta), -1), xlabel=label)
    axes.grid(axis="x")
