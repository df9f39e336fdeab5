"""The end of each line of a batch, as arrays of hashes that can be compared without looking at a string again."""

import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import offsets_of, ranges
from versestore_plugins.engines.batch import forms_of, words_of
from versestore_plugins.engines.hashing import Hashes, combine, digest, digests
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.syllable_table import phonemes_of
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
    return digest(sound), digest(loose.translate(LOOSE)), nucleus, stress, ord(sound[:1] or " ")


def _spelling(words: Entries) -> Hashes:
    """For each word, hashes of the whole, of its rime, and of its last one to four letters."""
    lower = pc.utf8_lower(pc.utf8_normalize(words.words, "NFKD"))
    bare = pc.utf8_slice_codeunits(pc.replace_substring_regex(lower, r"[^\pL\p{Mc}]|ʼ", ""), -12)
    suffixes = (pc.utf8_slice_codeunits(bare, -size) for size in (1, 2, 3, 4))
    return np.stack(list(map(digests, (lower, pc.extract_regex(bare, _SPELT_RIME).field(0), *suffixes))), axis=1)


class Endings:
    """The last syllables of each line, counted backwards and across words, and the spelling of its last word."""

    def __init__(self, lines: pa.Table) -> None:
        forms, sounds = forms_of(lines), words_of(lines["phonemes"])
        types, token_starts = phonemes_of(sounds), sounds.offsets
        exact, loose, is_vowel, stress, letter = np.array([*map(_describe, [*types.kinds, ""])]).T

        # A number after a line is far more often a line number or a note mark than a rhyme word.
        is_word = np.asarray(pc.not_equal(sounds.distinct, ""))[sounds.ids]
        is_word &= ~np.asarray(pc.utf8_is_numeric(forms.distinct))[forms.ids]
        spoken = np.append(np.flatnonzero(is_word), -1)
        past_token = np.maximum(spoken[offsets_of(is_word)[token_starts[1:]] - 1] + 1, token_starts[:-1])
        counted = offsets_of(types.sizes[sounds.ids])
        self.syllables: NDArray[np.int64] = counted[past_token] - counted[token_starts[:-1]]
        """The length of the line, before any elision."""
        self.audible: NDArray[np.bool_] = self.syllables > 0

        # From here on there are only the tokens that hold a line's last syllables, and then one empty phoneme.
        first_token = np.searchsorted(counted, counted[past_token] - DEPTH - 1, "right") - 1
        first_token = np.maximum(first_token, token_starts[:-1])
        tokens, token_starts = ranges(first_token, past_token - first_token), offsets_of(past_token - first_token)
        ids = sounds.ids[tokens]
        sizes = np.diff(types.offsets)[ids]
        phonemes, word_starts = np.append(types.ids[ranges(types.offsets[ids], sizes)], -1), offsets_of(sizes)
        nuclei, before = np.append(np.flatnonzero(is_vowel.astype(bool)[phonemes]), -1), offsets_of(types.sizes[ids])
        past, line_start, end = before[token_starts[1:]], word_starts[token_starts[:-1]], word_starts[token_starts[1:]]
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
        spelling = np.zeros((6, len(word)), np.uint32)
        spelling[:, self.audible] = forms.entries[forms.ids[tokens[word[self.audible]]]].each(_spelling).T
        self.word: Hashes = spelling[0]
        self.spelt: Hashes = spelling[1]
        """The last word's letters from its last vowel, or from the one before an -e, -es, -en or the like."""
        self.suffixes: list[Hashes] = list(spelling[2:])

    def _at_anchor(self, sounds: list[Sound]) -> Sound:
        return Sound(*(np.choose(self.anchor, column[:DEPTH]) for column in zip(*sounds, strict=True)))

    def _after_anchor(self) -> Sound:
        rests = [self.consonants[0]]
        for vowel, consonants in zip(self.vowels[: DEPTH - 1], self.consonants[1:], strict=False):
            rests.append(Sound(*map(combine, consonants, vowel, rests[-1])))
        return self._at_anchor(rests)
