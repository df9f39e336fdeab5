"""Rebuild the model of when Spanish vowels share a syllable, from the bare text of a store of sonnets.

    python training/spanish_vowels.py STORE [POEMS_TO_LEAVE_OUT.jsonl ...]

Nearly every line has eleven syllables, and that alone teaches which synalephas, hiatuses and diaereses poets make.
No annotation is read.
"""

import sys

import numpy as np
import pyarrow as pa
from bare_text import read_lines
from scipy import optimize, sparse
from scipy.special import expit

from versestore.plugin import Context
from versestore_plugins.engines.espeak import EspeakTagger
from versestore_plugins.engines.syllabic import metres, scansion
from versestore_plugins.engines.syllabic.readings import Choices
from versestore_plugins.engines.syllabic.vowels import FEATURE_BITS, USUAL_ODDS, Vowels

PENALTY = 3.0
FAULTY_LINE = 1e-4
"""The weight of a line's being misprinted or in another metre."""


def train(lines: pa.Table) -> None:
    vowels = Vowels(lines.append_column("phonemes", EspeakTagger().tag(lines, Context("es"))["phonemes"]))
    usual = USUAL_ODDS[vowels.meeting[vowels.meetings]]
    choices = Choices(vowels, usual, beam=np.inf)
    starts, anchors = vowels.offsets[choices.lines], choices.last_anchor[choices.lines]
    readings = choices.readings(starts, anchors)
    right = readings.length == 11
    line, rhythm = readings.span[right], metres.rhythm(readings.length, readings.stresses)[right]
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
    weights = np.zeros(2**FEATURE_BITS, np.int8)
    weights[used] = np.clip(np.round(result.x / scansion.WEIGHT_STEP), -127, 127)
    np.savez_compressed(scansion.MODEL, weights=weights)
    print(f"{len(lines)} lines, {len(choices.at)} meetings of vowels, loss {result.fun / len(lines):.4f} a line")


if __name__ == "__main__":
    train(read_lines(sys.argv[1], "es", sys.argv[2:]))
