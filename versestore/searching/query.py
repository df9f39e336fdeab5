"""Reads what a user types into `search`."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from versestore.runtime.errors import VersestoreError

USUAL_GAP = 5
MOST_TERMS = 50
OF_WORDS = ("word", "form", "like", "lemma", "tag", "rhyme")
OF_LINES = ("stress", "quantity", "metre")
# Punctuation is no word, so a phrase may be pasted with its own. An apostrophe may be part of a word.
_MARKS = '.,;:!?¡¿"“”„«»‹›()[]/—–-'


class Test(NamedTuple):
    """A field, and the values of which it must have one."""

    field: str
    values: tuple[str, ...]


class Term(NamedTuple):
    """The tests of one word, and how many other words may stand before it."""

    tests: tuple[Test, ...]
    gap: int = 0


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]
    of_line: tuple[Test, ...]
    """What must hold for the line in which a hit starts."""

    @property
    def fields(self) -> set[str]:
        return {test.field for tests in (self.of_line, *(term.tests for term in self.terms)) for test in tests}

    @classmethod
    def parse(cls, text: str) -> Self:
        terms: list[Term] = []
        of_line: list[Test] = []
        gap = 0
        for piece in re.findall(r"(?:\.\.\.|…)[0-9]{0,4}|(?:(?!\.\.\.|[…—–])\S)+", _spaced(text)):
            if found := re.fullmatch(r"(?:\.\.\.|…)([0-9]*)", piece):
                gap += int(found[1] or USUAL_GAP)
                continue
            tests = [test for part in piece.split("+") if (test := _test(part))]
            of_line += [test for test in tests if test.field in OF_LINES]
            if of_word := tuple(test for test in tests if test.field in OF_WORDS):
                terms.append(Term(of_word, gap))
                gap = 0
        if not terms and not of_line:
            raise VersestoreError(f"There is no word to look for in {text!r}. Punctuation cannot be searched.")
        if len(terms) > MOST_TERMS:
            raise VersestoreError(f"A query may have {MOST_TERMS} words. For a longer passage, use `parallels`.")
        return cls(tuple(terms), tuple(of_line))


def _spaced(text: str) -> str:
    """With no space around the signs that join, and none of the characters that SQL text cannot hold."""
    return re.sub(r"\s*([|+])\s*", r"\1", re.sub(r"[\x00\ud800-\udfff]", " ", text))


def _test(part: str) -> Test | None:
    field, values = "word", part
    if found := re.fullmatch(r"(\w+):(.+)", part):
        field, values = found[1].lower(), found[2]
    if field not in (*OF_WORDS, *OF_LINES):
        fields = ", ".join(f"{name}:" for name in (*OF_WORDS[1:], *OF_LINES))
        raise VersestoreError(f"A query has no field {field!r}. Write a bare word, or start it with one of {fields}")
    if part.endswith(":") and part[:-1] in (*OF_WORDS[1:], *OF_LINES):
        raise VersestoreError(f"Write a value right after {part}, with no space: lemma:go.")
    if field in ("stress", "quantity") and not re.fullmatch(r"[01?*|]+", values):
        raise VersestoreError(
            f"Cannot read the {field} {values!r}. Write 1 or 0 for each syllable, ? for either, and * for any number "
            f"of syllables: {field}:1001*."
        )
    kept = [value if field in (*OF_LINES, "tag") else value.strip(_MARKS) for value in values.split("|")]
    return Test(field, tuple(filter(None, kept))) if any(kept) else None
