"""A batch of lines as a row of vowels, and the places where two of them may share a syllable."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore_plugins.engines.arrays import Flags, Floats, Ints, offsets_of, owners, ranges, shifted
from versestore_plugins.engines.batch import TokenTests, forms_of
from versestore_plugins.engines.espeak.voices import weak_word_test
from versestore_plugins.engines.hashing import Hashes, digests, slots
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.phoneme_table import PhonemeTable
from versestore_plugins.engines.syllable_table import SyllableTable
from versestore_plugins.sounds.phonemes import stress_of, unmarked

# How a vowel meets the one before it: not at all; across words (la‿aurora); in hiatus (le-al); after a glide (suave);
# as the end of a diphthong (aire).
APART, ACROSS, HIATUS, RISING, FALLING = range(5)
TABLE_SIZE = 1 << 17


@dataclass(frozen=True)
class Phonology:
    """A language's vowels, and its unstressed words.

    >>> scan("O vento sopra em teu cabelo", "pt", Syllabics(Phonology(weak_words="em")))
    [('S9', '010100010')]
    """

    find_weak: Callable[[TokenTests], tuple[Flags, Flags]] | None = None
    """For each token, whether it is an unstressed word, and whether readers differ on that. Else `weak_words`."""
    vowels: tuple[str, ...] = ("a", "e", "ijɪ", "o", "uwʊ")
    """Each vowel, followed by the glides and shades that count as the same."""
    rising: tuple[str, ...] = ("j", "w")
    """The glides before a vowel that can be a syllable of their own."""
    falling: tuple[str, ...] = ("ɪ", "ʊ")
    """The same for the ends of diphthongs."""
    firm_between_vowels: bool = False
    """Whether a glide between two vowels is always a consonant."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Liaison: each consonant that is sounded only before a vowel, with a pattern of the words that end in it."""
    usual_odds: tuple[float, float, float, float] = (3.0, -1.5, 4.0, 5.0)
    """The log odds, before any learning, that a meeting makes one syllable: ACROSS, HIATUS, RISING and FALLING."""
    weak_words: str = ""
    """Unstressed words besides those that espeak knows, with spaces between."""

    def weak(self, words: TokenTests, lang: str) -> tuple[Flags, Flags]:
        if self.find_weak:
            return self.find_weak(words)
        return words.passing(weak_word_test(lang, self.weak_words)), words.among()


def _vowels_of(types: PhonemeTable, free: Flags, phonology: Phonology) -> tuple[Ints, list[NDArray[Any]]]:
    """The number of vowels and glides in each distinct word, and their properties in the order that `Vowels` takes.

    A syllable has up to three: a rising glide, its vowel, and a falling glide. A word that is not `free`, since it
    comes from the user's list, keeps its syllables whole.
    """
    codes = {sound: code for code, sounds in enumerate(phonology.vowels) for sound in sounds}
    at, free = types.nuclei, free[types.word]
    rises = free & (at > types.start) & types.each(phonology.rising.__contains__, bool)[at - 1]
    if phonology.firm_between_vowels:
        rises &= (types.place == 0) | (np.diff(at, prepend=0) != 2)
    falls = free & types.each(lambda kind: unmarked(kind)[1:] in phonology.falling, bool)[at]
    first = types.each(lambda kind: codes.get(unmarked(kind)[:1], 0), np.int8)
    last = types.each(lambda kind: codes.get(kind[-1:], 0), np.int8)
    syllable, part = np.divmod(np.flatnonzero(np.stack([rises, np.ones_like(rises), falls], 1)), 3)
    place, is_rising = at[syllable] - (part == 0), part == 0
    in_hiatus = free & (types.place > 0) & (np.diff(at, prepend=-2) == 1)
    meeting = np.select(
        [is_rising, part == 2, rises[syllable], in_hiatus[syllable]], [APART, FALLING, RISING, HIATUS], APART
    )
    # A falling diphthong parts only where an accent was left out, as in oir, so its end takes the stress.
    stressed = (types.each(stress_of, np.int8)[at] == 1)[syllable] & (part == 1 + falls[syllable])
    return np.bincount(types.word[syllable], minlength=len(types.sizes)), [
        types.place[syllable],
        np.where(part == 2, last[place], first[place]).astype(np.int64),
        part != 1,
        stressed,
        meeting,
        (place == types.start[syllable]) & (part < 2),
        place == types.end[syllable] - 1,
        # Hashes of the word up to this vowel, and from the phoneme before it on.
        (types.stretch(types.start, at + 1) >> np.uint64(32)).astype(np.int64)[syllable],
        (types.stretch(at - 1, types.end) >> np.uint64(32)).astype(np.int64)[syllable],
    ]


def _digests(words: Entries) -> Hashes:
    return digests(words.words)


