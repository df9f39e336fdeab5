"""German: poets write their elisions, so nearly every written syllable counts."""

from versestore_plugins.engines.accentual.prosody import Licence, Prosody

RULES = Prosody(
    licences=(
        Licence("glide", -1, -0.5, ("middle",), nucleus="[iɪ]ː?", coda=""),  # Li-lie, Na-tion
        Licence("hiatus", -1, -4.5, ("middle", "last"), nucleus="ə", onset="h?"),  # Feuer, sehen
        Licence("diaeresis", +1, -3.0, ("middle", "last"), onset=".*j", spelling=".*[^aeiou]i[aeoö].*", added_lean=0),
        Licence("ie", +1, -4.0, ("only", "last"), nucleus="iː?", spelling=".{2,}ien?"),  # Knie, Melodien
    ),
    departures={"first inversion": 0.04, "inversion": 0.002, "last inversion": 0.001, "extra": 0.004, "missing": 0.04},
    endings=(0.5, 0.498, 0.002),
    beats_follow_inversion=True,
    heavy_compounds=True,
    calibration=(0.98, 1.5, 0.05),
)
