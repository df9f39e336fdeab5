"""German: spellings from the Baroque on, elisions, and espeak's faults in syllables and stress."""

import re
from collections.abc import Sequence

from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.voices import speak_natively
from versestore_plugins.engines.espeak.word_stress import WordStress, is_open
from versestore_plugins.engines.rewriting import Rewrites
from versestore_plugins.sounds.phonemes import NON_SYLLABIC, unmarked

_VOWEL = "[aeiouäöüy]"
_CONSONANT = "[bcdfghjklmnpqrstvwxzß]"
_CLIPPED = "(?:g'?(?=[bfhmsw])|[dsz]'(?=[bcdfghjklmnprstvwz]))"
# After these a t ends one part of a compound and the h begins the next, as in Gott-heit and fort-hin.
_AFTER_T = "(?!eit|aft|aus|äus|and|änd|alt|ält|alb|in$|er[rz]|imm|eld|of|öf|aupt|aar|orn|auch|eer$|öhl|ütt|und)"

_SPELLING = Rewrites(
    ("n\u0303|ñ|n\u0304", "nn"),
    ("m[\u0303\u0304]", "mm"),
    ("[ẽē]", "en"),
    ("ũ", "un"),
    ("ů|u\u0364", "ü"),
    ("æ|a\u0364", "ä"),
    ("œ|o\u0364", "ö"),
    ("'g(?<=[a-zß]'g)", "ig"),
    # espeak spells out a word whose onset it does not know, so a clipped ge- or die waits for `_mend`.
    (f"\n{_CLIPPED}", "\n"),
    ("'", ""),
    # i and j, and u and v, were one letter each.
    (f"j(?={_CONSONANT})(?<![aeo]j)|j(?<=[bcdfgklmnprstwz]j)(?=e$|e[nr]?$)", "i"),
    (f"\nv(?=(?!l){_CONSONANT})", "\nu"),
    ("\ni(?=[aäuü]|e[dmnt]|o[cs])", "\nj"),
    ("\nuber", "\nüber"),
    ("qv", "qu"),
    ("j(?<=^[hdws]j)", "i"),
    ("\nvl", "\nfl"),
    ("\neilf", "\nelf"),
    ("\nbeed(?=$|e)", "\nbehd"),
    ("\n([bg])e(?=irr|impf|inh)", r"\n\1eh"),
    ("[ôóò]", "o"),
    ("[àáâ]", "a"),
    ("\nae(?![rt]o)", "\nä"),
    ("\noe", "\nö"),
    ("\nue", "\nü"),
    ("e[üẅ]", "eu"),
    ("w(?<=[ae]w)(?<!slaw)(?=e[mnrs]?$|r|$)", "u"),
    ("[äa]y(?![ao])", "ai"),
    ("ey", "ei"),
    (f"th{_AFTER_T}(?<!^enth)(?<!ichth)(?<![fs]th)", "t"),
    ("th(?<=[a-zäöü]th)(?<!ichth)(?<!enth)(?=[aeiouäöü])", "dh"),
    ("mb(?=$|s$|t|d)", "m"),
    ("ck(?<=[lnr]ck)", "k"),
    ("tz(?<=[lnr]tz)(?<!^entz)", "z"),
    ("tz(?<=eitz|eutz|autz)(?![ua])", "z"),
    ("ff(?<=[lnrp]ff)(?![aeiouäöülr])|ff(?<=auff|eiff|euff|ieff)(?![aäoöuüilr])", "f"),
    ("dt(?<=[ln]dt)(?=$|s$)", "t"),
    ("nn(?=d$)", "n"),
    ("nn(?<=rinn)$", "n"),
    ("c(?<!sc)(?=[lrtaou])|c(?<=sc)(?=[lraou])", "k"),
    ("c(?<![sc]c)(?=[eiäöy])", "z"),
    ("\nsf", "\nsph"),
    ("wust", "wusst"),
    ("ss(?:(?<=gr[oöuü]ss|bl[oö]ss|st[oö]ss)|(?<=süss|f[uü]ss))", "ß"),
    ("ß(?<=^biß|^deß|^diß|^daß|^weß|^miß|^muß|^laß)|ß(?<=ndeß|rdeß)|ß(?<=niß)", "ss"),
    ("ir(?<=[a-z]{2}[^wh\n]ir)(?=t$|te[nmrs]?$|e[nt]$)", "ier"),
    ("een(?<=zween)", "ehn"),
    ("eer(?<![bg]eer(?=[bdn]))", "ehr"),
    ("\ngeu(?=[ßsd])", "\ngäu"),
    ("geud", "gäud"),
)

_NOT_ENGLISH = (
    ("ware", "waare"),
    ("y", "i"),
    ("(?<=n)ew(?![aeiou])", "eu"),
    ("(?<=ne)(?=w)", " "),
    ("(?<=^u)n|(?<=u)r", r"\g<0>\g<0>"),
    ("ue", "ü"),
    ("o$", "oh"),
)
_LOANS = "(soft|hard|free|share)ware|lady|babys?$|^my$|newton|pool"

