"""Decides whether the best candidate is the author, or only the nearest of the wrong ones."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit, logit

from versestore.stylometry.attribution.engine.data import Arrays
from versestore.stylometry.features.arrays import Floats, Integers, Mask

SURE = 0.9
"""The probability that the verdict "attributed" needs."""
# Well below the 10% that is promised, as new poets differ from those that the threshold was set on.
OUTSIDERS_ATTRIBUTED = 0.04
CANDIDATES_REJECTED = 0.08
FEWEST_FOR_A_LENGTH = 50
LONG_LINES = 100
# Among fewer candidates, a lead over all of them shows mainly that one was left out, which real outsiders never cause.
FEWEST_FOR_A_FIELD = 5
# An author's usual lead is drawn towards everyone's, as by this many passages.
USUAL_LEAD_PRIOR = 3


class Signs(NamedTuple):
    """For each text, what suggests that the best candidate is the author."""

    best: Integers
    values: Floats
    """Texts by signs. The last is the best candidate's lead."""
    lengths: Floats

    @classmethod
    def of(cls, logits: Floats, impostors: Floats, affinity: Floats, lengths: Floats) -> Self:
        texts, best = np.arange(len(logits)), logits.argmax(axis=1)
        second, first = np.partition(logits, -2, axis=1)[:, -2:].T
        lead = first - np.nanmean(np.where(np.isfinite(logits), logits, np.nan), axis=1)
        won = logit(np.clip(impostors[texts, best], 0.01, 0.99))
        field = [affinity[texts, best], lead] if logits.shape[1] >= FEWEST_FOR_A_FIELD else []
        return cls(best, np.column_stack([won, first - second, *field]), lengths)

    def terms(self, usual_leads: Floats, longest: float) -> Floats:
        """A distinctive author leads far even on a neighbour's poems, so the author's usual lead is a term too."""
        values = np.column_stack([self.values, usual_leads[self.best] * np.sqrt(self.lengths)])
        shortness = np.minimum(np.log(self.lengths / longest), 0)[:, None]
        return np.hstack([values, shortness, values * shortness])


@dataclass(frozen=True)
class Verification:
    """A logistic model of the signs, fitted to passages by candidates and by authors who were left out."""

    weights: Floats
    usual_leads: Floats
    """Each author's lead on their own held-out passages, over the root of the length."""
    accept: Floats
    """Two rows: logs of lengths, and the score that "attributed" needs at each."""
    reject: float
    """A score below this means "none of these authors"."""
    longest: float

    def score(self, signs: Signs) -> Floats:
        scores: Floats = expit(signs.terms(self.usual_leads, self.longest) @ self.weights[1:] + self.weights[0])
        return scores

    def accepts(self, signs: Signs) -> Mask:
        accepted: Mask = self.score(signs) > np.interp(np.log(signs.lengths), self.accept[0], self.accept[1])
        return accepted

    def arrays(self) -> Arrays:
        numbers = np.array([self.reject, self.longest, *self.weights])
        return {"verification": numbers, "usual_leads": self.usual_leads, "accept": self.accept}

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        numbers = arrays["verification"]
        return cls(numbers[2:], arrays["usual_leads"], arrays["accept"], *numbers[:2].tolist())

    @classmethod
    def fit(
        cls, signs: Signs, outsider: Mask, right: Mask, sure: Mask, sizes: Integers, poems: int, authors: int
    ) -> Self:
        """Fit to held-out passages of these sizes, from this many poems. `sure` marks a probability of `SURE`.

        With two authors the outsiders are only stand-ins, made of lines by both.
        """
        from sklearn.linear_model import LogisticRegression

        never = np.ones((2, 1))
        if not (right.any() and outsider.any()):
            return cls(np.zeros(2 * signs.values.shape[1] + 4), np.zeros(authors), never, 0, 1)
        leads, own = (signs.values[:, -1] / np.sqrt(signs.lengths))[right], signs.best[right]
        usual = np.bincount(own, leads, authors) + USUAL_LEAD_PRIOR * leads.mean()
        usual /= np.bincount(own, minlength=authors) + USUAL_LEAD_PRIOR
        longest, used = float(np.quantile(signs.lengths, 0.98)), right | outsider
        terms = signs.terms(usual, longest)[used]
        centre, scale = terms.mean(axis=0), np.maximum(terms.std(axis=0), 1e-6)
        model = LogisticRegression(class_weight="balanced", max_iter=500)
        # The passages overlap, so together they weigh as much as the poems that they come from.
        model.fit((terms - centre) / scale, right[used], sample_weight=np.full(len(terms), poems / len(terms)))
        slopes = model.coef_[0] / scale
        weights = np.r_[model.intercept_[0] - slopes @ centre, slopes]
        scores = cls(weights, usual, never, 0, longest).score(signs)

        bands = [outsider & (sizes == size) for size in np.unique(sizes)]
        bands = [band for band in bands if band.sum() >= FEWEST_FOR_A_LENGTH] or [outsider]
        needed = [max(0.5, np.quantile((scores * sure)[band], 1 - OUTSIDERS_ATTRIBUTED)) for band in bands]
        # Long passages are too few to be trusted with a lower bar than short ones.
        bars = np.maximum.accumulate(needed)
        reject = min(0.25, float(np.quantile(scores[~outsider], CANDIDATES_REJECTED)))
        if authors == 2:
            # The bar for short stand-ins would fail a long text merely for being in another edition.
            bars = np.where([sizes[band].min() >= LONG_LINES for band in bands], needed, bars)
            reject = 0  # a text that lies between two authors may as well be by both as by neither
        accept = np.array([[np.log(np.median(signs.lengths[band])) for band in bands], bars])
        return cls(weights, usual, accept, reject, longest)
