"""Whether a pair rhymes in its poem: small networks weigh its likeness against the scheme of the lines around it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import sigmoid
from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.layout import DISTANCES, WINDOW, Flags, Floats, LineLayout, Rows
from versestore_plugins.engines.rhyme.likeness import perfect

Network = Sequence[Floats]
"""One matrix a layer, with the biases as its last row."""

HOPELESS = -7.0
"""No scheme makes a rhyme of a pair whose likeness is lower."""
SONNET = 14
_PERIODS = range(2, 15)


def period(layout: LineLayout, rhyming: Flags) -> Rows:
    """After how many lines each line's poem best repeats its rhymes, whatever its stanza breaks say."""
    patterns = np.packbits(rhyming, axis=0)[0]
    repeats = []
    for lag in _PERIODS:
        shared = np.bitwise_count(patterns & np.roll(patterns, -lag)) * (layout.remaining >= lag)
        repeats.append(np.add.reduceat(shared, layout.poem_starts, dtype=np.int64))
    best: Rows = np.argmax(repeats, axis=0)[layout.poem] + _PERIODS[0]
    return best


def echoes(layout: LineLayout, values: Floats | Flags, gap: Rows, line: Rows, lag: Rows | int) -> tuple[Floats, Floats]:
    """For some pairs, the sum and the number of `values` of the pairs `lag` lines earlier and later in the poem."""
    cell = gap * layout.size + line
    earlier, later = layout.place[line] >= lag, layout.remaining[line] > lag + gap
    there = np.array([earlier, later], np.float32)
    return (values.take([cell - lag, cell + lag], mode="clip") * there).sum(axis=0), there.sum(axis=0)


