"""Finds the places worth a closer look: where two selections share a rare word, pair of words, phrase or rhyme."""

from typing import NamedTuple

import numpy as np

from versestore.searching.likeness import REACH, Floats, Likeness
from versestore.searching.words import Integers, Mask, distinct, ngram_hashes, places_in, runs

SEEDS_A_WORD, MOST_SEEDS, FEWEST_SEEDS = 12, 100_000, 20_000
"""For each kind of seed."""
PHRASE_WORDS = 3
# A pair that chance alone would put so often into the other selection is no lead.
MOST_CHANCE_PAIRS = 20
MOST_MEETINGS = 200
RHYME_PARTNERS = 20
"""About how many rhymes a word is taken to have beside those that the store shows."""


class Seeds(NamedTuple):
    target: Integers
    source: Integers
    habitual: Floats
    """For each step and each word of the block: the log of how much oftener than by chance the store has its lemma
    near that of the word so many steps on. A stock phrase is no rarer for being made of rare words."""
    rhyme_idf: Floats
    """For each of the store's rhymes: minus the log of the chance that the first word finds that partner."""


def find_seeds(text: Likeness, block: Integers, sources: Mask) -> Seeds:
    """`block` lists some words of the target in order, and `sources` marks the words that they are compared with."""
    budget = int(np.clip(SEEDS_A_WORD * len(block), FEWEST_SEEDS, MOST_SEEDS))
    lemma, poem = text.lemma.ids, text.words.poem
    known = np.zeros(len(text.lemma.idfs), bool)
    known[lemma[block]] = True
    shared = np.flatnonzero(known[lemma] & sources)
    single = _meetings(lemma[block], block, lemma[shared], shared, text.lemma.idf(block), budget)
    target, source = (starts[starts + PHRASE_WORDS <= len(poem)] for starts in (block, shared))
    hashes = [ngram_hashes(text.form.ids, starts, PHRASE_WORDS) for starts in (target, source)]
    phrases = _meetings(hashes[0], target, hashes[1], source, None, budget)
    pairs, habitual = _pairs(text, block, known[lemma], sources, budget)
    rhymes, rhyme_idf = _rhymes(text, block, sources, budget)
    target, source = np.hstack([single, phrases, pairs, rhymes])
    target, source = np.divmod(distinct(target.astype(np.int64) << 32 | source), 1 << 32)
    return Seeds(target, source, habitual, rhyme_idf)


def _unordered(one: Integers, other: Integers) -> Integers:
    codes: Integers = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    return codes


def _pairs(text: Likeness, block: Integers, known: Mask, sources: Mask, budget: int) -> tuple[Integers, Floats]:
    lemma, size = text.lemma.ids, len(known)
    seconds = np.minimum(block + np.arange(1, REACH + 1)[:, None], size - 1)
    codes = _unordered(lemma[block], lemma[seconds])
    idf = text.lemma.idf(block) + text.lemma.idf(seconds)
    kinds, pair = np.unique(codes, return_inverse=True)
    rare = np.zeros(len(kinds), bool)
    rare[pair] = idf > np.log(2 * REACH * max(sources.sum(), 1) / MOST_CHANCE_PAIRS)
    counts, found = np.zeros(len(kinds)), []
    for step in range(1, REACH + 1):
        starts = np.flatnonzero(known[:-step] & known[step:])
        pair_no = places_in(_unordered(lemma[starts], lemma[starts + step]), kinds)
        counts += np.bincount(pair_no + 1, minlength=len(kinds) + 1)[1:]
        kept = np.flatnonzero(np.r_[rare, False][pair_no] & sources[starts])
        found.append(np.array([pair_no[kept], starts[kept]], np.int32))
    # The two occurrences that are being compared say nothing about a habit.
    habitual = np.log((np.maximum(counts[pair] - 2, 0) + 1) / (2 * REACH * size * np.exp(-idf) + 1)).clip(0)
    promise = idf - habitual - np.log(np.arange(1, REACH + 1))[:, None]
    source_pair, source = np.hstack(found)
    met = _meetings(pair.ravel(), np.tile(block, REACH), source_pair, source, promise.ravel(), budget)
    return met, habitual.astype(np.float32)


def _rhymes(text: Likeness, block: Integers, sources: Mask, budget: int) -> tuple[Integers, Floats]:
    lemmas = text.lemma.ids[text.rhymes]
    codes = _unordered(*lemmas)
    _, pair, counts = np.unique(codes, return_inverse=True, return_counts=True)
    rhymed = np.bincount(lemmas.ravel())[lemmas[0]]
    idf = np.log((rhymed + RHYME_PARTNERS) / np.maximum(counts[pair] - 1.5, 0.5)).astype(np.float32)
    target, source = np.flatnonzero(np.isin(text.rhymes[0], block)), np.flatnonzero(sources[text.rhymes[0]])
    rows = _meetings(codes[target], target, codes[source], source, None, budget // 4)
    mine, theirs = text.rhymes[:, rows[0]], text.rhymes[:, rows[1]]
    theirs = np.where(lemmas[0, rows[0]] == lemmas[0, rows[1]], theirs, theirs[::-1])
    return np.array([mine.ravel(), theirs.ravel()]), idf


def _meetings(
    codes: Integers, target: Integers, source_codes: Integers, source: Integers, promise: Floats | None, budget: int
) -> Integers:
    """Two rows, of the places that have one code. The most promising come first, by default those that meet fewest."""
    kinds, code = np.unique(codes, return_inverse=True)
    source_code = places_in(source_codes, kinds)
    counts = np.bincount(source_code + 1, minlength=len(kinds) + 1)[1:]
    order = np.argsort(counts[code] if promise is None else -promise, kind="stable")
    sizes = counts * (counts <= MOST_MEETINGS)  # what stands everywhere is no lead
    chosen = order[np.cumsum(sizes[code[order]]) <= budget]
    wanted = np.zeros(len(kinds) + 1, bool)
    wanted[code[chosen]] = True
    rows = np.flatnonzero(wanted[source_code])
    rows = rows[np.argsort(source_code[rows], kind="stable")]
    firsts, sizes = np.searchsorted(source_code[rows], code[chosen]), sizes[code[chosen]]
    return np.array([np.repeat(target[chosen], sizes), source[rows[runs(firsts, sizes)]]], np.int64)
