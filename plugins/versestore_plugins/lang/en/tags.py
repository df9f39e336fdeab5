"""The tag set of TreeTagger's English parameters."""

from versestore_plugins.engines.morphology.tags import Tagset, tag_table

# Verbs go by their first two letters.
_TAGS = tag_table(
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
)


def _upos(tag: str, lemma: str) -> str:
    upos = _TAGS.get(tag[:2] if tag.startswith("V") else tag, "X")
    return "AUX" if upos == "VERB" and lemma == "be" else upos


RULES = Tagset(_upos)
