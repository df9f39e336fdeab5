"""The default model: ridge regression and author profiles, on each view and on all of them together."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.engine.data import (
    ALL_VIEWS,
    Arrays,
    Columns,
    Lines,
    grouped_product,
    pack_coarse,
    thinned_roots,
    unpack_coarse,
    window_shares,
)
from versestore.stylometry.attribution.engine.emphasis import PUNCTUATION, UNMARKED, VERSIFICATION, VOCABULARY
from versestore.stylometry.attribution.engine.profiles import Profiles, pieces
from versestore.stylometry.attribution.engine.ridge import INTERCEPT, Ridge, gram_matrix
from versestore.stylometry.features.arrays import Floats, Integers, Mask, add_up, by_entry, revalued
from versestore.stylometry.features.cutting import streams
from versestore.stylometry.folds import FOLDS

WINDOW_LINES = 14
# Time grows with the cube of the number of windows. More and shorter ones are no more accurate.
USUAL_WINDOWS, WINDOWS_AN_AUTHOR, MOST_WINDOWS = 1200, 30, 2400
IDF_POWER = 0.8
PENALTY = 0.05
MARKED_SHARE = 0.35
# Or an author of one short poem, who cannot be tested, would win by scarcity alone.
MOST_SCARCITY = 1.5
# The mixes that suit texts from other books: of the ridge on all views, of each view's own ridge and profile, and of
# scarcity. Beside the other views, profiles of metre and marks mostly follow the book.
USUAL_SCARCITY = 0.8
USUAL_MIXES: dict[str, tuple[float, dict[str, tuple[float, float]]]] = {
    ALL_VIEWS: (10, {VERSIFICATION: (0.8, 0.5), VOCABULARY: (1, 1.1), PUNCTUATION: (0.8, 1)}),
    UNMARKED: (0, {VERSIFICATION: (3, 1), VOCABULARY: (6.5, 1)}),
    VERSIFICATION: (0, {VERSIFICATION: (1.5, 3)}),
    VOCABULARY: (0, {VOCABULARY: (4.5, 1.2)}),
    PUNCTUATION: (0, {PUNCTUATION: (2, 2)}),
}
_SAVED = ("idf", "intercepts", "window", "usual", "scarcity")


def rarity(spread: Integers, windows: int) -> Floats:
    """The idf of features that are each found in `spread` of the windows."""
    idf: Floats = ((1 + np.log((1 + windows) / (1 + spread))) ** IDF_POWER).astype(np.float32)
    return idf


def weighted(
    counts: sparse.csr_array, idf: Floats, family: Integers, size: float | Floats = np.inf, scales: Floats | None = None
) -> sparse.csr_array:
    """Roots of counts times idf, with each family scaled to length 1, as the mean over windows that total `size`.

    Each column is then multiplied by its entry in `scales`.
    """
    families = int(family.max(initial=0)) + 1
    family = family.astype(np.int32, copy=False)

    def values(rows: sparse.csr_array) -> Floats:
        columns, shares = rows.indices.astype(np.intp), by_entry(rows, window_shares(rows, size))
        weights: Floats = idf.take(columns)
        own = family.take(columns)
        squares = rows.data * shares * weights * weights, own, rows.indptr
        lengths = np.maximum(np.sqrt(sparse.csr_array(squares, (rows.shape[0], families)).toarray()), np.float32(1e-9))
        weights /= lengths.take(by_entry(rows, np.arange(0, lengths.size, families)) + own)
        weights *= thinned_roots(rows.data, shares)
        if scales is not None:
            weights *= scales.take(columns)
        return weights

    return revalued(counts, values)


@dataclass(frozen=True)
class EnsembleScorer:
    """Scores in this order: ridge on all views, ridge on each view, the profiles on each view, and scarcity."""

    columns: Columns
    profiles: Profiles
    idf: Floats
    weights: Floats
    """Features by twice the authors: the weights of the ridge on all views, then those of the feature's own view's."""
    intercepts: Floats
    """Authors by ridges."""
    window: Floats
    """The mean total of a training window's counts."""
    usual: Floats
    """The mean of each weighted feature over the training windows."""
    scarcity: Floats
    """Higher for an author with fewer lines, whom the other scores slight: fewer of their words have been seen."""

    @property
    def panels(self) -> dict[str, Floats]:
        views = list(self.columns.by_view())
        return {
            name: np.r_[together, np.array([mix.get(view, (0, 0)) for view in views]).T.ravel(), USUAL_SCARCITY]
            for name, (together, mix) in USUAL_MIXES.items()
            if name in (ALL_VIEWS, UNMARKED, *views)
        }

    def scores(self, counts: sparse.csr_array) -> Floats:
        views, view = self.intercepts.shape[1] - 1, self.columns.own_view
        ridges = grouped_product(weighted(counts, self.idf, self.columns.block, self.window), view, views, self.weights)
        together, alone = np.split(ridges, 2, axis=2)
        rates = grouped_product(self.profiles.damped(counts), view, views, self.profiles.weights)
        scarcity = np.tile(self.scarcity, (len(rates), 1, 1))
        scores = np.concatenate([together.sum(axis=1, keepdims=True), alone, rates, scarcity], axis=1).swapaxes(1, 2)
        scores[:, :, : views + 1] += self.intercepts
        # With the root of the length, as the profiles' scores grow.
        scores[:, :, : views + 1] /= np.sqrt(window_shares(counts, self.window))[:, None, None]
        return scores

    def contributions(self, counts: sparse.csr_array, mix: Floats, authors: Integers, rivals: Integers) -> Floats:
        size, views = len(self.intercepts), self.intercepts.shape[1] - 1
        columns, view = counts.indices, self.columns.own_view[counts.indices]
        author, rival = by_entry(counts, authors), by_entry(counts, rivals)

        def lead(weights: Floats) -> Any:
            return weights[columns, author] - weights[columns, rival]

        by_ridge = mix[0] * lead(self.weights) + mix[1 + view] * lead(self.weights[:, size:])
        by_ridge /= by_entry(counts, np.sqrt(window_shares(counts, self.window)))
        by_rate = mix[1 + views + view] * lead(self.profiles.weights)
        values = weighted(counts, self.idf, self.columns.block, self.window).data
        # What every text has as much of is no evidence.
        unusual = np.maximum(1 - self.usual[columns] / np.maximum(values, 1e-9), 0)
        result: Floats = unusual * (values * by_ridge + self.profiles.damped(counts).data * by_rate)
        return result

    def arrays(self) -> Arrays:
        return {name: np.asarray(getattr(self, name)) for name in _SAVED} | pack_coarse(self.weights)

    @classmethod
    def restore(cls, arrays: Arrays, columns: Columns, profiles: Profiles) -> Self:
        return cls(columns, profiles, weights=unpack_coarse(arrays), **{name: arrays[name] for name in _SAVED})


