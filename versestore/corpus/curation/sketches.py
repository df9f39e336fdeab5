"""Reduces each poem to hashes of how its lines begin and end, which survive respelling and light revision."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin import poem_offsets

# About half a line, so that a changed word spoils one of the line's two hashes.
LETTERS_HASHED = 12
# Letters that editions exchange, and the silent ones that they add or drop.
SPELLING = str.maketrans("yjvwczѣіѵѳ", "iiuuksеииф", "hъ")


def _fold(character: str) -> int:
    """The code of the plain letter or digit that a character stands for, or 0."""
    letter = unicodedata.normalize("NFKD", character.casefold())[0].translate(SPELLING)
    return ord(letter) if letter.isalnum() and unicodedata.category(letter) != "Lm" else 0


def _letters(texts: pa.ChunkedArray) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """All the lines' folded letters with doubles made single, and where each line starts among them."""
    joined = pc.binary_join(pa.ListArray.from_arrays(np.array([0, len(texts)], np.int32), texts.combine_chunks()), "\n")
    codes = np.frombuffer(f"\n{joined[0].as_py()}\n".encode("utf-32-le"), np.uint32)
    folding = np.zeros(int(codes.max()) + 1, np.uint32)
    folding[codes] = 1
    present = np.flatnonzero(folding)
    folding[present] = [_fold(chr(code)) for code in present]
    folding[ord("\n")] = 1
    letters = folding[codes]
    letters = letters[letters > 0]
    letters = letters[(np.diff(letters, prepend=np.uint32(0)) != 0) | (letters == 1)]
    return letters, np.flatnonzero(letters == 1) + 1


def line_hashes(lines: pa.Table) -> pa.Table:
    """`poem_id` and its distinct `hashes`, for a batch of whole poems."""
    letters, bounds = _letters(lines["text"])
    starts, ends = bounds[:-1], bounds[1:] - 1
    firsts = np.stack([starts, np.maximum(starts, ends - LETTERS_HASHED)], axis=1)
    hashes = np.zeros(firsts.shape, np.uint32)
    for step in range(LETTERS_HASHED):
        # Past its end, a short line repeats its line break.
        hashes = (hashes ^ letters[np.minimum(firsts + step, ends[:, None])]) * np.uint32(0x9E3779B1)
        hashes ^= hashes >> 15
    offsets = poem_offsets(lines)
    poems = np.repeat(np.arange(len(offsets) - 1, dtype=np.int64), np.diff(offsets))
    keys = np.sort((poems[:, None] << 32 | hashes)[ends > starts], axis=None)
    keys = keys[np.diff(keys, prepend=-1) != 0]
    cuts = np.searchsorted(keys >> 32, np.arange(len(offsets))).astype(np.int32)
    return pa.table(
        {
            "poem_id": lines["poem_id"].take(offsets[:-1]),
            "hashes": pa.ListArray.from_arrays(cuts, keys.astype(np.uint32)),
        }
    )
