"""The protocols' ways to divide rows, be they lines or samples, between training and test.

`works` holds out whole works in turn, `book` leaves one sample out, and `slides` holds out a share once.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from versestore.stylometry.features.arrays import Integers, Mask
from versestore.stylometry.features.cutting import passages, streams

FOLDS = 5
MOST_OUTSIDER_TRIALS = 10
# Holding out nearly all of an author would test a far weaker model than the one that is used.
LEAST_SHARE_LEFT = 0.3


@dataclass(frozen=True)
class Trial:
    """Lines to keep from a model, and to test it on."""

    hidden: Mask
    outsiders: bool = False
    """Whether whole authors are hidden, so that no candidate wrote what is tested."""


def work_groups(authors: Sequence[str], works: Sequence[str | None]) -> tuple[Integers, set[str]]:
    """A number for each poem's work, and the authors with just one work, whose poems each get their own number."""
    keys = [work or place for place, work in enumerate(works)]
    tally = Counter(author for author, _ in set(zip(authors, keys, strict=True)))
    single = {author for author, count in tally.items() if count == 1}
    keys = [place if author in single else keys[place] for place, author in enumerate(authors)]
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys]), single


def assign_folds(author: Integers, group: Integers, random: np.random.Generator, count: int = FOLDS) -> Integers:
    """A fold for each row: whole groups, with each author spread as evenly as the groups allow."""
    group = np.unique(group, return_inverse=True)[1]
    shares = sparse.csr_array((1 / np.bincount(author)[author], (group, author)))
    sizes = shares.sum(axis=1)
    loads, folds = np.zeros((shares.shape[1], count)), np.zeros(len(sizes), np.int64)
    for number in np.lexsort((random.random(len(sizes)), -sizes.round(9))):
        entries = slice(*shares.indptr[number : number + 2])
        authors, share = shares.indices[entries], shares.data[entries]
        folds[number] = np.lexsort((loads.sum(axis=0), share @ loads[authors]))[0]
        loads[authors, folds[number]] += share
    return folds[group]


def fold_trials(author: Integers, folds: Integers) -> Iterator[Trial]:
    """A trial for each fold. An author who has nothing outside a fold stays in training."""
    sizes = np.bincount(author)
    for fold in np.unique(folds):
        inside = folds == fold
        left = 1 - np.bincount(author[inside], minlength=len(sizes)) / sizes
        hidden = inside & (left >= LEAST_SHARE_LEFT)[author]
        if hidden.any():
            yield Trial(hidden)


def outsider_trials(author: Integers, random: np.random.Generator) -> Iterator[Trial]:
    """Trials that between them leave each author out once. Two authors allow none."""
    if (count := int(author.max()) + 1) > 2:
        for authors in np.array_split(random.permutation(count), min(count, MOST_OUTSIDER_TRIALS)):
            yield Trial(np.isin(author, authors), outsiders=True)


def trial_passages(
    author: Integers, poem: Integers, trial: Trial, size: int, most: int, random: np.random.Generator
) -> list[Integers]:
    """Passages from a trial's hidden lines. Over all trials of a kind, an author gives about `most` at most."""
    sizes = np.bincount(author)
    chosen = []
    for stream in streams(author, trial.hidden):
        found = passages(stream, poem, size)
        quota = int(np.ceil(most * len(stream) / sizes[author[stream[0]]]))
        chosen += [found[number] for number in np.sort(random.permutation(len(found))[:quota])]
    return chosen


def leave_one_out(authors: int, samples: int, random: np.random.Generator) -> Integers:
    """For each of some samples, listed author by author, the one of each author's that is not trained on."""
    tested = np.arange(authors * samples)
    dropped = random.integers(samples, size=(len(tested), authors)) + np.arange(authors) * samples
    dropped[tested, tested // samples] = tested
    return dropped


def hold_out(author: Integers, group: Integers, share: float, random: np.random.Generator, *, in_a_row: bool) -> Mask:
    """The rows to test: a share of each author's groups, never all of them, and one at least where there are two."""
    tested = np.zeros(len(author), bool)
    for rows in streams(author):
        groups = np.unique(group[rows])
        if len(groups) > 1:
            groups = np.roll(groups, random.integers(len(groups))) if in_a_row else random.permutation(groups)
            tested[rows] = np.isin(group[rows], groups[: np.clip(round(len(groups) * share), 1, len(groups) - 1)])
    return tested
