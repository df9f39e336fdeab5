"""Russian."""

from versestore.plugin import Language

LANGUAGE = Language(
    "ru",
    ("russian", "rus", "русский"),
    "cp1251",
    package=__name__,
    onsets="(?<=[^aeiouy])s[kpt][rv]?",
    script="CYRILLIC",
    consonant_words="бвжкс",
)
