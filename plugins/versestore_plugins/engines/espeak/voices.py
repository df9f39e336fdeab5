"""The one place that calls espeak, through phonemizer."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from versestore.plugin import find_language

# Language flags, as in (en)kˈuːl(de), and espeak's own notes on a phoneme.
_NOISE = re.compile(r"\([\w-]+\)|[-\"^]")
_LOOSE_MARK = re.compile(r"([ˈˌ]) +")
_LOCK = threading.Lock()


def _wrapper() -> Any:
    import espeakng_loader
    from phonemizer.backend.espeak.wrapper import EspeakWrapper

    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    # Without its data, espeak exits the process.
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
    return EspeakWrapper()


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
    return [(f" {' '.join(line.split())} ", "(" in own) for line, own in zip(text.split("\n"), raw, strict=True)]
