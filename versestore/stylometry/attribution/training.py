"""Trains a model on the poems that have an author."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from msgspec.structs import replace as replaced
from scipy import sparse
from threadpoolctl import threadpool_limits

from versestore.corpus.curation.reprints import Sketches
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.runtime.progress import progress
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution.calibration import fit_temperature
from versestore.stylometry.attribution.cohort import fit_cohort
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.habits import spelling_probe
from versestore.stylometry.attribution.judge import FEWEST_KNOWN_WORDS, Judge, Verifier
from versestore.stylometry.attribution.matrices import ALL_VIEWS, prefixed
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.attribution.scores import Learner
from versestore.stylometry.attribution.selection import kind_of_text
from versestore.stylometry.attribution.weights import Softmax, population_key, shipped_weights
from versestore.stylometry.features.arrays import Integers, Mask, add_up, rows_by
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.selection import listed
from versestore.stylometry.folds import FOLDS, Trial, assign_folds, fold_trials, trial_passages

PASSAGES: dict[int, int] = {8: 400, 14: 1000, 25: 500, 50: 240, 100: 120, 200: 60}
"""The lengths of the held-out passages that test a model, and how many of each are taken."""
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
    closed_set: bool = False,
    retag: bool = False,
    seed: int = 0,
) -> Model:
    """Learn from every poem that has an author, and save the model to `out`.

    One candidate is enough. Each is set against the language's population, and against the poems that meet
    `reference`: by default those in a folder called reference, and those of any author whom `where` leaves out.
    With `closed_set`, the author of a disputed text is assumed to be a candidate.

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
        trained = Fit(read_corpus(opened, request), method, sample_lines, seed, closed_set).model(opened)
    return trained if out is None else replace(trained, path=trained.save(out))


