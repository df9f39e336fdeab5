"""What can be known of a word without its context. It is worked out once for each word type."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import plain_spelling
from versestore_plugins.engines import dictionary
from versestore_plugins.engines.hashing import Hashes, digests
from versestore_plugins.engines.spelling import Spelling, respeller

LONGEST_WORD = 60
"""Longer tokens are not looked up, and are their own lemma."""

TRAITS = ("word", "lemma", "listing", "inflection", "clitic", "last2", "last3")
"""The columns of a word's traits that features of the context also use. Others follow them."""
TRAIT_COUNT = 17

LookUp = Callable[[str], str | None]

_KINDS = ("00", "01"), ("10", "11")
"""Whether an entry has a capital, and whether it is the word itself."""
_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»", '"') | dict.fromkeys("‚‹›", "'"))


class Word(NamedTuple):
    """A word in lower case."""

    modern: str
    """Its present spelling, without a clitic."""
    lemma: str | None
    """What the dictionary has for it."""
    capitalised_lemma: str | None
    """What the dictionary has for it with a capital."""
    clitic: str = ""
    """What its present spelling has lost at the end."""
    like: "Word | None" = None
    """The word whose traits it has, if they are not its own."""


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


def _listed(word: str, clitic: str, rules: Spelling, look_up: LookUp) -> Word:
    """The first spelling of the word that the dictionary has."""
    sure = rules.surely(word)
    modern = sure = rules.words.get(sure, sure)
    lemma, capitalised = look_up(sure), look_up(sure.capitalize())
    if not (lemma or capitalised):
        for variant in chain([word] * (sure != word), rules.variants(sure)):
            lemma, capitalised = look_up(variant), look_up(variant.capitalize())
            if lemma or capitalised:
                modern = variant
                break
    if modern != word and modern[-2:] != word[-2:]:
        clitic += word[-2:]
    # Equal strings are shared, since the lexicon holds very many of these.
    lemma = modern if lemma == modern else lemma
    return Word(modern, lemma, lemma if capitalised == lemma else capitalised, clitic)


def _read(spelling: str, rules: Spelling, look_up: LookUp) -> Word:
    word, clitic, like = rules.words.get(spelling, spelling), "", None
    if not word.isalpha() and (found := rules.clitic.search(word)):
        word, clitic = word[: found.start()], found.group()
        word = rules.words.get(word, word)

    if word in rules.obsolete:
        like = _listed(rules.obsolete[word].split("/")[0], "", rules, look_up)._replace(clitic=clitic)
    elif not word.isalpha() and is_punctuation(word):
        like = Word("-" if word[:1] in "–—―-" else '"' if word == "'" else word[:3], None, None, clitic)
    elif word[0].isdigit():
        like = Word("".join("0" if character.isdigit() else character for character in word), None, None, clitic)
    elif len(word) <= LONGEST_WORD:
        like = _listed(word, clitic, rules, look_up)
        if (word := like.modern) not in rules.obsolete:
            return like
    lemma = rules.obsolete[word].split("/")[1] if word in rules.obsolete else None
    return Word(word, lemma, lemma, clitic, like)


def read(spellings: list[str], lang: str) -> list[Word]:
    """From plain spellings in lower case."""
    rules, look_up = respeller(lang), dictionary.entries(lang).get
    return [_read(spelling, rules, look_up) for spelling in spellings]


def reader(lang: str) -> Callable[[str], Word]:
    """A function from any form to its `Word`, with a cache of its own."""
    return cache(lambda form: read([plain(form).lower()], lang)[0])


def _kind(word: str, lemma: str | None) -> str:
    return "?" if lemma is None else _KINDS[lemma[0].isupper()][lemma.lower() == word]


def _described(found: Word, analyser: dictionary.Analyser | None) -> tuple[str, ...]:
    word, lemma, capitalised, clitic, _ = found.like or found
    listing = _kind(word, lemma) + _kind(word, capitalised)
    best = (lemma or capitalised or "").lower()
    inflection = _inflection(word, best)
    if analyser and len(word) <= LONGEST_WORD:
        first, others = _named(tuple(analyser.lemmas(word)))
        inflection = f"{first} {inflection}"
        listing += f"{first} {others}" * bool(best)
    return word, best, listing, inflection, clitic, f"{min(len(word), 9)}{'-' in word}"


@cache
def _named(tags: tuple[str, ...]) -> tuple[str, str]:
    return str(list(tags[:1])), str(sorted(tags[1:]))


def traits(spellings: pa.Array, words: Iterable[Word], lang: str) -> Hashes:
    """A row for each word: 32-bit hashes of its letters and its dictionary entries."""
    described = list(map(_described, words, repeat(dictionary.analyser(lang))))
    word, best, listing, inflection, clitic, size = (
        pa.array([row[at] for row in described], pa.string()) for at in range(6)
    )
    part, last2 = pc.utf8_slice_codeunits, pc.utf8_slice_codeunits(word, -2)
    pairs = (part(best, -4), listing), (listing, last2), (inflection, part(best, -2))
    lemma_end, word_end, change_end = (pc.binary_join_element_wise(*pair, " ") for pair in pairs)
    columns = (
        *(word, pc.if_else(pc.equal(best, ""), word, best), listing, inflection, clitic, last2, part(word, -3)),
        *(part(word, -1), part(word, -4), part(word, -5), part(word, 0, 2), part(word, 0, 4), lemma_end, word_end),
        *(size, spellings, change_end),
    )
    return np.stack(list(map(digests, columns)), axis=1)
