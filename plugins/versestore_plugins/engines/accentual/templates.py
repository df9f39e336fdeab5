"""The rhythms that a line of a given length is compared with."""

from dataclasses import dataclass
from functools import cache
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.accentual.metres import families, modes
from versestore_plugins.engines.accentual.prosody import Family, Pieces, Prosody

LONGEST = 26
"""The most syllables that a line can have and still be given a metre."""
FOOT_SHARES = np.array([0.0, 0.015, 0.06, 0.17, 0.35, 0.28, 0.09, 0.02, 0.01, 0.005])
"""How common lines of each number of feet are. The last stands for any more."""

Rhythm = tuple[float, str, str]
"""A probability, the beats as read, and the beats as the metre has them."""


@dataclass(frozen=True)
class Templates:
    """The rhythms of one length."""

    read: NDArray[np.bool_]
    """Rhythm by syllable: 1 where a beat falls as the line is read."""
    marks: NDArray[np.float32]
    """`read`, then 1 for each syllable whose beat comes straight after another; transposed."""
    strong: NDArray[np.bool_]
    """Family by rhythm by syllable: the strong positions, before any inversion."""
    prior: NDArray[np.float64]
    """Family by rhythm: the probability of the rhythm among the family's lines of as many feet."""
    feet: NDArray[np.int64]
    by_feet: list[tuple[int, slice]]
    """Each index into FOOT_SHARES that occurs, and its rhythms, which stand together."""


class Inventory:
    """A language's templates, made when a length is first met."""

    def __init__(self, prosody: Prosody) -> None:
        self.families = families(prosody)
        self.mode_shares, self.mixtures = modes(prosody, [family.name for family in self.families])
        self.templates = cache(self._templates)
        self._stems = cache(self._make_stems)

    def _make_stems(self, number: int, length: int) -> list[Rhythm]:
        family = self.families[number]
        found = [piece for piece in _pieces(family.openings) if len(piece[1]) == length]
        return _likeliest(family, found + self._extended(number, length, family.steps))

    def _extended(self, number: int, length: int, pieces: Pieces) -> list[Rhythm]:
        return [
            (chance * piece_chance, read + piece_read, strong + piece_strong)
            for piece_chance, piece_read, piece_strong in _pieces(pieces)
            if len(piece_read) < length
            for chance, read, strong in self._stems(number, length - len(piece_read))
        ]

    def _templates(self, length: int) -> Templates:
        lines = [
            _likeliest(family, self._extended(number, length, family.endings))
            for number, family in enumerate(self.families)
        ]
        rhythms = sorted({read for found in lines for _, read, _ in found})
        order = np.argsort([read.count("1") for read in rhythms], kind="stable")
        rhythms = [rhythms[place] for place in order]
        column = {read: place for place, read in enumerate(rhythms)}
        prior = np.zeros((len(lines), len(rhythms)))
        strong = [list(rhythms) for _ in lines]
        for number, found in enumerate(lines):
            for chance, read, positions in reversed(found):
                prior[number, column[read]] += chance
                strong[number][column[read]] = positions
        # Rounding must not be what breaks a tie, or a poem's result would depend on its place in the batch.
        prior *= 1 + 1e-6 * order
        beats = _digits(rhythms)
        feet = beats.sum(axis=1)
        classes, starts = np.unique(np.minimum(feet, len(FOOT_SHARES) - 1), return_index=True)
        by_feet = list(zip(classes.tolist(), map(slice, starts, [*starts[1:], None]), strict=True))
        marks = np.hstack([beats, beats[:, 1:] & beats[:, :-1]]).T.astype(np.float32)
        return Templates(beats, marks, np.stack([_digits(row) for row in strong]), prior, feet, by_feet)


def _pieces(pieces: Pieces) -> list[Rhythm]:
    total = sum(pieces.values())
    return [(weight / total, piece.split(">")[0], piece.split(">")[-1]) for piece, weight in pieces.items() if weight]


def _likeliest(family: Family, rhythms: list[Rhythm]) -> list[Rhythm]:
    return nlargest(family.rhythms, rhythms)


def _digits(rhythms: list[str]) -> NDArray[np.bool_]:
    return np.equal(np.frombuffer("".join(rhythms).encode(), np.uint8), ord("1")).reshape(len(rhythms), -1)
