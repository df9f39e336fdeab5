"""What the scanner needs to be told about a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from versestore_plugins.engines.arrays import Flags, Ints
from versestore_plugins.engines.quantitative.metres import METRES, Metre


class Role(IntEnum):
    """What a vowel letter is when it makes no syllable."""

    CONSONANT = 1
    """One that may close the syllable before it, as the u of silua does."""
    GLIDE = 2
    """One that closes none, as the u of lingua."""
    OFFGLIDE = 3
    """The end of a diphthong."""
    SLURRED = 4
    """One long syllable with the next vowel, by synizesis."""


@dataclass(frozen=True)
class Join:
    """Where a vowel letter may make no syllable of its own.

    >>> from versestore_plugins.engines.quantitative import scan_text
    >>> scan_text("saecula condet", Quantities(joins=(Join("e(?<=ae)", Role.OFFGLIDE, 6),)))
    [('adonic', '10011', '10010')]
    """

    pattern: str
    """It matches that one letter, in a word of plain small letters, whose edges are `^` and `$`."""
    role: Role
    odds: float
    """The log odds that it makes none. The model adds to them."""


def penultimate_law(size: Ints, long_penult: Flags, enclitic: Flags) -> Ints:
    """How many syllables follow each word's accent: one if the penult is long or an enclitic follows, else two."""
    return np.minimum(np.where(long_penult | enclitic, 1, 2), size - 1)


@dataclass(frozen=True, eq=False)
class Quantities:
    """`RULES` of a language's `quantitative.py`. With the defaults, the length of a vowel is left to the metre.

    >>> from versestore_plugins.engines.quantitative import scan_text
    >>> scan_text("conticuere omnes intentique ora tenebant", Quantities())
    [('hexameter', '10011111110011', '00011000110010')]
    """

    metres: tuple[Metre, ...] = METRES
    vowels: str = "aeiouy"
    respelt: Mapping[str, str] = field(default_factory=dict)
    """The letters that stand for others, such as æ."""
    consonant_forms: Mapping[str, str] = field(default_factory=dict)
    """The letters that some editions print for a vowel letter when it is a consonant, such as v for u."""
    silent: str = "h|u(?<=qu)"
    """A pattern of the letters that count as neither vowel nor consonant."""
    double: str = "xz"
    mutes: str = "bcdfgkpt"
    liquids: str = "lr"
    """After a mute, they need not make the syllable before it long."""
    joins: tuple[Join, ...] = ()
    """Of those that match a letter, the last holds."""
    lengths: Mapping[str, float] = field(default_factory=dict)
    """Patterns like those of `joins`, with the log odds that the vowel is long by nature. The model adds to them."""
    elided: str = "[aeiouy]$"
    """A pattern of the letter that ends a word whose last syllable is lost before a vowel."""
    weak: str = "(?!)"
    """The same for a last consonant that poets may leave unsounded before another."""
    prodelided: str = ""
    """The words that lose their own vowel instead, with spaces between."""
    unelided: str = ""
    """The words that are usually left in hiatus."""
    enclitic: str = "(?!)"
    """A pattern of the first letter of an enclitic, within its host."""
    unaccented: str = ""
    accent: Callable[[Ints, Flags, Flags], Ints] = penultimate_law
    sounds: Mapping[str, str] = field(default_factory=dict)
    """The phonemes of the letters, or runs of consonants, that are not their own IPA. Keys are patterns, in order."""
    glides: Mapping[str, str] = field(default_factory=lambda: {"i": "j", "u": "w", "e": "j"})
    """The phoneme of a vowel letter that opens a syllable."""
