"""Ordered rewriting rules for spellings and phonemes."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

Replacement = str | Callable[[re.Match[str]], str]


class Rewrites:
    """Regular expressions with their replacements, applied in order. `^` and `$` are the edges of a word.

    All words are rewritten as one text, a word a line, which is many times faster than one by one. So a rule must
    keep any line break that it matches. A pattern is fastest when it starts with a literal, such as that break.
    """

    def __init__(self, *rules: tuple[str, Replacement]) -> None:
        self._rules = rules

    @cached_property
    def _compiled(self) -> list[tuple[re.Pattern[str], Replacement]]:
        return [(re.compile(pattern, re.MULTILINE), replacement) for pattern, replacement in self._rules]

    def __bool__(self) -> bool:
        return bool(self._rules)

    def __call__(self, words: Sequence[str]) -> list[str]:
        text = "\n".join(["", *words, ""])
        for pattern, replacement in self._compiled:
            text = pattern.sub(replacement, text)
        return text.split("\n")[1:-1]
