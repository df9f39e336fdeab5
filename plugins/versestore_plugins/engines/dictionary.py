"""Dictionaries, each loaded when its first word is looked up: simplemma's, unless a language has its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol, overload

from versestore.plugin import find_language

MOST_LOADED = 2
"""A dictionary takes up to 150 MB, and a store's languages are tagged one after another."""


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


@cache
def _factory() -> Any:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory(cache_max_size=MOST_LOADED)


@cache
def languages() -> frozenset[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return SUPPORTED_LANGUAGES


def entries(lang: str) -> Dictionary:
    """The lemma of each form that is listed with this very case."""
    if custom := analyser(lang):
        return custom
    lang = find_language(lang).name
    found: Mapping[str, str] = _factory().get_dictionary(lang) if lang in languages() else {}
    return found


@cache
def guesser(lang: str) -> Callable[[str], str | None]:
    """simplemma's whole search, which also takes compounds and clitics apart."""
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=_factory())
    return lambda form: strategy.get_lemma(form, lang) if lang in languages() else None
