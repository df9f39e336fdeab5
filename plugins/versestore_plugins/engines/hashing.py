"""Hashed features, and the files of their weights. A change here calls for training every model again."""

from collections.abc import Iterable, Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]
Cue = tuple[NDArray[Any], ...]
"""Arrays whose values, taken together, pick one weight for each item."""
Tables = dict[str, NDArray[np.float32]]

STEP = 1 / 16
"""Weights are whole multiples of this, so that their sums are exact."""


def digest(text: str) -> int:
    return crc32(text.encode())


def digests(texts: pa.Array) -> Hashes:
    """`digest` of each text, and 0 for a null."""
    encoded = texts.cast(pa.binary()).fill_null(b"").dictionary_encode()
    return np.fromiter(map(crc32, encoded.dictionary.to_pylist()), np.uint32).take(np.asarray(encoded.indices))


def combine(*parts: NDArray[Any], seed: int | None = None, merge: np.ufunc = np.add) -> Hashes:
    """One hash from several columns, whose order matters."""
    total = np.full(parts[0].shape, len(parts) if seed is None else seed, np.uint32)
    for part in parts:
        merge(total, part.astype(np.uint32, copy=False), out=total)
        total *= np.uint32(0x9E3779B1)
        total ^= total >> np.uint32(15)
    return total


def rolling(codes: NDArray[Any], base: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Running sums and inverse powers, each of shape (len(codes) + 1,) and of the codes' unsigned type.

    The polynomial hash of `codes[a:b]` is `(sums[b] - sums[a]) * inverses[a]`, as in Karp and Rabin's search.
    """
    kind, size = codes.dtype, len(codes)
    powers = np.full(size, base, kind).cumprod(dtype=kind)
    inverses = np.full(size + 1, pow(base, -1, 256**kind.itemsize), kind).cumprod(dtype=kind)
    return np.append(kind.type(0), (codes * powers).cumsum(dtype=kind)), inverses


def cells(features: Iterable[Hashes], size: int) -> Iterator[Hashes]:
    """Turn each feature's hashes, in place, into places in a table whose size is a power of two."""
    for number, hashes in enumerate(features):
        hashes += np.uint32(number * 0x7F4A7C15 % 2**32)
        hashes *= np.uint32(0x85EBCA6B)
        hashes >>= np.uint32(33 - size.bit_length())
        yield hashes


def slots(cues: Iterable[Cue], size: int) -> Iterator[Hashes]:
    """For each cue, the places of its weights."""
    return cells((combine(*cue) for cue in cues), size)


def score(table: NDArray[np.float32], cues: Iterable[Cue]) -> NDArray[np.float32]:
    """For each item, the sum of its weights."""
    return np.asarray(sum(table.take(places, mode="wrap") for places in slots(cues, len(table))))


def pack(**tables: NDArray[np.floating]) -> bytes:
    """Tables in a byte a weight. Weights near 0 become 0, which most do, so they compress well."""
    steps = {name: np.round(table / STEP) * (np.abs(table) >= STEP) for name, table in tables.items()}
    buffer = BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **{n: s.clip(-127, 127).astype(np.int8) for n, s in steps.items()})
    return buffer.getvalue()


def unpack(data: bytes) -> Tables:
    with np.load(BytesIO(data)) as tables:
        return {name: steps * np.float32(STEP) for name, steps in tables.items()}


@cache
def load(path: Path) -> Tables:
    return unpack(path.read_bytes())
