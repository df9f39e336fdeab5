"""Spanish."""

from versestore.plugin import Language

LANGUAGE = Language(
    "es",
    ("spanish", "spa", "sp", "castilian", "español"),
    "cp1252",
    package=__name__,
    assonance=True,
    counts_to_last_stress=True,
)
