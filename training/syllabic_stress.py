"""Rebuild the model that corrects espeak's word stress, for a language whose verse counts syllables.

Some lines of each word are scanned with the stress on each of its last syllables in turn. The right place gives the
line its length and a usual rhythm. No annotation is read. The language must pronounce by `StressFirst`.
Run this and `syllabic.py` by turns, twice.
"""

from itertools import compress

import numpy as np
import pyarrow as pa
from bare_text import parser, pronounced, read_lines, save
from scipy import optimize, sparse
from syllabic import regular_verse

from versestore.plugin import WordTypes, find_language, word_key
from versestore_plugins.engines.arrays import offsets_of, owners, ranges
from versestore_plugins.engines.espeak import word_stress
from versestore_plugins.engines.espeak.rules import pronunciation
from versestore_plugins.engines.hashing import load, pack
from versestore_plugins.engines.syllabic.metres import LONGEST_SIMPLE
from versestore_plugins.engines.syllabic.readings import Choices
from versestore_plugins.engines.syllabic.scansion import Spans
from versestore_plugins.engines.syllabic.vowels import Vowels

LINES_A_WORD = 24
LAST_SYLLABLES = 4
FAULTY_LINE, GOOD_LINE = 0.05, 0.7
"""The least and the most that a line can score. Among good rhythms, the commoner says nothing of a word's stress."""
PENALTY = 1.0
TIE = 1.0
"""What espeak's choice adds to the evidence, so that a word keeps it where the verse says nothing."""
BATCH = 50_000


def read(lines: pa.Table, token: np.ndarray, length: np.ndarray, lang: str) -> np.ndarray:
    """How well each line can be read with its length, where its token is stressed, and if that is a proparoxytone."""
    language = find_language(lang)
    rules, model = language.rules("syllabic"), language.model("syllabic")
    vowels = Vowels(lines, rules.phonology, lang)
    learnt = load(model)["weights"][vowels.features()].sum(0) if model else 0
    choices = Choices(vowels, rules.odds(vowels) + learnt, rules.metres, beam=9)
    spans = Spans(choices, vowels.offsets[choices.lines], choices.last_anchor[choices.lines])
    found = np.full(len(lines), FAULTY_LINE)
    found[choices.lines] += spans.likelihood[np.arange(len(choices.lines)), length[choices.lines]]
    word, position = (
        np.minimum(np.searchsorted(vowels.tokens, token), len(vowels.tokens) - 1),
        np.cumsum(~choices.plain),
    )
    stress = position[vowels.anchors[word]]
    place = np.where(vowels.ends_line[word], 0, stress - position[vowels.offsets[vowels.word_line[word]]] + 1)
    tail = position[vowels.word_offsets[word + 1] - 1] - stress
    return np.array([np.minimum(found, GOOD_LINE), np.minimum(place, LONGEST_SIMPLE), tail > 1])


