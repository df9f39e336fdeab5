"""A batch of lines as arrays with one item for each syllable."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import poem_offsets, word_key
from versestore_plugins.engines.accentual.prosody import PLACES, Licence
from versestore_plugins.engines.arrays import Flags, Ints, owners, shifted
from versestore_plugins.engines.batch import Words, forms_of
from versestore_plugins.engines.hashing import Hashes
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.syllable_table import Strings, SyllableTable
from versestore_plugins.sounds.phonemes import STRESS_MARKS, VOWELS

_LETTERS = 20
_LONGEST_AFFIX = 6
_MULTIPLIERS = np.array([pow(0x9E3779B1, place + 1, 2**32) for place in range(_LETTERS)], np.uint32)
_PAUSES = {",": 2, "/": 2, ";": 3, ":": 3, ".": 4, "!": 4, "?": 4, "…": 4, "-": 5, "–": 5, "—": 5}


class Verse:
    """The syllables of whole poems, as they are in the dictionary, with their words and the pauses between them."""

    def __init__(self, lines: pa.Table) -> None:
        forms = forms_of(lines)
        self.table = table = SyllableTable(lines["phonemes"])
        self.offsets = table.offsets
        self.line = owners(table.offsets)
        self.poem_offsets = poem_offsets(lines)
        self.stanza_no: Ints = lines["stanza_no"].to_numpy()
        self.place = table.place
        self.size: Ints = np.bincount(table.token)[table.token]
        """The number of syllables in the word."""
        self.starts_word: Flags = self.place == 0
        self.ends_word: Flags = self.place == self.size - 1
        self.starts_line: Flags = np.diff(self.line, prepend=-1) != 0
        self.ends_line: Flags = np.diff(self.line, append=-1) != 0
        self.nuclei, self.codas = table.nuclei, table.codas
        self.sounds = Strings(table.words.distinct, table.words.ids[table.token])
        self.fixed: Flags = table.types.fixed[self.sounds.ids]
        """Whether the word is from the user's pronunciation list."""

        plain, ids = forms.entries.rewritten(_plain), forms.ids[table.token]
        self.entries, self.spellings = plain, Strings(plain.words, ids)
        self._keys = np.ascontiguousarray(plain.each(_keys).T)
        self.word: Hashes = self._keys[-1].take(ids)
        capitals = forms.entries.passing(_is_capitalised)
        self.capital: Flags = capitals[ids] & ~self.starts_line[np.arange(len(self.line)) - self.place]
        self.hyphenated: Flags = plain.passing(_has_hyphen)[ids]
        self._find_gaps(forms, plain.each(_pauses))

    def prefix(self, letters: int) -> Hashes:
        """A key for the first letters of each syllable's word."""
        return np.asarray(self._keys[letters - 1].take(self.spellings.ids))

    def suffix(self, letters: int) -> Hashes:
        """A key for the last letters of each syllable's word."""
        return np.asarray(self._keys[_LONGEST_AFFIX + letters - 1].take(self.spellings.ids))

    def before(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value of the previous syllable in the line, or zero."""
        return np.asarray(shifted(values, -1) * ~self.starts_line)

    def after(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value of the next syllable in the line, or zero."""
        return np.asarray(shifted(values, 1) * ~self.ends_line)

    def _find_gaps(self, forms: Words, pauses: NDArray[np.int8]) -> None:
        """Note the tokens without a syllable: punctuation, and words such as Czech `v`."""
        token = self.table.token
        is_silent = np.ones(len(forms.ids), bool)
        is_silent[token] = False
        pause = pauses[forms.ids] * is_silent
        follows = np.ones(len(pause) + 1, bool)
        follows[forms.offsets] = False

        def strongest(step: int, in_line: Flags) -> NDArray[np.int8]:
            """The strongest punctuation among the two tokens that way, short of the next word or the line's edge."""
            near = shifted(pause, step) * in_line
            return np.asarray(np.maximum(near, shifted(near * is_silent, step) * in_line)[token])

        self.pause_before = strongest(-1, follows[:-1]) * self.starts_word
        """The kind of punctuation before the syllable in its line, 0 for none."""
        self.pause_after = strongest(1, follows[1:]) * self.ends_word
        self.stands_alone: Flags = (self.starts_line | (self.pause_before > 1)) & (self.pause_after > 1)
        """Whether it is a monosyllable between two pauses."""
        starts_poem = np.zeros(len(self.offsets), bool)
        starts_poem[self.poem_offsets] = True
        poem = np.cumsum(starts_poem)[self.line]
        carried = np.where(np.diff(poem, prepend=-1) != 0, _PAUSES["."], shifted(self.pause_after, -1))
        self.pause_above: Ints = carried * self.starts_line
        """For a line's first syllable, the punctuation that ended the previous line."""
        self.leaning: Flags = (shifted(is_silent & (pause == 0), -1) & follows[:-1])[token] & self.starts_word
        """Whether a word without a syllable comes just before."""

    def licensed(self, licences: tuple[Licence, ...]) -> tuple[Ints, Ints]:
        """The syllables that may be dropped or split, and for each the number of the first licence that allows it."""

        # Each syllable has a bit for each licence, which stays set while it meets the conditions.
        def those(test: Callable[[Licence], bool]) -> int:
            return sum(1 << number for number, licence in enumerate(licences) if test(licence))

        bits = np.array([sum((name in licence.places) << n for n, licence in enumerate(licences)) for name in PLACES])
        bits = bits[self.starts_word + 2 * self.ends_word]
        bits &= self.entries.each(_spelt_for, licences)[self.spellings.ids]
        bits &= _matches(self.nuclei.distinct, [licence.nucleus for licence in licences])[self.nuclei.ids]
        at = np.flatnonzero((bits > 0) & ~self.fixed)
        bits, codas = bits[at], self.codas
        bits &= _matches(codas.distinct, [licence.coda for licence in licences])[codas.ids[at]]
        bits &= _matches(codas.distinct, [licence.onset for licence in licences])[codas.ids[at - 1]]
        # A line's last syllable stays: whether it counts or not, the metre is the same.
        stays = (self.table.stress[at] == 1) & (self.size[at] > 1) | self.ends_line[at]
        bits[stays] &= those(lambda licence: licence.change > 0)
        bits[~self.capital[at]] &= those(lambda licence: not licence.in_names)
        linking = those(lambda licence: licence.before_vowel)
        links = (bits & linking > 0) & ~self.ends_line[at] & (self.pause_after[at] == 0)
        links[links] = self.sounds.match(f"[{STRESS_MARKS}{VOWELS}].*", at[links] + 1)
        bits[~links] &= ~linking
        at, bits = at[bits > 0], bits[bits > 0]
        return at, np.bitwise_count((bits & -bits) - 1).astype(np.int64)


def _matches(strings: pa.Array, patterns: list[str]) -> Ints:
    """For each string, a bit for each pattern that it matches in full."""
    bits = np.zeros(len(strings), np.int64)
    for number, pattern in enumerate(patterns):
        found = pattern == ".*" or np.asarray(pc.match_substring_regex(strings, f"^(?:{pattern})$"))
        bits |= np.int64(1 << number) * found
    return bits


def _spelt_for(words: Entries, licences: tuple[Licence, ...]) -> Ints:
    return _matches(words.words, [licence.spelling for licence in licences])


def _plain(forms: list[str]) -> list[str]:
    return [(form if form.isalpha() else word_key(form)).casefold() for form in forms]


def _is_capitalised(word: str) -> bool:
    return word.partition("-")[0].istitle()


def _has_hyphen(word: str) -> bool:
    return "-" in word


def _pauses(words: Entries) -> NDArray[np.int8]:
    return np.array([0 if word[-1:].isalnum() else _PAUSES.get(word[-1:], 1) for word in words.texts()], np.int8)


def _keys(entries: Entries) -> Hashes:
    """For each word, hashes of its first letters, from one to `_LONGEST_AFFIX`; of its last ones; and of the whole."""
    words = entries.texts()
    starts, ends = (
        np.cumsum(np.array(texts, f"U{size}").view(np.uint32).reshape(-1, size) * _MULTIPLIERS[:size], 1, np.uint32)
        for texts, size in ((words, _LETTERS), ([word[::-1] for word in words], _LONGEST_AFFIX))
    )
    return np.hstack([starts[:, :_LONGEST_AFFIX], ends, starts[:, -1:]])
