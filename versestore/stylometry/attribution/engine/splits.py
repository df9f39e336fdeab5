"""Divides lines into folds, training windows and test passages."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import Integers, Lines, Mask, rows_by

FOLDS = 5
MOST_OUTSIDER_TRIALS = 10
# Holding out nearly all of an author would test a far weaker model than the one that is used.
LEAST_SHARE_LEFT = 0.3


@dataclass(frozen=True)
class Trial:
    """Lines to keep from a model, and those of them to test it on."""

    hidden: Mask
    tested: Mask
    outsiders: bool = False
    """Whether whole authors are hidden, so that no candidate wrote what is tested."""


def assign_folds(lines: Lines, random: np.random.Generator) -> Integers:
    """A fold for each line: whole groups, with each author spread as evenly as the groups allow."""
    group = np.unique(lines.group, return_inverse=True)[1]
    shares = sparse.csr_array((1 / np.bincount(lines.author)[lines.author], (group, lines.author)))
    sizes = shares.sum(axis=1)
    loads, folds = np.zeros((lines.authors, FOLDS)), np.zeros(len(sizes), np.int64)
    for number in np.lexsort((random.random(len(sizes)), -sizes.round(9))):
        own = slice(*shares.indptr[number : number + 2])
        authors, share = shares.indices[own], shares.data[own]
        folds[number] = np.lexsort((loads.sum(axis=0), share @ loads[authors]))[0]
        loads[authors, folds[number]] += share
    return folds[group]


def fold_trials(lines: Lines, folds: Integers) -> Iterator[Trial]:
    """A trial for each fold. An author who has nothing outside a fold stays in training."""
    sizes = np.bincount(lines.author)
    for fold in range(FOLDS):
        inside = folds == fold
        left = 1 - np.bincount(lines.author[inside], minlength=len(sizes)) / sizes
        hidden = inside & (left >= LEAST_SHARE_LEFT)[lines.author]
        if hidden.any():
            yield Trial(hidden, hidden)


def outsider_trials(lines: Lines, random: np.random.Generator) -> Iterator[Trial]:
    """Trials that between them leave each author out once. Two authors allow none."""
    if lines.authors > 2:
        for authors in np.array_split(random.permutation(lines.authors), min(lines.authors, MOST_OUTSIDER_TRIALS)):
            hidden = np.isin(lines.author, authors)
            yield Trial(hidden, hidden, outsiders=True)


def streams(labels: Integers, rows: Mask | None = None) -> list[Integers]:
    """The chosen rows of each label that has any, in order."""
    chosen = np.arange(len(labels)) if rows is None else np.flatnonzero(rows)
    return [chosen[own] for own in rows_by(labels[chosen]) if len(own)]


def windows(stream: Integers, size: int, step: int) -> list[Integers]:
    """Evenly spaced windows that cover a stream, about `step` apart. A short stream is one window."""
    last = max(len(stream) - size, 0)
    starts = np.linspace(0, last, round(last / step) + 1).astype(int)
    return [stream[start : start + size] for start in starts]


def passages(stream: Integers, poem: Integers, size: int) -> list[Integers]:
    """Passages of exactly `size` lines that share none. Each lies in one poem, or begins where a poem does."""
    poems = poem[stream]
    changes = np.flatnonzero(np.diff(poems)) + 1
    ends = np.append(changes, len(stream))[np.searchsorted(changes, np.arange(len(stream)), "right")]
    found, start = [], 0
    while start + size <= len(stream):
        found.append(stream[start : start + size])
        start += size
        if ends[start - 1] - start < size:
            start = int(ends[start - 1])
    return found


def trial_passages(lines: Lines, trial: Trial, size: int, most: int, random: np.random.Generator) -> list[Integers]:
    """Passages from a trial's tested lines. Over all trials of a kind, an author gives about `most` at most."""
    sizes = np.bincount(lines.author)
    chosen = []
    for stream in streams(lines.author, trial.tested):
        found = passages(stream, lines.poem, size)
        quota = int(np.ceil(most * len(stream) / sizes[lines.author[stream[0]]]))
        chosen += [found[number] for number in np.sort(random.permutation(len(found))[:quota])]
    return chosen


def pieces(poem: Integers, size: int) -> Integers:
    """A number for each line's poem, where a long poem counts as several of about `size` lines."""
    starts = np.flatnonzero(np.diff(poem, prepend=poem[0] - 1))
    lengths = np.diff(starts, append=len(poem))
    counts = np.maximum(np.round(lengths / size), 1).astype(int)
    owner = np.repeat(np.arange(len(starts)), lengths)
    within = (np.arange(len(poem)) - starts[owner]) * counts[owner] // lengths[owner]
    numbers: Integers = (np.cumsum(counts) - counts)[owner] + within
    return numbers
