"""Measures how often a model is right on works that it has never seen."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution import figures
from versestore.stylometry.attribution.confounds import confounds
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.disputed import find_disputed
from versestore.stylometry.attribution.engine.data import ALL_VIEWS
from versestore.stylometry.attribution.engine.emphasis import VIEWS, WORDING
from versestore.stylometry.attribution.fitting import PASSAGES, Fit
from versestore.stylometry.attribution.judge import ATTRIBUTED, NONE_OF_THESE, SURE, Judge, bars
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.selection import DISPUTED
from versestore.stylometry.attribution.strangers.cohort import cllr
from versestore.stylometry.attribution.training import fit_corpus, stranger_notes
from versestore.stylometry.experiments.book import BOOK_FEATURES, cross_validate
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import BOOK_SAMPLING
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.counting import tally
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.selection import listed
from versestore.stylometry.shares import wilson

PROTOCOLS = ("works", "book")
LENGTHS = tuple(PASSAGES)

Passage = dict[str, Any]

log = logging.getLogger(__name__)


def evaluate(
    store: StoreLike,
    *,
    where: str | None = None,
    reference: str | None = None,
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

    Works stay whole, and reprints are left out. The tables are `lengths` (the scores at each of `lengths`, which the
    plot shows), `strangers` (how often another hand's text passes for a candidate's, also at the lengths of the store's
    disputed texts), `by_author`, `confusion` and `confounds`. `open_set` also gives whole verdicts with the true author
    left out, and `shuffle` tests with the authors' names shuffled.

    `protocol="book"` is `cross_validate`, with the same defaults: the SVM on versification, 100 lines and
    40 rhyme pairs. Its summary also has `median`. Only it uses `jobs` and `scheduler`.
    """
    if protocol not in PROTOCOLS:
        raise VersestoreError(f"There is no protocol {protocol!r}. Protocols: {', '.join(PROTOCOLS)}.")
    if protocol == "book":
        if open_set or shuffle or retag or reference:
            raise VersestoreError("The book's protocol has no --open-set, --reference, --shuffle or --retag.")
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
        request = Request(where, metre, features, method.features, seed, retag, shuffle=shuffle, reference=reference)
        corpus = read_corpus(opened, request)
        size = corpus.sample_size() if sample_lines is None else sample_lines
        fit = fit_corpus(corpus, method, size, seed, [size, *lengths], open_set)
        stranger_notes(corpus, fit)
        return validate(opened, corpus, method, fit, size, seed, lengths=lengths, min_rhymes=min_rhymes or 0)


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
    fit: Fit,
    size: int,
    seed: int,
    *,
    lengths: Sequence[int] = LENGTHS,
    min_rhymes: int = 0,
    by: str | None = None,
) -> Outcome:
    """Sum up what a fitted judge made of its held-out passages. `size` is the length of the main figures."""
    rhymes = tally(store, corpus.texts.lines, "rhyme_pairs") if min_rhymes else np.zeros(len(corpus.lines))
    passages, main = [], []
    for number, (trial, spans, _) in enumerate(fit.tests):
        wanted = [
            len(span) in {size, *lengths} and rhymes[span].sum() >= min_rhymes * len(span) / size for span in spans
        ]
        rows, spans = np.flatnonzero(fit.test == number)[wanted], list(compress(spans, wanted))
        # No passage is judged under a calibration that it had a part in.
        passages += _judged(fit, fit.judge if trial.outsiders else fit.calibrated(number), rows, spans, trial.outsiders)
        main += [] if trial.outsiders else [(trial, [span for span in spans if len(span) == size])]
    if not any(spans for _, spans in main):
        needs = f" and {min_rhymes} rhyme pairs" if min_rhymes else ""
        raise VersestoreError(f"No held-out passage has {size} lines{needs}. Choose a smaller --sample-lines.")
    disputed = [own.lines for own in find_disputed(store, corpus.reading, DISPUTED, by) if not own.obstacle]
    strangers = _strangers(corpus, fit, {size, *lengths}, [own for own in disputed if own >= FEWEST_LINES])
    confounded = confounds(store, corpus, main) if len(corpus.authors) > 1 else []
    open_set = any(test.trial.outsiders for test in fit.tests)
    return _outcome(corpus, method, size, seed, passages, strangers, confounded, open_set)


