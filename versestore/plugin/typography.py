"""A word without the differences that only its printer or editor made."""

import re
import unicodedata

APOSTROPHES = "'’‘‛ʼʻʹ`´′᾽᾿＇"

_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("‐‑⸗", "-") | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff", "")
)
# Breaks, brackets, syllable bars, gaps, the number of a note, and stress marks, which make no letter with their vowel.
_MARKS = re.compile(r"[\u00ad¬] ?|\.\.+|[][(){}<>⟨⟩〈〉|¦·‧●•…\u0300\u0301]|(?<=[^\W\d]{3})\d{1,3}$")
_STRESSED_CYRILLIC = str.maketrans("ѐѝЀЍ", "еиЕИ")
_USUAL_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ıĴ-ľŁ-ňŊ-žА-яЁё]+")
_LETTER = re.compile(r"[^\W\d_]")


def plain_spelling(form: str) -> str:
    """The form with one apostrophe, one hyphen and composed letters, and without ligatures or an editor's marks."""
    if _USUAL_WORD.fullmatch(form):
        return form
    form = unicodedata.normalize("NFKC", form.translate(_PLAIN))
    return _MARKS.sub("", form).translate(_STRESSED_CYRILLIC) if _LETTER.search(form) else form.replace("\u00ad", "")


def word_key(form: str) -> str:
    """The form without letter case or typography, neither of which changes its sound."""
    return plain_spelling(form).lower()
