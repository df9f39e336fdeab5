"""Remembers the files that this user has named in taggers' settings.

A store keeps such settings, and may be a stranger's. To load a model can be to run its code, so no other is loaded.
"""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from versestore.runtime.errors import VersestoreError

log = logging.getLogger(__name__)
_named_now: set[str] = set()


def note_files(tagger: str, settings: Mapping[str, Any]) -> None:
    """Record the files in settings that the user has just given."""
    new = {json.dumps([tagger, path]) for _, path in _files(settings)} - _named()
    _named_now.update(new)
    try:
        for entry in new:
            _record().parent.mkdir(parents=True, exist_ok=True)
            with _record().open("a", encoding="utf-8") as file:
                file.write(f"{entry}\n")
    except OSError as error:
        log.warning("Cannot write %s, so name the files of %s each time: %s.", _record(), tagger, error.strerror)


def kept_settings(tagger: str, text: str) -> dict[str, Any]:
    """The settings that a store keeps as JSON, unless they name a file that this user never has."""
    settings: dict[str, Any] = json.loads(text)
    for option, path in _files(settings):
        if json.dumps([tagger, path]) not in _named():
            raise VersestoreError(
                f"The store is set to load {path}, which you have not named on this computer. If you trust that file, "
                f"name it once, with `annotate --set {tagger}.{option}=PATH`. Else use `annotate --tagger default`."
            )
    return settings


def _files(settings: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for option, value in settings.items():
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and (set(text) & set("/\\~") or os.path.lexists(text)):
                yield option, text


def _record() -> Path:
    return user_state_path("versestore") / "named-files.jsonl"


def _named() -> set[str]:
    try:
        return _named_now | set(_record().read_text(encoding="utf-8").splitlines())
    except OSError:
        return _named_now
