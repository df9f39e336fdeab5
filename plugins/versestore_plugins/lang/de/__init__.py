"""German."""

from versestore.plugin import Language

LANGUAGE = Language(
    "de",
    ("german", "deu", "ger", "deutsch"),
    "cp1252",
    package=__name__,
    onsets="(?<=[^aeiouy])s[kpt][rv]?",
    stress_marks="[áíóúý]|é(?!e?s?$)",
    clipped_start=r"s|n|ne[mnrs]?|r(aus|ein|um|an|auf|unter|über)|n(aus|ein|auf|über)|mal|was|nem|sist",
)
