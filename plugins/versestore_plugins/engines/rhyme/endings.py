"""The end of each line of a batch, as arrays of hashes that can be compared without looking at a string again."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import list_offsets
from versestore_plugins.engines.hashing import Hashes, combine
from versestore_plugins.sounds.phonemes import FIXED_WEAK, PRIMARY, SECONDARY, is_nucleus, unmarked

DEPTH = 3
"""How many syllables of a line can take part in its rhyme."""

# Sounds that poets of many languages let stand for one another: each becomes the first of its string.
_ALIKE = (
    *("iɪyʏɨᵻ", "eɛøœəɘɜɚɝ", "aɑɐæʌ", "oɔɒɵɤ", "uʊɯʉᵿ"),
    *("pbβ", "tdðcɟ", "kɡg", "fvʋ", "sz", "ʃʒɕʑʂʐ", "xçχɣhɦ", "nmŋɲɱ", "rɾɹʁʀ", "lɫɭ", "jʎʝ"),
)
LOOSE = str.maketrans({sound: sounds[0] for sounds in _ALIKE for sound in sounds})
_SPELT_RIME = r"(?P<rime>[aeiouy]*[^aeiouy]*(?:e[sdnrtm]?)?)$"


class Sound(NamedTuple):
    """A vowel or a run of consonants for each line; 0 where there is none."""

    exact: Hashes
    loose: Hashes
    """Without length, voicing and the finer shades of quality."""


@lru_cache(10_000)
def _describe(phoneme: str) -> tuple[int, int, bool, int, int]:
    """A phoneme's exact and loose hash, whether it is a nucleus, its stress (2 primary) and its first letter."""
    sound, nucleus = unmarked(phoneme), is_nucleus(phoneme)
    if nucleus:
        sound = sound.lstrip("jwɥ") or sound
    letters = [letter for letter in unicodedata.normalize("NFD", sound.translate(LOOSE)) if letter.isalpha()]
    loose = "".join(dict.fromkeys(letter for letter in letters if unicodedata.category(letter) != "Lm"))
    stress = 2 if PRIMARY in phoneme else int(SECONDARY in phoneme and FIXED_WEAK not in phoneme)
    return crc32(sound.encode()), crc32(loose.translate(LOOSE).encode()), nucleus, stress, ord(sound[:1] or " ")


def _hashes(strings: pa.Array) -> Hashes:
    encoded = strings.cast(pa.binary()).fill_null(b"").dictionary_encode()
    return np.fromiter(map(crc32, encoded.dictionary.to_pylist()), np.uint32).take(np.asarray(encoded.indices))


def _items(column: pa.ChunkedArray) -> pa.Array:
    """A list column's items and one empty string, so that index -1 and an empty batch need no special care."""
    return pa.concat_arrays([*pc.list_flatten(column).cast(pa.string()).chunks, pa.array([""])]).fill_null("")