class RhymeCandidates:
    """The pairs of a batch that might rhyme, and what the networks are told about them."""

    def __init__(self, endings: Endings, layout: LineLayout, scores: Floats) -> None:
        self.layout = layout
        self.gap, self.line = np.nonzero(scores > HOPELESS)
        self.partner = self.line + self.gap + 1
        self.scores = scores[self.gap, self.line]
        self.repeated = endings.word[self.line] == endings.word[self.partner]
        self._fixed = self._describe(endings)

    def spread(self, values: Floats) -> Floats:
        """A value for every pair, from one for each candidate."""
        everywhere = np.zeros((WINDOW, self.layout.size), np.float32)
        everywhere[self.gap, self.line] = values
        return everywhere

    def _describe(self, endings: Endings) -> Floats:
        layout, line, partner = self.layout, self.line, self.partner
        longer = np.abs(endings.syllables[line] - endings.syllables[partner])
        size, place = layout.stanza_size[line], layout.stanza_place[line]
        columns = [
            np.minimum(self.scores, 6) / 4,
            sigmoid(self.scores),
            self.repeated,
            perfect(endings)[self.gap, line],
            *(self.gap == gap for gap in range(4)),
            self.gap / WINDOW,
            np.minimum(layout.stanza[partner] - layout.stanza[line], 2),
            place == 0,
            place % 2,
            layout.stanza_place[partner] == layout.stanza_size[partner] - 1,
            2 / size,
            size == 4,
            size % 2,
            2 / np.sqrt(layout.poem_size[line]),
            layout.poem_size[line] == SONNET,
            longer == 0,
            longer % 2,
            np.minimum(longer, 6) / 6,
        ]
        return np.array(columns, np.float32)

    def evidence(self, chances: Floats) -> Floats:
        """A row of inputs for each candidate, given the present belief in each."""
        layout, gap, line = self.layout, self.gap, self.line
        pairs = self.spread(chances)
        lag = period(layout, pairs > 0.5)[line]
        near, far = echoes(layout, pairs, gap, line, lag), echoes(layout, pairs, gap, line, 2 * lag)
        columns: list[NDArray[np.floating]] = [chances, *self._rivals(chances), *self._density(chances)]
        for total, count in (
            layout.elsewhere(pairs, gap, line),
            (near[0] + far[0], near[1] + far[1]),
            echoes(layout, pairs, gap, line, 2),
            echoes(layout, pairs, gap, line, 4),
        ):
            columns += [total / (count + 0.5), (count - total) / (count + 0.5)]
        # The pairs that would complete abab or abba.
        columns += [echoes(layout, pairs, gap, line, 1)[0], pairs.take((gap - 2) * layout.size + line + 1) * (gap > 1)]
        columns.append(pairs.take((gap + 2) * layout.size + line - 1, mode="clip") * (gap < WINDOW - 2) * (line > 0))
        return np.concatenate([self._fixed, np.array(columns, np.float32)]).T

    def _rivals(self, chances: Floats) -> list[Floats]:
        """How well each of the two lines is provided for without the other, and whether they share a partner."""
        layout, line, partner = self.layout, self.line, self.partner
        inside = layout.stanza[line] == layout.stanza[partner]
        columns: list[NDArray[np.floating]] = []
        for values in (chances, chances * inside, chances * (self.gap < 2), np.exp(np.minimum(self.scores, 8) / 2)):
            total = np.bincount(line, values, layout.size) + np.bincount(partner, values, layout.size)
            one, other = ((total[end] - values).clip(0) for end in (line, partner))
            columns += [np.minimum(one, other), np.maximum(one, other)]
        columns = [np.minimum(column, 1.5) for column in columns[:-2]] + [np.log1p(c) / 3 for c in columns[-2:]]

        # around[line, WINDOW + offset] is the belief in the pair of `line` and `line + offset`.
        around = np.zeros((layout.size, 3 * WINDOW + 1), np.float32)
        around[line, WINDOW + self.gap + 1] = around[partner, WINDOW - self.gap - 1] = chances
        offsets = np.arange(2 * WINDOW)[:, None]
        mine = around.take(line * around.shape[1] + self.gap + 1 + offsets)
        columns.append((mine * around.take(partner * around.shape[1] + offsets)).max(axis=0))
        return [column.astype(np.float32) for column in columns]

    def _density(self, chances: Floats) -> list[Floats]:
        """How much the poem, the stanza and the nearest lines rhyme, apart from the pair."""
        layout, line, partner = self.layout, self.line, self.partner
        rhymed = np.zeros(layout.size, np.float32)
        for end in (line, partner):
            np.maximum.at(rhymed, end, chances)
        of_pair = rhymed[line] + rhymed[partner]
        poem = np.bincount(layout.poem, rhymed)[layout.poem[line]]
        stanza = np.bincount(layout.stanza, rhymed)[layout.stanza[line]]
        inside = layout.stanza[line] == layout.stanza[partner]
        nearby, count = rhymed.copy(), np.ones(layout.size, np.float32)
        for lag in DISTANCES[:6, 0]:
            there = layout.remaining[:-lag] >= lag
            nearby[:-lag] += rhymed[lag:] * there
            nearby[lag:] += rhymed[:-lag] * there
            count[:-lag] += there
            count[lag:] += there
        cell = layout.poem[line] * WINDOW + self.gap
        middle = (line + partner) // 2
        columns = [
            (poem - of_pair + 0.5) / (layout.poem_size[line] - 1),
            (stanza - rhymed[line] - rhymed[partner] * inside + 0.25) / (layout.stanza_size[line] - inside - 0.5),
            (nearby[middle] - of_pair + 0.5) / (count[middle] - 1),
            2 * (np.bincount(cell, chances)[cell] - chances) / layout.poem_size[line],
        ]
        return [column.astype(np.float32) for column in columns]


def run(network: Network, inputs: Floats) -> Floats:
    """Values are rounded so that every sum is exact, or BLAS would let a result depend on its place in the batch."""
    for depth, layer in enumerate(network):
        weights = np.rint(layer * 256) / 256
        inputs = (np.maximum(inputs, 0) if depth else inputs) * np.float32(128)
        inputs = np.matmul(np.rint(inputs, out=inputs), weights[:-1] / 128, dtype=np.float32)
        inputs += weights[-1]
    return sigmoid(inputs[:, 0])


def beliefs(endings: Endings, layout: LineLayout, scores: Floats, networks: Sequence[Network]) -> Floats:
    """The probability that each pair rhymes. Each network sees the scheme as the one before it left it."""
    candidates = RhymeCandidates(endings, layout, scores)
    chances = sigmoid(candidates.scores)
    for network in networks:
        chances = run(network, candidates.evidence(chances))
    return candidates.spread(chances)
