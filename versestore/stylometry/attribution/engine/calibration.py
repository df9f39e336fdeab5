"""Turns scores into probabilities that hold for texts of each length."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax, softmax

from versestore.stylometry.attribution.engine.data import Arrays
from versestore.stylometry.features.arrays import Floats, Integers, Mask

# Keeps the best guess defined where no score is worth anything.
LEAST_WEIGHT = 1e-4
PRIOR_STRENGTH = 0.5
# Held-out poems of the same book favour scores that follow its subject, so the usual mix always has a say.
LEANING = 2


@dataclass(frozen=True)
class Calibration:
    """A softmax over a mix of scores, sharpened by a power of the text's length."""

    mix: Floats
    power: float
    longest: float
    """No text counts as longer than those that were tested."""
    doubt: float
    """The probability that is spread over all authors, since a few test poems cannot justify certainty."""

    def sharpness(self, lengths: Floats) -> Floats:
        sharpness: Floats = np.clip(lengths / self.longest, 1e-6, 1) ** self.power
        return sharpness

    def logits(self, scores: Floats, lengths: Floats) -> Floats:
        logits: Floats = (scores @ self.mix) * self.sharpness(lengths)[:, None]
        return logits

    def probabilities(self, scores: Floats, lengths: Floats, present: Mask) -> Floats:
        sharp = softmax(np.where(present, self.logits(scores, lengths), -np.inf), axis=1)
        result: Floats = (1 - self.doubt) * sharp + self.doubt * present / present.sum(axis=1, keepdims=True)
        return result

    def arrays(self, name: str) -> Arrays:
        return {f"calibration.{name}": np.array([self.power, self.longest, self.doubt, *self.mix])}

    @classmethod
    def restore(cls, arrays: Arrays, name: str) -> Self:
        values = arrays[f"calibration.{name}"]
        return cls(values[3:], *values[:3].tolist())

    @classmethod
    def fit(cls, scores: Floats, lengths: Floats, author: Integers, usual: Floats, poems: int) -> Self:
        """Fit to the scores of held-out passages, which come from this many poems. The mix leans to `usual`."""
        from scipy.linalg import block_diag
        from scipy.optimize import minimize

        if not len(author):
            return cls(usual * LEAST_WEIGHT, 0, 1, 0)
        mix, panel = np.zeros(len(usual)), np.flatnonzero(usual)
        centred = scores[:, :, panel].astype(np.float64)
        centred -= centred.mean(axis=1, keepdims=True)
        scales = np.maximum(centred.std(axis=(0, 1)), 1e-9)
        centred /= scales
        middle, longest = float(np.median(lengths)), float(np.quantile(lengths, 0.98))
        log_lengths = np.log(np.minimum(lengths, longest) / middle)
        weights = 1 / np.bincount(author)[author]
        weights /= weights.sum()
        truth = np.eye(scores.shape[1])[author]
        # Passages of several lengths repeat the same lines, so the poems measure how much evidence there is.
        pull = PRIOR_STRENGTH / poems
        start = usual[panel] * scales / np.linalg.norm(usual[panel] * scales)
        unusual = np.eye(len(panel)) - np.outer(start, start)
        penalty = block_diag(10 * pull, 0.1 * pull * np.eye(len(panel)) + (LEANING + 10 * pull) * unusual)

        def loss(values: Floats) -> tuple[float, Floats]:
            sharpness = np.exp(values[0] * log_lengths)[:, None]
            logits = centred @ values[1:] * sharpness
            logs = log_softmax(logits, axis=1)
            errors = (np.exp(logs) - truth) * weights[:, None]
            slopes = np.r_[(errors * logits).sum(axis=1) @ log_lengths, np.tensordot(errors * sharpness, centred)]
            prior = penalty @ values
            return float(prior @ values - (logs * truth).sum(axis=1) @ weights), slopes + 2 * prior

        bounds = [(-0.5, 1.0)] + [(LEAST_WEIGHT * weight, None) for weight in start]
        power, *found = minimize(loss, np.r_[0, start], jac=True, bounds=bounds).x
        mix[panel] = found / scales * (longest / middle) ** power
        return cls(mix, float(power), longest, 1 / (poems + 2))
