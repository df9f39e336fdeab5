"""What a language's `pauses.toml` says."""

from functools import cache
from typing import Literal

import msgspec

from versestore.plugin import VersestoreError, find_language


class Ending(msgspec.Struct, forbid_unknown_fields=True):
    """Words too slight to end a line on, and when they are so. Words are listed with spaces between."""

    kind: Literal["light", "weak"]
    words: str
    unless_tagged: tuple[str, ...] = ()
    before: str = ""
    """If any are given, the next line must open with one of these words."""
    after: str = ""
    """The same for the word before it."""
    unless_before: str = ""
    unless_after: str = ""
    unless_asking: bool = False


class Rules(msgspec.Struct, forbid_unknown_fields=True):
    caesura: dict[str, tuple[int, ...]] = {}
    """For a metre, the syllables at which it may have its caesura, the usual one first."""
    caesura_by_beat: dict[str, tuple[tuple[int, int], ...]] = {}
    """The same where feet vary in length: a beat, and the syllables from it to the caesura. -1 is before the beat."""
    ending: tuple[Ending, ...] = ()
    """The first that fits a line decides."""


@cache
def rules_of(lang: str) -> Rules:
    folder = find_language(lang).folder
    if not folder or not (path := folder / "pauses.toml").is_file():
        return Rules()
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Rules)
    except msgspec.DecodeError as error:
        raise VersestoreError(f"Cannot read {path}: {error}.") from None
