"""The slides' protocol: passages of several lengths, three weightings, and a search for C."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.experiments import charts
from versestore.stylometry.experiments.book import as_tables
from versestore.stylometry.experiments.iterations import run_all
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import TooLittleData, attributed_samples
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.matrix import count_samples, occurring
from versestore.stylometry.features.samples import Samples, Sampling, stacked
from versestore.stylometry.features.selection import line_keys, listed
from versestore.stylometry.features.weighting import Layout, Tops, Weights, check_weighting, checked_sizes, tops_of
from versestore.stylometry.folds import hold_out

SEARCH_FOLDS = 3
SEARCH_STEPS = 10
UNUSED, TRAIN, TEST = 0, 1, 2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Fit:
    train: sparse.csr_array
    labels: Integers
    tests: list[sparse.csr_array]
    layout: Layout
    tops: Tops
    weighting: str


def _fit(task: _Fit) -> tuple[list[dict[str, float]], float, list[Integers]]:
    """The search for C, the C that it chose, and the predictions for each test matrix."""
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.svm import LinearSVC

    weights = Weights.fit(task.train, task.layout, task.tops, task.weighting)
    train = sparse.csr_array(weights.apply(task.train), dtype=float)
    # As in liblinear's search, C rises from a value that suits the scale of the data.
    cost = 2.0 ** np.round(-2 - np.log2(max((train.data**2).sum() / train.shape[0], 1e-9)))
    search: list[dict[str, float]] = []
    folds = min(SEARCH_FOLDS, np.bincount(task.labels).min())
    for step in range(SEARCH_STEPS if folds > 1 else 0):
        # Unshuffled folds are stretches of text, so few passages are tested on their neighbours.
        scores = cross_val_score(LinearSVC(C=cost * 4**step, dual=False), train, task.labels, cv=StratifiedKFold(folds))
        search.append({"C": float(cost * 4**step), "accuracy": float(scores.mean())})
        if step >= 4 and max(row["accuracy"] for row in search[-2:]) <= max(row["accuracy"] for row in search[:-2]):
            break
    best = max(search, key=lambda row: row["accuracy"])["C"] if search else float(cost * 4**4)
    model = LinearSVC(C=best, dual=False).fit(train, task.labels)
    return search, best, [model.predict(weights.apply(test)) for test in task.tests]


def macro_scores(actual: Integers, predicted: Integers) -> dict[str, float]:
    """Precision and recall averaged over every author on either side, and their harmonic mean, as in the slides."""
    from sklearn.metrics import precision_recall_fscore_support

    precision, recall, *_ = precision_recall_fscore_support(actual, predicted, average="macro", zero_division=0)
    f_score = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
    return {
        "precision": precision,
        "recall": recall,
        "f_score": f_score,
        "accuracy": float(np.mean(actual == predicted)),
    }


def _sides(
    store: Store, passages: list[Samples], split: str, test_share: float, seed: int
) -> tuple[list[str], list[Integers]]:
    """The authors who can be on both sides, and the side of each passage of each length.

    Sides are given to lines, so that no text is on both, whatever the lengths. A passage with lines of both is unused.
    """
    keys, longest = [line_keys(samples.lines) for samples in passages], passages[-1]
    group = longest.rows()
    if split == "works":
        first_poem = "min(poem_id) OVER (PARTITION BY author, work, if(work IS NULL, poem_id, 0))"
        poem_ids, works = store.db.sql(f"SELECT poem_id, {first_poem} FROM poems ORDER BY 1").fetchnumpy().values()
        keys = [np.asarray(works)[np.searchsorted(poem_ids, key >> 32)] for key in keys]
        group = keys[-1]
    names, author = np.unique(longest.table["author"].to_pylist(), return_inverse=True)
    author = author[longest.rows()]
    # Neighbouring poems share passages, so works are taken in a row.
    tested = hold_out(author, group, test_share, np.random.default_rng(seed), in_a_row=split == "works")
    divided = np.isin(author, author[tested])
    if undivided := names[np.unique(author[~divided])].tolist():
        log.info("Left out, with only one of the %s to divide: %s.", split, listed(undivided))
    sides = []
    for samples, key in zip(passages, keys, strict=True):
        train, test = (
            np.bincount(samples.rows(), ~np.isin(key, keys[-1][side])) == 0 for side in (divided & ~tested, tested)
        )
        sides.append(np.select([train, test], [TRAIN, TEST], UNUSED))
    return names[np.unique(author[tested])].tolist(), sides


def classify_passages(
    store: StoreLike,
    features: str = "delexicalised:400",
    where: str | None = None,
    *,
    sizes: Sequence[int] = (200, 1000),
    weightings: Sequence[str] = ("tf", "relative", "tfidf"),
    split: str = "works",
    test_share: float = 1 / 3,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Train an L2-loss linear SVM on passages of each of `sizes` tokens, and test it on passages of each.

    `split` is `works`, or `passages` to let a work feed both sides, which inflates the scores.
    Vocabulary, idf and C come from the training passages alone. Tables: `scores` and `search`.
    """
    lengths = checked_sizes(sizes)
    for weighting in weightings or [""]:
        check_weighting(weighting)
    if split not in ("works", "passages") or not 0 < test_share < 1 or seed < 0:
        raise VersestoreError("Split by works or passages, with a test share between 0 and 1 and a seed of 0 or more.")
    with open_store(store) as opened:
        choices = parse_features(opened, features)
        passages = [
            attributed_samples(opened, Sampling(where, unit="tokens", size=size, split_poems=True, by_work=True))
            for size in lengths
        ]
        if passages[-1].left_out():
            log.info("%s", passages[-1].left_out())
        authors, sides = _sides(opened, passages, split, test_share, seed)
        names = [np.array(samples.table["author"].to_pylist(), object) for samples in passages]
        trained = sorted(
            set(authors).intersection(*(name[side == TRAIN] for name, side in zip(names, sides, strict=True)))
        )
        if len(trained) < 2 or not all((side == TEST).any() for side in sides):
            raise TooLittleData(
                f"This experiment needs two authors with two {split} each, of at least {lengths[-1]:,} tokens. "
                "Try shorter passages" + (", or --split passages." if split == "works" else ".")
            )
        counts = occurring(count_samples(opened, stacked(passages), choices))
    side, name = np.concatenate(sides), np.concatenate(names)
    length = np.repeat(lengths, [len(part) for part in sides])
    labels = np.searchsorted(np.array(trained, object), name)
    side[~np.isin(name, trained)] = UNUSED
    train, test = (
        {size: np.flatnonzero((length == size) & (side == wanted)) for size in lengths} for wanted in (TRAIN, TEST)
    )
    settings, layout = list(product(lengths, weightings)), Layout.of(counts.features)

    def task(number: int) -> _Fit:
        rows, weighting = train[settings[number][0]], settings[number][1]
        tests = [counts.matrix[test[size]] for size in lengths]
        return _Fit(counts.matrix[rows], labels[rows], tests, layout, tops_of(choices), weighting)

    results = run_all(_fit, task, len(settings), fits=10 * len(side) * len(weightings), jobs=jobs, scheduler=scheduler)
    scores, search = [], []
    for (size, weighting), (tried, cost, predictions) in zip(settings, results, strict=True):
        search += [{"train": size, "weighting": weighting, **row} for row in tried]
        for test_size, predicted in zip(lengths, predictions, strict=True):
            pairing = {"train": size, "test": test_size, "weighting": weighting, "C": cost, "tested": len(predicted)}
            scores.append({**pairing, **macro_scores(labels[test[test_size]], predicted)})
    scores.sort(key=lambda row: (row["train"], row["test"]))

    def draw(figure: Any) -> None:
        pairings = [f"train {one}, test {other}" for one, other in product(lengths, lengths)]
        axes = figure.subplots()
        charts.shares(axes, np.reshape([row["f_score"] for row in scores], (len(pairings), -1)), pairings, weightings)
        axes.set_title(f"Macro F, split by {split}")

    figures = {"authors": trained, "split": split, "seed": seed}
    return Outcome(as_tables({"scores": scores, "search": search}), draw, (5, 1.5 + 0.4 * len(lengths) ** 2), figures)
