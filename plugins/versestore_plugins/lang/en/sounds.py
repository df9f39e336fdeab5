"""English: Renaissance spellings, written elisions, and a rhotic accent, which is the one older verse rhymes in."""

import re
from collections.abc import Sequence

import numpy as np

from versestore_plugins.engines.arrays import Flags
from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.voices import speak
from versestore_plugins.engines.espeak.word_stress import Candidates, WordStress, is_open
from versestore_plugins.engines.rewriting import Rewrites
from versestore_plugins.sounds.phonemes import NON_SYLLABIC

_CONSONANT = "[bcdfghjklmnpqrstvwxz]"
_DIGRAPH = "(?:[aeo][aiouwy]|ee|ie|(?<![qg])ui)"
# Endings after which a final e changes nothing, but for words such as create and route.
_CLOSED = f"ck|nn|rr|pp|[lr][fknpd]|nk|mp|ght|{_DIGRAPH}[dfklmnprt]"
_MODERN = "(?:eat|uit|out|oon|ien|uin|(?<=m)eon)"

_SPELLING = Rewrites(
    ("æ", "e"),
    ("œ", "e"),
    ("ẽ", "en"),
    ("^(wh|th|h)ere(?=(?:in|of|on|at|as|by|to|with|upon|unto)$)", r"\1ere "),
    ("õ", "on"),
    ("ã", "an"),
    ("ũ", "un"),
    ("[âà]", "a"),
    ("ô", "o"),
    ("[èê]", "e"),
    # i and j, and u and v, were one letter each.
    ("^vv", "w"),
    (f"^v(?=(?!l){_CONSONANT})", "u"),
    (r"(?<=[aeioy])u(?=[aeiouy])(?<!^lou(?=i))(?<!queu)(?<!sequ)|(?<=[aeio][lr])u(?=[aeio])(?<!valu)", "v"),
    (r"(?<=^ad)u(?=[aeio])|(?<=^[eic]n)u(?=[aeioy])|(?<=^con)u(?=[aeio])", "v"),
    (r"^i(?=u|oy|o[ivch]|e[aeswl]|a[cmwry](?!b))|(?<=^en)i(?=oy)|(?<=^re)i(?=o[iy])|(?<=^ma)i(?=est)", "j"),
    (r"(?<=^sub)i(?=ec)|(?<=^ob)i(?=ec)|(?<=^[iu]n)i(?=u[rs])|(?<=^per)i(?=ur)", "j"),
    # y for i, and other old ways with vowels.
    (r"ay(?<=[a-z]ay)(?=[lnrt]e?[sd]?$)|^ay(?=[dlrn]e?$)", "ai"),
    (r"oy(?=[lnc]|s[eot])(?!less|ness)", "oi"),
    (r"ow(?=re[sd]?$|rs?$)", "ou"),
    (r"oul(?<=troul|nroul)e?", "ol"),
    (r"(?<=[ps]er)swa", "sua"),
    # A final e that modern spelling has dropped.
    (r"(?<!^fin)(?<!^larg)(?<!^nobl)esse$", "ess"),
    (rf"(?!{_MODERN}e$)({_CLOSED}|[aiou](?:ll|ss|tt)|mm|ff|dd|[lr][mt]|nd|[cp]t|[aeiour]sh)e$", r"\1"),
    (rf"(?!{_MODERN}es$)({_CLOSED}|ll|(?<!he)rm|(?<!^a)nd|[ao]y)es$", r"\1s"),
    # Old endings: mortall, joyfull, musick, beautie, seemd, possest.
    (r"(?<=[a-z]{3}[mnrtuic])all$(?<!stall)(?<!thrall)(?<!recall)(?<!small)|(?<=^[a-z]{3}m)all$", "al"),
    (r"(?<=[a-z]{3})full$", "ful"),
    (r"(?<=[aeiou][a-z][lmnrtg])ick(?=s?$)(?<!stick)(?<!trick)(?<!prick)", "ic"),
    (r"(?<=[aeiou][lmnrtgs])ick(?=s?$)|(?<=[ae]st)ick$", "ic"),
    (r"(?<=[aeiou][a-z]{2})(?<!^unt)(?<!^bel)(?<!^und)(?<!^outv)ie$|(?<=[aeiou][dnrtl])(?<!^unt)(?<!^bel)ie$", "y"),
    (r"(?<=[aeiouy][a-z])(?<![lrn])(?<![aeiouywd])d$", "ed"),
    (r"(?<=[a-z]{2})(?<=poss|.opr|oppr|expr|impr|istr|addr|conf|prof|uppr|depr|repr)est$", "essed"),
    (r"(?<=[ei])tious$", "cious"),
    (r"^agen$", "again"),
    ("aies$", "ays"),
    ("(?<=[lr]m)d$", "ed"),
    (r"^(s|n|fr|h|g|w|t|br|m)ae$", r"\1ay"),
    (f"yr(?={_CONSONANT})", "ir"),
    ("(?<=^ph)oe", "ee"),
    ("^(bl|fl)oud", r"\1ood"),
    ("^onely$", "only"),
    ("^sonn(?=s?$)", "son"),
    ("(?<=am)erous", "orous"),
    (r"(?<=[a-z])dew(?=d?$)(?<=subdew)", "due"),
)  # fmt: skip

