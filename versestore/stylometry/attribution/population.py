"""Other hands, who stand for a stranger: a language's shipped population, and the user's references."""

import io
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self
from zlib import crc32

import msgspec
import numpy as np
import pyarrow as pa
from scipy import sparse

from versestore.plugin import find_language
from versestore.stylometry.attribution.habits import spelt_alike
from versestore.stylometry.attribution.matrices import Arrays, Columns, Lines
from versestore.stylometry.features.arrays import Floats, Integers, add_up, occurrences, rows_by
from versestore.stylometry.features.counting import feature_keys
from versestore.stylometry.features.cutting import cut_windows, streams

WINDOW_WORDS = 120
"""The length of the passages from which models learn."""
# With fewer windows, a hand's mean score is mostly chance.
FEWEST_WINDOWS, MOST_WINDOWS = 3, 24
DELTA_FEATURES = 3000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Hands:
    """Windows of text. A hand is one author in one edition and genre, so several may have the same name."""

    names: list[str]
    habits: Floats
    """Hands by traits."""
    hand: Integers
    """For each window, its place in `names`."""
    counts: sparse.csr_array

    @classmethod
    def of(cls, lines: Lines, names: Sequence[str], most: int = MOST_WINDOWS) -> Self:
        """Up to `most` windows of each author who has enough, evenly spread over their lines."""
        cut = [cut_windows(own, lines.poem, WINDOW_WORDS / lines.words[own].mean()) for own in streams(lines.author)]
        cut = [windows for windows in cut if len(windows) >= FEWEST_WINDOWS]
        habits = add_up(lines.habits, [np.concatenate(windows) for windows in cut]).toarray()
        kept = [[own[n] for n in np.unique(np.linspace(0, len(own) - 1, most).astype(int))] for own in cut]
        hand = np.repeat(np.arange(len(kept)), list(map(len, kept)))
        counts = add_up(lines.counts, [window for windows in kept for window in windows])
        return cls([names[lines.author[windows[0][0]]] for windows in kept], habits, hand, counts)

    def take(self, hands: Integers) -> "Hands":
        rows = [np.flatnonzero(self.hand == hand) for hand in hands]
        hand = np.repeat(np.arange(len(rows)), list(map(len, rows)))
        counts = self.counts[np.concatenate([self.hand[:0], *rows])]
        return Hands([self.names[hand] for hand in hands], self.habits[hands], hand, counts)

    def __add__(self, other: "Hands") -> "Hands":
        hand, counts = np.r_[self.hand, other.hand + len(self.names)], sparse.vstack([self.counts, other.counts], "csr")
        return Hands(self.names + other.names, np.vstack([self.habits, other.habits]), hand, counts)

    def likeness(self, texts: sparse.csr_array) -> Floats:
        """Texts by hands: one less Cosine Delta on the commonest features (Smith and Aldridge 2011)."""
        totals = add_up(self.counts, rows_by(self.hand))
        common = np.argsort(-totals.sum(axis=0), kind="stable")[:DELTA_FEATURES]
        counts = sparse.vstack([totals, texts], "csr")[:, common].toarray()
        rates, size = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)), max(len(self.names), 1)
        z_scores = (rates - rates[:size].mean(axis=0)) / np.maximum(rates[:size].std(axis=0), 1e-4)
        z_scores /= np.maximum(np.linalg.norm(z_scores, axis=1, keepdims=True), 1e-9)
        cosines: Floats = z_scores[len(self.names) :] @ z_scores[: len(self.names)].T
        return cosines


class About(msgspec.Struct):
    names: list[str]
    families: list[str]
    taggers: dict[str, str]
    """By layer, the name of the tagger that annotated it."""
    probe: dict[str, str]


