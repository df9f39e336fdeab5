"""What two words may have in common, and how much that says for a borrowing.

Evidence adds up to a log likelihood ratio, of a borrowing against chance. `training/parallels.py` fits the weights.
As in Tesserae, the `target` is the text that may borrow, and the `source` the one that it is compared with.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import Language, list_offsets
from versestore.searching.words import Integers, Mask, WordColumn, WordStream
from versestore.store.results import layers_of

Floats = NDArray[np.floating[Any]]
Evidence = dict[str, Floats | Mask]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
REACH = 7
"""How many words apart, in either text, two shared words of one phrase may be."""
CONTEXT = 40
"""The words on either side of a phrase that make its context."""
_NOUNS = ("NOUN", "PROPN")
_CONTENT = (*_NOUNS, "VERB", "ADJ", "")  # a word with no tag gets the benefit of the doubt
FEWEST_WORDS = 20_000
ONSET_SOUNDS, ENDING_SOUNDS = 4, 5


@cache
def weights() -> dict[str, float]:
    found: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return found


def weigh(evidence: Evidence) -> Floats:
    return np.asarray(sum(np.float32(weights()[name]) * values for name, values in evidence.items()), np.float32)


class Classes(NamedTuple):
    """A class for each word, and each class's inverse frequency (idf): minus the log of its share of all words."""

    ids: Integers
    idfs: Floats

    @classmethod
    def of(cls, ids: Integers) -> Self:
        # Any two short texts have every shared word twice, and that does not make it common.
        shares = np.maximum(np.bincount(ids) - 2, 0) / len(ids) + 2 / max(len(ids), FEWEST_WORDS)
        return cls(ids, -np.log(shares, dtype=np.float32))

    def idf(self, words: Integers | slice) -> Floats:
        return self.idfs[self.ids[words]]


