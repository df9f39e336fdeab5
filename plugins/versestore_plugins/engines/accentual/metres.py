"""The metres, as probabilities of the rhythms that their lines take."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.accentual.prosody import Family, Mode, Prosody

_ALCAIC = ("01010100101", "010101010", "1001001010")
_ASCLEPIADIC = ("101001100101", "1010010", "10100101")
_SAPPHIC = ("10101001010", "10100101010", "10010101010", "10010")


def families(prosody: Prosody) -> list[Family]:
    def rate(departure: str) -> float:
        return prosody.departures.get(departure, 0.0)

    def iambs(name: str, looseness: float, rhythms: int) -> Family:
        first, inner, extra = rate("first inversion"), rate("inversion"), rate("extra") * looseness
        openings = {"01": 1, "1001>0101": first, "101001>010101": first * inner, "001": extra}
        openings["1"] = rate("headless") * max(looseness, 0.3)
        steps = {"01": 1, "1001>0101": inner * max(looseness, 1) ** 0.5, "001": extra + rate("caesura")}
        steps["0011>0101"] = rate("double iamb")
        return Family(name, "I{}", openings, steps, binary | {"10>01": rate("last inversion")}, rhythms)

    def triple(name: str, opening: str) -> Family:
        # A short first foot is no change of metre in anapaests.
        openings = {opening: 1, "01": 0.1} if opening == "001" else {opening: 1}
        return Family(name, name + "{}", openings, {"001": 1, "01": rate("missing")}, ternary, 8)

    binary = dict(zip(("", "0", "00"), prosody.endings, strict=True))
    ternary = {"": 0.45, "0": 0.45, "00": 0.1}
    mixed = {"": 0.5, "0": 0.47, "00": 0.03}
    first_halves = {"".join(feet): 1.0 for feet in product(("100", "10"), repeat=2)}
    four_feet = {left + right: 1.0 for left, right in product(first_halves, repeat=2)}
    # Two half-lines of three iambs, the first with a feminine ending, as in the Nibelungen stanza.
    half = {"010101": 1, "100101": rate("first inversion")}
    halves = {f"{left}0{right}>0101010010101": half[left] * half[right] for left, right in product(half, repeat=2)}
    found = [
        iambs("strict I", 0.1, 30),
        iambs("I", 1, 30),
        iambs("loose I", 4, 40),
        Family("long I", "I{}", halves, {}, binary, 8),
        Family("T", "T{}", {"1": 1}, {"01": 1, "001": rate("extra"), "1": rate("caesura") + 0.0005}, binary, 10),
        triple("D", "1"),
        triple("A", "01"),
        triple("An", "001"),
        Family("hexameter", "hexameter", four_feet, {}, {"10010": 1, "1010": 0.03}, 32),
        Family("pentameter", "pentameter", first_halves, {}, {"11001001": 1}, 4),
        Family("ode", "F", dict.fromkeys(_ALCAIC + _ASCLEPIADIC + _SAPPHIC, 1), {}, {"": 1}, 4),
        Family("falling", "F", {"1": 1, "01": 0.03}, {"01": 1, "001": 0.8, "1": 0.03}, mixed, 40),
        Family("rising", "F", {"01": 1, "001": 0.2, "1": 0.15}, {"01": 1, "001": 0.7}, mixed, 50),
        *prosody.families,
        Family("free", "F", {"1": 1, "01": 1, "001": 0.4}, {"01": 1, "001": 0.8, "1": 0.15, "0001": 0.08}, mixed, 80),
    ]
    used = set(_STRAY).union(*(mixture for _, mixture in _modes(prosody)))
    return list({family.name: family for family in found if family.name in used}.values())


MODES: list[Mode] = [
    (0.40, {"I": 1}),
    (0.04, {"loose I": 1, "I": 0.5, "T": 0.03, "free": 0.08}),
    (0.003, {"long I": 1, "I": 0.15}),
    (0.22, {"T": 1}),
    (0.03, {"I": 1, "T": 1}),
    (0.03, {"D": 1}),
    (0.03, {"A": 1}),
    (0.015, {"An": 1}),
    (0.015, {"D": 1, "A": 1, "An": 0.5}),
    (0.01, {"I": 1, "T": 1, "D": 1, "A": 0.5}),
    (0.01, {"hexameter": 1}),
    (0.01, {"hexameter": 1, "pentameter": 1}),
    (0.005, {"ode": 1}),
    (0.02, {"falling": 1}),
    (0.03, {"rising": 1}),
    (0.02, {"free": 1}),
]
_STRAY = {"I": 0.004, "T": 0.004, "D": 0.001, "A": 0.001, "free": 0.002}


def _modes(prosody: Prosody) -> Sequence[Mode]:
    """Its own; or else the usual ones, and a poem in each family that they do not know."""
    usual = {name for _, mixture in MODES for name in mixture}
    return prosody.modes or [
        *MODES,
        *((0.05, {family.name: 1.0}) for family in prosody.families if family.name not in usual),
    ]


def modes(prosody: Prosody, names: list[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The probability of each kind of passage, and of each of the named families within it."""
    kinds = _modes(prosody)
    shares = np.array([share for share, _ in kinds])
    mixtures = np.array([[mixture.get(name, _STRAY.get(name, 0.0)) for name in names] for _, mixture in kinds])
    return shares / shares.sum(), mixtures / mixtures.sum(axis=1, keepdims=True)
