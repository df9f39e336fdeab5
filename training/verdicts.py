"""Fits the choice, the likelihood ratio and the bars of attribution on mock cases, and writes weights.json.

    python training/verdicts.py STORE...

The stores are those of population.py. Run emphases.py first.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from hands import read_library
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression
from trials import Case, draws, save_weights, tried

from versestore.stylometry.attribution.calibration import log10_ratios, log_ratio, probabilities
from versestore.stylometry.attribution.habits import ASPECTS
from versestore.stylometry.attribution.judge import REJECTED, STRANGERS, SURE
from versestore.stylometry.attribution.matrices import ALL_VIEWS
from versestore.stylometry.attribution.scores import KINDS
from versestore.stylometry.attribution.weights import (
    LOWEST_BAR,
    Adjustment,
    Measures,
    Softmax,
    Terms,
    Weights,
    bar_steps,
    population_key,
    shipped_weights,
    term,
)
from versestore.stylometry.features.families import PUNCTUATION, VIEWS

GAPS, ISOLATIONS = ([f"{aspect} {kind}" for aspect in ASPECTS] for kind in ("gap", "isolation"))
SCORES = [f"{mix} {name}" for mix in ("style", "print") for name in ("z", "level", "neighbours", "trend")]
EVIDENCE = [
    "1",
    *SCORES,
    "length",
    "style z * length",
    "print z * print level",
    "punctuation gap",
    *ISOLATIONS,
]
FLOOR = ["1", "one work", *GAPS]
CEILING = ["1", *ISOLATIONS]
# The share of all weight that pairs from different corpora get, among the authors' own texts and strangers' alike.
# So another edition or genre is in itself no evidence.
CROSSED_SHARE = 0.25
# The share of strangers that may pass where no impostor was taken away, since such trials are the easy ones.
STRANGERS_AMONG_PEERS = STRANGERS / 4
ISOLATION_STEPS = (0.95, 0.99)
LONGEST = 6
FEWEST_CASES = 60
PULL = 2e-5


def pooled(measures: list[Measures], cases: list[Case], names: list[str]) -> np.ndarray:
    """A row for each pair of a text and a candidate."""
    return np.vstack(
        [
            np.column_stack([np.broadcast_to(term(name, own), case.crossed.shape).ravel() for name in names])
            for own, case in zip(measures, cases, strict=True)
        ]
    )


def pairs(cases: list[Case]) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, whether the candidate is the author, and its weight. Cases with many candidates count no more."""
    own = np.concatenate([(case.author[:, None] == np.arange(case.crossed.shape[1])).ravel() for case in cases])
    crossed = np.concatenate([case.crossed.ravel() for case in cases])
    weights = np.concatenate([np.full(case.crossed.size, 1 / case.crossed.shape[1]) for case in cases])
    cell = 2 * own + crossed
    return own, weights / np.bincount(cell, weights)[cell] * np.where(crossed, CROSSED_SHARE, 1 - CROSSED_SHARE) / 2


def given_isolation(own: np.ndarray, weights: np.ndarray, isolations: np.ndarray) -> np.ndarray:
    """Weights under which authors and strangers are isolated equally often, so that a shared edition is no evidence."""
    steps = [np.searchsorted(np.quantile(aspect[own], ISOLATION_STEPS), aspect) for aspect in isolations.T]
    step = np.max(steps, axis=0)
    totals = np.bincount(2 * step + own, weights, 2 * len(ISOLATION_STEPS) + 2).reshape(-1, 2)
    return weights * totals.mean(axis=1)[step] / totals[step, own.astype(int)]


def rounded(names: Iterable[str], values: np.ndarray) -> Terms:
    return {name: float(f"{value:.4g}") for name, value in zip(names, values, strict=True)}


