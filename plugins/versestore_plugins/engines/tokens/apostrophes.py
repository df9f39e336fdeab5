"""Tells an apostrophe, which belongs to its word, from a single quotation mark, which does not.

Editors and word processors use the same characters for both, so the shape of the mark is never evidence.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from versestore.plugin import Language

LOW_QUOTE = "‚"
"""Opens a quotation in German and Czech, and is never an apostrophe."""


class Mark(NamedTuple):
    """A mark that does not stand between two letters."""

    position: int
    word: str
    """The word that it touches, if any."""
    opens: bool
    """Whether it is on the left of what it touches."""


def _matches(pattern: str, mark: Mark) -> bool:
    return re.fullmatch(pattern, mark.word.casefold()) is not None


def _stretches(marks: Iterable[Mark], language: Language) -> Iterator[tuple[Mark | None, list[Mark]]]:
    """Each mark that may open a quotation, with the marks that follow it up to the next."""
    opener: Mark | None = None
    rest: list[Mark] = []
    for mark in marks:
        if mark.opens and not _matches(language.clipped_start, mark):
            yield opener, rest
            opener, rest = mark, []
        else:
            rest.append(mark)
    yield opener, rest


def elisions(marks: Iterable[Mark], language: Language) -> Iterator[int]:
    """The positions of those of one poem's marks that belong to their word."""
    for opener, rest in _stretches(marks, language):
        closer = None
        if opener:
            closers = [mark for mark in rest if not mark.opens and not _matches(language.clipped_end, mark)]
            # A mark after punctuation can only close a quotation; failing that, the last candidate does.
            closer = next((mark for mark in closers if not mark.word), closers[-1] if closers else None)
            if closer is None and opener.word[:1].islower():
                yield opener.position
        for mark in rest:
            may_clip = mark.opens or _matches(language.may_be_clipped, mark) or _matches(language.clipped_end, mark)
            if mark.word and mark is not closer and may_clip:
                yield mark.position