_SOUNDS = Rewrites(
    ("[ɾʔ]", "t"),
    ("ᵻ", "ɪ"),
    ("^ ([wðh]) [ˈˌ]?([ɛɪ]ɹ) [ˈˌ]?(?=(?:ɪ n|ʌ v|ɔ n|æ [tz]) $)", r" \1 \2 ˈ"),
    ("^ ɹ ˌoʊ m ə n(?= .*ˈ)", ""),
    ("ɐ", "ə"),
    ("aɪɚ", "aɪ ɚ"),
    ("ɚ", "ə ɹ"),
    ("ɜː", "ɜː ɹ"),
    (r"ɹ(?<=\Sɹ)", " ɹ"),
    (" r ", " ɹ "),
    ("(?: ɹ){2,}", " ɹ"),
    ("oː(?= ɹ)", "ɔː"),
    ("əl", "ə l"),
    ("n\u0329", "ə n"),
    ("(?<= [dzv]) n t $", " ə n t "),
    (r"iə(?= ɹ [ˈˌ]?[aeiouɪəɛ])", "ɪ"),
    ("ˈiə", "ˈiː ə"),
    ("(aɪ|i|ʊ)ə", r"\1 ə"),
    (r" (l|n) [iɪ] (?=ə n(?: t| z| t s| t l i| s)? $)(?<=ɪ [ln] . |æ [ln] . )", r" \1 j "),
)

# Contractions that espeak spells out, and frequent words that verse says otherwise than it does.
_IRREGULAR = {
    "th' th 'th": "ð", "o'er o're oer o'r": "ˈɔː ɹ", "e'er e're e'r": "ˈɛ ɹ", "ne'er ne're ne'r neer": "n ˈɛ ɹ",
    "i'th' i'th ith' ith": "ɪ ð", "o'th' o'th oth' oth a'th' a'th": "ə ð", "thro' thro thru'": "θ ɹ ˈuː",
    "tho' tho": "ð ˈoʊ", "'t t' t": "t", "'d d' d": "d", "a o'": "ə", "a'": "ˈɔː", "an'": "ə n", "i'": "ɪ",
    "wi'": "w ɪ", "ha'": "h ə", "y'": "j", "'s s": "z", "'ll ll": "l", "'m m": "m", "'n n": "n", "'re er": "ɹ",
    "'ve ve": "v", "'st": "s t", "'em": "ə m", "e'en": "ˈiː n", "ta'en": "t ˈeɪ n", "cannot": "k ˈæ n ˌɑː t",
    "pr'ythee": "p ɹ ˈɪ ð i", "ma'am": "m ˈæ m", "isle": "ˈaɪ l", "isles": "ˈaɪ l z", "whilest": "w ˈaɪ l s t",
    "hast": "h ˈæ s t", "dost": "d ˈʌ s t", "'twere": "t w ˈɜː ɹ", "withal": "w ɪ ð ˈɔː l",
    "tow'rds towards": "t ˈɔː ɹ d z", "tow'rd": "t ˈɔː ɹ d", "sh'": "ʃ", "h'": "h", "est": "ˈɛ s t",
    "live liue": "l ˈɪ v", "again againe": "ə ɡ ˈeɪ n", "o'clock": "ə k l ˈɑː k",
    "iron": "ˈaɪ ə ɹ n",
    "unto vnto": "ˈʌ n t ʊ", "they're": "ð ˈɛ ɹ",
}  # fmt: skip
_WORDS = {word: phonemes for spellings, phonemes in _IRREGULAR.items() for word in spellings.split()}
_PROCLITICS = {"th": "ð", "t": "t", "y": "j", "d": "d", "h": "h"}
_PRONOUN = "(?:i|you|he|she|it|we|they|who|thou|ye|that|there|what|where|how)"

_WEAK = "(?:ə|ɪ|ˌ?ɛ)"


def _before(prefix: str) -> tuple[str, str]:
    return "^", f" {prefix}"


