"""English learns from bare verse, from a treebank, and from spaCy's `en_core_web_sm`."""

from collections import Counter

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import Training


class _English(Training):
    def as_prose(self, words: list[str], line: list[str], capital_inside: bool) -> list[str]:
        first = "I" if words[0] == "i" else "are" if words[0] == "art" and "thou" in line else words[0]
        return [first, *(clitic.replace("'nt", "n't") for clitic in words[1:])]

    def credible(self, form: str, word: Word, lemma: str, tag: str, attested: bool) -> bool:
        return attested or form.lower().startswith(lemma.lower().removesuffix("e"))

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        if tag == "NOUN" and word.modern.endswith("s") and guess in (word.modern, word.modern[:-1]):
            return "leaf" if word.modern == "leaves" else word.lemma
        return super().verse_lemma(word, tag, guess, listed, verbs)


RULES = _English(
    context_epochs=2,
    rounds=3,
    runs=3,
    stress_hints={
        **dict.fromkeys(("NOUN", "PROPN", "ADJ", "NUM", "VERB", "INTJ"), 0.7),
        **dict.fromkeys(("CCONJ", "AUX", "PART"), -0.35),
        "DET": -0.7,
        "ADV": 0.35,
        "PRON": 0.01,
    },
    regular_share=0.72,
    stress_penalty=1.5,
    elides_freely=True,
    treebanks=("en_ewt-ud-dev", "en_ewt-ud-train"),
    teacher_lines=50_000,
    interjections="o oh ah alas lo ha fie",
)
