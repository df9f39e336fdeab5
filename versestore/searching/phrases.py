"""The rare phrases that a disputed text shares with one candidate alone, and its long borrowings.

After MacDonald P. Jackson: a parallel counts only if it is rare, and only against the size of each canon.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from versestore.plugin import find_language
from versestore.searching.words import Integers, Quotation, WordStream, ngram_hashes, places_in
from versestore.store import Store
from versestore.store.results import among

# A phrase is rare if its words, drawn by their frequencies, would meet so in fewer than one such corpus in twenty.
MOST_CHANCE = 0.05
PHRASE_WORDS = range(2, 7)
BORROWING_WORDS = 10
MOST_QUOTED = 8
_FUNCTION_TAGS = "('ADP', 'AUX', 'CCONJ', 'DET', 'PART', 'PRON', 'SCONJ')"


class Place(NamedTuple):
    poem_id: int
    name: str
    line_no: int
    quotation: Quotation


class Phrase(NamedTuple):
    author: str
    words: int
    target: Place
    source: Place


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

    target: Integers
    source: Integers
    size: Integers

    def take(self, rows: Integers) -> "_Runs":
        return _Runs(self.target[rows], self.source[rows], self.size[rows])


def shared_phrases(
    store: Store, candidates: Mapping[str, Iterable[int]], disputed: Sequence[Iterable[int]]
) -> list[SharedPhrases]:
    """What each disputed text, given as its poems' ids, shares with the candidates' poems, in any spelling."""
    known, texts = [list(ids) for ids in candidates.values()], [list(ids) for ids in disputed]
    known_ids, disputed_ids = ([poem for ids in side for poem in ids] for side in (known, texts))
    words = WordStream(store, known_ids + disputed_ids)
    author = np.full(max(known_ids + disputed_ids, default=0) + 1, -1, np.int32)
    for number, ids in enumerate(known):
        author[ids] = number
    author[disputed_ids] = -1
    owner = author[words.poem]
    sizes = np.bincount(owner + 1, minlength=len(known) + 1)[1:]
    if not 0 < sizes.sum() < len(words):
        return [SharedPhrases() for _ in texts]
    lang = store.value(f"SELECT mode(lang ORDER BY lang) FROM _poems WHERE {among(known_ids)}")
    keys = words.column("forms").in_one_spelling(find_language(lang)).ids
    information = np.r_[0, np.cumsum(np.log(len(keys) / np.bincount(keys)[keys]))]
    rare, long = _shared_runs(words.poem, keys, owner, information)
    # Two words with a mark or a line's end between them are no phrase.
    joined = (words.token_no(rare.target + 1) - words.token_no(rare.target) == 1) & (
        words.line[rare.target + 1] == words.line[rare.target]
    )
    # Nor are two function words, though "those who" may well be rare in a small corpus.
    tags = words.column("upos")
    content = np.r_[0, np.cumsum(tags.having(words.passing(tags.types, f"type NOT IN {_FUNCTION_TAGS}")))]
    rare = rare.take(np.flatnonzero((joined & (content[rare.target + 2] > content[rare.target])) | (rare.size > 2)))
    rare = rare.take(np.argsort(information[rare.target] - information[rare.target + rare.size], kind="stable"))
    long = long.take(np.argsort(-long.size, kind="stable"))
    by_text = list(zip(_by_text(words, rare, texts), _by_text(words, long, texts), strict=True))
    names = list(candidates)
    quoted = iter(_quoted(words, [runs for both in by_text for runs in both], names, owner))
    return [
        SharedPhrases(_tallies(names, owner[runs.source], sizes), next(quoted), next(quoted)) for runs, _ in by_text
    ]


def _shared_runs(poem: Integers, keys: Integers, owner: Integers, information: Integers) -> tuple[_Runs, _Runs]:
    """The rare phrases of one candidate, and the long borrowings. A longer run is sought only where a shorter is."""
    target, source, rare = np.flatnonzero(owner < 0), np.flatnonzero(owner >= 0), []
    least_information, poem = np.log(len(source) / MOST_CHANCE), np.r_[poem, np.full(BORROWING_WORDS, -1)]
    for size in (*PHRASE_WORDS, BORROWING_WORDS):
        target, source = (starts[poem[starts] == poem[starts + size - 1]] for starts in (target, source))
        distinct, of_target = np.unique(ngram_hashes(keys, target, size), return_inverse=True)
        of_source = places_in(ngram_hashes(keys, source, size), distinct)
        source, of_source = source[of_source >= 0], of_source[of_source >= 0]
        shared, firsts = np.unique(of_source, return_index=True)
        first_source = np.full(len(distinct), -1)
        first_source[shared] = source[firsts]
        several = np.bincount(of_source, owner[source] != owner[first_source[of_source]], len(distinct)) > 0
        target, of_target = target[first_source[of_target] >= 0], of_target[first_source[of_target] >= 0]
        found = np.array([target, first_source[of_target], np.full(len(target), size)])
        rare.append(
            found[:, ~several[of_target] & (information[target + size] - information[target] >= least_information)]
        )
    return _merged(np.hstack(rare), owner), _merged(found, owner)


def _merged(found: Integers, owner: Integers) -> _Runs:
    """Runs that overlap in both texts, as one. Of those that then overlap in the disputed text, the longest stays."""
    target, source, size = found[:, np.lexsort((found[0], found[1] - found[0]))]
    if not len(target):
        return _Runs(target, source, size)
    apart = np.cumsum(np.diff(source - target, prepend=0) != 0) * len(owner)
    firsts = np.flatnonzero(np.r_[True, (apart + target)[1:] >= np.maximum.accumulate(apart + target + size)[:-1]])
    target, source, size = target[firsts], source[firsts], np.maximum.reduceat(target + size, firsts) - target[firsts]
    order = np.lexsort((-size, target))
    kept = order[np.diff(np.maximum.accumulate((target + size)[order]), prepend=-1) > 0]
    return _Runs(target, source, size).take(kept)


def _by_text(words: WordStream, runs: _Runs, texts: list[list[int]]) -> Iterator[_Runs]:
    """Each text's runs, in the same order. A refrain counts once."""
    poems = words.poem[runs.target]
    for ids in texts:
        rows = np.flatnonzero(np.isin(poems, ids))
        yield runs.take(rows[np.sort(np.unique(runs.source[rows], return_index=True)[1])])


