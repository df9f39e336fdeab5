"""Fits each family's share of the kernel and its weight in a profile, on mock cases with many candidates.

    python training/emphases.py STORE...

The stores are those of population.py. Run verdicts.py afterwards.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from hands import Library, read_library
from scipy import linalg
from scipy.optimize import minimize
from scipy.special import log_softmax
from trials import Draw, draws, save_weights

from versestore.stylometry.attribution.matrices import grouped_product, window_shares
from versestore.stylometry.attribution.profiles import damped
from versestore.stylometry.attribution.ridge import INTERCEPT
from versestore.stylometry.attribution.scores import PENALTY, RidgeLearner, weighted
from versestore.stylometry.attribution.weights import shipped_weights

MOST_WINDOWS_LONG = 3
# Pulls the log of each weight towards the mean of its kind.
PULL = 0.0005


class Kernels(NamedTuple):
    families: list[str]
    known: np.ndarray
    """Families by windows by windows."""
    disputed: np.ndarray
    """Families by texts by windows."""
    profiles: np.ndarray
    """Texts by candidates by families."""
    targets: np.ndarray
    roots: np.ndarray
    author: np.ndarray


def kernels_of(draw: Draw) -> Kernels:
    columns, learner = draw.columns, RidgeLearner(draw.known, draw.folds, draw.columns)
    scorer = learner.scorer(np.zeros(len(draw.known), bool))
    shares = window_shares(draw.texts.counts, scorer.window)
    tested = np.flatnonzero((draw.texts.author >= 0) & (shares > 1 / MOST_WINDOWS_LONG))
    counts = draw.texts.counts[tested]
    rows, known, disputed = weighted(counts, scorer.idf, columns.block, scorer.window).tocsc(), [], []
    for number, emphasis in enumerate(columns.emphases):
        own = np.flatnonzero((columns.family == number) & ~columns.rest)
        block, scale = learner.rows[own], np.float32(1 + emphasis.has_marks)
        known.append((block.T @ block).toarray() / scale)
        disputed.append((rows[:, own] @ block).toarray() / scale)
    profiles = grouped_product(damped(counts, scorer.window), columns.family, len(known), scorer.profiles.weights)
    return Kernels(
        *(list(columns.families), np.array(known), np.array(disputed)),
        profiles / [emphasis.profile for emphasis in columns.emphases],
        *(learner.targets - 1 / draw.known.authors, np.sqrt(shares[tested])[:, None], draw.texts.author[tested]),
    )


def fit(cases: list[Kernels]) -> dict[str, tuple[float, float]]:
    """Maximises the likelihood of the true authors under a softmax of the joint ridge plus the profiles."""
    names = sorted({name for case in cases for name in case.families})

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        scale, (ridge, profile) = np.exp(values[0]), np.exp(values[1:]).reshape(2, -1)
        total, slopes = 0.0, np.zeros((2, len(names)))
        by_scale = 0.0
        for case in cases:
            own = np.array([names.index(name) for name in case.families])
            shares = (ridge[own] / ridge[own].sum()).astype(np.float32)
            gram, cross = (
                np.tensordot(shares, case.known, 1) + INTERCEPT,
                np.tensordot(shares, case.disputed, 1) + INTERCEPT,
            )
            factor = linalg.cho_factor(gram + PENALTY * np.eye(len(gram), dtype=np.float32))
            dual = linalg.cho_solve(factor, case.targets).astype(np.float32)
            joint = scale * cross @ dual / case.roots
            logs = log_softmax(joint + case.profiles @ profile[own], axis=1)
            errors = (np.exp(logs) - np.eye(logs.shape[1])[case.author]) / len(logs)
            total -= logs[np.arange(len(logs)), case.author].mean()
            scaled = (scale * errors / case.roots).astype(np.float32)
            back = linalg.cho_solve(factor, cross.T @ scaled)
            by_share = np.tensordot(case.disputed, scaled @ dual.T) - np.tensordot(case.known, back @ dual.T)
            slopes[0, own] += shares * (by_share - shares @ by_share)
            slopes[1, own] += profile[own] * np.tensordot(errors, case.profiles)
            by_scale += (errors * joint).sum()
        apart = values[1:].reshape(2, -1) - values[1:].reshape(2, -1).mean(axis=1, keepdims=True)
        slope = np.r_[by_scale / len(cases), (slopes / len(cases) + 2 * PULL * apart).ravel()]
        return total / len(cases) + PULL * (apart**2).sum(), slope

    start = np.r_[np.log(10), np.zeros(len(names)), np.full(len(names), np.log(0.1))]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 50})
    print(f"Log loss: {found.fun:.3f}")
    ridge, profile = np.exp(found.x[1:]).reshape(2, -1)
    return {
        name: (round(float(100 * ridge[n] / ridge.sum()), 2), round(float(profile[n]), 3))
        for n, name in enumerate(names)
    }


def main(libraries: Iterable[Library], cases: int) -> None:
    found = [kernels_of(draw) for library in libraries for draw in draws(library, cases, 1, {8: 1})]
    save_weights(msgspec.structs.replace(shipped_weights(), families=fit([own for own in found if len(own.author)])))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stores", nargs="+", type=Path)
    parser.add_argument("--cases", type=int, default=10, help="how many to draw from each store")
    options = parser.parse_args()
    main(map(read_library, options.stores), options.cases)
