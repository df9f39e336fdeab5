"""How far the taggers can make sense of a text. Nonsense can be scanned as smoothly as verse, so metre cannot tell."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import find_language, poem_offsets
from versestore_plugins.engines import dictionary
from versestore_plugins.engines.arrays import Flags, Floats, Ints, owners
from versestore_plugins.engines.batch import Words, forms_of
from versestore_plugins.engines.espeak.alphabets import script_of
from versestore_plugins.engines.lexicon import Entries
from versestore_plugins.engines.morphology.vocabulary import is_listed, spellings_of
from versestore_plugins.engines.spelling import respeller
from versestore_plugins.engines.tokens.marks import GAP

_LOST = re.compile(f"{GAP}|\\w•|•\\w")
_DAMAGED_LINE = 0.5
_BENEFIT_OF_DOUBT = 6
"""How many known words every poem starts with."""
_SHORTFALLS = np.array([0.33, 0.2])
"""How far below its language's share of listed words a poem is nonsense, and still sense."""
_COMMON_SHARES = np.array([0.05, 0.14])


def _known(forms: Words, lang: str) -> tuple[Flags, Floats]:
    """Which words are known, and the shares of them in nonsense and in sense."""
    if dictionary.analyser(lang) or lang in dictionary.languages():
        return is_listed(spellings_of(forms.entries), lang), respeller(lang).listed_share - _SHORTFALLS
    common = find_language(lang).common_words
    return np.array([not common or key in common for key in forms.entries.keys().texts()], bool), _COMMON_SHARES


def _letter_counts(forms: Entries) -> Ints:
    return np.asarray(pc.utf8_length(pc.replace_substring_regex(forms.words, r"\PL+", "")))


def _is_damaged(forms: Entries, script: str) -> Flags:
    """Which words have a gap, or are in another alphabet."""
    return np.array([bool(_LOST.search(form)) or script_of(form) not in (script, "") for form in forms.texts()], bool)


def tempered(confidence: Floats, lines: pa.Table, lang: str) -> Floats:
    """Each line's confidence, lowered for a gap or a foreign letter. It is 0 only in a poem of nonsense."""
    forms, script = forms_of(lines), find_language(lang).script
    known, shares = _known(forms, lang)
    letters, damaged = forms.entries.each(_letter_counts), forms.entries.each(_is_damaged, script)
    line, poem = owners(forms.offsets), owners(poem_offsets(lines))
    # Short words are known by chance, and letters that stand alone always.
    weight = np.minimum(letters, 4) / 4
    token_poem, poems = poem[line], poem.max(initial=-1) + 1
    total, good, lone, words = (
        np.bincount(token_poem, values[forms.ids], poems)
        for values in (weight, weight * known, letters == 1, letters > 0)
    )
    sense = np.interp((good + _BENEFIT_OF_DOUBT * shares[1] ** 0.5) / (total + _BENEFIT_OF_DOUBT), shares, (0, 1))
    sense = (sense * (lone < 0.6 * words + _BENEFIT_OF_DOUBT))[poem]
    whole = np.bincount(line, damaged[forms.ids], len(lines)) == 0
    return np.asarray(np.maximum(confidence * sense * np.where(whole, 1, _DAMAGED_LINE), 0.01).round(2) * (sense > 0))
