"""Letters that a language does not have. espeak would say their names, and that of their alphabet."""

import re
import unicodedata
from collections import Counter
from functools import cache

from versestore_plugins.engines.espeak.voices import voice_called

_VOICES = {"CYRILLIC": "ru", "DEVANAGARI": "hi", "CJK": "cmn", "HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko"}
_PLAIN = re.compile("(?P<LATIN>[A-Za-zÀ-ÖØ-öø-ɏ]+)|(?P<CYRILLIC>[Ѐ-ҁ]+)")
_LATIN, _CYRILLIC = "aceopxy", "асеорху"
_LOOK_ALIKES = {"LATIN": str.maketrans(_CYRILLIC + "іο", _LATIN + "io"), "CYRILLIC": str.maketrans(_LATIN, _CYRILLIC)}


@cache
def _script(letter: str) -> str:
    is_letter = letter.isalpha() and unicodedata.category(letter) != "Lm" and letter not in "ªº"
    return unicodedata.name(letter, "?").split()[0] if is_letter else ""


def script_of(word: str) -> str:
    """The alphabet of most of its letters, as their Unicode names begin; empty if it has none."""
    if plain := _PLAIN.fullmatch(word):
        return str(plain.lastgroup)
    scripts = list(filter(None, map(_script, word))) or [""]
    return scripts[0] if len(set(scripts)) == 1 else Counter(scripts).most_common(1)[0][0]


def in_one_alphabet(word: str) -> str:
    """The word without letters of another alphabet, but for those that were typed for their look."""
    script = script_of(word)
    if _PLAIN.fullmatch(word) or all(_script(letter) in (script, "") for letter in word):
        return word
    return "".join(letter for letter in word.translate(_LOOK_ALIKES.get(script, {})) if _script(letter) in (script, ""))


def base_letter(letter: str) -> str:
    """The Latin letter without its accent, hook or stroke."""
    found = re.match(r"LATIN SMALL LETTER (\w) WITH", unicodedata.name(letter, ""))
    return found[1].lower() if found else letter


def voice_for(word: str) -> str | None:
    """The voice that reads a word quoted in another alphabet, if espeak has one."""
    script = script_of(word)
    return "grc" if re.search("[\u1f00-\u1fff]", word) else _VOICES.get(script) or voice_called(script)
