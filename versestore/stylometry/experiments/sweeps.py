"""Accuracy against the number of most frequent types."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike, open_store
from versestore.store.results import among
from versestore.stylometry.experiments import charts
from versestore.stylometry.experiments.book import as_tables, predict, prepare, spread
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.iterations import run_all, train_and_test
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import Pool, book_sampling, gather, separate_samples
from versestore.stylometry.features.arrays import Floats
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.samples import Sampling
from versestore.stylometry.features.selection import select_poems
from versestore.stylometry.features.weighting import checked_sizes, tops_of

BOOK_SIZES = range(50, 2001, 50)
# Weighing a draw takes as long as about this many small fits.
WEIGHING = 20


def _outcome(pool: Pool, column: str, sizes: list[int], accuracies: dict[str, Floats]) -> Outcome:
    scores = [
        {column: name, "size": size, **spread(values[:, place])}
        for name, values in accuracies.items()
        for place, size in enumerate(sizes)
    ]
    best = [
        max((row for row in scores if row[column] == name), key=lambda row: row["mean"] or 0) for name in accuracies
    ]

    def draw(figure: Any) -> None:
        charts.curves(figure.subplots(), sizes, accuracies)

    return Outcome(as_tables({"scores": scores, "best": best}), draw, figures=pool.figures)


def sweep_types(
    store: StoreLike,
    features: str = "word,lemma,char2,char3,char4",
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    sizes: Sequence[int] = BOOK_SIZES,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Cross-validate each of the features on its own, with each number of types (figure 3.3 of the book).

    Tables: `scores` and `best`.
    """
    levels = checked_sizes(sizes)
    names = list(dict.fromkeys(filter(None, map(str.strip, features.split(","))))) or [features]
    pool, models = prepare(store, names, sampling, draws)
    predicted = predict(pool, [dict.fromkeys(model, size) for model in models for size in levels], jobs, scheduler)
    accuracies = (predicted == pool.draws.labels).mean(axis=2).reshape(-1, len(names), len(levels))
    return _outcome(pool, "features", levels, {name: accuracies[:, place] for place, name in enumerate(names)})


def transfer(
    store: StoreLike,
    train: str,
    test: str,
    features: str = "lemma",
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    sizes: Sequence[int] = BOOK_SIZES,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Train on the poems that meet one condition and test on those that meet another, and the reverse (figure 3.4).

    Each family keeps each of `sizes` types in turn. Tables: `scores` and `best`.
    """
    levels = checked_sizes(sizes)
    with open_store(store) as opened:
        sampling = book_sampling(opened, sampling)
        choices = parse_features(opened, features, sampling.metre)
        # Each side alone would keep its own version of a poem that both have.
        sides = [f"{opened.predicate(sampling.where)} AND {opened.predicate(side)}" for side in (train, test)]
        both = select_poems(opened, " OR ".join(sides))
        kept = among(both.filter(pc.is_null(both["left_out"]))["poem_id"].to_numpy())
        selections = [separate_samples(opened, replace(sampling, where=f"{side} AND {kept}")) for side in sides]
        if pc.any(pc.is_in(selections[0].lines["poem_id"], pc.unique(selections[1].lines["poem_id"]))).as_py():
            raise VersestoreError("Some poems meet both conditions. Make the training and test selections distinct.")
        pool = gather(opened, selections, choices, draws)
    models = [dict.fromkeys(tops_of(choices), size) for size in levels]
    count = 2 * pool.draws.iterations
    predicted = run_all(
        train_and_test,
        lambda number: pool.iteration(number // 2, models, swap=number % 2 == 1),
        count,
        fits=count * len(models) * WEIGHING,
        jobs=jobs,
        scheduler=scheduler,
    )
    accuracies = (np.array(predicted) == pool.draws.labels).mean(axis=2)
    return _outcome(pool, "direction", levels, {"train to test": accuracies[::2], "test to train": accuracies[1::2]})
