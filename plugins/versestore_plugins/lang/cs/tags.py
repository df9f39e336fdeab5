"""The Prague tag set, and its Universal Dependencies parts of speech."""

import re

from versestore_plugins.engines.morphology.tags import Tagset, TagTable

# The Prague positional tags: the first letter is the word class, and the second a subclass that may override it.
_PDT = TagTable(
    NOUN="N",
    ADJ="A Cr Cd Ch Cj Ck Cz AO Vs",
    PRON="P",
    DET="PD PS P8 P1 P4 PL C? Ca Cw",
    NUM="C",
    VERB="V",
    AUX="Vc",
    ADV="D Cv Co Cu",
    ADP="R",
    CCONJ="J",
    SCONJ="J,",
    PART="T",
    INTJ="I",
    PUNCT="Z",
)
CZECH_AUXILIARIES = ("být", "býti", "bývat", "bývávat")
_CZECH_INDEFINITE_DETERMINERS = ("ký", "který", "čí", "žádný", "kýsi", "kterýsi", "kýkoli", "kterýkoli")


def pdt_to_upos(tag: str, lemma: str = "") -> str:
    """The UPOS of a Prague positional tag. The lemma tells proper nouns, auxiliaries and some determiners."""
    upos = _PDT.get(tag[:2]) or _PDT.get(tag[:1], "X")
    if upos == "NOUN" and lemma[:1].isupper():
        return "PROPN"
    if upos == "VERB" and lemma in CZECH_AUXILIARIES:
        return "AUX"
    if tag[:2] == "P4" and lemma in ("co", "kdo"):
        return "PRON"
    if tag[:2] in ("PZ", "PW") and lemma.endswith(_CZECH_INDEFINITE_DETERMINERS):
        return "DET"
    return upos


# TreeTagger appends a sense's number and notes to a lemma: stát-1_^(státní_útvar).
RULES = Tagset(pdt_to_upos, notes=re.compile(r"(?<=[^\W\d_])(-\d+)?([_`].*)?$"))
