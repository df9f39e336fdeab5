"""Names languages, and recognises them by their function words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat

from versestore.errors import VersestoreError
from versestore.plugin import Language

Evidence = Counter[frozenset[str]]
"""A text's words, counted by the set of languages in which each is a common word."""

# In any of the listed languages, common words make up about a third of a text.
LEAST_SHARE = 0.14
SURE_SHARE = 0.25

_WORD = re.compile(r"[^\W\d_]+")
_NOWHERE: frozenset[str] = frozenset()


class Languages:
    """The languages that plugins registered."""

    def __init__(self, languages: Iterable[Language]) -> None:
        self._by_code = {language.name: language for language in languages}
        self._codes = {alias: code for code, known in self._by_code.items() for alias in (code, *known.aliases)}
        self._listed = [code for code, language in self._by_code.items() if language.common_words]
        self._common_in: dict[str, frozenset[str]] = {}
        for code in self._listed:
            for word in self._by_code[code].common_words:
                self._common_in[word] = self._common_in.get(word, _NOWHERE) | {code}

    def code(self, name: str) -> str:
        """The code for a language's name, or for a tag such as `en-GB`. Codes that no plugin knows pass too."""
        code = re.split("[-_]", name.strip().lower())[0]
        if code not in self._codes and not re.fullmatch("[a-z]{2,3}", code):
            raise VersestoreError(f"{name!r} is not a language. Give a code such as cs, de, en or es")
        return self._codes.get(code, code)

    def name(self, code: str) -> str:
        """For messages: `Czech (cs)`."""
        known = self._by_code.get(code)
        return f"{known.aliases[0].title()} ({code})" if known and known.aliases else code

    def code_page(self, code: str | None, data: bytes) -> str | None:
        """The Windows code page of a language, or else of the one that the ASCII words in some bytes suggest."""
        if code is not None:
            return self._by_code[code].code_page if code in self._by_code else None
        # The lines that the choice will affect speak first: a header above them may be in English.
        telling = b" ".join(sorted(data[:1_000_000].splitlines(), key=bytes.isascii))[:4000]
        evidence = self.evidence(b" ".join(word for word in telling.split() if word.isascii()).decode())
        best = self._likeliest(evidence)
        page = best and self._by_code[best].code_page
        rivals = [other for other in self._listed if self._by_code[other].code_page != page]
        return page if best and self._leads(evidence, best, rivals) else None

    def evidence(self, text: str) -> Evidence:
        return Counter(map(self._common_in.get, _WORD.findall(text.lower()), repeat(_NOWHERE)))

    def clear(self, evidence: Evidence, least_share: float = LEAST_SHARE) -> str | None:
        """The language of a text, if it has enough of one language's words and leaves every other well behind."""
        best = self._likeliest(evidence)
        if best is None or _count(evidence, best) < least_share * evidence.total():
            return None
        return best if self._leads(evidence, best, [other for other in self._listed if other != best]) else None

    @staticmethod
    def _leads(evidence: Evidence, best: str, rivals: Iterable[str]) -> bool:
        return all(_count(evidence, best, rival) >= 2 + 2 * _count(evidence, rival, best) for rival in rivals)

    def contradiction(self, evidence: Evidence, claimed: str) -> str | None:
        """The language that a text is in beyond doubt, if that is not the claimed one."""
        best = self._likeliest(evidence)
        if best is None or best == claimed or _count(evidence, best, claimed) < 4 + 5 * _count(evidence, claimed, best):
            return None
        return self.clear(evidence, LEAST_SHARE if claimed in self._listed else SURE_SHARE)

    def recognise(self, evidence: Evidence, around: Sequence[str | None]) -> str | None:
        """A poem's language: that of the texts around it unless its own words contradict, else its own if clear."""
        for code in filter(None, around):
            return self.contradiction(evidence, code) or code
        return self.clear(evidence)

    def _likeliest(self, evidence: Evidence) -> str | None:
        scores: dict[str, int] = dict.fromkeys(self._listed, 0)
        for codes, count in evidence.items():
            for code in codes:
                scores[code] += count
        return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def _count(evidence: Evidence, code: str, but_not: str | None = None) -> int:
    return sum(count for codes, count in evidence.items() if code in codes and but_not not in codes)
