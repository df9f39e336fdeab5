"""Pronunciation for a language in which the place of the stress decides which vowels are glides."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from versestore.plugin import find_language
from versestore_plugins.engines.espeak.word_stress import WordStress, restress


@dataclass(frozen=True)
class StressFirst:
    """A `Pronunciation.pronounce` in two steps, between which the model `syllabic_stress` may move the stress."""

    lang: str
    start: Callable[[Sequence[str]], list[str]]
    """From words to phonemes in which all that could take the stress is a vowel."""
    finish: Callable[[Sequence[str], list[str]], list[str]]
    """From the words and those phonemes to the final ones."""
    written: re.Pattern[str]
    """Found in the words whose spelling shows their stress, which then stays where it is."""
    impossible: re.Pattern[str]
    """Found in phonemes whose stress the model may not choose."""

    def __call__(self, words: Sequence[str]) -> list[str]:
        spoken = self.start(words)
        if model := find_language(self.lang).model("syllabic_stress"):
            moved = zip(words, spoken, restress(words, list(spoken), model, WordStress()), strict=True)
            spoken = [
                old if old == new or self.written.search(word) or self.impossible.search(new) else new
                for word, old, new in moved
            ]
        return self.finish(words, spoken)
