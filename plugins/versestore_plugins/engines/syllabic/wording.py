"""Asking which word each token of a batch is, and which stand beside it."""

import re
from collections.abc import Callable

import numpy as np

from versestore_plugins.engines.arrays import Flags, Ints, shifted
from versestore_plugins.engines.lexicon import Entries


class Wording:
    """The tokens of a batch, punctuation too. Each method takes strings of plain lower-case words, spaces between."""

    def __init__(self, words: Entries, ids: Ints, starts_line: Flags) -> None:
        self._words, self._ids = words, ids
        self.starts_line, self.ends_line = starts_line, shifted(starts_line, 1)

    def among(self, *groups: str) -> Flags:
        return self._words.among(" ".join(groups).split())[self._ids]

    def passing(self, test: Callable[[str], object]) -> Flags:
        """The tokens that pass a test, as `Entries.passing` takes it."""
        return self._words.passing(test)[self._ids]

    def matching(self, pattern: str) -> Flags:
        """The tokens in which a regular expression is found."""
        return self.passing(re.compile(pattern).search)

    def after(self, *groups: str) -> Flags:
        return np.asarray(shifted(self.among(*groups), -1) & ~self.starts_line)

    def before(self, *groups: str) -> Flags:
        return np.asarray(shifted(self.among(*groups), 1) & ~self.ends_line)
