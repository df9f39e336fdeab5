"""The one place that calls espeak, through phonemizer."""

import atexit
import ctypes
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from versestore.plugin import VersestoreError, find_language
from versestore_plugins.sounds.phonemes import PRIMARY, SECONDARY, syllables

# Language flags, as in (en)kˈuːl(de), and espeak's own notes on a phoneme.
_NOISE = re.compile(r"\([\w-]+\)|[-\"^]")
_LOOSE_MARK = re.compile(r"([ˈˌ]) +")
_LOCK = threading.Lock()


Respellings = Sequence[tuple[str, str]]

_VOWEL = "[aeiouyà-æè-ïò-öø-ýœ]"
_SYLLABLE = re.compile(f"(?:[cpst]h|sch|qu|[bcdfgkpt][lr]|(?!{_VOWEL})[a-zßç]){_VOWEL}")

_LONGEST = 8


def _wrapper() -> Any:
    import espeakng_loader
    from phonemizer.backend.espeak.wrapper import EspeakWrapper

    class Wrapper(EspeakWrapper):  # type: ignore[misc]
        # Without its data, espeak exits the process. `set_data_path` would undo a short name.
        data_path = _within_reach(espeakng_loader.get_data_path())

    Wrapper.set_library(espeakng_loader.get_library_path())
    return Wrapper()


@cache
def _within_reach(data: str) -> Path:
    """On Windows espeak reads its path in the ANSI code page, and so needs one in ASCII, if only a copy's."""
    if sys.platform != "win32":
        return Path(data)
    if (short := _short_name(data)).isascii():
        return Path(short)
    for folder in filter(str.isascii, map(_short_name, (tempfile.gettempdir(), os.environ.get("PUBLIC", "C:\\")))):
        copy = Path(tempfile.mkdtemp(prefix="versestore-", dir=folder))
        atexit.register(shutil.rmtree, copy, ignore_errors=True)
        return shutil.copytree(data, copy / "espeak-ng-data")
    raise VersestoreError(f"espeak cannot read {data}. Install versestore in a folder with a plain English name.")


def _short_name(path: str) -> str:
    """The name of a folder as MS-DOS would have it, on a drive that keeps those."""
    name = ctypes.create_unicode_buffer(32_768)
    if sys.platform == "win32" and not path.isascii():
        ctypes.windll.kernel32.GetShortPathNameW(path, name, len(name))
    return name.value or path


@cache
def _voice_names() -> dict[str, str]:
    return {
        name: voice.language
        for voice in reversed(_wrapper().available_voices())
        for name in (voice.language.lower(), voice.name.split()[0].upper())
    }


def voice_called(name: str) -> str | None:
    """The code of the voice that has this English name, in capitals."""
    return _voice_names().get(name)


def voice_name(lang: str) -> str | None:
    """espeak's name for the language, or None if it does not speak it."""
    if voice := find_language(lang).voice:
        return voice
    names = _voice_names()
    return names.get(lang.lower()) or names.get(lang.partition("-")[0])


@cache
def _voice(lang: str) -> Any:
    wrapper = _wrapper()
    wrapper.set_voice(voice_name(lang))
    return wrapper


def speak(words: Sequence[str], lang: str) -> list[str]:
    """Each word's phonemes, with a space around each. Words go one by one, since espeak merges those of a line."""
    return [phonemes for phonemes, _ in speak_flagged(words, lang)]


def speak_flagged(words: Sequence[str], lang: str) -> list[tuple[str, bool]]:
    """Each word's phonemes, and whether espeak read any of it by another language's rules."""
    if not words:
        return []
    with _LOCK:
        raw = list(map(_voice(lang).text_to_phonemes, words))
    text = _LOOSE_MARK.sub(r"\1", _NOISE.sub("", "\n".join(raw)).replace("_", " "))
    return [
        (f" {' '.join(line.split())} ", "(" in flagged) for line, flagged in zip(text.split("\n"), raw, strict=True)
    ]


def _other_spellings(word: str, respellings: Respellings) -> Iterator[str]:
    """Each respelling in turn, and then the word in two parts, the most even first."""
    for pattern, replacement in respellings:
        yield re.sub(pattern, replacement, word)
    cuts = [found.start() for found in _SYLLABLE.finditer(word) if re.search(_VOWEL, word[: found.start()])]
    for cut in sorted(cuts, key=lambda cut: abs(2 * cut - len(word))):
        yield f"{word[:cut]} {word[cut:]}"


def _native(word: str, lang: str, respellings: Respellings) -> str | None:
    for spelling in _other_spellings(word, respellings):
        if spelling != word:
            ((phonemes, is_foreign),) = speak_flagged([spelling], lang)
            if not is_foreign:
                before, mark, after = phonemes.partition(PRIMARY)
                return before + mark + after.replace(PRIMARY, SECONDARY)
    return None


def speak_natively(words: Sequence[str], lang: str, respellings: Respellings = (), loans: str = "(?!)") -> list[str]:
    """As `speak`. `respellings` pair patterns with what sounds the same. Words that match `loans` stay foreign."""
    return [
        (is_foreign and not re.search(loans, word) and _native(word, lang, respellings)) or phonemes
        for word, (phonemes, is_foreign) in zip(words, speak_flagged(words, lang), strict=True)
    ]


@cache
def weak_word_test(lang: str, listed: str) -> Callable[[str], bool]:
    """A test of a word in lower case: whether it is `listed`, with spaces between, or else weak for espeak."""
    words = set(listed.split())

    def is_weak(word: str) -> bool:
        if word in words or len(word) > _LONGEST or not word.replace("'", "").isalpha():
            return word in words
        # espeak stresses a word that stands alone, but not a word of grammar that another follows.
        spoken = syllables(speak([f"{word} {word}"], lang)[0])
        return all(syllable.stress != 1 for syllable in spoken[: len(spoken) // 2])

    return is_weak
