"""Step 2: each score is standardised on a cohort of strangers, and what could mislead it is measured."""

import re
import unicodedata
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from versestore.stylometry.attribution.habits import ASPECTS, distances
from versestore.stylometry.attribution.matrices import Arrays, Columns, Lines
from versestore.stylometry.attribution.population import WINDOW_WORDS, Hands
from versestore.stylometry.attribution.scores import RidgeLearner, RidgeScorer
from versestore.stylometry.attribution.weights import Measures, Terms
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, rows_by
from versestore.stylometry.features.families import PUNCTUATION
from versestore.stylometry.folds import fold_trials

# The nearest hands enter the regression, up to this many windows. The rest are only scored.
FITTED_WINDOWS = 600
FEWEST_STRANGERS = 2
STRANGER_FOLDS = 12
NEIGHBOURS = 4
TREND_PENALTY = 0.02
# A hand that scores this share of what the candidate's own held-out works do is the candidate under another name.
TWIN_SHARE = 0.9


@dataclass(frozen=True)
class Cohort:
    """How strangers score. The hands are the candidates and then the others."""

    means: Floats
    """Hands by candidates by channels: the mean score of a left-out hand. On the diagonal, of held-out works."""
    within: Floats
    """Candidates by channels by channels: the covariance of a stranger's windows."""
    windows: Floats
    """For each hand, how much text it has."""
    habits: Floats
    person: Integers
    """For each hand, the first that has its name."""
    near: Mask
    """The hands that set the mean and the deviation."""
    one_work: Mask
    """For each candidate."""

    def arrays(self) -> Arrays:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def strangers(self) -> Mask:
        """Hands by candidates: whether the one can stand for a stranger to the other."""
        found: Mask = (self.person[:, None] != np.arange(len(self.within))) & (self.person[:, None] >= 0)
        return found

    @property
    def tested(self) -> bool:
        return bool(self.strangers[self.near].sum(axis=0).min() >= FEWEST_STRANGERS)

    @property
    def known_words(self) -> Floats:
        return self.windows[: len(self.within)] * WINDOW_WORDS

    @property
    def usual(self) -> Floats:
        """Candidates by channels: a stranger's mean score."""
        near = (self.strangers & self.near[:, None])[:, :, None]
        means: Floats = (self.means * near).sum(axis=0) / near.sum(axis=0).clip(1)
        return means

    @cached_property
    def gaps(self) -> Floats:
        """Hands by candidates by aspects: how far apart their habits are."""
        return distances(self.habits, self.habits[: len(self.within)])

    def without(self, hand: int) -> Self:
        return replace(self, person=np.where(self.person == self.person[hand], -1, self.person))

    def measures(
        self, scores: Floats, windows: Floats, habits: Floats, channels: list[str], mixes: dict[str, Terms]
    ) -> Measures:
        """All that calibration reads of some texts. `scores` is texts by candidates by channels."""
        size, strangers = len(self.within), self.strangers
        apart = distances(habits, self.habits)
        found: Measures = {
            "1": np.ones(scores.shape[:2]),
            "length": np.log(windows.clip(0.3, 30))[:, None],
            "one work": self.one_work.astype(float),
        }
        for number, aspect in enumerate(ASPECTS):
            found[f"{aspect} gap"] = gap = apart[:, :size, number]
            hands, shares = _nearest(apart[:, :, number], strangers)
            beyond = np.einsum("thc,th->tc", shares, np.take_along_axis(apart[:, :, number], hands, axis=1))
            found[f"{aspect} isolation"] = np.maximum(beyond - gap, 0)
        found["editions"] = np.tanh(4 * apart[:, :size, :2].sum(axis=2).std(axis=1, keepdims=True))
        if not self.tested:
            return found
        neighbours = _nearest(apart.sum(axis=2), strangers)
        for prefix, terms in mixes.items():
            mix = np.array([terms.get(channel, 0) for channel in channels])
            if mix.any():
                standardised = self._standardised(scores, mix, windows, apart[:, :size], neighbours)
                found |= {f"{prefix} {name}": z_scores for name, z_scores in standardised.items()}
        return found

    def _standardised(
        self, scores: Floats, mix: Floats, windows: Floats, gaps: Floats, neighbours: tuple[Integers, Floats]
    ) -> Measures:
        """In deviations of strangers' texts of the same length: the text's score, and those to hold it against."""
        strangers, means, within = self.strangers, self.means @ mix, self.within @ mix @ mix
        near = strangers & self.near[:, None]
        mean = self.usual @ mix
        chance = within * (1 / self.windows[:, None] * near).sum(axis=0) / near.sum(axis=0)
        # The scores are skewed, and only the strangers above the mean could pass for the candidate.
        between = np.maximum(2 * np.square((means - mean).clip(0)).mean(axis=0, where=near) - chance, chance)
        deviation = np.sqrt(between + within / windows.clip(0.01)[:, None]) + 1e-9
        # What a stranger at the text's distance from the candidate would score, by regression over the cohort.
        centre = self.gaps.mean(axis=0, where=strangers[:, :, None])
        apart = (self.gaps - centre) * strangers[:, :, None]
        gram = np.einsum("hca,hcb->cab", apart, apart) + TREND_PENALTY * np.eye(len(ASPECTS))
        slopes = np.linalg.solve(gram, np.einsum("hca,hc->ca", apart, means)[:, :, None])[:, :, 0]
        found = {
            "z": scores @ mix,
            "level": means.diagonal(),
            "neighbours": (means[neighbours[0]] * neighbours[1]).sum(axis=1),
            "trend": means.mean(axis=0, where=strangers) + np.einsum("tca,ca->tc", gaps - centre, slopes),
        }
        return {name: (value - mean) / deviation for name, value in found.items()}


