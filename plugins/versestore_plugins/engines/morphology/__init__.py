"""Parts of speech and lemmata: the built-in linear tagger, spaCy and TreeTagger. spaCy also parses."""

from versestore.plugin import Layer, Tagger, hookimpl
from versestore_plugins.engines.morphology.linear import Linear, Retrained
from versestore_plugins.engines.morphology.spacy_parser import PARSE, SpacyParser
from versestore_plugins.engines.morphology.spacy_tagger import Spacy
from versestore_plugins.engines.morphology.treetagger import TreeTagger


@hookimpl
def versestore_layers() -> list[Layer]:
    return [PARSE]


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [Linear(), Retrained(), Spacy(), SpacyParser(), TreeTagger()]
