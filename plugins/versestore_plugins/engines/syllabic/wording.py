"""Asking which word each token of a batch is, and which stand beside it."""

import re

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import Flags, shifted


class Wording:
    """The tokens of a batch, punctuation too. Each method takes strings of plain lower-case words, spaces between."""

    def __init__(self, words: list[str], ids: NDArray[np.int32], starts_line: Flags) -> None:
        self.numbers: dict[str, int] = {}
        self.ids = np.array([self.numbers.setdefault(word, len(self.numbers)) for word in words], np.int32)[ids]
        self.starts_line, self.ends_line = starts_line, shifted(starts_line, 1)

    def among(self, *groups: str) -> Flags:
        chosen = np.zeros(len(self.numbers), bool)
        chosen[[self.numbers[word] for group in groups for word in group.split() if word in self.numbers]] = True
        return chosen[self.ids]

    def matching(self, pattern: str) -> Flags:
        """The tokens in which a regular expression is found."""
        search = re.compile(pattern).search
        return np.array([search(word) is not None for word in self.numbers], bool)[self.ids]

    def after(self, *groups: str) -> Flags:
        return np.asarray(shifted(self.among(*groups), -1) & ~self.starts_line)

    def before(self, *groups: str) -> Flags:
        return np.asarray(shifted(self.among(*groups), 1) & ~self.ends_line)
