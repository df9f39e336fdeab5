"""Gives verdicts: the likeliest candidate, and whether the text is more like them than a stranger's would be."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.special import expit, ndtri

from versestore.stylometry.attribution.editions import ASPECTS, Editions
from versestore.stylometry.attribution.engine.calibration import Calibration
from versestore.stylometry.attribution.engine.choice import Chooser, Scores
from versestore.stylometry.attribution.engine.data import ALL_VIEWS, Arrays, prefixed, under
from versestore.stylometry.attribution.engine.emphasis import PUNCTUATION, UNMARKED, VIEWS, WORDING
from versestore.stylometry.attribution.reading import Texts
from versestore.stylometry.attribution.strangers.cohort import Cohort
from versestore.stylometry.attribution.strangers.hashed import word_hashes
from versestore.stylometry.attribution.strangers.mixing import Part, disagreeing_parts
from versestore.stylometry.attribution.strangers.order import is_composed
from versestore.stylometry.attribution.strangers.verifier import Verifier, Windows
from versestore.stylometry.attribution.strangers.wording import WINDOW_WORDS
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, rows_by, take_columns
from versestore.stylometry.features.cutting import FEWEST_LINES

ATTRIBUTED, UNCERTAIN, MIXED, NONE_OF_THESE = "attributed", "uncertain", "mixed", "none of these authors"
TOO_SHORT, TRAIN_AGAIN = "too short", "train again"
FOREIGN, DISORDERED = "foreign", "disordered"

SURE = 0.9
"""The probability that the verdict "attributed" needs."""
STRANGERS = 0.016
"""The share of strangers' short texts that the bars let through, over all the candidates together."""
# A long text can spare the margin, and an error there costs more.
LONG_STRANGERS = 0.0064
# Strangers reach far out more often than a normal curve has it, so higher bars are stretched by this share.
HEAVY_TAIL = 0.2
SHORT_AND_LONG = 200, 1500
"""In words."""
# Of the strangers' allowance, this much is divided evenly, and the rest by whose punctuation the text has.
EVEN_SHARE = 0.25
AGAINST, LONG_AGAINST = -1.3, -0.9
"""The log10 likelihood ratio below which a candidate is ruled out, for a short text and a long one."""
# A candidate with fewer words can be neither shown to be the author nor ruled out.
FEWEST_KNOWN_WORDS = 600
# A text with a smaller share of known words is in another language or alphabet.
LEAST_FAMILIAR = 0.25
# An edition is another one if it is this much further from the text than the nearest candidate's: in all, and in
# spelling. Across another edition punctuation is left out, and across another spelling all but the wording.
OTHER_EDITION, OTHER_SPELLING = 2.5, 1.5
# Sharing an edition with the text is some evidence, but never more than this.
SAME_EDITION_ODDS = 3


class Readings(NamedTuple):
    """What the uncalibrated models make of some texts. Each array has a row for each text."""

    scores: Floats
    lengths: Floats
    present: Mask
    likeness: Floats
    """Texts by candidates: the wording's score against other hands."""
    words: Floats
    editions: Floats
    """Texts by candidates by aspects: how far apart the editions are."""

    def take(self, rows: Mask) -> "Readings":
        return Readings._make(own[rows] for own in self)

    def with_wording(self, cohort: Cohort) -> Floats:
        """The scores, with the wording's as the last. Like the others, it grows with the root of the length."""
        return np.dstack([self.scores, cohort.lead(self.likeness) * np.sqrt(self.words / WINDOW_WORDS)[:, None]])


class Doubt(NamedTuple):
    """Why a text has not the verdict that its scores alone would give."""

    reason: str
    parts: Sequence[tuple[Integers, int | None]] = ()
    """For a mixed text, the lines of each part, and the candidate whom it is like."""


@dataclass(frozen=True)
class Judgements:
    """What a judge says of some texts. Each array is texts by candidates."""

    probabilities: dict[str, Floats]
    """For all views together and for each alone."""
    verdicts: list[str]
    editions: Floats
    """Also by aspects: how much further the candidate's edition is than the nearest, or 0 if it is the same."""
    standing: Floats | None = None
    """A standard score among strangers. None if nothing could stand for one."""
    bars: Floats | None = None
    log10_lr: Floats | None = None
    ruled_out: Mask | None = None
    doubts: dict[int, Doubt] = field(default_factory=dict)

    def unread(self, number: int, candidates: list[int]) -> list[str]:
        """The views that a difference of editions keeps out of the comparison of these candidates on a text."""
        apart = self.editions[number, candidates]
        if not apart.any():
            return []
        return list(VIEWS) if (apart[:, ASPECTS.index("spelling")] > OTHER_SPELLING).any() else [PUNCTUATION]

    @property
    def best(self) -> Integers:
        best: Integers = self.probabilities[ALL_VIEWS].argmax(axis=1)
        return best


