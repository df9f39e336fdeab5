"""Czech: the orthography from before 1850, and the assimilations that espeak leaves out."""

import re
from collections.abc import Sequence

from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.voices import speak
from versestore_plugins.engines.rewriting import Rewrites
from versestore_plugins.sounds.phonemes import SYLLABIC

_CONSONANT = "[bcčdďfghklmnňpqrřsštťvwxzž]"
_VOWEL = "[aáeéěiíoóuúůyý]"
_NUCLEUS = f"(?:[aeiouyəɛɪɔɑæøœʌʊɜɐɒ]|.{SYLLABIC})"

# A w, or a j that stands for í, shows that the whole word is in the old orthography.
_OLD_WORD = rf"^(?=.*(?:w|ǧ|{_CONSONANT}j(?!{_VOWEL}|[ds][eoíuá]|m[eéěuoí]))).+$"
_OLD_LETTERS = str.maketrans({"g": "j", "ǧ": "g", "w": "v"})


def _modernise(match: re.Match[str]) -> str:
    word = re.sub(f"(?<={_CONSONANT})j(?!{_VOWEL})", "í", match[0])
    return word.replace("ng", "nǧ").translate(_OLD_LETTERS).replace("au", "ou").replace("ss", "š")


_SPELLING = Rewrites(
    ("'", ""),
    (_OLD_WORD, _modernise),
    (r"^g(?=s[emiota]|á$|ak|e(?:ho|mu|st|d[ne]|n$|nž|ště|ž|$|g$)|i(?:ž|ch|m$|n[ýáéa]|st|$)|d[eu])", "j"),
    (r"(?<=[aeáo])g(?=[eií]$)|(?<=[eůu])g$|(?<=^ne)g(?=s[eo])", "j"),
    ("au$", "ou"),
    (f"y(?<=[aeáé]y)(?!{_VOWEL})", "j"),
    ("th(?<=^th)|th(?<=[aeyi]th)(?=[aeéiroy])", "t"),
    ("ph(?=[aeioyr])", "f"),
    ("ae", "é"),
    # After a prefix, u begins a syllable of its own.
    (r"^((?:ne)?(?:po|do|pro|samo))u(?=[čk](?:[eěiuí]|$|áz|az)|ž[iíe]|sm|sp[oí]|p[rř]|tvr|ml)", r"\1-u"),
    (r"^(ne|na|za|pře|pra)u", r"\1-u"),
    # espeak reads a word without a vowel letter by letter, and a lone vowel by its name.
    (f"^(?:{_CONSONANT}+|{_VOWEL})$", r"\g<0>papa"),
)

_VOICED = {"p": "b", "t": "d", "c": "ɟ", "k": "ɡ", "s": "z", "ʃ": "ʒ", "f": "v", "ts": "dz", "tʃ": "dʒ"}
_VOICELESS = {voiced: voiceless for voiceless, voiced in _VOICED.items()} | {"h": "x"}

_SOUNDS = Rewrites(
    ("[ˈˌ]", ""),
    (" eɪ ", " e j "),
    (" dʑ ", " dz "),
    (" t ts ", " ts "),
    (f"^ ([rl]){SYLLABIC}", r" \1"),
    (r"(?<= [sd]) m(?= $| n aː| d e s)(?<=o s m|e d m)(?<!. . . . . . . . m)", f" m{SYLLABIC}"),
    (r" (iː?)(?= [aeiou])", r" \1 j"),
    (r" (t[sʃ]|[ptcksʃf])(?= [bdɟɡzʒ])", lambda match: " " + _VOICED[match[1]]),
    (r" (d[zʒ]|[bdɟɡzʒvh])(?= $)(?<!^ .)", lambda match: " " + _VOICELESS[match[1]]),
    (f"^(.*? )({_NUCLEUS})", lambda match: f"{match[1]}ˈ{match[2]}"),
)


def pronounce(words: Sequence[str]) -> list[str]:
    spelled = _SPELLING(words)
    sounds = [
        re.sub(r"p \S+ p \S+ $", "", phonemes) if padded.endswith("papa") and not word.endswith("papa") else phonemes
        for word, padded, phonemes in zip(words, spelled, speak(spelled, "cs"), strict=True)
    ]
    return [
        f" {word} " if word in ("v", "z") else phonemes for word, phonemes in zip(words, _SOUNDS(sounds), strict=True)
    ]


RULES = Pronunciation(
    pronounce,
    ampersand="a",
    weak_parts=("li", "ž", "že", "ť", "s"),
    ipa_pairs="ts|dz|[aeo]ʊ",
    ipa_preferred={"ɦ": "h", "ɛ": "e", "ɪ": "i", "u\u032f": "ʊ"},
)
