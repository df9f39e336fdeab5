"""A word without the differences that only its printer made."""

import unicodedata

APOSTROPHES = "'’‘‛ʼʻʹ`´′᾽᾿＇"

_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("‐‑", "-") | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)


def plain_spelling(form: str) -> str:
    """The form without typography: one apostrophe, one hyphen, composed letters, no ligatures or soft hyphens."""
    return form.replace("`", "'") if form.isascii() else unicodedata.normalize("NFKC", form.translate(_PLAIN))


def word_key(form: str) -> str:
    """The form without letter case or typography, neither of which changes its sound."""
    return plain_spelling(form).lower()
