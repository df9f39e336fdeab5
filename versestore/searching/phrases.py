"""The rare phrases that a disputed text shares with one candidate alone, and its long borrowings.

After MacDonald P. Jackson: a parallel counts only if it is rare, and only against the size of each canon.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from versestore.plugin import find_language
from versestore.searching.shingles import ngram_hashes, places_in
from versestore.searching.words import Integers, Quotation, Words
from versestore.store import Store
from versestore.store.results import among

# A phrase is rare if its words, drawn by their frequencies, would meet so in fewer than one such corpus in twenty.
MOST_CHANCE = 0.05
PHRASE_WORDS = range(2, 7)
BORROWING_WORDS = 10
MOST_QUOTED = 8


class Place(NamedTuple):
    name: str
    line_no: int
    quotation: Quotation


class Phrase(NamedTuple):
    author: str
    words: int
    own: Place
    other: Place


class Tally(NamedTuple):
    author: str
    phrases: int
    expected: float
    """This author's share of all the text's phrases, if they fell by the number of each candidate's words."""


@dataclass(frozen=True)
class SharedPhrases:
    tallies: list[Tally] = field(default_factory=list)
    """For each candidate, from the one who most exceeds what is expected."""
    phrases: list[Phrase] = field(default_factory=list)
    """The rarest few."""
    borrowings: list[Phrase] = field(default_factory=list)
    """The longest few runs of `BORROWING_WORDS` or more that any known text has too."""


class _Runs(NamedTuple):
    """Runs of words that a disputed text and a known one share."""

    own: Integers
    other: Integers
    size: Integers

    def take(self, rows: Integers) -> "_Runs":
        return _Runs(self.own[rows], self.other[rows], self.size[rows])


def shared_phrases(
    store: Store, candidates: Mapping[str, Iterable[int]], disputed: Sequence[Iterable[int]]
) -> list[SharedPhrases]:
    """What each disputed text, given as its poems' ids, shares with the candidates' poems, in any spelling."""
    known, texts = [list(ids) for ids in candidates.values()], [list(ids) for ids in disputed]
    known_ids, own_ids = ([poem for ids in side for poem in ids] for side in (known, texts))
    words = Words(store, known_ids + own_ids)
    author = np.full(max(known_ids + own_ids, default=0) + 1, -1, np.int32)
    for number, ids in enumerate(known):
        author[ids] = number
    author[own_ids] = -1
    owner = author[words.poem]
    sizes = np.bincount(owner + 1, minlength=len(known) + 1)[1:]
    if not 0 < sizes.sum() < len(words):
        return [SharedPhrases() for _ in texts]
    lang = store.value(f"SELECT mode(lang ORDER BY lang) FROM _poems WHERE {among(known_ids)}")
    keys = words.column("forms").in_one_spelling(find_language(lang)).ids
    information = np.r_[0, np.cumsum(np.log(len(keys) / np.bincount(keys)[keys]))]
    rare, long = _shared_runs(words.poem, keys, owner, information)
    # Two words with a mark or a line's end between them are no phrase.
    joined = (words.token_no(rare.own + 1) - words.token_no(rare.own) == 1) & (
        words.line[rare.own + 1] == words.line[rare.own]
    )
    rare = rare.take(np.flatnonzero(joined | (rare.size > 2)))
    rare = rare.take(np.argsort(information[rare.own] - information[rare.own + rare.size], kind="stable"))
    long = long.take(np.argsort(-long.size, kind="stable"))
    by_text = list(zip(_by_text(words, rare, texts), _by_text(words, long, texts), strict=True))
    names = list(candidates)
    quoted = iter(_quoted(words, [runs for both in by_text for runs in both], names, owner))
    return [SharedPhrases(_tallies(names, owner[runs.other], sizes), next(quoted), next(quoted)) for runs, _ in by_text]


