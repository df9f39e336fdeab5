"""The tag set of TreeTagger's Spanish parameters."""

from versestore_plugins.engines.morphology.tags import Tagset, TagTable

_TAGS = TagTable(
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


RULES = Tagset(_TAGS.upos)
