"""The texts that a page holds, and the sets of their lines that its figures lead to."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from versestore.pages.poems import Poem

MOST_LINES = 100_000
"""A page that holds this many has about 12 MB."""


class Reader:
    """What `templates/reader.js` shows. It is `partial` if the page speaks of texts that it does not hold."""

    def __init__(self, poems: Iterable[Poem], *, partial: bool) -> None:
        self.poems, self.partial = {poem.id: poem for poem in poems}, partial
        self.sets: list[tuple[str, list[int]]] = []
        sizes = (len(poem.lines["no"]) for poem in self.poems.values())
        self._starts = dict(zip(self.poems, accumulate(sizes, initial=0), strict=False))

    def add(self, name: str, poem_ids: Sequence[int], line_nos: Sequence[int]) -> int | None:
        """Keep a set of lines, and return its number, or None if the page holds none of them."""
        lines = zip(poem_ids, line_nos, strict=True)
        places = np.unique([self._starts[poem] + number - 1 for poem, number in lines if poem in self._starts])
        if not len(places):
            return None
        # Counting through all the page's lines: how many to skip, how many to take, and so on.
        self.sets.append((name, np.diff(np.setxor1d(places, places + 1), prepend=0).tolist()))
        return len(self.sets) - 1

    @staticmethod
    def link(*sets: int | None) -> str | None:
        """The address of the lines that are in all these sets."""
        return None if None in sets else "#lines-" + "-".join(map(str, sets))
