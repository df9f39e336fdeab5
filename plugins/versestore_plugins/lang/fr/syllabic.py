"""French: a mute e counts unless a vowel follows, no other vowels join, and a line is counted to its last stress."""

import re

import numpy as np

from versestore_plugins.engines import dictionary
from versestore_plugins.engines.arrays import Flags, Floats, Ints, shifted
from versestore_plugins.engines.batch import TokenTests
from versestore_plugins.engines.syllabic.metres import Metres, stressed_at
from versestore_plugins.engines.syllabic.scansion import Syllabics
from versestore_plugins.engines.syllabic.vowels import ACROSS, HIATUS, RISING, Phonology, Vowels

DETERMINERS = """le la les un une des du au aux ce cet cette ces mon ton son ma ta sa mes tes ses notre votre
    nos vos leur leurs quel quelle quels quelles quelque quelques chaque"""
PRONOUNS = "je tu il ils on me te se ne y en qui que dont où"
LINKS = "à a de dans par pour sur sous sans vers chez dès avec entre contre et ou ni mais car si comme quand"
CONJUNCTIONS = "lorsque puisque quoique parce jusque jusqu' lorsqu' puisqu' quoiqu' ô o très"
AUXILIARIES = "ai as est es ont sont suis"
TONIC_OR_NOT = "nous vous elle elles lui"
"""Weak before their verb, and stressed after a preposition."""

# Two syllables where Latin had two vowels, or a suffix was added: nati-on, ri-ant, jou-er. The model knows more.
DIAERESIS = r"[iï][aâoôu]|ieu[sx]|ien[ct]|ié(?![gc])(?<![tm]ié)|ii|y[aeéo]|ou[aâeéèêiîï]|u[aâeéèêo]|ruin"
SYNAERESIS = r"^(d|ad|c|l|m|v|p|ess|mil|[ém]p|mons|mess)ieu|^yeu|[tv]ien|^(diab|fiac|viand|liard|pioch|oui$|fouet)"
NEVER = 20.0


def find_weak(words: TokenTests) -> tuple[Flags, Flags]:
    among, after, before = words.among, words.after, words.before
    closes = before(", ; : . ! ? ) … ... — »")
    noun = among("son ton vers pour") & after("le un du au ce mon ton son mes tes ses les des ces", "leur leurs")
    tonic = among(TONIC_OR_NOT) & after("à de d' dans par pour sur sous sans vers chez avec entre contre en")
    weak = among(DETERMINERS, PRONOUNS, LINKS, CONJUNCTIONS, AUXILIARIES, TONIC_OR_NOT)
    stressed = noun | tonic | (closes & ~among("et ou mais car que qui où dont si comme quand ô"))
    return weak & ~stressed, among(AUXILIARIES) & ~closes


def _is_plural_verb(word: str) -> bool:
    """The -ions and -iez of a verb are one syllable, unless the i belongs to its stem, as in oublions."""
    lemma = dictionary.entries("fr").get(word, "") if word.endswith(("ions", "iez")) else ""
    return bool(lemma and re.search("(?<!i)er$|[^r]ir$|(?<!ri)re$", lemma))


def _odds(vowels: Vowels) -> Floats:
    at, matching = vowels.meetings, vowels.matching
    kind, word, before = vowels.meeting[at], vowels.word[at], vowels.word[at - 1]
    is_mute = vowels.has_sound("ə")
    # The e of le or que is written only where it is not elided.
    elides = is_mute[at - 1] & np.where(
        kind == HIATUS, matching("e-")[word], (np.diff(vowels.word_offsets) > 1)[before]
    )
    is_elided = shifted(vowels.meeting, 1)[at] == ACROSS
    opens_weakly = vowels.is_glide[at] | matching("^h")[word]
    parts = (matching(DIAERESIS) & ~matching(SYNAERESIS))[word]
    is_oi = vowels.has_sound("u")[at - 1] & ~matching("ou[aâeéèêiîï]|o[eêë]|w")[word]
    is_plural_verb = vowels.wording.passing(_is_plural_verb)[vowels.tokens[word]]
    cases: list[tuple[Flags, float | Floats]] = [
        (elides & opens_weakly, 4.0),
        (elides, 9.0),
        ((kind == ACROSS) & is_mute[at - 1], -1.0),
        (kind == ACROSS, -NEVER),
        ((kind == RISING) & is_oi, NEVER),
        ((kind == RISING) & is_plural_verb & (at == vowels.anchors[word]), 5.0),
        (kind == RISING, np.where(parts, -2.0, 3.0)),
        # The e of vie or joie is elided, or else silent; until about 1600 it could count.
        (is_mute[at] & is_elided, -NEVER),
        (is_mute[at], 2.0),
    ]
    return np.select([holds for holds, _ in cases], [odds for _, odds in cases], -5.0)


def _caesuras(length: Ints, stresses: Ints) -> Ints:
    """The stresses that part a line: 6+6 or else 4+4+4 in the alexandrine, and 4+6, 5+5 or 6+4 in the decasyllable."""
    fourth, fifth, sixth = (stressed_at(stresses, position) for position in (4, 5, 6))
    ternary = ~sixth & stressed_at(stresses, 4, 8)
    in_ten = np.select([fourth, fifth, sixth], [1 << 3, 1 << 4, 1 << 5], 1 << 3)
    return np.select([length == 12, length == 10], [np.where(ternary, 1 << 3 | 1 << 7, 1 << 5), in_ten], 0)


def _rhythm(length: Ints, stresses: Ints) -> Floats:
    beats = _caesuras(length, stresses)
    kept = stresses & beats == beats
    return np.select([~kept, beats == 1 << 5, beats == 1 << 3], [-1.5, 0.5 * (length == 12), 0.3], 0.0)


RULES = Syllabics(
    Phonology(
        find_weak,
        vowels=("a", "eɛ", "ijɪ", "oɔ", "uwʊ", "yɥ", "øœ", "ə", "ɑ"),
        rising=("j", "w", "ɥ"),
        falling=(),
        firm_between_vowels=True,
        links={
            "z": "[sxz]$",
            "t": "(?<!^e)t$|d$",
            "n": "^(un|aucun|[mtsb]?on|en|bien|rien)$",
            "p": "^trop$|^beaucoup$",
        },
    ),
    Metres(
        common={12: 55, 8: 22, 10: 7, 7: 4, 6: 5, 5: 2, 4: 2, 3: 1, 2: 1, 9: 0.4, 11: 0.2, 13: 0.1, 14: 0.1},
        after_last_stress=0,
        rhythm=_rhythm,
        inner_beats=_caesuras,
    ),
    odds=_odds,
)