def _judged(fit: Fit, judge: Judge, rows: Integers, spans: list[Integers], outsiders: bool) -> list[Passage]:
    passages = []
    sizes = np.array([len(span) for span in spans], int)
    for author in np.unique(fit.author[rows]).tolist():
        own = fit.author[rows] == author
        cohort = fit.cohort.without(author) if outsiders else None
        judged = judge.weigh(fit.readings.take(rows[own]), sizes[own], cohort)
        passages += [
            {
                "lines": int(size),
                "author": author,
                "outsider": outsiders,
                "probability": judged.probabilities[ALL_VIEWS][number].max(),
                "verdict": judged.verdicts[number],
                "guesses": {view: chances[number].argmax() for view, chances in judged.probabilities.items()},
            }
            for number, size in enumerate(sizes[own])
        ]
    return passages


def _strangers(corpus: Corpus, fit: Fit, lengths: set[int], disputed: list[int]) -> list[dict[str, Any]]:
    """How often the text of a hand that was left out clears any candidate's bar, when that hand helps to set none.

    A verdict also needs a sure best guess, so fewer than these are attributed.
    """
    if not fit.cohort.tested:
        return []
    own_lengths = set(np.quantile(disputed, [0, 0.5, 1], method="nearest").tolist()) if disputed else set()
    words, rows = corpus.texts.wording.sizes.mean(), []
    inside = np.array([len(span) * (not trial.outsiders) for trial, spans, _ in fit.tests for span in spans])
    without = cache(fit.cohort.without)
    for length in sorted(lengths | own_lengths):
        passed: list[bool] = []
        ratios = []
        for hand, likeness, sizes in fit.verifier.stranger_texts(length * words):
            cohort, present = without(hand), ~np.isnan(likeness)
            passed += (np.sum(cohort.standing(likeness, sizes) > bars(present, sizes), axis=1) > 0).tolist()
            ratios.append(cohort.log10_lr(likeness, sizes)[present])
        read, author = fit.readings.take(inside == length), fit.author[inside == length]
        own = fit.cohort.log10_lr(read.likeness, read.words)[np.arange(len(author)), author]
        rows.append(
            {"lines": length, "disputed": length in own_lengths, "hands": len(ratios), "passages": len(passed)}
            | {"strangers_attributed": _share(passed)}
            | {"cllr": round(cllr(own, np.concatenate(ratios)), 3) if len(own) else None}
        )
    return rows


def _share(values: Sequence[Any]) -> float | None:
    return round(float(np.mean(values)), 4) if len(values) else None


def _right(passages: list[Passage], view: str = ALL_VIEWS) -> list[bool]:
    return [own["guesses"].get(view) == own["author"] for own in passages]


def _scores(tested: list[Passage], views: list[str], open_set: bool) -> dict[str, Any]:
    passages, outsiders = ([own for own in tested if own["outsider"] == outsider] for outsider in (False, True))
    interval = wilson(float(np.mean(_right(passages))), len(passages))
    scores = {
        "passages": len(passages),
        "accuracy": _share(_right(passages)),
        "low": round(interval[0], 4),
        "high": round(interval[1], 4),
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
    strangers: list[dict[str, Any]],
    confounded: list[dict[str, Any]],
    open_set: bool,
) -> Outcome:
    authors, views = corpus.authors, [view for view in (*VIEWS, WORDING) if view in passages[0]["guesses"]]
    false = {row["lines"]: {name: row[name] for name in ("strangers_attributed", "cllr")} for row in strangers}
    by_length = {
        length: _scores([own for own in passages if own["lines"] == length], views, open_set) | false.get(length, {})
        for length in sorted({own["lines"] for own in passages if not own["outsider"]})
    }
    confusion = np.zeros((len(authors),) * 2, int)
    for own in passages:
        confusion[own["author"], own["guesses"][ALL_VIEWS]] += own["lines"] == size and not own["outsider"]
    tested, right, guessed = confusion.sum(axis=1), confusion.diagonal(), confusion.sum(axis=0)
    notes = [row["note"] for row in confounded if row["note"]]
    if untested := [author for author, count in zip(authors, tested, strict=True) if not count]:
        notes.append(f"These candidates have no held-out passage of {size} lines: {listed(untested)}.")
    for note in notes:
        log.warning("%s", note)
    tables = {
        "lengths": [{"lines": length, **scores} for length, scores in by_length.items()],
        "strangers": strangers,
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
