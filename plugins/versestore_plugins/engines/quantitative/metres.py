"""Metres, and the patterns of long and short syllables that they allow."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import log
from typing import NamedTuple

import numpy as np

from versestore.plugin import VersestoreError
from versestore_plugins.engines.arrays import Flags, Floats, Ints
from versestore_plugins.engines.hashing import Hashes, digest

_COST_OF_RARE_FOOT = log(12)
_MOST_RARE_FEET = 3
_LENGTHS = 12
"""Roughly how many lengths a line with no metre may have."""


@dataclass(frozen=True)
class Metre:
    """A kind of line, as its feet with spaces between, and each foot as its shapes with `|` between.

    `l` is a long syllable, `s` a short one and `x` either. A capital bears the beat. Each `?` makes a shape twelve
    times as rare. The last syllable of a line may always be short.

    >>> from versestore_plugins.engines.quantitative import Quantities, scan_text
    >>> scan_text("terruit urbem", Quantities(metres=(Metre("adonic", "Lss Ll"),)))
    [('adonic', '10011', '10010')]
    """

    name: str
    """In lower case, with no spaces."""
    feet: str
    usual: bool = False
    """Whether most verse is in it. A line that fits such a metre with ease is tried against no other."""

    def __post_init__(self) -> None:
        if not all(re.fullmatch(r"[lsxLSX]+\?*", shape) for shape in re.split(r"\||\s+", self.feet.strip())):
            raise VersestoreError(f"The metre {self.name} has the feet {self.feet!r}. Write them as in 'Lss|Ll Ll'.")


_DACTYL = "Lss|Ll"
_ODD_IAMB, _EVEN_IAMB = "xL|xSs?|ssL?", "sL|sSs?"


METRES = (
    Metre("hexameter", f"{_DACTYL} {_DACTYL} {_DACTYL} {_DACTYL} Lss|Ll?? Ll", usual=True),
    Metre("pentameter", f"{_DACTYL} {_DACTYL} L Lss Lss L", usual=True),
    Metre("hendecasyllable", "Ll|Ls?|Sl? Lss|Ll?? Ls Ls Ll"),
    Metre("sapphic", "Ls Ll|Ls? Lss Ls Ll"),
    Metre("adonic", "Lss Ll"),
    Metre("alcaic-hendecasyllable", "l|s? Ls Ll|Ls?? Lss Ls L"),
    Metre("alcaic-enneasyllable", "l|s? Ls Ll|Ls?? Ls Ll"),
    Metre("alcaic-decasyllable", "Lss Lss Ls Ll"),
    Metre("asclepiad", "Ll LssL LssL sL"),
    Metre("greater-asclepiad", "Ll LssL LssL LssL sL"),
    Metre("glyconic", "Lx|Sl?? LssL sL"),
    Metre("pherecratean", "Lx|Sl?? LssL|LlL?? l"),
    Metre("priapean", "Lx LssL sL Lx LssL l"),
    Metre("aristophanean", "Lss Ls Ll"),
    Metre("greater-sapphic", "Ls Ll LssL Lss Ls Ll"),
    Metre("iambic-trimeter", f"{_ODD_IAMB} {_EVEN_IAMB} xL|xSs? {_EVEN_IAMB} {_ODD_IAMB} sL"),
    Metre("senarius", f"{_ODD_IAMB} {_ODD_IAMB} {_ODD_IAMB} {_ODD_IAMB} {_ODD_IAMB} sL"),
    Metre("choliambic", f"{_ODD_IAMB} {_EVEN_IAMB} xL|xSs? {_EVEN_IAMB} sL Ll"),
    Metre("catalectic-trimeter", f"xL {_EVEN_IAMB} xL sL sL l"),
    Metre("iambic-dimeter", f"{_ODD_IAMB} {_EVEN_IAMB} xL|ssL?? sL"),
    Metre("iambic-septenarius", "xL sL xL sL xL sL xL l"),
    Metre("trochaic-septenarius", "Ls|Sss? Lx|Ssx?|Lss? Ls|Sss? Lx|Ssx?|Lss? Ls|Sss? Lx|Ssx?|Lss? Ls L"),
    Metre("lecythion", "Ls Lx Ls L"),
    Metre("anapaestic-dimeter", "ssL|lL|lSs ssL|lL|lSs?? ssL|lL|lSs ssL|lL"),
    Metre("dactylic-tetrameter", f"{_DACTYL} {_DACTYL} Lss|Ll? Ll"),
    Metre("hemiepes", "Lss Lss L"),
    Metre("archilochian", f"{_DACTYL} {_DACTYL} {_DACTYL} Lss Ls Ls Ll"),
    Metre("elegiambus", "Lss Lss X xL sL xL sL"),
    Metre("iambelegus", "xL sL xL sX Lss Lss L"),
    Metre("ionic-dimeter", "ssLl ssLl"),
    Metre("ionic-trimeter", "ssLl ssLl ssLl"),
    Metre("ionic-tetrameter", "ssLl ssLl ssLl ssLl"),
    Metre("galliambic", "ssL|lL?|ssSs? sL|sSs? sL l ssL|lL? sSs|sL? sL"),
)
"""The metres of Greek and Roman verse."""


class Patterns(NamedTuple):
    """The patterns of one length. Each has a row, and each syllable a column."""

    metre: Ints
    prior: Floats
    """The log of how much likelier the metre makes these quantities than chance does."""
    long: Flags
    beat: Flags
    place: Hashes
    """Stands for the metre, the foot, its shape and the syllable."""


def _shapes(foot: str) -> list[tuple[str, int]]:
    either = {"x": "ls", "X": "LS"}
    return [
        ("".join(signs), shape.count("?"))
        for shape in foot.split("|")
        for signs in product(*(either.get(sign, sign) for sign in shape.rstrip("?")))
    ]


def _lines(metre: Metre) -> list[tuple[str, int, list[int]]]:
    """Each pattern with the number of its rare feet, and its places."""
    lines: list[tuple[str, int, list[int]]] = [("", 0, [])]
    for number, foot in enumerate(metre.feet.split()):
        shapes = [
            (shape, rare_feet, [digest(f"{metre.name} {number} {shape} {at}") for at in range(len(shape))])
            for shape, rare_feet in _shapes(foot)
        ]
        lines = [(a + b, m + n, p + q) for a, m, p in lines for b, n, q in shapes if m + n <= _MOST_RARE_FEET]
    return lines


@cache
def patterns(metres: tuple[Metre, ...], only_usual: bool) -> dict[int, Patterns]:
    """By their number of syllables."""
    found: dict[int, list[tuple[int, float, list[bool], list[bool], list[int]]]] = {}
    for number, metre in enumerate(metres):
        if metre.usual or not only_usual:
            lines = _lines(metre)
            chances = np.exp(-_COST_OF_RARE_FOOT * np.array([rare_feet for _, rare_feet, _ in lines]))
            chances /= chances.sum()
            # By the metre's mean length, or a hiatus would be favoured for the syllable that it adds.
            chance = (chances @ [len(signs) for signs, _, _ in lines] - 1) * log(0.5) - log(_LENGTHS)
            for (signs, _, places), prior in zip(lines, np.log(chances) - chance, strict=True):
                row = number, prior, [sign in "lL" for sign in signs], list(map(str.isupper, signs)), places
                found.setdefault(len(signs), []).append(row)
    kinds = np.int64, np.float32, bool, bool, np.uint32
    return {size: Patterns(*map(np.array, zip(*rows, strict=True), kinds)) for size, rows in found.items()}
