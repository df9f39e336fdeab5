"""The columns of the `pauses` layer."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import GAP, poem_offsets
from versestore_plugins.engines.arrays import owners
from versestore_plugins.engines.pauses.caesura import caesuras
from versestore_plugins.engines.pauses.endings import slight_endings
from versestore_plugins.engines.pauses.marks import NO_PAUSE, Marks
from versestore_plugins.engines.pauses.rules import rules_of

_LINES_TO_A_MARK = 10
"""A poem with fewer marks than this is unpunctuated, so their absence says nothing."""


def tag_pauses(lines: pa.Table, lang: str) -> pa.Table:
    marks, offsets = Marks(lines), poem_offsets(lines)
    poem = owners(offsets)
    pauses = np.bincount(poem[marks.line], marks.pause[:-1] != NO_PAUSE, len(offsets) - 1)
    known = marks.worded & (_LINES_TO_A_MARK * pauses >= np.diff(offsets))[poem]
    known &= ~pc.ends_with(lines["text"], GAP).to_numpy()
    run_on = known & (marks.pause[marks.offsets[1:] - 1] == NO_PAUSE)
    run_on[offsets[1:] - 1] = False
    columns = {"run_on": pa.array(run_on, mask=~known), **caesuras(lines, marks, lang)}
    return pa.table(columns | slight_endings(lines, marks, run_on, rules_of(lang)))
