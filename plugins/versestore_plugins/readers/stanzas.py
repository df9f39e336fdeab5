"""For the formats that give a poem as stanzas of lines."""

from collections.abc import Iterable
from typing import Any

from versestore.plugin import tidy_lines


def tidy_stanzas(stanzas: list[list[Any]]) -> list[list[Any]]:
    """Tidy the `text` of each line in place, and leave out the blank ones, which can hold no annotation."""
    lines = [line for stanza in stanzas for line in stanza]
    texts = [line.text for line in lines]
    if (tidied := tidy_lines(texts)) is texts and all(texts):
        return stanzas
    for line, text in zip(lines, tidied, strict=True):
        line.text = text
    return [[line for line in stanza if line.text] for stanza in stanzas]


def join_stanzas(stanzas: Iterable[Iterable[str]]) -> str:
    """A poem's text from its lines."""
    return "\n\n".join("\n".join(lines) for lines in stanzas)
