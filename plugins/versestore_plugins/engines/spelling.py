"""Finds today's spelling of an old or elided word, so that what was learnt from modern prose applies to it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice

from versestore.plugin import find_language
from versestore_plugins.engines.rewriting import Rewrites

_MOST_VARIANTS = 10
_UNACCENT = Rewrites(("(?<=[aeiou])[\u0303\u0304]", "n"), ("[\u0300-\u036f']", ""))


def _rules(text: str) -> list[tuple[str, str]]:
    return [(old, new) for pair in text.split() for old, _, new in [pair.partition(">")]]


def _unaccented(words: Sequence[str]) -> list[str]:
    return _UNACCENT([unicodedata.normalize("NFD", word) for word in words])


class Spelling:
    """`RULES` of a language's `spelling.py`. Rules are lists of `old>new`, spaces between.

    listed_share: how many of the words of its verse the dictionary has. Far fewer are a sign of nonsense.

    For every tagger, so they must not change how the word sounds:
    always: patterns for letters and endings that have gone out of use, which need no dictionary.
    old: patterns by which an old spelling becomes one that is in use today, the likeliest first.
    older: bolder ones, which are tried only in a poem where the first have changed many words.
    early: patterns that apply there even to words that are in use, such as bee for be.

    For parts of speech and lemmata:
    words: irregular cases, and those that the dictionary takes for another word.
    obsolete: words with no present form, each with a word that behaves alike, a slash, and its own lemma.
    clitic: a pattern of a second word at the end. The token gets the tag and the lemma of its first.
    pronouns: a pattern of those that are joined to a verb without an apostrophe.
    sure: patterns that hardly any present word has.
    likely: patterns whose replacement counts only if the dictionary has the result, the likeliest first.

    For `Language.spelling_keys`:
    alike: patterns that bring every spelling of a word, old or new, to one key. The word `unaccent` among them
        drops accents and apostrophes, and writes the n that a macron or a tilde stands for.

    >>> scan("Het waeter stroomt naer zee", "nl", Spelling(old="ae>aa ae>a"))
    [('I3', '010101')]
    """

    def __init__(
        self,
        *,
        listed_share: float = 0.82,
        always: str = "",
        old: str = "",
        older: str = "",
        early: str = "",
        words: str = "",
        obsolete: str = "",
        clitic: str = "(?!)",
        pronouns: str = "(?!)",
        sure: str = "",
        likely: str = "",
        alike: str = "",
    ) -> None:
        self.old, self.older = ([Rewrites(rule) for rule in _rules(text)] for text in (old, older))
        self.listed_share = listed_share
        self.always, self.early = Rewrites(*_rules(always)), Rewrites(*_rules(early))
        self.words, self.obsolete = dict(_rules(words)), dict(_rules(obsolete))
        self.clitic, self.pronouns = re.compile(clitic), re.compile(pronouns)
        self.any_sure = re.compile("|".join(old for old, _ in _rules(sure)) or "(?!)")
        self.sure = [(re.compile(old), new) for old, new in _rules(sure)]
        self.likely = [(re.compile(old), new) for old, new in _rules(likely)]
        before, unaccent, after = alike.partition("unaccent")
        self._alike: list[Callable[[Sequence[str]], list[str]]] = [
            Rewrites(*_rules(before)),
            *([_unaccented] if unaccent else []),
            Rewrites(*_rules(after)),
        ]

    def neutral(self, words: Sequence[str]) -> list[str]:
        """What `Language.spelling_keys` gives, from plain words in lower case."""
        keys = [word.replace("\n", " ") for word in words]
        for step in self._alike:
            keys = step(keys)
        return [key or word for key, word in zip(keys, words, strict=True)]

    def surely(self, word: str) -> str:
        """The word with the changes that need no dictionary."""
        for pattern, replacement in self.sure if self.any_sure.search(word) else ():
            if pattern.search(word):
                word = pattern.sub(replacement, word)
        return word

    def variants(self, word: str) -> Iterator[str]:
        """Spellings to look up, with one likely change and then with two."""
        return islice(self._variants(word), _MOST_VARIANTS)

    def _variants(self, word: str) -> Iterator[str]:
        if found := self.pronouns.search(word):
            verb = word[: found.start()]
            yield from (verb, unicodedata.normalize("NFC", unicodedata.normalize("NFD", verb).replace("\u0301", "")))
        fitting = []
        for pattern, replacement in self.likely:
            if pattern.search(word):
                yield (changed := pattern.sub(replacement, word))
                fitting.append((changed, pattern, replacement))
        for (changed, _, _), (_, pattern, replacement) in combinations(fitting, 2):
            yield pattern.sub(replacement, changed)


@cache
def respeller(lang: str) -> Spelling:
    return find_language(lang).rules("spelling") or Spelling()
