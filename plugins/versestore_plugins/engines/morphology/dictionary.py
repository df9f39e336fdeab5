"""simplemma's dictionaries, each loaded when its first word is looked up."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

_FILTER_BITS = 22
_ENTRIES_A_SEARCH = 100
"""The filter is built once there has been a search for every so many entries: by then, much more is to come."""


@cache
def languages() -> frozenset[str]:
    """The languages that simplemma has. Every command asks, and importing it takes 60 ms."""
    spec = find_spec("simplemma")
    assert spec and spec.origin
    return frozenset(file.stem for file in Path(spec.origin).parent.glob("strategies/dictionaries/data/*.plzma"))


class Dictionary:
    """simplemma's low-memory dictionary, which is slow to search, behind a Bloom filter that spares most misses."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self._entries = entries
        self._until_filter = len(entries) // _ENTRIES_A_SEARCH
        self._filter: bytes | None = None

    def get(self, form: str) -> str | None:
        """The form's lemma, if it is listed with this very case."""
        if self._filter is None:
            self._until_filter -= 1
            if self._until_filter < 0:
                self._filter = self._build_filter()
        elif not self._filter[(code := hash(form)) & (2**_FILTER_BITS - 1)] >> (code >> _FILTER_BITS & 7) & 1:
            return None
        return self._entries.get(form)

    def _build_filter(self) -> bytes:
        codes = np.fromiter(map(hash, self._entries), np.int64, len(self._entries))
        bits = np.zeros(2**_FILTER_BITS, np.uint8)
        np.bitwise_or.at(bits, codes & (2**_FILTER_BITS - 1), (1 << (codes >> _FILTER_BITS & 7)).astype(np.uint8))
        return bits.tobytes()


@cache
def entries(lang: str) -> Dictionary:
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY, stream_dictionary_factory

    # A search reads a block of entries from its start. Shorter blocks make it three times as fast, for 25 MB at most.
    stream_dictionary_factory._BLOCK_SIZE = 8
    return Dictionary(LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(lang) if lang in languages() else {})


@cache
def guesser(lang: str) -> Callable[[str], str | None]:
    """simplemma's whole search, which also takes compounds and clitics apart."""
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(low_memory=True)
    return lambda form: strategy.get_lemma(form, lang) if lang in languages() else None
