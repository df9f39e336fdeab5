"""Step 3: measures become a probability among the candidates, and a likelihood ratio against a stranger."""

import numpy as np
from scipy.special import log_expit, log_softmax, softmax

from versestore.stylometry.attribution.weights import Measures, Softmax, Terms, Weights, total
from versestore.stylometry.features.arrays import Floats, Integers, Mask

MOST_LOG10_LR = 4
# The verbal scale of ENFSI's Guideline for Evaluative Reporting in Forensic Science (2015), by where each step begins.
STRENGTHS = {np.log10(2): "weak", 1: "moderate", 2: "moderately strong", 3: "strong"}
PRIOR_STRENGTH = 0.5


def sharpness(choice: Softmax, lengths: Floats) -> Floats:
    factors: Floats = np.clip(lengths / choice.longest, 1e-6, 1) ** choice.power
    return factors


def probabilities(choice: Softmax, measures: Measures, lengths: Floats, present: Mask) -> Floats:
    """Texts by candidates. `present` is false where the candidate was left out of training."""
    logits = total(choice.terms, measures) * sharpness(choice, lengths)[:, None]
    sharp = softmax(np.where(present, logits, -np.inf), axis=1)
    found: Floats = (1 - choice.doubt) * sharp + choice.doubt * present / present.sum(axis=-1, keepdims=True)
    return found


def fit_temperature(terms: Terms, measures: Measures, lengths: Floats, author: Integers, poems: int) -> Softmax:
    """For features or a classifier of the user's choice: scale the terms to passages held out of this many poems."""
    from scipy.optimize import minimize

    if not len(author):
        return Softmax({name: 1e-4 * weight for name, weight in terms.items()})
    scores = total(terms, measures)
    spread = max(float((scores - scores.mean(axis=1, keepdims=True)).std()), 1e-9)
    middle, longest = float(np.median(lengths)), float(np.quantile(lengths, 0.98))
    relative, shares = np.minimum(lengths, longest)[:, None] / middle, 1 / np.bincount(author)[author]

    def loss(values: Floats) -> float:
        logs = log_softmax(values[0] * scores / spread * relative ** values[1], axis=1)[np.arange(len(author)), author]
        # Passages of several lengths repeat the same lines, so the poems measure how much evidence there is.
        return float(PRIOR_STRENGTH / poems * (values**2 @ [0.1, 10]) - np.average(logs, weights=shares))

    scale, power = minimize(loss, [1, 0], bounds=[(1e-4, None), (-0.5, 1)]).x.tolist()
    scale *= (longest / middle) ** power / spread
    return Softmax({name: scale * weight for name, weight in terms.items()}, power, longest, 1 / (poems + 2))


def log_ratio(evidence: Floats, floor: Floats, ceiling: Floats) -> Floats:
    """The natural log of (e^x + f) / (1 + c e^x), where f and c are the logistic function of `floor` and `ceiling`.

    The ratio never falls below f, which rises where another genre could hide the true author. It never passes 1 / c,
    which falls where a shared edition or form could flatter a stranger.
    """
    ratio: Floats = np.logaddexp(evidence, log_expit(floor)) - np.logaddexp(0, evidence + log_expit(ceiling))
    return ratio


def log10_ratios(weights: Weights, measures: Measures) -> Floats:
    """Isolation discounts a likeness, as far as to no evidence. It never speaks against a candidate."""
    plain = {name: values for name, values in measures.items() if not name.endswith(" isolation")}
    discounted, undiscounted = (
        log_ratio(*(total(terms, given) for terms in (weights.evidence, weights.floor, weights.ceiling)))
        for given in (measures, plain)
    )
    logs = np.maximum(discounted, np.minimum(undiscounted, 0))
    ratios: Floats = np.clip(logs / np.log(10), -MOST_LOG10_LR, MOST_LOG10_LR)
    return ratios


def strength(log10_lr: float) -> str:
    words = [name for least, name in STRENGTHS.items() if abs(log10_lr) >= least]
    return f"{words[-1]} evidence {'for' if log10_lr > 0 else 'against'}" if words else "no evidence either way"


def cllr(own: Floats, strangers: Floats) -> float:
    """The cost of some log10 likelihood ratios (Brümmer and du Preez 2006): 0 is perfect, and 1 is useless."""
    return float(np.log2(1 + 10.0**-own).mean() + np.log2(1 + 10.0**strangers).mean()) / 2
