"""Couplets among unrhymed lines. The scheme says nothing for them, so their place in the sentence must."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.groups import connect
from versestore_plugins.engines.rhyme.layout import Flags, Floats, LineLayout, Rows, ahead
from versestore_plugins.engines.rhyme.likeness import perfect

_PLAUSIBLE, _CLEAR = -1.0, 3.0
_TOO_FAR = 3
"""From this gap on, lines of blank verse sound alike only by chance."""
_TIMES_CHANCE = 3


def _ends_sentence(lines: pa.Table, rows: Rows) -> Flags:
    return np.asarray(pc.match_substring_regex(lines["text"].take(rows), r"[.!?][^\pL]*$"))


def _has_the_habit(layout: LineLayout, gap: Rows, line: Rows) -> Flags:
    """Which poems close their sentences on a rhyme with the line before far more often than with a distant one."""
    near, far = (np.bincount(layout.poem[line], at, len(layout.poem_starts)) for at in (gap == 0, gap >= _TOO_FAR))
    habit: Flags = (near >= 2) & (near > _TIMES_CHANCE * far / (len(layout.paired) - _TOO_FAR))
    return habit


def join_couplets(lines: pa.Table, endings: Endings, layout: LineLayout, scores: Floats, first: Rows) -> Rows:
    """The groups of `first`, with the couplets that close a poem, a speech or a sentence."""
    alone = np.bincount(first, minlength=layout.size)[first] == 1
    blank = layout.poem_mean(alone) > 0.5
    gap, line = np.nonzero((scores > _PLAUSIBLE) & blank)
    partner = line + gap + 1
    last = layout.remaining[partner] == 0
    closing = (last | _ends_sentence(lines, partner)) & (endings.word[line] != endings.word[partner])
    gap, line, partner, last = gap[closing], line[closing], partner[closing], last[closing]

    is_perfect = perfect(endings)[gap, line]
    exact = is_perfect & (endings.stressed.exact == ahead(endings.stressed.exact)[0])[line]
    longer = np.abs(endings.syllables[line] - endings.syllables[partner])
    good = (is_perfect | (scores[gap, line] > _CLEAR)) & (longer <= 2)
    habit = _has_the_habit(layout, gap[good], line[good])[layout.poem[line]]
    ends_speech = layout.stanza_place[partner] == layout.stanza_size[partner] - 1

    # The less exact a rhyme is, the more it needs two lines of one length.
    found = (good & habit) | (ends_speech & exact & (longer == 0)) | (last & (exact | (longer == 0)))
    found &= (gap == 0) & ((alone[line] & alone[partner]) | (last & exact))
    return connect(layout.size, first[line[found]], first[partner[found]])[first]
