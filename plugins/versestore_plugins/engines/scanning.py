"""What the taggers of stress share, whichever way their verse is counted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Tagger, languages_with
from versestore_plugins.engines.arrays import Flags, Ints, offsets_of


class Scanner(Tagger):
    """It scans the languages whose folder has a module of its name."""

    requires = ("tokens", "sounds")
    provides = ("stress", "metre", "syllables")
    adapts_to = ("stress",)
    priority = 10
    isolated = False

    @property
    def languages(self) -> tuple[str, ...]:  # type: ignore[override]
        return languages_with(self.name)


def given_stress(lines: pa.Table) -> pa.Array | None:
    """The batch's settled stress, with a null for each line that has none; None if no line has."""
    if "stress" not in lines.column_names:
        return None
    stress = lines["stress"].combine_chunks().cast(pa.string())
    stress = pc.if_else(pc.match_substring_regex(stress, "^[01]+$"), stress, None)
    return stress if stress.null_count < len(stress) else None


def endings(after_last_beat: Ints, silent: Flags) -> pa.Array:
    """The column `ending`."""
    return pa.array(["m", "f", "d"]).take(pa.array(np.minimum(after_last_beat, 2), mask=silent))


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
