"""Step 1: a score for each candidate in each view, from ridge regressions and from profiles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np
from scipy import sparse

from versestore.stylometry.attribution.matrices import (
    Arrays,
    Columns,
    Lines,
    grouped_product,
    pack,
    thinned_roots,
    unpack,
    window_shares,
)
from versestore.stylometry.attribution.population import WINDOW_WORDS
from versestore.stylometry.attribution.profiles import Profiles, damped, windows_with
from versestore.stylometry.attribution.ridge import INTERCEPT, Ridge, gram_matrix
from versestore.stylometry.attribution.weights import Measures, Terms
from versestore.stylometry.features.arrays import (
    Floats,
    Integers,
    Mask,
    add_up,
    by_entry,
    revalued,
)
from versestore.stylometry.features.cutting import cut_windows, streams
from versestore.stylometry.folds import FOLDS

# Time grows with the cube of the number of rows, so a large corpus gets longer windows.
FEWEST_ROWS, ROWS_AN_AUTHOR, MOST_ROWS = 400, 60, 2400
IDF_POWER = 0.8
PENALTY = 0.05
# Or an author of one short poem, who cannot be tested, would win by scarcity alone.
MOST_SCARCITY = 1.5
KINDS = "joint", "ridge", "profile"
_SAVED = "idf", "intercepts", "window", "usual", "scarcity", "profile_size"


class Scorer(Protocol):
    """A fitted model of any kind."""

    def scores(self, counts: sparse.csr_array) -> Measures: ...

    def contributions(self, counts: sparse.csr_array, terms: Terms, authors: Integers, rivals: Integers) -> Floats:
        """How far each entry of the counts speaks for its text's author against its rival. -1 is any other hand."""

    def arrays(self) -> Arrays: ...


class Learner(Protocol):
    def scorer(self, hidden: Mask) -> Scorer:
        """A scorer that has not seen the hidden lines."""


def weighted(counts: sparse.csr_array, idf: Floats, block: Integers, size: float | Floats) -> sparse.csr_array:
    """Roots of counts times idf, with each block scaled to length 1, as the mean over windows that total `size`."""
    blocks = int(block.max(initial=0)) + 1

    def values(rows: sparse.csr_array) -> Floats:
        columns, shares = rows.indices.astype(np.intp), by_entry(rows, window_shares(rows, size))
        weights: Floats = idf.take(columns)
        own = block.take(columns)
        squares = rows.data * shares * weights * weights, own, rows.indptr
        lengths = np.maximum(np.sqrt(sparse.csr_array(squares, (rows.shape[0], blocks)).toarray()), np.float32(1e-9))
        weights /= lengths.take(by_entry(rows, np.arange(0, lengths.size, blocks)) + own)
        return weights * thinned_roots(rows.data, shares)

    return revalued(counts, values)


