"""Parts of speech and lemmata: the built-in linear tagger, spaCy and TreeTagger."""

from versestore.plugin import Tagger, hookimpl
from versestore_plugins.engines.morphology.linear import Linear, Retrained
from versestore_plugins.engines.morphology.spacy_tagger import Spacy
from versestore_plugins.engines.morphology.treetagger import TreeTagger


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [Linear(), Retrained(), Spacy(), TreeTagger()]
