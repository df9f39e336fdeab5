"""Latin learns from Seneca and Tacitus in a treebank, and from its own labels on bare verse (`--self-teach 1`)."""

from collections.abc import Mapping

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import Training, Usage
from versestore_plugins.lang.la.dictionary import RULES as DICTIONARY
from versestore_plugins.lang.la.dictionary import headwords, readings, spelt
from versestore_plugins.lang.la.spelling import RULES as SPELLING
from versestore_plugins.lang.la.words import CLOSED_CLASSES


def _agreed(word: str, tag: str, lemma: str, possible: Mapping[str, str]) -> str | None:
    if word in CLOSED_CLASSES:
        return possible.get(tag, None if tag == "ADV" else lemma)
    if tag == "ADV":
        return possible.get(tag, lemma)
    listed = {*possible.values(), *(reading for one in headwords(word) for reading in readings(one).values())}
    return lemma if lemma in listed or tag not in possible else None


class _Latin(Training):
    def corpus_labels(self, form: str, upos: str, xpos: str, lemma: str) -> tuple[str | None, str | None]:
        """The treebank writes no v, and has headwords of its own, such as pellex for paelex."""
        possible, lemma = DICTIONARY.lemmas(SPELLING.surely(form.lower())), spelt(lemma)
        return upos, lemma if upos == "PROPN" or not possible else _agreed(
            SPELLING.surely(form.lower()), upos, lemma, possible
        )

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        possible = DICTIONARY.lemmas(word.modern)
        if form.istitle() and next(iter(possible), "") == "PROPN":
            return tag if tag == "ADJ" and possible.get(tag) == possible["PROPN"] else "PROPN"
        if tag in possible or tag in usage.in_treebank or not possible:
            return None if tag == "PROPN" and form.islower() else tag
        # The dictionary cannot know which adjectives serve as nouns.
        return "VERB" if list(possible) == ["VERB"] and tag != "NOUN" else None

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: object) -> str | None:
        return DICTIONARY.lemmas(word.modern).get(tag)


RULES = _Latin(
    treebanks=("la_circse-ud-train", "la_circse-ud-dev", "la_circse-ud-test"),
    further_treebanks=("la_llct-ud-dev",),
    teacher_lines=30_000,
)
