"""Chooses the impostors: the hands that are nearest to the candidates, but are no candidate under another name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.strangers.contrast import ContrastLearner
from versestore.stylometry.attribution.strangers.population import Population
from versestore.stylometry.attribution.strangers.wording import Wording
from versestore.stylometry.features.arrays import Floats, Integers, Mask, without_empty_columns

MOST_IMPOSTORS = 60
NEARNESS_WORDS = 1000
# A hand is taken for the candidate's if it scores this share of what their own works do, and no other comes this near
# to it. Neighbours in a rare genre score high too, but there are then several.
TWIN_SHARE, NEXT_SHARE, TWIN_DEVIATIONS = 0.85, 0.45, 7
MOST_NAMESAKES = 4
FEWEST_FOR_TWINS = 10


@dataclass(frozen=True)
class Hands:
    """The candidates, then their impostors."""

    names: list[str]
    hand: Integers
    """For each window."""
    windows: Wording
    words: sparse.csr_array
    """Hands by hashed words."""
    nearness: Floats
    """Hands by candidates: the correlation between their rates of the commonest words."""
    local: Mask
    """False for a hand of the shipped population."""

    @classmethod
    def choose(cls, candidates: Population, references: Population | None, shipped: Population | None) -> Self:
        """The user's references come first, since the user knows the period and genre."""
        groups = [group for group in (candidates, references, shipped) if group is not None and group.names]
        names = [name for group in groups for name in group.names]
        source = np.repeat(np.arange(3), [len(own.names) if own else 0 for own in (candidates, references, shipped)])
        words = sparse.vstack([group.words_by_hand() for group in groups], format="csr")
        size = len(candidates.names)
        nearness = _correlations(words)[:, :size]
        ranks = (-nearness).argsort(axis=0).argsort(axis=0).min(axis=1)
        namesakes = _namesakes(names[:size], names) & (source == 2)
        order = [number for number in np.lexsort((ranks, source)) if not namesakes[number]]
        chosen = np.sort(order[: size + max(MOST_IMPOSTORS, int((source == 1).sum()))])
        hands, windows, start = [], [], 0
        for group in groups:
            own = np.isin(group.hand + start, chosen)
            hands.append(np.searchsorted(chosen, group.hand[own] + start))
            windows.append(group.windows.take(own))
            start += len(group.names)
        return cls(
            *([names[number] for number in chosen], np.concatenate(hands), Wording.stacked(windows)),
            *(words[chosen], nearness[chosen], source[chosen] < 2),
        )


def _correlations(words: sparse.csr_array) -> Floats:
    words = without_empty_columns(words)[0]
    commonest = np.argsort(-words.sum(axis=0), kind="stable")[:NEARNESS_WORDS]
    rates = np.sqrt(words[:, commonest].toarray() / np.maximum(words.sum(axis=1), 1)[:, None])
    rates = (rates - rates.mean(axis=0)) / (rates.std(axis=0) + 1e-9)
    rates /= np.linalg.norm(rates, axis=1, keepdims=True) + 1e-9
    correlations: Floats = rates @ rates.T
    return correlations


def _namesakes(candidates: Sequence[str], names: Sequence[str]) -> Mask:
    """The names that hold all the words of a candidate's, unless so many do that it must be a given name."""
    parts = [set(re.findall(r"[^\W\d_]+", name.casefold())) for name in (*candidates, *names)]
    found = np.array(
        [[bool(own) and own <= other for other in parts[len(candidates) :]] for own in parts[: len(candidates)]]
    )
    namesakes: Mask = found[found.sum(axis=1) <= MOST_NAMESAKES].any(axis=0)
    return namesakes


def find_twins(learner: ContrastLearner, hands: Hands, part: Integers) -> dict[int, int]:
    """The impostors that are a candidate's own hand, each with that candidate."""
    candidates, twins = hands.nearness.shape[1], {}
    impostors, nobody = np.arange(candidates, len(hands.names)), hands.hand < 0
    if len(impostors) < FEWEST_FOR_TWINS:
        return {}
    levels = -np.array([learner.errors(hands.hand == hand, nobody) for hand in impostors])
    middles = np.median(levels, axis=0)
    outliers = levels.max(axis=0) - middles > TWIN_DEVIATIONS * np.median(np.abs(levels - middles), axis=0)
    for candidate in np.flatnonzero(outliers).tolist():
        highest = np.argsort(-levels[:, candidate])[:FEWEST_FOR_TWINS]
        twin, *nearest = impostors[highest].tolist()
        hidden, middle = hands.hand == twin, levels[highest[-1], candidate]
        lead = levels[highest[0], candidate] - middle
        following = max(-learner.errors(hands.hand == hand, hidden)[candidate] for hand in nearest)
        if following - middle < NEXT_SHARE * lead:
            parts = np.unique(part[hands.hand == candidate])
            own = 1 - np.mean([learner.errors(part == number, hidden)[candidate] for number in parts])
            if lead > TWIN_SHARE * (own - middle):
                twins[twin] = candidate
    return twins
