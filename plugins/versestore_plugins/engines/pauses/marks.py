"""The words of a batch, and how strong a pause the punctuation makes after each."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import Flags, Ints, owners
from versestore_plugins.engines.batch import forms_of
from versestore_plugins.engines.lexicon import Entries

NO_PAUSE, COMMA, COLON, STOP = range(4)
# An opening ¿ or ¡, a quotation mark, a hyphen and an editor's square brackets make no pause.
_STRENGTHS = {COMMA: r"[,،、，()–—―]|--|^-$", COLON: "[;:·؛；：]", STOP: "[.!?…؟。！？।]"}


def _strength(mark: str) -> int:
    return max((strength for strength, marks in _STRENGTHS.items() if re.search(marks, mark)), default=NO_PAUSE)


def _strengths(forms: Entries) -> NDArray[np.int8]:
    """That of each mark, and -1 for a word."""
    is_mark = ~np.asarray(pc.match_substring_regex(forms.words, r"\pL"))
    strengths = np.full(len(is_mark), -1, np.int8)
    strengths[is_mark] = list(map(_strength, forms[is_mark].texts()))
    return strengths


class Marks:
    """Arrays with an item for each word, unless they say otherwise. A number is a word only inside a line."""

    def __init__(self, lines: pa.Table) -> None:
        self.tokens = tokens = forms_of(lines)
        strengths = tokens.entries.each(_strengths)
        is_word, strengths = strengths < 0, np.maximum(strengths, 0)
        line_of = owners(tokens.offsets)
        self.token: Ints = np.flatnonzero(is_word[tokens.ids])
        """Its place among all the tokens of the batch."""
        self.line: Ints = line_of[self.token]
        self.offsets: Ints = np.searchsorted(self.token, tokens.offsets)
        """The first word of each line, followed by the number of words."""
        self.worded: Flags = np.diff(self.offsets) > 0
        """For each line, whether it has a word."""

        marks = np.flatnonzero(strengths[tokens.ids])
        word = np.searchsorted(self.token, marks) - 1
        inside = word >= self.offsets[line_of[marks]]
        self.pause: Ints = np.zeros(len(self.token) + 1, np.int8)
        """One item longer, so that a line without words can be looked up."""
        np.maximum.at(self.pause, word[inside], strengths[tokens.ids[marks[inside]]])
