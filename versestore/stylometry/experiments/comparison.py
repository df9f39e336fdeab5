"""Two sets of features against each other and together, on the same draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike
from versestore.stylometry.experiments import charts
from versestore.stylometry.experiments.book import as_tables, predict, prepare, spread
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import Pool
from versestore.stylometry.features.arrays import Floats, Integers
from versestore.stylometry.features.samples import Sampling
from versestore.stylometry.features.weighting import checked_sizes

BOTH = "both"


@dataclass(frozen=True)
class _Trial:
    """The three models' predictions, by iteration and sample, for one size of the first."""

    size: int | None
    predicted: dict[str, Integers]
    accuracies: dict[str, Floats]

    def label(self, text: str) -> str:
        return text if self.size is None else f"{text}\n{self.size}"


def _trials(
    store: StoreLike,
    first: str,
    second: str,
    sampling: str | Sampling | None,
    draws: Draws | None,
    sizes: Sequence[int] | None,
    jobs: int | None,
    scheduler: str | None,
) -> tuple[Pool, list[_Trial]]:
    if first == second:
        raise VersestoreError(f"Both models have the features {first}. Name two different lists.")
    levels: list[int | None] = [*checked_sizes(sizes)] if sizes else [None]
    pool, (one, other) = prepare(store, [first, second], sampling, draws)
    firsts = [one if size is None else dict.fromkeys(one, size) for size in levels]
    predicted = predict(pool, [other, *firsts, *({**other, **model} for model in firsts)], jobs, scheduler)
    trials = []
    for place, size in enumerate(levels, 1):
        by_model = {first: predicted[:, place], second: predicted[:, 0], BOTH: predicted[:, place + len(levels)]}
        accuracies = {name: (rows == pool.draws.labels).mean(axis=1) for name, rows in by_model.items()}
        trials.append(_Trial(size, by_model, accuracies))
    return pool, trials


def _wilcoxon(size: int | None, accuracies: dict[str, Floats], model: str, against: str) -> dict[str, Any]:
    from scipy.stats import wilcoxon

    # Rounded, so that equal differences tie.
    differences = np.round(accuracies[model] - accuracies[against], 10)
    differences = differences[~np.isnan(differences)]
    p_value = float(wilcoxon(differences).pvalue) if differences.any() else 1.0
    mean = float(differences.mean()) if len(differences) else None
    return {"size": size, "model": model, "against": against, "mean_difference": mean, "p_value": p_value}


def compare_features(
    store: StoreLike,
    first: str = "lemma:500",
    second: str = "versification",
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    sizes: Sequence[int] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Two lists of features, alone and joined, with two-sided Wilcoxon tests (figure 3.5 and table 3.11 of the book).

    With `sizes`, the first list is tried with each of these numbers of types.
    Tables: `scores` (with each model's p-value against the first), `tests` and `iterations`.
    """
    pool, trials = _trials(store, first, second, sampling, draws, sizes, jobs, scheduler)
    pairs = ((second, first), (BOTH, first), (BOTH, second))
    tests = [_wilcoxon(trial.size, trial.accuracies, *pair) for trial in trials for pair in pairs]
    p_values = {(test["size"], test["model"]): test["p_value"] for test in tests if test["against"] == first}
    models = [(trial, name, values) for trial in trials for name, values in trial.accuracies.items()]
    tables = {
        "scores": [
            {"size": trial.size, "model": name, **spread(values), "p_value": p_values.get((trial.size, name))}
            for trial, name, values in models
        ],
        "tests": tests,
        "iterations": [
            {"size": trial.size, "model": name, "iteration": number, "accuracy": accuracy}
            for trial, name, values in models
            for number, accuracy in enumerate(values, 1)
        ],
    }

    def draw(figure: Any) -> None:
        for axes, trial in zip(figure.subplots(1, len(trials), sharey=True, squeeze=False)[0], trials, strict=True):
            charts.boxes(axes, trial.accuracies, "accuracy" if trial is trials[0] else "")
            axes.set_title(f"{trial.size} types" if trial.size else "")

    return Outcome(as_tables(tables), draw, (1 + 3 * len(trials), 3.5), pool.figures)


def voting_ensemble(
    store: StoreLike,
    first: str = "lemma:500",
    second: str = "versification",
    sampling: str | Sampling | None = None,
    draws: Draws | None = None,
    *,
    sizes: Sequence[int] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Two models that answer only where they agree (figure 3.6 of the book).

    Tables: `scores` (the share of ambiguous samples, and the accuracy on the rest), `tests` and `iterations`.
    """
    pool, trials = _trials(store, first, second, sampling, draws, sizes, jobs, scheduler)
    tables: dict[str, list[dict[str, Any]]] = {"scores": [], "tests": [], "iterations": []}
    ambiguous, correct = {}, {}
    for trial in trials:
        agree = trial.predicted[first] == trial.predicted[second]
        right = (agree & (trial.predicted[first] == pool.draws.labels)).sum(axis=1)
        accuracy = np.divide(right, agree.sum(axis=1), out=np.full(len(right), np.nan), where=agree.any(axis=1))
        unsure = (~agree).mean(axis=1)
        ambiguous[trial.label("vote")], correct[trial.label("vote")] = unsure, accuracy
        for measure, values in (("ambiguous", unsure), ("accuracy where they agree", accuracy)):
            tables["scores"].append({"size": trial.size, "measure": measure, **spread(values)})
        with_vote = {**trial.accuracies, "vote": accuracy}
        tables["tests"] += [_wilcoxon(trial.size, with_vote, "vote", name) for name in trial.accuracies]
        tables["iterations"] += [
            {"size": trial.size, "iteration": number, "ambiguous": share, "accuracy": None if share == 1 else value}
            for number, (share, value) in enumerate(zip(unsure, accuracy, strict=True), 1)
        ]

    def draw(figure: Any) -> None:
        left, right = figure.subplots(1, 2)
        charts.boxes(left, ambiguous, "share of ambiguous samples")
        charts.boxes(right, correct, "accuracy where both models agree")

    return Outcome(as_tables(tables), draw, (4 + 1.5 * len(trials), 3.5), pool.figures)
