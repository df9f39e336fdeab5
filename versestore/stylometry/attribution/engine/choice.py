"""Chooses among the candidates, on the assumption that one of them is the author."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import Columns, Lines
from versestore.stylometry.attribution.engine.profiles import ProfileLearner, Profiles, presence
from versestore.stylometry.attribution.engine.scoring import Learner, Scorer
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up

# Features times authors. It bounds memory, and the size of a model file.
MOST_WEIGHTS = 8_000_000

MakeLearner = Callable[[Lines, Integers, Columns], Learner]
"""Makes a learner from lines, their folds and their columns."""


class Scores(NamedTuple):
    """What an uncalibrated model makes of some texts."""

    scores: Floats
    """Texts by authors by scores."""
    lengths: Floats
    present: Mask
    """Texts by authors: false where the author was left out of training."""


@dataclass(frozen=True)
class Chooser:
    scorer: Scorer
    profiles: Profiles

    def read(self, counts: sparse.csr_array) -> Scores:
        lengths = np.maximum(counts @ self.profiles.known, 1)
        return Scores(self.scorer.scores(counts), lengths, np.tile(self.profiles.present, (counts.shape[0], 1)))


def commonest(lines: Lines, columns: Columns) -> tuple[Lines, Integers]:
    """The lines with only the features that a model keeps, and which columns those are."""
    by_poem = presence(lines)
    frequency = lines.counts.sum(axis=0) + by_poem.sum(axis=0) / (by_poem.shape[0] + 1.0)
    kept = columns.vocabulary(frequency, MOST_WEIGHTS // lines.authors)
    return replace(lines, counts=lines.counts[:, kept]), kept


class ChoiceLearner:
    """Makes a chooser from all of the lines or from a part."""

    def __init__(self, lines: Lines, folds: Integers, columns: Columns, make_learner: MakeLearner) -> None:
        self._lines, self._profiler = lines, ProfileLearner(lines, columns)
        self._learner = make_learner(self._lines, folds, columns)

    def chooser(self, hidden: Mask | None = None) -> Chooser:
        hidden = np.zeros(len(self._lines), bool) if hidden is None else hidden
        profiles = self._profiler.profiles(hidden)
        return Chooser(self._learner.scorer(hidden, profiles), profiles)

    def read(self, hidden: Mask, spans: Sequence[Integers]) -> Scores:
        """What a chooser that has not seen the hidden lines makes of some spans of lines."""
        return self.chooser(hidden).read(add_up(self._lines.counts, spans))
