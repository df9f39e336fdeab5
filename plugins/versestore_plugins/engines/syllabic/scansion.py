"""Chooses each line's metre and reading."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from versestore_plugins.engines.arrays import Flags, Floats, Ints, first_best, owners
from versestore_plugins.engines.hashing import load
from versestore_plugins.engines.syllabic.metres import FIRST_COMPOUND, LONGEST_SIMPLE, Metres, settle
from versestore_plugins.engines.syllabic.readings import Choices, SyllabicReadings
from versestore_plugins.engines.syllabic.vowels import Phonology, Vowels

WEAK_CAESURA = 0.03
"""How much rarer a caesura is after an unstressed word."""
MISMATCH = 4.0
"""The cost, in log odds, of each stress in which a reading differs from the one that was given."""


@dataclass(frozen=True)
class Syllabics:
    """`RULES` of a language's `syllabic.py`.

    >>> scan("O vento leva as folhas do caminho", "pt", Syllabics())
    [('S11', '01010100010')]
    """

    phonology: Phonology = field(default_factory=Phonology)
    metres: Metres = field(default_factory=Metres)
    odds: Callable[[Vowels], Floats] = Vowels.usual_odds
    """The log odds that each of `Vowels.meetings` makes one syllable. The model `syllabic`, if any, adds to them."""
    accents: Callable[[Vowels, Ints, Flags], Flags] = lambda vowels, carriers, stressed: stressed
    """The stresses as a reader gives them, from the vowel that carries each metrical syllable and its own stress."""
    sure: float = 0.97
    """How often a reader agrees where there is no choice."""
    doubtful_word: float = 0.75
    """What each word that readers differ on leaves of that."""


@dataclass
class Given:
    """The stress that a corpus or a person gave to each line, in bits as a reading has it. Length 0 means none."""

    length: Ints
    stresses: Ints


@dataclass
class Scansion:
    joined: Flags
    """Whether each vowel shares a syllable with the one before it."""
    caesuras: Ints
    """The words that end a first hemistich."""
    metre: Ints
    """Each line's number in `Metres`; 0 in free verse."""
    chance: Floats
    """The probability of each line's stresses, if the words' own stresses are right."""


class Spans:
    """Lines or hemistichs with their readings."""

    def __init__(self, choices: Choices, starts: Ints, anchors: Ints, given: Given | None = None) -> None:
        self.choices, self.starts, self.anchors = choices, starts, anchors
        self.readings: SyllabicReadings = choices.readings(starts, anchors)
        span, length, stresses = self.readings.span, self.readings.length, self.readings.stresses
        score = self.readings.score + choices.metres.rhythm(length, self.readings.felt)
        if given is not None:
            line = choices.vowels.line[starts][span]
            wrong = np.bitwise_count(stresses ^ given.stresses[line]) * (given.length[line] > 0)
            score -= MISMATCH * np.minimum(wrong, 8)
        self._weight = np.exp(score) * (length < FIRST_COMPOUND)
        cells = span * FIRST_COMPOUND + np.minimum(length, FIRST_COMPOUND - 1)
        self.likelihood = np.bincount(cells, self._weight, len(starts) * FIRST_COMPOUND).reshape(-1, FIRST_COMPOUND)
        """For each span and length, the summed weight of the readings."""

    def read(self, lengths: Ints, joined: Flags) -> Floats:
        """Give each span the likeliest stresses of its length, if that is not 0. Returns their share of its weight."""
        readings, shares = self.readings, np.ones(len(lengths))
        fitting = np.flatnonzero(readings.length == lengths[readings.span])
        if not len(fitting):
            return shares
        # Readings that differ only in where they join unstressed vowels have the same stresses, and count together.
        keys = readings.span[fitting] << FIRST_COMPOUND | readings.stresses[fitting]
        order = np.argsort(keys, kind="stable")
        fitting, group = fitting[order], np.cumsum(np.diff(keys[order], prepend=-1) > 0) - 1
        totals = np.bincount(group, self._weight[fitting]).astype(np.float64)
        leaders = fitting[first_best(self._weight[fitting], group)]
        winners = first_best(totals, readings.span[leaders])
        best = leaders[winners]
        span = readings.span[best]
        changed, _ = self.choices.changed(self.starts[span], self.anchors[span], readings.changes[best])
        joined[self.choices.at[changed]] ^= True
        shares[span] = totals[winners] / self.likelihood[span, lengths[span]]
        return shares


