"""Checks that what was stored and what was set aside add up to what a person sees in a file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from versestore.plugin import Poem, PoemGroup, Source, tidy

LOST = "unaccounted"
_WORD = re.compile(r"[^\W_]+")
# These are no part of the work, however long they are.
_NEVER_TEXT = ("boilerplate", "navigation", "comment")
_SHARES = {"nine tenths": 0.9, "half": 0.5, "a quarter": 0.25}
LEAST_WORDS_ASIDE = 20


def accounted(read: Iterable[Poem | PoemGroup], source: Source) -> Iterator[Poem | PoemGroup]:
    """What a reader returns. Any words that it showed and then dropped are listed as set aside, with a warning."""
    texts = []
    for found in read:
        yield found
        if source.shown and isinstance(found, Poem):
            texts.append(found.text)
    shown, kept = " ".join(source.shown), " ".join([*texts, *(text for _, _, text, _ in source.passages)])
    # Letters are counted, since a word that the printer divided is two on the page and one in the store.
    if (
        source.shown
        and _letters(shown) != _letters(kept)
        and _letters(shown := tidy(shown)) != _letters(kept := tidy(kept))
    ):
        seen, have = (Counter(_WORD.findall(text)) for text in (shown, kept))
        if _letters(shown) > _letters(kept):
            source.set_aside(" ".join((seen - have).elements()), LOST)
            source.notes.append(
                f"words were lost in reading, and are listed as set aside ({LOST}): {_some(seen - have)}"
            )
        else:
            source.notes.append(f"words were read that it does not show: {_some(have - seen)}")


def _some(words: Counter[str]) -> str:
    return " ".join(list(words)[:8]) + " …" * (len(words) > 8)


@cache
def _is_letter() -> NDArray[np.bool_]:
    return np.char.isalnum(np.arange(2**16, dtype=np.uint32).view("U1"))


def _letters(text: str) -> int:
    return int(np.count_nonzero(_is_letter().take(np.frombuffer(text.encode("utf-16-le", "replace"), np.uint16))))


def much_aside(source: Source, stored_words: int) -> str | None:
    """A warning, if much of the file went into no poem."""
    words: Counter[str] = Counter()
    for reason, text in source.aside:
        words[reason] += (text.count(" ") + 1) * (reason not in _NEVER_TEXT)
    if words.total() < LEAST_WORDS_ASIDE:
        return None
    share = next(
        (name for name, least in _SHARES.items() if words.total() > least * (words.total() + stored_words)), None
    )
    return share and f"over {share} of its words were set aside, chiefly as {words.most_common(1)[0][0]}"
