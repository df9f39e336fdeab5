"""Weighs every reading of a line against every pattern of the metres, with its poem as context."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from versestore_plugins.engines.arrays import Flags, Floats, Ints, first_best, owners, shifted
from versestore_plugins.engines.hashing import Tables
from versestore_plugins.engines.quantitative.metres import Metre, Patterns, patterns
from versestore_plugins.engines.quantitative.verse import LONGEST, Meeting, Verse

_EASY, _HARD = 7.0, 15.0
"""How unlikely a reading is still tried: at first, and for a line that no usual metre fits with ease."""
_WELL = 5.0
"""A line fits with ease if its score is above this."""
_FLOOR = -9.0
_MARGIN = 9.0
_TOLD = 25.0
"""What a pattern gains by being the one that a person gave."""
_LINES_AT_ONCE = 2_000
WORD_ENDS = 0.36
"""The share of a line's inner syllables that end a word."""
_LAGS = (-4, -2, 2, 4)
"""Stanzas have two lines or four, so these lines are likely to be in the same metre."""
_BY_NEIGHBOURS, _BY_POEM, _BY_CHANCE, _DAMAGED = 1.0, 0.3, 0.03, 0.003


class Fits(NamedTuple):
    """Pairs of a reading and a pattern."""

    line: Ints
    changes: Ints
    metre: Ints
    long: Ints
    """A bit for each syllable, and one more after the last."""
    beat: Ints
    score: Floats
    """The log of how much likelier the line is so than with no metre."""

    def only(self, chosen: Flags | Ints) -> "Fits":
        return Fits._make(column[..., chosen] for column in self)


class Given(NamedTuple):
    """What a person or a corpus has settled of each line."""

    size: Ints
    """Its syllables, or 0."""
    long: Ints
    """A bit for each syllable, or -1."""


def _joined(parts: list[Fits]) -> Fits:
    none = np.zeros(0, np.int64)
    empty = Fits(none, none.reshape(2, 0), none, none, none, np.zeros(0, np.float32))
    return Fits(*(np.concatenate(column, axis=-1) for column in zip(empty, *parts, strict=True)))


def _bits(flags: Flags) -> Ints:
    bits: Ints = flags @ (1 << np.arange(flags.shape[1]))
    return bits


def _weights(table: Patterns, model: Tables) -> tuple[Floats, Floats]:
    """What each pattern makes of the odds of long syllables and of word ends, and its score without them."""
    learnt = model.get("ends", np.zeros(1))
    ends = learnt[table.place[:, :-1] % len(learnt)]
    constant = table.prior - np.log(1 + WORD_ENDS * np.expm1(ends)).sum(axis=1)
    return np.hstack([table.long[:, :-1], ends]).T.astype(np.float32), constant.astype(np.float32)


def _fits(verse: Verse, lines: Ints, model: Tables, given: Given | None, easy: bool) -> Fits:
    found, tables = [], patterns(verse.vowels.rules.metres, easy)
    weights = {size: _weights(table, model) for size, table in tables.items()}
    for start in range(0, len(lines), _LINES_AT_ONCE):
        line, cost, changes = verse.changes(lines[start : start + _LINES_AT_ONCE], _EASY if easy else _HARD)
        readings = verse.read(line, cost, changes)
        counted = np.flatnonzero(readings.counted)
        vowel, offsets = readings.vowel[counted], np.searchsorted(counted, readings.offsets)
        chance = verse.chance_of_long(vowel, readings.position[counted]).clip(1e-5, 1 - 1e-5)
        short, ends = np.log1p(-chance), (np.diff(verse.token[vowel], append=-1) != 0).astype(np.float32)
        odds, sizes = np.log(chance) - short, np.diff(offsets) * (readings.cost <= _HARD)
        if given:
            spills = readings.elided & (verse.meeting[readings.vowel] == Meeting.HYPERMETER)
            written = sizes + np.bincount(owners(readings.offsets), spills)
            sizes *= (given.size[line] == 0) | (given.size[line] == written)
        for size in tables.keys() & set(np.unique(sizes).tolist()):
            rows, table, (matrix, constant) = np.flatnonzero(sizes == size), tables[size], weights[size]
            at = offsets[rows, None] + np.arange(size - 1)
            scores = np.hstack([odds[at], ends[at]]) @ matrix + constant
            base = short[at].sum(axis=1) - readings.cost[rows]
            long, beat = _bits(table.long) | 3 << size - 1, _bits(table.beat)
            if given:
                told = given.long[line[rows], None]
                scores += np.where((told ^ long) % (1 << size - 1), -99, _TOLD) * (told >= 0)
            row, column = np.nonzero(scores > np.maximum(scores.max(axis=1) - _MARGIN, _FLOOR - base)[:, None])
            pattern = table.metre[column], long[column], beat[column]
            found.append(Fits(line[rows[row]], changes[:, rows[row]], *pattern, scores[row, column] + base[row]))
    return _joined(found)


