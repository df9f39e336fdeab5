"""Keeps espeak to a word's own language.

Some letters make it read a whole word as English, as -ware does in German Handelsware. It cannot be told not to, so
such a word is offered again in spellings that sound the same, until one passes.
"""

import re
from collections.abc import Iterator, Sequence

from versestore_plugins.engines.espeak.voices import speak_flagged
from versestore_plugins.sounds.phonemes import PRIMARY, SECONDARY

Respellings = Sequence[tuple[str, str]]

_VOWEL = "[aeiouyà-æè-ïò-öø-ýœ]"
_SYLLABLE = re.compile(f"(?:[cpst]h|sch|qu|[bcdfgkpt][lr]|(?!{_VOWEL})[a-zßç]){_VOWEL}")


def _other_spellings(word: str, respellings: Respellings) -> Iterator[str]:
    """Each respelling in turn, and then the word in two parts, the most even first."""
    for pattern, replacement in respellings:
        yield re.sub(pattern, replacement, word)
    cuts = [found.start() for found in _SYLLABLE.finditer(word) if re.search(_VOWEL, word[: found.start()])]
    for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(word))):
        yield f"{word[:cut]} {word[cut:]}"


def _native(word: str, lang: str, respellings: Respellings) -> str | None:
    for spelling in _other_spellings(word, respellings):
        if spelling != word:
            ((phonemes, is_foreign),) = speak_flagged([spelling], lang)
            if not is_foreign:
                before, mark, after = phonemes.partition(PRIMARY)
                return before + mark + after.replace(PRIMARY, SECONDARY)
    return None


def speak_natively(words: Sequence[str], lang: str, respellings: Respellings = (), loans: str = "(?!)") -> list[str]:
    """As `speak`. `respellings` pair patterns with what sounds the same. Words that match `loans` stay foreign."""
    return [
        (is_foreign and not re.search(loans, word) and _native(word, lang, respellings)) or phonemes
        for word, (phonemes, is_foreign) in zip(words, speak_flagged(words, lang), strict=True)
    ]
