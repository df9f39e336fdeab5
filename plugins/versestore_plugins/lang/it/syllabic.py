"""Italian: vowels that meet share a syllable, and a line counts one syllable after its last stress."""

import numpy as np

from versestore_plugins.engines.arrays import Floats, Ints
from versestore_plugins.engines.syllabic.metres import (
    Metres,
    hendecasyllable_beats,
    hendecasyllable_rhythm,
    stressed_at,
)
from versestore_plugins.engines.syllabic.scansion import Syllabics
from versestore_plugins.engines.syllabic.vowels import ACROSS, HIATUS, RISING, Phonology, Vowels
from versestore_plugins.lang.it.accents import find_weak, spoken_accents

NEVER = 20.0


def _odds(vowels: Vowels) -> Floats:
    at, matching = vowels.meetings, vowels.matching
    kind, word, before = vowels.meeting[at], vowels.word[at], vowels.word[at - 1]
    is_i, is_u = (vowels.has_sound(vowel)[at - 1] for vowel in "iu")
    inner = kind != ACROSS
    has_dots = (
        (is_i & matching("ï")[word]) | (is_u & matching("ü")[word]) | ((kind == HIATUS) & matching("[äëöï]")[word])
    )
    cases = [
        (inner & has_dots, -5.0),
        ((kind == RISING) & is_u & matching("[qg]u[aeioàèéìò]")[word], NEVER),
        ((kind == RISING) & np.where(is_u, matching("u[oò]")[word], matching("(ch|[pbf])i[aeouàèòù]|ie")[word]), 6.0),
        # Inside a line mio and mai are one syllable, but paura and poeta three.
        ((kind == HIATUS) & (at - 1 >= vowels.anchors[word]), 4.0),
        ((kind == HIATUS) & (at == vowels.anchors[word]), -3.0),
        (kind == HIATUS, 0.0),
        # Dialepha is usual after a stressed vowel, as in però è.
        (~inner & (at - 1 == vowels.anchors[before]) & ~vowels.weak[before], 0.0),
    ]
    return np.select([holds for holds, _ in cases], [odds for _, odds in cases], 3.0)


def _rhythm(stresses: Ints) -> Floats:
    sixth, fourth = stressed_at(stresses, 6), stressed_at(stresses, 4)
    kinds = [sixth | stressed_at(stresses, 4, 8), stressed_at(stresses, 4, 7), fourth]
    score = np.select(kinds, [1.0, 0.3, -1.0], -4.0)
    for position, cost in ((3, 0.2), (5, 3.0), (9, 2.0)):
        score -= cost * stressed_at(stresses, position)
    return np.asarray(score - 0.7 * stressed_at(stresses, 7) * (sixth | ~fourth))


RULES = Syllabics(
    Phonology(find_weak, vowels=("a", "eɛ", "ijɪ", "oɔ", "uwʊ"), firm_between_vowels=True),
    Metres(
        common={11: 70, 7: 14, 8: 6, 5: 2, 6: 1.5, 9: 1.5, 10: 1, 4: 1, 12: 0.2, 13: 0.1},
        hemistichs=((5, 5), (6, 6), (7, 7), (8, 8)),
        rhythm=hendecasyllable_rhythm(_rhythm),
        inner_beats=hendecasyllable_beats,
        doubtful_places=0b1010101010,
    ),
    odds=_odds,
    accents=spoken_accents,
    sure=0.89,
    doubtful_word=0.88,
)
