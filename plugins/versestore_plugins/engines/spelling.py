"""Finds today's spelling of an old or elided word, so that what was learnt from modern prose applies to it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, islice

from versestore.plugin import find_language
from versestore_plugins.engines.rewriting import Rewrites

_MOST_VARIANTS = 10


def _rules(text: str) -> list[tuple[str, str]]:
    return [(old, new) for pair in text.split() for old, _, new in [pair.partition(">")]]


class Spelling:
    """`RULES` of a language's `spelling.py`. All but `clitic` and `pronouns` are lists of `old>new`, spaces between.

    words: irregular cases, and those that the dictionary takes for another word.
    obsolete: words with no present form, each with a word that behaves alike, a slash, and its own lemma.
    clitic: a pattern of a second word at the end. The token gets the tag and the lemma of its first.
    pronouns: a pattern of those that are joined to a verb without an apostrophe.
    sure: patterns that hardly any present word has.
    likely: patterns whose replacement counts only if the dictionary has the result, the likeliest first.
    alike: patterns that bring every spelling of a word, old or new, to one key.
    """

    def __init__(
        self,
        *,
        words: str = "",
        obsolete: str = "",
        clitic: str = "(?!)",
        pronouns: str = "(?!)",
        sure: str = "",
        likely: str = "",
        alike: str = "",
    ) -> None:
        self.words, self.obsolete = dict(_rules(words)), dict(_rules(obsolete))
        self.clitic, self.pronouns = re.compile(clitic), re.compile(pronouns)
        self.any_sure = re.compile("|".join(old for old, _ in _rules(sure)) or "(?!)")
        self.sure = [(re.compile(old), new) for old, new in _rules(sure)]
        self.likely = [(re.compile(old), new) for old, new in _rules(likely)]
        self._alike = Rewrites(*_rules(alike))

    def neutral(self, words: Sequence[str]) -> list[str]:
        """What `Language.spelling_keys` gives, from plain words in lower case."""
        return self._alike([word.replace("\n", " ") for word in words])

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
                fitting.append((pattern, replacement))
                yield pattern.sub(replacement, word)
        for (first, one), (second, other) in combinations(fitting, 2):
            yield second.sub(other, first.sub(one, word))


@cache
def respeller(lang: str) -> Spelling:
    return find_language(lang).rules("spelling") or Spelling()
