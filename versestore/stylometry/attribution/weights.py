"""Every fitted number of the method. The scripts in training/ write them into weights.json."""

from collections.abc import Mapping
from functools import cache
from math import prod
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np

from versestore.stylometry.features.arrays import Floats

PATH = Path(__file__).with_name("weights.json")
# On ENFSI's scale, less is weak evidence.
LOWEST_BAR = 1.0

Measures = dict[str, Floats]
"""Named figures, each of them texts by candidates, or an array that broadcasts to that."""
Terms = dict[str, float]
"""A weight for each measure, or for a product of measures such as `z * length`."""


class Softmax(msgspec.Struct, frozen=True):
    """Turns the sum of some terms into a probability for each candidate."""

    terms: Terms
    power: float = 0
    """The sum is multiplied by this power of the text's length, as a share of `longest`."""
    longest: float = 1
    doubt: float = 0
    """The probability that is spread over all candidates, since no test can justify certainty."""


class Adjustment(NamedTuple):
    """Some populations stand for a language's strangers better than others, so each has its own calibration."""

    scale: float
    shift: float
    """The evidence is multiplied by the one, and then has the other added."""
    bar: float


class Weights(msgspec.Struct, frozen=True):
    families: dict[str, tuple[float, float]]
    """Each family's share of the kernel, and its weight in a profile."""
    choice: dict[str, Softmax]
    """For all views together, and for each alone."""
    mixes: dict[str, Terms]
    """How scores add up to `style`, from the views that are not the printer's, and to `print`, from the one that is."""
    evidence: Terms
    floor: Terms
    ceiling: Terms
    """The three sums in the likelihood ratio."""
    first_bar: float
    """The log10 likelihood ratio that "attributed" needs with one candidate."""
    bar_growth: float
    """How much more it needs for each tenfold rise in their number."""
    against: float
    """The log10 likelihood ratio below which a candidate is ruled out."""
    unlike: Terms
    """Distances that are rare within one edition or genre. An aspect's is beyond the nearest candidate's."""
    populations: dict[str, Adjustment] = {}

    def adjusted(self, population: str) -> Self:
        """For one population, as `population_key` names it."""
        scale, shift, bar = self.populations.get(population, Adjustment(1, 0, self.first_bar))
        evidence = {name: scale * weight + shift * (name == "1") for name, weight in self.evidence.items()}
        return msgspec.structs.replace(self, evidence=evidence, first_bar=bar, populations={})

    def bar(self, candidates: int) -> float:
        return max(self.first_bar, LOWEST_BAR) + self.bar_growth * bar_steps(candidates)


def bar_steps(candidates: int) -> float:
    """Candidates beyond three add no false verdicts in the trials: they join the cohort, and make a guess less sure."""
    return float(np.log10(min(candidates, 3)))


def population_key(lang: str, kind: str) -> str:
    return lang if kind == "verse" else f"{lang}-{kind}"


@cache
def shipped_weights() -> Weights:
    return msgspec.json.decode(PATH.read_bytes(), type=Weights)


def term(name: str, measures: Mapping[str, Floats]) -> Floats:
    """What is not measured, such as the versification of prose, counts as 0."""
    return np.asarray(prod(measures.get(factor, 0) for factor in name.split(" * ")))


def total(terms: Terms, measures: Mapping[str, Floats]) -> Floats:
    return sum((weight * term(name, measures) for name, weight in terms.items()), np.zeros(()))
