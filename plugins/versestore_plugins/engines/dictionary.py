"""simplemma's dictionaries, each loaded when its first word is looked up."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any


@cache
def _factory() -> Any:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    # A dictionary takes up to 150 MB, and a store's languages are tagged one after another.
    return DefaultDictionaryFactory(cache_max_size=2)


@cache
def languages() -> frozenset[str]:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return SUPPORTED_LANGUAGES


def entries(lang: str) -> Mapping[str, str]:
    """The lemma of each form that is listed with this very case."""
    found: Mapping[str, str] = _factory().get_dictionary(lang) if lang in languages() else {}
    return found


@cache
def guesser(lang: str) -> Callable[[str], str | None]:
    """simplemma's whole search, which also takes compounds and clitics apart."""
    from simplemma.strategies import DefaultStrategy

    strategy = DefaultStrategy(dictionary_factory=_factory())
    return lambda form: strategy.get_lemma(form, lang) if lang in languages() else None
