"""Which words speech leaves unstressed, in a language that has no model or rule to say so."""

from collections.abc import Callable
from functools import cache

from versestore_plugins.engines.espeak.voices import speak
from versestore_plugins.sounds.phonemes import syllables

_LONGEST = 8


@cache
def weak_word_test(lang: str, listed: str) -> Callable[[str], bool]:
    """A test of a word in lower case: whether it is `listed`, with spaces between, or else weak for espeak."""
    words = set(listed.split())

    def is_weak(word: str) -> bool:
        if word in words or len(word) > _LONGEST or not word.replace("'", "").isalpha():
            return word in words
        # espeak stresses a word that stands alone, but not a word of grammar that another follows.
        spoken = syllables(speak([f"{word} {word}"], lang)[0])
        return all(syllable.stress != 1 for syllable in spoken[: len(spoken) // 2])

    return is_weak
