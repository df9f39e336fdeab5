"""Recognises a disputed poem that repeats one of the training poems, in whichever store it lies."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.engine.data import Integers, rows_by

# Shorter lines recur by chance.
FEWEST_LETTERS = 12
SHARED_LINES = 0.4


class Fingerprints(NamedTuple):
    """A hash of each line's letters, sorted, with the poem that has it."""

    line_hashes: Integers
    line_poems: Integers

    @classmethod
    def of(cls, store: Store, poem_ids: Iterable[int]) -> Self:
        lines = store.query(f"""
            SELECT DISTINCT md5_number_lower(letters), poem_id
            FROM (SELECT poem_id, replace(letters_of(text), ' ', '') AS letters FROM _lines WHERE {among(poem_ids)})
            WHERE length(letters) >= {FEWEST_LETTERS} ORDER BY ALL
        """)
        return cls(*(column.to_numpy() for column in lines.columns))

    def originals(self, others: Self) -> dict[int, int]:
        """For each of the other poems that has many of its lines from these, the poem that gave it most."""
        if not len(self.line_hashes) or not len(others.line_hashes):
            return {}
        places = np.minimum(np.searchsorted(self.line_hashes, others.line_hashes), len(self.line_hashes) - 1)
        shared = self.line_hashes[places] == others.line_hashes
        poem_ids, numbers = np.unique(others.line_poems, return_inverse=True)
        found = {}
        for poem_id, rows in zip(poem_ids.tolist(), rows_by(numbers), strict=True):
            if shared[rows].mean() >= SHARED_LINES:
                sources, counts = np.unique(self.line_poems[places[rows][shared[rows]]], return_counts=True)
                found[poem_id] = int(sources[counts.argmax()])
        return found
