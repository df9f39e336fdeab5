"""Russian."""

from versestore.plugin import Language

LANGUAGE = Language(
    "ru",
    ("russian", "rus", "русский"),
    "cp1251",
    package=__name__,
    script="CYRILLIC",
    consonant_words="бвжкс",
)
