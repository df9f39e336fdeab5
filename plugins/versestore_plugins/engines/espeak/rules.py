"""What the tagger needs to be told about a language."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from versestore.plugin import find_language
from versestore_plugins.engines.espeak.word_stress import WordStress, restress


@dataclass(frozen=True)
class Pronunciation:
    """`RULES` of a language's `sounds.py`.

    >>> def pronounce(words):
    ...     return [" k " if word == "'k" else sounds for word, sounds in zip(words, speak(words, "nl"))]
    >>> scan("'k Verlang naar stille dagen", "nl", Pronunciation(pronounce))
    [('I3', '0101010')]
    """

    pronounce: Callable[[Sequence[str]], list[str]] | None = None
    """From plain words in lower case to their phonemes, with a space around each. By default, espeak's own."""
    ampersand: str = ""
    """The word that & stands for."""
    weak_parts: tuple[str, ...] = ()
    """Parts of hyphenated words that have no stress."""
    strongest_part: Literal["first", "last", None] = None
    """The part of a hyphenated word that keeps its main stress. By default all do."""
    word_stress: WordStress = field(default_factory=WordStress)
    ipa_pairs: str = "ts|dz|[aeoɔ][ɪʊ]"
    """A pattern of the phonemes that users write with two letters."""
    ipa_preferred: Mapping[str, str] = field(default_factory=dict)
    """The symbols that `pronounce` has for those that users may write, so that listed words rhyme with the rest."""


def pronunciation(lang: str) -> Pronunciation:
    return find_language(lang).rules("sounds") or Pronunciation()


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
