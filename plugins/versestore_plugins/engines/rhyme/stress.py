"""Where the metre settles a word's stress, the word rhymes as the metre has it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, find_language
from versestore_plugins.engines.accentual.free_stress import restressed
from versestore_plugins.engines.accentual.tagger import AccentualTagger
from versestore_plugins.engines.arrays import owners
from versestore_plugins.engines.batch import forms_of, with_column
from versestore_plugins.engines.espeak.rules import pronunciation
from versestore_plugins.engines.modernising import modernised
from versestore_plugins.engines.syllable_table import SyllableTable

_LEAST_CONFIDENCE = 0.5


def as_scanned(lines: pa.Table, lang: str) -> pa.Table:
    """The batch with such words' `phonemes`. It scans for itself, so that rhyme needs no other layer than sounds."""
    prosody = find_language(lang).rules("accentual")
    if not (prosody and prosody.free_stress and len(lines)):
        return lines
    scanned, table = AccentualTagger().tag(lines, Context(lang)), SyllableTable(lines["phonemes"])
    usable = np.asarray(scanned["confidence"].fill_null(0)) >= _LEAST_CONFIDENCE
    usable &= np.asarray(pc.utf8_length(scanned["stress"]).fill_null(0)) == np.diff(table.offsets)
    digits = np.frombuffer("".join(scanned["stress"].filter(usable).to_pylist()).encode(), np.uint8)
    stressed = np.flatnonzero(usable[owners(table.offsets)])[digits == ord("1")]
    forms = forms_of(modernised(lines, lang))
    phonemes = restressed(table, forms, stressed, pronunciation(lang).word_stress)
    return with_column(lines, "phonemes", phonemes)
