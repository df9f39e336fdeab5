"""Fitting syllables to a stress that a corpus or a person gave."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.arrays import Ints, offsets_of


def fitted(sources: Ints, stressed: Ints, offsets: Ints, given: pa.Array) -> tuple[Ints, Ints]:
    """Drop or repeat items of `sources` until each line has as many as its given stress. Returns them, and offsets.

    Each change is made where it leaves the most stresses in the given places.
    """
    sizes = np.diff(offsets)
    wanted = pc.utf8_length(given).fill_null(0).to_numpy()
    counts = np.ones(len(sources), np.int64)
    for line in np.flatnonzero((wanted != sizes) & (wanted > 0) & (sizes > 0)):
        digits = np.frombuffer(given[line].as_py().encode(), np.uint8) - ord("0")
        scanned = stressed[offsets[line] : offsets[line + 1]]
        shared, surplus = min(len(scanned), len(digits)), len(scanned) - len(digits)
        from_left = offsets_of(scanned[:shared] == digits[:shared])
        from_right = offsets_of((scanned[-shared:] == digits[-shared:])[::-1])[::-1]
        cut = shared - int(np.argmax((from_left + from_right)[::-1]))
        if surplus > 0:
            # The line's last syllable carries its rhyme, and stays.
            cut = min(cut, shared - 1)
            counts[offsets[line] + cut : offsets[line] + cut + surplus] = 0
        else:
            counts[offsets[line] + max(cut - 1, 0)] -= surplus
    return np.repeat(sources, counts), offsets_of(counts)[offsets]