@dataclass(frozen=True)
class RidgeScorer:
    """For each view: its part in a `joint` ridge among the candidates, its own `ridge`, and its `profile`."""

    columns: Columns
    profiles: Profiles
    weights: Floats
    """Features by twice the candidates: the joint ridge's weights, then those of the feature's own view's."""
    idf: Floats
    intercepts: Floats
    """Candidates by ridges: the joint one, then each view's."""
    window: Floats
    """The total of a window's counts."""
    usual: Floats
    """The mean of each weighted feature over the training windows."""
    scarcity: Floats
    """Higher for an author with fewer lines, whom the other scores slight: fewer of their words have been seen."""
    profile_size: Floats
    """The window of the profiles. Formats 1 and 2 have a longer one."""

    def scores(self, counts: sparse.csr_array) -> Measures:
        """All grow with the root of a text's length."""
        rows, views = weighted(counts, self.idf, self.columns.block, self.window), self.columns.views
        joint, alone = np.split(grouped_product(rows, self.columns.view, len(views), self.weights), 2, axis=1)
        roots = np.sqrt(window_shares(counts, self.window))[:, None, None]
        joint, alone = (joint + self.intercepts[:, :1] / len(views)) / roots, (alone + self.intercepts[:, 1:]) / roots
        kinds = zip(KINDS, (joint, alone, self.profiles.scores(damped(counts, self.profile_size))), strict=True)
        named = {f"{kind} {view}": scores[:, :, n] for kind, scores in kinds for n, view in enumerate(views)}
        return named | {"scarcity": np.tile(self.scarcity, (len(joint), 1))}

    @property
    def channels(self) -> list[str]:
        """The scores that set a candidate against other hands too."""
        return [f"{kind} {view}" for kind in KINDS[1:] for view in self.columns.views]

    def rates(self, scores: Measures, counts: sparse.csr_array) -> Floats:
        """Texts by candidates by channels: the `scores` of some `counts`, as they would be for one window."""
        windows = np.maximum(counts.sum(axis=1) / self.window, 1e-3)
        rates: Floats = np.dstack([scores[name] for name in self.channels]) / np.sqrt(windows)[:, None, None]
        return rates

    def contributions(self, counts: sparse.csr_array, terms: Terms, authors: Integers, rivals: Integers) -> Floats:
        columns, author, rival = counts.indices, by_entry(counts, authors), by_entry(counts, rivals)

        def lead(kind: str, weights: Floats) -> Any:
            mix = np.array([terms.get(f"{kind} {view}", 0) for view in self.columns.views])[self.columns.view[columns]]
            return mix * (weights[columns, author] - weights[columns, rival] * (rival >= 0))

        by_ridge = sum(map(lead, KINDS, np.split(self.weights, 2, axis=1)))
        by_ridge /= by_entry(counts, np.sqrt(window_shares(counts, self.window)))
        by_rate = lead("profile", self.profiles.weights) * damped(counts, self.profile_size).data
        values = weighted(counts, self.idf, self.columns.block, self.window).data
        # What every text has as much of is no evidence.
        result: Floats = np.maximum(1 - self.usual[columns] / np.maximum(values, 1e-9), 0) * (
            values * by_ridge + by_rate
        )
        return result

    def arrays(self) -> Arrays:
        """A weight takes one byte. A score sums thousands of them, so their rounding errors cancel."""
        sizes = np.sqrt(np.square(self.weights).mean(axis=0)) / 8, np.abs(self.weights).max(axis=0) / 127
        steps = np.maximum(np.maximum(*sizes), 1e-12)
        coarse = {"weights": np.rint(self.weights / steps).astype(np.int8), "steps": steps}
        profiles = pack("profiles", sparse.csr_array(self.profiles.uses))
        profiles["smoothing"] = np.array(self.profiles.smoothing)
        return {name: np.asarray(getattr(self, name)) for name in _SAVED} | coarse | profiles

    @classmethod
    def restore(cls, arrays: Arrays, columns: Columns) -> Self:
        weights = arrays["weights"] * arrays.get("steps", np.float32(1))  # format 1 has them in full
        profiles = Profiles(
            unpack("profiles", arrays).toarray(), columns, len(arrays["scarcity"]), float(arrays.get("smoothing", 0.1))
        )
        return cls(columns, profiles, weights, *(arrays[name] for name in _SAVED))