def _shared_runs(poem: Integers, keys: Integers, owner: Integers, information: Integers) -> tuple[_Runs, _Runs]:
    """The rare phrases of one candidate, and the long borrowings. A longer run is sought only where a shorter is."""
    own, other, rare = np.flatnonzero(owner < 0), np.flatnonzero(owner >= 0), []
    least_information, poem = np.log(len(other) / MOST_CHANCE), np.r_[poem, np.full(BORROWING_WORDS, -1)]
    for size in (*PHRASE_WORDS, BORROWING_WORDS):
        own, other = (starts[poem[starts] == poem[starts + size - 1]] for starts in (own, other))
        distinct, of_own = np.unique(ngram_hashes(keys, own, size), return_inverse=True)
        of_other = places_in(ngram_hashes(keys, other, size), distinct)
        other, of_other = other[of_other >= 0], of_other[of_other >= 0]
        shared, firsts = np.unique(of_other, return_index=True)
        source = np.full(len(distinct), -1)
        source[shared] = other[firsts]
        several = np.bincount(of_other, owner[other] != owner[source[of_other]], len(distinct)) > 0
        own, of_own = own[source[of_own] >= 0], of_own[source[of_own] >= 0]
        found = np.array([own, source[of_own], np.full(len(own), size)])
        rare.append(found[:, ~several[of_own] & (information[own + size] - information[own] >= least_information)])
    return _merged(np.hstack(rare), owner), _merged(found, owner)


def _merged(found: Integers, owner: Integers) -> _Runs:
    """Runs that overlap in both texts, as one. Of those that then overlap in the disputed text, the longest stays."""
    own, other, size = found[:, np.lexsort((found[0], found[1] - found[0]))]
    if not len(own):
        return _Runs(own, other, size)
    apart = np.cumsum(np.diff(other - own, prepend=0) != 0) * len(owner)
    firsts = np.flatnonzero(np.r_[True, (apart + own)[1:] >= np.maximum.accumulate(apart + own + size)[:-1]])
    own, other, size = own[firsts], other[firsts], np.maximum.reduceat(own + size, firsts) - own[firsts]
    order = np.lexsort((-size, own))
    kept = order[np.diff(np.maximum.accumulate((own + size)[order]), prepend=-1) > 0]
    return _Runs(own, other, size).take(kept)


def _by_text(words: Words, runs: _Runs, texts: list[list[int]]) -> Iterator[_Runs]:
    """Each text's runs, in the same order. A refrain counts once."""
    poems = words.poem[runs.own]
    for ids in texts:
        rows = np.flatnonzero(np.isin(poems, ids))
        yield runs.take(rows[np.sort(np.unique(runs.other[rows], return_index=True)[1])])


def _tallies(names: list[str], authors: Integers, sizes: Integers) -> list[Tally]:
    counts, expected = np.bincount(authors, minlength=len(names)), len(authors) * sizes / sizes.sum()
    excess = np.sqrt(counts + 3 / 8) - np.sqrt(expected + 3 / 8)  # Anscombe's, under which all counts vary alike
    return [Tally(names[at], int(counts[at]), float(expected[at])) for at in np.argsort(-excess, kind="stable")]


def _quoted(words: Words, lists: list[_Runs], authors: list[str], owner: Integers) -> list[list[Phrase]]:
    rows = [np.array(runs)[:, :MOST_QUOTED].T.tolist() for runs in lists]
    passages = [range(start, start + size) for own in rows for *starts, size in own for start in starts]
    lines = words.line[[passage[0] for passage in passages]]
    names = dict(words.store.rows(f"SELECT poem_id, display_name FROM poems WHERE {words.poems}"))
    places = map(
        Place,
        map(names.__getitem__, words.poem_id[lines].tolist()),
        words.line_no[lines].tolist(),
        words.quote(passages),
    )
    return [[Phrase(authors[owner[other]], size, next(places), next(places)) for _, other, size in own] for own in rows]
