"""What can be known of a word without its context. It is worked out once for each word type."""

import struct
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from versestore.plugin import plain_spelling
from versestore_plugins.engines import dictionary
from versestore_plugins.engines.spelling import respeller

LONGEST_WORD = 60
"""Longer tokens are not looked up, and are their own lemma."""

TRAITS = ("word", "lemma", "listing", "inflection", "clitic", "last2", "last3")
"""The columns of a word's traits that features of the context also use. Others follow them."""
_PACK = struct.Struct("<17I")
TRAIT_COUNT = _PACK.size // 4

_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‚‹›", "'"))


class Word(NamedTuple):
    """A word in lower case."""

    modern: str
    """Its present spelling, without a clitic."""
    lemma: str | None
    """What the dictionary has for it."""
    capitalised_lemma: str | None
    """What the dictionary has for it with a capital."""


def plain(form: str) -> str:
    """A token without its typography."""
    return form if form.isascii() and form.isalpha() else plain_spelling(form).translate(_QUOTES) or form


def is_punctuation(form: str) -> bool:
    return not form[:1].isalnum() and all(unicodedata.category(c)[0] in "PCZ" and c not in "%&§#@" for c in form)


def change(form: str, lemma: str) -> tuple[str, str]:
    """The ending that the form loses, and the ending that it gains, to become the lemma."""
    shared = min(len(form), len(lemma))
    while form[:shared] != lemma[:shared]:
        shared -= 1
    return form[shared:], lemma[shared:]


def _inflection(word: str, lemma: str) -> str:
    if not lemma:
        return "?"
    lost, gained = change(word, lemma)
    return f"{lost}>{gained}" if len(lost) < 5 else f"*{lost[:2] if lost[:2] != lemma[:2] else ''}>{gained[-2:]}"


def _kind(word: str, lemma: str | None) -> str:
    return "?" if lemma is None else f"{lemma[0].isupper():d}{lemma.lower() == word:d}"


def _listed(word: str, lang: str) -> tuple[str, str | None, str | None]:
    """The first spelling of the word that the dictionary has, with its entries in lower case and with a capital."""
    rules, look_up = respeller(lang), dictionary.entries(lang).get
    sure = rules.surely(word)
    sure = rules.words.get(sure, sure)
    for variant in chain((sure,) if sure == word else (sure, word), rules.variants(sure)):
        lemma, capitalised = look_up(variant), look_up(variant.capitalize())
        if lemma or capitalised:
            return variant, lemma, capitalised
    return sure, None, None


def read(spelling: str, lang: str) -> tuple[Word, bytes]:
    """A plain spelling in lower case, and its traits: 32-bit hashes of its letters and its dictionary entries."""
    rules = respeller(lang)
    word, clitic = rules.words.get(spelling, spelling), ""
    if not word.isalpha() and (found := rules.clitic.search(word)):
        word, clitic = word[: found.start()], found.group()
        word = rules.words.get(word, word)

    modern, lemma, capitalised = word, None, None
    if word in rules.obsolete:
        word, lemma, capitalised = _listed(rules.obsolete[word].split("/")[0], lang)
    elif is_punctuation(word):
        word = "-" if word[:1] in "–—―-" else '"' if word == "'" else word[:3]
    elif word[0].isdigit():
        word = "".join("0" if character.isdigit() else character for character in word)
    elif len(word) <= LONGEST_WORD:
        modern, lemma, capitalised = _listed(word, lang)
        if modern[-2:] != word[-2:]:
            clitic += word[-2:]
        word = modern

    listing = _kind(word, lemma) + _kind(word, capitalised)
    best = (lemma or capitalised or "").lower()
    inflection = _inflection(word, best)
    if (analyser := dictionary.analyser(lang)) and len(word) <= LONGEST_WORD:
        tags = list(analyser.lemmas(word))
        inflection = f"{tags[:1]} {inflection}"
        listing += f"{tags[:1]} {sorted(tags[1:])}" * bool(best)
    traits = (
        *(word, best or word, listing, inflection, clitic, word[-2:], word[-3:]),
        *(word[-1:], word[-4:], word[-5:], word[:2], word[:4], f"{best[-4:]} {listing}", f"{listing} {word[-2:]}"),
        *(f"{min(len(word), 9)}{'-' in word}", spelling, f"{inflection} {best[-2:]}"),
    )
    packed = _PACK.pack(*map(crc32, map(str.encode, traits)))
    if modern in rules.obsolete:
        lemma = capitalised = rules.obsolete[modern].split("/")[1]
    # Equal strings are shared, since a cache holds very many of these.
    modern, lemma = spelling if modern == spelling else modern, spelling if lemma == spelling else lemma
    return Word(modern, lemma, lemma if capitalised == lemma else capitalised), packed


def reader(lang: str) -> Callable[[str], Word]:
    """A function from any form to its `Word`, with a cache of its own."""
    return cache(lambda form: read(plain(form).lower(), lang)[0])
