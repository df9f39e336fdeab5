"""The tagger of the `sounds` layer."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.plugin import Context, Tagger, find_language
from versestore_plugins.engines.batch import Words, forms_of
from versestore_plugins.engines.espeak.pronunciations import read_pronunciations
from versestore_plugins.engines.espeak.voices import voice_name
from versestore_plugins.engines.espeak.words import sounds_of
from versestore_plugins.engines.modernising import modernised


def is_spoken(lang: str) -> bool:
    """Whether espeak speaks the language. For the usual ones this does not load it."""
    return find_language(lang).has("sounds") or voice_name(lang) is not None


class EspeakTagger(Tagger):
    """Each word's phonemes and lexical stress, from espeak, after normalising verse and historical spellings."""

    name = "espeak"
    version = "3"
    requires = ("tokens",)
    provides = ("sounds",)
    priority = 10
    isolated = False
    options = ("pronunciations",)

    def layers(self, lang: str) -> tuple[str, ...]:
        return self.provides if is_spoken(lang) else ()

    def configure(self, lang: str, options: Mapping[str, str]) -> dict[str, Any]:
        """The settings hold the list itself, so that the store does not depend on the file."""
        path = super().configure(lang, options).get("pronunciations")
        listed = read_pronunciations(Path(path).expanduser(), lang) if path else {}
        return {"pronunciations": listed} if listed else {}

    def tag(self, lines: pa.Table, context: Context) -> pa.Table:
        words = forms_of(modernised(lines, context.lang))
        phonemes, ids = sounds_of(words.entries, context.lang), words.ids
        if listed := context.settings.get("pronunciations"):
            written = forms_of(lines)
            overrides = pa.array(map(listed.get, written.entries.keys().texts()), pa.string())
            ids = np.where(np.asarray(overrides.is_valid())[written.ids], len(phonemes) + written.ids, ids)
            phonemes = pa.concat_arrays([phonemes, overrides])
        return pa.table({"phonemes": Words.from_ids(phonemes, ids, words.offsets).column()})
