"""Measures how far a text's edition is from each candidate's: in spelling, punctuation, capitals and lineation."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.stylometry.attribution.engine.data import Arrays, pack, unpack
from versestore.stylometry.attribution.strangers.hashed import by_hash, word_hashes
from versestore.stylometry.attribution.strangers.wording import Words
from versestore.stylometry.features.arrays import Floats, Integers, add_up, rows_by, take_columns, without_empty_columns

ASPECTS = ("spelling", "punctuation", "capitals", "lineation")


class _Trait(NamedTuple):
    aspect: str
    pattern: str
    of_lines: bool = False
    """Whether its rate is of lines, and not of words."""


_TRAITS = [
    *(_Trait("punctuation", marks) for marks in (",", ";", ":", r"\.+|…", "!", r"\?", r"[–—―]|--+| - ", r"\(")),
    _Trait("punctuation", r"[\pL\pM]$", of_lines=True),
    _Trait("capitals", r"^\PL*\p{Ll}", of_lines=True),
    _Trait("capitals", r"^\PL*\p{Lu}", of_lines=True),
    _Trait("capitals", r"[\p{Ll},] \p{Lu}\p{Ll}"),
    _Trait("lineation", r"^."),
]
# Added to both counts before they are compared, so that two marks against none is no great difference.
SMOOTHING = 1.0
CHANCE_DEVIATIONS = 1.0
# Spelling has one rate, where the other aspects have several, and it reaches most features.
SPELLING_WEIGHT = 3


class Printing(NamedTuple):
    """What an editor decides, line by line."""

    traits: Floats
    """Lines by `_TRAITS`, then the line's words and 1."""
    words: sparse.csr_array
    """Lines by the distinct written words."""
    forms: Integers
    """The hashes of those words."""
    keys: Integers
    """The hashes of their keys."""

    @classmethod
    def of(cls, texts: pa.ChunkedArray, words: Words) -> Self:
        patterns = [*(trait.pattern for trait in _TRAITS), "^."]
        # Arrow looks for ^ again after each match.
        counts = [
            (pc.match_substring_regex if own[0] == "^" else pc.count_substring_regex)(texts, own) for own in patterns
        ]
        counts.insert(-1, pc.add(pc.count_substring(texts, " "), 1))
        traits = np.column_stack([own.to_numpy() for own in counts]).astype(np.float32)
        return cls(traits, words.tally(), word_hashes(words.written), word_hashes(words.keys))


@dataclass(frozen=True)
class Editions:
    """How each candidate's known texts are printed."""

    traits: Floats
    forms: sparse.csr_array
    keys: sparse.csr_array
    novelty: Floats
    """How often a word that the candidate has used comes in a new spelling."""

    @classmethod
    def of(cls, printing: Printing, author: Integers, known: Integers | slice = slice(None)) -> Self:
        rows = np.arange(len(author))[known]
        own = [rows[places] for places in rows_by(author[rows], int(author.max()) + 1)]
        words = add_up(printing.words, own)
        keys = by_hash(words, printing.keys)
        # Each token in turn is taken for a new one.
        again = words.multiply(take_columns(keys, printing.keys) > 1)
        novelty = ((again == 1).sum(axis=1) + 1) / (again.sum(axis=1) + 20)
        return cls(add_up(printing.traits, own), by_hash(words, printing.forms), keys, novelty)

    def distances(self, printing: Printing, spans: list[Integers]) -> Floats:
        """Texts by candidates by `ASPECTS`: the sum of the log ratios of their rates, beyond what chance explains."""
        traits = add_up(printing.traits, spans)[:, None]
        words, own = without_empty_columns(add_up(printing.words, spans))
        bases = [-1 if trait.of_lines else -2 for trait in _TRAITS]
        expected = traits[:, :, bases] * self.traits[:, :-2] / np.maximum(self.traits[:, bases], 1)
        ratios = np.abs(_sure_log_ratio(traits[:, :, :-2], expected))
        used = take_columns(self.keys, printing.keys[own]).T > 0
        spelt = take_columns(self.forms, printing.forms[own]).T > 0
        known, novel = (words @ used).toarray(), (words @ (used > spelt)).toarray()
        spelling = np.maximum(_sure_log_ratio(novel, known * self.novelty), 0)
        others = [ratios[:, :, [trait.aspect == aspect for trait in _TRAITS]].sum(axis=2) for aspect in ASPECTS[1:]]
        return np.stack([SPELLING_WEIGHT * spelling, *others], axis=2)

    def arrays(self) -> Arrays:
        return {"traits": self.traits, "novelty": self.novelty} | pack("forms", self.forms) | pack("keys", self.keys)

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        return cls(arrays["traits"], unpack("forms", arrays), unpack("keys", arrays), arrays["novelty"])


def _sure_log_ratio(found: Floats, expected: Floats) -> Floats:
    found, expected = found + SMOOTHING, expected + SMOOTHING
    ratio = np.log(found / expected)
    sure: Floats = np.sign(ratio) * np.maximum(np.abs(ratio) - CHANCE_DEVIATIONS / np.sqrt((found + expected) / 2), 0)
    return sure
