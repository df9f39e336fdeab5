"""A stress that the text itself marks with an accent."""

import re
import unicodedata

from versestore.plugin import word_key
from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.word_stress import with_fixed_stress
from versestore_plugins.sounds.phonemes import syllables

_VOWEL = "[aeiouyæøœаеиоуыэюяіѣѵєαεηιουω]"


def _bare(letters: str) -> str:
    return re.sub(r"[\W\u0300-\u036f]", "", unicodedata.normalize("NFD", letters.replace("й", "j")))


def with_written_stress(form: str, phonemes: str, marked: re.Pattern[str], rules: Pronunciation) -> str:
    """The phonemes, with a fixed stress on each vowel that is `marked`. Beside an acute, a grave is secondary."""
    form = unicodedata.normalize("NFC", form)
    count, marks = (
        len(syllables(phonemes)),
        [mark for mark in marked.finditer(form) if re.search(_VOWEL, _bare(mark[0]))],
    )
    if not count or not marks:
        return phonemes
    # Vowel letters are syllables if their numbers agree. Otherwise some stand together for one, or are mute.
    vowel = _VOWEL if len(re.findall(_VOWEL, _bare(form))) == count else _VOWEL + "+"
    digits = ["0"] * count
    for mark in marks:
        is_grave = "\u0300" in unicodedata.normalize("NFD", mark[0])
        digits[min(len(re.findall(vowel, _bare(form[: mark.end()]))), count) - 1] = "2" if is_grave else "1"
    pattern = "".join(digits)
    return with_fixed_stress(
        word_key(form), phonemes, pattern if "1" in pattern else pattern.replace("2", "1"), rules.word_stress
    )