def fit_mix(cases: list[Case], views: list[str]) -> Terms:
    """By logistic regression on where each score lies between strangers' and the candidate's own."""
    names, measures = [f"{kind} {view}" for kind in KINDS[1:] for view in views], []
    for case in cases:
        middle = (case.cohort.usual + case.cohort.means.diagonal().T) / 2
        leads = (case.rates - middle) * np.sqrt(case.windows.clip(max=LONGEST))[:, None, None]
        measures.append(dict(zip(case.channels, np.moveaxis(leads, 2, 0), strict=True)))
    table = pooled(measures, cases, names)
    return rounded(
        names, LogisticRegression(C=np.inf).fit(table / table.std(axis=0), *pairs(cases)).coef_[0] / table.std(axis=0)
    )


def fit_ratio(measures: list[Measures], cases: list[Case], names: tuple[list[str], ...]) -> list[Terms]:
    """Minimises Cllr."""
    (own, weights), tables = pairs(cases), [pooled(measures, cases, some) for some in names]
    weights = given_isolation(own, weights, pooled(measures, cases, ISOLATIONS))
    scales = [np.sqrt(weights @ table**2) + 1e-9 for table in tables]
    tables = [table / scale for table, scale in zip(tables, scales, strict=True)]
    cuts, sign = np.cumsum(list(map(len, names)))[:-1], np.where(own, 1, -1)

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        evidence, floor, ceiling = (table @ some for table, some in zip(tables, np.split(values, cuts), strict=True))
        ratio = log_ratio(evidence, floor, ceiling)
        errors = -sign * weights * expit(-sign * ratio)
        above, capped = expit(evidence + np.logaddexp(0, -floor)), expit(evidence - np.logaddexp(0, -ceiling))
        slopes = above - capped, (1 - above) * expit(-floor), -capped * expit(-ceiling)
        slope = np.concatenate([(errors * some) @ table for some, table in zip(slopes, tables, strict=True)])
        return weights @ np.logaddexp(0, -sign * ratio) + PULL * values @ values, slope + 2 * PULL * values

    start = np.concatenate([[{"1": -2, "style z": 3}.get(name, 0) for name in some] for some in names]).astype(float)
    # Isolation can only lower a ratio, and a gap only raise its floor.
    limits = [
        {**dict.fromkeys(ISOLATIONS, (None, 0))},
        dict.fromkeys(GAPS, (0, None)),
        dict.fromkeys(ISOLATIONS, (0, None)),
    ]
    bounds = [limit.get(name, (None, None)) for limit, some in zip(limits, names, strict=True) for name in some]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 400})
    print(f"Cllr: {found.fun / np.log(2):.4f}")
    return [
        rounded(some, values / scale)
        for some, values, scale in zip(names, np.split(found.x, cuts), scales, strict=True)
    ]


def fit_adjustment(weights: Weights, measures: list[Measures], cases: list[Case]) -> Adjustment:
    """Minimises Cllr on one population's cases. With few of them, it stays near no change."""
    own, shares = pairs(cases)
    shares = given_isolation(own, shares, pooled(measures, cases, ISOLATIONS))
    evidence, floor, ceiling = (
        pooled(measures, cases, list(terms)) @ list(terms.values())
        for terms in (weights.evidence, weights.floor, weights.ceiling)
    )

    def loss(values: np.ndarray) -> float:
        ratio = log_ratio((1 + values[0]) * evidence + values[1], floor, ceiling)
        return shares @ np.logaddexp(0, np.where(own, -ratio, ratio)) / shares.sum() + values @ values / len(cases) / 4

    steeper, shift = minimize(loss, [0, 0]).x.tolist()
    return Adjustment(round(1 + steeper, 3), round(shift, 3), 0)