def _metre_priors(evidence: Floats, poems: Ints, metres: tuple[Metre, ...], worded: Flags) -> Floats:
    """For each line, how likely the other lines of its poem make each metre. The last column is for none."""
    poem = owners(poems)
    by_chance = np.array([*(50 if metre.usual else 1 for metre in metres), 8], np.float32)
    floor = _BY_CHANCE * by_chance / by_chance.sum()
    floor[-1] += _DAMAGED
    priors = np.broadcast_to(floor, evidence.shape)
    others = np.maximum(np.diff(poems) - 1, 1).astype(np.float32)[poem, None]
    for _ in range(3):
        beliefs = priors * evidence
        beliefs *= worded[:, None] / beliefs.sum(axis=1, keepdims=True)
        priors = floor + _BY_POEM * (np.add.reduceat(beliefs, poems[:-1])[poem] - beliefs).clip(0) / others
        for lag in _LAGS:
            priors += (
                shifted(beliefs, lag)
                * (shifted(poem + 1, lag) == poem + 1)[:, None]
                * np.float32(_BY_NEIGHBOURS / len(_LAGS))
            )
    return priors


@dataclass
class Scansion:
    fits: Fits
    """In the order of their lines."""
    chance: Floats
    """That of each fit. What a line's lack of 1 is the chance that it has no metre, or a damaged text."""

    def best(self) -> tuple[Fits, Floats]:
        """For the lines that have a metre, the likeliest fit, and the chance that its quantities are right."""
        fits, chance = self.fits, self.chance
        if not len(chance):
            return fits, chance
        best, total = first_best(chance, fits.line), np.bincount(fits.line, chance)
        long = np.zeros(len(total), np.int64)
        long[fits.line[best]] = fits.long[best]
        sure = np.bincount(fits.line, chance * (fits.long == long[fits.line]))
        best = best[total[fits.line[best]] > 0.5]
        return fits.only(best), sure[fits.line[best]].astype(float)


def scan(verse: Verse, model: Tables, given: Given | None = None) -> Scansion:
    metres, sizes = verse.vowels.rules.metres, np.diff(verse.offsets)

    def tried(lines: Flags, easy: bool) -> Fits:
        return _fits(verse, np.flatnonzero(lines & (sizes > 0) & (sizes <= LONGEST)), model, given, easy)

    easy = tried(sizes > 0, True)
    settled = np.bincount(easy.line, easy.score > _WELL, len(sizes)) > 0
    # A rarer metre may pass for a usual one, but not throughout a poem.
    poem = owners(verse.poems)
    settled &= (np.bincount(poem, settled) > 0.6 * np.bincount(poem))[poem]
    fits = _joined([easy.only(settled[easy.line]), tried(~settled, False)])
    fits = fits.only(np.argsort(fits.line, kind="stable"))

    likelihood, width = np.exp(fits.score), len(metres) + 1
    evidence = np.bincount(fits.line * width + fits.metre, likelihood, len(sizes) * width).reshape(-1, width)
    evidence[:, -1] = 1
    priors = _metre_priors(evidence.astype(np.float32), verse.poems, metres, sizes > 0)
    return Scansion(fits, likelihood * priors[fits.line, fits.metre] / (priors * evidence).sum(axis=1)[fits.line])
