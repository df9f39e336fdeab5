"""Corrects espeak's choice of a word's main stress, by a linear model learnt from regular metre.

espeak misplaces the stress of whole classes of words (umfangen, bleibet, wherein, names). The model
scores each syllable by the phonemes around it. `training/word_stress.py` rebuilds it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.hashing import Cue, load, slots
from versestore_plugins.engines.phoneme_table import PhonemeTable
from versestore_plugins.sounds.phonemes import (
    FIXED_STRESS,
    FIXED_WEAK,
    PRIMARY,
    SECONDARY,
    is_nucleus,
    stress_of,
    syllables,
    unmarked,
)

TABLE_SIZE = 1 << 19
TRUST_IN_ESPEAK = 2.5
"""What espeak's own choice starts with, in log odds."""

# How many phonemes before and after a nucleus make a feature; 99 reaches the edge of the word.
_WINDOWS = (
    (0, 1), (0, 2), (0, 3), (0, 5), (1, 1), (1, 2), (1, 3), (2, 0), (2, 2), (2, 4), (3, 0), (3, 1), (3, 3), (5, 2),
    (99, -2), (99, -1), (99, 0), (99, 1), (99, 3), (-2, 99), (-1, 99), (0, 99), (2, 99), (99, 99),
)  # fmt: skip


class Candidates(NamedTuple):
    """The syllables of a list of words, in order."""

    word: NDArray[np.int64]
    place: NDArray[np.int64]
    size: NDArray[np.int64]
    """The number of syllables in the word."""
    is_primary: NDArray[np.bool_]
    is_reduced: NDArray[np.bool_]
    features: NDArray[np.uint32]
    """A row for each kind of feature, and a column for each syllable."""


@dataclass(frozen=True)
class WordStress:
    """How a language's stresses are moved, by its model `word_stress` if it has one, or by the user."""

    margin: float = 0.0
    """The further log odds that it takes to overrule espeak."""
    decides: Callable[[Candidates], NDArray[np.bool_]] = lambda found: found.size > 1
    """For each syllable, whether the model decides its word's stress."""
    full_vowel: Callable[[str, int, list[str]], str] = lambda spelling, place, following: "ə"
    """What a schwa stands for once it is stressed, from the word, the syllable's place and the phonemes after it."""
    reduces: Callable[[list[str], int, bool], bool] = lambda phonemes, at, is_earlier: False
    """Whether the phoneme `at` becomes a schwa when it loses the stress to a later or an earlier syllable."""
    restressed: Callable[[str, int], str | None] = lambda spelling, place: None
    """The word's phonemes with the stress on that syllable, where its spelling settles them."""


def candidates(words: Sequence[str]) -> Candidates:
    """`words` are phonemes with a space at each end, so that the empty strings there mark the edges."""
    table = PhonemeTable(words)
    at, word, place, start, end = table.nuclei, table.word, table.place, table.start, table.end
    codes, stretch = table.codes, table.stretch
    mark = table.each(stress_of, np.int64)[at]
    first, last = np.minimum(place, 4), np.minimum(table.sizes[word] - 1 - place, 4)
    shape = (mark * 5 + first) * 5 + last
    rows: list[Cue] = [(stretch(at - before, at + after + 1), place * (before == 99)) for before, after in _WINDOWS]
    rows += [(stretch(start, start + length), first * 3 + mark) for length in (3, 4, 5, 6)]
    rows += [(stretch(end - length, end), last * 3 + mark) for length in (3, 4, 5, 6)]
    rows += [(codes[at], shape), (codes[start], shape), (codes[at], mark)]
    features = np.stack(list(slots(rows, TABLE_SIZE)))
    is_reduced = table.each(("ə", "i", "ʊ").__contains__, bool)[at] | (table.each("ɪ".__eq__, bool)[at] & (last == 0))
    return Candidates(word, place, table.sizes[word], mark == 1, is_reduced, features)


def strongest(found: Candidates, weights: NDArray[np.floating], rules: WordStress) -> NDArray[np.intp]:
    """The syllable that gets each word's main stress."""
    scores = weights[found.features].sum(0) + (TRUST_IN_ESPEAK + rules.margin) * found.is_primary
    return np.asarray(np.lexsort((-scores, found.word))[found.place == 0])


def with_a_stress(words: list[str]) -> list[str]:
    """Give a main stress to the polysyllables that espeak leaves weak, such as seinen and upon."""

    def stressed(phonemes: str) -> str:
        found = syllables(phonemes)
        if len(found) < 2:
            return phonemes
        place = max(range(len(found)), key=lambda place: (found[place].stress, found[place].nucleus != "ə"))
        return move_stress("", phonemes, place, WordStress())

    return [phonemes if PRIMARY in phonemes else stressed(phonemes) for phonemes in words]


def restress(spellings: Sequence[str], words: list[str], model: Path, rules: WordStress) -> list[str]:
    """The phonemes of the words, with the main stress of each polysyllable where the model puts it."""
    words = with_a_stress(words)
    found = candidates(words)
    best = strongest(found, load(model)["weights"], rules)
    best = best[~found.is_primary[best] & rules.decides(found)[best]]
    for word, place in zip(found.word[best].tolist(), found.place[best].tolist(), strict=True):
        words[word] = move_stress(spellings[word], words[word], place, rules)
    return words


def is_open(following: list[str]) -> bool:
    """Whether a vowel ends its syllable, given the phonemes after it."""
    return len(following) < 2 or is_nucleus(following[0]) or is_nucleus(following[1])


def move_stress(spelling: str, phonemes: str, place: int, rules: WordStress) -> str:
    """Put the main stress on the syllable at `place`, from 0, and let the vowels follow."""
    if respoken := rules.restressed(spelling, place):
        return respoken
    items = phonemes.split()
    nuclei = [at for at, item in enumerate(items) if is_nucleus(item)]
    for other, at in enumerate(nuclei):
        vowel = unmarked(items[at])
        if other == place:
            items[at] = PRIMARY + (rules.full_vowel(spelling, place, items[at + 1 :]) if vowel == "ə" else vowel)
        elif items[at].startswith(PRIMARY):
            if rules.reduces(items, at, other < place):
                items[at] = "ə"
            else:
                items[at] = vowel if abs(other - place) == 1 else SECONDARY + vowel
        elif other == place - 1:
            items[at] = vowel
    return f" {' '.join(items)} "


def with_fixed_stress(spelling: str, phonemes: str, pattern: str, rules: WordStress | None) -> str:
    """The phonemes with a digit's stress on each syllable, for scansion to keep. With `rules` the vowels follow."""
    if "1" in pattern and rules:
        phonemes = move_stress(spelling, phonemes, pattern.index("1"), rules)
    marks = {"0": "", "1": FIXED_STRESS, "2": SECONDARY}
    pending = iter([marks[digit] for digit in pattern] if "1" in pattern else [FIXED_WEAK] * len(pattern))
    return " ".join(next(pending) + unmarked(item) if is_nucleus(item) else item for item in phonemes.split())
