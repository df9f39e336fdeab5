"""What the scanner needs to be told about a language."""

from collections.abc import Callable
from dataclasses import dataclass, field

from versestore_plugins.engines.arrays import Flags, Floats, Ints
from versestore_plugins.engines.syllabic.metres import Metres
from versestore_plugins.engines.syllabic.vowels import Phonology, Vowels


@dataclass(frozen=True)
class Syllabics:
    """`RULES` of a language's `syllabic.py`.

    >>> scan("O vento leva as folhas do caminho", "pt", Syllabics())
    [('S11', '01010100010')]
    """

    phonology: Phonology = field(default_factory=Phonology)
    metres: Metres = field(default_factory=Metres)
    odds: Callable[[Vowels], Floats] = Vowels.usual_odds
    """The log odds that each of `Vowels.meetings` makes one syllable. The model `syllabic`, if any, adds to them."""
    accents: Callable[[Vowels, Ints, Flags], Flags] = lambda vowels, carriers, stressed: stressed
    """The stresses as a reader gives them, from the vowel that carries each metrical syllable and its own stress."""
    sure: float = 0.97
    """How often a reader agrees where there is no choice."""
    doubtful_word: float = 0.75
    """What each word that readers differ on leaves of that."""