def fit_choice(measures: list[Measures], cases: list[Case], names: list[str]) -> Softmax:
    """A conditional logit on the candidates' own texts."""
    tables = []
    for own, case in zip(measures, cases, strict=True):
        if case.crossed.shape[1] > 1 and (tested := case.author >= 0).any():
            table = pooled([own], [case], names).reshape(*case.crossed.shape, -1)[tested]
            length = np.log(np.minimum(case.windows[tested] / LONGEST, 1))[:, None]
            tables.append(
                (table - table.mean(axis=1, keepdims=True), length, np.eye(table.shape[1])[case.author[tested]])
            )
    scale, texts = (
        np.sqrt(np.mean([(table**2).mean(axis=(0, 1)) for table, *_ in tables], axis=0)) + 1e-9,
        sum(len(own[1]) for own in tables),
    )

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope, doubt = 0.0, np.zeros(len(values)), expit(values[1])
        for table, length, truth in tables:
            sharp = np.exp(values[0] * length)
            logits = table @ (values[2:] / scale) * sharp
            chances, even = np.exp(log_softmax(logits, axis=1)), 1 / truth.shape[1]
            right = (chances * truth).sum(axis=1, keepdims=True)
            blended = (1 - doubt) * right + doubt * even
            errors = (chances - truth) * (1 - doubt) * right / blended
            total -= np.log(blended).sum()
            by_doubt = ((right - even) / blended).sum() * doubt * (1 - doubt)
            slope += np.r_[(errors * logits * length).sum(), by_doubt, np.tensordot(errors * sharp, table) / scale]
        return total / texts + 10 * PULL * values[2:] @ values[2:], slope / texts + np.r_[0, 0, 20 * PULL * values[2:]]

    bounds = [(-0.5, 1), (-6, 0), *((0, None) if name.startswith(KINDS) else (None, None) for name in names)]
    found = minimize(loss, np.r_[0, -4, np.full(len(names), 0.1)], jac=True, method="L-BFGS-B", bounds=bounds)
    print(f"Log loss of the choice: {found.fun:.4f}")
    return Softmax(
        rounded(names, found.x[2:] / scale), round(float(found.x[0]), 3), LONGEST, round(float(expit(found.x[1])), 4)
    )


def choice_terms(view: str) -> list[str]:
    if view != ALL_VIEWS:
        return [*(f"{kind} {view}" for kind in KINDS), "scarcity"]
    scores = [f"{kind} {view}" for view in VIEWS for kind in KINDS]
    marks = [f"editions * {kind} {PUNCTUATION}" for kind in KINDS]
    return [*scores, *marks, "scarcity", *GAPS, *(f"{gap} * {gap}" for gap in GAPS), "style neighbours", "style trend"]


def outcomes(weights: Weights, measures: Measures, case: Case) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each text: the best guess; its ratio, or a low one if the guess is unsure; and the author's ratio."""
    ratios, texts = log10_ratios(weights.adjusted(case.library), measures), np.arange(len(case.author))
    chances = probabilities(weights.choice[ALL_VIEWS], measures, case.windows, np.ones(ratios.shape, bool))
    best = chances.argmax(axis=1)
    return best, np.where(chances.max(axis=1) >= SURE, ratios[texts, best], -9), ratios[texts, case.author]


def fit_bars(weights: Weights, measures: list[Measures], cases: list[Case]) -> tuple[float, dict[str, float], float]:
    """The bar for one candidate, that of each population, and its growth for ten times as many candidates.

    They are set on the hard strangers: those from the corpus of the candidate whom they are likest.
    """
    tables, by_size = [], defaultdict(list)
    for own, case in zip(measures, cases, strict=True):
        best, ratios, _ = outcomes(weights, own, case)
        hard = (case.author < 0) & ~case.crossed[np.arange(len(best)), best]
        tables.append(np.c_[ratios, log10_ratios(weights.adjusted(case.library), own)][hard])
        by_size[case.crossed.shape[1]].append(tables[-1])
    # Each candidate is another chance for a stranger. This compares the best candidate with any one, on the same texts.
    stacks, sizes = [np.vstack(some) for some in by_size.values()], np.log10(list(by_size))
    rises = [np.quantile(stack[:, 0], 1 - STRANGERS) - np.quantile(stack[:, 1:], 1 - STRANGERS) for stack in stacks]
    shares = sizes * list(map(len, stacks))
    growth = round(float(shares @ rises / (shares @ sizes)), 2)
    margins = np.concatenate([table[:, 0] - growth * bar_steps(table.shape[1] - 1) for table in tables])
    library = np.repeat([case.library for case in cases], list(map(len, tables)))
    whole = np.repeat([case.impostors == "all" for case in cases], list(map(len, tables)))

    def bar(chosen: np.ndarray) -> float:
        overall = np.quantile(margins[chosen], 1 - STRANGERS)
        return round(float(max(overall, np.quantile(margins[chosen & whole], 1 - STRANGERS_AMONG_PEERS))), 2)

    return bar(library != ""), {name: bar(library == name) for name in set(library)}, growth


