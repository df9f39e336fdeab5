"""Puts a word's possible headwords in order, by how common bare verse shows them and their endings to be."""

from functools import cache

import numpy as np

from versestore.plugin import find_language
from versestore_plugins.engines.hashing import digest

_UNSEEN = 0.1
"""The count of a headword or an ending that the model lacks."""
_FAR_FETCHED = 20
_OWN = 2
"""How much it counts that the dictionary gives a headword for this very form."""


def keys_of(word: str, headword: str, paradigm: str) -> tuple[int, int, int]:
    """The keys of the headword, of its paradigm, and of the word's ending in that paradigm."""
    return digest(headword), digest(f"-{paradigm}"), digest(f"-{paradigm} {word[-2:] * (word != headword)}")


@cache
def _counts(lang: str) -> dict[int, float]:
    if not (path := find_language(lang).model("ranking")):
        return {}
    with np.load(path) as model:
        return dict(zip(model["keys"].tolist(), model["counts"].tolist(), strict=True))


def chance(keys: tuple[int, int, int], counts: dict[int, float]) -> float:
    headword, kind, ending = keys
    return (counts.get(headword, 0) + _UNSEEN) * (counts.get(ending, 0) + _UNSEEN) / (counts.get(kind, 0) + 1)


def ranked(word: str, headwords: dict[str, str], lang: str) -> list[str]:
    """The likeliest first, and without the far-fetched. Each comes with its paradigm, the dictionary's own first."""
    if len(headwords) < 2:
        return list(headwords)
    chances = {headword: chance(keys_of(word, headword, own), _counts(lang)) for headword, own in headwords.items()}
    chances[next(iter(headwords))] *= _OWN
    least = max(chances.values()) / _FAR_FETCHED
    return sorted((one for one in headwords if chances[one] >= least), key=chances.__getitem__, reverse=True)
