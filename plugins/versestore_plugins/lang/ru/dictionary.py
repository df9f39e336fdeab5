"""Russian words by pymorphy3, whose dictionary is OpenCorpora's. It knows where е stands for ё."""

import re
from collections import Counter
from functools import cache, lru_cache
from typing import Any, NamedTuple

from versestore.plugin import UPOS
from versestore_plugins.engines.dictionary import Analyser

# The first of these grammemes that a word has gives its tag.
_TAGS = {
    **dict.fromkeys(("Name", "Surn", "Patr", "Geox", "Orgn", "Trad"), "PROPN"),
    "Apro": "DET",
    **dict.fromkeys(("VERB", "INFN", "GRND", "PRTF", "PRTS"), "VERB"),
    **{"NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ", "ADVB": "ADV", "PRED": "ADV", "NUMR": "NUM"},
    **{"NPRO": "PRON", "PREP": "ADP", "CONJ": "SCONJ", "PRCL": "PART", "INTJ": "INTJ"},
}
_RUSSIAN = re.compile("[а-яё]+(?:-[а-яё]+)*")
_MONOSYLLABLE = re.compile("[^аеиоуыэюя]*е[^аеиоуыэюя]*")
_RARE_SPELLING = 0.25
"""A spelling must be this common, beside the commonest, to count: сёла is not, and звёзды is."""
_USUAL = {"все": "все", "нем": "нём"}
_SOFT_NOUN = re.compile("ь(?:[еёяюи]|ем|ям|ях|ями)$")


@cache
def _analyser() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer(result_type=None)


class _Kind(NamedTuple):
    """What matters here of a set of grammemes."""

    tag: str
    is_superlative: bool
    may_be_adverb: bool


@cache
def _kind(grammemes: frozenset[str]) -> _Kind:
    tag = next((tag for name, tag in _TAGS.items() if name in grammemes), "X")
    return _Kind(tag, "Supr" in grammemes, "COMP" in grammemes or {"ADJS", "neut"} <= grammemes)


def _lemma(word: str, kind: _Kind, normal: str) -> str:
    """As the treebanks have it: without ё, and with волненье apart from волнение."""
    if kind.tag == "NOUN" and normal.endswith("ие") and _SOFT_NOUN.search(word):
        normal = normal[:-2] + "ье"
    elif kind.is_superlative and word[:3] == normal[:3]:
        normal = re.sub("ш[а-я]{2,3}$", "ший", word)
    return (word if kind.tag == "ADP" else normal).replace("ё", "е")


@lru_cache(maxsize=200_000)
def _analysed(word: str) -> tuple[dict[str, str], tuple[str, ...]]:
    """The word's lemmata, and its spellings with ё or without, the likeliest first."""
    if not _RUSSIAN.fullmatch(word):
        return dict.fromkeys(("X", *UPOS), word), (word,)
    lemmas: dict[str, str] = {}
    parses = _analyser().parse(word)
    for _, tag, normal, _, _ in parses:
        if (kind := _kind(tag.grammemes)).tag not in lemmas:
            lemmas[kind.tag] = _lemma(word, kind, normal)
        if kind.may_be_adverb:
            lemmas.setdefault("ADV", normal[:-2].replace("ё", "е") + "о")
    return lemmas, _likely_spellings(word, parses) if any(parse[0] != word for parse in parses) else (word,)


def _likely_spellings(word: str, parses: list[Any]) -> tuple[str, ...]:
    # The dictionary's chances are those of a tag, so нёбо would be as likely as небо.
    plain = {tag for spelling, tag, *_ in parses if spelling == word}
    chances: Counter[str] = Counter()
    for spelling, tag, _, chance, _ in parses:
        if spelling == word or tag not in plain:
            chances[spelling] += round(chance * (100 if _kind(tag.grammemes).tag == "PROPN" else 1000))
    least = max(chances.values()) * (1 if _MONOSYLLABLE.fullmatch(word) else _RARE_SPELLING)
    return tuple(spelling for spelling, chance in chances.most_common() if chance >= least)


@lru_cache(maxsize=200_000)
def is_listed(word: str) -> bool:
    return bool(_RUSSIAN.fullmatch(word) and _analyser().word_is_known(word))


def spellings(word: str) -> tuple[str, ...]:
    """The word with ё wherever it is sounded: звёзды and звезды. The likeliest is first."""
    if "е" not in word or "ё" in word or word in _USUAL:
        return (_USUAL.get(word, word),)
    if word.endswith("ся") and word[-3:-2] in "аеиоуюя" and not is_listed(word):
        return tuple(spelling[:-1] + "я" for spelling in spellings(word[:-1] + "ь"))
    return _analysed(word)[1] if is_listed(word) else (word,)


def _lemmas(word: str) -> dict[str, str]:
    """A name has the same lemma with ё and without."""
    found = _analysed(word)[0]
    return _analysed(word.replace("ё", "е"))[0] if "ё" in word and "PROPN" in found else found


RULES = Analyser(is_listed, _lemmas)
