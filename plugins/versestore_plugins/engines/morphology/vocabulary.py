"""Remembers the forms that this process has met, so that a batch costs one look-up for each of its types."""

import threading
from functools import lru_cache
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.batch import Forms
from versestore_plugins.engines.hashing import digest
from versestore_plugins.engines.morphology import words

LOWER, TITLE, UPPER, CLOSING, PAUSE, OPENING, INITIAL, SYMBOL = range(8)

_MOST_FORMS = 220_000
"""About 100 MB. Past that, the vocabulary starts again."""
_WIDTH = 4 * words.TRAIT_COUNT


def _shape(spelling: str, lower: str) -> int:
    if not spelling.isalnum():
        if words.is_punctuation(spelling):
            return CLOSING if spelling[:1] in ".!?" else OPENING if spelling[:1] in "\"'([¿¡-–—:" else PAUSE
        if spelling != "&" and not any(map(str.isalnum, spelling)):
            return SYMBOL
    return LOWER if spelling == lower else UPPER if len(spelling) > 1 and spelling.isupper() else TITLE


class Vocabulary:
    """A row for each form. What a row holds depends on its form alone."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.spellings: list[str] = []
        self.words: list[words.Word] = []
        self._rows: dict[str, int] = {}
        self._traits, self._shapes = bytearray(), bytearray()
        self._lock = threading.Lock()

    def _add(self, form: str) -> int:
        spelling = words.plain(form)
        lower = spelling.lower()
        lower = form if lower == form else lower
        twin = self._rows.get(lower.capitalize() if lower is form else lower)
        if twin is not None and self.spellings[twin].lower() == lower:
            word, traits = self.words[twin], bytes(self._traits[twin * _WIDTH : (twin + 1) * _WIDTH])
        else:
            word, traits = words.read(lower, self.lang)
        self._traits += traits
        self._shapes.append(_shape(spelling, lower))
        self.spellings.append(form if spelling == form else spelling)
        self.words.append(word)
        return self._rows.setdefault(form, len(self._rows))

    def look_up(self, forms: list[str]) -> tuple[NDArray[np.int64], NDArray[np.uint32], NDArray[np.uint8]]:
        """The row, the traits and the shape of each of some distinct forms."""
        with self._lock:
            rows = np.fromiter(map(self._rows.get, forms, repeat(-1)), np.int64, len(forms))
            new = np.flatnonzero(rows < 0)
            try:
                rows[new] = [self._add(forms[at]) for at in new.tolist()]
            except BaseException:
                _current.cache_clear()  # An interruption may have left half a row.
                raise
            traits = np.frombuffer(self._traits, "<u4").reshape(-1, words.TRAIT_COUNT).take(rows, axis=0)
            return rows, traits, np.frombuffer(self._shapes, np.uint8).take(rows)


_current = lru_cache(maxsize=1)(Vocabulary)


def looked_up(forms: Forms, lang: str) -> tuple[Vocabulary, NDArray[np.int64], NDArray[np.uint32], NDArray[np.uint8]]:
    """The vocabulary to use for a batch, and what it has for each type. Only one language's is kept."""
    if len(_current(lang).words) > _MOST_FORMS:
        _current.cache_clear()
    known = _current(lang)
    return forms.kept(("vocabulary", lang), lambda: (known, *known.look_up(forms.types)))


def is_listed(forms: Forms, lang: str) -> NDArray[np.bool_]:
    """Whether the dictionary has each type, in some spelling."""
    return np.asarray(looked_up(forms, lang)[2][:, words.TRAITS.index("listing")] != digest("??"))
