"""From a token to its phonemes: typography, compounds, other alphabets, and a cache of word types."""

import re
import unicodedata
from collections.abc import Sequence

import pyarrow as pa

from versestore.plugin import find_language, word_key
from versestore_plugins.engines.espeak.alphabets import base_letter, in_one_alphabet, script_of, voice_for
from versestore_plugins.engines.espeak.rules import Pronunciation, pronunciation
from versestore_plugins.engines.espeak.voices import speak
from versestore_plugins.engines.espeak.word_stress import restress, with_fixed_stress
from versestore_plugins.engines.lexicon import Entries, entries_of
from versestore_plugins.engines.tokens.marks import is_unspoken
from versestore_plugins.sounds.phonemes import PRIMARY, SECONDARY, is_nucleus, syllables, unmarked

_VOWEL = "[aeiouyæøœаеиоуыэюяіѣѵєαεηιουω]"

_SPOKEN = re.compile(r"[^\W_]")
_RARE_LATIN = re.compile("[\u0180-\u01cc\u0240-\u02af]")
_LONGEST_WORD = 100


def _bare(letters: str) -> str:
    return re.sub(r"[\W\u0300-\u036f]", "", unicodedata.normalize("NFD", letters.replace("й", "j")))


def with_written_stress(form: str, phonemes: str, marked: re.Pattern[str], rules: Pronunciation) -> str:
    """The phonemes, with a fixed stress on each vowel that is `marked`. Beside an acute, a grave is secondary."""
    form = unicodedata.normalize("NFC", form)
    count, marks = (
        len(syllables(phonemes)),
        [mark for mark in marked.finditer(form) if re.search(_VOWEL, _bare(mark[0]))],
    )
    if not count or not marks:
        return phonemes
    # Vowel letters are syllables if their numbers agree. Otherwise some stand together for one, or are mute.
    vowel = _VOWEL if len(re.findall(_VOWEL, _bare(form))) == count else _VOWEL + "+"
    digits = ["0"] * count
    for mark in marks:
        is_grave = "\u0300" in unicodedata.normalize("NFD", mark[0])
        digits[min(len(re.findall(vowel, _bare(form[: mark.end()]))), count) - 1] = "2" if is_grave else "1"
    pattern = "".join(digits)
    return with_fixed_stress(
        word_key(form), phonemes, pattern if "1" in pattern else pattern.replace("2", "1"), rules.word_stress
    )


def sounds_of(forms: Entries, lang: str) -> pa.Array:
    """The phonemes of each token; null for punctuation and symbols, which espeak would read aloud."""
    return forms.lower().each(_pronounce_new, lang)


def pronounce(forms: Sequence[str], lang: str) -> list[str | None]:
    return list(sounds_of(entries_of(forms), lang).to_pylist())


def _parts(form: str, rules: Pronunciation) -> list[str]:
    word = word_key(form)
    if word == "&":
        return rules.ampersand.split()
    if len(word) > _LONGEST_WORD or is_unspoken(form):
        return []
    if word.isalpha():
        return [word]
    # espeak reads [[...]] as phonemes and some control characters as commands.
    pieces = re.split(r"[-\s\x00-\x1f\[\]_*/<>]+", word)
    return [piece for piece in pieces if _SPOKEN.search(piece)]


def _familiar(word: str, rules: Pronunciation) -> str:
    """The word without the letters whose names espeak would say: rare ones, and an accented one that stands alone."""
    if len(word) > 1 and max(word) < "\u0180":
        return word
    if len(word) == 1 and rules.pronounce and not re.fullmatch(r" \S+ ", rules.pronounce([word])[0]):
        return base_letter(word)
    return _RARE_LATIN.sub(lambda letter: base_letter(letter[0]), in_one_alphabet(word))


def _speak_parts(parts: set[str], lang: str) -> dict[str, str]:
    language, rules = find_language(lang), pronunciation(lang)
    spoken: dict[str, str] = {}
    native = list(parts)
    if rules.pronounce:
        for part in parts:
            if not part.isascii() and script_of(part) not in (language.script, "LATIN", ""):
                spoken[part] = speak([part], voice)[0] if (voice := voice_for(part)) else ""
        native = list(parts.difference(spoken))
        phonemes = rules.pronounce([part if part.isascii() else _familiar(part, rules) for part in native])
    else:
        phonemes = speak(native, lang)
    if model := language.model("word_stress"):
        phonemes = restress(native, phonemes, model, rules.word_stress)
    spoken.update(zip(native, phonemes, strict=True))
    # espeak reads a word of one consonant as the letter's name.
    for letter in parts & set(language.consonant_words):
        spoken[letter] = " ".join(item for item in spoken[letter].split() if not is_nucleus(item))
    return spoken


def _compound(parts: list[str], spoken: dict[str, str], rules: Pronunciation) -> str:
    """Join the parts of a hyphenated word."""
    joined = " ".join(unmarked(spoken[part]) if part in rules.weak_parts else spoken[part] for part in parts)
    if rules.strongest_part == "first":
        before, mark, after = joined.partition(PRIMARY)
        return before + mark + after.replace(PRIMARY, SECONDARY)
    if rules.strongest_part == "last":
        before, mark, after = joined.rpartition(PRIMARY)
        return before.replace(PRIMARY, SECONDARY) + mark + after
    return joined


def _pronounce_new(entries: Entries, lang: str) -> pa.Array:
    forms, rules = entries.texts(), pronunciation(lang)
    split = [_parts(form, rules) for form in forms]
    spoken = _speak_parts({part for parts in split for part in parts}, lang)
    sounds = [spoken[parts[0]] if len(parts) == 1 else _compound(parts, spoken, rules) for parts in split]
    marked = re.compile(f"(?:{find_language(lang).stress_marks})|.[\u0300\u0301]|[ѐѝ]")
    for at, form in enumerate(forms):
        if not form.isascii() and marked.search(form):
            sounds[at] = with_written_stress(form, sounds[at], marked, rules)
    return pa.array([" ".join(phonemes.split()) or None for phonemes in sounds], pa.string())