@dataclass(frozen=True)
class Judge:
    """A fitted and calibrated model."""

    chooser: Chooser | None
    """None for one candidate."""
    calibrations: dict[str, Calibration]
    verifier: Verifier | None
    """None in a model that must be trained again."""
    editions: Editions | None

    @property
    def little_known(self) -> Mask:
        """The candidates who have too little text."""
        assert self.verifier is not None
        few: Mask = self.verifier.words.sum(axis=1)[:-1] < FEWEST_KNOWN_WORDS
        return few

    def judge(self, texts: Texts, spans: list[Integers], counts: sparse.csr_array) -> Judgements:
        """Judge each span of lines alone. `counts` has a row for each."""
        if self.verifier is None or self.editions is None:
            return self._guess(counts)
        windows, scale = Windows.of(self.verifier.contrast, texts.wording, spans), self.verifier.contrast.scale
        likeness, words = windows.means()
        scores = self.chooser.read(counts) if self.chooser else alone(len(spans))
        readings = Readings(*scores, likeness, words, self.editions.distances(texts.printing, spans))
        sizes = texts.wording.sizes
        judged = self.weigh(readings, np.array([np.count_nonzero(sizes[span]) for span in spans]))
        known = take_columns(self.verifier.words, word_hashes(texts.wording.keys)).sum(axis=0) > 0
        familiar, doubts = add_up(texts.wording.words @ known, spans), judged.doubts
        for number, (span, own) in enumerate(zip(spans, rows_by(windows.text), strict=True)):
            if judged.verdicts[number] == TOO_SHORT:
                continue
            if familiar[number] < LEAST_FAMILIAR * words[number]:
                judged.verdicts[number], doubts[number] = NONE_OF_THESE, Doubt(FOREIGN)
            elif judged.standing is not None and (parts := self._parts(windows, own)):
                judged.verdicts[number], doubts[number] = MIXED, Doubt(MIXED, parts)
            elif judged.verdicts[number] == ATTRIBUTED and not is_composed(texts.words, span, scale):
                judged.verdicts[number], doubts[number] = UNCERTAIN, Doubt(DISORDERED)
        if judged.log10_lr is not None:
            # The ratio was calibrated on composed texts by one hand, so no other text is evidence for anybody.
            judged.log10_lr[list(doubts)] = np.minimum(judged.log10_lr[list(doubts)], 0)
            if self.chooser is None:
                judged.probabilities[ALL_VIEWS] = expit(judged.log10_lr * np.log(10))
        return judged

    def _guess(self, counts: sparse.csr_array) -> Judgements:
        read = self.chooser.read(counts) if self.chooser else alone(counts.shape[0])
        size = read.scores.shape[2]
        probabilities = {ALL_VIEWS: np.full(read.present.shape, 0.5)} | {
            view: replace(own, mix=own.mix[:size]).probabilities(*read)
            for view, own in self.calibrations.items()
            if view not in (WORDING, UNMARKED)
        }
        return Judgements(probabilities, [TRAIN_AGAIN] * counts.shape[0], np.zeros((*read.present.shape, 0)))

    def _parts(self, windows: Windows, own: Integers) -> list[tuple[Integers, int | None]]:
        assert self.verifier is not None
        parts: Sequence[Part] = disagreeing_parts(windows.scores[own], windows.words[own], self.verifier.cohort) or ()
        return [
            (np.concatenate([windows.spans[n] for n in own[part.start : part.stop]]), part.candidate) for part in parts
        ]

    def weigh(self, read: Readings, lines: Integers, cohort: Cohort | None = None) -> Judgements:
        """Verdicts from the scores alone."""
        assert self.verifier is not None
        cohort = cohort or self.verifier.cohort
        scores = read.with_wording(cohort)
        probabilities = {
            view: own.probabilities(scores, read.lengths, read.present) for view, own in self.calibrations.items()
        }
        distances = np.where(read.present, read.editions.sum(axis=2), np.inf)
        other = read.present & (distances - distances.min(axis=1, keepdims=True) > OTHER_EDITION)
        nearest = read.editions[np.arange(len(other)), distances.argmin(axis=1), None]
        editions = (read.editions - nearest) * other[:, :, None]
        if UNMARKED in probabilities:
            respelt = editions[:, :, ASPECTS.index("spelling")] > OTHER_SPELLING
            spelt_alike = _across_editions(probabilities[ALL_VIEWS], probabilities.pop(UNMARKED), other)
            probabilities[ALL_VIEWS] = _across_editions(spelt_alike, probabilities[WORDING], respelt)
        if not self.verifier.cohort.tested:
            probabilities.setdefault(ALL_VIEWS, np.full_like(read.likeness, 0.5))
            return Judgements(probabilities, np.where(lines < FEWEST_LINES, TOO_SHORT, UNCERTAIN).tolist(), editions)
        standing, ratios = cohort.standing(read.likeness, read.words), cohort.log10_lr(read.likeness, read.words)
        # One candidate stands against the population, at even odds.
        chosen = probabilities.setdefault(ALL_VIEWS, expit(ratios * np.log(10)))
        best = np.arange(len(chosen)), chosen.argmax(axis=1)
        needed = bars(read.present, read.words, probabilities.get(PUNCTUATION))
        passes = (standing > needed) & ~self.little_known
        ruled_out = ~read.present | (
            (ratios < np.interp(read.words, SHORT_AND_LONG, (AGAINST, LONG_AGAINST))[:, None]) & ~self.little_known
        )
        verdicts = np.select(
            [lines < FEWEST_LINES, passes[best] & (chosen[best] >= SURE), ruled_out.all(axis=1)],
            [TOO_SHORT, ATTRIBUTED, NONE_OF_THESE],
            UNCERTAIN,
        )
        return Judgements(probabilities, verdicts.tolist(), editions, standing, needed, ratios, ruled_out)

    def arrays(self) -> Arrays:
        arrays: Arrays = {}
        for view, calibration in self.calibrations.items():
            arrays |= calibration.arrays(view)
        if self.chooser:
            arrays |= self.chooser.scorer.arrays() | self.chooser.profiles.arrays()
        if self.verifier and self.editions:
            arrays |= prefixed("verifier", self.verifier.arrays()) | prefixed("editions", self.editions.arrays())
        return arrays

    @classmethod
    def restore(cls, arrays: Arrays, chooser: Chooser | None) -> Self:
        views = [name.partition(".")[2] for name in arrays if name.startswith("calibration.")]
        calibrations = {view: Calibration.restore(arrays, view) for view in views}
        if not (verifier := under("verifier", arrays)):
            return cls(chooser, calibrations, None, None)
        return cls(chooser, calibrations, Verifier.restore(verifier), Editions.restore(under("editions", arrays)))


