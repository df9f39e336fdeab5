"""Rebuild the model of when vowels share a syllable, from the bare text of poems that keep to one metre.

That nearly every line has its poem's length teaches which synalephas, hiatuses and diaereses poets make.
No annotation is read.
"""

import numpy as np
import pyarrow as pa
from bare_text import parser, pronounced, read_lines, save
from scipy import optimize, sparse
from scipy.special import expit

from versestore.plugin import find_language, poem_offsets
from versestore_plugins.engines.arrays import owners
from versestore_plugins.engines.hashing import pack
from versestore_plugins.engines.syllabic.readings import Choices
from versestore_plugins.engines.syllabic.scansion import scan
from versestore_plugins.engines.syllabic.vowels import TABLE_SIZE, Vowels

PENALTY = 3.0
REGULAR_SHARE = 0.85
FAULTY_LINE = 1e-4
"""The weight of a line's being misprinted or in another metre."""


def regular_verse(lines: pa.Table, lang: str) -> tuple[pa.Table, np.ndarray]:
    """The poems that mostly scan to one length by the rules alone, and that length for each of their lines."""
    rules, offsets = find_language(lang).rules("syllabic"), poem_offsets(lines)
    metre = scan(Vowels(lines, rules.phonology, lang), rules, None, offsets, lines["stanza_no"].to_numpy(), None).metre
    poem, lengths = owners(offsets), rules.metres.lengths
    counts = sparse.coo_array((np.ones(len(poem)), (poem, lengths[metre]))).toarray()
    length = counts.argmax(1)
    regular = ((counts.max(1) >= REGULAR_SHARE * counts.sum(1)) & (length > 0))[poem]
    return lines.filter(regular), length[poem][regular]


def train(lines: pa.Table, lang: str) -> np.ndarray:
    rules, (lines, length) = find_language(lang).rules("syllabic"), regular_verse(lines, lang)
    vowels, metres = Vowels(lines, rules.phonology, lang), rules.metres
    usual = rules.odds(vowels)
    choices = Choices(vowels, usual, metres, beam=np.inf)
    starts, anchors = vowels.offsets[choices.lines], choices.last_anchor[choices.lines]
    readings = choices.readings(starts, anchors)
    right = readings.length == length[choices.lines][readings.span]
    line, rhythm = readings.span[right], metres.rhythm(readings.length, readings.felt)[right]
    choice, reading = choices.changed(starts[line], anchors[line], readings.changes[right])
    departures = sparse.csr_array((np.ones(len(choice)), (reading, choice)), (len(line), len(choices.at)))

    features = vowels.features()[:, choices.meeting_no]
    used, columns = np.unique(features.T.ravel(), return_inverse=True)
    matrix = sparse.csr_array((np.ones(len(columns)), columns, np.arange(features.shape[1] + 1) * len(features)))
    towards = np.where(choices.plain[choices.at], -1, 1)
    choice_line = np.searchsorted(choices.lines, vowels.line[choices.at])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = towards * (usual[choices.meeting_no] + matrix @ weights)
        plain = -np.bincount(choice_line, np.logaddexp(0, odds), len(starts))
        chances = np.exp(departures @ odds + plain[line] + rhythm)
        totals = np.bincount(line, chances, len(starts)) + FAULTY_LINE
        slope = expit(odds) * (1 - FAULTY_LINE / totals)[choice_line] - departures.T @ (chances / totals[line])
        return PENALTY * weights @ weights - np.log(totals).sum(), matrix.T @ (towards * slope) + 2 * PENALTY * weights

    result = optimize.minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": 300})
    weights = np.zeros(TABLE_SIZE)
    weights[used] = result.x
    print(f"{len(lines)} lines, {len(choices.at)} meetings of vowels, loss {result.fun / len(lines):.4f} a line")
    return weights


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    verse = pronounced(read_lines(options.lang, options.store, options.exclude), options.lang)
    save(options, "syllabic", pack(weights=train(verse, options.lang)))
