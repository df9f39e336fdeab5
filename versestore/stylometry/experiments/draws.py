"""The random draws of authors, samples and folds. Each iteration has its own stream, so cores make no difference."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from versestore.runtime.errors import VersestoreError
from versestore.stylometry import folds
from versestore.stylometry.features.arrays import Integers

MOST_ITERATIONS = 10_000
# Leaving one out takes a fit for each drawn sample, and a fit's time grows with the square of their number.
MOST_DRAWN = 2_000


class Draw(NamedTuple):
    authors: Integers
    rows: list[Integers]
    """For each selection, the drawn rows of each author in turn."""
    random: np.random.Generator
    """The rest of the iteration's stream."""


@dataclass(frozen=True)
class Draws:
    """How many random draws an experiment makes, and how large they are."""

    authors: int = 5
    samples: int = 10
    """For each author."""
    iterations: int = 30
    seed: int = 0

    def __post_init__(self) -> None:
        if self.authors < 2 or self.samples < 2 or self.seed < 0 or not 1 <= self.iterations <= MOST_ITERATIONS:
            raise VersestoreError(
                f"Draws need at least 2 authors, at least 2 samples, 1 to {MOST_ITERATIONS:,} iterations, "
                "and a seed of 0 or more."
            )

    @property
    def labels(self) -> Integers:
        """The place of each drawn sample's author in its draw."""
        return np.repeat(np.arange(self.authors), self.samples)

    def draw(self, iteration: int, selections: list[list[Integers]]) -> Draw:
        """Draw from selections that each list every author's rows."""
        random = np.random.default_rng([self.seed, iteration])
        authors = np.sort(random.choice(len(selections[0]), self.authors, replace=False))
        rows = [
            np.concatenate([random.choice(selection[author], self.samples, replace=False) for author in authors])
            for selection in selections
        ]
        return Draw(authors, rows, random)

    def balanced_folds(self, random: np.random.Generator) -> Integers:
        """For each drawn sample, the ones to train on: all but itself and one of each other author's."""
        dropped = folds.leave_one_out(self.authors, self.samples, random)
        return np.array([np.delete(np.arange(len(dropped)), left_out) for left_out in dropped])
