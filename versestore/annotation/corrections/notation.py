"""Checks a value that a person typed, and puts it in the store's notation."""

import re
import unicodedata
from collections.abc import Sequence

from versestore.errors import VersestoreError
from versestore.layers import UPOS
from versestore.store.fields import WORD, Field, token_spans

METRE = r"(An|[ITDAS])[1-9]\d?|F|hexameter|pentameter"
NO_RHYME = "none"
HINTS = {
    "tokens": "the line's words and marks, with a space between tokens",
    "lemma": "the word's dictionary form",
    "pos": f"one of {', '.join(UPOS)}",
    "xpos": "a tag of the source's own tag set",
    "sounds": "IPA with a space between phonemes and ˈ before the stressed vowel, as in l ˈiː b ə",
    "stress": "1 or 0 for each syllable as the line is spoken",
    "metre": "I, T, D, A or An with the feet (I5), S with the syllables (S11), hexameter, pentameter or F",
    "beats": "1 for each strong position of the metre and 0 for each weak one",
    "ending": "m, f or d",
    "rhyme": f"the numbers of all the lines that it rhymes with, or {NO_RHYME}",
}

VOWELS = set("aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")


def parsed(field: Field, typed: str, poem: Sequence[str], line_no: int, was: str = "") -> str:
    """The value that `typed` means for a line of a poem, whose value so far is `was`."""
    text = " ".join(unicodedata.normalize("NFC", typed).split())
    value: str | None
    match field.name:
        case "stress" | "beats":
            digits = re.sub(r"[ '’]", "", text).translate(str.maketrans("+-", "10"))
            value = digits if re.fullmatch("[01]+", digits) and text != "-" else None
        case "metre":
            spellings = text.replace(" ", "").capitalize(), text.lower()
            value = next((spelling for spelling in spellings if re.fullmatch(METRE, spelling)), None)
        case "ending":
            value = text.lower()[:1] if re.fullmatch("m|f|d|masculine|feminine|dactylic", text.lower()) else None
        case "pos":
            value = text.upper() if text.upper() in UPOS else None
        case "tokens":
            value = text if _spells_out(text.split(), poem[line_no - 1]) else None
        case "sounds":
            text = text.strip("/[] ").translate(str.maketrans("':", "ˈː"))
            known = was.replace("ˈ", "").replace("ˌ", "").split()
            value = text if text and all(p.lstrip("ˈˌ") in known or _is_phoneme(p) for p in text.split()) else None
        case "rhyme":
            value = _rhyme(text, line_no, len(poem))
        case _:
            value = text or None
    if value is None:
        raise VersestoreError(f"{typed!r} is not a value for {field.name}. Write {HINTS[field.name]}.")
    return value


def _spells_out(forms: list[str], line: str) -> bool:
    """Whether the tokens stand in the line in order, and leave out no letter."""
    found = all(start < end for start, end in token_spans(line, forms))
    return bool(forms) and found and WORD.findall("".join(forms)) == WORD.findall(line)


def _is_phoneme(text: str) -> bool:
    """Tells a phoneme, affricate or diphthong from a word that was typed without its spaces."""
    sound = unicodedata.normalize("NFD", text.lstrip("ˈˌ"))
    letters = [char for char in sound if unicodedata.category(char) in ("Ll", "Lo")]
    if not letters or any(char in "ˈˌ" or unicodedata.category(char)[0] not in "LM" for char in sound):
        return False
    if VOWELS.issuperset(letters):
        return len(letters) <= 3
    return VOWELS.isdisjoint(letters) and len(letters) <= 2 and (text[0] not in "ˈˌ" or "\u0329" in sound)


def _rhyme(text: str, line_no: int, line_count: int) -> str | None:
    if text.lower() in (NO_RHYME, "no", "-", "0"):
        return ""
    if not re.fullmatch(r"[0-9]{1,9}([ ,;.]+[0-9]{1,9})*", text):
        return None
    numbers = {int(number) for number in re.findall(r"\d+", text)}
    if outside := [number for number in numbers if not 1 <= number <= line_count]:
        raise VersestoreError(f"the poem has {line_count} lines, so nothing rhymes with its line {min(outside)}.")
    return " ".join(map(str, sorted(numbers - {line_no}))) or None
