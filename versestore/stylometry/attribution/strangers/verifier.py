"""Learns how each candidate's wording differs from that of strangers, and scores texts by it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import Arrays, pack, prefixed, under, unpack
from versestore.stylometry.attribution.strangers.cohort import USUAL_UNIT, Cohort
from versestore.stylometry.attribution.strangers.contrast import Contrast, ContrastLearner
from versestore.stylometry.attribution.strangers.impostors import Hands, find_twins
from versestore.stylometry.attribution.strangers.population import Population
from versestore.stylometry.attribution.strangers.wording import WINDOW_WORDS, Wording, windows_of
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, fair_share, rows_by
from versestore.stylometry.features.cutting import streams
from versestore.stylometry.folds import FOLDS, Trial

IMPOSTOR_TRIALS, MOST_CANDIDATE_TRIALS = 3, 5
# Bounds the memory that long novels take.
MOST_CANDIDATE_WINDOWS = 9000


class Windows(NamedTuple):
    """The windows of some texts, with their scores."""

    spans: list[Integers]
    text: Integers
    words: Floats
    scores: Floats
    """Windows by candidates."""

    @classmethod
    def of(cls, contrast: Contrast, lines: Wording, texts: Sequence[Integers]) -> Self:
        sizes = lines.sizes
        cut = [windows_of(span, sizes) for span in texts]
        spans = [span for own in cut for span in own]
        windows = lines.added(spans)
        scores = contrast.scores(contrast.scale.rows(windows.features()))
        return cls(spans, np.repeat(np.arange(len(cut)), list(map(len, cut))), windows.sizes, scores)

    def means(self) -> tuple[Floats, Floats]:
        """Each text's mean score for each candidate, and its words."""
        own = rows_by(self.text) if len(self.text) else []
        words = add_up(self.words, own)
        return add_up(self.scores * self.words[:, None], own) / np.maximum(words, 1)[:, None], words


@dataclass(frozen=True)
class Verifier:
    contrast: Contrast
    cohort: Cohort
    words: sparse.csr_array
    """Hashed words: a row for each candidate, and one for all the impostors."""

    def arrays(self) -> Arrays:
        return self.contrast.arrays() | prefixed("cohort", self.cohort.arrays()) | pack("words", self.words)

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        return cls(Contrast.restore(arrays), Cohort(**under("cohort", arrays)), unpack("words", arrays))