def alone(texts: int) -> Scores:
    """One candidate needs no choosing."""
    return Scores(np.zeros((texts, 1, 0)), np.ones(texts), np.ones((texts, 1), bool))


def bars(present: Mask, words: Floats, printed_like: Floats | None = None) -> Floats:
    """Texts by candidates: the standing that "attributed" needs.

    The candidates divide one allowance of strangers among them. However an edition tilts the division, it cannot
    raise the sum.
    """
    shares = present / present.sum(axis=1, keepdims=True)
    if printed_like is not None:
        shares = EVEN_SHARE * shares + (1 - EVEN_SHARE) * printed_like
    normal = -ndtri(shares * np.interp(words, SHORT_AND_LONG, (STRANGERS, LONG_STRANGERS))[:, None])
    needed: Floats = normal + HEAVY_TAIL * (normal + ndtri(STRANGERS))
    return needed


def _across_editions(full: Floats, safe: Floats, other: Mask) -> Floats:
    """The safe evidence alone divides the probability between editions, and the full within the text's own."""
    shares = safe * np.where(other, 1, SAME_EDITION_ODDS)
    shares /= shares.sum(axis=1, keepdims=True)
    within = full * ~other
    within *= (shares * ~other).sum(axis=1, keepdims=True) / np.maximum(within.sum(axis=1, keepdims=True), 1e-300)
    return np.where(other, shares, within)
