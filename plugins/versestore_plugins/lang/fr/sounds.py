"""French as verse has it: every mute e is there, and an aspirate h is a consonant."""

import re
from collections.abc import Sequence

from versestore_plugins.engines import dictionary
from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.voices import speak_natively
from versestore_plugins.engines.rewriting import Rewrites
from versestore_plugins.engines.spelling import respeller

_V = "aàâäeéèêëiîïoôöuùûüyÿœæ"
_C = "bcçdfghjklmnpqrstvwxz"
_NUCLEUS = "[aeiouyøœɑɔɛəɒɐɜɪʊʌ]\u0303?"

_WHOLE = {
    **{f"{letter}'": sound for letter, sound in zip("cçdjlmnst", "ssdʒlmnst", strict=True)},
    **{"qu'": "k", "y": "ˈi", "fils": "f ˈi s", "est": "ˈɛ", "es": "ˈɛ", "de": "d ˈə"},
}
_ASPIRATE = re.compile(
    r"""h[aâ](?!bi|le[iè]n|dès|llu|meç|madr|rmo|rpag|ïti|giog)
    | h(?:éros$|éraut|éron|ériss|él[eéa](?![sn])|eurt|enn|ers[eé]|ernie|eaume|ein$|em$|êtr|ère|èle|ibou|ideu|iss|iérar)
    | ho(?:ch|ll|là|mard|ng|nni|nt|qu|rde|rion|rmis|rs|tt|u|yau|bereau)
    | hu(?:[bcgnpr]|tte|ssard|it(?!r)|(?:m|)(?:e[rzs]?|ée?s?|ai[st]|aient|ant|ent)$)
    | onz|uhlan""",
    re.VERBOSE,
)
_SOUNDED_ENT = re.compile(rf"^[^{_V}]*ent$|(?<!^en)(?<!^dé)(?<!^châ)[tv]ient$|(?:^con|^res|^dé|^re)[smp]ent$|^souvent$")
# Only the imperfect, the conditional and two subjunctives have no e at all, and make masculine rhymes.
_SILENT_ENT = re.compile(r"(?:(?<!^p)(?<!^ess)(?<!^effr)(?<!^bal)(?<!^ég)a|^so)ient$")
_FINAL_E = re.compile(rf"(?:[{_V}].*[qg]u|[{_V}].*[{_C}]|(?<![qg])[{_V}]|[qg][{_V}](?<!u)|gu(?=ë))[eë]s?$")

_SPELLING = Rewrites(
    # A word that has lost its e keeps the consonant before it, and none is read as a letter's name: eukpeu.
    ("q'", "qu'"),
    (f"'(?:(?<=[{_C}]')|(?<=qu'))(?<!grand')(?![h{_V}])", "eukpeu"),
    ("'(?<=...)(?<!qu')", ""),
    # espeak takes a word with th for English, and an ï for a consonant.
    ("th", "t"),
    (f"ï(?![{_V}])|ï(?=es?$)", "hi"),
    # What is left of -ent is never a verb's ending, which espeak would guess.
    ("ent(?<![iy]ent)(?=s?$)", "ênt"),
    ("cênt", "çant"),
    ("gênt", "geant"),
    ("ênt", "ant"),
    ("ients$", "iants"),
    ("oues$", "oue"),
    ("gni[st]$", "gny"),
    ("e(?<=[^qg][ui]e)(?=r(?:a|i[eo]|ez|on|ie)|mant)", ""),
    (f"e(?<=[{_C}]e)(?=[{_C}]es?$)", "è"),
    ("^ennem", "ènem"),
    ("abbay", "abéi"),
    ("ë(?=[tms])", "è"),
    # espeak drops a mute e inside a word as speech does, so it goes through as eukteu.
    (rf"e(?:(?<=[{_C}]e)|(?<=[qg]ue))(?=(?:[bcçdfgjklmnpqrstvz]|[bcdfgptv]r|[bcfgp]l|[cpt]h|gn)[{_V}])", "eukteu"),
)

_NOT_ENGLISH = (
    ("ieds?$", "ié"),
    ("(?<=[aiou])[dt]s?$|(?<=un)s$", ""),
    ("os?$", "ô"),
    ("y", "i"),
    ("w", "v"),
    ("k", "qu"),
    ("^in$", "ain"),
    ("(?<=r)s(?=on)", "ç"),
)
_LOANS = "ee|ea(?!u)|oo"

_SOUNDS = Rewrites(
    ("[ˈˌː]", ""),
    ("[øœ] k p [øœ] ", ""),
    ("[øœ] k t [øœ]", "ə"),
    ("y (?=i )", "ɥ "),
    ("^ ʁ i ɛ̃", " ʁ j ɛ̃"),
    (f"y(?<![bdfkpɡtv] [ʁl] y) (?={_NUCLEUS})(?!ə)", "ɥ "),
    (rf"({_NUCLEUS})(?= (?:(?!{_NUCLEUS})\S+ )*(?:ə )?$)(?<!ə)", r"ˈ\1"),
    ("^([^ˈ\n]*)ə(?=[^ˈ\n]*$)", r"\1ˈə"),
)


def _is_plural_verb(word: str) -> bool:
    """Whether the -ent of a word is mute."""
    if _SOUNDED_ENT.search(word):
        return False
    if word == "ferment":
        return True
    if lemma := dictionary.entries("fr").get(word):
        return lemma.endswith(("er", "ir", "ïr", "re"))
    return not word.endswith("ment") or dictionary.entries("fr").get(f"{word[:-2]}r") is not None


def _for_espeak(word: str) -> tuple[str, bool]:
    """The word in today's spelling, with an -ent that cannot be misread, and whether it ends in a mute e."""
    word = respeller("fr").surely(word)
    if word.endswith("ent"):
        if _SILENT_ENT.search(word):
            return f"{word[:-3]}t", False
        if _is_plural_verb(word):
            return word[:-2], True
        return word, False
    return word, _FINAL_E.search(word.rpartition("'")[2]) is not None


def pronounce(spellings: Sequence[str]) -> list[str]:
    modern = [_for_espeak(word) for word in spellings]
    spoken = []
    heard = speak_natively(_SPELLING([word for word, _ in modern]), "fr", _NOT_ENGLISH, _LOANS)
    for (word, has_e), sounds in zip(modern, heard, strict=True):
        sounds = sounds.replace(" n j ", " ɲ ") if "gn" in word else sounds
        sounds += "ə " * (has_e and not sounds.endswith("ə "))
        spoken.append(" ʔ" * bool(_ASPIRATE.match(word)) + sounds)
    return [_WHOLE.get(word, sounds) for word, sounds in zip(spellings, _SOUNDS(spoken), strict=True)]


RULES = Pronunciation(
    pronounce,
    ampersand="et",
    weak_parts=("je", "ce"),
    strongest_part="last",
    ipa_pairs="(?!)",
    ipa_preferred={"r": "ʁ"},
)
