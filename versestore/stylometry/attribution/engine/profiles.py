"""Each author's habits as a profile of feature rates."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import (
    Arrays,
    Columns,
    Lines,
    pack,
    thinned_roots,
    unpack,
    window_shares,
)
from versestore.stylometry.features.arrays import (
    Floats,
    Integers,
    Mask,
    add_up,
    by_entry,
    revalued,
    rows_by,
    with_values,
)

# A word that a poem repeats is one choice, not many, so a profile counts the poems that have a feature.
PIECE_LINES = 40
SMOOTHING = 0.1


class Profiles:
    """In how many poems each author uses each feature."""

    def __init__(self, uses: sparse.csr_array, size: float, columns: Columns) -> None:
        """`size` is the total of the counts in a long poem."""
        self.uses, self._size, self._family = uses, size, columns.family
        self._emphasis = np.array([own.profile for own in columns.emphases], np.float32)[columns.family]
        self.totals: Floats = uses.sum(axis=0)
        self.present: Mask = np.diff(uses.indptr) > 0

    def arrays(self) -> Arrays:
        return {**pack("profiles", self.uses), "profile_size": np.array(self._size)}

    @classmethod
    def restore(cls, arrays: Arrays, columns: Columns) -> Self:
        return cls(unpack("profiles", arrays), float(arrays["profile_size"]), columns)

    @cached_property
    def weights(self) -> Floats:
        """Features by authors: the log of an author's rate over everyone's, shrunk towards 0 for rare features."""
        uses = self.uses[self.present].T.toarray(order="C")
        by_family = add_up(uses, rows_by(self._family))
        shares = by_family / np.maximum(by_family.sum(axis=1, keepdims=True), 1)
        uses += SMOOTHING
        uses /= self.totals[:, None] * shares[self._family] + np.float32(SMOOTHING)
        uses /= np.maximum(self.totals @ uses, 1e-9) / max(self.totals.sum(), 1)
        np.log(uses, out=uses)
        uses -= uses.mean(axis=1, keepdims=True)
        uses *= (self._emphasis * self.known)[:, None]
        weights = np.zeros(self.uses.shape[::-1], np.float32)
        weights[:, self.present] = uses
        return weights

    @cached_property
    def known(self) -> Floats:
        """1 for each feature that some author has."""
        return (self.totals > 0).astype(np.float32)

    def damped(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Roots of counts, scaled so that chance moves the score of a long text as far as that of a short one."""

        def values(rows: sparse.csr_array) -> Floats:
            rows = with_values(rows, rows.data * self.known.take(rows.indices))
            shares = window_shares(rows, self._size)
            roots = thinned_roots(rows.data, by_entry(rows, shares))
            roots /= by_entry(rows, np.sqrt(np.maximum(with_values(rows, roots).sum(axis=1), 1) * shares))
            return roots

        return revalued(counts, values)


class ProfileLearner:
    """Makes profiles from all of some lines, or from a part of them."""

    def __init__(self, lines: Lines, columns: Columns) -> None:
        self._columns, self._size = columns, float(lines.counts.data.sum()) / len(lines) * PIECE_LINES
        self._first = np.flatnonzero(np.diff(pieces(lines.poem, PIECE_LINES), prepend=-1))
        self._author, self._authors, self._by_poem = lines.author[self._first], lines.authors, presence(lines)

    def profiles(self, hidden: Mask) -> Profiles:
        kept = np.flatnonzero(~hidden[self._first])
        own = [kept[rows] for rows in rows_by(self._author[kept], self._authors)]
        return Profiles(add_up(self._by_poem, own), self._size, self._columns)


def presence(lines: Lines) -> sparse.csr_array:
    """Poems by features: 1 where the poem has the feature."""
    counts = add_up(lines.counts, rows_by(pieces(lines.poem, PIECE_LINES)))
    return with_values(counts, np.sign(counts.data))


def pieces(poem: Integers, size: float) -> Integers:
    """A number for each line's poem, where a long poem counts as several of about `size` lines."""
    starts = np.flatnonzero(np.diff(poem, prepend=poem[0] - 1))
    lengths = np.diff(starts, append=len(poem))
    counts = np.maximum(np.round(lengths / size), 1).astype(int)
    owner = np.repeat(np.arange(len(starts)), lengths)
    within = (np.arange(len(poem)) - starts[owner]) * counts[owner] // lengths[owner]
    numbers: Integers = (np.cumsum(counts) - counts)[owner] + within
    return numbers
