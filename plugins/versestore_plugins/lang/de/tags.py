"""The Stuttgart-Tübingen tag set, and its Universal Dependencies parts of speech."""

from versestore_plugins.engines.morphology.tags import Tagset, TagTable

STTS = TagTable(
    NOUN="NN",
    PROPN="NE NNE",
    ADJ="ADJA ADJD",
    ADV="ADV PAV PROAV PWAV",
    ADP="APPR APPRART APPO APZR PTKVZ",
    DET="ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    PRON="PDS PIS PPER PPOSS PRELS PRF PWS",
    NUM="CARD",
    INTJ="ITJ",
    CCONJ="KON KOKOM",
    SCONJ="KOUI KOUS",
    PART="PTKA PTKANT PTKNEG PTKZU",
    VERB="VVFIN VVIMP VVINF VVIZU VVPP",
    AUX="VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
    PUNCT="$, $. $(",
)


RULES = Tagset(STTS.upos)
