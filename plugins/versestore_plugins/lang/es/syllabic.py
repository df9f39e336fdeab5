"""Spanish: vowels that meet share a syllable, and a line counts one syllable after its last stress."""

import numpy as np

from versestore_plugins.engines.arrays import Floats, Ints
from versestore_plugins.engines.syllabic.metres import (
    Metres,
    hendecasyllable_beats,
    hendecasyllable_rhythm,
    stressed_at,
)
from versestore_plugins.engines.syllabic.scansion import Syllabics
from versestore_plugins.engines.syllabic.vowels import Phonology
from versestore_plugins.lang.es.weak_words import find_weak


def _rhythm(stresses: Ints) -> Floats:
    kinds = [stressed_at(stresses, 6) | stressed_at(stresses, 4, 8), stressed_at(stresses, 4)]
    score = np.select(kinds, [0.7, -2.0], -4.0)
    for position, cost in ((5, 0.7), (7, 0.5), (9, 0.5)):
        score -= cost * stressed_at(stresses, position)
    return score


RULES = Syllabics(
    Phonology(find_weak),
    Metres(
        common={11: 30, 8: 25, 7: 12, 6: 4, 5: 3, 9: 3, 4: 2, 10: 2, 12: 1, (7, 7): 8},
        hemistichs=((5, 5), (6, 6), (7, 5), (7, 7), (8, 8), (9, 9)),
        rhythm=hendecasyllable_rhythm(_rhythm),
        inner_beats=hendecasyllable_beats,
    ),
)