@dataclass(frozen=True)
class Likeness:
    """The ways in which the words of one language can be alike."""

    words: WordStream
    form: Classes
    lemma: Classes
    onset: Classes
    """The first sounds, which a stem keeps through derivation, and a pun too."""
    ending: Classes
    place: Integers
    """How far into its verse a word begins: in syllables, or in morae where they have lengths. Else -1."""
    clause: Integers
    """Equal for words with no punctuation between them."""
    noun: Mask
    content: Mask
    rhymes: Integers
    """Two rows: the earlier and the later word of each rhyme."""

    @classmethod
    def of(cls, words: WordStream, language: Language) -> Self:
        forms = words.column("forms")
        lemmas = _or_else(words.column("lemmas"), forms)
        # Most lemmata are forms too, and get their key once.
        both = pa.concat_arrays([forms.types, lemmas.types])
        keys, key = WordColumn(both, np.arange(len(both), dtype=np.int32)).in_one_spelling(language)
        form, lemma = WordColumn(keys, key[forms.ids]), WordColumn(keys, key[len(forms.types) :][lemmas.ids])
        phonemes = words.column("phonemes")
        plain = phonemes.merged(pc.replace_substring_regex(phonemes.types, "[ˈˌː]", ""))
        # Letters stand in for the sounds of prose.
        letters = form._replace(types=pc.utf8_rtrim(pc.replace_substring_regex(form.types, "(.)", r"\1 "), " "))
        sounds = _or_else(plain, letters)
        onset = sounds.merged(pc.replace_substring_regex(sounds.types, rf"^((?:\S+ ?){{{ONSET_SOUNDS}}}).*", r"\1 "))
        ending = sounds.merged(
            pc.replace_substring_regex(sounds.types, rf"^.* ((?:\S+ ){{{ENDING_SOUNDS - 1}}}\S+)$", r"\1")
        )
        onset = onset.merged(pc.utf8_rtrim(onset.types, " "))
        ends, groups = words.rhymes()
        rhymes = np.array([ends[:-1], ends[1:]])[:, groups[1:] == groups[:-1]]
        classes = Classes.of(form.ids), Classes.of(lemma.ids), Classes.of(onset.ids), Classes.of(ending.ids)
        tags, clause = words.column("upos"), words.marks_before(np.arange(len(words))).astype(np.int32)
        noun, content = (
            tags.having(words.passing(tags.types, f"type IN {tag_names}")) for tag_names in (_NOUNS, _CONTENT)
        )
        return cls(words, *classes, _places(words), clause, noun, content, rhymes)

    def near(self, target: Integers, source: Integers, reach: int = REACH) -> tuple[Integers, Integers, Integers]:
        """The like words within reach of each pair of places: that pair's row, and the two words."""
        mine, theirs = self.around(target, reach), self.around(source, reach)
        alike = np.zeros((len(target), mine.shape[1], mine.shape[1]), bool)
        for ids, _ in (self.form, self.lemma, self.onset, self.ending):
            alike |= ids[mine][:, :, None] == ids[theirs][:, None, :]
        rows, cell = np.divmod(np.flatnonzero(alike), mine.shape[1] ** 2)
        one, two = mine[rows, cell // mine.shape[1]], theirs[rows, cell % mine.shape[1]]
        inside = (one >= 0) & (two >= 0)
        return rows[inside], one[inside], two[inside]

    def around(self, centres: Integers, reach: int) -> Integers:
        """A row of words for each centre, with -1 beyond its poem."""
        poem, near = self.words.poem, centres[:, None] + np.arange(-reach, reach + 1)
        return np.where((near < len(poem)) & (poem.take(near, mode="clip") == poem[centres, None]), near.clip(-1), -1)

    def of_words(self, target: Integers, source: Integers) -> Evidence:
        """For pairs of like words."""
        form, lemma, onset = (ids[target] == ids[source] for ids, _ in (self.form, self.lemma, self.onset))
        lemma |= form
        onset &= ~lemma
        ending = ~(lemma | onset)
        # A tagger may give one form two lemmata, and the commoner must count.
        idf = np.minimum(self.lemma.idf(target), self.lemma.idf(source))
        idf = np.where(form, np.minimum(idf, self.form.idf(target)), idf)
        line, starts = self.words.line, self.words.starts
        in_verse = (self.place[target] >= 0) & (self.place[source] >= 0)
        return {
            "lemma": lemma,
            "onset": onset,
            "ending": ending,
            "idf": np.where(lemma, idf, np.where(onset, self.onset.idf(target), self.ending.idf(target))),
            "noun": self.noun[target] | self.noun[source],
            "content word": self.content[target] | self.content[source],
            "form": form,
            "idf of form": form * (self.form.idf(target) - idf),
            "place": in_verse & (self.place[target] == self.place[source]),
            "line end": in_verse & (starts[line[target] + 1] == target + 1) & (starts[line[source] + 1] == source + 1),
        }

    def of_steps(self, target: Integers, source: Integers, next_target: Integers, next_source: Integers) -> Evidence:
        """For the way from one pair of like words to the next."""
        step, source_step, line = next_target - target, next_source - source, self.words.line
        adjacent = (step == source_step) & (np.abs(step) == 1)
        return {
            "distance": np.log(np.abs(step * source_step), dtype=np.float32),
            "same step": step == source_step,
            "adjacent": adjacent,
            "reversed": step * source_step < 0,
            "place kept": (step == source_step)
            & (self.place[target] == self.place[source])
            & (self.place[target] >= 0),
            "one clause": (self.clause[target] == self.clause[next_target])
            & (self.clause[source] == self.clause[next_source]),
            "one line": (line[target] == line[next_target]) & (line[source] == line[next_source]),
        }

    def in_run(self, target: Integers, source: Integers) -> Mask:
        """Whether two words and the two before them are the same, which makes it likelier that the next will be."""
        form = self.form.ids
        return np.asarray((form[target] == form[source]) & (form[target - 1] == form[source - 1]))

    def of_context(self, target: Integers, source: Integers) -> tuple[Integers, Integers, Evidence]:
        """For the lemmata that the contexts of two places share: the row of those places, and the word at the first."""
        sides = []
        for centres in (target, source):
            near = self.around(centres, CONTEXT)
            rows, words = np.nonzero(near >= 0)[0], near[near >= 0]
            sides.append((rows << 32 | self.lemma.ids[words], words))
        (codes, words), (source_codes, _) = sides
        shared = np.flatnonzero(pc.is_in(codes, pa.array(source_codes)))
        shared = shared[np.unique(codes[shared], return_index=True)[1]]
        idf = self.lemma.idf(words[shared])
        return codes[shared] >> 32, words[shared], {"context": np.ones(len(shared), bool), "idf in context": idf}


def _or_else(column: WordColumn, fallback: WordColumn) -> WordColumn:
    missing = np.asarray(pc.equal(column.types, ""))[column.ids]
    if not missing.any():
        return column
    types = pa.concat_arrays([column.types, fallback.types])
    return WordColumn(types, np.where(missing, fallback.ids + len(column.types), column.ids)).merged(types)


def _places(words: WordStream) -> Integers:
    tokens = words.of_lines("layer_syllables", "syllable_tokens")
    offsets = list_offsets(tokens)
    line = np.repeat(np.arange(len(tokens), dtype=np.int32), np.diff(offsets))
    lengths = np.ones(len(line), np.int32)
    if "quantity" in layers_of(words.store):
        quantity = words.of_lines("layer_quantity", "quantity")
        fits = pc.binary_length(quantity).fill_null(-1).to_numpy() == np.diff(offsets)
        lengths[fits[line]] += np.frombuffer("".join(quantity.filter(fits).to_pylist()).encode(), np.uint8) == ord("1")
    before = np.r_[0, np.cumsum(lengths, dtype=np.int32)].astype(np.int32)
    word = words.at(line, pc.list_flatten(tokens).fill_null(0).to_numpy())
    first = np.flatnonzero((np.diff(word, prepend=-1) != 0) & (word >= 0))
    places = np.full(len(words), -1, np.int16)
    places[word[first]] = before[first] - before[offsets[line[first]]]
    return places
