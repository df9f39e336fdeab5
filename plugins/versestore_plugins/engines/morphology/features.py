"""The features of every token of a batch, as 32-bit hashes. A token's context is its poem, across line ends."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin import poem_offsets
from versestore_plugins.engines.arrays import owners
from versestore_plugins.engines.batch import forms_of
from versestore_plugins.engines.hashing import Cue, Hashes, combine, digest
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.morphology import words
from versestore_plugins.engines.morphology.tags import TAG_IDS
from versestore_plugins.engines.morphology.vocabulary import (
    CLOSING,
    INITIAL,
    OPENING,
    SYMBOL,
    TITLE,
    shapes_of,
    spellings_of,
    traits_of,
)

WORD_FEATURES = [0, *range(words.TRAIT_COUNT, words.TRAIT_COUNT + 4)]
"""The rows of the type features followed by the context features that belong to one word alone."""


def _hashed(family: int, templates: list[Cue]) -> Hashes:
    """A row for each template: the hash of its place in the list and of its parts."""
    seeds = [digest(f"{family} {number}") for number in range(len(templates))]
    # Users' own models fix the way in which the parts are merged.
    return np.stack(
        [combine(*cue, seed=seed, merge=np.bitwise_xor) for seed, cue in zip(seeds, templates, strict=True)]
    )


def type_features(spellings: Entries, lang: str) -> Hashes:
    """A column for each word."""
    return _hashed(0, [(trait,) for trait in traits_of(spellings, lang).T])


class Tokens:
    """The tokens of a batch of whole poems."""

    def __init__(self, lines: pa.Table, lang: str) -> None:
        self.forms = forms_of(lines)
        self.ids = ids = self.forms.ids
        self.spellings = spellings_of(self.forms.entries)
        self._traits = np.ascontiguousarray(traits_of(self.spellings, lang)[:, : len(words.TRAITS)].T)

        starts = self.forms.offsets[poem_offsets(lines)]
        self.poem = owners(starts)
        # Two empty places on either side of each poem keep its neighbours out of view.
        self._places = np.arange(len(ids)) + 2 * self.poem + 2

        shapes = shapes_of(self.spellings).take(ids)
        self.is_punctuation = (shapes >= CLOSING) & (shapes <= OPENING)
        self.is_symbol = shapes == SYMBOL
        self.line_start = np.zeros(len(ids) + 1, bool)
        self.line_start[self.forms.offsets] = True
        self.line_end, self.line_start = self.line_start[1:], self.line_start[:-1]
        # Lines that end in a word or a comma are verse, whose capitals say less than those of prose.
        before = self._around(shapes + 1)[1].astype(np.int32) - 1
        runs_on = self.line_start & (before >= 0) & (before != CLOSING) & (before != OPENING)
        self.in_verse = (np.bincount(self.poem, runs_on) > 0)[self.poem]
        initial = self.line_start | (before == CLOSING) | (before == OPENING)
        self.shapes = np.where(initial & (shapes == TITLE), INITIAL, shapes)

    def _trait(self, name: str) -> Hashes:
        row: Hashes = self._traits[words.TRAITS.index(name)]
        return row.take(self.ids)

    def _around(self, values: NDArray[np.generic], at: NDArray[np.intp] | None = None) -> list[Hashes]:
        """The values two places before, one before, one after and two after; 0 outside the poem."""
        padded = np.zeros(self._places[-1] + 3 if len(values) else 0, np.uint32)
        padded[self._places] = values
        places = self._places if at is None else self._places[at]
        return [padded.take(places + step) for step in (-2, -1, 1, 2)]

    def context_features(self) -> Hashes:
        """A column for each token, from the words around it."""
        word, listing, inflection = self._trait("word"), self._trait("listing"), self._trait("inflection")
        last2, shape = self._trait("last2"), self.shapes
        word_2, word_1, word1, word2 = self._around(word)
        _, inflection_1, inflection1, _ = self._around(inflection)
        _, last2_1, last21, _ = self._around(last2)
        _, shape_1, shape1, _ = self._around(shape + 1)
        _, listing_1, listing1, _ = self._around(listing)
        return _hashed(
            1,
            [
                (shape, word),
                (word, shape1),
                (word_1, word),
                (word, word1),
                (shape, listing),
                (shape, listing, self.in_verse),
                (shape_1, shape, shape1, self.in_verse),
                (word_2,),
                (word_1,),
                (word1,),
                (word2,),
                (inflection_1,),
                (inflection1,),
                (last2_1, last2),
                (last2, last21),
                (shape_1, listing_1),
                (shape1, listing1),
            ],
        )

    def tag_features(self, scores: NDArray[np.generic], best: NDArray[np.intp], at: NDArray[np.intp]) -> Hashes:
        """A column for each token in `at`, from the tags that the first pass gave to it and to those around it."""
        tags = np.where(self.is_punctuation, TAG_IDS["PUNCT"], best)
        tag = tags[at]
        rivals = scores[at]
        rivals[np.arange(len(at)), tag] = -1000
        pair = tag * 32 + rivals.argmax(axis=1)
        tag_2, tag_1, tag1, tag2 = self._around(tags + 1, at)
        words_ = self._trait("word")
        _, word_1, word1, _ = self._around(words_, at)
        word, inflection, shape = words_[at], self._trait("inflection")[at], self.shapes[at]

        opens = np.diff(self.poem, prepend=-1).astype(bool) | self.is_punctuation | (tags == TAG_IDS["CCONJ"])
        bounds = np.append(np.flatnonzero(opens), len(tags))
        clause = np.cumsum(opens)[at] - 1
        start, end = bounds[clause], bounds[clause + 1]
        verbs = np.zeros(len(at), np.uint32)
        for name in ("VERB", "AUX"):
            seen = np.append(0, np.cumsum(tags == TAG_IDS[name]))
            verbs = verbs * 4 + 2 * (seen[at] > seen[start]) + (seen[end] > seen[at + 1])
        return _hashed(
            2,
            [
                (tag_1,),
                (tag1,),
                (pair, tag_1),
                (pair, tag1),
                (tag, tag_1, tag1),
                (tag, tag_2, tag_1),
                (tag, tag1, tag2),
                (word, tag_1),
                (word, tag1),
                (word, tag_1, tag1),
                (word, tag1, tag2),
                (inflection, tag_1),
                (inflection, tag1),
                (pair, word_1),
                (pair, word1),
                (pair, verbs),
                (word, verbs),
                (word, tags[end - 1]),
                (pair, shape),
                (pair, self.line_start[at], self.line_end[at]),
            ],
        )
