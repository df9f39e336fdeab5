"""Links like words into chains, as a local alignment does, but with the words in any order in the other text."""

from collections.abc import Iterator
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from versestore.searching.likeness import REACH, Floats, Likeness, weigh, weights
from versestore.searching.seeds import Seeds, find_seeds
from versestore.searching.words import Integers, Mask, distinct, runs

SEEDS_AT_ONCE = 5_000
LONE_WORD = 3.0
"""What one word loses for standing alone. The weights are those of a further word, which few borrowings have. A second
word is the rule: say three borrowings in four have one, and one in seven of those a third. That is odds of 20 to 1."""


class Chain(NamedTuple):
    score: float
    """The log of the odds that it is more than chance, for Latin epic."""
    own: list[int]
    other: list[int]
    rhymes: bool
    context: float = 0
    """The part of the score that the words around it give."""


class _Links(NamedTuple):
    """Steps from one pair of like words to a later pair, with what each adds to a chain's score."""

    start: Integers
    end: Integers
    gain: Floats


def best_chains(text: Likeness, block: Integers, chosen: Mask, others: Mask, most: int) -> list[Chain]:
    """The best chains between a block of the `chosen` words and the `others`, in other poems."""
    seeds, poem = find_seeds(text, block, others), text.words.poem
    # Of two poems that are in both selections, the earlier is the chosen one.
    wanted = (poem[seeds.own] != poem[seeds.other]) & ~(
        others[seeds.own] & chosen[seeds.other] & (seeds.other < seeds.own)
    )
    own, other, found = seeds.own[wanted], seeds.other[wanted], list[Integers]()
    for start in range(0, len(own), SEEDS_AT_ONCE):
        _, one, two = text.near(own[start : start + SEEDS_AT_ONCE], other[start : start + SEEDS_AT_ONCE])
        found.append(distinct(one << 32 | two))
    codes = distinct(np.concatenate([own[:0], *found]))
    own, other = np.divmod(codes, 1 << 32)
    worth = weigh(text.of_words(own, other))
    by_rhyme = _rhyme_links(text, seeds, codes)
    links = _Links(*map(np.concatenate, zip(by_rhyme, *_steps(text, seeds, block, codes, worth), strict=True)))
    linked, previous = _align(own, worth, links)
    # For each pair: the best chain that ends with it, and the best that a later pair could continue.
    ending, opening = np.maximum(linked, worth - LONE_WORD), np.maximum(linked, worth)
    rhymed = set(by_rhyme.end[previous[by_rhyme.end] == by_rhyme.start].tolist())
    chains: list[Chain] = []
    used: set[int] = set()
    for last in np.argsort(-ending, kind="stable")[: 4 * most + len(block)].tolist():
        pairs, scores = [last], ending
        while pairs[-1] not in used and linked[pairs[-1]] == scores[pairs[-1]]:
            pairs.append(int(previous[pairs[-1]]))
            scores = opening
        is_branch = pairs[-1] in used
        used.update(pairs)
        if not is_branch:
            pairs.reverse()
            theirs, gains = other[pairs].tolist(), pairwise([0, *opening[pairs[:-1]].tolist(), float(ending[last])])
            # A word that one text repeats counts once.
            score = sum(dict(reversed([(at, b - a) for at, (a, b) in zip(theirs, gains, strict=True)])).values())
            chains.append(Chain(score, own[pairs].tolist(), theirs, not rhymed.isdisjoint(pairs[1:])))
        if len(chains) == most:
            break
    return _in_context(text, chains)


