"""Russian: every vowel is a syllable, beats are often unstressed, and the last one never is."""

from dataclasses import replace

from versestore_plugins.engines.accentual.prosody import DELIVERIES, Delivery, Family, FreeStress, Prosody
from versestore_plugins.lang.ru import weak_words

_ENDINGS = {"": 0.46, "0": 0.46, "00": 0.075, "000": 0.005}
_TERNARY = {"D": "1", "A": "01", "An": "001"}
_MEANING = dict.fromkeys(("NOUN", "PROPN", "ADJ", "NUM", "VERB", "INTJ"), 3.0)
_SPEECH = Delivery(pull=2.5, threshold=0.0, word_pull=0.0, secondary_stress=False, classes=_MEANING)

RULES = Prosody(
    families=(
        Family("I", "I{}", {"01": 1}, {"01": 1}, _ENDINGS, 4),
        Family("T", "T{}", {"1": 1}, {"01": 1}, _ENDINGS, 4),
        *(Family(name, name + "{}", {opening: 1}, {"001": 1}, _ENDINGS, 4) for name, opening in _TERNARY.items()),
        Family("dolnik", "Dk{}", {"1": 0.7, "01": 1, "001": 1}, {"001": 1, "01": 0.6}, _ENDINGS, 60),
        Family("free", "F", {"1": 1, "01": 1, "001": 0.8}, {"01": 1, "001": 1, "0001": 0.5, "1": 0.1}, _ENDINGS, 80),
    ),
    # A regular line among dolniks keeps its own name, so its family must outweigh the dolnik that includes it.
    modes=(
        (0.50, {"I": 1}),
        (0.20, {"T": 1}),
        (0.02, {"I": 1, "T": 1}),
        (0.04, {"D": 1}),
        (0.05, {"A": 1}),
        (0.06, {"An": 1}),
        (0.015, {"D": 1, "A": 1, "An": 1}),
        (0.01, {"I": 1, "T": 1, "D": 0.5, "A": 0.5, "An": 0.5}),
        (0.08, {"dolnik": 1, **dict.fromkeys(_TERNARY, 0.4), "I": 0.15, "T": 0.1, "free": 0.05}),
        (0.005, {"hexameter": 1}),
        (0.005, {"hexameter": 1, "pentameter": 1}),
        (0.03, {"free": 1, "dolnik": 0.7, **dict.fromkeys(_TERNARY, 0.3), "I": 0.2, "T": 0.2}),
    ),
    free_stress=FreeStress(
        weak_words.CLITICS, weak_words.ENCLITICS, weak_words.LIGHT, weak_words.DRAWING, shown=".*ё.*"
    ),
    delivery=DELIVERIES["recital"],
    deliveries={"speech": _SPEECH, "prose": replace(_SPEECH, pull=0.8, threshold=1.0)},
    calibration=(0.97, 1.0, 1.0),
)