class Endings:
    """The last syllables of each line, counted backwards and across words, and the spelling of its last word."""

    def __init__(self, lines: pa.Table) -> None:
        forms, token_starts = _items(lines["forms"]), list_offsets(lines["forms"])
        words = pc.split_pattern(_items(lines["phonemes"]), " ")
        word_starts = list_offsets(words)
        encoded = words.flatten().dictionary_encode()
        phonemes = encoded.indices.to_numpy().astype(np.intp)
        exact, loose, is_vowel, stress, letter = np.array([*map(_describe, encoded.dictionary.to_pylist())]).T

        # A number after a line is far more often a line number or a note mark than a rhyme word.
        is_word = np.asarray(pc.not_equal(pc.list_element(words, 0), "")) & ~np.asarray(pc.utf8_is_numeric(forms))
        nuclei = np.append(np.flatnonzero(is_vowel.astype(bool)[phonemes]), -1)
        before = np.concatenate([[0], np.cumsum(is_vowel[phonemes])])[word_starts]
        spoken = np.append(np.flatnonzero(is_word), -1)
        last_token = spoken[np.searchsorted(spoken[:-1], token_starts[1:]) - 1]
        first, past = before[token_starts[:-1]], before[last_token + 1]

        self.syllables: NDArray[np.int64] = np.maximum(past - first, 0)
        """The length of the line, before any elision."""
        self.audible: NDArray[np.bool_] = self.syllables > 0
        line_start, end = word_starts[token_starts[:-1]], word_starts[last_token + 1]
        values = [table.astype(np.uint32)[phonemes] for table in (exact, loose)]
        sums = [np.concatenate([np.zeros(1, np.uint32), np.cumsum(value, dtype=np.uint32)]) for value in values]

        self.vowels: list[Sound] = []
        """The last nucleus, the one before it, and so on."""
        self.consonants: list[Sound] = []
        """What follows each of those, up to the next nucleus."""
        places = []
        for depth in range(DEPTH + 1):
            present = self.syllables > depth
            place = np.where(present, nuclei[np.maximum(past - 1 - depth, -1)], line_start - 1)
            end = np.maximum(end, place + 1)
            self.vowels.append(Sound(*(value[place] * present for value in values)))
            self.consonants.append(Sound(*(total[end] - total[place + 1] for total in sums)))
            places.append(place)
            end = place

        self.support: Hashes = values[1][np.maximum(places[0] - 1, 0)] * (places[0] > line_start)
        """The sound just before the last nucleus."""
        self.letters: list[NDArray[np.int64]] = [letter[phonemes[place]] * self.audible for place in places[:DEPTH]]
        """The code point of each nucleus's first IPA letter: that of a, for aɪ."""
        self.weak: NDArray[np.bool_] = self.letters[0] == ord("ə")
        """Whether the last nucleus is a schwa."""

        # The rhyme word is the last that has a syllable, so not an 's that is written apart.
        word = np.searchsorted(word_starts, places[0], side="right") - 1
        length = np.where(self.audible, past - before[word], 0)
        stresses = np.array([stress[phonemes[place]] * (length > depth) for depth, place in enumerate(places)])
        self.anchor: NDArray[np.int64] = np.minimum(np.argmax(stresses > 0, axis=0), DEPTH - 1)
        """The number of syllables after the word's last stress, primary or secondary."""
        primary = np.where((stresses == 2).any(axis=0) | (length <= DEPTH), np.argmax(stresses == 2, axis=0), DEPTH + 1)
        self.shape: Hashes = combine(self.anchor, primary, length == 1)
        """The stress pattern of the last word."""
        self.primary: NDArray[np.int64] = np.minimum(primary, DEPTH - 1)
        """The number of syllables after its primary stress."""
        self.monosyllable: NDArray[np.bool_] = length == 1

        self.stressed = self._at_anchor(self.vowels)
        """The vowel from which a perfect rhyme starts."""
        self.onset = self._at_anchor(self.consonants[1:])
        self.rest = self._after_anchor()
        """All that follows that vowel."""
        self._spell(forms.take(np.where(self.audible, word, len(forms) - 1)))

    def _at_anchor(self, sounds: list[Sound]) -> Sound:
        return Sound(*(np.choose(self.anchor, column[:DEPTH]) for column in zip(*sounds, strict=True)))

    def _after_anchor(self) -> Sound:
        rests = [self.consonants[0]]
        for vowel, consonants in zip(self.vowels[: DEPTH - 1], self.consonants[1:], strict=False):
            rests.append(Sound(*map(combine, consonants, vowel, rests[-1])))
        return self._at_anchor(rests)

    def _spell(self, words: pa.Array) -> None:
        encoded = words.dictionary_encode()
        ids = encoded.indices.to_numpy()
        lower = pc.utf8_lower(pc.utf8_normalize(encoded.dictionary, "NFKD"))
        self.word: Hashes = _hashes(lower)[ids]
        bare = pc.utf8_slice_codeunits(pc.replace_substring_regex(lower, r"[^\pL\p{Mc}]|ʼ", ""), -12)
        self.spelt: Hashes = _hashes(pc.extract_regex(bare, _SPELT_RIME).field(0))[ids]
        """The last word's letters from its last vowel, or from the one before an -e, -es, -en or the like."""
        self.suffixes: list[Hashes] = [_hashes(pc.utf8_slice_codeunits(bare, -size))[ids] for size in (1, 2, 3, 4)]
