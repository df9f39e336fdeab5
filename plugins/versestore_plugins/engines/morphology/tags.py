"""The numbers of the universal tags, and how a language's own tags map to them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from versestore.plugin import UPOS

# PUNCT is last, as it is decided by rule and has no weights.
TAG_IDS = {tag: number for number, tag in enumerate(UPOS)}


class TagTable(dict[str, str]):
    """The UPOS of each tag, from the tags of each UPOS with spaces between."""

    def __init__(self, **tags: str) -> None:
        super().__init__((tag, upos) for upos, listed in tags.items() for tag in listed.split())

    def upos(self, tag: str, lemma: str = "") -> str:
        """A verb's tag that is not listed goes by its first two letters."""
        return self.get(tag) or (self.get(tag[:2], "X") if tag.startswith("V") else "X")


@dataclass(frozen=True)
class Tagset:
    """`RULES` of a language's `tags.py`: how to read what TreeTagger's parameters for it give."""

    upos: Callable[[str, str], str]
    """From a tag and a lemma; X for a tag that is not of the set."""
    other_sets: tuple[Callable[[str, str], str], ...] = ()
    """The same for the tag sets of other parameter files."""
    pieces: Callable[[str], list[str]] = lambda word: [word]
    """The words that the parameters expect for a token, which gets the labels of the first."""
    notes: re.Pattern[str] = re.compile("(?!)")
    """What to remove from a lemma."""
