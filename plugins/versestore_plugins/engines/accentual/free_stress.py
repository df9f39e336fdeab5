"""Verse in a language whose words have one stress each, which may fall anywhere and which spelling does not show.

The other syllables are all alike: any may stand on a beat, and none is stressed by it. A line's last beat is stressed.
"""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.accentual.prosody import FreeStress
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Flags, Floats, Ints, first_best, shifted, sigmoid
from versestore_plugins.engines.batch import Words
from versestore_plugins.engines.espeak.word_stress import WordStress
from versestore_plugins.engines.syllable_table import SyllableTable

# The log odds that each kind of syllable takes a beat.
_LAST_STRESS, _STRESS, _LIGHT_STRESS, _UNSTRESSED = 4.5, 3.2, 1.2, -1.2
_MONOSYLLABLE = (-0.5, 1.8)
_PULL, _LAST_PULL = 9.0, 4.0
"""What a beat adds to a syllable's claim to its word's stress, and what the line's last beat adds to that."""
_DICTIONARY = 2.0
"""What the dictionary's choice counts for, beside the learnt tendency."""
_CERTAIN = 8.0


class Stresses:
    """Where a batch's words may be stressed."""

    def __init__(self, verse: Verse, tendency: Floats, rules: FreeStress) -> None:
        self.verse, self.tendency, self.rules = verse, tendency, rules
        odds, token = np.exp(tendency / 2 + _DICTIONARY * (verse.table.stress == 1)), verse.table.token
        self.chance: Floats = np.where(verse.hyphenated, sigmoid(tendency), odds / np.bincount(token, odds)[token])
        """That the syllable has its word's stress, before the metre is known."""
        shown = verse.fixed | verse.spellings.match(rules.shown, np.arange(len(token)))
        self.chance[shown] = verse.table.stress[shown] == 1
        self.is_clitic, self.is_light = self._among(rules.clitics), self._among(rules.light)
        self.word: Ints = np.cumsum(verse.starts_word) - 1

    def _among(self, words: frozenset[str]) -> Flags:
        listed = pc.is_in(self.verse.spellings.distinct, pa.array(words, pa.string()))
        return np.asarray(np.asarray(listed)[self.verse.spellings.ids] & ~self.verse.fixed)

    @cached_property
    def _may_draw(self) -> Flags:
        """The clitics that may draw the stress from the next word."""
        verse, drawing = self.verse, self.rules.drawing
        hosts = self._among(frozenset().union(*drawing.values()))
        at = np.flatnonzero((self.is_clitic | verse.fixed) & verse.after(hosts) & (verse.pause_after == 0))
        clitics, words = (verse.spellings.distinct.take(verse.spellings.ids[at + n]).to_pylist() for n in (0, 1))
        found = np.zeros(len(hosts), bool)
        found[at] = [word in drawing.get(clitic, ()) for clitic, word in zip(clitics, words, strict=True)]
        return found

    def lean(self) -> Floats:
        """The log odds that each syllable takes a beat."""
        verse, chance, not_enclitic = self.verse, self.chance, ~self._among(self.rules.enclitics)
        last_word = np.full(len(verse.offsets), -1)
        last_word[verse.line[not_enclitic]] = self.word[not_enclitic]
        past_last = self.word - last_word[verse.line]
        may_lose = np.isin(self.word, self.word[self._may_draw] + 1)
        is_last = (past_last == 0) & ~may_lose

        high = np.where(is_last, _LAST_STRESS, np.where(self.is_light | may_lose, _LIGHT_STRESS, _STRESS))
        longer = np.log(chance * np.exp(high) + (1 - chance) * np.exp(_UNSTRESSED))
        # A beat two syllables from the stress comes with a beat on the stress, and is no further evidence.
        aside = verse.place - verse.place[first_best(chance, self.word)][self.word]
        longer[(aside != 0) & (aside % 2 == 0) & (chance < 0.2) & ~verse.hyphenated] = _UNSTRESSED
        longer = np.where(is_last & (aside > 1), np.minimum(longer, np.log(chance + 1e-6)), longer)
        longer[is_last & (aside > 1) & (chance < 0.2)] += _UNSTRESSED

        single = np.where(self.is_clitic, _UNSTRESSED, np.clip(self.tendency, *_MONOSYLLABLE))
        single[may_lose], single[self._may_draw], single[past_last > 0] = 0, 0, -_LAST_STRESS
        single[is_last] = _STRESS
        lean = np.where(verse.size == 1, single, longer)
        return np.where(verse.fixed & (self.tendency > 0), self.tendency, lean)

    def settled(self, source: Ints, beats: Flags, odds: Floats) -> Floats:
        """The log odds that each metrical syllable is stressed, given the beats and the `odds` of monosyllables."""
        verse, line, is_light = self.verse, self.verse.line[source], self.is_light[source]
        last_beat = np.full(len(verse.offsets), -1)
        last_beat[line[beats]] = np.flatnonzero(beats)
        is_last = last_beat[line] == np.arange(len(source))
        claim = np.log(self.chance[source] + 1e-9) + _PULL * (beats & (is_last | ~is_light)) + _LAST_PULL * is_last
        best, word = first_best(claim, self.word[source]), self.word[source]
        rivals = np.exp(claim - claim[best][np.searchsorted(word[best], word)])
        rivals[best] = 0
        # The doubt about a word stands on its chosen syllable.
        longer = np.full(len(source), -_CERTAIN)
        longer[best] = np.clip(-np.log(np.bincount(word, rivals)[word[best]] + 1e-9), 0.01, _CERTAIN)
        longer[(verse.hyphenated & (verse.table.stress == 1))[source] & beats] = _CERTAIN
        longer[is_light & ~beats] = -_CERTAIN

        in_last = np.isin(word, word[is_last])
        draws = self._may_draw[source] & (verse.fixed[source] | beats & ~shifted(beats | in_last, 1))
        odds = np.where(verse.size[source] > 1, longer, odds)
        odds[self.is_clitic[source] | np.isin(word, word[draws] + 1)] = -_CERTAIN
        odds[self.is_clitic[source] & is_last | draws] = _CERTAIN
        return np.where(verse.fixed[source], self.tendency[source], odds)


def restressed(table: SyllableTable, forms: Words, stressed: Ints, rules: WordStress) -> pa.Array:
    """The `phonemes` column, with the sounds that words have when these are the stressed syllables."""
    is_alone = np.bincount(table.token[stressed])[table.token[stressed]] == 1
    moved = stressed[is_alone & (table.stress[stressed] != 1)]
    words, tokens = table.words, table.token[moved]
    sounds = list(map(rules.restressed, forms.entries[forms.ids[tokens]].keys().texts(), table.place[moved].tolist()))
    ids, respoken = words.ids.copy(), np.flatnonzero(list(map(bool, sounds)))
    ids[tokens[respoken]] = len(words.distinct) + respoken
    added = pc.utf8_trim(pa.array(sounds, pa.string()), " ")
    return Words.from_ids(pa.concat_arrays([words.distinct, added]), ids, words.offsets).column()
