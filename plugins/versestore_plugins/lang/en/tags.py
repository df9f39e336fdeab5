"""The tag sets of TreeTagger's English parameters."""

import re

from versestore_plugins.engines.morphology.tags import Tagset, TagTable

_TAGS = TagTable(
    NOUN="NN NNS",
    PROPN="NP NPS NNP NNPS",
    ADJ="JJ JJR JJS",
    ADV="RB RBR RBS WRB",
    PRON="PP PP$ PRP PRP$ WP WP$ EX",
    DET="DT PDT WDT",
    ADP="IN RP",
    SCONJ="IN/that",
    CCONJ="CC",
    PART="TO POS",
    NUM="CD LS",
    INTJ="UH",
    VERB="VV VB VH VD",
    AUX="MD",
    SYM="SYM $ #",
    PUNCT="SENT . , :",
)


def _upos(tag: str, lemma: str) -> str:
    upos = _TAGS.upos(tag)
    return "AUX" if upos == "VERB" and lemma == "be" else upos


# The British National Corpus's C5, where PRP is a preposition.
_C5 = TagTable(
    NOUN="NN0 NN1 NN2 ZZ0",
    PROPN="NP0",
    ADJ="AJ0 AJC AJS ORD",
    ADV="AV0 AVQ",
    PRON="PNI PNP PNQ PNX DPS EX0",
    DET="AT0 DT0 DTQ",
    ADP="PRF PRP AVP",
    SCONJ="CJS CJT",
    CCONJ="CJC",
    PART="TO0 POS XX0",
    NUM="CRD",
    INTJ="ITJ",
    VERB="VV VH VD",
    AUX="VB VM",
    PUNCT="PUN PUL PUR PUQ",
)
_CLITIC = re.compile(r"(?<=\w)(n't|'(?:s|ll|re|ve|m)|(?<=s)')$|^(?:i|you|he|she|it|we|they|who|that)('d)$", re.I)


def _c5_upos(tag: str, lemma: str) -> str:
    return _C5.upos(tag[:3])  # NN1-VVB is one of two, the likelier first


def _pieces(word: str) -> list[str]:
    """Clitics are words of their own, as in do n't and man 's, but lov'd is loved."""
    if found := _CLITIC.search(word):
        clitic = found[1] or found[2]
        return [word.removesuffix(clitic), clitic]
    return [word[:3], word[3:]] if word.lower() == "cannot" else [re.sub(r"(?<=\w\w)'d$", "ed", word)]


RULES = Tagset(_upos, (_c5_upos,), _pieces)
