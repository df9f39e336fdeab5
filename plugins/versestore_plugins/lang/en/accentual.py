"""English: many elisions go unwritten, and the metre decides the stress of most monosyllables."""

from versestore_plugins.engines.accentual.prosody import DELIVERIES, Licence, Prosody

_WEAK = "[əɪʊiu]ː?|.*\u0329"

RULES = Prosody(
    licences=(
        Licence("glide", -1, 0.0, ("middle",), nucleus="[iɪuʊ]ː?|oʊ", coda="w?"),  # radiant, following
        Licence("hiatus", -1, -1.0, ("middle", "last"), nucleus=_WEAK, onset=""),  # power, being
        Licence("syncope", -1, -0.5, ("middle",), nucleus="[əɪ]", coda="[ɹl]"),  # wandering
        Licence("heaven", -1, -1.0, ("middle", "last"), nucleus=_WEAK, onset="v", coda="n.*|l( [zd])?", slurs=True),
        Licence("opening", -1, -0.5, ("middle",), nucleus=_WEAK, coda="n"),
        Licence("slur", -1, -3.5, ("middle",), nucleus=_WEAK, slurs=True),  # innocent, delicate
        Licence("ever", -1, -2.0, ("last",), spelling=".*(ever|over|ether|aken|allen|olen)", slurs=True),
        Licence("est", -1, -2.5, ("last",), nucleus=_WEAK, spelling=".*(est|eth)|spirits?", slurs=True),
        Licence("article", -1, -2.0, ("only",), spelling="the|to", before_vowel=True, slurs=True),
        Licence("many a", -1, -2.5, ("last",), nucleus="[iɪ]|oʊ", coda="", before_vowel=True, slurs=True),
        Licence("ed", +1, -3.5, ("only", "last"), coda=".*[dt]", spelling=".*[aeiouy].*[^tde]ed"),
        Licence("ion", +1, -4.5, ("last",), onset=".*[ʃʒj]", spelling=".*[ie](on|ous|ence|ent|an)s?", added_lean=0),
        Licence("fire", +1, -2.5, ("only", "first", "middle", "last"), nucleus="a[ɪʊ]", coda="[ɹr].*"),
        Licence("every", +1, -3.0, ("first", "middle"), coda=".+ [ɹrln]", spelling=".*[^aeiou][aeiou][rln][aeiouy].*"),
    ),
    departures={
        "first inversion": 0.12,
        "inversion": 0.005,
        "last inversion": 0.001,
        "headless": 0.008,
        "extra": 0.03,
        "missing": 0.12,
    },
    endings=(0.85, 0.145, 0.005),
    delivery=DELIVERIES["recital"],
    calibration=(1.0, 1.5, 0.85),
)