class VerifierLearner:
    """Fits the contrast, then leaves out each hand in turn to see how a stranger scores."""

    def __init__(
        self,
        lines: Wording,
        authors: list[str],
        author: Integers,
        folds: Integers,
        references: Population | None,
        shipped: Population | None,
    ) -> None:
        sizes, self._lines, self._size = lines.sizes, lines, len(authors)
        spans = [span for stream in streams(author * FOLDS + folds) for span in windows_of(stream, sizes)]
        spans = [spans[number] for number in _thinned(author[[span[0] for span in spans]])]
        self._first = np.array([span[0] for span in spans])
        self.hands = Hands.choose(Population(authors, author[self._first], lines.added(spans)), references, shipped)
        part = self.hands.hand * FOLDS
        part[: len(spans)] += folds[self._first]
        self._learner = ContrastLearner(self.hands.windows.features(), self.hands.hand, part, self._size)
        self.twins = find_twins(self._learner, self.hands, part)
        self._barred = np.isin(self.hands.hand, list(self.twins))
        self._own = np.full(len(spans), np.nan)
        self.strangers = self._stranger_scores()
        """Windows by candidates: their scores when their hand is left out. NaN for the candidate's own."""

    def _contrast(self, hidden: Mask) -> Contrast:
        hidden, hand = hidden | self._barred, self.hands.hand
        contrast = self._learner.contrast(hidden)
        # A stranger scores about one in the number of hands, so leaving some out would raise the strangers' level.
        left, full = (max(len(np.unique(hand[~own])), 1) for own in (hidden, self._barred))
        return Contrast(contrast.scale, contrast.weights, contrast.intercepts + np.float32(1 / full - 1 / left))

    def _stranger_scores(self) -> Floats:
        hand, size = self.hands.hand, self._size
        trial = np.where(hand < size, IMPOSTOR_TRIALS + hand % MOST_CANDIDATE_TRIALS, hand % IMPOSTOR_TRIALS)
        scores = np.full((len(hand), size), np.nan, np.float32)
        for number in np.unique(trial[~self._barred]):
            hidden = (trial == number) & ~self._barred
            present = np.isin(np.arange(size), hand[~hidden])
            # With one hand left there is nothing to contrast it with.
            if present.any() and len(np.unique(hand[~hidden & ~self._barred])) > 1:
                scores[hidden] = np.where(present, self._contrast(hidden).scores(self._learner.windows[hidden]), np.nan)
        return scores

    def read(self, trial: Trial, spans: Sequence[Integers]) -> tuple[Floats, Floats]:
        """The likeness and words of some spans of lines, by a contrast that has not seen the trial's."""
        hidden = np.zeros(len(self.hands.hand), bool)
        hidden[: len(self._first)] = trial.hidden[self._first]
        contrast, rows = self._contrast(hidden), np.flatnonzero(hidden)
        if not trial.outsiders:
            self._own[rows] = contrast.scores(self._learner.windows[rows])[np.arange(len(rows)), self.hands.hand[rows]]
        return Windows.of(contrast, self._lines, spans).means()

    def verifier(self, one_work: Mask) -> Verifier:
        """Call it once the trials have been read, as they show how each candidate's own works score."""
        hand, size, known = self.hands.hand, self._size, ~np.isnan(self.strangers)
        hands = rows_by(hand)
        counts = add_up(known.astype(np.float32), hands)
        levels = add_up(np.nan_to_num(self.strangers), hands) / np.where(counts > 0, counts, np.nan)
        squares, freedom = (
            np.nansum((self.strangers - levels[hand]) ** 2, axis=0),
            np.maximum(counts - 1, 0).sum(axis=0),
        )
        # A few windows say little of their own spread, so it leans to the usual one.
        unit = np.sqrt((squares + 10 * USUAL_UNIT**2) / (freedom + 10))
        tested = [own[~np.isnan(self._own[own])] for own in hands[:size]]
        own = np.array([self._own[rows].mean() if len(rows) else 0 for rows in tested])
        impostors = np.setdiff1d(np.arange(size, len(hands)), list(self.twins))
        words = add_up(self.hands.words, [*np.arange(size)[:, None], impostors])
        cohort = Cohort(levels / unit, self.hands.nearness, own / unit, unit, self.hands.local, one_work)
        return Verifier(self._contrast(self._barred), cohort, words)

    def stranger_texts(self, words: float) -> list[tuple[int, Floats, Floats]]:
        """For each hand, the scores and words of its passages of about this many words, or of all that it has."""
        texts = []
        for hand, rows in enumerate(rows_by(self.hands.hand)):
            if not np.isnan(self.strangers[rows]).all():
                count = max(len(rows) // max(round(words / WINDOW_WORDS), 1), 1)
                sizes = len(rows) // count + (np.arange(count) < len(rows) % count)
                sums = np.add.reduceat(self.strangers[rows], np.cumsum(sizes) - sizes)
                texts.append((hand, sums / sizes[:, None], np.minimum(sizes * WINDOW_WORDS, words)))
        return texts


def _thinned(author: Integers) -> Integers:
    """Evenly spaced windows of the most prolific authors make way, until all fit."""
    most = fair_share(np.bincount(author), MOST_CANDIDATE_WINDOWS)
    return np.concatenate(
        [own[np.linspace(0, len(own) - 1, min(len(own), most)).astype(int)] for own in rows_by(author)]
    )
