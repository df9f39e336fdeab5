"""Russian sounds. espeak's dictionary says where the stress is, but it misses every ё that is printed as е."""

import re
from collections.abc import Sequence
from functools import lru_cache

from versestore_plugins.engines.espeak.rules import Pronunciation
from versestore_plugins.engines.espeak.voices import speak
from versestore_plugins.engines.espeak.word_stress import WordStress
from versestore_plugins.lang.ru import weak_words
from versestore_plugins.lang.ru.dictionary import spellings
from versestore_plugins.lang.ru.phonetics import VOWELS, transcribe
from versestore_plugins.sounds.phonemes import PRIMARY, is_nucleus, unmarked

_RUSSIAN, _VOWEL = re.compile("[а-яё]+"), re.compile(f"[{VOWELS}]")
_STRESSED_YO = re.compile("ё(?!.*ё)(?!(?<=тр.)х.*[аеиоуыя].*[аеиоуыя]|(?<=четыр.)х.)")
_OLD_PRONOUNS = dict.fromkeys(("оне", "одне", "однех", "однем", "однеми", "ея", "нея"), 1)
_PREPOSITIONS = {"в": " v ", "без": " bʲ ɪ z ", "из": " ɪ z ", "над": " n ɐ d ", "под": " p ɐ d ", "об": " ɐ b "}


def _with_stress(word: str, place: int) -> str:
    """The word with a capital for the vowel of that syllable."""
    starts = [vowel.start() for vowel in _VOWEL.finditer(word)]
    at = starts[min(place, len(starts) - 1)] if starts else len(word)
    return word[:at] + word[at : at + 1].upper() + word[at + 1 :]


def _yo_place(word: str) -> int | None:
    found = "ё" in word and _STRESSED_YO.search(word)
    return len(_VOWEL.findall(word, 0, found.start())) if found else None


def _place_in(phonemes: str) -> int:
    before, mark, _ = phonemes.partition(f" {PRIMARY}")
    return sum(map(is_nucleus, before.split())) if mark else 0


def _marked(word: str, place: int) -> str:
    """The same, with ё for е if the word may have it under that stress."""
    return _with_stress(next((full for full in spellings(word) if _yo_place(full) == place), word), place)


def pronounce(words: Sequence[str]) -> list[str]:
    russian = filter(_RUSSIAN.fullmatch, words)
    places = {word: _yo_place(spellings(word)[0]) if len(_VOWEL.findall(word)) > 1 else 0 for word in russian}
    places |= {word: place for word, place in _OLD_PRONOUNS.items() if word in places}
    asked = [word for word in words if places.get(word) is None]
    spoken = dict(zip(asked, speak([word.replace("ё", "е") for word in asked], "ru"), strict=True))
    marked = [_marked(word, _place_in(spoken[word]) if place is None else place) for word, place in places.items()]
    spoken.update(zip(places, transcribe(marked), strict=True))
    for word in weak_words.CLITICS.intersection(places):
        if len(_VOWEL.findall(word)) == 1:
            spoken[word] = _proclitic(word) if word in weak_words.PROCLITICS else unmarked(spoken[word])
    return [_PREPOSITIONS.get(word) or spoken[word] for word in words]


def _proclitic(word: str) -> str:
    """It sounds as the start of the word that it leans on."""
    return transcribe([word + "нА"])[0].removesuffix("n ˈa ")


@lru_cache(maxsize=20_000)
def restressed(word: str, place: int) -> str | None:
    """The word's sounds with the stress on that syllable, which decides between ё and е. A written ё keeps it."""
    if not _RUSSIAN.fullmatch(word):
        return None
    written = _yo_place(word)
    return transcribe([_marked(word, place if written is None else written)])[0]


RULES = Pronunciation(
    pronounce,
    ampersand="и",
    weak_parts=("то", "ка", "тко", "де", "с", "таки", "либо", "нибудь", "кое", "кой"),
    word_stress=WordStress(margin=3.0, restressed=restressed),
    ipa_pairs="ts|tɕ",
    ipa_preferred={"ɫ": "l", "ʃ": "ʂ", "ʒ": "ʐ", "ɵ": "o", "æ": "a", "ʉ": "u", "ɛ": "e"},
)