_SOUNDS = Rewrites(
    ("ɾ", "r"),
    ("ɐ(?<=[ʊɔ]ɐ)", " r"),
    ("ɛː [ˈˌ]?(?:ʊ|uː)", "ɔʏ"),
    ("r ˌøː m ɪ ʃ ", ""),
    ("ɜ", "ə r"),
    ("ɔ ə r", "ɔ r"),
    (" r r", " r"),
    ("ɔø", "ɔʏ"),
    ("ɑ", "a"),
    ("ʔ ?", ""),
    (" h(?= [^aeiouyɛɪɔʊʏøœəˈˌ]| $)", ""),
    ("ˌ(?=ə)", ""),
    # Verse counts the i of Nation and Orion as a syllable.
    (" j(?<=[bdfɡlmnprstvz] j)(?= [ˈˌ]?oː n)", " i"),
    ("ˌɛ n(?= [^aeiouɛɪɔʊədtɡk])", "ə n"),
    ("iː ə r(?= $)(?<=n iː ə r)", "iː r"),
)

_CLITICS = {"z": "ts", "c": "k", "v": "f", "w": "v", "g": "ɡ", "h": "", "q": "k", "x": "k s", "ß": "s"}
_WORDS = {"hui": " h ˈʊɪ ", "huy": " h ˈʊɪ ", "pfui": " pf ˈʊɪ ", "pfuy": " pf ˈʊɪ ", "sooft": " z oː ˈɔ f t "}
_WORDS |= {"dz": " d a s ", "ok": " ˈoː k "}
_UNUSUAL = re.compile(rf"g'?n|^{_CLIPPED}|'g|dg|lje|^(?:{_CONSONANT}|')+$")


def _mend(word: str, phonemes: str) -> str:
    """Remove the vowels that are not in the spelling."""
    if re.fullmatch(f"(?:{_CONSONANT}|')+", word) and not re.search("[^aeiou]j|^[jv].", word):
        letters = word.replace("'", "").replace("sch", "ʃ").replace("ch", "ç")
        return f" {' '.join(_CLITICS.get(letter, letter) for letter in letters)} "
    if (match := re.search("g'?n", word)) and "gen" not in word[: match.start()]:
        phonemes = re.sub("ɡ ə n(?= [ˈˌ]?[aeiouyɛɪɔʊʏø])", "ɡ n", phonemes, count=1)
    if re.match(_CLIPPED, word):
        phonemes = f" {_CLITICS.get(word[0], word[0])}{phonemes}"
    if "lje" in word:
        phonemes = phonemes.replace(" l ɪ ə", " l j ə")
    if re.search("[a-zß]'g|dg(?=e[mnrs]?$)", word):
        phonemes = re.sub(r"^(.*[ˈˌ].*) [ˈˌ]?(?:ɪ|iː)(?= [ɡçk])", r"\1", phonemes)
    return phonemes


def pronounce(words: Sequence[str]) -> list[str]:
    # espeak takes -dge for English, so the elided i is put back for it.
    spelled = _SPELLING(words)
    spelled = [re.sub("dg(?=e[mnrs]?$)", "dig", word) if "dge" in word else word for word in spelled]
    sounds = _SOUNDS(speak_natively(spelled, "de", _NOT_ENGLISH, _LOANS))
    return [
        _WORDS.get(word) or (_mend(word, phonemes) if _UNUSUAL.search(word) else phonemes)
        for word, phonemes in zip(words, sounds, strict=True)
    ]


_WEAK_ENDING = re.compile(r"eː(?: [tm])?(?: ə(?: [nmrs])?| s)?$|ɛ (?:n(?! [ɡk])|s t)")


def _reduces(phonemes: list[str], at: int, is_earlier: bool) -> bool:
    """The e of be-, ge- and the inflections."""
    vowel = unmarked(phonemes[at])
    if is_earlier:
        return vowel in ("eː", "ɛ") and phonemes[max(at - 1, 0)] in ("b", "ɡ")
    return _WEAK_ENDING.match(" ".join([vowel, *phonemes[at + 1 :]])) is not None


RULES = Pronunciation(
    pronounce,
    ampersand="und",
    strongest_part="first",
    word_stress=WordStress(full_vowel=lambda _, __, following: "eː" if is_open(following) else "ɛ", reduces=_reduces),
    ipa_pairs="ts|pf|a[ɪʊ]|ɔʏ",
    ipa_preferred={"ɐ\u032f": "r", "ɐ": "ər", "ʁ": "r", "ʀ": "r", "ɔɪ": "ɔʏ", "i\u032f": "j", NON_SYLLABIC: ""},
)
