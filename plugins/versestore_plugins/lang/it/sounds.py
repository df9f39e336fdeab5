"""Italian: every i and u is a vowel until the stress is settled, and only then perhaps a glide."""

import re
from collections.abc import Sequence

from versestore_plugins.engines import dictionary
from versestore_plugins.engines.espeak.rules import Pronunciation, StressFirst
from versestore_plugins.engines.espeak.voices import speak_natively
from versestore_plugins.engines.rewriting import Rewrites

_VOWEL = "[aeiouɛɔ]"
_ELIDED = re.compile("[^aeiouàèéìòùï]'$")
_TRUNCATED = re.compile("[aeiouàèéìòùï].*[aeiouàèéìòùï][lmnr]$")
_CLIPPED = re.compile("'[^aeiouàèéìòù]")
_LAST_VOWEL = re.compile(f"ˈ?{_VOWEL} $")
_ENCLITIC = re.compile("(.{3,}[aeio])([mtscv]i|[mts]el[aeio]|[mts]ene|l[aeio]|ne|gli)")
_SOFT_I = re.compile("[cg]ï[aeouàò]|scien|[cg]i(?:[aeo]|[ae]no?)$")

_CONSONANT = "[^aeiouɛɔˈ ]+"
_IMPOSSIBLE = re.compile(
    rf"ˈ{_VOWEL} $"  # A last vowel has a written accent if it is stressed.
    rf"|ˈ.* {_VOWEL} (?![pbtdkɡ] [rw] ){_CONSONANT} {_CONSONANT} .*{_VOWEL}"  # A closed syllable draws the stress.
    rf"|ˈ.*(?:(?: {_CONSONANT})+(?: {_VOWEL})+){{3}} $(?<!n [oe] )(?<![mts] i )"  # Only verbs end in three weak ones.
    rf"|ˈ[iu] {_VOWEL} (?!(?:n |n o |[ms] i )?$)"  # Before a vowel, i and u are stressed only in an ending.
)

_SPELLING = Rewrites(
    ("^et$", "e"),
    ("ph", "f"),
    ("h(?<![cg]h)(?=.)|h(?=[aour])", ""),
    ("[cp]t", "tt"),
    ("[jy]", "i"),
    ("u(?<=[aeo]u)(?=[aeio])", "v"),
    # An elided word is spoken with a vowel in place of its apostrophe, which `_finish` takes off again.
    ("'(?:(?<=[cg]')|(?<=gl'))$", "i"),
    ("h'$", "he"),
    ("'(?<=[^aeiouàèéìòùï]')$", "o"),
    ("^'(?=[^aeiouàèéìòù])", "i"),
    ("([aeiou])'$", lambda found: "àèìòù"["aeiou".index(found[1])]),
    ("'", ""),
    ("va(?<=[aei]va)(?=mo$|te$)", "và"),
    ("[äëïöüâêîôû]", lambda found: "aeiouaeiou"["äëïöüâêîôû".index(found[0])]),
    ("[áíú]", lambda found: "àìù"["áíú".index(found[0])]),
)

_SOUNDS = Rewrites(
    ("[ˌ\u032a]", ""),
    ("(ˈ[^ˈ\n]*)ˈ", r"\1"),
    ("ɾ", "r"),
    (r" ([^\saeiouɛɔɪʊˈ]+)ː", r" \1 \1"),
    ("ː", ""),
    ("ss", "s s"),
    ("(?<=[aeiou])(?=[ɪʊ])", " "),
    ("[ɪj]", "i"),
    ("ʊ|w(?<![kɡ] w)", "u"),
)

_GLIDES = Rewrites(
    ("ˌ", ""),
    ("ɛ(?<!ˈɛ)", "e"),
    ("ɔ(?<!ˈɔ)", "o"),
    (f" i (?=ˈ?{_VOWEL})", " j "),
    (f" u (?=ˈ?{_VOWEL})", " w "),
    ("(?<=[aeɛ]) u(?= [^ˈ\n])", "ʊ"),
    (f"(?<=[aeɛoɔ]) i(?= [^ˈ\n].*{_VOWEL})", "ɪ"),
)


def _in_full(word: str) -> str:
    """A truncated word (amor) is stressed as the whole one, and a verb with a pronoun (dissemi) as it is alone."""
    found, entries = _ENCLITIC.fullmatch(word), dictionary.entries("it")
    if _TRUNCATED.search(word):
        endings = [word + ending for ending in ("oe" if word[-1] in "mn" else "eo")]
        return next(filter(entries.__contains__, endings), endings[0])
    if found and (verb := entries.get(found[1], "")).endswith(("are", "ere", "ire")):
        # Amati and amavi are forms of the verb alone.
        is_joined = word not in entries or (entries.get(word) == verb and found[2] not in ("ti", "vi", "si"))
        return f"{found[1]} {found[2]}" if is_joined else word
    return word


def _start(words: Sequence[str]) -> list[str]:
    spoken = _SOUNDS(speak_natively(_SPELLING(list(map(_in_full, words))), "it"))
    # After a soft c or g, an i may be a mere sign (faccia), a syllable (scïenza) or even the stress (fuggia).
    return [
        _with_soft_i(sounds) if _SOFT_I.search(word) else sounds for word, sounds in zip(words, spoken, strict=True)
    ]


def _with_soft_i(sounds: str) -> str:
    places = [found.end() for found in re.finditer("[ʃʒ] (?=ˈ?[aeouɛɔ])", sounds)]
    return f"{sounds[: places[-1]]}i {sounds[places[-1] :]}" if places and "ˈi a" not in sounds else sounds


def _finish(words: Sequence[str], spoken: list[str]) -> list[str]:
    spoken = list(spoken)
    for at, word in enumerate(words):
        if _ELIDED.search(word) or _TRUNCATED.search(word):
            spoken[at] = _LAST_VOWEL.sub("", spoken[at])
        if _CLIPPED.match(word):
            spoken[at] = re.sub("^ ˈ?i", "", spoken[at])
    return [
        sounds if "ï" in word or "scien" in word else sounds.replace("ʃ j", "ʃ").replace("ʒ j", "ʒ")
        for word, sounds in zip(words, _GLIDES(spoken), strict=True)
    ]


RULES = Pronunciation(
    StressFirst("it", _start, _finish, written=re.compile("[àèéìíòóùú]|[aeiou]'$"), impossible=_IMPOSSIBLE),
    ampersand="e",
    ipa_pairs="ts|dz|[aeɛ]ʊ|[aeɛoɔ]ɪ",
)