def _unfold(word: str) -> tuple[str, list[tuple[str, str]]]:
    """A spelling that espeak reads well, and the edits that turn its phonemes into those of the word as written."""
    if word in _WORDS:
        return "a", [("^.*$", f" {_WORDS[word]} ")]
    stem, edit = word, None
    if match := re.fullmatch("(.+)[èéë]d(ly|ness)?", word):
        stem, edit = f"{match[1]}ed{match[2] or ''}", (r"(?: [ɪə])? [dt](?= (?:l i |n . s )?$)", " ɪ d")
    elif "'" not in word:
        return word, []
    elif (match := re.fullmatch("(th|t|y|d|h)'([aeiouhw].+)", word)) and word != "d'ye":
        stem, edit = match[2], _before(_PROCLITICS[match[1]])
    elif match := re.fullmatch("(?:o'er|o're)(.{3,})", word):
        stem, edit = match[1], _before("ˌɔː ɹ")
    elif match := re.fullmatch("(.{3,}?)(?:e'er|e're|'er|e'r)", word):
        stem = re.sub("^(wh[a-z]+?|how)so$", r"\1 so", "where" if match[1] == "wher" else match[1])
        stem, edit = stem + " air", (r"ˈ(?=.*ˈ)", "")
    elif re.fullmatch(f"{_PRONOUN}'(?:d|ll|re|ve|m)|.*n't(?<!in't)(?<!on't)|(?:do|wo|ai)n't", word):
        return word, []
    elif match := re.fullmatch("(.+)'(t|th'?|l|rt)", word):
        stem, edit = match[1], ("$", {"t": "t ", "l": "l ", "rt": "ɹ t "}.get(match[2], "ð "))
    elif match := re.fullmatch("(.+)'d(st)?", word):
        stem = re.sub(f"(?<={_CONSONANT})y$", "i", match[1]).removesuffix("e") + "ed"
        edit = (r"(?:(?<! [td]) [ɪə](?= d $))?( [dt]) $", r"\1 s t " if match[2] else r"\1 ")
    elif match := re.fullmatch("(.+)'st", word):
        # The past tense shows espeak the stem's vowel, as in mak'st; a modal verb or a past tense needs no help.
        bare = re.search("(?:ould|[aeiou]{2}.|[yw]|ed|did|had|can|ght|[^aeiou]{2})$", match[1])
        stem, edit = (match[1], ("$", "s t ")) if bare else (match[1] + "ing", (r"\S+ ŋ $", "s t "))
    elif word.endswith("in'"):
        stem, edit = word[:-1] + "g", ("ŋ $", "n ")
    elif match := re.fullmatch("(.*[aeiouy].*?[^aeio])'([lnr].*)", word):
        stem, edit = f"{match[1]}e{match[2]}", (rf"(ˈ.*?) {_WEAK}(?= [lnɹ] )", r"\1")
    elif match := re.fullmatch("(.+)'s", word):
        stem, edit = match[1], ("$", "'s ")
    else:
        return word.replace("'", ""), []
    stem, edits = _unfold(stem)
    return stem, [*edits, edit]


# Fire and hour are one syllable, as their spelling has it; higher and flower are two.
_ONE_SYLLABLE = re.compile("(?<![aeo])[iy]r(?!on)|our")
_POSSESSIVE = Rewrites((r"(?<=[szʃʒ]) 's", " ɪ z"), (r"(?<=[ptkfθ]) 's", " s"), ("'s", "z"))


def pronounce(words: Sequence[str]) -> list[str]:
    unfolded = [_unfold(word) for word in words]
    spelled = _SPELLING([stem for stem, _ in unfolded])
    sounds = []
    for (_, edits), word, phonemes in zip(unfolded, spelled, _SOUNDS(speak(spelled, "en")), strict=True):
        if " ə ɹ" in phonemes and _ONE_SYLLABLE.search(word):
            phonemes = re.sub("(?<=a[ɪʊ]) ə ɹ", " ɹ", phonemes)
        if re.search("[bcdfgkpstz]l(?:ing|er|est)s?$", word):
            phonemes = re.sub("ə l (?=(?:ɪ ŋ|ə ɹ|[ɪə] s t) (?:z )?$)", "l ", phonemes)
        for pattern, replacement in edits:
            phonemes = re.sub(pattern, replacement, phonemes, count=1)
        sounds.append(phonemes)
    return _POSSESSIVE(sounds)


def _full_vowel(spelling: str, place: int, following: list[str]) -> str:
    vowels = re.findall("[aeiouy]+", spelling)
    letter = vowels[place][-1] if place < len(vowels) else "e"
    if following[:1] == ["ɹ"] and not (len(following) > 1 and is_open(following)):
        return {"a": "ɑː", "o": "ɔː"}.get(letter, "ɜː")
    return {"a": "æ", "e": "ɛ", "i": "ɪ", "o": "oʊ", "u": "ʌ", "y": "ɪ"}[letter]


def _has_two_full_vowels(found: Candidates) -> Flags:
    """Reduced vowels are elided so freely that metre says nothing reliable about the words that have them."""
    return np.asarray((found.size == 2) & (np.bincount(found.word, found.is_reduced)[found.word] == 0))


RULES = Pronunciation(
    pronounce,
    ampersand="and",
    weak_parts=("a", "to", "be", "o'", "the", "of", "and"),
    strongest_part="first",
    # Stresses are inverted often enough that it takes more to overrule espeak.
    word_stress=WordStress(margin=1.0, decides=_has_two_full_vowels, full_vowel=_full_vowel),
    ipa_pairs="[aeɔ]ɪ|[ao]ʊ",
    ipa_preferred={"r": "ɹ", "əʊ": "oʊ", "ɒ": "ɑː", "ɚ": "əɹ", "ɝ": "ɜːɹ", NON_SYLLABIC: ""},
)
