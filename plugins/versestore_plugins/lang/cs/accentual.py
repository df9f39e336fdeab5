"""Czech: stress opens the word, or the preposition before it, and does not depend on the metre."""

from versestore_plugins.engines.accentual.prosody import Licence, Prosody

RULES = Prosody(
    licences=(
        # "Neumí" has three syllables and "neutrum" two; "naučit" has three and "auto" two.
        Licence(
            "hiatus", +1, -4.0, ("only", "first", "middle", "last"), nucleus="[aeɛo] ?[uʊ].?", spelling=".*[aeo]u.*"
        ),
        Licence("glide", -1, -3.0, ("first", "middle"), nucleus="[iɪ]", coda="j?", spelling=".*i[aáeéoóu].*"),  # piano
        Licence("foreign", -1, -4.0, ("middle", "last"), spelling=".*([aeiouy][aeiouyé]|[wxq]).*"),  # boulevard
        Licence("consonant", -1, -4.0, ("first", "middle", "last"), nucleus=".*\u0329"),
    ),
    departures={"first inversion": 0.25, "inversion": 0.004, "extra": 0.0005, "missing": 0.12, "caesura": 0.001},
    endings=(0.4, 0.599, 0.001),
    delivery=None,
    calibration=(1.0, 0.05, 0.75),
)
