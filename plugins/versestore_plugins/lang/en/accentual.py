"""English: many elisions go unwritten, and the metre decides the stress of most monosyllables."""

from dataclasses import replace

from versestore_plugins.engines.accentual.metres import MODES
from versestore_plugins.engines.accentual.prosody import DELIVERIES, Delivery, Family, Licence, Prosody

_WEAK = "[əɪʊiu]ː?|.*\u0329"

# A reciter inverts a line's first foot only where the words leave little choice.
_RECITAL = replace(DELIVERIES["recital"], pull=5.0, reluctance=3.25)

# As a careful reader marks a line: a beat lifts most light words, and words of meaning keep their stress between beats.
_SPEECH = Delivery(
    pull=2.5,
    threshold=0.0,
    word_pull=5.0,
    secondary_stress=True,
    classes={"NOUN": 3, "PROPN": 3, "ADJ": 3, "NUM": 3, "VERB": 2, "ADV": 1},
    words={"all|no|not|each|some|such|too|both|own": 3},
    yielding=3.0,
    sounds_all=True,
    departures={"first inversion": 0.2},
)

RULES = Prosody(
    licences=(
        Licence("glide", -1, 0.0, ("middle",), nucleus="[iɪuʊ]ː?|oʊ", coda="w?"),  # radiant, following
        Licence("hiatus", -1, -1.0, ("middle", "last"), nucleus=_WEAK, onset=""),  # power, being
        Licence("syncope", -1, -0.5, ("middle",), nucleus="[əɪ]", coda="[ɹl]"),  # wandering
        Licence("heaven", -1, -1.0, ("middle", "last"), nucleus=_WEAK, onset="v", coda="n.*|l( [zd])?", slurs=True),
        Licence("opening", -1, -0.5, ("middle",), nucleus=_WEAK, coda="n"),
        Licence("slur", -1, -3.5, ("middle",), nucleus=_WEAK, slurs=True),  # innocent, delicate
        Licence("ever", -1, -2.0, ("last",), spelling=".*(ever|over|ether|aken|allen|olen)", slurs=True),
        Licence("est", -1, -2.5, ("last",), nucleus=_WEAK, spelling=".*([^r]est|[^o]rest|eth)|spirits?", slurs=True),
        Licence("article", -1, -2.0, ("only",), spelling="the|to", before_vowel=True, slurs=True),
        Licence("clitic", -1, 0.0, ("only",), spelling="re|st|en|n't"),  # Printed apart, as in they ’ re.
        Licence("many a", -1, -2.5, ("last",), nucleus="[iɪ]|oʊ", coda="", before_vowel=True, slurs=True),
        Licence("fire", +1, -2.5, nucleus="a[ɪʊ]", coda="[ɹr].*", at_line_end=True),
        Licence("ed", +1, -3.5, ("only", "last"), coda=".*[dt]", spelling=".*[aeiouy].*[^tde]ed"),
        Licence("ion", +1, -4.5, ("last",), onset=".*[ʃʒj]", spelling=".*[ie](on|ous|ence|ent|an)s?", added_lean=0),
        Licence("every", +1, -3.0, ("first", "middle"), coda=".+ [ɹrln]", spelling=".*[^aeiou][aeiou][rln][aeiouy].*"),
        # espeak gives one vowel to two letters, or none to an e, where a poet may sound each.
        Licence(
            "poesy",
            +1,
            -4.0,
            nucleus="oʊ|uː",
            spelling=".*(oe[^s]|oes.|[^qg]u[ae][^sd]|ues.).*",
            added_lean=-1,
        ),
        Licence("goest", +1, -1.0, ("only", "last"), nucleus="oʊ|iː|aɪ", spelling="(.*o|[dl]i|se|fle)est"),
        Licence(
            "Leander",
            +1,
            -4.0,
            nucleus="iː?|[ae]ɪ",
            spelling=".*(e[aou]|ae|i[aeo]).+",
            in_names=True,
            added_lean=0,
        ),
        Licence("Lethe", +1, -4.0, spelling=".*[aeiouy][^aeiouy]+e(s|-.*)?", in_names=True, added_lean=-1),
    ),
    departures={
        "first inversion": 0.12,
        "inversion": 0.005,
        "last inversion": 0.001,
        "double iamb": 0.004,
        "headless": 0.008,
        "extra": 0.03,
        "missing": 0.12,
    },
    # The dactylic dimeter, whose last syllable is often heavy.
    families=(Family("short D", "D{}", {"1001": 1}, {}, {"00": 1, "01>00": 1, "0": 0.4, "": 0.6}, 4),),
    modes=[(0.6, {"strict I": 1, "I": 0.05, "T": 0.0005}), *MODES, (0.003, {"short D": 1})],
    endings=(0.85, 0.149, 0.001),
    delivery=_RECITAL,
    deliveries={"recital": _RECITAL, "speech": _SPEECH},
    calibration=(0.98, 2.0, 0.85),
)
