"""Scansion by long and short syllables. A language's `quantitative.py` is written with these classes."""

from versestore.plugin import Tagger, hookimpl
from versestore_plugins.engines.quantitative.metres import METRES, Metre
from versestore_plugins.engines.quantitative.rules import Join, Quantities, Role
from versestore_plugins.engines.quantitative.sounds import pronounce
from versestore_plugins.engines.quantitative.tagger import QuantitativeTagger, scan_text

__all__ = ["METRES", "Join", "Metre", "QuantitativeTagger", "Quantities", "Role", "pronounce", "scan_text"]


@hookimpl
def versestore_taggers() -> list[Tagger]:
    return [QuantitativeTagger()]