def _nearest(apart: Floats, strangers: Mask) -> tuple[Integers, Floats]:
    """The hands nearest each text, and for each candidate the equal shares of the first that are strangers to them.

    `apart` is texts by hands. The results are texts by places, and texts by places by candidates.
    """
    hands = np.argsort(np.where(strangers.any(axis=1), apart, np.inf), axis=1, kind="stable")[:, : NEIGHBOURS + 1]
    chosen = strangers[hands] & (strangers[hands].cumsum(axis=1) <= NEIGHBOURS)
    return hands, chosen / chosen.sum(axis=1, keepdims=True).clip(1)


class Fitted(NamedTuple):
    learner: RidgeLearner
    scorer: RidgeScorer
    cohort: Cohort
    names: list[str]
    """Of the cohort's hands."""
    scores: list[tuple[Floats, Floats]]
    """For each hand, its windows' held-out scores and their lengths."""
    twins: dict[str, str]
    """The hands that were left out for being a candidate, with that candidate."""


def same_person(one: str, other: str) -> bool:
    """Sources write a name in several ways: Goethe; Goethe, Johann Wolfgang."""
    first, second = (
        set(re.findall(r"\w+", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", name).casefold())))
        for name in (one, other)
    )
    return bool(first and second) and (first <= second or second <= first)


def fit_cohort(
    lines: Lines, folds: Integers, columns: Columns, authors: list[str], one_work: Mask, others: Hands, given: int
) -> Fitted:
    """Set the candidates against other hands, of which the first `given` are the user's own references."""
    size, own_rows = len(authors), rows_by(lines.author)
    likeness = others.likeness(add_up(lines.counts, own_rows))
    rank = np.argsort(np.argsort(-likeness)).min(axis=0) - np.where(np.arange(len(others.names)) < given, 1e6, 0)
    order = np.argsort(rank, kind="stable")
    named = [n >= given and any(same_person(others.names[n], name) for name in authors) for n in order]
    others = others.take(order[~np.array(named, bool)])
    names = [*authors, *others.names]
    person = np.r_[np.arange(size), [names.index(name, size) for name in others.names]].astype(int)
    near = np.r_[np.ones(size, bool), np.cumsum(np.bincount(others.hand)) <= FITTED_WINDOWS]
    near &= near[person]
    fitted = int(near[size + others.hand].sum())
    learner = RidgeLearner(lines, folds, columns, others.counts[:fitted])
    hand = np.r_[lines.author[learner.first], size + others.hand]
    inside = np.arange(len(learner.targets))
    lengths = np.r_[learner.totals[: len(learner.first)], others.counts.sum(axis=1)] / learner.window

    def score_hands() -> tuple[Floats, Floats]:
        scores = np.zeros((len(hand), size, 2 * len(columns.views)))
        persons = list(filter(len, rows_by(person[hand[inside]] + 1)[1:]))
        for parts in filter(None, (persons[fold::STRANGER_FOLDS] for fold in range(STRANGER_FOLDS))):
            scores[np.concatenate(parts)] = learner.held_out(parts)
        own = np.arange(len(learner.first))
        scores[own, hand[own]] = 0
        for trial in fold_trials(lines.author, folds):
            rows = np.flatnonzero(trial.hidden[learner.first])
            scorer, counts = learner.scorer(trial.hidden), learner.counts[rows]
            scores[rows, hand[rows]] = scorer.rates(scorer.scores(counts), counts)[np.arange(len(rows)), hand[rows]]
        return scores, _means(scores, hand, lengths)

    scores, means = score_hands()
    twins = _twins(means[..., np.flatnonzero(np.not_equal(columns.views, PUNCTUATION))].sum(axis=2), near, person)
    if twins:
        learner.forget(np.flatnonzero(np.isin(person[hand[inside]], list(twins))))
        person[np.isin(person, list(twins))] = -1
        scores = score_hands()[0]
    scorer, far = learner.scorer(np.zeros(len(lines), bool)), others.counts[fitted:]
    scores[len(inside) :] = scorer.rates(scorer.scores(far), far)
    means = _means(scores, hand, lengths)
    counted = (near & (person >= 0))[hand, None] & (hand[:, None] != np.arange(size))
    residuals = (scores - means[hand]) * (np.sqrt(lengths)[:, None] * counted)[:, :, None]
    freedom = (counted * (1 - 1 / np.bincount(hand)[hand, None])).sum(axis=0).clip(1)
    within = np.einsum("wcu,wcv->cuv", residuals, residuals) / freedom[:, None, None]
    habits = np.vstack([add_up(lines.habits, own_rows).toarray(), others.habits])
    cohort = Cohort(means, within, add_up(lengths, rows_by(hand)), habits, person, near, one_work)
    by_hand = [(scores[rows], lengths[rows]) for rows in rows_by(hand)]
    return Fitted(learner, scorer, cohort, names, by_hand, {names[twin]: authors[of] for twin, of in twins.items()})


def _means(scores: Floats, hand: Integers, lengths: Floats) -> Floats:
    return np.array([np.average(scores[rows], axis=0, weights=lengths[rows] + 1e-9) for rows in rows_by(hand)])


def _twins(means: Floats, near: Mask, person: Integers) -> dict[int, int]:
    """Persons, each with the candidate whom they cannot be told from."""
    size = means.shape[1]
    if near.sum() <= size + 2 * NEIGHBOURS:
        return {}
    usual = np.median(means[near], axis=0)
    lead, spread = means - usual, 1.48 * np.median(np.abs(means[near] - usual), axis=0)
    alike = near[:, None] & (lead > TWIN_SHARE * lead.diagonal()) & (lead > 5 * spread)
    return {int(person[hand]): int(candidate) for hand, candidate in np.argwhere(alike) if hand >= size}
