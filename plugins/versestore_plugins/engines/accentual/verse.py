"""A batch of lines as arrays with one item for each syllable."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import WordTypes, poem_offsets, word_key
from versestore_plugins.engines.accentual.prosody import Licence
from versestore_plugins.engines.arrays import Flags, Ints, owners, shifted
from versestore_plugins.engines.batch import forms_of
from versestore_plugins.engines.hashing import Hashes, digest
from versestore_plugins.sounds.phonemes import FIXED_STRESS, FIXED_WEAK, STRESS_MARKS, VOWELS
from versestore_plugins.sounds.syllable_table import SyllableTable

_LETTERS = 20
_PLACES = ("middle", "first", "last", "only")
_MULTIPLIERS = np.array([pow(0x9E3779B1, place + 1, 2**32) for place in range(_LETTERS)], np.uint32)
_PAUSES = {",": 2, "/": 2, ";": 3, ":": 3, ".": 4, "!": 4, "?": 4, "…": 4, "-": 5, "–": 5, "—": 5}


class Strings:
    """A string for each syllable, kept as the distinct strings and an index into them."""

    def __init__(self, distinct: pa.Array, ids: NDArray[np.integer]) -> None:
        self.distinct, self.ids = distinct, ids

    @classmethod
    def of(cls, strings: pa.Array) -> "Strings":
        encoded = strings.dictionary_encode()
        return cls(encoded.dictionary, encoded.indices.to_numpy())

    def match(self, pattern: str, among: Ints) -> Flags:
        """Whether the strings of these syllables match in full."""
        found = pc.match_substring_regex(self.distinct, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)
        return np.asarray(found[self.ids[among]])

    @cached_property
    def keys(self) -> Hashes:
        return np.array([digest(string) for string in self.distinct.to_pylist()], np.uint32).take(self.ids)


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
        self.nuclei, self.codas = Strings.of(table.nuclei), Strings.of(table.codas)
        self.sounds = Strings(pa.array(table.words.types, pa.string()), table.words.ids[table.token])
        self.fixed = self.sounds.match(f".*({FIXED_STRESS}|{FIXED_WEAK}).*", np.arange(len(self.line)))
        """Whether the word is from the user's pronunciation list."""

        plain = [(form if form.isalpha() else word_key(form)).casefold() for form in forms.types]
        self.spellings = Strings(pa.array(plain, pa.string()), forms.ids[table.token])
        self._prefixes, self._suffixes = _prefix_keys(plain), _prefix_keys([word[::-1] for word in plain])
        self.word = self.prefix(_LETTERS)
        capitals = np.array([form.istitle() for form in forms.types], bool)
        self.capital: Flags = capitals[self.spellings.ids] & ~self.starts_line[np.arange(len(self.line)) - self.place]
        self.hyphenated: Flags = np.array(["-" in word for word in plain], bool)[self.spellings.ids]
        self._find_gaps(forms, plain)

    def prefix(self, letters: int) -> Hashes:
        """A key for the first letters of each syllable's word."""
        return np.asarray(self._prefixes[letters - 1][self.spellings.ids])

    def suffix(self, letters: int) -> Hashes:
        """A key for the last letters of each syllable's word."""
        return np.asarray(self._suffixes[letters - 1][self.spellings.ids])

    def before(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value of the previous syllable in the line, or zero."""
        return np.asarray(shifted(values, -1) * ~self.starts_line)

    def after(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value of the next syllable in the line, or zero."""
        return np.asarray(shifted(values, 1) * ~self.ends_line)

    def _find_gaps(self, forms: WordTypes, plain: list[str]) -> None:
        """Note the tokens without a syllable: punctuation, and words such as Czech `v`."""
        token = self.table.token
        pauses = np.array([0 if word[-1:].isalnum() else _PAUSES.get(word[-1:], 1) for word in plain] + [0])
        ids = np.append(forms.ids.astype(np.int64), len(plain))
        is_silent = np.ones(len(ids), bool)
        is_silent[token] = False
        pause = pauses[ids] * is_silent
        line_start, line_end = forms.offsets[self.line], forms.offsets[self.line + 1]

        def strongest(step: int) -> Ints:
            """The strongest punctuation among the two tokens that way, short of the next word or the line's edge."""
            found, reaches = np.zeros(len(token), np.int64), np.ones(len(token), bool)
            for other in (token + step, token + 2 * step):
                reaches &= (other >= line_start) & (other < line_end) & is_silent.take(other, mode="clip")
                found = np.maximum(found, pause.take(other, mode="clip") * reaches)
            return found

        self.pause_before: Ints = strongest(-1) * self.starts_word
        """The kind of punctuation before the syllable in its line, 0 for none."""
        self.pause_after: Ints = strongest(1) * self.ends_word
        starts_poem = np.zeros(len(self.offsets), bool)
        starts_poem[self.poem_offsets] = True
        poem = np.cumsum(starts_poem)[self.line]
        carried = np.where(np.diff(poem, prepend=-1) != 0, _PAUSES["."], shifted(self.pause_after, -1))
        self.pause_above: Ints = carried * self.starts_line
        """For a line's first syllable, the punctuation that ended the previous line."""
        self.leaning: Flags = (is_silent & (pause == 0))[token - 1] & (token > line_start) & self.starts_word
        """Whether a word without a syllable comes just before."""

    def licensed(self, licences: tuple[Licence, ...]) -> tuple[Ints, Ints]:
        """The syllables that may be dropped or split, and for each the number of the first licence that allows it."""
        chosen = np.full(len(self.line), -1)
        place = self.starts_word + 2 * self.ends_word
        # A line's last syllable stays: whether it counts or not, the metre is the same.
        weak = ((self.table.stress != 1) | (self.size == 1)) & ~self.ends_line
        for number, licence in enumerate(licences):
            allowed = np.array([name in licence.places for name in _PLACES])[place] & (chosen < 0) & ~self.fixed
            found = np.flatnonzero(allowed & weak if licence.change < 0 else allowed)
            if licence.before_vowel:
                found = found[~self.ends_line[found] & (self.pause_after[found] == 0)]
                found = found[self.sounds.match(f"[{STRESS_MARKS}{VOWELS}].*", found + 1)]
            for strings, pattern, step in (
                (self.nuclei, licence.nucleus, 0),
                (self.codas, licence.coda, 0),
                (self.codas, licence.onset, -1),
                (self.spellings, licence.spelling, 0),
            ):
                if pattern != ".*":
                    found = found[strings.match(pattern, found + step)]
            chosen[found] = number
        syllables = np.flatnonzero(chosen >= 0)
        return syllables, chosen[syllables]


def _prefix_keys(words: list[str]) -> Hashes:
    """Number of letters by word: a hash of that many letters from the word's start."""
    letters = np.array(words, f"U{_LETTERS}").view(np.uint32).reshape(len(words), _LETTERS)
    return np.cumsum(letters.T * _MULTIPLIERS[:, None], axis=0, dtype=np.uint32)