def placing(length: np.ndarray, place: np.ndarray, tail: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """How often a proparoxytone, or another word, has its stress at that place. Few of the first end a line."""
    counts = np.full((LONGEST_SIMPLE + 1, 2, LONGEST_SIMPLE + 1), 0.5)
    np.add.at(counts, (length, tail, place), weight)
    return (counts / counts.sum(2, keepdims=True))[length, tail, place]


def evidence(lines: pa.Table, lang: str) -> tuple[word_stress.Candidates, np.ndarray]:
    """The syllables of the words, and the log likelihood of each word's lines if that syllable is the stressed one."""
    steps, plain = pronunciation(lang).pronounce, word_stress.WordStress()
    lines, length = regular_verse(lines, lang)
    forms, sounds = WordTypes(lines["forms"]), WordTypes(lines["phonemes"])
    keys, numbers = np.unique([word_key(form) for form in forms.types], return_inverse=True)
    is_open = np.array([key.isalpha() and not steps.written.search(key) for key in keys])
    words, token_word = keys[is_open].tolist(), np.where(is_open, np.cumsum(is_open) - 1, -1)[numbers][forms.ids]
    spoken = word_stress.with_a_stress(steps.start(words))
    found = word_stress.candidates(spoken)
    tried = np.flatnonzero((found.size > 1) & (found.size - found.place <= LAST_SYLLABLES))
    moved = [
        word_stress.move_stress(words[word], spoken[word], place, plain)
        for word, place in zip(found.word[tried].tolist(), found.place[tried].tolist(), strict=True)
    ]
    possible = np.array([not steps.impossible.search(text) for text in moved]) | found.is_primary[tried]
    tried, moved = tried[possible], list(compress(moved, possible))
    spellings = [words[word] for word in found.word[tried]]
    phonemes = pa.array([*sounds.types, *(text.strip() for text in steps.finish(spellings, moved))], pa.string())

    shuffled = np.random.default_rng(0).permutation(len(token_word))
    order = shuffled[np.argsort(token_word[shuffled], kind="stable")]
    first = np.searchsorted(token_word[order], np.arange(len(words) + 1))
    sizes = np.minimum(np.diff(first), LINES_A_WORD)[found.word[tried]]
    token, trial = order[ranges(first[found.word[tried]], sizes)], owners(offsets_of(sizes))
    line = owners(forms.offsets)[token]
    results = np.zeros((3, len(token)))
    for start in range(0, len(token), BATCH):
        part = slice(start, start + BATCH)
        starts, counts = forms.offsets[line[part]], np.diff(forms.offsets)[line[part]]
        ids, offsets = sounds.ids[ranges(starts, counts)], offsets_of(counts)
        target = offsets[:-1] + token[part] - starts
        ids[target] = len(sounds.types) + trial[part]
        column = pa.ListArray.from_arrays(offsets.astype(np.int32), phonemes.take(ids))
        batch = pa.table({"forms": lines["forms"].take(line[part]), "phonemes": column})
        results[:, part] = read(batch, target, length[line[part]], lang)
    fits, (place, tail) = results[0], results[1:].astype(int)
    # Words have favourite places for other reasons too, so their placing counts for half.
    scores = np.log(fits * placing(length[line], place, tail, fits * found.is_primary[tried][trial]) ** 0.5)
    total = np.where(found.size > 1, -200.0, 0.0)
    total[tried] = np.bincount(trial, scores, len(tried))
    print(f"{len(words)} words, {len(token)} trial lines")
    return found, total + TIE * found.is_primary


def fit(found: word_stress.Candidates, evidence: np.ndarray) -> np.ndarray:
    kinds, size = found.features.shape
    used, columns = np.unique(found.features.T.ravel(), return_inverse=True)
    # In these units common and rare features converge alike.
    unit = (np.bincount(columns) / 20 + 1) ** -0.5
    matrix = sparse.csr_array((unit[columns], columns, np.arange(size + 1) * kinds))
    word = np.cumsum(found.place == 0) - 1
    fits = np.exp(evidence - np.maximum.reduceat(evidence, np.flatnonzero(found.place == 0))[word])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(np.clip(matrix @ weights + word_stress.TRUST_IN_ESPEAK * found.is_primary, -60, 60))
        before, after = np.bincount(word, odds), np.bincount(word, odds * fits)
        slope = odds / before[word] - odds * fits / after[word]
        pull = PENALTY * unit**2 * weights
        return pull @ weights - np.log(after / before).sum(), matrix.T @ slope + 2 * pull

    weights = np.zeros(word_stress.TABLE_SIZE)
    weights[used] = (
        unit * optimize.minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    )
    return weights


if __name__ == "__main__":
    options = parser(__doc__).parse_args()
    verse = pronounced(read_lines(options.lang, options.store, options.exclude), options.lang)
    save(options, "syllabic_stress", pack(weights=fit(*evidence(verse, options.lang))))
