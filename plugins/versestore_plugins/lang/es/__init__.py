"""Spanish."""

from versestore.plugin import Language

_COMMON = """
    de que y el la en a no los las un una con por su sus se mi tu me te le lo al del es si más mas ya yo tan
    sin ni o pues como cuando donde para pero porque quien qué cual este esta mis tus ha he fue son ser bien
    hay muy entre sobre aunque hasta así él aquel todo vos os nos tal
"""

LANGUAGE = Language(
    "es",
    ("spanish", "spa", "sp", "castilian", "español"),
    "cp1252",
    frozenset(_COMMON.split()),
    package=__name__,
    assonance=True,
    counts_to_last_stress=True,
)
