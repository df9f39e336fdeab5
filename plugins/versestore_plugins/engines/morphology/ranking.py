"""Puts a word's possible headwords in order, by how common bare verse shows them and their endings to be."""

import re
from collections.abc import Callable
from functools import cache

import numpy as np

from versestore.plugin import find_language
from versestore_plugins.engines.hashing import digest

_ENDING = re.compile("[aeiou]+[^aeiou]*$")
_UNSEEN = 0.1
"""The count of a headword or an ending that the model lacks."""
_FAR_FETCHED = 20
_ENDINGS = 20
_OWN = 4
"""How much it counts that the dictionary gives a headword for this very form."""


def _last_syllable(word: str) -> int:
    """Where the last vowels begin."""
    return found.start() if (found := _ENDING.search(word)) else 0


def keys_of(word: str, headword: str, paradigm: str) -> tuple[int, int, int]:
    """The keys of the headword, of its paradigm, and of the word's ending in that paradigm."""
    stem = _last_syllable(headword)
    ending = word[stem:] if word[:stem] == headword[:stem].lower() else word[_last_syllable(word) :]
    return digest(headword), digest(f"-{paradigm}"), digest(f"-{paradigm} {ending}")


@cache
def _counts(lang: str) -> dict[int, float]:
    if not (path := find_language(lang).model("ranking")):
        return {}
    with np.load(path) as model:
        return dict(zip(model["keys"].tolist(), model["counts"].tolist(), strict=True))


def chance(keys: tuple[int, int, int], counts: dict[int, float], own_share: float = 0) -> float:
    """`own_share` is what the word itself added to the counts, if it is not to vouch for itself."""
    headword, kind, ending = keys
    uses = max(counts.get(headword, 0) - own_share, 0)
    return (uses + _UNSEEN) * (counts.get(ending, 0) + _UNSEEN) / (counts.get(kind, 0) + _ENDINGS)


def ranked(word: str, headwords: list[str], paradigm: Callable[[str], str], lang: str) -> list[str]:
    """The likeliest first, and without the far-fetched. The dictionary's own must be given first."""
    if len(headwords) < 2:
        return headwords
    chances = {one: chance(keys_of(word, one, paradigm(one)), _counts(lang)) for one in headwords}
    chances[headwords[0]] *= _OWN
    least = max(chances.values()) / _FAR_FETCHED
    return sorted((one for one in headwords if chances[one] >= least), key=chances.__getitem__, reverse=True)
