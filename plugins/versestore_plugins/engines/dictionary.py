"""Dictionaries, each loaded when its first word is looked up: simplemma's, unless a language has its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from types import SimpleNamespace
from typing import Any, Protocol, overload
from zlib import crc32

import numpy as np

from versestore.plugin import cached_buffers, find_language


class Dictionary(Protocol):
    @overload
    def get(self, form: str, /) -> str | None: ...
    @overload
    def get(self, form: str, default: str, /) -> str: ...

    def __contains__(self, form: str, /) -> bool: ...


@dataclass(frozen=True)
class Analyser:
    """`RULES` of a language's `dictionary.py`: a dictionary that knows parts of speech. Words are in lower case."""

    is_listed: Callable[[str], bool]
    lemmas: Callable[[str], Mapping[str, str]]
    """A word's lemma for each UPOS that it may have, the likeliest first. For one that is not listed, a guess."""

    def __contains__(self, form: str, /) -> bool:
        return self.get(form) is not None

    def get(self, form: str, default: str | None = None, /) -> Any:
        """The likeliest lemma of a listed word: of a name if it has a capital, else of a common word."""
        word = form.lower()
        lemmas = self.lemmas(word) if self.is_listed(word) else {}
        if word != form:
            return lemmas["PROPN"].capitalize() if "PROPN" in lemmas else default
        return next((lemma for tag, lemma in lemmas.items() if tag != "PROPN"), default)


@cache
def analyser(lang: str) -> Analyser | None:
    found: Analyser | None = find_language(lang).rules("dictionary")
    return found


class _HashTable:
    """A dictionary that is searched where it lies on disk. A `dict` would cost each process seconds, and 150 MB.

    An entry is FF, the form, FE and the lemma: UTF-8 has neither byte. Entries lie in the order of their buckets.
    """

    def __init__(self, starts: memoryview, text: memoryview) -> None:
        self._starts, self._text, self._size = starts.cast("I"), text, len(starts) // 4 - 1

    @staticmethod
    def buffers(lemmas: Mapping[str, str]) -> list[bytes]:
        forms = list(map(str.encode, lemmas))
        entries = [b"\xff%b\xfe%b" % pair for pair in zip(forms, map(str.encode, lemmas.values()), strict=True)]
        buckets = np.fromiter(map(crc32, forms), np.int64) % len(forms)
        sizes = np.bincount(buckets + 1, np.fromiter(map(len, entries), np.int64), len(forms) + 1)
        return [sizes.cumsum().astype(np.uint32).tobytes(), b"".join(np.array(entries, object)[buckets.argsort()])]

    def __contains__(self, form: str, /) -> bool:
        return self.get(form) is not None

    def get(self, form: str, default: str | None = None, /) -> Any:
        bucket = crc32(key := form.encode()) % self._size
        entries = self._text[self._starts[bucket] : self._starts[bucket + 1]].tobytes()
        _, found, rest = entries.partition(b"\xff" + key + b"\xfe")
        return rest.partition(b"\xff")[0].decode() if found else default


@cache
def _cache_name() -> str:
    return f"simplemma-{version('simplemma')}"


@cache
def simplemma_entries(lang: str) -> Dictionary:
    def make() -> list[bytes]:
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        return _HashTable.buffers(DefaultDictionaryFactory(cache_max_size=0).get_dictionary(lang))

    return _HashTable(*cached_buffers(f"{_cache_name()}-{lang}", make))


@cache
def languages() -> frozenset[str]:
    def make() -> list[bytes]:  # simplemma is slow even to import
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return [code.encode() for code in SUPPORTED_LANGUAGES]

    return frozenset(str(code, "utf-8") for code in cached_buffers(_cache_name(), make))


def entries(lang: str) -> Dictionary:
    """The lemma of each form that is listed with this very case."""
    if custom := analyser(lang):
        return custom
    lang = find_language(lang).name
    return simplemma_entries(lang) if lang in languages() else dict[str, str]()


@cache
def guesser(lang: str) -> Callable[[str], str | None]:
    """simplemma's whole search, which also takes compounds and clitics apart."""
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=SimpleNamespace(get_dictionary=simplemma_entries))
    return lambda form: strategy.get_lemma(form, lang) if lang in languages() else None
