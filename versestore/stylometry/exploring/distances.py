"""Distances between texts' z-scores: the kinds of Delta."""

import numpy as np
from scipy.spatial.distance import pdist, squareform

from versestore.runtime.errors import VersestoreError
from versestore.stylometry.features.arrays import Floats

DISTANCES = {
    "cosine": "Cosine Delta",
    "burrows": "Burrows's Delta",
    "eder": "Eder's Delta",
    "argamon": "Argamon's Delta",
}


def check_distance(distance: str) -> None:
    if distance not in DISTANCES:
        raise VersestoreError(f"There is no distance {distance!r}. Distances: {', '.join(DISTANCES)}.")


def unit_length(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return scaled


def distances_between(z_scores: Floats, distance: str) -> Floats:
    """Texts by texts. The features must run from the most frequent down."""
    width = z_scores.shape[1]
    if distance == "cosine":
        pairs = pdist(unit_length(z_scores), "sqeuclidean") / 2
    elif distance == "eder":
        pairs = pdist(z_scores * (width + 1 - np.arange(width)) / width, "cityblock")
    else:
        pairs = pdist(z_scores, "cityblock" if distance == "burrows" else "euclidean") / width
    square: Floats = squareform(pairs)
    return square
