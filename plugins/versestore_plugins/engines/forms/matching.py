"""Where the lines of a batch depart from a pattern, for many starting lines at once."""

from fnmatch import fnmatchcase
from functools import cache
from itertools import dropwhile, takewhile
from typing import NamedTuple
from unicodedata import category

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import Flags, Floats, Ints, first_best
from versestore_plugins.engines.forms.definitions import LONGEST, SAME, Pattern
from versestore_plugins.engines.rhyme.layout import LineLayout

_REACH = 15
"""How far back a line's rhyme is looked for."""


class Faults(NamedTuple):
    """For each start, a bit for each line of the pattern that is wrong."""

    rhyme: Ints
    metre: Ints


@cache
def _rhyme_masks(letters: tuple[str, ...]) -> NDArray[np.int16]:
    """For each line, the earlier ones that it must rhyme with and those that it must not, as in `Verse.echoes`."""
    masks = np.zeros((2, len(letters), 1), np.int16)
    for line, letter in enumerate(letters):
        for back, other in enumerate(letters[:line][::-1][:_REACH]):
            if letter[0].isalpha() and other[0].isalpha() and letter[1:] == other[1:]:
                masks[int(letter != other), line] |= 1 << back
    return masks


@cache
def _is_among(metre: str, choices: str) -> bool:
    return bool(metre) and any(fnmatchcase(metre, choice) for choice in choices.split("|"))


@cache
def _is_letter(character: str) -> bool:
    return category(character)[0] in "LM"


def _last_word(line: str) -> str:
    """Backwards, in lower case."""
    return "".join(
        takewhile(_is_letter, dropwhile(lambda character: not _is_letter(character), reversed(line)))
    ).lower()


def _bits(wrong: Flags) -> Ints:
    packed = np.zeros(wrong.shape[1], np.int64)
    for line, row in enumerate(wrong):
        packed |= row.astype(np.int64) << line
    return packed


class RhymedLines(LineLayout):
    """A batch's rhymes and metres. Those arrays run on past its last line, so that any pattern may be laid on it."""

    def __init__(self, lines: pa.Table) -> None:
        super().__init__(lines)
        self._text = lines["text"]
        in_group = lines["rhyme_group"].is_valid().to_numpy()
        group = (self.poem << 32) + lines["rhyme_group"].fill_null(0).to_numpy().astype(np.uint32)
        self.rhymed: Flags = _padded(in_group)
        self.echoes: Ints = np.zeros(self.size + LONGEST, np.int16)
        """Bit n says that the line rhymes with the one n + 1 lines before it."""
        for back in range(1, _REACH + 1):
            self.echoes[back : self.size] |= ((group[back:] == group[:-back]) & in_group[back:]) << np.int16(back - 1)
        self.assonant: Flags = np.asarray(pc.equal(_column(lines, "rhyme_kind"), "assonance"))

        metres = _column(lines, "metre").dictionary_encode()
        self._metre_names: list[str] = metres.dictionary.to_pylist()
        self.metre: Ints = _padded(metres.indices.to_numpy().astype(np.int64))
        self._in_metre = {SAME: _padded(self.metre[: self.size] == self.commonest(self.metre[: self.size]))}

    def total(self, values: Flags | Ints) -> Ints:
        """For each poem, the sum of a value of lines."""
        return np.add.reduceat(values[: self.size], self.poem_starts, dtype=np.int64)

    def commonest(self, values: Ints) -> Ints:
        """The value that most lines of each line's poem have; the earliest of several."""
        _, first, counts = np.unique((self.poem << 32) + values, return_index=True, return_counts=True)
        return values[first[first_best(counts - first / self.size, self.poem[first])]][self.poem]

    def in_metre(self, choices: str) -> Flags:
        """Which lines have one of some metres, such as `I5|S11` or `T*`."""
        if choices not in self._in_metre:
            fits = [_is_among(name, choices) for name in self._metre_names]
            self._in_metre[choices] = np.array(fits)[self.metre]
        return self._in_metre[choices]

    def metre_share(self, choices: str) -> Floats:
        """For each poem, the share of its lines that have one of some metres."""
        return self.total(self.in_metre(choices)) / self.poem_size[self.poem_starts]

    def _last_words(self, rows: Ints) -> Ints:
        """A number for the last word of each of these lines. One without a word is like no other."""
        words, numbers = map(_last_word, self._text.take(rows.ravel()).to_pylist()), dict[str | int, int]()
        return np.reshape([numbers.setdefault(word or at, at) for at, word in enumerate(words)], rows.shape)

    def repeats(self, words: str, starts: Ints) -> Flags:
        """Whether the lines that should end in one word do, but for one in three."""
        lines = [line for line, letter in enumerate(words) if letter != "?"]
        letters = np.array([words[line] for line in lines])
        beyond = np.array(lines, np.int64)[:, None] > self.remaining[starts]
        found = self._last_words(np.array(lines, np.int64)[:, None] * ~beyond + starts)
        earlier = np.tril(letters[:, None] == letters, -1)
        echoed = (((found[:, None] == found) | beyond[:, None]) & earlier[:, :, None]).any(axis=1).sum(axis=0)
        kept: Flags = echoed >= 0.66 * earlier.any(axis=1).sum()
        return kept

    def faults(self, pattern: Pattern, starts: Ints) -> Faults:
        """What is wrong if the pattern opens at each of `starts`. Its own lines must lie within the poem."""
        rows = np.arange(max(pattern.size, len(pattern.rhyme)))[:, None] + starts
        wrong = np.zeros((len(pattern.rhyme), len(starts)), bool)
        if pattern.rhyme:
            needed, barred = _rhyme_masks(pattern.rhyme)
            wrong = self.echoes[rows] & np.where(needed, needed, barred) == 0
            wrong ^= needed == 0
        for line, letter in enumerate(pattern.rhyme):
            if letter in "-*":
                wrong[line] = self.rhymed[rows[line]] == (letter == "-")
            if line >= pattern.size:
                wrong[line] &= self.remaining[starts] >= line
        misfits = [~self.in_metre(metre)[row] for metre, row in zip(pattern.metres, rows, strict=False)]
        return Faults(_bits(wrong), _bits(np.reshape(misfits, (len(misfits), len(starts)))))


def _padded(values: np.ndarray) -> np.ndarray:
    return np.pad(values, (0, LONGEST))


def _column(lines: pa.Table, name: str) -> pa.Array:
    """A column of text that the batch may lack, with "" for NULL."""
    column = lines[name].combine_chunks() if name in lines.column_names else pa.nulls(lines.num_rows)
    return column.cast(pa.string()).fill_null("")
