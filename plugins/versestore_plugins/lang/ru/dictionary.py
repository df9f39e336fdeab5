"""Russian words by pymorphy3, whose dictionary is OpenCorpora's. It knows where е stands for ё."""

import re
from collections import Counter
from functools import cache, lru_cache
from typing import Any

from versestore.plugin import UPOS
from versestore_plugins.engines.dictionary import Analyser

# The tags that a class of the dictionary may have in a treebank, the usual one first.
_TAGS = {
    **dict.fromkeys(("VERB", "INFN", "GRND", "PRTF", "PRTS"), "VERB"),
    **{"NOUN": "NOUN", "ADJF": "ADJ", "ADJS": "ADJ", "COMP": "ADJ", "ADVB": "ADV", "PRED": "ADV", "NUMR": "NUM"},
    **{"NPRO": "PRON", "PREP": "ADP", "CONJ": "SCONJ", "PRCL": "PART", "INTJ": "INTJ"},
}
_NAMES = {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"}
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


@cache
def _tag(grammemes: Any) -> str:
    if not _NAMES.isdisjoint(grammemes.grammemes):
        return "PROPN"
    return "DET" if "Apro" in grammemes else _TAGS.get(grammemes.POS, "X")


def _lemma(word: str, tag: str, grammemes: Any, normal: str) -> str:
    """As the treebanks have it: without ё, and with волненье apart from волнение."""
    if normal.endswith("ие") and tag == "NOUN" and _SOFT_NOUN.search(word):
        return normal[:-2].replace("ё", "е") + "ье"
    if "Supr" in grammemes and word[:3] == normal[:3]:
        return re.sub("ш[а-я]{2,3}$", "ший", word)
    return word if tag == "ADP" else normal.replace("ё", "е")


@lru_cache(maxsize=200_000)
def _analysed(word: str) -> tuple[dict[str, str], tuple[str, ...]]:
    """The word's lemmata, and its spellings with ё or without, the likeliest first."""
    lemmas: dict[str, str] = {}
    spellings: Counter[str] = Counter()
    if not _RUSSIAN.fullmatch(word):
        return dict.fromkeys(("X", *UPOS), word), (word,)
    parses = _analyser().parse(word)
    # The dictionary's chances are those of a tag, so нёбо would be as likely as небо.
    plain = {grammemes for spelling, grammemes, *_ in parses if spelling == word}
    for spelling, grammemes, normal, chance, _ in parses:
        if (tag := _tag(grammemes)) not in lemmas:
            lemmas[tag] = _lemma(word, tag, grammemes, normal)
        if "COMP" in grammemes or {"ADJS", "neut"} in grammemes:
            lemmas.setdefault("ADV", normal[:-2].replace("ё", "е") + "о")
        if spelling == word or grammemes not in plain:
            spellings[spelling] += round(chance * (100 if tag == "PROPN" else 1000))
    least = max(spellings.values()) * (1 if _MONOSYLLABLE.fullmatch(word) else _RARE_SPELLING)
    return lemmas, tuple(full for full, chance in spellings.most_common() if chance >= least)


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
