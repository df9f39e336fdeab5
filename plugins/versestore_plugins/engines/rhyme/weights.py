"""The shipped models, and what `fit` adds to them, as plain arrays."""

from collections.abc import Sequence
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

import numpy as np

from versestore.plugin import find_language
from versestore_plugins.engines.rhyme.layout import Floats
from versestore_plugins.engines.rhyme.likeness import TABLE_SIZE
from versestore_plugins.engines.rhyme.scheme import Network

FOLDER = Path(__file__).parent / "models"
GENERAL = FOLDER / "general.npz"
_STEP = 1 / 16


def pack(weights: Floats) -> bytes:
    """A likeness table in a byte a weight. Weights near 0 become 0, which most do, so it compresses well."""
    buffer = BytesIO()
    steps = np.where(np.abs(weights) < _STEP, 0, np.round(weights / _STEP))
    np.savez_compressed(buffer, steps=steps.clip(-127, 127).astype(np.int8))
    return buffer.getvalue()


def unpack(data: bytes) -> Floats:
    weights: Floats = np.load(BytesIO(data))["steps"].reshape(TABLE_SIZE) * np.float32(_STEP)
    return weights


@lru_cache(4)
def likeness_weights(lang: str, learnt: bytes | None = None) -> Floats:
    """The language's table, or the general one, plus what a store has taught."""
    shipped = unpack((find_language(lang).model("rhyme") or GENERAL).read_bytes())
    return shipped + unpack(learnt) if learnt else shipped


def save_networks(trained: Sequence[Network]) -> None:
    layers = {f"{step}_{depth}": layer for step, network in enumerate(trained) for depth, layer in enumerate(network)}
    np.savez_compressed(FOLDER / "scheme.npz", allow_pickle=False, **layers)


@cache
def networks() -> list[Network]:
    found: dict[str, list[Floats]] = {}
    with np.load(FOLDER / "scheme.npz") as layers:
        for name in sorted(layers):
            found.setdefault(name.partition("_")[0], []).append(layers[name])
    return list(found.values())
