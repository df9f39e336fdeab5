"""Trains a model on the poems that have an author."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np

from versestore.corpus.curation.reprints import Sketches
from versestore.errors import VersestoreError
from versestore.files import PathLike
from versestore.progress import progress
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.engine.judge import fit_judge
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.features.arrays import add_up, rows_by
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.folds import assign_folds, fold_trials

TWO_CANDIDATES = (
    "With two candidates, none can be left out to learn what a stranger's poem looks like. A verdict chooses between "
    "the two, and is weak evidence against a third author."
)

log = logging.getLogger(__name__)


def train(
    store: StoreLike,
    out: PathLike | None = None,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str | None = None,
    model: Any = DEFAULT_MODEL,
    sample_lines: int | None = None,
    retag: bool = False,
    seed: int = 0,
) -> Model:
    """Learn from every poem that has an author, calibrate on held-out passages, and save the model to `out`.

    `model` is `"ensemble"`, `"svm"`, `"delta"`, `"cosine-delta"`, a plugin's classifier, or any scikit-learn
    classifier. All but the first learn from samples of `sample_lines`. `features` is a list such as
    `"versification,lemma:500"`; each model has its own default. `retag` annotates the poems afresh, in memory.
    """
    method = Method.named(model, seed)
    with open_store(store) as opened:
        if out is not None:
            out = opened.output_path(out)
            method.settings()  # a classifier that cannot be saved is refused before the work
        corpus = read_corpus(opened, Request(where, metre, features, method.features, seed, retag, portable=True))
        trained = train_on(opened, corpus, method, sample_lines, seed)
    return trained if out is None else replace(trained, path=trained.save(out))


def check_testable(corpus: Corpus, sample_lines: int | None) -> None:
    """Refuse a corpus from which nothing can be held out."""
    if sample_lines is not None and sample_lines < 1:
        raise VersestoreError("A sample must have 1 line or more.")
    lines = corpus.lines
    trials = fold_trials(lines.author, assign_folds(lines.author, lines.group, np.random.default_rng(0)))
    if not any(np.bincount(lines.author[trial.hidden]).max() >= FEWEST_LINES for trial in trials):
        raise VersestoreError(
            "No author has a second text to test on, so there is no telling how often a verdict would be right. Add "
            f"poems or, if a file holds many, divide it. A test needs {FEWEST_LINES} lines."
        )


def train_on(store: Store, corpus: Corpus, method: Method, sample_lines: int | None, seed: int) -> Model:
    """Train on a corpus that has been read from the store."""
    check_testable(corpus, sample_lines)
    learner = method.learner(sample_lines or corpus.sample_size())
    with progress("Training", 100) as advance:
        judge = fit_judge(corpus.lines, corpus.reading.columns, learner, seed, advance=advance)
    notes = list(corpus.notes)
    if len(corpus.authors) == 2:
        notes.append(TWO_CANDIDATES)
        log.warning(TWO_CANDIDATES)
    own = rows_by(corpus.lines.author)
    rates = add_up(corpus.lines.counts, own)[:, judge.kept]
    rates.data *= np.repeat([100 / len(rows) for rows in own], np.diff(rates.indptr))
    sketches = Sketches.of(store, [poem.poem_id for poem in corpus.poems])
    return Model(
        method, seed, corpus.authors, corpus.poems, corpus.reading.take(judge.kept), judge, rates, sketches, notes
    )
