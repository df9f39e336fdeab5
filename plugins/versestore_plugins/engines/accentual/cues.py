"""The features of the linear models. Changing one calls for training the models again."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from versestore_plugins.engines.accentual.verse import Verse
from versestore_plugins.engines.arrays import Floats, Ints
from versestore_plugins.engines.hashing import Cue

_GRADES = np.array([-3.5, -2.2, -1.2, -0.4, 0.4, 1.2, 2.2, 3.5])


def word_cues(verse: Verse) -> Iterator[Cue]:
    """What a word alone says about the stress of each of its syllables."""
    place, size = np.minimum(verse.place, 7), np.minimum(verse.size, 8)
    to_end = np.minimum(verse.size - verse.place, 8)
    position = (place + 8 * size).astype(np.uint32)
    mark = verse.table.stress.astype(np.uint32) + 1
    marks = mark + 4 * verse.before(mark) * ~verse.starts_word + 16 * verse.after(mark) * ~verse.ends_word
    from_start = (place + 8 * (size == 1) + 32 * mark).astype(np.uint32)
    from_end = (to_end + 16 * (size == 1) + 32 * mark).astype(np.uint32)
    nucleus = verse.nuclei.keys
    yield position, marks
    yield position, verse.capital
    yield position, verse.word
    yield nucleus, marks
    yield nucleus, verse.codas.keys, from_end
    yield nucleus, verse.after(nucleus) * ~verse.ends_word, from_start
    for letters in (2, 3, 4, 6):
        yield verse.prefix(letters), from_start
    yield verse.prefix(3), position, mark
    for letters in (3, 5):
        yield verse.suffix(letters), from_end


def _grades(verse: Verse, tendency: Floats) -> NDArray[np.uint32]:
    """A class for each syllable, never 0: its tendency to stress, and where it stands in its word."""
    grade = np.searchsorted(_GRADES, tendency) + 1
    return np.asarray(grade + 10 * (verse.starts_word + 2 * verse.ends_word), np.uint32)


def beat_cues(verse: Verse, tendency: Floats) -> Iterator[Cue]:
    """What a syllable's neighbours add to its claim on a beat."""
    grade = _grades(verse, tendency)
    word = np.where(verse.size == 1, verse.word, grade)
    before = np.where(verse.pause_before > 1, 99, verse.before(grade))
    after = np.where(verse.pause_after > 1, 99, verse.after(grade))
    yield grade, np.minimum(verse.place, 5), np.minimum(verse.size, 6)
    yield (word,)
    yield grade, before
    yield grade, after
    yield word, before
    yield word, after
    yield grade, verse.before(word)
    yield grade, verse.after(word)


def phrase_cues(verse: Verse, tendency: Floats) -> Iterator[Cue]:
    """What decides stress in a language where the phrase does, whatever the metre."""
    single = verse.size == 1
    kind = np.where(single, 1 + (tendency > 0), 3 + verse.starts_word).astype(np.uint32)
    word = np.where(single, verse.word, kind)
    opens = (verse.pause_before > 0) + 2 * (verse.pause_above > 0) + 4 * verse.starts_line
    closes = verse.pause_after > 0
    previous = verse.before(word)
    next_kind = verse.after(kind + 8 * closes + 16 * verse.leaning + 32 * verse.hyphenated)
    grade = _grades(verse, tendency)
    yield word, verse.capital, verse.leaning
    yield grade, verse.before(grade), opens
    yield kind, previous, opens
    yield kind, verse.pause_before, verse.pause_above, closes, next_kind, verse.after(verse.after(kind))
    yield kind, opens, closes, next_kind, verse.leaning
    yield kind, opens, verse.after(word)
    yield kind, opens, verse.before(kind), verse.before(opens)
    yield word, opens, closes, next_kind
    yield word, verse.before(verse.word)
    yield word, verse.before(verse.suffix(2))
    yield word, verse.before(verse.suffix(1)), verse.after(verse.suffix(1)), closes
    yield word, verse.before(verse.before(word)), verse.before(kind)
    # The parts of a hyphenated word are words.
    part = (verse.table.stress + 4 * verse.starts_word + 1) * verse.hyphenated
    yield part, np.where(verse.starts_word, verse.prefix(4), verse.suffix(3)) * verse.hyphenated
    yield part, verse.suffix(3) * verse.hyphenated, verse.size, opens, verse.place
    # Whether a word such as "se" or "kol" is a preposition shows in the next word, and decides the stress of both.
    for sign in (verse.word, verse.prefix(1), verse.prefix(3), verse.suffix(3), verse.suffix(2) + verse.prefix(1)):
        yield word, verse.after(sign), closes
        yield previous, sign, kind


def licence_cues(verse: Verse, syllables: Ints, licence: Ints) -> Iterator[Cue]:
    """What says whether a licence is used on each of these syllables."""
    yield (licence,)
    yield licence, verse.word[syllables], verse.place[syllables]
    yield licence, verse.prefix(5)[syllables], verse.place[syllables]
    yield licence, verse.nuclei.keys[syllables], verse.codas.keys[syllables]
    yield licence, verse.before(verse.codas.keys)[syllables], verse.after(verse.nuclei.keys)[syllables]
    yield licence, verse.suffix(3)[syllables], (verse.size - verse.place)[syllables]
    yield licence, verse.before(verse.table.stress)[syllables], verse.after(verse.table.stress)[syllables]
