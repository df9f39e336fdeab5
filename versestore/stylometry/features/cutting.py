"""Cuts a stream of lines, such as one author's, into samples, passages or windows."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from versestore.stylometry.features.arrays import Integers, Mask, rows_by

SAMPLE_SIZES = (100, 50, 25, 14, 8)
ENOUGH_SAMPLES = 8
# A shorter text is never judged.
FEWEST_LINES = 8

SplitPoems = bool | Literal["long"]
"""Whether the rest of the poem that fills a sample starts the next: never, always, or if it fills that one too."""


def cut(
    poem: Integers, size: int, split: SplitPoems, *, step: int | None = None, units: Integers | None = None
) -> Iterator[slice]:
    """The full samples among some lines. Each line has its poem's number and its `units`, by default one."""
    before = np.arange(len(poem) + 1) if units is None else np.r_[0, np.cumsum(units)]
    poem_ends = np.r_[np.flatnonzero(np.diff(poem)) + 1, len(poem)]
    start = 0
    while before[start] + size <= before[-1]:
        stop = int(before.searchsorted(before[start] + size))
        yield slice(start, stop)
        if step:
            start = min(int(before.searchsorted(before[start] + step)), len(poem))
        else:
            end = int(poem_ends[poem_ends.searchsorted(stop)])
            start = stop if split is True or (split and before[end] - before[stop] >= size) else end


def streams(labels: Integers, rows: Mask | None = None) -> list[Integers]:
    """The chosen rows of each label that has any, in order."""
    chosen = np.arange(len(labels)) if rows is None else np.flatnonzero(rows)
    return [chosen[own] for own in rows_by(labels[chosen]) if len(own)]


def passages(stream: Integers, poem: Integers, size: int) -> list[Integers]:
    """Passages of exactly `size` rows that share none. Each lies in one poem, or begins where a poem does."""
    return [stream[span] for span in cut(poem[stream], size, "long")]


def windows(stream: Integers, size: int, step: int) -> list[Integers]:
    """Windows that start `step` rows apart, and a last one that ends with the stream. A short stream is one window."""
    return [*(stream[span] for span in cut(stream[:-1], size, True, step=step)), stream[-size:]]


def usual_size(author_lines: Integers) -> int:
    """The longest usual size of which most authors have enough samples."""
    lines = np.quantile(author_lines, 0.25)
    return next((size for size in SAMPLE_SIZES if lines >= ENOUGH_SAMPLES * size), SAMPLE_SIZES[-1])


def pieces(poem: Integers, size: float) -> Integers:
    """A number for each line's poem, where a long poem counts as several of about `size` lines."""
    starts = np.flatnonzero(np.diff(poem, prepend=poem[0] - 1))
    lengths = np.diff(starts, append=len(poem))
    counts = np.clip(np.round(lengths / size), 1, lengths).astype(int)
    owner = np.repeat(np.arange(len(starts)), lengths)
    within = (np.arange(len(poem)) - starts[owner]) * counts[owner] // lengths[owner]
    numbers: Integers = (np.cumsum(counts) - counts)[owner] + within
    return numbers


def cut_windows(stream: Integers, poem: Integers, size: float) -> list[Integers]:
    """About `size` lines each. They end where poems do, or one subject in two windows would pass for a habit."""
    bounds = np.flatnonzero(np.diff(pieces(poem[stream], size), prepend=-1, append=-1))
    window = (bounds[:-1] + bounds[1:]) * max(round(len(stream) / size), 1) // (2 * len(stream))
    return np.split(stream, bounds[1:-1][np.diff(window) > 0])
