"""Estimates a proportion, with its 95% interval, from a stratified sample of units that may hold many items."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from scipy.special import ndtri, stdtrit

from versestore.stylometry.shares import wilson

LEVEL = 0.975
Z = float(ndtri(LEVEL))


@dataclass(frozen=True)
class Count:
    """How much of one reviewed item was right."""

    stratum: str
    unit: int
    right: float
    total: float


@dataclass(frozen=True)
class Estimate:
    accuracy: float
    low: float
    high: float


def estimate(counts: Iterable[Count], available: dict[str, int]) -> Estimate | None:
    """The ratio estimate with Wilson's interval at the effective sample size, or None if nothing was counted.

    `available` is the number of units that each stratum had to draw from.
    """
    strata = _strata(counts, available)
    if not strata or not (size := sum(population * units[:, 1].mean() for population, units in strata)):
        return None
    accuracy = float(sum(population * units[:, 0].mean() for population, units in strata) / size)
    units = np.concatenate([units for _, units in strata])
    unseen = 1 - len(units) / sum(population for population, _ in strata)
    if unseen <= 0:
        return Estimate(accuracy, accuracy, accuracy)
    variance = sum(
        population * (population - len(drawn)) / len(drawn) * np.var(drawn[:, 0] - accuracy * drawn[:, 1], ddof=1)
        for population, drawn in strata
        if len(drawn) > 1
    ) / (size * size)
    items = units[:, 1].sum()
    simple = accuracy * (1 - accuracy) * unseen / items
    # A sample with few errors says little about how they cluster, and mostly too little. So its own design effect is
    # blended with an assumed one, the root of the unit size, which weighs as much as one unit with errors.
    effect = sqrt((units[:, 1] ** 2).sum() / items)
    if simple > 1e-15 and len(units) > 1:
        seen = min(np.count_nonzero(units[:, 0] < units[:, 1]), np.count_nonzero(units[:, 0]))
        effect = (seen * variance / simple + effect) / (seen + 1)
    quantile = float(stdtrit(max(len(units) - len(strata), 1), LEVEL))
    return Estimate(accuracy, *wilson(accuracy, items / effect / unseen, quantile))


def _strata(counts: Iterable[Count], available: dict[str, int]) -> list[tuple[int, np.ndarray]]:
    """Each stratum's size and its units' sums. A review left unfinished may leave strata too thin, which are joined."""
    sums: dict[str, dict[int, tuple[float, float]]] = {name: {} for name in available}
    for count in counts:
        right, total = sums[count.stratum].get(count.unit, (0.0, 0.0))
        sums[count.stratum][count.unit] = right + count.right, total + count.total
    strata: list[tuple[int, list[tuple[float, float]]]] = []
    for name in sorted(available, key=lambda name: len(sums[name])):
        population, units = strata.pop() if strata and len(strata[-1][1]) < 2 else (0, [])
        strata.append((population + available[name], [*units, *sums[name].values()]))
    return [(population, np.array(units)) for population, units in strata if units]


def size_for_margin(margin: float, expected: float, design_effect: float, population: int) -> int:
    """How many items give a 95% interval of about ± `margin`, if the accuracy is as expected."""
    size = design_effect * Z * Z * max(expected * (1 - expected), margin) / (margin * margin)
    return ceil(size / (1 + (size - 1) / population))
