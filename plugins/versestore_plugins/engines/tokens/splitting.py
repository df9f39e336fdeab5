"""Splits a whole batch of lines at once, by the class of each character."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin import APOSTROPHES, Language, find_language
from versestore_plugins.engines.tokens.apostrophes import LOW_QUOTE, Mark, elisions
from versestore_plugins.engines.tokens.marks import MARK, MARK_STARTS

# The classes up to ACCENT make words.
LETTER, DIGIT, ACCENT, SPACE, APOSTROPHE, JOINER, SEPARATOR, OTHER, MARKED = range(9)

_LONGEST_WORD = 40


def _class_of(character: str) -> int:
    if character.isspace():
        return SPACE
    if character in MARK_STARTS:
        return MARKED
    if character in APOSTROPHES:
        return APOSTROPHE
    if character in "-‐‑·":
        return JOINER
    if character in ".,":
        return SEPARATOR
    category = unicodedata.category(character)
    return ACCENT if category == "Cf" else {"L": LETTER, "N": DIGIT, "M": ACCENT}.get(category[0], OTHER)


def _classes(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    table = np.zeros(int(codes.max()) + 1, np.uint8)
    table[codes] = 1
    present = np.flatnonzero(table)
    table[present] = [_class_of(chr(code)) for code in present.tolist()]
    return table[codes]


def _settle_marks(text: str, classes: NDArray[np.uint8]) -> list[int]:
    """Make letters of the editor's marks that are inside a word. Returns the places that continue any other."""
    continued: list[int] = []
    end = 0
    for at in np.flatnonzero(classes == MARKED).tolist():
        if at >= end and (found := MARK.match(text, at)):
            end = found.end()
            classes[at:end] = LETTER if found["inside"] else OTHER
            continued += range(at + 1, end)
        elif at >= end and text[at] == "\u00ad":
            classes[at] = ACCENT
    return continued


def _mark(text: str, position: int, in_word: bytes) -> Mark:
    if text[position] == LOW_QUOTE:
        return Mark(position, "", opens=True)
    if in_word[position + 1]:
        return Mark(position, text[position + 1 : in_word.find(0, position + 1)][:_LONGEST_WORD], opens=True)
    if in_word[position - 1]:
        return Mark(position, text[in_word.rfind(0, 0, position) + 1 : position][-_LONGEST_WORD:], opens=False)
    return Mark(position, "", opens=text[position - 1].isspace() and not text[position + 1].isspace())


def _word_breaks(text: str, language: Language) -> list[int]:
    """Where a word starts at an apostrophe that it shares with another: after it in l'amor, before it in che'l."""
    for apostrophe in APOSTROPHES:
        text = text.replace(apostrophe, "'")
    opening = {found.start() for found in re.finditer(rf"'(?:{language.clipped_start})\b", text, re.IGNORECASE)}
    marks = (found.start() for found in re.finditer(language.between_words, text, re.IGNORECASE))
    return [at + (at not in opening) for at in marks]


def split_lines(texts: Sequence[str], lang: str, poem_starts: NDArray[np.int64] | None = None) -> pa.ListArray:
    """The tokens of each line. Quotations are followed across lines, but not past a row in `poem_starts`."""
    text = "\n".join(["", *texts, ""])
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    line_starts = np.cumsum([1] + [len(line) + 1 for line in texts])
    classes = _classes(codes)
    continued = _settle_marks(text, classes)
    in_word = classes <= ACCENT
    letters = in_word.tobytes()

    inner = np.flatnonzero((classes >= APOSTROPHE) & (classes <= SEPARATOR))
    joins = in_word[inner - 1] & in_word[inner + 1]
    joins &= (classes[inner] != SEPARATOR) | ((classes[inner - 1] == DIGIT) & (classes[inner + 1] == DIGIT))
    in_word[inner[joins]] = True

    loose = np.flatnonzero(((classes == APOSTROPHE) & ~in_word) | (codes == ord(LOW_QUOTE)))
    bounds = np.searchsorted(loose, line_starts if poem_starts is None else line_starts[poem_starts])
    marks, language = [_mark(text, position, letters) for position in loose.tolist()], find_language(lang)
    in_word[[at for start, end in pairwise(np.unique(bounds)) for at in elisions(marks[start:end], language)]] = True

    visible = classes != SPACE
    repeated = (codes[1:] == codes[:-1]) & ((codes[1:] == ord(".")) | (classes[1:] == JOINER))
    repeated[np.array(continued, np.int64) - 1] = True
    goes_on = np.append(False, in_word[1:] & in_word[:-1])
    if language.between_words != Language.between_words:
        goes_on[_word_breaks(text, language)] = False
    starts = 1 + np.flatnonzero(visible[1:] & ~goes_on[1:] & ~repeated)

    # Without its white space, the text is the tokens end to end.
    kept = codes[visible].tobytes().decode("utf-32-le").encode()
    character_starts = np.flatnonzero(np.frombuffer(kept, np.uint8) & 0xC0 != 0x80)
    is_start = np.zeros(len(codes), bool)
    is_start[starts] = True
    offsets = np.append(character_starts[is_start[visible]], len(kept)).astype(np.int32)
    forms = pa.StringArray.from_buffers(len(starts), pa.py_buffer(offsets), pa.py_buffer(kept))
    return pa.ListArray.from_arrays(np.searchsorted(starts, line_starts).astype(np.int32), forms)