class Vowels:
    """Arrays with one item for each vowel or glide of a batch. `meeting` describes the gap before each."""

    def __init__(self, lines: pa.Table, phonology: Phonology, lang: str) -> None:
        self.phonology = phonology
        self.table = table = SyllableTable(lines["phonemes"])
        sounds, forms = table.words, forms_of(lines)
        is_free = ~table.types.fixed
        type_sizes, by_type = _vowels_of(table.types, is_free, phonology)

        # From here on, a word is a token that has a vowel.
        tokens = np.flatnonzero(type_sizes[sounds.ids])
        kinds = sounds.ids[tokens]
        word_line = owners(sounds.offsets)[tokens]
        self.word_offsets = offsets_of(type_sizes[kinds])
        self.word = word = owners(self.word_offsets)
        self.line: Ints = word_line[word]
        self.offsets: Ints = np.searchsorted(self.line, np.arange(len(lines) + 1))
        rows = ranges(offsets_of(type_sizes)[kinds], type_sizes[kinds])
        columns = [column[rows] for column in by_type]
        syllable, self.sound, is_glide, stressed, self.meeting, at_start, at_end, self._stem, self._ending = columns
        self.is_glide: Flags = is_glide
        self.syllable: Ints = np.searchsorted(table.token, tokens)[word] + syllable
        """The vowel's row in `table`."""

        # A word's anchor is the vowel from which a line or a hemistich that it ends is counted.
        self.anchors: Ints = self.word_offsets[1:] - 1
        self.anchors[word[stressed]] = np.flatnonzero(stressed)
        self.ends_line: Flags = np.diff(word_line, append=-1) != 0
        # A spoken token with no vowel, such as l', is no pause, and keeps the vowels around it apart.
        spoken = np.asarray(pc.not_equal(sounds.distinct, ""))[sounds.ids]
        self.before_pause: Flags = ~shifted(spoken, 1)[tokens] | self.ends_line
        adjoins = np.diff(np.cumsum(spoken)[tokens], prepend=0) == 1
        self.word_line = word_line

        spellings = forms.entries.keys()
        self._spelling = spellings.each(_digests)[forms.ids[tokens]].astype(np.int64)
        starts_line = np.diff(owners(sounds.offsets), prepend=-1) != 0
        self.wording, self.tokens = TokenTests(spellings, forms.ids, starts_line), tokens
        """Every token of the batch, and each word's place among them."""
        self._has_h = self.matching("^h")
        weak, doubtful = (flags[tokens] for flags in phonology.weak(self.wording, lang))
        self.free = free = is_free[kinds]
        """Whether a word's stress is left to the scanner, and not given by the user."""
        self.weak: Flags = weak & free & ~self.ends_line
        self.doubtful: Flags = doubtful & free & ~self.ends_line
        self.stressed: Flags = stressed & ~self.weak[word]
        # espeak leaves a few words, such as y, without a stress, which the last word of a line must have.
        self.stressed[self.anchors[self.ends_line & free]] = True

        starts_word = np.diff(word, prepend=-1) != 0
        same_line = np.diff(self.line, prepend=-1) == 0
        meets = starts_word & same_line & at_start & shifted(at_end, -1) & adjoins[word]
        self.links: dict[str, Ints] = {}
        """For each consonant of liaison, the vowels after which it is heard."""
        for consonant, pattern in phonology.links.items():
            linked = np.flatnonzero(shifted(meets, 1) & self.matching(pattern)[word])
            meets[linked + 1] = False
            self.links[consonant] = linked[~self.before_pause[word[linked]]]
        self.meeting[meets] = ACROSS
        self.meetings: Ints = np.flatnonzero(self.meeting)
        """The vowels that may join the one before."""

    def matching(self, pattern: str) -> Flags:
        """The words in whose spelling a regular expression is found."""
        return self.wording.matching(pattern)[self.tokens]

    def has_sound(self, vowel: str) -> Flags:
        """Which vowels are this one of the phonology's, or a shade or glide of it."""
        return np.asarray(self.sound == [sounds[0] for sounds in self.phonology.vowels].index(vowel))

    def usual_odds(self) -> Floats:
        """The log odds that each meeting makes one syllable, by its kind alone."""
        return np.asarray(np.array(self.phonology.usual_odds)[self.meeting[self.meetings] - ACROSS])

    def features(self) -> Hashes:
        """Hashed features of the meetings: a row for each kind of feature."""
        at = self.meetings
        kind, word, before = self.meeting[at], self.word[at], self.word[at - 1]
        across = kind == ACROSS
        falls = shifted(self.meeting, 1) == FALLING
        strong = self.stressed | (falls & shifted(self.stressed, 1))
        stresses = self.stressed[at - 1] * 2 + strong[at]
        glides = self.is_glide[at - 1] * 2 + self.is_glide[at]
        pair = (self.sound[at - 1] * len(self.phonology.vowels) + self.sound[at]) * 4 + glides
        is_last = self.ends_line[word] & (self.anchors[word] - at <= falls[at])
        has_h, pause = self._has_h[word] & across, self.before_pause[before] & across
        # In a chain such as -a y a-, the middle vowel decides where a syllable can begin.
        goes_on, comes_on = shifted(self.meeting, 1)[at] == ACROSS, self.meeting[at - 1] == ACROSS
        rows = [
            glides,
            stresses * 2 + is_last,
            pair,
            pair * 4 + stresses,
            (has_h * 4 + stresses) * 2 + is_last,
            pause * 4 + stresses,
            (self.weak[before] * 4 + stresses) * 2 + is_last,
            (goes_on * 2 + comes_on) * 4 + stresses,
            np.where(goes_on, 1 + self.sound[at] * 2 + self.weak[word], 0),
            np.where(comes_on, 1 + self.sound[at - 1] * 2 + self.weak[before], 0),
            self._spelling[word] * 2 + goes_on,
            np.where(across, self._spelling[before] * 2 + strong[at], self._stem[at]),
            np.where(across, self._spelling[before] * 31 + self._spelling[word], self._ending[at]),
            np.where(across, self._stem[at] * 2 + has_h, pair * 2 + (at - 1 == self.word_offsets[word])),
        ]
        return np.stack(list(slots([(kind, row) for row in rows], TABLE_SIZE)))
