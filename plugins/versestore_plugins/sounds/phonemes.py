"""Reading a word's entry in the `phonemes` column, such as `l ˈiː b ə`."""

import re
from functools import lru_cache
from typing import NamedTuple

PRIMARY, SECONDARY = "ˈ", "ˌ"
STRESS_MARKS = PRIMARY + SECONDARY
SYLLABIC = "\u0329"
NON_SYLLABIC = "\u032f"
VOWELS = "aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻᵿãẽĩõũäëïöü"

# A word from the user's list has IPA's doubled marks: extra strong on each stress, or extra weak if it has none.
FIXED_STRESS, FIXED_WEAK = PRIMARY * 2, SECONDARY * 2

_NUCLEUS = re.compile(f"[{STRESS_MARKS}]|.*{SYLLABIC}|[jwɥ]?[{VOWELS}](?!{NON_SYLLABIC})")


class Syllable(NamedTuple):
    """A nucleus and the consonants around it, each with a space between phonemes.

    Consonants between two nuclei are both the coda of the first and the onset of the second, because rhyme takes
    all that follows a vowel, wherever a dictionary would break the word.
    """

    onset: str
    nucleus: str
    """Without its stress mark."""
    coda: str
    stress: int
    """1 primary, 2 secondary, 0 none."""


@lru_cache(10_000)
def is_nucleus(phoneme: str) -> bool:
    """Whether the phoneme, with or without a stress mark, is a vowel, a diphthong or a syllabic consonant."""
    return _NUCLEUS.match(phoneme) is not None


def is_fixed(phonemes: str | None) -> bool:
    """Whether the user gave this word's stress, which scansion must then keep."""
    return phonemes is not None and (FIXED_STRESS in phonemes or FIXED_WEAK in phonemes)


def unmarked(phonemes: str) -> str:
    """The phonemes without stress marks."""
    return phonemes.replace(PRIMARY, "").replace(SECONDARY, "")


def syllables(phonemes: str | None) -> list[Syllable]:
    """The syllables of a word; none for punctuation or a word with no nucleus, such as Czech `v`."""
    nuclei: list[str] = []
    gaps = [""]
    for phoneme in (phonemes or "").split():
        if _NUCLEUS.match(phoneme):
            nuclei.append(phoneme)
            gaps.append("")
        else:
            gaps[-1] = f"{gaps[-1]} {phoneme}" if gaps[-1] else phoneme
    return [
        Syllable(gaps[place], nucleus.lstrip(STRESS_MARKS), gaps[place + 1], stress_of(nucleus))
        for place, nucleus in enumerate(nuclei)
    ]


def stress_of(nucleus: str) -> int:
    """1 primary, 2 secondary, 0 none."""
    if nucleus.startswith(PRIMARY):
        return 1
    return 2 if nucleus.startswith(SECONDARY) and not nucleus.startswith(FIXED_WEAK) else 0
