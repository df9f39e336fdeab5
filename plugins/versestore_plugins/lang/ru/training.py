"""Russian learns from the bare text of verse drama, a spaCy pipeline's tags on it, and three small treebanks."""

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import Training, Usage
from versestore_plugins.lang.ru.dictionary import RULES as DICTIONARY

_OPEN = {"NOUN", "VERB", "ADJ"}


class _Russian(Training):
    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        possible = DICTIONARY.lemmas(word.modern)
        if tag in _OPEN and tag not in possible and tag not in usage.in_treebank and DICTIONARY.is_listed(word.modern):
            return next(iter(possible)) if len(possible) == 1 and _OPEN.issuperset(possible) else None
        return super().verse_tag(form, word, tag, usage)

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: object) -> str | None:
        return DICTIONARY.lemmas(word.modern).get(tag) if DICTIONARY.is_listed(word.modern) else None


RULES = _Russian(
    treebanks=("ru_poetry-ud-dev",),
    further_treebanks=("ru_gsd-ud-dev", "ru_gsd-ud-test"),
    stress_penalty=0.5,
    ends_on_stress=True,
    teacher_lines=50_000,
    interjections="ах ох эх ой ай эй увы ура ба ха тьфу чу ага ого фу",
)
