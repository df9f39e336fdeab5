"""French learns from bare verse, from a treebank, and from spaCy's `fr_core_news_md`."""

import re
from collections import Counter

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import InflectedTraining, Usage

_FINITE = re.compile("(ai[st]?|aient|èrent|ez|[ei]r[oa]n?s|iens|ends)$")
# News hardly ever has these, so the pipeline does not know them.
_UNKNOWN = {
    **{word: ("ADV", word) for word in ("là-bas", "ici-bas", "là-haut", "jadis", "naguère", "tantôt")},
    **dict.fromkeys(("saurai", "sauras", "saura", "saurais", "saurait", "saurez"), ("VERB", "savoir")),
    **dict.fromkeys(("tu", "te", "t'", "toi"), ("PRON", "toi")),
    **dict.fromkeys(("ta", "tes"), ("DET", "son")),
}


class _French(InflectedTraining):
    def infinitives(self, form: str) -> list[str]:
        stem = re.sub("(ée?s?|e[sz]?|ent|ant|ai[st]|aient|ons|[ia][st]?|ies?)$", "", form, count=1)
        return [stem + ending for ending in self.infinitive_endings]

    def suits(self, lemma: str, form: str, tag: str) -> bool:
        return super().suits(lemma, form, tag) or (tag != "VERB" and lemma[:-2] + "ère" == form.rstrip("s"))

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        if word.modern in _UNKNOWN:
            return _UNKNOWN[word.modern][0]
        votes, lemma = usage.in_verse, word.lemma or ""
        if tag not in usage.in_treebank:
            is_verb = lemma.endswith(self.infinitive_endings) and not word.modern.startswith(lemma)
            if is_verb and tag != "AUX" and _FINITE.search(word.modern):
                return "VERB"
            if votes[tag] < 0.15 * votes.total():
                return None
        return super().verse_tag(form, word, tag, usage)

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        # The dictionary has one lemma a form, which for murmure or lente is the noun's.
        if tag == "VERB" and verbs[regular := word.modern.removesuffix("s") + "r"] and regular.endswith("er"):
            return regular
        if tag == "ADJ" and listed and word.lemma == guess + "e":
            return guess
        unchanging = word.modern if tag == "NOUN" and not word.lemma and guess == word.modern else None
        return super().verse_lemma(word, tag, guess, listed, verbs) or unchanging

    def fixed_labels(self, word: Word) -> tuple[str, str] | None:
        return _UNKNOWN.get(word.modern)


RULES = _French(
    treebanks=("fr_gsd-ud-dev",),
    teacher_lines=60_000,
    interjections="ô o oh ah hélas eh hé ha",
    infinitive_endings=("er", "ir", "re", "ïr"),
)
