"""Languages with no folder: enough to recognise their texts, and to give them sounds and rhyme."""

from typing import Any

from versestore.plugin import Language

_SLAVIC = {"consonant_words": "hksvwzбвжзксў"}
_CYRILLIC = {**_SLAVIC, "script": "CYRILLIC"}


def _stub(code: str, aliases: str, code_page: str, **facts: Any) -> Language:
    return Language(code, tuple(aliases.split()), code_page, **facts)


STUBS = [
    _stub("pt", "portuguese por português", "cp1252", assonance=True),
    _stub("nl", "dutch nld dut nederlands", "cp1252", clipped_start="[knmrst]|ns"),
    _stub("pl", "polish pol polski", "cp1250", **_SLAVIC),
    _stub("sk", "slovak slk slo slovenčina", "cp1250", initial_stress=True, **_SLAVIC),
    _stub("hu", "hungarian hun", "cp1250"),
    _stub("sl", "slovene slovenian slv", "cp1250", **_SLAVIC),
    _stub("hr", "croatian", "cp1250", **_SLAVIC),
    _stub("bs", "bosnian", "cp1250", **_SLAVIC),
    _stub("sr", "serbian", "cp1251", **_CYRILLIC),
    _stub("uk", "ukrainian ukr", "cp1251", **_CYRILLIC),
    _stub("be", "belarusian", "cp1251", **_CYRILLIC),
    _stub("bg", "bulgarian", "cp1251", **_CYRILLIC),
    _stub("mk", "macedonian", "cp1251", **_CYRILLIC),
    _stub("el", "greek ell gre", "cp1253", script="GREEK"),
    _stub("ca", "catalan", "cp1252", assonance=True),
    _stub("gl", "galician", "cp1252", assonance=True),
    _stub("an", "aragonese", "cp1252", assonance=True),
    _stub("no", "norwegian", "cp1252", voice="nb"),
    _stub("nn", "nynorsk", "cp1252", voice="nb"),
    _stub("zh", "chinese", "cp936", script="CJK", voice="cmn"),
    _stub("chr", "cherokee", "cp1252", script="CHEROKEE", voice="chr-US-Qaaa-x-west"),
]
