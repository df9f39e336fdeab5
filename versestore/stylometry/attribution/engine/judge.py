"""Fits a model with its calibration and verification, and gives verdicts on texts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.calibration import Calibration
from versestore.stylometry.attribution.engine.data import ALL_VIEWS, Arrays, Columns, Lines
from versestore.stylometry.attribution.engine.profiles import PIECE_LINES, ProfileLearner, Profiles, pieces, presence
from versestore.stylometry.attribution.engine.scoring import Learner, Scorer
from versestore.stylometry.attribution.engine.verification import SURE, Signs, Verification
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.folds import Trial, assign_folds, fold_trials, outsider_trials, trial_passages

ATTRIBUTED, UNCERTAIN, TOO_SHORT, NONE_OF_THESE = "attributed", "uncertain", "too short", "none of these authors"
# The lengths of the passages that calibration is fitted to, and how many of each it takes.
PASSAGES = {8: 600, 14: 1200, 28: 600, 60: 240, 150: 100}
# A text with less than this share of its features known is in another language or alphabet.
LEAST_FAMILIAR = 0.5
# Features times authors. It bounds memory, and the size of a model file.
MOST_WEIGHTS = 8_000_000

MakeLearner = Callable[[Lines, Integers, Columns], Learner]
"""Makes a learner from lines, their folds and their columns."""


class Readings(NamedTuple):
    """What the uncalibrated models make of some texts."""

    scores: Floats
    lengths: Floats
    impostors: Floats
    affinity: Floats
    present: Mask

    @classmethod
    def of(cls, counts: sparse.csr_array, scorer: Scorer, profiles: Profiles) -> Self:
        lengths = np.maximum(profiles.known(counts).sum(axis=1), 1)
        present = np.tile(profiles.present, (counts.shape[0], 1))
        return cls(scorer.scores(counts), lengths, *profiles.impostor_scores(counts), present)

    def signs(self, calibration: Calibration) -> Signs:
        logits = np.where(self.present, calibration.logits(self.scores, self.lengths), -np.inf)
        return Signs.of(logits, self.impostors, self.affinity, self.lengths)


@dataclass(frozen=True)
class Judgements:
    """What a judge says of some texts. Each array has a row for each text."""

    probabilities: dict[str, Floats]
    """For all views together and for each alone: texts by authors."""
    impostors: Floats
    """Texts by authors: the share of impostor rounds won."""
    verification: Floats
    verdicts: list[str]

    @property
    def best(self) -> Integers:
        best: Integers = self.probabilities[ALL_VIEWS].argmax(axis=1)
        return best


@dataclass(frozen=True)
class Judge:
    """A fitted and calibrated model."""

    kept: Integers
    """The columns of the training counts that it uses. The texts that it judges have just these."""
    scorer: Scorer
    profiles: Profiles
    calibrations: dict[str, Calibration]
    verification: Verification
    familiar: float
    """The share of a held-out passage's counts that are of known features."""

    def judge(self, counts: sparse.csr_array, lines: Integers, totals: Floats) -> Judgements:
        """Judge each row alone. `totals` is the sum of a text's counts with the unknown features too."""
        read = Readings.of(counts, self.scorer, self.profiles)
        probabilities = {
            view: calibration.probabilities(read.scores, read.lengths, read.present)
            for view, calibration in self.calibrations.items()
        }
        signs = read.signs(self.calibrations[ALL_VIEWS])
        verified = self.verification.score(signs)
        sure = probabilities[ALL_VIEWS].max(axis=1) >= SURE
        verdicts = np.select(
            [
                lines < FEWEST_LINES,
                read.lengths < LEAST_FAMILIAR * self.familiar * totals,
                sure & self.verification.accepts(signs),
                ~sure & (verified < self.verification.reject),
            ],
            [TOO_SHORT, NONE_OF_THESE, ATTRIBUTED, NONE_OF_THESE],
            UNCERTAIN,
        )
        return Judgements(probabilities, read.impostors, verified, verdicts.tolist())

    def arrays(self) -> Arrays:
        arrays = {"familiar": np.array(self.familiar), **self.verification.arrays()}
        for view, calibration in self.calibrations.items():
            arrays |= calibration.arrays(view)
        return arrays | self.scorer.arrays() | self.profiles.arrays()

    @classmethod
    def restore(cls, arrays: Arrays, scorer: Scorer, profiles: Profiles) -> Self:
        calibrations = {view: Calibration.restore(arrays, view) for view in scorer.panels}
        kept = np.arange(len(profiles.totals))
        return cls(kept, scorer, profiles, calibrations, Verification.restore(arrays), float(arrays["familiar"]))


