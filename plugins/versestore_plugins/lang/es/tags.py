"""The tag set of TreeTagger's Spanish parameters."""

from versestore_plugins.engines.morphology.tags import Tagset, tag_table

# Verbs go by their first two letters.
_TAGS = tag_table(
    NOUN="NC NMEA NMON UMMX ALFS ALFP",
    PROPN="NP ACRNM",
    ADJ="ADJ ORD",
    ADV="ADV NEG",
    PRON="PPC PPX SE REL INT",
    DET="ART DM PPO QU",
    ADP="PREP PREP/DEL PAL PDEL",
    SCONJ="CQUE CSUBF CSUBI CSUBX",
    CCONJ="CC CCAD CCNEG",
    NUM="CARD",
    INTJ="ITJN",
    VERB="VL VC",
    AUX="VE VH VM VS",
    SYM="SYM PERCT FO",
)


def _upos(tag: str, lemma: str) -> str:
    return _TAGS.get(tag[:2] if tag.startswith("V") else tag, "X")


RULES = Tagset(_upos)
