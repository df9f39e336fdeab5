"""Step 4: verdicts, by stated rates of error."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from scipy.special import expit

from versestore.stylometry.attribution.calibration import log10_ratios, probabilities
from versestore.stylometry.attribution.cohort import Cohort
from versestore.stylometry.attribution.matrices import ALL_VIEWS
from versestore.stylometry.attribution.reading import Texts
from versestore.stylometry.attribution.scores import RidgeScorer, Scorer
from versestore.stylometry.attribution.weights import Measures, Softmax, Weights
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up
from versestore.stylometry.features.cutting import FEWEST_LINES

ATTRIBUTED, UNCERTAIN, MIXED, NONE_OF_THESE = "attributed", "uncertain", "mixed", "none of these authors"
TOO_SHORT, NOT_JUDGED, TRAIN_AGAIN = "too short", "not judged", "train again"

STRANGERS = 0.01
"""The largest share of strangers' texts that are attributed to some candidate, in the trials that set the bars."""
REJECTED = 0.01
"""The share of the candidates' own texts that rule their author out, in those trials."""
SURE = 0.9
"""The probability among the candidates that "attributed" needs."""
# A candidate with fewer words can be neither shown to be the author nor ruled out.
FEWEST_KNOWN_WORDS = 600
# A text with a smaller share of known words is in another language or alphabet.
LEAST_FAMILIAR = 0.25
# A long text is also judged in parts. It is mixed if a quarter of them are one candidate's, and a quarter are not.
PART_WORDS, MOST_PARTS, MIXED_SHARE = 600, 8, 0.25

Parts = list[tuple[Integers, int | None]]
"""The lines of each stretch of a text, and the candidate to whom it is attributed."""


class Verifier(NamedTuple):
    """What tests the candidates against strangers."""

    scorer: RidgeScorer
    cohort: Cohort
    weights: Weights

    def rates(self, scores: Measures, counts: sparse.csr_array) -> Floats:
        """As its scorer's. A view that a text lacks, as prose does versification, counts as a stranger's would."""
        columns = self.scorer.columns
        lacking = np.tile(counts @ np.eye(len(columns.views), dtype=np.float32)[columns.view] == 0, 2)
        return np.where(lacking[:, None], self.cohort.usual, self.scorer.rates(scores, counts))

    def measures(self, scores: Measures, counts: sparse.csr_array, habits: Floats) -> Measures:
        windows = counts.sum(axis=1) / self.scorer.window
        return self.cohort.measures(
            self.rates(scores, counts), windows, habits, self.scorer.channels, self.weights.mixes
        )

    @property
    def little_known(self) -> Mask:
        """The candidates who have too little text."""
        return self.cohort.known_words < FEWEST_KNOWN_WORDS

    def is_foreign(self, counts: sparse.csr_array) -> Mask:
        columns = self.scorer.columns
        words = columns.family == columns.families.index("word_stems")
        foreign: Mask = counts @ (words & ~columns.rest) < LEAST_FAMILIAR * (counts @ words)
        return foreign


@dataclass(frozen=True)
class Judgements:
    """What a judge says of some texts. Each array is texts by candidates."""

    probabilities: dict[str, Floats]
    """For all views together and for each alone."""
    verdicts: list[str]
    measures: Measures
    counts: sparse.csr_array
    """Texts by the features that chose among the candidates."""
    log10_lr: Floats | None = None
    """None if nothing could stand for a stranger."""
    bar: float | None = None
    ruled_out: Mask | None = None
    parts: dict[int, Parts] = field(default_factory=dict)
    """Of each mixed text."""

    @property
    def best(self) -> Integers:
        best: Integers = self.probabilities[ALL_VIEWS].argmax(axis=1)
        return best


