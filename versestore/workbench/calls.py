"""A call of the API, and the command that does the same."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

# Where a command's words are not the function's name. The workbench's other functions have no command.
_COMMANDS = {
    "audit_import": "audit import",
    "audit_report": "audit report",
    "audit_sample": "audit sample",
    "authors": "authors list",
    "edit_poems": "edit",
    "first_rows": "sql",
    "list_stretches": "ingest --stretches",
    "make_report": "report",
    "remove_poems": "remove",
    "save_rows": "sql",
    "undo_corrections": "corrections undo",
}
_OPTIONS = {"rulings": "rule", "values": "set"}


class Call:
    """A function, or the name of one in `versestore`, with what follows the store. Empty options are left out."""

    def __init__(self, function: str | Callable[..., object], /, *arguments: object, **options: object) -> None:
        self.function, self.arguments = function, arguments
        self.name = function if isinstance(function, str) else function.__name__
        self.options = {key: value for key, value in options.items() if value}

    def __repr__(self) -> str:
        return repr((self.name, self.arguments, self.options))

    def command(self, store: Path) -> str | None:
        """As it is typed in the store's folder."""
        if self.name not in _COMMANDS and not isinstance(self.function, str):
            return None
        name, flag, rest = _COMMANDS.get(self.name, self.name).partition(" --")
        arguments = [word for given in (store, *self.arguments) for word in _words(given, store.parent)]
        options = [f"--{rest}"] if flag else []
        for key, value in self.options.items():
            option = "--" + _OPTIONS.get(key, key).replace("_", "-")
            options += (
                [option] if value is True else [x for word in _words(value, store.parent) for x in (option, word)]
            )
        dashed = any(word.startswith("-") for word in arguments)
        words = [*options, "--", *arguments] if dashed else [*arguments, *options]
        return " ".join(["versestore", name, *map(quoted, words)])


def _words(value: object, folder: Path) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from (f"{key}={item}" for key, item in value.items())
    elif isinstance(value, list):
        yield from (word for item in value for word in _words(item, folder))
    elif isinstance(value, Path):
        name = value.relative_to(folder).as_posix() if value.is_relative_to(folder) else value.name
        yield str(value) if name.startswith("~") else name  # which would stand for a home folder
    else:
        yield str(value)


def quoted(word: str, windows: bool = os.name == "nt") -> str:
    """A word that a shell takes as text. Double quotes suit them all; the rest is for sh, or on Windows PowerShell."""
    if re.fullmatch(r"\w[\w./=:+-]*|--[\w-]*|\.", word):
        return word
    if not re.search(r"""["“”„$`\\!]""", word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'" if windows else shlex.quote(word)
