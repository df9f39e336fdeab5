"""What the readers of annotated corpora share: fitting words to their line, tidying stanzas, and naming metres."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from versestore.plugin import tidy_lines

_PIECE = re.compile(r"\w+|([.\-])\1+|\S")


_FEET = {
    "I": "(?:01)+0{0,2}",
    "T": "1(?:01)*0{0,2}",
    "D": "1(?:001)+0{0,2}",
    "A": "01(?:001)+0{0,2}",
    "An": "(?:001)+0{0,2}",
}


def align(text: str, words: Sequence[str]) -> tuple[list[str], list[int]] | None:
    """The line's forms, and the index in `words` of each, or -1 for what the corpus left out, such as punctuation.

    A word may differ from the text in case, apostrophes and hyphens. None if the words are not the line's.
    """
    forms: list[str] = []
    slots: list[int] = []
    end = 0
    for slot, word in enumerate(words):
        start = text.find(word, end)
        if start == end + 1 and text[end] == " " and word:
            pass
        elif word and start >= 0 and (between := _punctuation(text[end:start])) is not None:
            forms += between
            slots += [-1] * len(between)
        elif span := _loosely(text, word, end):
            start, word = span[0], text[span[0] : span[1]]
            between = pieces(text[end:start])
            forms += between
            slots += [-1] * len(between)
        elif _letters(word):
            return None
        else:
            continue
        forms.append(word)
        slots.append(slot)
        end = start + len(word)
    if end < len(text):
        rest = _punctuation(text[end:]) or pieces(text[end:])
        forms += rest
        slots += [-1] * len(rest)
    return _with_apostrophes(text, forms, slots) if "'" in text or "’" in text else (forms, slots)


def pieces(text: str) -> list[str]:
    """Text cut into words and marks, with an ellipsis or a run of hyphens as one."""
    return [piece[0] for piece in _PIECE.finditer(text)]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


@lru_cache(maxsize=4096)
def _punctuation(text: str) -> list[str] | None:
    return None if _letters(text) else pieces(text)


def _loosely(text: str, word: str, start: int) -> tuple[int, int] | None:
    """Where the word's letters stand next, with marks allowed between them. Only numbers may be passed over."""
    letters = _letters(word).lower()
    while start < len(text) and not (text[start].isalpha() or text[start] == letters[:1]):
        start += 1
    end = start
    for letter in letters:
        while end < len(text) and not text[end].isalnum() and (text[end] != " " or " " in word):
            end += 1
        if text[end : end + 1].lower() != letter:
            return None
        end += 1
    return (start, end) if letters else None


def _with_apostrophes(text: str, forms: list[str], slots: list[int]) -> tuple[list[str], list[int]]:
    """Give an apostrophe that marks an elision back to its word, as the tokeniser does."""
    if "‚" in text or "‘" in text:  # it may close a quotation
        return forms, slots
    end, at = 0, 0
    while at < len(forms):
        start = text.find(forms[at], end)
        touches, end = start == end and at > 0, start + len(forms[at])
        if slots[at] < 0 and forms[at] in "'’":
            if touches and forms[at - 1][-1].isalpha():
                forms[at - 1] += forms.pop(at)
                del slots[at]
                continue
            if text[end : end + 1].isalpha():
                end = start
                forms[at : at + 2] = [forms[at] + forms[at + 1]]
                del slots[at]
                continue
        at += 1
    return forms, slots


@lru_cache(maxsize=4096)
def upos_by_shape(form: str) -> str:
    """The part of speech of a token that its corpus did not tag."""
    return "NUM" if form.isdigit() else "X" if _letters(form) else "PUNCT"


class TokenColumns:
    """Gathers the token-level annotation of a poem, line by line, from words with Universal Dependencies labels."""

    def __init__(self) -> None:
        self.columns: dict[str, list[list[str] | list[str | None] | None]] = {
            name: [] for name in ("forms", "upos", "xpos", "lemmas")
        }

    def add(self, text: str, words: Sequence[tuple[str, str | None, str | None, str | None]]) -> None:
        """Each word is its form, UPOS, own tag and lemma. A line without words is left to the taggers."""
        aligned = align(text, [word[0] for word in words]) if words else None
        forms, slots = aligned or ([], [])
        self.columns["forms"].append(forms if aligned else None)
        tokens = [words[s] if s >= 0 else (f, upos_by_shape(f), None, f) for f, s in zip(forms, slots, strict=True)]
        for at, name in enumerate(("upos", "xpos", "lemmas"), 1):
            given = aligned and any(word[at] for word in words)
            self.columns[name].append([token[at] for token in tokens] if given else None)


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


@lru_cache(maxsize=4096)
def metre_of(beats: str) -> str:
    """`I4` and the like for regular feet, else `F`."""
    return next((f"{foot}{beats.count('1')}" for foot, shape in _FEET.items() if re.fullmatch(shape, beats)), "F")


def ending_of(beats: str) -> str | None:
    """m, f or d, by the syllables after the last beat."""
    return "mfd"[min(2, len(beats) - beats.rindex("1") - 1)] if "1" in beats else None
