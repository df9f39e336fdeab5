"""What the tagger knows of a batch's word types, by way of the lexicon."""

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.hashing import Hashes, digest
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.morphology import words

LOWER, TITLE, UPPER, CLOSING, PAUSE, OPENING, INITIAL, SYMBOL = range(8)


def _shape(spelling: str) -> int:
    if not spelling.isalnum():
        if words.is_punctuation(spelling):
            return CLOSING if spelling[:1] in ".!?" else OPENING if spelling[:1] in "\"'([¿¡-–—:" else PAUSE
        if spelling != "&" and not any(map(str.isalnum, spelling)):
            return SYMBOL
    return LOWER if spelling == spelling.lower() else UPPER if len(spelling) > 1 and spelling.isupper() else TITLE


def _plain(forms: list[str]) -> list[str]:
    return list(map(words.plain, forms))


def _shapes(spellings: Entries) -> NDArray[np.uint8]:
    return np.fromiter(map(_shape, spellings.texts()), np.uint8)


def _words(lower: Entries, lang: str) -> NDArray[np.object_]:
    return np.fromiter(words.read(lower.texts(), lang), object)


def _traits(lower: Entries, lang: str) -> Hashes:
    return words.traits(lower.words, lower.each(_words, lang).tolist(), lang)


def _is_listed(lower: Entries, lang: str) -> NDArray[np.bool_]:
    return np.asarray(lower.each(_traits, lang)[:, words.TRAITS.index("listing")] != digest("??"))


def spellings_of(forms: Entries) -> Entries:
    """The forms without their typography. The functions below take these."""
    return forms.rewritten(_plain)


def shapes_of(spellings: Entries) -> NDArray[np.uint8]:
    return spellings.each(_shapes)


def looked_up(spellings: Entries, lang: str) -> list[words.Word]:
    return list(spellings.lower().each(_words, lang).tolist())


def traits_of(spellings: Entries, lang: str) -> Hashes:
    return spellings.lower().each(_traits, lang)


def is_listed(spellings: Entries, lang: str) -> NDArray[np.bool_]:
    """Whether the dictionary has each word, in some spelling."""
    return spellings.lower().each(_is_listed, lang)
