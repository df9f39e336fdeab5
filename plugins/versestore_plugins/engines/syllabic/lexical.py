"""Stress and syllables for the languages that have no scanner."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, Tagger
from versestore_plugins.engines.espeak.tagger import is_spoken
from versestore_plugins.engines.scanning import given_stress
from versestore_plugins.engines.syllabic.given import fitted
from versestore_plugins.engines.syllable_table import SyllableTable, digit_strings


class LexicalTagger(Tagger):
    """Gives each word the syllables and stress that it has on its own, with no elision and no metre."""

    name = "lexical"
    requires = ("sounds",)
    provides = ("stress", "syllables")
    adapts_to = ("stress",)
    priority = 1
    isolated = False

    def layers(self, lang: str) -> tuple[str, ...]:
        return self.provides if is_spoken(lang) else ()

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        table = SyllableTable(lines["phonemes"])
        stressed, kept = (table.stress == 1).astype(np.int64), np.arange(len(table.token))
        stress = pc.if_else(np.diff(table.offsets) == 0, None, digit_strings(stressed, table.offsets))
        if (given := given_stress(lines)) is not None:
            kept, _ = fitted(kept, stressed, table.offsets, given)
            stress = pc.coalesce(given, stress)
        return pa.table({"stress": stress, **table.layer(np.bincount(kept, minlength=len(table.token)))})
