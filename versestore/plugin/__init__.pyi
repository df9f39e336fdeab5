from versestore.plugin.forms import doubtful_lines, spells_out, token_spans
from versestore.plugin.hooks import hookimpl
from versestore.plugin.language import Language, find_language, languages_with, trial_language
from versestore.plugin.layers import LAYERS, UPOS, Column, Layer
from versestore.plugin.reader import GAP, TEI_NAMESPACE, Description, Poem, PoemGroup, Reader, tidy, tidy_lines
from versestore.plugin.sampler import AuditSampler, Frame, Stratum
from versestore.plugin.sentences import split_prose, split_sentences
from versestore.plugin.source import Source, check_expansion, open_archive
from versestore.plugin.tagger import Context, PoemTagger, Tagger
from versestore.plugin.typography import APOSTROPHES, plain_spelling, word_key
from versestore.plugin.words import WordTypes, list_offsets, poem_offsets
from versestore.runtime.errors import VersestoreError

__all__ = [
    "APOSTROPHES",
    "GAP",
    "LAYERS",
    "TEI_NAMESPACE",
    "UPOS",
    "AuditSampler",
    "Column",
    "Context",
    "Description",
    "Frame",
    "Language",
    "Layer",
    "Poem",
    "PoemGroup",
    "PoemTagger",
    "Reader",
    "Source",
    "Stratum",
    "Tagger",
    "VersestoreError",
    "WordTypes",
    "check_expansion",
    "doubtful_lines",
    "find_language",
    "hookimpl",
    "languages_with",
    "list_offsets",
    "open_archive",
    "plain_spelling",
    "poem_offsets",
    "spells_out",
    "split_prose",
    "split_sentences",
    "tidy",
    "tidy_lines",
    "token_spans",
    "trial_language",
    "word_key",
]
