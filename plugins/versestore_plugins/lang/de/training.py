"""German learns from bare verse, from treebanks, and from spaCy's `de_core_news_sm`."""

import re
from collections import Counter

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import InflectedTraining, Usage
from versestore_plugins.lang.de.sounds import pronounce

_PARTICLES = ("ab", "an", "auf", "aus", "auß", "ein", "mit", "nach", "ur", "weg")


class _German(InflectedTraining):
    def keeps_first_stress(self, word: str, frequency: Counter[str]) -> bool:
        """As aufstehen and Großvater do."""
        for cut in range(2, len(word) - 3):
            head, rest = word[:cut], word[cut:]
            is_head = head in _PARTICLES or (cut > 3 and frequency[head] > 50 and head not in ("durch", "voll", "hier"))
            if is_head and frequency[rest] > 5 and len(pronounce([head])[0].split()) < 7:
                return len(re.findall("[aeiouäöüy]+", head)) == 1
        return False

    def as_prose(self, words: list[str], line: list[str], capital_inside: bool) -> list[str]:
        is_noun = capital_inside and words[0] not in ("du", "dich", "dir")
        return [words[0].capitalize() if is_noun else words[0], *("es" for _ in words[1:])]

    def infinitives(self, form: str) -> list[str]:
        return [form, form + "n", re.sub("e?t?$", "en", form, count=1)]

    def suits(self, lemma: str, form: str, tag: str) -> bool:
        return lemma[0].isupper() if tag == "NOUN" else super().suits(lemma, form, tag)

    def further_tag(self, tag: str, in_verse: Counter[str]) -> str | None:
        """PUD calls an adjective that is used as an adverb ADV, where GSD calls it ADJ."""
        return "ADJ" if tag == "ADV" and in_verse["ADJ"] > in_verse["ADV"] else tag

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        is_doubtful = tag == "NOUN" and form.islower() and not word.capitalised_lemma
        return None if is_doubtful else super().verse_tag(form, word, tag, usage)

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        word = word._replace(lemma=word.capitalised_lemma) if tag == "NOUN" else word
        return super().verse_lemma(word, tag, guess, listed, verbs)

    def fixed_labels(self, word: Word) -> tuple[str, str] | None:
        found = re.fullmatch("(eue?r|unse?r)e[mnrs]?", word.modern)
        return ("DET", "euer" if found[1].startswith("e") else "unser") if found else None


RULES = _German(
    most_lines=1_000_000,
    treebanks=("de_gsd-ud-dev",),
    further_treebanks=("de_pud-ud-test",),
    teacher_lines=150_000,
    teacher_tags={"ADJD": "ADJ"},
    interjections="o oh ach ah ha ei juchhe halleluja",
    lower_case_weight=1,
    infinitive_endings=("en", "rn", "ln", "tun", "sein"),
)