def _possible_caesuras(vowels: Vowels, metres: Metres, poem_offsets: Ints) -> Ints:
    """The words near the middle of lines that may be compound. Poems in the commonest metre are spared the work."""
    if not metres.hemistichs:
        return np.zeros(0, np.int64)
    apart = np.ones(len(vowels.line), bool)
    apart[vowels.meetings] = vowels.usual_odds() <= 0
    position = np.cumsum(apart)
    reach = position[vowels.anchors] - position[vowels.offsets[vowels.word_line]] + 1 + metres.after_last_stress
    plain = np.zeros(poem_offsets[-1], np.int64)
    plain[vowels.word_line[vowels.ends_line]] = reach[vowels.ends_line]
    poem, shortest = owners(poem_offsets), metres.lengths[FIRST_COMPOUND:].min() - 1
    is_simple = np.bincount(poem, (plain == metres.commonest) | (plain < shortest)) > 0.5 * np.diff(poem_offsets)
    tried = (plain >= np.where(is_simple[poem], metres.commonest + 2, shortest)) & (plain <= LONGEST_SIMPLE)
    is_central = np.abs(2 * reach - plain[vowels.word_line]) <= 4
    return np.flatnonzero(tried[vowels.word_line] & is_central & ~vowels.ends_line)


def scan(
    vowels: Vowels, rules: Syllabics, model: Path | None, poem_offsets: Ints, stanza_no: Ints, given: Given | None
) -> Scansion:
    metres = rules.metres
    words = _possible_caesuras(vowels, metres, poem_offsets)
    learnt = load(model)["weights"][vowels.features()].sum(0) if model else 0
    choices = Choices(vowels, rules.odds(vowels) + learnt, metres)
    lines, after = choices.lines, vowels.word_offsets[words + 1]
    # A caesura needs a synalepha there to be open to choice.
    words = words[(~choices.plain[after] | np.isin(after, choices.at)) & np.isin(vowels.word_line[words], lines)]
    split = vowels.word_line[words]
    whole = Spans(choices, vowels.offsets[lines], choices.last_anchor[lines], given)
    left = Spans(choices, vowels.offsets[split], vowels.anchors[words])
    right = Spans(choices, vowels.word_offsets[words + 1], choices.last_anchor[split])
    firsts, seconds = np.array(metres.hemistichs, np.int64).reshape(-1, 2).T
    halves = left.likelihood[:, firsts] * right.likelihood[:, seconds]
    halves = halves * np.where(vowels.weak[words], WEAK_CAESURA, 1)[:, None]

    likelihood = np.zeros((poem_offsets[-1], len(metres.lengths)), np.float32)
    likelihood[lines, :FIRST_COMPOUND] = whole.likelihood
    np.add.at(likelihood[:, FIRST_COMPOUND:], split, halves)
    # A line of a compound metre may also run across its caesura.
    in_halves = likelihood.copy()
    likelihood[:, FIRST_COMPOUND:] += 0.003 * likelihood[:, metres.lengths[FIRST_COMPOUND:]]
    if given is not None:
        likelihood *= (given.length[:, None] == 0) | (given.length[:, None] == metres.lengths)
    chances, free = settle(likelihood, poem_offsets, stanza_no, metres.shares)
    metre = chances.argmax(1)
    rows = np.arange(len(metre))
    kind = np.maximum(metre - FIRST_COMPOUND, 0)
    is_split = (metre >= FIRST_COMPOUND) & (in_halves[rows, metre] > 0.5 * likelihood[rows, metre])

    joined, chance = choices.plain.copy(), chances[rows, metre].astype(np.float64)
    chance[lines] *= whole.read(np.where(is_split, 0, metres.lengths[metre])[lines], joined)
    taken = np.zeros(len(words), bool)
    if len(tried := np.flatnonzero(is_split[split])):
        best = tried[first_best(halves[tried, kind[split[tried]]], split[tried])]
        taken[best] = True
        chance[split[best]] *= halves[best, kind[split[best]]] / likelihood[split[best], metre[split[best]]]
        for spans, lengths in ((left, firsts), (right, seconds)):
            chance[split[best]] *= spans.read(lengths[kind[split]] * taken, joined)[best]
        joined[vowels.word_offsets[words[best] + 1]] = False
    return Scansion(joined, words[taken], np.where(free, 0, metre), chance)
