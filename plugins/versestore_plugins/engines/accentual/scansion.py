"""Choosing one reading, rhythm and metre for each line, and the stresses that go with them."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.accentual.context import TINY, Beliefs
from versestore_plugins.engines.accentual.model import Evidence
from versestore_plugins.engines.accentual.prosody import Delivery
from versestore_plugins.engines.accentual.readings import AccentualReadings, groups
from versestore_plugins.engines.accentual.templates import Inventory
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Flags, Floats, Ints, first_best, offsets_of, run_starts, shifted, sigmoid

_DICTIONARY_ODDS = 2.5
"""What the dictionary's word stress counts for, beside the learnt tendency."""
_CERTAIN = 8.0


@dataclass(frozen=True)
class Scansion:
    """The chosen scansion of each line of a batch."""

    family: Ints
    feet: Ints
    """0 for a line with no syllable, or too many to have a metre."""
    chance: Floats
    """The probability of the line's reading and rhythm."""
    offsets: Ints
    """Where each line's metrical syllables start in the arrays below, followed by their number."""
    source: Ints
    lean: Floats
    read: Flags
    """Where the beats fall as the line is read."""
    strong: Flags
    """Where the metre has them."""


def scan(verse: Verse, readings: AccentualReadings, inventory: Inventory) -> Scansion:
    found = list(groups(verse, readings, inventory))
    beliefs = Beliefs(verse, found, inventory)
    # A line that no template covers keeps its likeliest reading.
    chance, rhythm = sigmoid(readings.odds) * 1e-9, np.zeros(len(readings.line), np.int64)
    totals, covered = np.zeros(len(chance)), np.zeros(len(chance), bool)
    for group in found:
        covered[group.readings] = True
        for part, table in beliefs.rhythms(group):
            some, best = group.readings[part], table.argmax(axis=1)
            rhythm[some], chance[some] = best, table[np.arange(len(best)), best]
            totals[some] = table @ np.ones(table.shape[1])
    chance[covered] /= (np.bincount(readings.line, totals) + TINY)[readings.line[covered]]
    # Readings that differ only in which syllable they drop share their credit. Rounding makes such ties exact.
    chosen = first_best(chance.astype(np.float32), readings.line)
    winner = chosen[readings.line]
    agrees = (rhythm == rhythm[winner]) & (readings.sizes == readings.sizes[winner])

    family, feet = np.full(len(chosen), len(inventory.families) - 1), np.zeros(len(chosen), np.int64)
    read, strong = readings.lean > 0, readings.lean > 0
    for group in found:
        rows = np.flatnonzero(winner[group.readings] == group.readings)
        lines, templates, best = group.line[rows], group.templates, rhythm[group.readings[rows]]
        family[lines] = (beliefs.families[lines] * templates.prior.T[best]).argmax(axis=1)
        read[group.places[rows]] = templates.read[best]
        strong[group.places[rows]] = templates.strong[family[lines], best]
        feet[lines] = templates.strong[family[lines], best].sum(axis=1)
    places = readings.places(chosen)
    return Scansion(
        family,
        feet,
        np.add.reduceat(chance * agrees, run_starts(readings.line)),
        offsets_of(readings.sizes[chosen]),
        readings.source[places],
        readings.lean[places],
        read[places],
        strong[places],
    )


def with_slurs(verse: Verse, scansion: Scansion, evidence: Evidence, delivery: Delivery | None) -> Scansion:
    """Put back, as weak syllables, those that the metre passes over but a reader sounds."""
    counts = np.bincount(scansion.source, minlength=len(verse.line))[evidence.optional]
    sounded = (counts == 0) & evidence.slurs
    if delivery and delivery.sounds_all:
        sounded = (counts == 0) | ((counts == 1) & evidence.at_line_end & verse.ends_line[evidence.optional])
    slurred = evidence.optional[sounded]
    places = np.searchsorted(scansion.source, slurred, "right")
    return replace(
        scansion,
        offsets=scansion.offsets + np.searchsorted(slurred, verse.offsets),
        source=np.insert(scansion.source, places, slurred),
        lean=np.insert(scansion.lean, places, evidence.lean[slurred]),
        read=np.insert(scansion.read, places, False),
        strong=np.insert(scansion.strong, places, False),
    )


def stress_odds(
    verse: Verse, scansion: Scansion, tendency: Floats, delivery: Delivery | None, tags: pa.Array | None
) -> Floats:
    """The log odds that each metrical syllable is stressed. `tags` are the tokens' parts of speech."""
    source = scansion.source
    added = np.diff(source, prepend=-1) == 0
    lexical = np.where(added, -_CERTAIN, tendency[source])
    if delivery is None or not len(source):
        return lexical
    beat, token = np.where(scansion.read, 1, -1), verse.table.token[source]
    first = np.flatnonzero(verse.starts_line[source] & scansion.read & ~scansion.strong)
    plain = (verse.size[source[first]] == 1) & (verse.size[source[first + 1]] == 1)
    first = first[plain & (scansion.lean[first] - scansion.lean[first + 1] < delivery.reluctance)]
    beat[first], beat[first + 1] = -1, 1

    # A longer word has one main stress, which the metre can move only where the word itself is in doubt.
    claim = lexical + _DICTIONARY_ODDS * (verse.table.stress[source] == 1) + delivery.word_pull * beat
    stressed = np.zeros(len(source), bool)
    stressed[first_best(np.where(added, -np.inf, claim), token)] = True
    if delivery.secondary_stress:
        stressed |= scansion.read & (np.bincount(token, stressed & scansion.read) > 0)[token]
    if delivery.sounds_all:
        stressed |= (verse.hyphenated & (verse.table.stress > 0))[source] & ~added
    single, weight = (verse.size[source] == 1) & ~added, lexical
    if tags is not None:
        kinds = pc.index_in(tags, pa.array(list(delivery.classes))).fill_null(-1).to_numpy()
        weight = np.maximum(weight, np.array([*delivery.classes.values(), -np.inf])[kinds[token]])
    for pattern, least in delivery.words.items():
        weight = np.where(verse.spellings.match(pattern, source), np.maximum(weight, least), weight)
    odds = np.where(single, weight - delivery.threshold + delivery.pull * beat, np.where(stressed, _CERTAIN, -_CERTAIN))
    if delivery.yielding:
        opens = (verse.starts_line | (verse.pause_before > 1))[source]
        takes = (odds > 0) & ~scansion.read
        # As in "and the green leaf", in "deep in the wood", and at the start of a line that is read as inverted.
        yields = shifted(takes & ~opens, 1) | (shifted(takes & opens, -1) & ~opens) | ~scansion.strong
        odds -= delivery.yielding * (single & yields & scansion.read & (weight < 0))

    # The metre cannot subdue a word that stands alone between pauses, nor overrule the user.
    alone = verse.stands_alone & (tendency > 0)
    return np.where((alone | verse.fixed)[source], lexical, odds)
