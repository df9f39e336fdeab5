"""The stanzas that are plain before any form is tried: those of the edition, or those that a poem repeats."""

from typing import NamedTuple

import numpy as np

from versestore_plugins.engines.arrays import Flags, Ints, shifted
from versestore_plugins.engines.forms.matching import RhymedLines

_LONGEST = 20
_REGULAR = 0.75
_ROUGHLY_REGULAR = 0.5, 0.62
"""The second holds for a poem with many couplets, which repeat at any even distance."""
_BETTER = 0.15
"""By how much a longer stanza must repeat better than a shorter one."""


class Frames(NamedTuple):
    """Arrays with an item for each line."""

    opening: Ints
    """The size of the stanza that the line opens, or 0."""
    regular: Flags
    """Whether its poem is mostly in several stanzas of one size."""


def printed(verse: RhymedLines) -> Frames:
    size = verse.stanza_size
    usual = verse.commonest(size)
    covered = verse.total(size == usual)[verse.poem]
    regular = (covered >= _REGULAR * verse.poem_size) & (covered >= 2 * usual) & (usual > 1) & (usual <= _LONGEST)
    return Frames(size * (verse.stanza_place == 0), regular)


def _periods(verse: RhymedLines, nearest: Ints) -> tuple[Ints, Flags]:
    """For each poem, after how many lines its rhymes and metres best repeat, and whether they repeat closely."""
    sizes = verse.poem_size[verse.poem_starts]
    # The poem's number is part of the key, so that no line agrees with one of the next poem.
    keys = (verse.poem + 1 << 32) + (verse.metre[: verse.size] << 16) + nearest
    period, best = np.zeros(len(sizes), np.int64), np.zeros(len(sizes))
    for lag in range(2, _LONGEST + 1):
        agreement = verse.total(keys == shifted(keys, lag)) / np.maximum(sizes - lag, 1)
        if lag == 2:
            rough = np.clip(2 * agreement, *_ROUGHLY_REGULAR)
        better = (sizes >= 2 * lag) & (agreement > best + _BETTER)
        period[better], best[better] = lag, agreement[better]
    return period * (best >= rough), best >= _REGULAR


def repeated(verse: RhymedLines, printed: Frames) -> Frames:
    """In a poem with no breaks, the stretch whose rhymes and metres repeat. Others keep their `printed` stanzas."""
    unbroken = verse.stanza_size == verse.poem_size
    if not (unbroken & (verse.poem_size >= 6)).any():
        return printed
    echoes = verse.echoes[: verse.size].astype(np.int64)
    nearest = echoes & -echoes
    periods, close = _periods(verse, nearest)
    period = periods[verse.poem]
    periodic, place = unbroken & (period > 2), verse.place % np.maximum(period, 1)
    # Rhymes that leave the stretch show that it is no stanza, or that a lost line has shifted the rest.
    closed = verse.total(nearest >= 1 << place)[verse.poem] <= 0.08 * verse.poem_size
    found = periodic & closed & close[verse.poem]
    opening = np.where(found, np.minimum(period, verse.remaining + 1) * (place == 0), printed.opening)
    return Frames(opening, printed.regular | found | (periodic & (period > 4) & (verse.poem_size >= 4 * period)))
