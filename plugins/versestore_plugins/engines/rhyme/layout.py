"""Where each line of a batch stands in its poem and stanza, and which lines are near enough to rhyme."""

from typing import TypeVar

import numpy as np
import pyarrow as pa
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from versestore.plugin import poem_offsets
from versestore_plugins.engines.arrays import owners

Rows = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Item = TypeVar("Item", bound=np.generic)

WINDOW = 8
"""The greatest distance between a line and the next of its rhyme group.

Values of pairs are kept in arrays of WINDOW rows: `[gap, line]` is the pair of `line` and `line + gap + 1`.
"""
DISTANCES = np.arange(1, WINDOW + 1)[:, None]


def ahead(values: NDArray[Item]) -> NDArray[Item]:
    """For every pair, the value of its later line. Its earlier line's is `values` itself, by broadcasting."""
    padded = np.concatenate([values, np.zeros(WINDOW, values.dtype)])
    return sliding_window_view(padded, len(values))[1:]


class LineLayout:
    """Arrays with an item for each line, unless they say otherwise."""

    def __init__(self, lines: pa.Table) -> None:
        self.size: int = lines.num_rows
        rows = np.arange(self.size)
        offsets = poem_offsets(lines)
        self.poem_starts: Rows = offsets[:-1]
        """The first row of each poem."""
        self.poem: Rows = owners(offsets)
        self.poem_size: Rows = np.diff(offsets)[self.poem]
        self.place: Rows = rows - offsets[self.poem]
        """The number of lines before it in its poem."""
        self.remaining: Rows = self.poem_size - self.place - 1
        opens = (self.place == 0) | (np.diff(lines["stanza_no"].fill_null(0).to_numpy(), prepend=0) != 0)
        self.stanza: Rows = np.cumsum(opens) - 1
        self.stanza_size: Rows = np.bincount(self.stanza)[self.stanza]
        self.stanza_place: Rows = rows - np.flatnonzero(opens)[self.stanza]
        self.paired: Flags = self.remaining >= DISTANCES
        """For each pair, whether both lines are in one poem."""
        # A slot is a place in the stanzas of one size in one poem: the lines of a slot tend to rhyme alike.
        kinds = (self.poem * (self.size + 1) + self.stanza_size)[opens]
        _, first, kind = np.unique(kinds, return_index=True, return_inverse=True)
        self.slot: Rows = np.flatnonzero(opens)[first][kind][self.stanza] + self.stanza_place

    def part(self, lines: Flags, stanza: Rows) -> "LineLayout":
        """The layout of some of its poems, with the given stanzas."""
        return LineLayout(pa.table({"poem_id": self.poem[lines], "stanza_no": stanza[lines]}))

    def poem_mean(self, values: NDArray[np.number] | Flags) -> Floats:
        """The mean of a value of lines over each line's poem."""
        return (np.bincount(self.poem, values)[self.poem] / self.poem_size).astype(np.float32)

    def elsewhere(self, values: Floats | Flags, gap: Rows, line: Rows) -> tuple[Floats, Floats]:
        """For some pairs, the sum and the number of `values` of the same pair in the poem's other such stanzas."""
        cells = (self.slot + (DISTANCES - 1) * self.size).ravel()
        chosen = gap * self.size + self.slot[line]
        total = np.bincount(cells, values.ravel())[chosen] - values[gap, line]
        count = np.bincount(cells, self.paired.ravel())[chosen] - 1
        return total.astype(np.float32), count.astype(np.float32)
