"""Which letters usually spell which sounds, in no language in particular."""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

VOWELS = "aeiouy"
UNKNOWN, NO_LETTER = "?", "-"
LETTERS = VOWELS + "bcdfghjklmnpqrstvwxz" + UNKNOWN + NO_LETTER
"""What every character is reduced to. Its place here is its code."""

_LATINISED = str.maketrans(
    "аеэєѣиыіоуюябвгґджзйклмнпрстфхцчшщьъ" "αεηιουωβγδζθκλμνξπρσςτφχψ" "æœøıßłþðđſ",
    "aeeeeiiiouuabvggdzzjklmnprstfxccss--" "aeeiouobgdztklmnxprsstfxs" "aeoisltdds",
)  # fmt: skip

# The likeliest letter comes first. Any other sound is spelt by the letter that it looks like.
_SPELT = {
    "aɑɐæ": "aoie", "ɛɘ": "eai", "e": "eai", "iɪᵻɨ": "iyeaj", "oɔɒ": "oau", "uʊʉɯ": "uo", "yʏ": "uy", "øœ": "eou",
    "ʌ": "uoa", "əɚɜɝ": "eaoiuyr", "j": "jiyl", "wɥ": "wuov", "k": "kcqxg", "sʃʂɕ": "sctxz", "zʒʐʑ": "szjgx",
    "ɡɣɟ": "gd", "fɸ": "fpv", "vʋ": "vwuf", "β": "bv", "θ": "tcz", "ð": "dt", "t": "tdcz", "d": "dtg", "c": "tc",
    "xçχɦ": "xhcjg", "ʁɹɾʀ": "r", "ŋɲ": "ng", "ʎɫ": "l", "ʝ": "yl", "p": "pb", "b": "bv",
}  # fmt: skip
_SPELLINGS = {sound: letters for sounds, letters in _SPELT.items() for sound in sounds}


@cache
def letter_of(character: str) -> str:
    """One of `LETTERS`."""
    lower = character.lower().translate(_LATINISED)
    letter = unicodedata.normalize("NFKD", lower)[0].translate(_LATINISED)
    return letter if letter in LETTERS and letter != UNKNOWN else UNKNOWN if letter.isalnum() else NO_LETTER


@cache
def affinities(sound: str, is_nucleus: bool) -> NDArray[np.int16]:
    """How well each of `LETTERS` spells a sound. Of a diphthong or an affricate, the first part counts most."""
    vowel, consonant = (20, -20) if is_nucleus else (-20, 0)
    scores = np.array([vowel if letter in VOWELS else consonant for letter in LETTERS], np.int16)
    parts = [part for part in unicodedata.normalize("NFD", sound) if unicodedata.category(part) in ("Ll", "Lu")]
    for turn, part in enumerate(parts):
        for rank, letter in enumerate(_SPELLINGS.get(part) or letter_of(part)):
            code = LETTERS.index(letter)
            scores[code] = max(scores[code], (36 if is_nucleus else 24) - 4 * (rank > 0) - rank - 3 * turn)
    scores[LETTERS.index(NO_LETTER)] = -30
    return scores