@dataclass(frozen=True)
class Judge:
    """A fitted model."""

    chooser: Scorer | None
    choices: dict[str, Softmax]
    verifier: Verifier | None
    """None in a model that must be trained again."""
    present: Mask
    """False for a candidate who was left out of training."""
    closed_set: bool = False

    def judge(self, texts: Texts, spans: Sequence[Integers]) -> Judgements:
        """Judge each span of lines alone. A line that a text repeats, such as a refrain, counts once."""
        kinds = pc.index_in(texts.lines["text"], texts.lines["text"].unique()).to_numpy()
        spans = [span[np.sort(np.unique(kinds[span], return_index=True)[1])] for span in spans]
        judged = self.weigh(texts, spans)
        sizes = np.minimum(add_up(texts.words, spans) // PART_WORDS, MOST_PARTS)
        long = [n for n, verdict in enumerate(judged.verdicts) if sizes[n] > 1 and verdict in (ATTRIBUTED, UNCERTAIN)]
        if not long or judged.log10_lr is None:
            return judged
        cut = [np.array_split(spans[number], min(int(sizes[number]), len(spans[number]))) for number in long]
        found = self.weigh(texts, [part for parts in cut for part in parts])
        assert found.ruled_out is not None
        authors = np.where(np.equal(found.verdicts, ATTRIBUTED), found.best, -1)
        ends = np.cumsum(list(map(len, cut)))[:-1]
        for number, parts, own, out in zip(
            long, cut, np.split(authors, ends), np.split(found.ruled_out, ends), strict=True
        ):
            if stretches := _disagreeing(parts, own, out):
                judged.verdicts[number], judged.parts[number] = MIXED, stretches
                # The ratio was calibrated on texts by one hand.
                judged.log10_lr[number] = np.minimum(judged.log10_lr[number], 0)
        return judged

    def weigh(self, texts: Texts, spans: Sequence[Integers]) -> Judgements:
        """The verdicts on whole texts."""
        counts = add_up(texts.counts, spans)
        counts.sort_indices()  # the order of a sum must not depend on the other texts
        measures = self.chooser.scores(counts) if self.chooser else {}
        if verifier := self.verifier:
            same = verifier.scorer is self.chooser
            tested = counts if same else add_up(texts.tested, spans).sorted_indices()
            scores = measures if same else verifier.scorer.scores(tested)
            measures = measures | verifier.measures(scores, tested, add_up(texts.habits, spans).toarray())
        present = np.tile(self.present, (len(spans), 1))
        chances = {
            view: probabilities(own, measures, counts.sum(axis=1), present) for view, own in self.choices.items()
        }
        if len(self.present) == 1:
            chances = {ALL_VIEWS: np.full(present.shape, 0.5)}
        if verifier is None:
            return Judgements(chances, [TRAIN_AGAIN] * len(spans), measures, counts)
        ratios = bar = None
        passes, ruled_out = present & self.closed_set, ~present
        if verifier.cohort.tested:
            ratios = log10_ratios(verifier.weights, measures)
            if len(self.present) == 1:  # against a stranger, from even odds
                chances = {ALL_VIEWS: expit(ratios * np.log(10))}
            if not self.closed_set:
                bar = verifier.weights.bar(int(self.present.sum()))
                passes = ratios >= bar
                ruled_out |= (ratios < verifier.weights.against) & ~verifier.little_known & ~verifier.cohort.one_work
        passes = passes & ~verifier.little_known & (chances[ALL_VIEWS] >= SURE)
        short = np.array([len(span) < FEWEST_LINES for span in spans], bool)
        verdicts = np.select(
            [short, verifier.is_foreign(tested), passes.any(axis=1), ruled_out.all(axis=1)],
            [TOO_SHORT, NOT_JUDGED, ATTRIBUTED, NONE_OF_THESE],
            UNCERTAIN,
        )
        return Judgements(chances, verdicts.tolist(), measures, counts, ratios, bar, ruled_out)


def _disagreeing(parts: list[Integers], authors: Integers, ruled_out: Mask) -> Parts:
    """`authors` has -1 for each part that is not attributed. Neighbours that agree are joined."""
    main = np.bincount(authors + 1, minlength=2)[1:].argmax()
    against = ((authors >= 0) & (authors != main)) | ruled_out[:, main]
    if min((authors == main).mean(), against.mean()) < MIXED_SHARE:
        return []
    decided = np.flatnonzero((authors >= 0) | against)
    runs = np.split(decided, np.flatnonzero(np.diff(authors[decided])) + 1)
    return [
        (np.concatenate(parts[run[0] : run[-1] + 1]), int(authors[run[0]]) if authors[run[0]] >= 0 else None)
        for run in runs
    ]
