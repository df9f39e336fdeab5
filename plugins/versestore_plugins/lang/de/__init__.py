"""German."""

from versestore.plugin import Language

_COMMON = """
    der die das und ich du er sie es wir ihr nicht ist in zu den dem des ein eine einen mit von auf auff im am
    an so wie was wer sich mich dich mir dir uns mein meine dein deine sein seine ihm ihn doch noch nur auch daß
    dass wenn als aus auß vor für durch um nach bei bey war sind wird hat kann da nun dann schon o zum vom über
"""

LANGUAGE = Language(
    "de",
    ("german", "deu", "ger", "deutsch"),
    "cp1252",
    frozenset(_COMMON.split()),
    package=__name__,
    clipped_start=r"s|n|ne[mnrs]?|r(aus|ein|um|an|auf|unter|über)|n(aus|ein|auf|über)|mal|was|nem|sist",
)
