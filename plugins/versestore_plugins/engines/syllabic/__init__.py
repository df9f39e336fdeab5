"""Scansion by counting syllables, and lexical stress for the languages that have no scanner."""

from versestore.plugin import Tagger, hookimpl
from versestore_plugins.engines.syllabic.tagger import LexicalTagger, SyllabicTagger

__all__ = ["LexicalTagger", "SyllabicTagger"]


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [SyllabicTagger(), LexicalTagger()]
