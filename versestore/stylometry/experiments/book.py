"""The book's balanced leave-one-out protocol, for one model or for several on the same draws."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike, open_store
from versestore.stylometry.experiments import charts
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.iterations import leave_one_out, loading_classifier, run_all
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import Pool, book_sampling, gather, separate_samples
from versestore.stylometry.features.arrays import Floats, Integers
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.samples import Sampling
from versestore.stylometry.features.weighting import Tops, tops_of

# A scikit-learn classifier's fit takes as long as about this many of the shared-kernel ones.
PLAIN_FIT = 20
BOOK_FEATURES = "versification"


def prepare(
    store: StoreLike, features: Sequence[str], sampling: str | Sampling | None, draws: Draws | None
) -> tuple[Pool, list[Tops]]:
    """The pool for several lists of features, and each list as a model."""
    with open_store(store) as opened, loading_classifier():
        sampling = book_sampling(opened, sampling)
        choices = [parse_features(opened, entry, sampling.metre) for entry in features]
        every = [choice for entry in choices for choice in entry]
        pool = gather(opened, [separate_samples(opened, sampling)], every, draws)
    models = [tops_of(entry) for entry in choices]
    for entry, model in zip(features, models, strict=True):
        if not set(model) & set(pool.layout.families):
            raise VersestoreError(f"No feature of {entry} occurs in the samples.")
    return pool, models


def predict(
    pool: Pool,
    models: Sequence[Tops],
    jobs: int | None,
    scheduler: str | None,
    classifier: Callable[[], Any] | None = None,
) -> Integers:
    """The predicted author's place in the draw, by iteration, model and sample."""
    draws = pool.draws
    fits = draws.iterations * len(models) * len(draws.labels) * (len(draws.labels) / 50) ** 2
    return np.array(
        run_all(
            leave_one_out,
            lambda number: pool.iteration(number, models, classifier),
            draws.iterations,
            fits=fits * (PLAIN_FIT if classifier else 1),
            jobs=jobs,
            scheduler=scheduler,
        )
    )


def spread(values: Floats) -> dict[str, float | None]:
    """The mean and the five numbers of a box plot."""
    values = values[~np.isnan(values)]
    names = ("mean", "min", "lower_quartile", "median", "upper_quartile", "max")
    if not len(values):
        return dict.fromkeys(names)
    numbers = [values.mean(), *np.quantile(values, [0, 0.25, 0.5, 0.75, 1])]
    return {name: round(float(number), 10) for name, number in zip(names, numbers, strict=True)}


def cross_validate(
    store: StoreLike,
    features: str = BOOK_FEATURES,
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    model: str | Callable[[], Any] = "svm",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Balanced leave-one-out over random draws of authors and samples (figure 3.2 and table 3.6 of the book).

    As in the book, each draw's vocabulary and z-scores come from all its samples, and a work may feed several.
    `sampling` is settings or a set's name; by default 100 lines with 40 rhyme pairs.
    `model` may name a plugin's classifier, or be a function that makes a scikit-learn one.
    Tables: `scores`, `iterations` and `confusion`.
    """
    classifier = None if model == "svm" else model if callable(model) else registry().get("classifier", model)
    pool, models = prepare(store, [features], sampling, draws)
    predicted = predict(pool, models, jobs, scheduler, classifier)[:, 0]
    accuracies = (predicted == pool.draws.labels).mean(axis=1)
    drawn = pool.drawn_authors()
    confusion = np.zeros((len(pool.authors),) * 2, int)
    np.add.at(confusion, (drawn[:, pool.draws.labels], np.take_along_axis(drawn, predicted, 1)), 1)
    shares = confusion / np.maximum(confusion.sum(axis=1, keepdims=True), 1)
    scores, names = spread(accuracies), pool.authors
    tables = {
        "scores": [{"features": features, "authors": len(names), **scores}],
        "iterations": [
            {"iteration": number, "accuracy": accuracy, "authors": "; ".join(names[author] for author in authors)}
            for number, (accuracy, authors) in enumerate(zip(accuracies, drawn, strict=True), 1)
        ],
        "confusion": [
            {"author": names[a], "predicted": names[b], "samples": confusion[a, b], "share": shares[a, b]}
            for a, b in np.argwhere(confusion)
        ],
    }

    def draw(figure: Any) -> None:
        left, right = figure.subplots(1, 2, width_ratios=(1, 3))
        charts.boxes(left, {features.replace(",", "\n"): accuracies}, "accuracy", 1 / pool.draws.authors)
        charts.shares(right, shares, names, names)
        right.set(xlabel="predicted author", ylabel="actual author")

    figures = {"accuracy": scores["mean"], "median": scores["median"], "accuracies": accuracies.tolist()}
    side = min(3 + 0.25 * len(names), 20)
    return Outcome(as_tables(tables), draw, (side + 4, side), {**figures, **pool.figures})


def as_tables(rows: dict[str, list[dict[str, Any]]]) -> dict[str, pa.Table]:
    return {name: pa.Table.from_pylist(table) for name, table in rows.items()}
