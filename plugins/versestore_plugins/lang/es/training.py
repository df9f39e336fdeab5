"""Spanish learns from bare verse, from treebanks, and from spaCy's `es_core_news_md`."""

import re
from collections import Counter

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import InflectedTraining, Usage


class _Spanish(InflectedTraining):
    def infinitives(self, form: str) -> list[str]:
        stem = re.sub("([ai]d)?[aeo][sn]?$", "", form, count=1)
        stems = [stem, re.sub("ue(?=[^aeiou]+$)", "o", stem), re.sub("ie(?=[^aeiou]+$)", "e", stem)]
        return [stem + ending for stem in stems for ending in self.infinitive_endings]

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        seen, votes = usage.in_treebank, usage.in_verse
        if tag == "ADJ" and usage.text.rstrip("s").endswith(("ado", "ada", "ido", "ida")):
            return next((usual for usual, count in seen.items() if count >= 0.8 * seen.total()), None)
        if tag in ("NOUN", "ADJ") and tag not in seen:
            # Verse puts adjectives before nouns, and verbs last, where spaCy takes one for the other.
            only_verb = (word.lemma or "").endswith(("ar", "er", "ir")) and not usage.text.startswith(word.lemma or "")
            if (only_verb and tag == "ADJ") or votes[tag] < 0.3 * votes.total() or seen.total() >= 2:
                return None
        return super().verse_tag(form, word, tag, usage)

    def verse_lemma(self, word: Word, tag: str, guess: str, listed: bool, verbs: Counter[str]) -> str | None:
        singular = word.modern.removesuffix("s") if tag == "NOUN" and word.lemma else None
        return super().verse_lemma(word, tag, guess, listed, verbs) or singular


RULES = _Spanish(
    treebanks=("es_gsd-ud-dev",),
    further_treebanks=("es_pud-ud-test",),
    interjections="oh ay ah ea",
    infinitive_endings=("ar", "er", "ir", "ír"),
)
