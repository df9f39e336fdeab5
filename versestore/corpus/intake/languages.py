"""Names languages, and recognises them."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from versestore.plugin import Language, cached_buffers
from versestore.runtime.errors import VersestoreError

Evidence = dict[str, float]
"""The probability of each language. It is empty for a text that is too short to tell."""

CLEAR = 0.5
BEYOND_DOUBT = 0.9
LEAST_LETTERS = 20
# A long text is judged piece by piece, so that a language counts by its share and not by its oddest words.
PIECE_CHARACTERS = 500
MOST_PIECES = 30
# Nearly every poem is in the expected language, and this much of it shows that.
GLANCE_CHARACTERS = 100


@cache
def _identifier() -> Any:
    """py3langid's model, which takes half a second to decompress, and so is cached."""
    from py3langid import __version__, langid, modelio

    def make() -> list[bytes]:
        weights, priors, classes, moves, rows, outputs = modelio.load_model(langid.MODEL_DIR / langid.MODEL_FILE)
        tables = (np.asarray(table, np.int32) for table in (moves, rows, outputs))
        arrays = weights.astype(np.float16), priors.astype(np.float32), *tables
        return [" ".join(classes).encode(), *(array.tobytes() for array in arrays)]

    names, weights, priors, *tables = cached_buffers(f"py3langid-{__version__}", make)
    classes, (moves, rows, outputs) = str(names, "utf-8").split(), (table.cast("i") for table in tables)
    arrays = np.frombuffer(weights, np.float16).reshape(-1, len(classes)), np.frombuffer(priors, np.float32)
    return langid.LanguageIdentifier(*arrays, classes, moves, outputs, norm_probs=True, tk_row=rows)


class Languages:
    """The languages that plugins registered."""

    def __init__(self, languages: Iterable[Language]) -> None:
        self._by_code = {language.name: language for language in languages}
        self._codes = {alias: code for code, known in self._by_code.items() for alias in (code, *known.aliases)}

    def code(self, name: str) -> str:
        """The code for a language's name, or for a tag such as `en-GB`. Codes that no plugin knows pass too."""
        code = re.split("[-_]", name.strip().lower())[0]
        if code not in self._codes and not re.fullmatch("[a-z]{2,3}", code):
            raise VersestoreError(f"{name!r} is not a language. Give a code such as cs, de, en or es")
        return self._codes.get(code, code)

    def name(self, code: str) -> str:
        """For messages: `Czech (cs)`."""
        known = self._by_code.get(code)
        return f"{known.title} ({code})" if known and known.aliases else code

    def code_page(self, code: str | None, data: bytes) -> str | None:
        """The Windows code page of a language, or else of the one that some bytes suggest."""
        if code is None and not data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            # The lines that the choice will affect speak: a header above them may be in English.
            telling = b" ".join(sorted(data[:1_000_000].splitlines(), key=bytes.isascii))[:PIECE_CHARACTERS]
            if sum(byte > 127 for byte in telling) > len(telling) / 2:
                return "cp1251"  # of the alphabets that ASCII says nothing about, ours is Cyrillic
            code = self.clear(self.evidence(telling.decode("ascii", "ignore")))
        return self._by_code[code].code_page if code in self._by_code else None

    def evidence(self, text: str) -> Evidence:
        if sum(map(str.isalpha, text[:PIECE_CHARACTERS])) < LEAST_LETTERS:
            return {}
        count = min(max(1, len(text) // PIECE_CHARACTERS), MOST_PIECES)
        evidence: Evidence = {}
        for start in (len(text) * number // count for number in range(count)):
            code, probability = _identifier().classify(text[start : start + PIECE_CHARACTERS].lower())
            evidence[code] = evidence.get(code, 0) + probability / count
        return evidence

    def clear(self, evidence: Evidence, least: float = CLEAR) -> str | None:
        """The language of a text, if it is likely enough. Old spelling can pass for a dialect that no plugin knows."""
        return next((code for code, share in evidence.items() if share > least and code in self._by_code), None)

    def contradiction(self, text: str, claimed: str) -> str | None:
        """The language that a text is in beyond doubt, if that is not the claimed one."""
        if len(text) <= PIECE_CHARACTERS and self.clear(self.evidence(text[-GLANCE_CHARACTERS:])) == claimed:
            return None
        best = self.clear(self.evidence(text), BEYOND_DOUBT)
        return best if best and best != claimed and claimed in _identifier().labels else None

    def recognise(self, text: str, around: Sequence[str | None] = ()) -> str | None:
        """A poem's language: that of the texts around it unless its own words contradict, else its own if clear."""
        for code in filter(None, around):
            return self.contradiction(text, code) or code
        return self.clear(self.evidence(text))
