"""Measures how often a model is right on works that it has never seen."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.progress import progress
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution import figures
from versestore.stylometry.attribution.confounds import confounds
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.engine.data import ALL_VIEWS, Lines
from versestore.stylometry.attribution.engine.judge import ATTRIBUTED, NONE_OF_THESE, Judge, fit_judge
from versestore.stylometry.attribution.engine.verification import SURE
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.training import check_testable
from versestore.stylometry.experiments.book import BOOK_FEATURES, cross_validate
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import BOOK_SAMPLING
from versestore.stylometry.features.arrays import Integers, add_up
from versestore.stylometry.features.counting import tally
from versestore.stylometry.features.selection import listed
from versestore.stylometry.folds import Trial, assign_folds, fold_trials, outsider_trials, trial_passages

PROTOCOLS = ("works", "book")
LENGTHS = (8, 14, 25, 50, 100, 200)
# For each length. More would take longer and change no figure by much.
MOST_PASSAGES = 2500
PASSAGES_AT_ONCE = 400

Passage = dict[str, Any]

log = logging.getLogger(__name__)


def evaluate(
    store: StoreLike,
    *,
    where: str | None = None,
    metre: str | None = None,
    sample_lines: int | None = None,
    min_rhymes: int | None = None,
    features: str | None = None,
    model: Any = None,
    protocol: str = "works",
    lengths: Sequence[int] = LENGTHS,
    open_set: bool = False,
    shuffle: bool = False,
    retag: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Outcome:
    """Cross-validate a model on the poems that have an author. `summary["accuracy"]` is for `sample_lines`.

    By default each fold trains just as `train` does, works stay whole, and reprints are left out. The tables are
    `lengths` (the scores at each of `lengths`, which the plot shows), `by_author`, `confusion` and `confounds`.
    `open_set` also tests with the true author left out, and `shuffle` with the authors' names shuffled.

    `protocol="book"` is `cross_validate`, with the same defaults: the SVM on versification, 100 lines and
    40 rhyme pairs. Its summary also has `median`. Only it uses `jobs` and `scheduler`.
    """
    if protocol not in PROTOCOLS:
        raise VersestoreError(f"There is no protocol {protocol!r}. Protocols: {', '.join(PROTOCOLS)}.")
    if protocol == "book":
        if open_set or shuffle or retag:
            raise VersestoreError("The book's protocol has no --open-set, --shuffle or --retag.")
        given: dict[str, Any] = {"where": where, "metre": metre, "size": sample_lines, "min_rhymes": min_rhymes}
        sampling = replace(BOOK_SAMPLING, **{name: value for name, value in given.items() if value is not None})
        return cross_validate(
            *(store, features or BOOK_FEATURES, sampling, Draws(seed=seed)),
            model=_book_model(model, seed),
            jobs=jobs,
            scheduler=scheduler,
        )
    method = Method.named(DEFAULT_MODEL if model is None else model, seed)
    with open_store(store) as opened:
        corpus = read_corpus(opened, Request(where, metre, features, method.features, seed, retag, shuffle=shuffle))
        return validate(
            opened, corpus, method, sample_lines, seed, lengths=lengths, min_rhymes=min_rhymes or 0, open_set=open_set
        )


def _book_model(model: Any, seed: int) -> Any:
    if model is None or model == "svm":
        return "svm"
    from sklearn.base import clone

    if (classifier := Method.named(model, seed).classifier) is None:
        raise VersestoreError("The book's protocol gives a model z-scores, and the ensemble needs counts. Choose svm.")
    return partial(clone, classifier)


def validate(
    store: Store,
    corpus: Corpus,
    method: Method,
    sample_lines: int | None,
    seed: int,
    *,
    lengths: Sequence[int] = LENGTHS,
    min_rhymes: int = 0,
    open_set: bool = False,
) -> Outcome:
    """Cross-validate on a corpus that has been read from the store."""
    check_testable(corpus, sample_lines)
    if min(lengths, default=1) < 1:
        raise VersestoreError("A passage must have 1 line or more.")
    lines, random = corpus.lines, np.random.default_rng(seed)
    size = sample_lines or corpus.sample_size()
    trials = list(fold_trials(lines.author, assign_folds(lines.author, lines.group, random)))
    trials += outsider_trials(lines.author, random) if open_set else []
    rhymes = tally(store, corpus.rows, "rhyme_pairs") if min_rhymes else np.zeros(len(lines))
    spans = [
        [
            span
            for length in sorted({size, *lengths})
            for span in trial_passages(
                lines.author, lines.poem, trial, length, -(-MOST_PASSAGES // lines.authors), random
            )
            if rhymes[span].sum() >= min_rhymes * length / size
        ]
        for trial in trials
    ]
    tests = [(trial, own) for trial, own in zip(trials, spans, strict=True) if own]
    main = [(trial, [span for span in own if len(span) == size]) for trial, own in tests if not trial.outsiders]
    if not any(own for _, own in main):
        needs = f" and {min_rhymes} rhyme pairs" if min_rhymes else ""
        raise VersestoreError(f"No held-out passage has {size} lines{needs}. Choose a smaller --sample-lines.")
    passages = []
    with progress("Cross-validating", 100 * len(tests)) as advance:
        for trial, own in tests:
            passages += _test(corpus, trial, own, method.learner(size), seed, advance)
    return _outcome(corpus, method, size, seed, passages, confounds(store, corpus, main), open_set)


def _test(corpus: Corpus, trial: Trial, spans: list[Integers], learner: Any, seed: int, advance: Any) -> list[Passage]:
    """Vocabulary, weights, calibration and thresholds all come from the lines that are not hidden."""
    lines = corpus.lines
    judge = fit_judge(lines.take(~trial.hidden), corpus.reading.columns, learner, seed, advance=advance)
    known = np.unique(lines.author[~trial.hidden])
    batches = (spans[start : start + PASSAGES_AT_ONCE] for start in range(0, len(spans), PASSAGES_AT_ONCE))
    return [passage for batch in batches for passage in _judged(lines, judge, known, batch, trial.outsiders)]


def _judged(lines: Lines, judge: Judge, known: Integers, spans: list[Integers], outsiders: bool) -> list[Passage]:
    counts = add_up(lines.counts, spans)
    judged = judge.judge(counts[:, judge.kept], np.array([len(span) for span in spans]), counts.sum(axis=1))
    guesses = {view: known[own.argmax(axis=1)] for view, own in judged.probabilities.items()}
    return [
        {
            "lines": len(span),
            "author": lines.author[span[0]],
            "outsider": outsiders,
            "probability": judged.probabilities[ALL_VIEWS][number].max(),
            "verdict": judged.verdicts[number],
            "guesses": {view: own[number] for view, own in guesses.items()},
        }
        for number, span in enumerate(spans)
    ]


def _share(values: Sequence[Any]) -> float | None:
    return round(float(np.mean(values)), 4) if len(values) else None


def _right(passages: list[Passage], view: str = ALL_VIEWS) -> list[bool]:
    return [own["guesses"].get(view) == own["author"] for own in passages]


def _scores(tested: list[Passage], views: list[str], open_set: bool) -> dict[str, Any]:
    from scipy.stats import binomtest

    passages, outsiders = ([own for own in tested if own["outsider"] == outsider] for outsider in (False, True))
    interval = binomtest(int(sum(_right(passages))), len(passages)).proportion_ci(method="wilson")
    scores = {
        "passages": len(passages),
        "accuracy": _share(_right(passages)),
        "low": round(interval.low, 4),
        "high": round(interval.high, 4),
        **{view: _share(_right(passages, view)) for view in views},
        "share_confident": _share([own["probability"] >= SURE for own in passages]),
        "accuracy_when_confident": _share(_right([own for own in passages if own["probability"] >= SURE])),
        "share_attributed": _share([own["verdict"] == ATTRIBUTED for own in passages]),
        "accuracy_when_attributed": _share(_right([own for own in passages if own["verdict"] == ATTRIBUTED])),
        "share_rejected": _share([own["verdict"] == NONE_OF_THESE for own in passages]),
    }
    if open_set:
        scores["outsiders_attributed"] = _share([own["verdict"] == ATTRIBUTED for own in outsiders])
        scores["outsiders_rejected"] = _share([own["verdict"] == NONE_OF_THESE for own in outsiders])
    return scores


def _outcome(
    corpus: Corpus,
    method: Method,
    size: int,
    seed: int,
    passages: list[Passage],
    confounded: list[dict[str, Any]],
    open_set: bool,
) -> Outcome:
    authors, views = corpus.authors, list(corpus.reading.columns.by_view())
    by_length = {
        length: _scores([own for own in passages if own["lines"] == length], views, open_set)
        for length in sorted({own["lines"] for own in passages if not own["outsider"]})
    }
    confusion = np.zeros((len(authors),) * 2, int)
    for own in passages:
        confusion[own["author"], own["guesses"][ALL_VIEWS]] += own["lines"] == size and not own["outsider"]
    tested, right, guessed = confusion.sum(axis=1), confusion.diagonal(), confusion.sum(axis=0)
    notes = [row["note"] for row in confounded if row["note"]]
    if untested := [author for author, count in zip(authors, tested, strict=True) if not count]:
        notes.append(f"These candidates have no held-out passage of {size} lines: {listed(untested)}.")
    if open_set and len(authors) == 2:
        notes.append("Of two candidates neither can be left out, so there is no open-set test.")
    for note in notes:
        log.warning("%s", note)
    tables = {
        "lengths": [{"lines": length, **scores} for length, scores in by_length.items()],
        "by_author": [
            {"author": author, "lines": lines, "passages": count, "recall": hits / count if count else None}
            | {"precision": hits / claims if claims else None}
            for author, lines, count, hits, claims in zip(
                authors, np.bincount(corpus.lines.author), tested, right, guessed, strict=True
            )
        ],
        "confusion": [
            {"author": authors[a], "predicted": authors[b], "passages": confusion[a, b]}
            for a, b in np.argwhere(confusion)
        ],
        "confounds": confounded,
    }
    headline = {
        "accuracy": by_length[size]["accuracy"],
        "balanced_accuracy": _share(right[tested > 0] / tested[tested > 0]),
        "chance": round(1 / len(authors), 4),
        "sample_lines": size,
        **by_length[size],
        "authors": len(authors),
        "model": method.name,
        "features": ",".join(f"{own.name}:{own.top or 'all'}" for own in corpus.reading.families),
        "protocol": "works",
        "seed": seed,
        "notes": corpus.notes + notes,
    }
    outcome = Outcome({name: pa.Table.from_pylist(rows) for name, rows in tables.items()}, lambda _: None, (7, 3.4))
    return replace(outcome, draw=partial(figures.length_curve, outcome.table, 1 / len(authors)), figures=headline)
