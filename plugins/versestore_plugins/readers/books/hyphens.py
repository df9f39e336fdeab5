"""Joins two printed lines. The rest of the book tells whether a hyphen between them belongs to the word."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from versestore_plugins.readers.books.blocks import Book, Line
from versestore_plugins.readers.books.words import WORD, starts_small

# A printer who divides words does so in a larger share of the lines that run on.
RARE_HYPHENS = 0.02
FEWEST_RUN_ON_LINES = 50
_HYPHENS = "-‐¬\xad"
_BROKEN = re.compile(rf"([^\W\d_]+)([{_HYPHENS}])$")
_WORDS = re.compile(rf"[^\W\d_]++(?:(?:-|[{_HYPHENS}]\n)[^\W\d_]++)*")


def ends_in_hyphen(text: str) -> bool:
    return _BROKEN.match(text[-2:]) is not None


def _halves(before: str, after: str) -> tuple[str, str] | None:
    """The letters on each side of a hyphen at the line's end."""
    broken = _BROKEN.search(before[-40:]) if ends_in_hyphen(before) else None
    return (broken[1].lower(), rest[0].lower()) if broken and (rest := WORD.match(after)) else None


class Mender:
    def __init__(self, book: Book) -> None:
        self._blocks = [[line.text for line in block.lines] for block in book.blocks]
        self._is_proofread = book.underscores  # Project Gutenberg's proofreaders have mended the divided words

    @cached_property
    def _words(self) -> Counter[str]:
        """Those that stand whole on a line."""
        text = "\n\n".join(map("\n".join, self._blocks)).lower()
        return Counter(word for word in _WORDS.findall(text) if "\n" not in word)

    @cached_property
    def _openings(self) -> Counter[str]:
        """The number of different compounds that each word opens."""
        return Counter(word.partition("-")[0] for word in self._words if "-" in word)

    @cached_property
    def _divides_words(self) -> bool:
        """Not if its lines seldom end in a hyphen, and then mostly in a word that has one elsewhere too."""
        if self._is_proofread:
            return False
        pairs = [(a, b) for texts in self._blocks for a, b in pairwise(texts) if starts_small(b)]
        broken = [halves for pair in pairs if (halves := _halves(*pair))]
        seen = [self._words[f"{a}-{b}"] - self._words[a + b] for a, b in broken]
        if len(pairs) < FEWEST_RUN_ON_LINES or len(broken) > RARE_HYPHENS * len(pairs):
            return True
        return sum(lead < 0 for lead in seen) > sum(lead > 0 for lead in seen) / 3

    def _is_compound(self, a: str, b: str) -> bool:
        words = self._words
        if seen := words[f"{a}-{b}"] - words[a + b]:
            return seen > 0
        parts = min(len(a), len(b)) > 2 and words[a] > 0 and (words[b] > 0 or self._openings[a] > 1)
        return parts or not self._divides_words

    def join(self, before: str, after: str) -> str:
        if not (halves := _halves(before, after)):
            return f"{before} {after}"
        a, b = halves
        if b in ("und", "oder", "and", "or") and not self._words[a + b]:
            return f"{before} {after}"
        is_name = after[0].isupper() and self._words[a + b] <= self._words[f"{a}-{b}"]
        return before + after if before[-1] in "-‐" and (is_name or self._is_compound(a, b)) else before[:-1] + after

    def mended(self, lines: list[Line]) -> list[str]:
        """Lines of prose, with those that end in half a word joined to the next."""
        texts: list[str] = []
        for line in lines:
            if texts and ends_in_hyphen(texts[-1]) and len(texts[-1]) < 10_000:
                texts[-1] = self.join(texts[-1], line.text)
            else:
                texts.append(" " * line.indent + line.text)
        return texts
