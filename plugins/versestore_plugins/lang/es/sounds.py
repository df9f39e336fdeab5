"""Spanish: Golden Age spellings, and one way of writing diphthongs."""

from collections.abc import Sequence

from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.voices import speak
from versestore_plugins.engines.rewriting import Rewrites

_CONSONANT = "[bcdfgjklmnñpqrstvxz]"

_SPELLING = Rewrites(
    ("'", ""),
    ("[àèìòù]", lambda match: "áéíóú"["àèìòù".index(match[0])]),
    ("ç(?=[eiéí])", "c"),
    ("ç", "z"),
    (r"([sftp])\1", r"\1"),
    ("ph", "f"),
    ("th", "t"),
    ("ch(?=r)", "c"),
    ("q[uü](?=[aoáó])|qü", "cu"),
    (r"(^|^d[ie]|^le|^ba|que|aba|tru|^ale|ibu|ndu|^e(?=xemp|xérc|xerc|xecu))x(?=[aeiouáéíó])", r"\1j"),
    (f"^v(?=(?![lr]){_CONSONANT})", "u"),
    (f"y(?={_CONSONANT})", "i"),
    (r"(?<=[aeio])u(?=[aeio])", "v"),
    # Accents that old printers left out, where the ending leaves no doubt.
    (r"(?<=[cs]i)on$|(?<=[aeiou]z)on$", "ón"),
    (r"^(d|m|fr|r|t)i(?=as?$|os?$)(?<!^di(?=o))", r"\1í"),
    (r"(?<=^a)(s|qu|ll|h)i$", r"\1í"),
    # espeak ignores a diaeresis, so its vowel goes through as ekk or okk.
    ("ï", "i_"),
    ("(?<!g)ü|ü(?![eiéí])", "u_"),
    ("ë", "e"),
    ("ä", "a"),
    ("ö", "o"),
    ("(?<=[aeiou])([iu])_(?![aeiouáéíóú])", lambda match: {"i": "í", "u": "ú"}[match[1]]),
    ("([iu])_", lambda match: {"i": "ek", "u": "ok"}[match[1]] + "k"),
)

_SOUNDS = Rewrites(
    ("ˌ", ""),
    ("ɛ", "e"),
    ("ɔ", "o"),
    ("kː", "k k"),
    ("ː", ""),
    # An unstressed i or u beside a vowel is a glide. espeak has it so only in some words.
    (" i(?= ˈ?[aeou])", " j"),
    (" u(?= ˈ?[aeio])", " w"),
    ("(?<=[aeo]) i|(?<=u) j(?= $)", "ɪ"),
    ("(?<=[aeo]) u", "ʊ"),
    (" e k k", " i"),
    (" o k k", " u"),
)


def pronounce(words: Sequence[str]) -> list[str]:
    return _SOUNDS(speak(_SPELLING(words), "es"))


RULES = Pronunciation(
    pronounce,
    ampersand="y",
    strongest_part="last",
    ipa_pairs="[aeou]ɪ|[aeo]ʊ",
    ipa_preferred={"i\u032f": "ɪ", "u\u032f": "ʊ"},
)
