"""Czech."""

from versestore.plugin import Language

LANGUAGE = Language(
    "cs",
    ("czech", "cz", "ces", "cze", "čeština"),
    "cp1250",
    package=__name__,
    onsets="(?<=[^aeiouy])s[kpt][rv]?",
    initial_stress=True,
)