class Fit:
    """Makes a judge from all of a corpus, or from a part of it."""

    def __init__(
        self, corpus: Corpus, method: Method, sample_lines: int | None, seed: int, closed_set: bool = False
    ) -> None:
        if sample_lines is not None and sample_lines < 1:
            raise VersestoreError("A sample must have 1 line or more.")
        if closed_set and len(corpus.authors) < 2:
            raise VersestoreError("A closed set needs two candidates or more. With one, it would assume the answer.")
        self.corpus, self.method, self.seed, self.closed_set = corpus, method, seed, closed_set
        lines, reading = corpus.lines, corpus.reading
        self.weights = shipped_weights().adjusted(population_key(reading.lang, reading.kind))
        # More folds than anybody has works would set some authors with less text against others with all of theirs.
        works = max(len(np.unique(lines.group[own])) for own in rows_by(lines.author))
        folds = assign_folds(lines.author, lines.group, np.random.default_rng(seed), min(max(works, 2), FOLDS))
        self.trials = list(fold_trials(lines.author, folds))
        if not any(np.bincount(lines.author[trial.hidden]).max() >= FEWEST_LINES for trial in self.trials):
            raise VersestoreError(
                "No author has enough to hold some back for a test, so there is no telling how often a verdict would "
                f"be right. Add poems. A test needs {FEWEST_LINES} lines."
            )
        # With one thread to each product, sums come out the same on any number of cores.
        with threadpool_limits(1), progress("Training", 1):
            tested = replace(lines, counts=corpus.texts.tested)
            self.test = fit_cohort(
                tested, folds, reading.tested.columns, corpus.authors, corpus.one_work, *corpus.others
            )
            self._learner: Learner = self.test.learner
            if len(corpus.authors) > 1 and (method.classifier is not None or reading.chosen is not reading.tested):
                self._learner = method.learner(
                    lines, folds, reading.chosen.columns, sample_lines or corpus.sample_size()
                )
            self._choices = self._calibrated()

    def passages(self, trial: Trial, sizes: dict[int, int]) -> list[Integers]:
        """From a trial's hidden lines. `sizes` has how many of each length all trials together should give."""
        lines, start = self.corpus.lines, int(trial.hidden.argmax())
        return [
            span
            for size, most in sorted(sizes.items())
            for span in trial_passages(
                *(lines.author, lines.poem, trial, size, -(-most // lines.authors)),
                np.random.default_rng([self.seed, start, size]),
            )
        ]

    def _calibrated(self) -> dict[str, Softmax]:
        """The shipped weights hold for the usual features. Others are scaled to held-out passages."""
        lines, views = self.corpus.lines, [ALL_VIEWS, *self.corpus.reading.chosen.columns.views]
        shipped, window = self.weights.choice, float(self.test.learner.window)
        if self._learner is self.test.learner:
            return {view: replaced(shipped[view], longest=shipped[view].longest * window) for view in views}
        spans = [self.passages(trial, PASSAGES) for trial in self.trials]
        counts = [add_up(lines.counts, own) for own in spans]
        found = [self._learner.scorer(trial.hidden).scores(own) for trial, own in zip(self.trials, counts, strict=True)]
        measures = {name: np.concatenate([own[name] for own in found]) for name in found[0]}
        lengths = np.concatenate([own.sum(axis=1) for own in counts])
        firsts = [span[0] for own in spans for span in own]
        poems = len(np.unique(np.c_[lines.poem[firsts], np.floor_divide(firsts, 40)], axis=0))
        terms = {view: {view: 1.0} if view in measures else shipped[view].terms for view in views}
        return {
            view: fit_temperature(
                {n: w for n, w in own.items() if n in measures}, measures, lengths, lines.author[firsts], poems
            )
            for view, own in terms.items()
        }

    def judge(self, hidden: Mask) -> Judge:
        """One that has not seen the hidden lines. An author who is all hidden stands for no stranger either."""
        present, cohort = np.bincount(self.corpus.lines.author, ~hidden) > 0, self.test.cohort
        for author in np.flatnonzero(~present).tolist():
            cohort = cohort.without(author)
        scorer = self.test.learner.scorer(hidden) if hidden.any() else self.test.scorer
        chooser = scorer if self._learner is self.test.learner else self._learner.scorer(hidden)
        return Judge(chooser, self._choices, Verifier(scorer, cohort, self.weights), present, self.closed_set)

    def model(self, store: Store) -> Model:
        """The judge, with all that is needed to apply and explain it elsewhere."""
        corpus, test, lines = self.corpus, self.test, self.corpus.lines
        with threadpool_limits(1):
            judge = self.judge(np.zeros(len(lines), bool))
        assert judge.chooser is not None and judge.verifier is not None
        arrays = judge.chooser.arrays() | prefixed("cohort", test.cohort.arrays())
        if judge.chooser is not judge.verifier.scorer:
            arrays |= prefixed("tested", judge.verifier.scorer.arrays())
        own = rows_by(lines.author)
        totals, sizes = add_up(lines.counts, own), [len(rows) for rows in own]
        if len(own) == 1:  # the rival is then any other hand
            others = sparse.csr_array(corpus.others[0].counts.sum(axis=0)[None])
            totals, sizes = sparse.vstack([totals, others], "csr"), [*sizes, len(lines) * others.sum() / totals.sum()]
        totals.data *= np.repeat(100 / np.maximum(sizes, 1), np.diff(totals.indptr)).astype(np.float32)
        used = np.flatnonzero(test.cohort.person >= len(own))
        return Model(
            *(self.method, self.seed, corpus.authors, corpus.poems, corpus.reading, arrays, totals),
            Sketches.of(store, [poem.poem_id for poem in corpus.poems]),
            *([*corpus.notes, *self.notes], list(dict.fromkeys(test.names[hand] for hand in used))),
            *(spelling_probe(corpus.reading.tested.features, corpus.reading.lang), judge.choices),
            *(self.weights, self.closed_set),
        )

    @cached_property
    def notes(self) -> list[str]:
        """What limits the test for strangers. It is logged too."""
        cohort, reading, notes = self.test.cohort, self.corpus.reading, []
        if self.closed_set:
            notes.append("The author is assumed to be a candidate, so a stranger's text would be attributed too.")
        elif not cohort.tested:
            notes.append(NO_STRANGERS.format(kind_of_text(reading.lang, reading.kind)))
        if (few := cohort.known_words < FEWEST_KNOWN_WORDS).any():
            notes.append(too_little_known(np.array(self.corpus.authors)[few]))
        if twins := [f"{twin} (for {own})" for twin, own in self.test.twins.items()]:
            notes.append(
                f"These are too like a candidate to be another hand, and stand for no stranger: {listed(twins)}."
            )
        for note in notes:
            log.warning("%s", note)
        return notes


def too_little_known(authors: Iterable[str]) -> str:
    return (
        f"With under {FEWEST_KNOWN_WORDS} known words, too little is known of {listed(authors)} to attribute a text to "
        "them or to rule them out."
    )