def _windows(stream: Integers, piece: Integers, size: float) -> list[Integers]:
    """About `size` lines each. They end where poems do, or one subject in two windows would pass for a habit."""
    bounds = np.flatnonzero(np.diff(piece, prepend=-1, append=-1))
    window = (bounds[:-1] + bounds[1:]) * max(round(len(stream) / size), 1) // (2 * len(stream))
    return np.split(stream, bounds[1:-1][np.diff(window) > 0])


class EnsembleLearner:
    """Fits on short windows, none of which spans two folds."""

    def __init__(self, lines: Lines, folds: Integers, columns: Columns, window: int = WINDOW_LINES) -> None:
        size = max(window, len(lines) / np.clip(WINDOWS_AN_AUTHOR * lines.authors, USUAL_WINDOWS, MOST_WINDOWS))
        piece = pieces(lines.poem, size)
        spans = [span for own in streams(lines.author * FOLDS + folds) for span in _windows(own, piece[own], size)]
        self._columns, self._first = columns, np.array([span[0] for span in spans])
        counts = add_up(lines.counts, spans)
        spread = np.bincount(counts.indices, minlength=len(columns))
        self._idf = rarity(spread, len(spans))
        self._window = np.array(counts.data.sum() / len(spans))
        self._author = lines.author
        rows = weighted(counts, self._idf, columns.block).T.tocsr()
        self._usual = rows.sum(axis=1) / len(spans)
        views = columns.by_view()
        marked = np.array([own.has_marks * MARKED_SHARE for own in columns.emphases], np.float32)
        emphases = np.tile([own.ridge for own in columns.emphases], 2).astype(np.float32) * np.r_[1 - marked, marked]
        blocks = columns.block
        total = emphases[np.unique(blocks)].sum()
        together = np.zeros((len(spans),) * 2, np.float32)
        author = lines.author[self._first]
        targets = (np.eye(lines.authors) - 1 / lines.authors)[author]
        penalties = PENALTY * np.bincount(author)[author] / (len(author) / lines.authors)  # so authors weigh the same
        self._views = []
        for own in views.values():
            share = emphases[np.unique(blocks[own])].sum() / total
            block = rows[own]
            scales = np.sqrt(emphases[blocks[own]] / (share * total))
            block.data *= by_entry(block, scales)
            gram = gram_matrix(block.T)
            together += share * gram
            block.data *= by_entry(block, scales)  # now it turns the weights of windows into those of features
            self._views.append((own, block, share, Ridge(gram, targets, penalties)))
        self._together = Ridge(together, targets, penalties)

    def scorer(self, hidden: Mask, profiles: Profiles) -> EnsembleScorer:
        duals = [self._together.dual(hidden[self._first])]
        weights = np.zeros((len(self._columns), 2 * duals[0].shape[1]), np.float32)
        for own, block, share, ridge in self._views:
            duals.append(ridge.dual(hidden[self._first]))
            weights[own] = block @ np.hstack([share * duals[0], duals[-1]])
        intercepts = INTERCEPT * np.stack([dual.sum(axis=0) for dual in duals], axis=1)
        # A feature that only hidden lines have must count for as little as a new word in a disputed poem.
        idf = self._idf * profiles.known
        sizes = np.bincount(self._author, ~hidden)
        scarcity = np.minimum(np.log(np.median(sizes[sizes > 0]) / sizes.clip(1)), MOST_SCARCITY, dtype=np.float32)
        return EnsembleScorer(self._columns, profiles, idf, weights, intercepts, self._window, self._usual, scarcity)
