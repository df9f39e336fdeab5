"""Counts the hands of a language, who then stand for strangers in every verdict.

    python training/population.py STORE...

Each STORE is annotated with the default taggers, and holds one language's verse or prose as hands.py describes.
Rebuild a population whenever its language's spelling keys, its taggers' output or the usual features change.
"""

import sys
from pathlib import Path

import numpy as np
from hands import Library, read_library

from versestore.plugin import find_language
from versestore.stylometry.attribution.habits import spelling_probe
from versestore.stylometry.attribution.population import (
    MOST_WINDOWS,
    About,
    Hands,
    Population,
    hashed,
    population_name,
)
from versestore.stylometry.features.arrays import fair_share, rows_by

# This keeps a file to about 6 MB.
WINDOWS = 2800


def population_of(library: Library) -> Population:
    vocabulary, sizes = library.vocabulary, np.array([len(own) // 2 for own in rows_by(library.units.author)])
    hands = Hands.of(library.units, library.names, min(fair_share(sizes, WINDOWS), MOST_WINDOWS))
    probe = spelling_probe(vocabulary.features, library.lang)
    about = About(hands.names, list(vocabulary.columns.families), library.taggers, probe)
    return Population(about, hands, hashed(vocabulary.features), vocabulary.columns.block)


def save(library: Library) -> None:
    population = population_of(library)
    path = find_language(library.lang).folder / "models" / f"{population_name(library.kind)}.npz"
    path.write_bytes(population.to_bytes())
    hands = population.hands
    print(f"{path}: {len(set(hands.names))} authors, {len(hands.hand):,} windows, {path.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    for store in sys.argv[1:] or sys.exit(__doc__):
        save(read_library(Path(store)))