def fit_judge(
    lines: Lines,
    columns: Columns,
    make_learner: MakeLearner,
    seed: int,
    *,
    passages: dict[int, int] = PASSAGES,
    open_set: bool = True,
    advance: Callable[[int], None] = lambda _: None,
) -> Judge:
    """Fit on all the lines, and calibrate on passages that are held out in turn. `advance` counts up to 100."""
    random = np.random.default_rng(seed)
    by_poem, totals = presence(lines), lines.counts.sum(axis=1)
    frequency = lines.counts.sum(axis=0) + by_poem.sum(axis=0) / (by_poem.shape[0] + 1.0)
    kept = columns.vocabulary(frequency, MOST_WEIGHTS // lines.authors)
    lines, columns = replace(lines, counts=lines.counts[:, kept]), columns.take(kept)
    folds = assign_folds(lines.author, lines.group, random)
    by_poem = by_poem[:, kept]
    profiler, learner = ProfileLearner(lines, by_poem, columns), make_learner(lines, folds, columns)
    advance(50)

    trials = list(fold_trials(lines.author, folds))
    poems = len(np.unique(pieces(lines.poem, PIECE_LINES)[sum(trial.hidden for trial in trials) > 0])) if trials else 0
    trials += outsider_trials(lines.author, random) if open_set else []
    readings, spans, outsider = [], [], []
    for trial in trials:
        own = [
            span
            for size, most in passages.items()
            for span in trial_passages(lines.author, lines.poem, trial, size, -(-most // lines.authors), random)
        ]
        mixed = list(_mixed(own, lines.author, random)) if open_set and lines.authors == 2 else []
        if own:
            readings.append(_read(lines, trial, own + mixed, learner, profiler))
            spans += own + mixed
            outsider += [trial.outsiders] * len(own) + [True] * len(mixed)
        advance(50 // len(trials))

    nothing = np.zeros(len(lines), bool)
    profiles = profiler.profiles(nothing)
    scorer = learner.scorer(nothing, profiles)
    readings = readings or [Readings.of(lines.counts[:0], scorer, profiles)]
    read = Readings(*map(np.concatenate, zip(*readings, strict=True)))
    author, inside = lines.author[[span[0] for span in spans]], ~np.array(outsider, bool)
    calibrations = {
        view: Calibration.fit(read.scores[inside], read.lengths[inside], author[inside], panel, poems)
        for view, panel in scorer.panels.items()
    }
    probabilities = calibrations[ALL_VIEWS].probabilities(read.scores, read.lengths, read.present)
    right, sure = inside & (probabilities.argmax(axis=1) == author), probabilities.max(axis=1) >= SURE
    sizes = np.array([len(span) for span in spans])
    signs = read.signs(calibrations[ALL_VIEWS])
    verification = Verification.fit(signs, ~inside, right, sure, sizes, poems, lines.authors)
    familiar = read.lengths.sum() / max(sum(totals[span].sum() for span in spans), 1)
    return Judge(kept, scorer, profiles, calibrations, verification, float(familiar))


def _read(lines: Lines, trial: Trial, spans: list[Integers], learner: Learner, profiler: ProfileLearner) -> Readings:
    profiles = profiler.profiles(trial.hidden)
    return Readings.of(add_up(lines.counts, spans), learner.scorer(trial.hidden, profiles), profiles)


def _mixed(spans: list[Integers], author: Integers, random: np.random.Generator) -> Iterator[Integers]:
    """Of two authors none can be left out. A passage that is half by each stands in for one by somebody else."""
    by_kind: dict[tuple[int, int], list[Integers]] = {}
    for span in spans:
        by_kind.setdefault((len(span), author[span[0]]), []).append(span)
    for span in spans:
        if others := by_kind.get((len(span), 1 - author[span[0]])):
            half = len(span) // 2
            yield np.concatenate([span[:half], others[random.integers(len(others))][half:]])
