"""Tells an edited poem from another poem, by the pairs of words that they share."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from versestore.corpus.curation.sketches import SPELLING

# The share of word pairs that an edited poem keeps.
LEAST_LIKENESS = 0.4
# A word pair found in more poems than this says nothing, and would make the search quadratic.
MOST_POEMS_A_PAIR = 30
# Fewer shared pairs than this may be chance, or a stock phrase.
FEWEST_HELD = 8

New = TypeVar("New")
Old = TypeVar("Old")


@lru_cache(100_000)
def _plain(word: str) -> str:
    """A word without what editions spell differently."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word.casefold()))).translate(SPELLING)
    return re.sub(r"(\D)\1+", r"\1", letters).rstrip("e") or letters


def word_pairs(text: str) -> set[int]:
    return set(map(hash, pairwise(["", *filter(None, map(_plain, text.split())), ""])))


def likeness(new: str, old: str, *, in_part: bool = False) -> float:
    """The share of word pairs in common. With `in_part`, a fragment is wholly like the poem that holds it."""
    one, other = word_pairs(new), word_pairs(old)
    shared = len(one & other)
    return shared / (min if in_part and shared >= FEWEST_HELD else max)(len(one), len(other))


def alike(new: Mapping[New, str], old: Mapping[Old, str]) -> Iterator[tuple[float, New, Old]]:
    """The likeness and the keys of each new and old text that are alike."""
    holders: dict[int, list[Old]] = defaultdict(list)
    sizes = {}
    for key, text in old.items():
        sizes[key] = len(pairs := word_pairs(text))
        for pair in pairs:
            holders[pair].append(key)
    for name, text in new.items():
        pairs = word_pairs(text)
        telling = (holders[pair] for pair in pairs if 0 < len(holders.get(pair, ())) <= MOST_POEMS_A_PAIR)
        for key, shared in Counter(key for keys in telling for key in keys).items():
            if (share := shared / max(len(pairs), sizes[key])) >= LEAST_LIKENESS:
                yield share, name, key