def _steps(text: Likeness, seeds: Seeds, block: Integers, codes: Integers, worth: Floats) -> Iterator[_Links]:
    own, other = np.divmod(codes, 1 << 32)
    row, poem = np.searchsorted(block, own).clip(max=len(block) - 1), text.words.poem
    for step in range(1, REACH + 1):
        first, stop = (np.searchsorted(codes, codes + ((step << 32) + side)) for side in (-REACH, REACH + 1))
        start, end = np.repeat(np.arange(len(codes)), stop - first), runs(first, stop - first)
        kept = (
            (other[start] != other[end])
            & (poem[own[start]] == poem[own[end]])
            & (poem[other[start]] == poem[other[end]])
        )
        start, end = start[kept], end[kept]
        gain = worth[end] + weigh(text.of_steps(own[start], other[start], own[end], other[end]))
        if step == 1:
            verbatim = text.in_run(own[start], other[start]) & text.in_run(own[end], other[end])
            # A quotation takes the next word whatever it is, so only its rarity counts.
            quoted = np.maximum(gain, weights()["rarity"] * text.form.rarity(own[end]))
            gain = np.where(verbatim & (other[end] == other[start] + 1), quoted, gain)
        gain -= weights()["rarity"] * seeds.habitual[step - 1, row[start]]
        kept = gain > -LONE_WORD
        yield _Links(start[kept], end[kept], gain[kept])


def _rhyme_links(text: Likeness, seeds: Seeds, codes: Integers) -> _Links:
    """From one word of a rhyme to the other, however far apart they are, if both texts rhyme those two."""
    own, other = np.divmod(codes, 1 << 32)
    rhyme, (earlier, later), lemma = np.full(len(text.place), -1, np.int32), text.rhymes, text.lemma.ids
    rhyme[earlier] = np.arange(len(earlier))
    start = np.flatnonzero((rhyme[own] >= 0) & (lemma[own] == lemma[other]))
    row, found = rhyme[own[start]], []
    # A rhyme word calls its partner up as a word does its neighbour.
    constant = sum(
        weights()[name] for name in ("lemma", "same step", "adjacent", "one line", "one clause", "content word")
    )
    for one, two in ((earlier, later), (later, earlier)):
        partner = np.full(len(rhyme), -1, np.int32)
        partner[one] = two
        theirs = partner[other[start]]
        wanted = later[row].astype(np.int64) << 32 | theirs
        end = np.searchsorted(codes, wanted).clip(max=len(codes) - 1)
        kept = (codes[end] == wanted) & (lemma[later[row]] == lemma[theirs]) & (lemma[theirs] != lemma[own[start]])
        found.append((start[kept], end[kept], constant + weights()["rarity"] * seeds.rhyme_rarity[row[kept]]))
    return _Links(*map(np.concatenate, zip(*found, strict=True)))


def _align(own: Integers, worth: Floats, links: _Links) -> tuple[Floats, Integers]:
    """For each pair of like words: the score of the best chain of two or more that ends there, and the pair before."""
    order = np.argsort(links.end, kind="stable")
    start, end, gain = links.start[order], links.end[order], links.gain[order]
    linked, offered = np.full(len(own), -np.inf, np.float32), np.empty(len(gain), np.float32)
    for part in starmap(slice, pairwise(np.flatnonzero(np.diff(own[end], prepend=-1, append=-1)).tolist())):
        offered[part] = np.maximum(linked[start[part]], worth[start[part]]) + gain[part]
        np.maximum.at(linked, end[part], offered[part])
    previous, best = np.full(len(own), -1), offered == linked[end]
    previous[end[best]] = start[best]
    return linked, previous


def _in_context(text: Likeness, chains: list[Chain]) -> list[Chain]:
    """Each chain with the evidence of the other words that stand around it in both texts."""
    own, other = (
        np.array([side[len(side) // 2] for side in sides], int)
        for sides in ([x.own for x in chains], [x.other for x in chains])
    )
    rows, words, evidence = text.of_context(own, other)
    lemma, sizes = text.lemma.ids, np.array([len(chain.own) for chain in chains], int)
    counted = np.repeat(np.arange(len(chains)), sizes) << 32 | lemma[[word for chain in chains for word in chain.own]]
    new = ~np.isin(rows << 32 | lemma[words], counted)
    gains = np.bincount(rows[new], np.logaddexp(0, weigh(evidence))[new], len(chains))
    return [
        chain._replace(score=weights()["prior"] + chain.score + gain, context=gain)
        for chain, gain in zip(chains, gains.tolist(), strict=True)
    ]
