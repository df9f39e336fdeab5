"""French learns from bare verse, from a treebank, and from spaCy's `fr_core_news_md`."""

import re
from collections import Counter

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import InflectedTraining, Usage

# News hardly ever says tu, so the pipeline does not know these.
_SECOND_PERSON = {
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
        if word.modern in _SECOND_PERSON:
            return _SECOND_PERSON[word.modern][0]
        votes, lemma = usage.in_verse, word.lemma or ""
        only_verb = lemma.endswith(self.infinitive_endings) and re.search("(ai[st]?|ent|ez|ons)$", word.modern)
        if tag not in usage.in_treebank and (votes[tag] < 0.15 * votes.total() or (only_verb and tag == "ADJ")):
            return None
        return super().verse_tag(form, word, tag, usage)

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        unchanging = word.modern if tag == "NOUN" and not word.lemma and guess == word.modern else None
        return super().verse_lemma(word, tag, guess, listed, verbs) or unchanging

    def fixed_labels(self, word: Word) -> tuple[str, str] | None:
        return _SECOND_PERSON.get(word.modern)


RULES = _French(
    treebanks=("fr_gsd-ud-dev",),
    teacher_lines=60_000,
    interjections="ô o oh ah hélas eh hé ha",
    infinitive_endings=("er", "ir", "re", "ïr"),
)
