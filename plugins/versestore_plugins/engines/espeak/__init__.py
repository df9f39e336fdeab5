"""The `sounds` layer: each word's phonemes, from espeak."""

from versestore.plugin import Tagger, hookimpl
from versestore_plugins.engines.espeak.tagger import EspeakTagger


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [EspeakTagger()]
