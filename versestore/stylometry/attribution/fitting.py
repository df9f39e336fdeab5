"""Fits a judge, and keeps what it made of passages that it had not seen."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from versestore.runtime.progress import progress
from versestore.stylometry.attribution.corpus import Corpus
from versestore.stylometry.attribution.editions import Editions
from versestore.stylometry.attribution.engine.calibration import Calibration
from versestore.stylometry.attribution.engine.choice import ChoiceLearner, MakeLearner, Scores
from versestore.stylometry.attribution.engine.data import ALL_VIEWS
from versestore.stylometry.attribution.engine.emphasis import UNMARKED, WORDING
from versestore.stylometry.attribution.engine.profiles import PIECE_LINES, pieces
from versestore.stylometry.attribution.judge import Judge, Readings, alone
from versestore.stylometry.attribution.strangers.cohort import Cohort
from versestore.stylometry.attribution.strangers.population import Population
from versestore.stylometry.attribution.strangers.verifier import VerifierLearner
from versestore.stylometry.features.arrays import Floats, Integers, Mask
from versestore.stylometry.folds import Trial, fold_trials, outsider_trials, trial_passages

PASSAGES = {8: 400, 14: 1000, 25: 500, 50: 240, 100: 120, 200: 60}
"""The lengths of the passages that calibration is fitted to, and how many of each it takes."""
MOST_OTHER_PASSAGES = 1000
# The usual weight of the wording's score among the ensemble's.
USUAL_WORDING = 0.6
# One Gram matrix and one set of trials to a thread. Sums then come out the same on any number of cores.
THREADS = 2


class Test(NamedTuple):
    trial: Trial
    spans: list[Integers]
    calibrates: Mask
    """False for a passage that only validation asked for."""


@dataclass(frozen=True)
class Fit:
    """A judge, with the held-out passages of all its tests, end to end."""

    judge: Judge
    verifier: VerifierLearner
    tests: list[Test]
    readings: Readings
    author: Integers
    """For each passage."""
    poems: int
    """How many were tested."""
    usual_features: bool

    @property
    def test(self) -> Integers:
        """For each passage, the number of its test."""
        return np.repeat(np.arange(len(self.tests)), [len(test.spans) for test in self.tests])

    @property
    def cohort(self) -> Cohort:
        assert self.judge.verifier is not None
        return self.judge.verifier.cohort

    def calibrated(self, without: int | None = None) -> Judge:
        """The judge, calibrated on the passages of every test or, in its main probability, of all but one."""
        judge = self.judge
        if judge.chooser is None:
            return judge
        used = np.concatenate([test.calibrates for test in self.tests]) & (self.test != without)
        read, usual = self.readings.take(used), judge.chooser.scorer.panels
        panels = {view: np.r_[panel, 0] for view, panel in usual.items()} | {WORDING: np.r_[0 * usual[ALL_VIEWS], 1]}
        if UNMARKED in panels and self.usual_features:
            panels[ALL_VIEWS][-1] = panels[UNMARKED][-1] = USUAL_WORDING
        else:  # the guess is to show what the chosen features or classifier do alone
            panels.pop(UNMARKED, None)
        scores = read.with_wording(self.cohort)
        calibrations = {
            view: Calibration.fit(scores, read.lengths, self.author[used], panel, self.poems)
            for view, panel in panels.items()
            if without is None or view == ALL_VIEWS
        }
        return replace(judge, calibrations=judge.calibrations | calibrations)


def fit_judge(
    corpus: Corpus,
    folds: Integers,
    make_learner: MakeLearner,
    seed: int,
    lengths: Sequence[int] = (),
    *,
    open_set: bool = False,
) -> Fit:
    """Fit on all the lines, and read passages that are held out in turn: the usual ones, and those of `lengths`.

    `open_set` also leaves out whole authors. Neither it nor `lengths` changes the judge.
    """
    lines, texts, reading = corpus.lines, corpus.texts, corpus.reading
    tests = _tests(corpus, folds, seed, dict.fromkeys(lengths, MOST_OTHER_PASSAGES) | PASSAGES, open_set)

    def verify() -> VerifierLearner:
        shipped = Population.shipped(reading.lang) if reading.kind == "verse" else None
        return VerifierLearner(texts.wording, corpus.authors, lines.author, folds, corpus.references, shipped)

    def choose(test: Test) -> Scores:
        return choice.read(test.trial.hidden, test.spans) if choice else alone(len(test.spans))

    def compare_editions(test: Test) -> Floats:
        editions = Editions.of(texts.printing, lines.author, np.flatnonzero(~test.trial.hidden))
        return editions.distances(texts.printing, test.spans)

    # The verifier takes longest to make, so the other thread does all the rest meanwhile.
    with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool, progress("Training", len(tests)) as advance:
        verifying = pool.submit(verify)
        choice = ChoiceLearner(lines, folds, reading.columns, make_learner) if lines.authors > 1 else None
        choosing = pool.submit(lambda: choice.chooser() if choice else None)
        scores, distances = pool.map(choose, tests), pool.map(compare_editions, tests)
        verifier, parts = verifying.result(), []
        likenesses = pool.map(lambda test: verifier.read(test.trial, test.spans), tests)
        for chosen, likeness, apart in zip(scores, likenesses, distances, strict=True):
            parts.append(Readings(*chosen, *likeness, apart))
            advance(1)
        readings = Readings(*map(np.concatenate, zip(*parts, strict=True)))
        judge = Judge(
            choosing.result(), {}, verifier.verifier(corpus.one_work), Editions.of(texts.printing, lines.author)
        )
        tested = np.any([test.trial.hidden for test in tests if not test.trial.outsiders], axis=0)
        author = lines.author[[span[0] for test in tests for span in test.spans]]
        poems = len(np.unique(pieces(lines.poem, PIECE_LINES)[tested]))
        fit = Fit(judge, verifier, tests, readings, author, poems, corpus.usual_features)
        return replace(fit, judge=fit.calibrated())


def _tests(corpus: Corpus, folds: Integers, seed: int, sizes: Mapping[int, int], open_set: bool) -> list[Test]:
    lines, tests = corpus.lines, []
    trials = list(fold_trials(lines.author, folds))
    trials += outsider_trials(lines.author, np.random.default_rng(seed)) if open_set else []
    for number, trial in enumerate(trials):
        spans = [
            span
            for size, most in sorted(sizes.items())
            for span in trial_passages(
                *(lines.author, lines.poem, trial, size, -(-most // lines.authors)),
                np.random.default_rng([seed, number, size]),
            )
        ]
        tests.append(Test(trial, spans, np.isin([len(span) for span in spans], list(PASSAGES)) & (not trial.outsiders)))
    return tests
