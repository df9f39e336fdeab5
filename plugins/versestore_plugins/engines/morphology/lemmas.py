"""Chooses a lemma for a word and its tag, between the dictionary's entry and learnt changes of ending."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from versestore_plugins.engines import dictionary
from versestore_plugins.engines.hashing import digest
from versestore_plugins.engines.morphology.words import LONGEST_WORD, Word, change
from versestore_plugins.engines.spelling import respeller

LONGEST_ENDING = 6

Rule = tuple[int, int, str]
"""How many letters to drop from the front and from the end, and what to append."""


def apply(rule: Rule, word: str) -> str:
    front, back, ending = rule
    return word[front : len(word) - back] + ending


def as_tagged(spelling: str, word: Word, tag: str, lang: str) -> Word:
    """A name is neither an old spelling nor a form of the common word that it resembles."""
    if tag != "PROPN":
        return word
    name = respeller(lang).clitic.sub("", spelling.lower()) or spelling
    listed = word.capitalised_lemma if word.modern == name else None
    return Word(name, None, listed if listed and listed[0].isupper() else None)


@dataclass(eq=False)
class Lemmatiser:
    """Its tables are keyed by the hash of a tag and a string."""

    lang: str
    prefixes: list[str] = field(default_factory=list)
    """Those that inflection adds, such as Czech ne- and German ge-, the longest first."""
    capitalised: list[str] = field(default_factory=lambda: ["PROPN"])
    """The tags whose lemmata have a capital."""
    rules: list[Rule] = field(default_factory=list)
    endings: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """The rules seen with an ending, the commonest first."""
    exceptions: dict[int, int] = field(default_factory=dict)
    """The rule of each word that would otherwise go wrong."""
    trusted: dict[int, int] = field(default_factory=dict)
    """Whether a kind of dictionary entry was mostly right for a tag."""
    known: set[int] = field(default_factory=set)
    """The lemmata seen with each tag."""

    def lemma(self, spelling: str, word: Word, tag: str) -> str:
        """The lemma of a token, given its plain spelling."""
        if len(spelling) > LONGEST_WORD or tag == "PUNCT":
            return spelling
        word = as_tagged(spelling, word, tag, self.lang)
        if (rule := self.exceptions.get(digest(f"{tag} {word.modern}"))) is not None:
            lemma = apply(self.rules[rule], word.modern) or spelling
        else:
            lemma = self.regular(word, tag)
        if tag == "PROPN" and lemma == word.modern and spelling.lower() == lemma and not spelling.isupper():
            lemma = spelling
        return lemma[0].upper() + lemma[1:] if tag in self.capitalised else lemma

    def entry(self, word: Word, tag: str) -> str | None:
        """The dictionary's lemma, in lower case."""
        if tag in self.capitalised:
            found = word.capitalised_lemma or word.lemma
        else:
            found = word.lemma or word.capitalised_lemma
        return found and found.lower()

    def entry_kinds(self, word: str, entry: str, tag: str) -> Iterator[int]:
        """The keys of `trusted` for this entry, the most specific first."""
        lost, gained = change(word, entry)
        kind = f"{lost}>{gained}" if len(lost) < 5 else "*"
        for length in (3, 2, 1):
            yield digest(f"{tag} {kind} {entry[-length:]}")

    def ending_keys(self, word: str, tag: str) -> Iterator[tuple[int, int]]:
        """The length and the key of each of the word's endings, the longest first."""
        prefix = next(filter(word.startswith, self.prefixes), "")
        for length in range(min(LONGEST_ENDING, len(word)), -1, -1):
            yield length, digest(f"{tag} {prefix} {word[len(word) - length :]}")

    def regular(self, word: Word, tag: str) -> str:
        """The lemma in lower case, without the exceptions."""
        if (analyser := dictionary.analyser(self.lang)) and (found := analyser.lemmas(word.modern).get(tag)):
            return found
        form, entry = word.modern, self.entry(word, tag)
        trust = None
        if entry:
            for key in self.entry_kinds(form, entry, tag):
                if (trust := self.trusted.get(key)) is not None:
                    break
            if trust or form in respeller(self.lang).obsolete:
                return entry
            if trust is None and digest(f"{tag} {entry}") in self.known:
                return entry
        guesses: list[str] = []
        for _, key in self.ending_keys(form, tag):
            for rule in self.endings.get(key, ()):
                guess = apply(self.rules[rule], form)
                if (len(guess) > 2 or guess == form) and guess not in guesses:
                    if digest(f"{tag} {guess}") in self.known:
                        return guess
                    guesses.append(guess)
            if len(guesses) >= 4:
                break
        if entry and trust is None and entry != form:
            return entry
        look_up = dictionary.entries(self.lang).get
        for guess in guesses[:3]:
            cased = guess.capitalize() if tag in self.capitalised else guess
            if guess == entry or look_up(cased) == cased:
                return guess
        return guesses[0] if guesses else entry or form
