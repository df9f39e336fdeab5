"""The accents and phonemes of words, as they are read in a line or alone."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import find_language
from versestore_plugins.engines.arrays import Flags, Ints, run_starts, shifted
from versestore_plugins.engines.hashing import Tables, load
from versestore_plugins.engines.quantitative.rules import Quantities, Role
from versestore_plugins.engines.quantitative.verse import Meeting, Position, QuantitativeReadings, Verse
from versestore_plugins.engines.quantitative.vowels import Vowels
from versestore_plugins.sounds.phonemes import PRIMARY, unmarked

NAME = "quantitative"
_SHOWS_LENGTH = [Position.OPEN, Position.MEETING, Position.WORD_END, Position.FINAL_CONSONANT]


def model_of(lang: str) -> Tables:
    return load(path) if (path := find_language(lang).model(NAME)) else {}


def _joined(pieces: pa.Array, starts: Ints) -> pa.Array:
    """The text of each run of pieces."""
    lists = pa.ListArray.from_arrays(np.append(starts, len(pieces)).astype(np.int32), pieces)
    return pc.binary_join(lists, "")


class Spoken:
    """One reading of every line. Arrays have an item for each vowel letter of the verse."""

    def __init__(self, verse: Verse, changes: Ints | None = None) -> None:
        lines = np.arange(len(verse.offsets) - 1)
        self.verse, self.vowels = verse, verse.vowels
        changes = np.zeros((2, len(lines)), np.int64) if changes is None else changes
        self.reading: QuantitativeReadings = verse.read(lines, np.zeros(len(lines), np.float32), changes)
        self.role = verse.role * self.reading.joined
        self.long: Flags = verse.chance_of_long(self.reading.vowel, self.reading.position) > 0.5
        """Whether its syllable is long. Where a metre knows better, set it before asking for the rest."""
        self.metrical: Flags = np.zeros(len(self.long), bool)

    def accents(self) -> Flags:
        """An elided syllable still counts for the place of its word's accent."""
        verse, rules = self.verse, self.vowels.rules
        syllables = np.flatnonzero(~self.reading.joined)
        starts = run_starts(verse.token[syllables])
        sizes = np.diff(starts, append=len(syllables))
        lasts = starts + sizes - 1
        source = verse.source[syllables[lasts]]
        after = rules.accent(sizes, self.long[syllables[lasts - 1]], self.vowels.enclitic[source])
        accented = np.zeros(len(self.long), bool)
        accented[syllables[lasts - after]] = ~self.vowels.among(rules.unaccented)[source]
        return accented

    def _letters(self, forms: Ints, spell: Sequence[str]) -> pa.Array:
        """Each letter in one of some forms, which are formats of its `vowel` and its `glide`."""
        rules, (letters, ids) = self.vowels.rules, self.vowels.letters()
        sounds = [{"vowel": rules.sounds.get(one, one), "glide": rules.glides.get(one, "")} for one in letters]
        table = pa.array([form.format(**sound).lstrip() for form in spell for sound in sounds], pa.string())
        return table.take(forms * len(letters) + ids[self.verse.source])

    def nuclei(self) -> pa.Array:
        """The vowel or diphthong of each letter that makes a syllable. A length that nothing shows is not marked."""
        position, odds = self.reading.position, self.verse.length_odds
        long = np.where(self.metrical & np.isin(position, _SHOWS_LENGTH), self.long & (odds > -4), odds > 1)
        diphthong = shifted(self.role, 1) == Role.OFFGLIDE
        # A syllable that is closed or else elided never shows its vowel.
        long &= ~(self.vowels.elidable & (self.vowels.after > 0))[self.verse.source]
        first = self._letters(long & ~diphthong, ["{vowel}", "{vowel}ː"])
        second = self._letters(self.role == Role.OFFGLIDE, ["", "{vowel}"])
        return pc.binary_join_element_wise(first, pa.concat_arrays([second[1:], pa.array([""])])[: len(first)], "")

    def _tails(self) -> pa.Array:
        """The consonant that each letter is, if any, and those that follow it."""
        glides = self._letters(self.reading.joined & (self.role != Role.OFFGLIDE), ["", "{glide} "])
        return pc.binary_join_element_wise(glides, self.vowels.codas().take(self.verse.source), "")

    def codas(self) -> pa.Array:
        """For each counted syllable, the consonants up to its word's next."""
        verse, counted = self.verse, self.reading.counted
        lost = self.reading.elided & (verse.meeting != Meeting.PRODELISION)
        starts = np.flatnonzero(counted | lost | self.vowels.first[verse.source])
        return pc.utf8_rtrim(_joined(self._tails(), starts).filter(counted[starts]), " ")

    def phonemes(self) -> pa.Array:
        """For each token that has a vowel."""
        onsets, accents = self.vowels.onsets().take(self.verse.source), pc.if_else(self.accents(), PRIMARY, "")
        nuclei = pc.if_else(self.reading.joined, "", pc.binary_join_element_wise(accents, self.nuclei(), " ", ""))
        return _joined(pc.binary_join_element_wise(onsets, nuclei, self._tails(), ""), run_starts(self.verse.token))


def as_spelt(phonemes: str, rules: Quantities) -> str:
    """A word of the user's list of pronunciations, in letters with every length marked."""
    letters = {
        sound: pattern.replace(" ", "") for pattern, sound in rules.sounds.items() if re.fullmatch(r"[\w ]+", pattern)
    }
    letters |= {rules.glides[vowel]: consonant for consonant, vowel in rules.consonant_forms.items()}
    letters |= {
        letter + mark: letter + sign for letter in rules.vowels for mark, sign in (("", "\u0306"), ("ː", "\u0304"))
    }
    return "".join(letters.get(phoneme, phoneme) for phoneme in unmarked(phonemes).split())


def pronounce(words: Sequence[str], lang: str) -> list[str]:
    """The `pronounce` of a language's `sounds.py`, from its `quantitative.py` and its model."""
    vowels, each = Vowels(words, find_language(lang).rules(NAME)), np.arange(len(words) + 1)
    spoken = iter(Spoken(Verse(vowels, each[:-1], each, each, model_of(lang))).phonemes().to_pylist())
    return [f" {next(spoken)}" if size else "" for size in np.diff(vowels.offsets).tolist()]
