"""Czech."""

from versestore.plugin import Language

LANGUAGE = Language(
    "cs",
    ("czech", "cz", "ces", "cze", "čeština"),
    "cp1250",
    package=__name__,
    initial_stress=True,
)