def _tallies(names: list[str], authors: Integers, sizes: Integers) -> list[Tally]:
    counts, expected = np.bincount(authors, minlength=len(names)), len(authors) * sizes / sizes.sum()
    excess = np.sqrt(counts + 3 / 8) - np.sqrt(expected + 3 / 8)  # Anscombe's, under which all counts vary alike
    return [Tally(names[at], int(counts[at]), float(expected[at])) for at in np.argsort(-excess, kind="stable")]


def _quoted(words: WordStream, lists: list[_Runs], authors: list[str], owner: Integers) -> list[list[Phrase]]:
    rows = [np.array(runs)[:, :MOST_QUOTED].T.tolist() for runs in lists]
    passages = [range(start, start + size) for quoted_runs in rows for *starts, size in quoted_runs for start in starts]
    lines = words.line[[passage[0] for passage in passages]]
    names = dict(words.store.rows(f"SELECT poem_id, display_name FROM poems WHERE {words.poems}"))
    places = map(
        Place,
        words.poem_id[lines].tolist(),
        map(names.__getitem__, words.poem_id[lines].tolist()),
        words.line_no[lines].tolist(),
        words.quote(passages),
    )
    return [
        [Phrase(authors[owner[source]], size, next(places), next(places)) for _, source, size in quoted_runs]
        for quoted_runs in rows
    ]
