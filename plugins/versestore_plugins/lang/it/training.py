"""Italian learns from treebanks, and from its own labels on bare verse (`--self-teach 1`) where the dictionary agrees.

spaCy's Italian pipelines are for non-commercial use only, so none of them teaches.
"""

import re

from versestore_plugins.engines import dictionary
from versestore_plugins.engines.morphology.words import Word
from versestore_plugins.engines.training import InflectedTraining, Usage

_INFINITIVE = ("are", "ere", "ire", "rre")
_ENDING = re.compile("(?:[ae]nd|[aiu]t|[aei]v|[aei]ss|[aei]r)?(?:[aeiouò]|[aeo]no?|ea(?:no?)?|[aei]r)$")
_ONLY_VERB = re.compile("([aei]va|[ae]ndo|ò|[aei]ss?er?o?|r[àò]|rai|[aeio]no?|[aei]mm?o|[aei]st[ei]|ea)$")
_STRONG_PARTICIPLE = re.compile(
    "(?:pres|[tc]es|mess|moss|coss|chius|vis|fus|pers|[vct]olt|[cvtp]int|giunt|spent|post|[fr]att|dett|dott|rett|mort)"
    "(?<!^vis)[aeio]$"
)
# Common words that the small treebank of verse has seldom or never.
_ONE_TAG = {
    word: tag
    for tag, words in {
        "NUM": "due tre quattro cinque sette otto dieci diece dodici trenta cento mille",
        "SCONJ": "mentre benché poiché finché acciocché affinché sebbene",
        "ADV": "ecco cioè dunque adunque ognora sovente invano indarno almeno alfine ivi altrove giammai ormai insieme",
    }.items()
    for word in words.split()
}
_AUXILIARIES = ("essere", "potere", "dovere")
# The treebank's habits that no dictionary shares.
_STRAY_LEMMAS = {("le", "DET"): "il", ("ciò", "PRON"): "ciò", ("sé", "PRON"): "sé"}


def _is_listed(word: str) -> bool:
    return word in dictionary.entries("it")


def _is_adjective(lemma: str) -> bool:
    """Whether the dictionary gives it a superlative or a feminine."""
    stem, entries = lemma[:-1], dictionary.entries("it")
    has_feminine = lemma.endswith("o") and any(entries.get(stem + end) == lemma for end in ("a", "e", "he"))
    return has_feminine or any(_is_listed(stem + end) for end in ("issimo", "hissimo", "ssimo"))


class _Italian(InflectedTraining):
    def infinitives(self, form: str) -> list[str]:
        stem = _ENDING.sub("", form, count=1)
        stems = dict.fromkeys([stem, stem.removesuffix("h"), stem + "i", stem.replace("uo", "o")])
        return [stem + ending for stem in stems for ending in _INFINITIVE[:3]]

    def _is_participle(self, form: str) -> bool:
        regular = re.search("..[aiu]t[aeio]$", form) and any(_is_listed(form[:-3] + end) for end in _INFINITIVE)
        return bool(regular or _STRONG_PARTICIPLE.search(form))

    def suits(self, lemma: str, form: str, tag: str) -> bool:
        return super().suits(lemma, form, tag) or (tag != "VERB" and lemma[:-1] == form[:-1])

    def credible(self, form: str, word: Word, lemma: str, tag: str, attested: bool) -> bool:
        if stated := _STRAY_LEMMAS.get((form.lower(), tag)):
            return lemma == stated
        return self.suits(lemma, word.modern, tag)

    def verse_tag(self, form: str, word: Word, tag: str, usage: Usage) -> str | None:
        votes, lemma = usage.in_verse, word.lemma or ""
        if word.modern in _ONE_TAG:
            return _ONE_TAG[word.modern]
        if lemma in _AUXILIARIES and tag in ("VERB", "AUX"):
            return "AUX"
        if lemma == "avere" and tag in ("VERB", "AUX"):
            return tag if usage.in_treebank else None
        # The treebank calls a participle a verb, even where it serves as an adjective.
        if tag in ("ADJ", "NOUN", "VERB") and not usage.in_treebank and self._is_participle(word.modern):
            return "VERB" if votes["NOUN"] < 0.6 * votes.total() else None
        if tag in usage.in_treebank or tag not in ("NOUN", "ADJ", "VERB", "PROPN"):
            is_settled = usage.in_treebank or tag == "ADV" or votes[tag] >= max(3, 0.9 * votes.total())
            return super().verse_tag(form, word, tag, usage) if is_settled else None
        is_verb = lemma.endswith(_INFINITIVE) and lemma[:-1] != word.modern[:-1]
        if is_verb and _ONLY_VERB.search(word.modern) and votes["VERB"] >= 0.3 * votes.total():
            return "VERB"
        if tag == "VERB" and not (lemma.endswith(_INFINITIVE) or any(map(_is_listed, self.infinitives(word.modern)))):
            return None if lemma or votes[tag] < 0.7 * votes.total() else tag
        if tag == "ADJ" and lemma and not is_verb and not _is_adjective(lemma) and votes["NOUN"] > votes["ADJ"]:
            return "NOUN"
        if tag == "NOUN" and lemma and not is_verb and _is_adjective(lemma) and votes["ADJ"] > 0.25 * votes.total():
            return None
        return super().verse_tag(form, word, tag, usage) if votes[tag] >= 0.3 * votes.total() else None


RULES = _Italian(
    treebanks=("it_old-ud-dev",),
    further_treebanks=("it_pud-ud-test",),
    teacher_lines=100_000,
    interjections="oh ahi ah deh ohimè oimè ahimè",
    infinitive_endings=_INFINITIVE,
)
