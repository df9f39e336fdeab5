"""What the tagger needs to be told about a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from versestore.plugin import find_language
from versestore_plugins.engines.espeak.word_stress import WordStress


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
