"""Finds the places worth a closer look: where two selections share a rare word, pair of words, phrase or rhyme."""

from typing import NamedTuple

import numpy as np

from versestore.searching.likeness import REACH, Floats, Likeness
from versestore.searching.shingles import ngram_hashes, places_in
from versestore.searching.words import Integers, Mask, distinct, runs

SEEDS_A_WORD, MOST_SEEDS, FEWEST_SEEDS = 12, 100_000, 20_000
"""For each kind of seed."""
PHRASE_WORDS = 3
# A pair that chance alone would put so often into the other selection is no lead.
MOST_CHANCE_PAIRS = 20
MOST_MEETINGS = 200
RHYME_PARTNERS = 20
"""About how many rhymes a word is taken to have beside those that the store shows."""


class Seeds(NamedTuple):
    own: Integers
    other: Integers
    habitual: Floats
    """For each step and each word of the block: the log of how much oftener than by chance the store has its lemma
    near that of the word so many steps on. A stock phrase is no rarer for being made of rare words."""
    rhyme_rarity: Floats
    """For each of the store's rhymes: minus the log of the chance that the first word finds that partner."""


def find_seeds(text: Likeness, block: Integers, others: Mask) -> Seeds:
    """`block` lists some words of one selection in order, and `others` marks those of the other."""
    budget = int(np.clip(SEEDS_A_WORD * len(block), FEWEST_SEEDS, MOST_SEEDS))
    lemma, poem = text.lemma.ids, text.words.poem
    known = np.zeros(len(text.lemma.rarities), bool)
    known[lemma[block]] = True
    shared = np.flatnonzero(known[lemma] & others)
    single = _meetings(lemma[block], block, lemma[shared], shared, text.lemma.rarity(block), budget)
    own, other = (starts[starts + PHRASE_WORDS <= len(poem)] for starts in (block, shared))
    hashes = [ngram_hashes(text.form.ids, starts, PHRASE_WORDS) for starts in (own, other)]
    phrases = _meetings(hashes[0], own, hashes[1], other, None, budget)
    pairs, habitual = _pairs(text, block, known[lemma], others, budget)
    rhymes, rhyme_rarity = _rhymes(text, block, others, budget)
    own, other = np.hstack([single, phrases, pairs, rhymes])
    own, other = np.divmod(distinct(own.astype(np.int64) << 32 | other), 1 << 32)
    return Seeds(own, other, habitual, rhyme_rarity)


def _unordered(one: Integers, other: Integers) -> Integers:
    codes: Integers = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other)
    return codes


def _pairs(text: Likeness, block: Integers, known: Mask, others: Mask, budget: int) -> tuple[Integers, Floats]:
    lemma, size = text.lemma.ids, len(known)
    seconds = np.minimum(block + np.arange(1, REACH + 1)[:, None], size - 1)
    codes = _unordered(lemma[block], lemma[seconds])
    rarity = text.lemma.rarity(block) + text.lemma.rarity(seconds)
    kinds, pair = np.unique(codes, return_inverse=True)
    rare = np.zeros(len(kinds), bool)
    rare[pair] = rarity > np.log(2 * REACH * max(others.sum(), 1) / MOST_CHANCE_PAIRS)
    counts, found = np.zeros(len(kinds)), []
    for step in range(1, REACH + 1):
        starts = np.flatnonzero(known[:-step] & known[step:])
        own = places_in(_unordered(lemma[starts], lemma[starts + step]), kinds)
        counts += np.bincount(own + 1, minlength=len(kinds) + 1)[1:]
        kept = np.flatnonzero(np.r_[rare, False][own] & others[starts])
        found.append(np.array([own[kept], starts[kept]], np.int32))
    # The two occurrences that are being compared say nothing about a habit.
    habitual = np.log((np.maximum(counts[pair] - 2, 0) + 1) / (2 * REACH * size * np.exp(-rarity) + 1)).clip(0)
    promise = rarity - habitual - np.log(np.arange(1, REACH + 1))[:, None]
    other_pair, other = np.hstack(found)
    met = _meetings(pair.ravel(), np.tile(block, REACH), other_pair, other, promise.ravel(), budget)
    return met, habitual.astype(np.float32)


def _rhymes(text: Likeness, block: Integers, others: Mask, budget: int) -> tuple[Integers, Floats]:
    lemmas = text.lemma.ids[text.rhymes]
    codes = _unordered(*lemmas)
    _, pair, counts = np.unique(codes, return_inverse=True, return_counts=True)
    rhymed = np.bincount(lemmas.ravel())[lemmas[0]]
    rarity = np.log((rhymed + RHYME_PARTNERS) / np.maximum(counts[pair] - 1.5, 0.5)).astype(np.float32)
    own, other = np.flatnonzero(np.isin(text.rhymes[0], block)), np.flatnonzero(others[text.rhymes[0]])
    rows = _meetings(codes[own], own, codes[other], other, None, budget // 4)
    mine, theirs = text.rhymes[:, rows[0]], text.rhymes[:, rows[1]]
    theirs = np.where(lemmas[0, rows[0]] == lemmas[0, rows[1]], theirs, theirs[::-1])
    return np.array([mine.ravel(), theirs.ravel()]), rarity


def _meetings(
    codes: Integers, own: Integers, other_codes: Integers, other: Integers, promise: Floats | None, budget: int
) -> Integers:
    """Two rows, of the places that have one code. The most promising come first, by default those that meet fewest."""
    kinds, code = np.unique(codes, return_inverse=True)
    other_code = places_in(other_codes, kinds)
    counts = np.bincount(other_code + 1, minlength=len(kinds) + 1)[1:]
    order = np.argsort(counts[code] if promise is None else -promise, kind="stable")
    sizes = counts * (counts <= MOST_MEETINGS)  # what stands everywhere is no lead
    chosen = order[np.cumsum(sizes[code[order]]) <= budget]
    wanted = np.zeros(len(kinds) + 1, bool)
    wanted[code[chosen]] = True
    rows = np.flatnonzero(wanted[other_code])
    rows = rows[np.argsort(other_code[rows], kind="stable")]
    firsts, sizes = np.searchsorted(other_code[rows], code[chosen]), sizes[code[chosen]]
    return np.array([np.repeat(own[chosen], sizes), other[rows[runs(firsts, sizes)]]], np.int64)