def fit(cases: list[Case]) -> Weights:
    mixes = {
        "style": fit_mix(cases, [view for view in VIEWS if view != PUNCTUATION]),
        "print": fit_mix(cases, [PUNCTUATION]),
    }
    measures = [case.measures(mixes) for case in cases]
    choice = {view: fit_choice(measures, cases, choice_terms(view)) for view in (ALL_VIEWS, *VIEWS)}
    ratio = fit_ratio(measures, cases, (EVIDENCE, FLOOR, CEILING))
    weights = Weights(shipped_weights().families, choice, mixes, *ratio, 0, 0, 0, {})
    for name in sorted({case.library for case in cases}):
        some = [number for number, case in enumerate(cases) if case.library == name]
        weights.populations[name] = fit_adjustment(weights, [measures[n] for n in some], [cases[n] for n in some])
    found = [outcomes(weights, own, case) for own, case in zip(measures, cases, strict=True)]
    bar, bars, growth = fit_bars(weights, measures, cases)
    populations = {name: own._replace(bar=bars[name]) for name, own in weights.populations.items()}
    own_ratios = np.concatenate([ratios[case.author >= 0] for case, (*_, ratios) in zip(cases, found, strict=True)])
    alike = pairs(cases)[0] & ~np.concatenate([case.crossed.ravel() for case in cases])
    unlike = rounded(GAPS, np.quantile(pooled(measures, cases, GAPS)[alike], 0.95, axis=0))
    beyond = [{gap: own[gap] - own[gap].min(axis=1, keepdims=True) for gap in GAPS} for own in measures]
    same = ~np.concatenate([case.crossed.ravel() for case in cases])
    unlike |= rounded(ASPECTS, np.quantile(pooled(beyond, cases, GAPS)[same], 0.99, axis=0))
    against = min(np.quantile(own_ratios, REJECTED), -LOWEST_BAR)
    return Weights(
        *(weights.families, choice, mixes, *ratio),
        *(bar, growth, round(float(against), 2), unlike, populations),
    )


def report(weights: Weights, cases: list[Case]) -> None:
    """On the cases that were fitted to, so the rates are no scores."""
    groups: dict[str, list[np.ndarray]] = {}
    for case in cases:
        best, ratios, own = outcomes(weights, case.measures(weights.mixes), case)
        crossed = case.crossed[np.arange(len(best)), np.where(case.author < 0, best, case.author)]
        bar = weights.adjusted(case.library).bar(case.crossed.shape[1])
        rows = np.c_[case.author >= 0, best == case.author, ratios >= bar, own]
        for name, some in {
            case.library: ~crossed,
            f"impostors: {case.impostors}": ~crossed,
            "across corpora": crossed,
            f"candidates: {case.crossed.shape[1]:2}": ~crossed,
            "long": case.windows > 10,
        }.items():
            groups.setdefault(name, []).append(rows[some])
    print(f"{'':24}  own  guess  found  ruled out  strangers attributed")
    for name, some in sorted(groups.items()):
        is_own, right, passed, ratio = np.vstack(some).T
        own = is_own > 0
        rates = (
            right[own].mean(),
            (right * passed)[own].mean(),
            (ratio[own] < weights.against).mean(),
            passed[~own].mean(),
        )
        print(f"{name:24}{own.sum():5}", *(f"{rate:6.3f}" for rate in rates))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stores", nargs="+", type=Path)
    options = parser.parse_args()
    drawn = [
        tried(draw, population_key(library.lang, library.kind))
        for library in map(read_library, options.stores)
        for draw in draws(library, max(len(library.names) // 2, FEWEST_CASES), 2)
    ]
    usable = [case for case in drawn if case.cohort.tested]
    save_weights(fitted := fit(usable))
    report(fitted, usable)
