"""The `stress`, `metre` and `syllables` layers for verse that counts its stresses."""

from versestore.plugin import Tagger, hookimpl
from versestore_plugins.engines.accentual.tagger import AccentualTagger


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [AccentualTagger()]
