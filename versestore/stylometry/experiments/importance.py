"""Which features tell each author from the others."""

from collections import Counter
from typing import Any

import numpy as np

from versestore.runtime.errors import VersestoreError
from versestore.runtime.plots import COLOURS, shorten
from versestore.store import StoreLike
from versestore.stylometry.experiments import charts
from versestore.stylometry.experiments.book import as_tables, prepare
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.iterations import hyperplanes, run_all
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.matrix import feature_names
from versestore.stylometry.features.samples import Sampling

PLOTTED_FEATURES = 10
PLOTTED_AUTHORS = 12
PANELS_IN_ROW = 3


def feature_importance(
    store: StoreLike,
    features: str = "versification",
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    top: int = 30,
    favoured: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Each author's `top` features by their mean squared one-against-the-rest weight (formula 3.1 of the book).

    With `favoured`, only features that speak for the author count, as in table 3.9.
    Tables: `features`, and `families` for their shares of those features (table 3.7).
    """
    if top < 1:
        raise VersestoreError("Ask for at least one feature an author.")
    pool, models = prepare(store, [features], sampling, draws)
    count = pool.draws.iterations
    planes = run_all(
        hyperplanes,
        lambda number: pool.iteration(number, models),
        count,
        fits=30 * count,
        jobs=jobs,
        scheduler=scheduler,
    )
    drawn = pool.drawn_authors()
    rows: list[dict[str, Any]] = []
    groups: dict[str, Counter[str]] = {}
    for author in np.unique(drawn):
        sums, squares = np.zeros((2, pool.counts.features.num_rows))
        places = np.argwhere(drawn == author)
        for iteration, place in places:
            columns, normals = planes[iteration]
            sums[columns] += normals[place] / len(places)
            squares[columns] += normals[place] ** 2 / len(places)
        candidates = np.flatnonzero(sums > 0 if favoured else squares > 0)
        best = candidates[np.argsort(-squares[candidates], kind="stable")[:top]]
        table, name = pool.counts.features.take(best), pool.authors[author]
        rows += [
            {"author": name, "rank": rank, "feature": feature, "score": squares[column], "mean_weight": sums[column]}
            for rank, (column, feature) in enumerate(zip(best, feature_names(table), strict=True), 1)
        ]
        groups[name] = Counter(map(_group, table.to_pylist()))
    if not rows:
        raise VersestoreError("No feature varies between these samples.")
    kinds = sorted({kind for tally in groups.values() for kind in tally})
    shares = np.array([[tally[kind] / max(tally.total(), 1) for kind in kinds] for tally in groups.values()])
    families = [
        {"author": name, **dict(zip(kinds, row, strict=True))} for name, row in zip(groups, shares, strict=True)
    ]
    plotted = list(groups)[:PLOTTED_AUTHORS]
    heights = [1.5 + 0.25 * len(groups)] * (len(kinds) > 1) + [2.1 * -(-len(plotted) // PANELS_IN_ROW)]

    def draw(figure: Any) -> None:
        parts = figure.subfigures(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0]
        if len(kinds) > 1:
            axes = parts[0].subplots()
            charts.shares(axes, shares, list(groups), kinds)
            axes.set_title(f"Share of each author's {top} most important features")
        _draw_features(parts[-1], plotted, rows)

    return Outcome(as_tables({"features": rows, "families": families}), draw, (10, sum(heights)), pool.figures)


def _group(feature: dict[str, str]) -> str:
    """Table 3.7 gives each length of rhythmic n-gram a column of its own."""
    return f"rhythm_ngrams.{feature['part']}" if feature["family"] == "rhythm_ngrams" else feature["family"]


def _draw_features(figure: Any, authors: list[str], rows: list[dict[str, Any]]) -> None:
    width = min(len(authors), PANELS_IN_ROW)
    for place, author in enumerate(authors, 1):
        axes = figure.add_subplot(-(-len(authors) // width), width, place)
        best = [row for row in rows if row["author"] == author][:PLOTTED_FEATURES][::-1]
        colours = [COLOURS[int(row["mean_weight"] < 0)] for row in best]
        axes.barh(range(len(best)), [row["score"] for row in best], color=colours)
        axes.set_yticks(range(len(best)), [shorten(row["feature"], 34) for row in best], fontsize=7)
        axes.set(title=shorten(author, 24), xticks=[])
    figure.supxlabel("importance; blue speaks for the author, orange against", fontsize=9)
