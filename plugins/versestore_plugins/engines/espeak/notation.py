"""The three ways in which a user can say how a word sounds: a stress pattern, IPA, or a respelling."""

import re
import unicodedata
from collections.abc import Sequence

from versestore.plugin import word_key
from versestore_plugins.engines.espeak.rules import pronunciation
from versestore_plugins.engines.espeak.word_stress import with_fixed_stress
from versestore_plugins.engines.espeak.words import pronounce
from versestore_plugins.sounds.phonemes import (
    NON_SYLLABIC,
    PRIMARY,
    STRESS_MARKS,
    VOWELS,
    is_nucleus,
    syllables,
)

_PATTERNS = {"[012]+": "12", "[x/]+": "/", "(?=.*x)(?=.*X)[xX]+": "X", "[-+]+": "+"}
_IPA_LETTER = re.compile("[\u0250-\u02b8\u02c8\u02cc\u02d0\u0329\u032f\u0361]")
_TYPED_IPA = str.maketrans(
    {"'": PRIMARY, "’": PRIMARY, ":": "ː", "g": "ɡ", ".": " ", "-": " ", "ʔ": " ", "ʦ": "ts", "ʧ": "tʃ", "ʤ": "dʒ"}
    | dict.fromkeys("\u0361\u035c", "")
)


class NotationError(ValueError):
    """What is wrong with an entry, and how to put it right."""


def stress_pattern(value: str) -> str | None:
    """The value as digits, if it is a pattern such as 010, x/x, xXx or -+-."""
    value = value.replace(" ", "")
    for pattern, strong in _PATTERNS.items():
        if re.fullmatch(pattern, value):
            return value if strong == "12" else "".join("01"[sign == strong] for sign in value)
    return None


def _from_ipa(value: str, lang: str) -> str:
    text = unicodedata.normalize("NFC", value.strip("/[] ")).translate(_TYPED_IPA)
    for symbol, preferred in pronunciation(lang).ipa_preferred.items():
        text = text.replace(symbol, preferred)
    if stray := re.search(r"[^\w\s\u0300-\u036f]|[\d_A-Z]", text):
        raise NotationError(f"{stray[0]!r} is no IPA symbol.")
    pairs = pronunciation(lang).ipa_pairs
    sign = rf"[{STRESS_MARKS}]|(?:[{VOWELS}]{{2}}{NON_SYLLABIC}|tʃ|dʒ|{pairs}|\w)[ːˑʰʲʷ\u0300-\u036f]*"
    phonemes, mark = [], ""
    # IPA puts the mark before the syllable; the store has it on the nucleus.
    for item in re.findall(sign, text):
        if item in STRESS_MARKS:
            mark = item
        elif is_nucleus(item):
            phonemes.append(mark + item)
            mark = ""
        else:
            phonemes.append(item)
    if mark or not phonemes:
        raise NotationError("The IPA needs a vowel after each stress mark." if mark else "The IPA is empty.")
    return " ".join(phonemes)


def _pattern_of(phonemes: str) -> str:
    return "".join(str(syllable.stress) for syllable in syllables(phonemes))


def _with_pattern(spelling: str, phonemes: str, pattern: str, lang: str, *, is_ipa: bool) -> str:
    if len(pattern) != (count := len(syllables(phonemes))):
        lost_zero = len(pattern) < count and pattern[0] == "1"
        raise NotationError(
            f"The stress has {len(pattern)} syllable(s), but /{phonemes.replace(' ', '')}/ has {count}. "
            "To change their number, give IPA or a respelling."
            + " If a spreadsheet dropped a leading 0, write x for 0 and / for 1."
            * lost_zero
        )
    return with_fixed_stress(spelling, phonemes, pattern, None if is_ipa else pronunciation(lang).word_stress)


def entry_phonemes(word: str, values: Sequence[str], lang: str) -> str:
    """The phonemes that an entry's values ask for: a sound, a stress pattern, or one of each."""
    patterns = [pattern for value in values if (pattern := stress_pattern(value))]
    sounds = [value for value in values if not stress_pattern(value)]
    if len(patterns) > 1 or len(sounds) > 1:
        raise NotationError("Give at most one pronunciation and one stress pattern. A comment starts with #.")
    spelling = sounds[0] if sounds else word
    is_ipa = bool(sounds) and (spelling[0] in "/[" or _IPA_LETTER.search(spelling) is not None)
    if is_ipa:
        phonemes = _from_ipa(spelling, lang)
        if PRIMARY in phonemes:
            patterns.append(_pattern_of(phonemes))
        elif not patterns and len(syllables(phonemes)) > 1:
            raise NotationError("Put ˈ before the stressed syllable, or add a stress pattern.")
    else:
        if sounds and not re.fullmatch(r"[^\W\d_]+", re.sub("[-'\u0300-\u0dff]", "a", word_key(spelling))):
            raise NotationError(f"{spelling!r} is neither a stress pattern, IPA between slashes, nor a respelling.")
        # In a respelling such as re-CORD, the capitals show the stress.
        parts = spelling.split("-")
        if sounds and len(parts) > 1 and any(map(str.isupper, parts)):
            patterns.append("".join("01"[part.isupper()] for part in parts))
            spelling = "".join(parts)
        phonemes = pronounce([spelling], lang)[0] or ""
        if not phonemes:
            raise NotationError(f"espeak has no sound for {spelling!r}. Give IPA.")
    return _with_pattern(word_key(spelling), phonemes, patterns[0], lang, is_ipa=is_ipa) if patterns else phonemes
