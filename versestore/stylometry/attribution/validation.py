"""Measures how often a model is right on works that it has never seen."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from versestore.runtime.errors import VersestoreError
from versestore.runtime.progress import progress
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution import figures
from versestore.stylometry.attribution.calibration import cllr, log10_ratios
from versestore.stylometry.attribution.confounds import confounds
from versestore.stylometry.attribution.corpus import Request, read_corpus
from versestore.stylometry.attribution.disputed import find_disputed
from versestore.stylometry.attribution.judge import ATTRIBUTED, NONE_OF_THESE, SURE, Judgements
from versestore.stylometry.attribution.matrices import ALL_VIEWS
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.population import MOST_WINDOWS, WINDOW_WORDS
from versestore.stylometry.attribution.selection import DISPUTED
from versestore.stylometry.attribution.training import PASSAGES, Fit
from versestore.stylometry.experiments.book import BOOK_FEATURES, cross_validate
from versestore.stylometry.experiments.draws import Draws
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import BOOK_SAMPLING
from versestore.stylometry.features.arrays import Floats, Integers, add_up
from versestore.stylometry.features.counting import tally
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.cutting import windows as windows_of
from versestore.stylometry.features.families import VIEWS
from versestore.stylometry.features.selection import listed
from versestore.stylometry.folds import Trial, outsider_trials
from versestore.stylometry.shares import clustered_wilson

PROTOCOLS = ("works", "book")
LENGTHS = tuple(PASSAGES)
MOST_PASSAGES = 1000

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
        fit = Fit(corpus, method, size, seed)
        return validate(opened, fit, size, lengths=lengths, min_rhymes=min_rhymes or 0, open_set=open_set)


def _book_model(model: Any, seed: int) -> Any:
    if model is None or model == "svm":
        return "svm"
    from sklearn.base import clone

    if (classifier := Method.named(model, seed).classifier) is None:
        raise VersestoreError("The book's protocol gives a model z-scores, and the ensemble needs counts. Choose svm.")
    return partial(clone, classifier)


def validate(
    store: Store,
    fit: Fit,
    size: int,
    *,
    lengths: Sequence[int] = LENGTHS,
    min_rhymes: int = 0,
    open_set: bool = False,
    by: str | None = None,
) -> Outcome:
    """Judge held-out passages, and sum up. `size` is the length of the main figures."""
    if min(lengths, default=1) < 1:
        raise VersestoreError("A sample must have 1 line or more.")
    corpus, lines, passages, main, own_ratios = fit.corpus, fit.corpus.lines, [], [], defaultdict(list)
    rhymes = tally(store, corpus.texts.lines, "rhyme_pairs") if min_rhymes else np.zeros(len(lines))
    trials = [*fit.trials, *(outsider_trials(lines.author, np.random.default_rng(fit.seed)) if open_set else [])]
    sizes = {length: PASSAGES.get(length, MOST_PASSAGES) for length in (size, *lengths)}

    def test(trial: Trial) -> tuple[list[Integers], Judgements]:
        spans = [span for span in fit.passages(trial, sizes) if rhymes[span].sum() >= min_rhymes * len(span) / size]
        return spans, fit.judge(trial.hidden).weigh(corpus.texts, spans)

    with threadpool_limits(1), ThreadPoolExecutor(2) as pool, progress("Testing", len(trials)) as advance:
        for trial, (spans, judged) in zip(trials, pool.map(test, trials), strict=True):
            for number, span in enumerate(spans):
                author = int(lines.author[span[0]])
                passages.append(
                    {"lines": len(span), "author": author, "work": lines.group[span[0]], "outsider": trial.outsiders}
                    | {"probability": judged.probabilities[ALL_VIEWS][number].max(), "verdict": judged.verdicts[number]}
                    | {"guesses": {view: chances[number].argmax() for view, chances in judged.probabilities.items()}}
                )
                if judged.log10_lr is not None and not trial.outsiders:
                    own_ratios[len(span)].append(judged.log10_lr[number, author])
            main += [] if trial.outsiders else [(trial, [span for span in spans if len(span) == size])]
            advance(1)
    if not any(spans for _, spans in main):
        needs = f" and {min_rhymes} rhyme pairs" if min_rhymes else ""
        raise VersestoreError(f"No held-out passage has {size} lines{needs}. Choose a smaller --sample-lines.")
    texts = find_disputed(store, corpus.reading.lang, corpus.reading.kind, DISPUTED, by)
    disputed = [text.lines for text in texts if not text.obstacle]
    strangers = _strangers(fit, set(sizes), [own for own in disputed if own >= FEWEST_LINES], own_ratios)
    confounded = confounds(store, corpus, main) if len(corpus.authors) > 1 else []
    return _outcome(fit, size, passages, strangers, confounded, len(trials) > len(fit.trials))


def _strangers(fit: Fit, lengths: set[int], disputed: list[int], own: dict[int, list[float]]) -> list[dict[str, Any]]:
    """How often the text of a near hand clears the bar for some candidate, when that hand is left out of everything.

    A verdict also needs a sure best guess, so fewer than these are attributed.
    """
    cohort, weights, size = fit.test.cohort, fit.weights, len(fit.corpus.authors)
    own_lengths = set(np.quantile(disputed, [0, 0.5, 1], method="nearest").tolist()) if disputed else set()
    runs = {n: max(round(n * fit.corpus.lines.words.mean() / WINDOW_WORDS), 1) for n in sorted(lengths | own_lengths)}
    found: dict[int, list[Floats]] = defaultdict(list)
    for hand in np.flatnonzero(cohort.near & (cohort.person >= 0) & cohort.tested).tolist():
        if not (rest := cohort.without(hand)).tested and hand >= size:
            continue
        scores, windows = fit.test.scores[hand]
        cut = [windows_of(np.arange(min(len(windows), MOST_WINDOWS)), run, run) for run in runs.values()]
        spans = [span for some in cut for span in some]
        totals = add_up(windows, spans)
        means = np.array([np.average(scores[span], axis=0, weights=windows[span]) for span in spans])
        habits = cohort.habits[hand] * totals[:, None] / cohort.windows[hand]
        measures = (rest if rest.tested else cohort).measures(
            means, totals, habits, fit.test.scorer.channels, weights.mixes
        )
        ratios = log10_ratios(weights, measures)[:, np.arange(size) != hand]
        for length, some in zip(runs, np.split(ratios, np.cumsum(list(map(len, cut)))[:-1]), strict=True):
            found[length] += [some] if some.size else []
    rows = []
    for length, hands in filter(itemgetter(1), found.items()):
        passed = np.concatenate([some.max(axis=1) >= weights.bar(size) for some in hands]).tolist()
        cost = cllr(np.array(own[length]), np.concatenate(hands, axis=None)) if own[length] else None
        high = clustered_wilson(passed, np.repeat(np.arange(len(hands)), list(map(len, hands))).tolist())[1]
        rows.append(
            {"lines": length, "disputed": length in own_lengths, "hands": len(hands), "passages": len(passed)}
            | {"strangers_attributed": _share(passed), "high": round(high, 4), "cllr": cost and round(cost, 3)}
        )
    return rows


def _share(values: Sequence[Any]) -> float | None:
    return round(float(np.mean(values)), 4) if len(values) else None


def _right(passages: list[Passage], view: str = ALL_VIEWS) -> list[bool]:
    return [own["guesses"].get(view) == own["author"] for own in passages]


def _scores(tested: list[Passage], views: list[str], open_set: bool) -> dict[str, Any]:
    passages, outsiders = ([own for own in tested if own["outsider"] == outsider] for outsider in (False, True))
    interval = clustered_wilson(_right(passages), [own["work"] for own in passages])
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
    fit: Fit,
    size: int,
    passages: list[Passage],
    strangers: list[dict[str, Any]],
    confounded: list[dict[str, Any]],
    open_set: bool,
) -> Outcome:
    corpus, method, seed = fit.corpus, fit.method, fit.seed
    authors, views = corpus.authors, [view for view in VIEWS if view in passages[0]["guesses"]]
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
        "features": ",".join(f"{own.name}:{own.top or 'all'}" for own in corpus.reading.chosen.families),
        "protocol": "works",
        "seed": seed,
        "notes": corpus.notes + fit.notes + notes,
    }
    outcome = Outcome({name: pa.Table.from_pylist(rows) for name, rows in tables.items()}, lambda _: None, (7, 3.4))
    return replace(outcome, draw=partial(figures.length_curve, outcome.table, 1 / len(authors)), figures=headline)
