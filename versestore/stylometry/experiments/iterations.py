"""The work of one iteration. It sees matrices only, and may run in any process."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

import numpy as np
from scipy import sparse

from versestore.plugin.registry import registry
from versestore.runtime.executor import open_executor
from versestore.runtime.progress import progress
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.features.arrays import Floats, Integers
from versestore.stylometry.features.weighting import Layout, Tops, Weights

# Starting workers, which each import scikit-learn, takes as long as about this many small fits.
FITS_WORTH_PROCESSES = 25_000

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Iteration:
    """One draw, and the models to try on it."""

    counts: sparse.csr_array
    """The drawn samples, author by author."""
    layout: Layout
    models: Sequence[Tops]
    draws: Draws
    random: np.random.Generator
    test: sparse.csr_array | None = None
    """Other samples of the same authors, in the same order."""
    classifier: Callable[[], Any] | None = None

    def weights(self, model: Tops) -> Weights:
        return Weights.fit(self.counts, self.layout, model, "zscore")


@contextmanager
def loading_classifier() -> Iterator[None]:
    """Import scikit-learn, which takes longer than all the fits, while the block waits for its queries."""
    # Two threads must not import one package at once. Arrow imports pandas, and a plugin may import anything.
    import_module("pandas")
    registry()
    with ThreadPoolExecutor(1) as thread:
        thread.submit(import_module, "versestore.stylometry.svm")
        yield


def leave_one_out(iteration: Iteration) -> Integers:
    """Each model's prediction for each sample. The models share the folds."""
    from versestore.stylometry import svm

    labels, trained = iteration.draws.labels, iteration.draws.balanced_folds(iteration.random)
    predictions: dict[bytes, Any] = {}  # a sweep asks for more types than there are, again and again
    rows = []
    for model in iteration.models:
        weights = iteration.weights(model)
        key = weights.columns.tobytes()
        if key not in predictions:
            values = weights.apply(iteration.counts)
            if iteration.classifier is None:
                predictions[key] = svm.leave_one_out(values @ values.T, labels, trained)
            else:
                fits = (_seeded(iteration).fit(values[fold], labels[fold]) for fold in trained)
                predictions[key] = [fit.predict(values[[tested]])[0] for tested, fit in enumerate(fits)]
        rows.append(predictions[key])
    return np.array(rows)


def _seeded(iteration: Iteration) -> Any:
    assert iteration.classifier
    classifier = iteration.classifier()
    seeds = [name for name in classifier.get_params() if name.endswith("random_state")]
    return classifier.set_params(**dict.fromkeys(seeds, iteration.draws.seed % 2**32))


def train_and_test(iteration: Iteration) -> Integers:
    """Each model's prediction for each test sample, with vocabulary and scaling from the training samples alone."""
    from versestore.stylometry import svm

    rows = []
    for model in iteration.models:
        weights = iteration.weights(model)
        train, test = weights.apply(iteration.counts), weights.apply(iteration.test)
        rows.append(svm.fit(train @ train.T, iteration.draws.labels).predict(test @ train.T))
    return np.array(rows)


def hyperplanes(iteration: Iteration) -> tuple[Integers, Floats]:
    """The columns that the model keeps, and each author's weights for them."""
    from versestore.stylometry import svm

    weights = iteration.weights(iteration.models[0])
    return weights.columns, svm.normal_vectors(weights.apply(iteration.counts), iteration.draws.labels)


def run_all(
    work: Callable[[Task], Result],
    task: Callable[[int], Task],
    count: int,
    *,
    fits: float,
    jobs: int | None,
    scheduler: str | None,
) -> list[Result]:
    """The results of numbered tasks, in order. `fits` is the size of all the work, in small fits."""
    results = []
    with (
        open_executor(jobs, scheduler, large=fits > FITS_WORTH_PROCESSES) as executor,
        progress("Fitting", count) as step,
    ):
        for result in executor.map(_OneThread(work), map(task, range(count))):
            results.append(result)
            step(1)
    return results


@dataclass(frozen=True)
class _OneThread:
    """Sums of floats depend on how threads divide them, and results must not."""

    work: Callable[[Any], Any]

    def __call__(self, task: Any) -> Any:
        with _controller().limit(limits=1):
            return self.work(task)


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
