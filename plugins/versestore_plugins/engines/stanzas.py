"""What a regular stanza leads one to expect of each of its lines, however the verse is counted."""

import numpy as np

from versestore_plugins.engines.arrays import Floats, Ints, normalised, offsets_of, owners, run_starts, sigmoid

_STANZAS_AROUND = 4
_LONGEST_UNPRINTED = 12
"""The longest stanza that is looked for where the edition shows none."""
_REGULAR_ODDS = -3.0
"""The log odds that a poem keeps to its stanza, before its lines are heard."""
_STRAY = 0.1
"""How often a line of such a poem goes its own way."""


class Stanzas:
    """Each line's peers: the lines at its place in the poem's other stanzas of as many lines.

    A stanza that has no twin may be several, printed without breaks. The lines' `lengths` show where it repeats.
    """

    def __init__(self, poem_offsets: Ints, stanza_no: Ints, lengths: Ints) -> None:
        self._poem = poem = owners(poem_offsets)
        starts = run_starts(np.cumsum(np.diff(stanza_no, prepend=0) != 0) + poem)
        sizes = np.diff(starts, append=len(poem))
        stanza = owners(offsets_of(sizes))
        _, first, shape, twins = np.unique(poem[starts] << 32 | sizes, True, True, True)
        period = np.where((twins[shape] > 1) & (sizes <= 2 * _LONGEST_UNPRINTED), sizes, 0)
        kind = np.where(period > 0, first[shape], np.arange(len(sizes)))
        period = np.where(period > 0, period, _periods(stanza, sizes, lengths))
        self.starts: Ints = starts
        """Where each printed stanza starts."""
        places = kind[stanza] << 8 | (np.arange(len(poem)) - starts[stanza]) % period[stanza]
        self._order = np.argsort(places, kind="stable")
        self._places = places[self._order]

    def _votes(self, chances: Floats) -> Floats:
        """For each line, the sum over its nearest peers."""
        chances = chances.astype(np.float32)[self._order]
        sums = np.zeros_like(chances)
        for step in range(1, _STANZAS_AROUND + 1):
            are_peers = (self._places[step:] == self._places[:-step])[:, None]
            sums[step:] += chances[:-step] * are_peers
            sums[:-step] += chances[step:] * are_peers
        chances[self._order] = sums
        return chances

    def expected(self, fit: Floats, prior: Floats) -> tuple[Floats, Floats]:
        """`prior`, drawn towards each line's peers if its poem is regular; and the probability that it is.

        The tables are line by alternative, such as a number of feet. `fit` is the likelihood of the line's words.
        """
        prior = normalised(prior)
        votes = self._votes(normalised(fit * prior))
        # Pairs of peers count, so that one odd line cannot vouch for another.
        peers = normalised(votes * np.maximum(votes - 1, 0) + 0.1 * prior)
        by_peers, by_prior = (np.einsum("ij,ij->i", fit, table).astype(np.float64) + 1e-300 for table in (peers, prior))
        gain = np.bincount(self._poem, np.log(_STRAY + (1 - _STRAY) * by_peers / by_prior))
        regular = sigmoid(gain + _REGULAR_ODDS)[self._poem]
        return prior + ((1 - _STRAY) * regular).astype(prior.dtype)[:, None] * (peers - prior), regular


def _periods(stanza: Ints, sizes: Ints, lengths: Ints) -> Ints:
    """For each stanza, the distance at which its lines' lengths differ least."""
    costs = np.empty((_LONGEST_UNPRINTED, len(sizes)))
    for lag in range(1, _LONGEST_UNPRINTED + 1):
        apart = np.minimum(np.abs(lengths[lag:] - lengths[:-lag]), 3) * (stanza[lag:] == stanza[:-lag])
        # The constant makes a few pairs that happen to agree count for less than many.
        mean = (np.bincount(stanza[lag:], apart, len(sizes)) + 4) / np.maximum(sizes - lag, 1)
        costs[lag - 1] = np.where(2 * lag <= sizes, mean * (1 + 0.02 * lag), np.inf)
    return np.asarray(costs.argmin(axis=0) + 1)
