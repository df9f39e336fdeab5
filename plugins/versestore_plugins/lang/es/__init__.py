"""Spanish."""

from versestore.plugin import Language

LANGUAGE = Language(
    "es",
    ("spanish", "spa", "sp", "castilian", "español"),
    "cp1252",
    package=__name__,
    onsets="ll|rr",
    assonance=True,
    counts_to_last_stress=True,
)
