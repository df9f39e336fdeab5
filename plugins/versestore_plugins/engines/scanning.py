"""What the taggers of stress share, whichever way their verse is counted."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Tagger, languages_with
from versestore_plugins.engines.arrays import Flags, Ints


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
