"""Czech learns from the annotation of the Corpus of Czech Verse, turned into that of Universal Dependencies."""

import re

from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import Training, Usage

_LEMMAS = {"my": "já", "vy": "ty", "ona": "on", "ono": "on", "oni": "on", "náš": "můj", "váš": "tvůj"}
_LEMMAS |= {"její": "jeho", "jejich": "jeho"}


class _Czech(Training):
    def corpus_labels(self, form: str, upos: str, xpos: str, lemma: str) -> tuple[str | None, str | None]:
        if xpos.startswith("X"):  # The corpus's tagger did not know the word.
            return None, None
        if xpos.startswith("Vs"):  # A passive participle is an adjective: dán and dána belong to daný.
            stem = form.lower().removeprefix("ne" if xpos[10:11] == "N" else "")
            return "ADJ", re.sub("án$", "an", stem.rstrip("aoiy")) + "ý"
        return upos, _LEMMAS.get(lemma, lemma)

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        return tag


RULES = _Czech(annotated=True, most_lines=750_000, treebanks=("cs_cac-ud-dev", "cs_cac-ud-test", "cs_pud-ud-test"))
