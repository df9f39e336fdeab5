"""Reading lines so that they fit a stress that a corpus or a person gave."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.accentual.model import Evidence
from versestore_plugins.engines.accentual.readings import AccentualReadings
from versestore_plugins.engines.accentual.scansion import Scansion
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Flags, Ints, first_best, offsets_of, owners, ranges

_STRESSED, _UNSTRESSED = 3.0, -1.5
"""The least lean of a stressed syllable and the most of an unstressed one, which takes a beat more readily."""
_WRENCHED = 6.0
"""The lean of a weak syllable that is given a stress, which only a beat would explain."""


def fitted_readings(
    verse: Verse, evidence: Evidence, readings: AccentualReadings, scanned: Scansion, stress: pa.Array, differs: Flags
) -> AccentualReadings:
    """One reading for each line: as long as the given stress, and leaning its way, where that `differs` from ours."""
    lines = np.flatnonzero(differs)
    given = stress.take(lines).to_pylist()
    sizes = np.diff(scanned.offsets)
    sizes[lines] = pc.utf8_length(stress.take(lines)).to_numpy()
    offsets = offsets_of(sizes)
    changed = differs[owners(offsets)]
    digits = np.zeros(offsets[-1], bool)
    digits[changed] = np.frombuffer("".join(given).encode(), np.uint8) == ord("1")

    source, lean = np.zeros(offsets[-1], np.int64), np.zeros(offsets[-1])
    kept = ~differs[owners(scanned.offsets)]
    source[~changed], lean[~changed] = scanned.source[kept], scanned.lean[kept]

    fitting = np.flatnonzero(differs[readings.line] & (readings.sizes == sizes[readings.line]))
    if len(fitting):
        owner = readings.line[fitting]
        agreement = readings.lean[readings.places(fitting)] * digits[ranges(offsets[owner], sizes[owner])]
        scores = readings.odds[fitting] + np.bincount(owners(offsets_of(sizes[owner])), agreement, len(fitting))
        fitting = fitting[first_best(scores, owner)]
        owner = readings.line[fitting]
        source[ranges(offsets[owner], sizes[owner])] = readings.source[readings.places(fitting)]
    for line in np.setdiff1d(lines, readings.line[fitting]):
        source[offsets[line] : offsets[line + 1]] = _forced(verse, evidence, line, sizes[line])

    words = np.append(evidence.lean, 0)[source[changed]]
    stressed = np.where(words < 0, _WRENCHED, np.maximum(words, _STRESSED))
    lean[changed] = np.where(digits[changed], stressed, np.minimum(words, _UNSTRESSED))
    return AccentualReadings(np.arange(len(sizes)), np.zeros(len(sizes)), offsets, source, lean)


def _forced(verse: Verse, evidence: Evidence, line: int, wanted: int) -> Ints:
    """The sources of as many syllables as wanted, where no reading has that many. All -1 if the line has none."""
    start, end = verse.offsets[line : line + 2]
    count = end - start
    if not count:
        return np.full(wanted, -1)
    lean = evidence.lean[start:end]
    # Drop the weakest syllables or split the strongest, those with a licence first.
    ease = (-lean if wanted < count else lean) / 4
    low, high = np.searchsorted(evidence.optional, [start, end])
    apt = evidence.change[low:high] == np.sign(wanted - count)
    ease[evidence.optional[low:high][apt] - start] += 4
    counts = np.ones(count, np.int64)
    order = np.argsort(-ease, kind="stable")
    np.add.at(counts, np.resize(order, abs(wanted - count)), np.sign(wanted - count))
    return np.repeat(np.arange(start, end), counts)
