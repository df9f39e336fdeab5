"""A language's learnt weights, and the evidence that they find in each syllable."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from versestore.plugin import Language
from versestore_plugins.engines.accentual import cues
from versestore_plugins.engines.accentual.free_stress import Stresses
from versestore_plugins.engines.accentual.prosody import Prosody
from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Flags, Floats, Ints
from versestore_plugins.engines.espeak.voices import weak_word_test
from versestore_plugins.engines.hashing import Cue, Tables, load, score

FIXED_ODDS = 6.0
"""The tendency of a syllable whose stress the user gave."""


@dataclass(frozen=True)
class Evidence:
    """Log odds for the syllables of a batch."""

    tendency: Floats
    """That the syllable is stressed, before the metre is known."""
    lean: Floats
    """That it takes a beat."""
    optional: Ints
    """The syllables that a licence may drop or split, in order. The rest has one item for each of them."""
    odds: Floats
    change: Ints
    added_lean: Floats
    slurs: Flags
    at_line_end: Flags


@dataclass(frozen=True)
class AccentualModel:
    """Hashed linear models, named after their cues: `word`, `beat`, `licence`, and perhaps `phrase`."""

    prosody: Prosody
    weights: Tables
    lang: str

    @classmethod
    def load(cls, language: Language) -> "AccentualModel":
        """The language's rules and weights. Until it has been trained, stress is as the dictionary has it."""
        path = language.model("accentual")
        return cls(language.rules("accentual"), load(path) if path else {}, language.name)

    def _sum(self, name: str, found: Iterable[Cue]) -> Floats:
        return score(self.weights.get(name, np.zeros(2, np.float32)), found)

    def tendency(self, verse: Verse) -> Floats:
        if "word" in self.weights:
            tendency = self._sum("word", cues.word_cues(verse))
        else:
            weak = verse.entries.passing(weak_word_test(self.lang, self.prosody.weak_words))[verse.spellings.ids]
            single = np.where(verse.nuclei.match("ə", np.arange(len(weak))), -3.0, np.where(weak, -1.0, 2.0))
            tendency = np.where(verse.size == 1, single, np.array([-2.5, 3.5, 0.0])[verse.table.stress])
        if "phrase" in self.weights:
            tendency = self._sum("phrase", cues.phrase_cues(verse, tendency))
        if self.prosody.heavy_compounds:
            heads = np.flatnonzero(verse.starts_word & (verse.size > 2) & (verse.table.stress == 1))
            tendency[heads] = np.maximum(tendency[heads], 3)
            tendency[heads + 1] = np.minimum(tendency[heads + 1], -1)
        return np.where(verse.fixed, np.where(verse.table.stress == 1, FIXED_ODDS, -FIXED_ODDS), tendency)

    def evidence(self, verse: Verse, tendency: Floats) -> Evidence:
        free = self.prosody.free_stress
        lean = Stresses(verse, tendency, free).lean() if free else first_lean(verse, tendency)
        lean = lean + self._sum("beat", cues.beat_cues(verse, tendency)) * ~verse.fixed
        licences = self.prosody.all_licences
        optional, number = verse.licensed(licences)
        odds, *facts = (
            np.array([getattr(licence, name) for licence in licences])[number]
            for name in ("odds", "change", "added_lean", "slurs", "at_line_end")
        )
        odds += self._sum("licence", cues.licence_cues(verse, optional, number))
        return Evidence(tendency, lean, optional, odds, *facts)


def first_lean(verse: Verse, tendency: Floats) -> Floats:
    """The lean before context corrects it. The syllables of one word repeat each other's evidence, so it is damped."""
    return np.where(verse.size == 1, np.clip(tendency, -3, 3), np.clip(tendency * 0.75, -2.5, 2.5))