class RidgeLearner:
    """Fits on the candidates' windows, none of which spans two folds, and on the windows of `others` after them."""

    def __init__(self, lines: Lines, folds: Integers, columns: Columns, others: sparse.csr_array | None = None) -> None:
        most = np.clip(ROWS_AN_AUTHOR * lines.authors, FEWEST_ROWS, MOST_ROWS)
        size = max(WINDOW_WORDS / lines.words.mean(), len(lines) / most)
        spans = [span for own in streams(lines.author * FOLDS + folds) for span in cut_windows(own, lines.poem, size)]
        self.first = np.array([span[0] for span in spans])
        """The first line of each of the candidates' windows."""
        self._columns, self._author = columns, lines.author
        counts = sparse.vstack([add_up(lines.counts, spans), *([] if others is None else [others])], "csr")
        self.window = np.array(lines.counts.data.sum(dtype=float) / lines.words.sum() * WINDOW_WORDS, np.float32)
        self.totals, self.counts, self._uses = counts.sum(axis=1), counts, windows_with(counts, self.window)
        spread = np.where(columns.rest, 1, np.bincount(counts.indices, minlength=len(columns)))
        self._idf = ((1 + np.log((1 + counts.shape[0]) / (1 + spread))) ** IDF_POWER).astype(np.float32)
        self.rows = weighted(counts, self._idf, columns.block, self.window).T.tocsr()
        """Features by windows."""
        self._usual = self.rows.sum(axis=1) / counts.shape[0]
        author = lines.author[self.first]
        self._kept = np.arange(counts.shape[0])
        self._class = np.r_[author, np.full(counts.shape[0] - len(author), lines.authors)]
        self.targets = np.eye(lines.authors + 1)[self._class, :-1]
        penalties = np.full(counts.shape[0], PENALTY)
        penalties[: len(author)] *= np.bincount(author)[author] / (
            len(author) / lines.authors
        )  # authors weigh the same
        joint = np.zeros((len(author),) * 2, np.float32)
        self._views = []
        for own, block, share, gram in self._kernels():
            joint += share * gram[: len(author), : len(author)]
            self._views.append((own, block, share, Ridge(gram, self.targets, penalties)))
        self._joint = Ridge(joint, self.targets[: len(author)] - 1 / lines.authors, penalties[: len(author)])

    def _kernels(self) -> Iterator[tuple[Integers, sparse.csr_array, float, Floats]]:
        """For each view: its columns, the map from weights of windows to theirs, its share of all, and its kernel."""
        columns = self._columns
        shares = np.repeat([own.ridge / (1 + own.has_marks) for own in columns.emphases], 2).astype(np.float32)
        for view in range(len(columns.views)):
            own = np.flatnonzero((columns.view == view) & ~columns.rest)
            block, share = self.rows[own], shares[np.unique(columns.block[own])].sum()
            scales = by_entry(block, np.sqrt(shares[columns.block[own]] / share))
            block.data *= scales
            gram = gram_matrix(block.T)
            block.data *= scales
            yield own, block, share / shares[np.unique(columns.block)].sum(), gram

    def _class_uses(self, hidden: Integers) -> Floats:
        """Classes by features. A class's windows are adjacent, so they can be read as one row with repeats."""
        shown = np.zeros(len(self._class), bool)
        shown[np.setdiff1d(self._kept, hidden)] = True
        uses, classes = self._uses, self.targets.shape[1] + 1
        starts = uses.indptr[np.searchsorted(self._class, np.arange(classes + 1))]
        merged = sparse.csr_array((uses.data * by_entry(uses, shown), uses.indices, starts), (classes, uses.shape[1]))
        totals: Floats = merged.toarray()
        return totals

    def held_out(self, parts: list[Integers]) -> Floats:
        """The `rates` of some windows. The ridges leave out each part in turn, and the profiles all of them at once."""
        rows = np.concatenate(parts)
        errors = [np.vstack([ridge.error(part) for part in parts]) for *_, ridge in self._views]
        windows = np.maximum(self.totals[rows] / self.window, 1e-3)[:, None, None]
        ridges = (self.targets[rows, :, None] - np.dstack(errors)) / np.sqrt(np.minimum(windows, 1))
        profiles = Profiles(self._class_uses(rows), self._columns, self.targets.shape[1])
        return np.dstack([ridges, profiles.scores(damped(self.counts[rows], self.window)) / np.sqrt(windows)])

    def forget(self, rows: Integers) -> None:
        """Leave some of the others' windows out for good."""
        self._kept = np.setdiff1d(self._kept, rows)
        for *_, ridge in self._views:
            ridge.forget(rows)

    def scorer(self, hidden: Mask) -> RidgeScorer:
        rows = np.flatnonzero(hidden[self.first])
        duals = [np.pad(self._joint.dual(rows), ((0, len(self.targets) - len(self.first)), (0, 0)))]
        weights = np.zeros((len(self._columns), 2 * duals[0].shape[1]), np.float32)
        for own, block, share, ridge in self._views:
            duals.append(ridge.dual(rows))
            weights[own] = block @ np.hstack([share * duals[0], duals[-1]])
        # A feature that only the hidden lines have would not have been among the columns.
        uses = self._class_uses(rows)
        seen = uses[:-1].sum(axis=0) > 0
        weights[~seen] = 0
        intercepts = INTERCEPT * np.stack([dual.sum(axis=0) for dual in duals], axis=1)
        sizes = np.bincount(self._author, ~hidden)
        scarcity = np.minimum(np.log(np.median(sizes[sizes > 0]) / sizes.clip(1)), MOST_SCARCITY, dtype=np.float32)
        return RidgeScorer(
            self._columns,
            Profiles(uses * seen, self._columns, len(sizes)),
            weights,
            self._idf,
            intercepts,
            self.window,
            self._usual,
            scarcity,
            self.window,
        )