@dataclass(frozen=True)
class Population:
    """The hands that come with a language. Their features are hashed, and no text can be read from them."""

    about: About
    hands: Hands
    hashes: Integers
    block: Integers
    """For each column, as in `Columns` with the families of `about`."""

    def _places(self, features: pa.Table, columns: Columns) -> tuple[Integers, Integers]:
        """For each of its columns, the place and the block among some others, or -1."""
        family = np.array([[*columns.families, name].index(name) for name in self.about.families])[self.block // 2]
        block = np.where(family < len(columns.families), 2 * family + self.block % 2, -1)
        wanted, keys = columns.block.astype(np.int64) << 32 | hashed(features), block << 32 | self.hashes
        order = np.argsort(wanted)
        place = order[np.minimum(np.searchsorted(wanted, keys, sorter=order), len(order) - 1)]
        return np.where(wanted[place] == keys, place, -1), block

    def aligned(self, features: pa.Table, columns: Columns) -> Hands:
        """The hands, counted in a model's columns."""
        return replace(self.hands, counts=columns.aligned(self.hands.counts, *self._places(features, columns)))

    def likeness(self, texts: sparse.csr_array, features: pa.Table, columns: Columns) -> Floats:
        """As `Hands.likeness`, for texts that are counted in other columns."""
        place, block = self._places(features, columns)
        shared = np.flatnonzero(block >= 0)
        moves = occurrences(place[shared], np.arange(len(shared)), (len(columns), len(shared)))
        return replace(self.hands, counts=self.hands.counts[:, shared]).likeness(texts @ moves)

    def to_bytes(self) -> bytes:
        """By columns, the gaps between windows are small numbers, whose bytes compress well when each kind is apart."""
        used = np.unique(self.hands.counts.indices)
        order = used[np.lexsort((self.hashes[used], self.block[used]))]
        by_column = self.hands.counts[:, order].tocsc()
        gaps, starts = np.diff(by_column.indices, prepend=0), by_column.indptr[:-1]
        gaps[starts] = by_column.indices[starts]
        numbers = {"gaps": gaps, "counts": by_column.data, "sizes": np.diff(by_column.indptr), "hand": self.hands.hand}
        numbers |= {"hashes": np.diff(self.hashes[order], prepend=0), "block": self.block[order]}
        arrays: Arrays = {name: own.astype("<u4").view("u1").reshape(-1, 4).T.copy() for name, own in numbers.items()}
        arrays = {
            name: planes[: np.flatnonzero(planes.any(axis=1)).max(initial=0) + 1] for name, planes in arrays.items()
        }
        arrays |= {"habits": self.hands.habits, "about": np.frombuffer(msgspec.json.encode(self.about), "u1")}
        np.savez_compressed(file := io.BytesIO(), **arrays)  # type: ignore[arg-type]
        return file.getvalue()


def hashed(features: pa.Table) -> Integers:
    return np.array([crc32(key) for key in feature_keys(features).cast(pa.binary()).to_pylist()], np.int64)


def population_name(kind: str) -> str:
    return "population" if kind == "verse" else f"population_{kind}"


@lru_cache(maxsize=1)
def shipped_population(lang: str, kind: str) -> Population | None:
    if (path := find_language(lang).model(population_name(kind))) is None:
        return None
    with np.load(path) as arrays:
        about = msgspec.json.decode(arrays["about"].tobytes(), type=About) if "about" in arrays else None
        if about is None or not spelt_alike(about.probe, lang):
            log.warning("%s was counted under other rules, and is not used. Rebuild it.", path)
            return None
        gaps, counts, sizes, hand, hashes, block = (
            np.asarray(sum(plane.astype(np.int32) << 8 * byte for byte, plane in enumerate(arrays[name])))
            for name in ("gaps", "counts", "sizes", "hand", "hashes", "block")
        )
        habits = arrays["habits"]
    rows, bounds = np.cumsum(gaps, dtype=np.int32), np.r_[0, np.cumsum(sizes)].astype(np.int32)
    rows -= np.repeat((rows - gaps)[bounds[:-1]], sizes)  # an overflow of the sum cancels here
    matrix = sparse.csc_array((np.asarray(counts, np.float32), rows, bounds), (len(hand), len(sizes))).tocsr()
    keys = np.cumsum(hashes, dtype=np.uint32).astype(np.int64)
    return Population(about, Hands(about.names, habits, hand, matrix), keys, block)
