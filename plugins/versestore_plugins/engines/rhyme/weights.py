"""The shipped models, and what `fit` adds to them, as plain arrays."""

from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from versestore.plugin import find_language
from versestore_plugins.engines.hashing import load, unpack
from versestore_plugins.engines.rhyme.layout import Floats
from versestore_plugins.engines.rhyme.likeness import TABLE_SIZE
from versestore_plugins.engines.rhyme.scheme import Network

FOLDER = Path(__file__).parent / "models"
GENERAL = FOLDER / "general.npz"


@lru_cache(4)
def likeness_weights(lang: str, learnt: bytes | None = None) -> Floats:
    """The language's table, or the general one, plus what a store has taught."""
    shipped = load(find_language(lang).model("rhyme") or GENERAL)["steps"]
    return shipped + unpack(learnt)["steps"].reshape(TABLE_SIZE) if learnt else shipped


@cache
def networks() -> list[Network]:
    found: dict[str, list[Floats]] = {}
    with np.load(FOLDER / "scheme.npz") as layers:
        for name in sorted(layers):
            found.setdefault(name.partition("_")[0], []).append(layers[name])
    return list(found.values())
