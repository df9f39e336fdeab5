"""Trains a model on the poems that have an author."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from versestore.corpus.curation.reprints import Sketches
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.fitting import Fit, fit_judge
from versestore.stylometry.attribution.judge import FEWEST_KNOWN_WORDS
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.attribution.selection import kind_of_text
from versestore.stylometry.attribution.strangers.wording import fingerprint
from versestore.stylometry.features.arrays import add_up, rows_by
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.selection import listed
from versestore.stylometry.folds import FOLDS, assign_folds, fold_trials

NO_STRANGERS = (
    "Nothing here can stand for a stranger, so no text can be attributed: versestore has no population of {}, and "
    "there are too few other authors. Add texts by five or more others of the same time and genre, and name them with "
    "--reference or put them in a folder called reference."
)

log = logging.getLogger(__name__)


def train(
    store: StoreLike,
    out: PathLike | None = None,
    *,
    where: str | None = None,
    reference: str | None = None,
    metre: str | None = None,
    features: str | None = None,
    model: Any = DEFAULT_MODEL,
    sample_lines: int | None = None,
    retag: bool = False,
    seed: int = 0,
) -> Model:
    """Learn from every poem that has an author, calibrate on held-out passages, and save the model to `out`.

    One candidate is enough. Each is set against the language's population, and against the poems that meet
    `reference`: by default those in a folder called reference, and those of any author whom `where` leaves out.

    `model` is `"ensemble"`, `"svm"`, `"delta"`, `"cosine-delta"`, a plugin's classifier, or any scikit-learn
    classifier. All but the first learn from samples of `sample_lines`. `features` is a list such as
    `"versification,lemma:500"`; each model has its own default. `retag` annotates the poems afresh, in memory.
    """
    method = Method.named(model, seed)
    with open_store(store) as opened:
        if out is not None:
            out = opened.output_path(out)
            method.settings()  # a classifier that cannot be saved is refused before the work
        request = Request(where, metre, features, method.features, seed, retag, portable=True, reference=reference)
        corpus = read_corpus(opened, request)
        trained = model_of(opened, corpus, method, fit_corpus(corpus, method, sample_lines, seed), seed)
    return trained if out is None else replace(trained, path=trained.save(out))


def fit_corpus(
    corpus: Corpus,
    method: Method,
    sample_lines: int | None,
    seed: int,
    lengths: Sequence[int] = (),
    open_set: bool = False,
) -> Fit:
    """Refuse a corpus from which nothing can be held out, and fit any other."""
    if min([1 if sample_lines is None else sample_lines, *lengths]) < 1:
        raise VersestoreError("A sample must have 1 line or more.")
    lines = corpus.lines
    # More folds than anybody has works would set some authors with less text against others with all of theirs.
    works = max(len(np.unique(lines.group[own])) for own in rows_by(lines.author))
    folds = assign_folds(lines.author, lines.group, np.random.default_rng(seed), min(max(works, 2), FOLDS))
    trials = fold_trials(lines.author, folds)
    if not any(np.bincount(lines.author[trial.hidden]).max() >= FEWEST_LINES for trial in trials):
        raise VersestoreError(
            "No author has enough to hold some back for a test, so there is no telling how often a verdict would be "
            f"right. Add poems. A test needs {FEWEST_LINES} lines."
        )
    learner = method.learner(sample_lines or corpus.sample_size())
    return fit_judge(corpus, folds, learner, seed, lengths, open_set=open_set)


def model_of(store: Store, corpus: Corpus, method: Method, fit: Fit, seed: int) -> Model:
    """A fitted judge, with all that is needed to apply and explain it elsewhere."""
    own = rows_by(corpus.lines.author)
    rates = add_up(corpus.lines.counts, own)
    rates.data *= np.repeat([100 / len(rows) for rows in own], np.diff(rates.indptr))
    names, size = fit.verifier.hands.names, len(corpus.authors)
    impostors = [name for hand, name in enumerate(names) if hand >= size and hand not in fit.verifier.twins]
    probe = corpus.texts.words.probe()
    return Model(
        *(method, seed, corpus.authors, corpus.poems, corpus.reading, fit.judge.arrays(), rates),
        Sketches.of(store, [poem.poem_id for poem in corpus.poems]),
        *([*corpus.notes, *stranger_notes(corpus, fit)], impostors, probe, fingerprint(probe, corpus.reading.lang)),
    )


def stranger_notes(corpus: Corpus, fit: Fit) -> list[str]:
    """What limits the test for strangers. It is logged too."""
    names, cohort, notes = np.array(fit.verifier.hands.names), fit.cohort, []
    if not cohort.tested:
        notes.append(NO_STRANGERS.format(kind_of_text(corpus.reading.lang, corpus.reading.kind)))
    elif cohort.remote.any():
        notes.append(
            f"No other author here or in the population is near {listed(names[np.flatnonzero(cohort.remote)])} in "
            "period and genre, so the bar for an attribution is high. Texts by their neighbours, as --reference, "
            "would lower it."
        )
    if fit.judge.little_known.any():
        notes.append(too_little_known(names[np.flatnonzero(fit.judge.little_known)]))
    if twins := [f"{names[twin]} (for {names[own]})" for twin, own in fit.verifier.twins.items()]:
        notes.append(f"These are too like a candidate to be another hand, and stand for no stranger: {listed(twins)}.")
    for note in notes:
        log.warning("%s", note)
    return notes


def too_little_known(authors: Iterable[str]) -> str:
    return (
        f"With under {FEWEST_KNOWN_WORDS} known words, too little is known of {listed(authors)} to attribute a text to "
        "them or to rule them out."
    )
