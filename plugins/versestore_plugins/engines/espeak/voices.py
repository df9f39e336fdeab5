"""The one place that calls espeak, through phonemizer."""

import atexit
import ctypes
import os
import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from versestore.plugin import VersestoreError, find_language

# Language flags, as in (en)kˈuːl(de), and espeak's own notes on a phoneme.
_NOISE = re.compile(r"\([\w-]+\)|[-\"^]")
_LOOSE_MARK = re.compile(r"([ˈˌ]) +")
_LOCK = threading.Lock()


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
