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


class WordChain(NamedTuple):
    score: float
    """The log of the odds that it is more than chance, for Latin epic."""
    target: list[int]
    source: list[int]
    rhymes: bool
    context: float = 0
    """The part of the score that the words around it give."""


class _Links(NamedTuple):
    """Steps from one pair of like words to a later pair, with what each adds to a chain's score."""

    start: Integers
    end: Integers
    gain: Floats


def best_chains(text: Likeness, block: Integers, targets: Mask, sources: Mask, most: int) -> list[WordChain]:
    """The best chains between a block of the `targets` and the `sources`, in other poems."""
    seeds, poem = find_seeds(text, block, sources), text.words.poem
    # Of two poems that are in both selections, the earlier is the chosen one.
    wanted = (poem[seeds.target] != poem[seeds.source]) & ~(
        sources[seeds.target] & targets[seeds.source] & (seeds.source < seeds.target)
    )
    target, source, found = seeds.target[wanted], seeds.source[wanted], list[Integers]()
    for start in range(0, len(target), SEEDS_AT_ONCE):
        _, one, two = text.near(target[start : start + SEEDS_AT_ONCE], source[start : start + SEEDS_AT_ONCE])
        found.append(distinct(one << 32 | two))
    codes = distinct(np.concatenate([target[:0], *found]))
    target, source = np.divmod(codes, 1 << 32)
    worth = weigh(text.of_words(target, source))
    by_rhyme = _rhyme_links(text, seeds, codes)
    links = _Links(*map(np.concatenate, zip(by_rhyme, *_steps(text, seeds, block, codes, worth), strict=True)))
    linked, previous = _align(target, worth, links)
    # For each pair: the best chain that ends with it, and the best that a later pair could continue.
    ending, opening = np.maximum(linked, worth - LONE_WORD), np.maximum(linked, worth)
    rhymed = set(by_rhyme.end[previous[by_rhyme.end] == by_rhyme.start].tolist())
    chains: list[WordChain] = []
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
            theirs, gains = source[pairs].tolist(), pairwise([0, *opening[pairs[:-1]].tolist(), float(ending[last])])
            # A word that one text repeats counts once.
            score = sum(dict(reversed([(at, b - a) for at, (a, b) in zip(theirs, gains, strict=True)])).values())
            chains.append(WordChain(score, target[pairs].tolist(), theirs, not rhymed.isdisjoint(pairs[1:])))
        if len(chains) == most:
            break
    return _in_context(text, chains)


def _steps(text: Likeness, seeds: Seeds, block: Integers, codes: Integers, worth: Floats) -> Iterator[_Links]:
    target, source = np.divmod(codes, 1 << 32)
    row, poem = np.searchsorted(block, target).clip(max=len(block) - 1), text.words.poem
    for step in range(1, REACH + 1):
        first, stop = (np.searchsorted(codes, codes + ((step << 32) + side)) for side in (-REACH, REACH + 1))
        start, end = np.repeat(np.arange(len(codes)), stop - first), runs(first, stop - first)
        kept = (
            (source[start] != source[end])
            & (poem[target[start]] == poem[target[end]])
            & (poem[source[start]] == poem[source[end]])
        )
        start, end = start[kept], end[kept]
        gain = worth[end] + weigh(text.of_steps(target[start], source[start], target[end], source[end]))
        if step == 1:
            verbatim = text.in_run(target[start], source[start]) & text.in_run(target[end], source[end])
            # A quotation takes the next word whatever it is, so only its idf counts.
            quoted = np.maximum(gain, weights()["idf"] * text.form.idf(target[end]))
            gain = np.where(verbatim & (source[end] == source[start] + 1), quoted, gain)
        gain -= weights()["idf"] * seeds.habitual[step - 1, row[start]]
        kept = gain > -LONE_WORD
        yield _Links(start[kept], end[kept], gain[kept])


def _rhyme_links(text: Likeness, seeds: Seeds, codes: Integers) -> _Links:
    """From one word of a rhyme to the other, however far apart they are, if both texts rhyme those two."""
    target, source = np.divmod(codes, 1 << 32)
    rhyme, (earlier, later), lemma = np.full(len(text.place), -1, np.int32), text.rhymes, text.lemma.ids
    rhyme[earlier] = np.arange(len(earlier))
    start = np.flatnonzero((rhyme[target] >= 0) & (lemma[target] == lemma[source]))
    row, found = rhyme[target[start]], []
    # A rhyme word calls its partner up as a word does its neighbour.
    constant = sum(
        weights()[name] for name in ("lemma", "same step", "adjacent", "one line", "one clause", "content word")
    )
    for one, two in ((earlier, later), (later, earlier)):
        partner = np.full(len(rhyme), -1, np.int32)
        partner[one] = two
        theirs = partner[source[start]]
        wanted = later[row].astype(np.int64) << 32 | theirs
        end = np.searchsorted(codes, wanted).clip(max=len(codes) - 1)
        kept = (codes[end] == wanted) & (lemma[later[row]] == lemma[theirs]) & (lemma[theirs] != lemma[target[start]])
        found.append((start[kept], end[kept], constant + weights()["idf"] * seeds.rhyme_idf[row[kept]]))
    return _Links(*map(np.concatenate, zip(*found, strict=True)))


def _align(target: Integers, worth: Floats, links: _Links) -> tuple[Floats, Integers]:
    """For each pair of like words: the score of the best chain of two or more that ends there, and the pair before."""
    order = np.argsort(links.end, kind="stable")
    start, end, gain = links.start[order], links.end[order], links.gain[order]
    linked, offered = np.full(len(target), -np.inf, np.float32), np.empty(len(gain), np.float32)
    for part in starmap(slice, pairwise(np.flatnonzero(np.diff(target[end], prepend=-1, append=-1)).tolist())):
        offered[part] = np.maximum(linked[start[part]], worth[start[part]]) + gain[part]
        np.maximum.at(linked, end[part], offered[part])
    previous, best = np.full(len(target), -1), offered == linked[end]
    previous[end[best]] = start[best]
    return linked, previous


def _in_context(text: Likeness, chains: list[WordChain]) -> list[WordChain]:
    """Each chain with the evidence of the other words that stand around it in both texts."""
    target, source = (
        np.array([side[len(side) // 2] for side in sides], int)
        for sides in ([x.target for x in chains], [x.source for x in chains])
    )
    rows, words, evidence = text.of_context(target, source)
    lemma, sizes = text.lemma.ids, np.array([len(chain.target) for chain in chains], int)
    counted = (
        np.repeat(np.arange(len(chains)), sizes) << 32 | lemma[[word for chain in chains for word in chain.target]]
    )
    new = ~np.isin(rows << 32 | lemma[words], counted)
    gains = np.bincount(rows[new], np.logaddexp(0, weigh(evidence))[new], len(chains))
    return [
        chain._replace(score=weights()["prior"] + chain.score + gain, context=gain)
        for chain, gain in zip(chains, gains.tolist(), strict=True)
    ]
