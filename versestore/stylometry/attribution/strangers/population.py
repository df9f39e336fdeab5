"""Other hands that stand for a stranger: a language's shipped population, and the user's own references."""

import io
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy import sparse

from versestore.plugin import find_language
from versestore.stylometry.attribution.engine.data import Arrays
from versestore.stylometry.attribution.strangers.hashed import Hashed, by_hash, word_hashes
from versestore.stylometry.attribution.strangers.wording import Wording, Words, fingerprint, windows_of
from versestore.stylometry.features.arrays import Integers, add_up, rows_by
from versestore.stylometry.features.cutting import streams

MOST_HAND_WORDS = 10_000
# With less, a hand's mean score is mostly chance.
FEWEST_HAND_WORDS = 150

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Population:
    """Counts of wording in windows, hand by hand. No text can be read from them."""

    names: list[str]
    hand: Integers
    """For each window, its place in `names`."""
    windows: Wording

    @classmethod
    def of(cls, words: Words, names: Sequence[str], hand: Integers) -> Self:
        """From lines, each with its hand's place in `names`."""
        lines = Wording.of(words)
        sizes = lines.sizes
        own = [stream[np.cumsum(sizes[stream]) <= MOST_HAND_WORDS] for stream in streams(hand)]
        spans = [
            span for stream in own if sizes[stream].sum() >= FEWEST_HAND_WORDS for span in windows_of(stream, sizes)
        ]
        kept, hands = np.unique(hand[[span[0] for span in spans]], return_inverse=True)
        return cls([names[number] for number in kept], hands, lines.added(spans))

    def words_by_hand(self) -> sparse.csr_array:
        return by_hash(add_up(self.windows.words, rows_by(self.hand)), word_hashes(self.windows.keys))

    def to_bytes(self, probe: Sequence[str], lang: str) -> bytes:
        """`probe` has some written words, whose keys show later whether the language's spelling rules have changed."""
        keys, order = np.unique(self.windows.keys, return_inverse=True)
        texts = {"names": self.names, "keys": keys.tolist(), "probe": probe}
        arrays = {name: np.frombuffer("\n".join(own).encode(), np.uint8) for name, own in texts.items()}
        arrays |= {"hand": self.hand.astype(np.uint16), "fingerprint": np.array(fingerprint(probe, lang))}
        arrays |= _by_column("words", self.windows.words, order)
        arrays |= _by_column("patterns", *self.windows.patterns)
        np.savez_compressed(file := io.BytesIO(), **arrays)  # type: ignore[arg-type]
        return file.getvalue()

    @classmethod
    @lru_cache(maxsize=1)
    def shipped(cls, lang: str) -> Self | None:
        """The verse of other poets that comes with a language."""
        if (path := find_language(lang).model("population")) is None:
            return None
        with np.load(path) as arrays:
            names, keys, probe = (arrays[name].tobytes().decode().split("\n") for name in ("names", "keys", "probe"))
            if arrays["fingerprint"] != fingerprint(probe, lang):
                log.warning("%s was counted under other spelling rules, and is not used. Rebuild it.", path)
                return None
            hand = arrays["hand"].astype(np.int64)
            words, patterns = (_by_row(name, arrays, len(hand)) for name in ("words", "patterns"))
        return cls(names, hand, Wording(keys, words.counts, patterns))


def _by_column(name: str, matrix: sparse.csr_array, columns: Integers) -> Arrays:
    """The gaps between a feature's windows are small numbers, whose bytes compress well when each kind is apart."""
    by_column, columns = matrix.tocsc()[:, np.argsort(columns)], np.sort(columns)
    sizes, starts = np.diff(by_column.indptr), by_column.indptr[:-1]
    gaps = np.diff(by_column.indices, prepend=0)
    gaps[starts] = by_column.indices[starts]
    numbers = {"columns": np.diff(columns, prepend=0), "sizes": sizes, "gaps": gaps, "counts": by_column.data}
    return {f"{name}.{part}": own.astype("<u4").view(np.uint8).reshape(-1, 4).T.copy() for part, own in numbers.items()}


def _by_row(name: str, arrays: Arrays, windows: int) -> Hashed:
    columns, sizes, gaps, counts = (
        np.stack(list(arrays[f"{name}.{part}"]), axis=1).view("<i4").ravel()
        for part in ("columns", "sizes", "gaps", "counts")
    )
    rows, bounds = np.cumsum(gaps, dtype=np.int32), np.r_[0, np.cumsum(sizes)].astype(np.int32)
    rows -= np.repeat((rows - gaps)[bounds[:-1]], sizes)  # an overflow of the sum cancels here
    by_column = sparse.csc_array((counts.astype(np.float32), rows, bounds), (windows, len(columns)))
    return Hashed(by_column.tocsr(), np.cumsum(columns, dtype=np.int32))
