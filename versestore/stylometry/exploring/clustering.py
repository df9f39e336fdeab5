"""The kinds of Delta between texts' z-scores, and the trees that cluster texts by them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

from versestore.runtime.errors import VersestoreError
from versestore.stylometry.features.arrays import Floats

DISTANCES = {
    "cosine": "Cosine Delta",
    "burrows": "Burrows's Delta",
    "eder": "Eder's Delta",
    "argamon": "Argamon's Delta",
}

LINKAGES = ("ward", "average", "complete", "single")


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


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered with the leaves first, each after its children, and the root last."""

    children: list[list[int]]
    heights: list[float]
    supports: dict[int, float] | None = None
    """In a consensus, the share of the trees that have each branch."""

    @classmethod
    def clustered(cls, distances: Floats, method: str) -> Self:
        if method not in LINKAGES:
            raise VersestoreError(f"There is no linkage {method!r}. Linkages: {', '.join(LINKAGES)}.")
        # scipy's Ward squares the distances, and that of stylo (R's ward.D) does not.
        power = 2 if method == "ward" else 1
        merges = linkage(squareform(distances) ** (1 / power), method)
        leaves = len(distances)
        children = [[] for _ in range(leaves)] + merges[:, :2].astype(int).tolist()
        return cls(children, [0.0] * leaves + (merges[:, 2] ** power).tolist())

    @classmethod
    def consensus(cls, trees: Sequence["Tree"], strength: float, order: Sequence[int]) -> Self:
        """The splits of the leaves in two that more than half of the trees have, and at least the share `strength`.

        As in stylo, it does not matter where a tree has its root. The consensus is drawn from the split that is most
        often at the root, and leaves follow `order` as far as the branches allow.
        """
        everything = frozenset(order)
        tally = Counter(
            side
            for tree in trees
            for side in {side for clade in map(frozenset, tree.leaves()) for side in (clade, everything - clade)}
            if 1 < len(side) < len(order) - 1
        )
        kept = {
            side: share for side, count in tally.items() if (share := count / len(trees)) > 0.5 and share >= strength
        }
        roots = Counter(frozenset(tree.leaves()[child]) for tree in trees for child in tree.children[-1])
        half = max(
            kept, key=lambda side: (roots[side], -abs(2 * len(side) - len(order)), sorted(side)), default=everything
        )
        shares = {side: share for side, share in kept.items() if side <= half or not side & half} | {everything: 1.0}
        tops = list(range(len(order)))
        children: list[list[int]] = [[] for _ in tops]
        heights, supports = [0.0] * len(tops), {}
        for branch in sorted(shares, key=lambda branch: (len(branch), min(branch))):
            node = len(children)
            children.append(list(dict.fromkeys(tops[leaf] for leaf in order if leaf in branch)))
            heights.append(1 + max(heights[child] for child in children[node]))
            supports[node] = shares[branch]
            for leaf in branch:
                tops[leaf] = node
        return cls(children, heights, supports)

    def leaves(self) -> list[list[int]]:
        """The leaves under each node, in the order of the drawing."""
        under: list[list[int]] = []
        for node, children in enumerate(self.children):
            under.append([leaf for child in children for leaf in under[child]] or [node])
        return under

    def newick(self, labels: Sequence[str]) -> str:
        """With the lengths of branches or, for a consensus, their support in per cent."""
        texts = {leaf: _quoted(label) for leaf, label in enumerate(labels)}
        for node in range(len(labels), len(self.children)):
            parts = [texts.pop(child) for child in self.children[node]]
            if self.supports is None:
                lengths = self.heights[node] - np.take(self.heights, self.children[node])
                parts = [f"{part}:{length:.6f}" for part, length in zip(parts, lengths, strict=True)]
            texts[node] = f"({','.join(parts)})" + (f"{100 * self.supports[node]:.0f}" if self.supports else "")
        return texts.popitem()[1] + ";"


def _quoted(label: str) -> str:
    """Outside quotes, Newick reads _ as a space."""
    text = " ".join(label.split())
    return text if re.fullmatch(r"[A-Za-z][A-Za-z0-9.-]*", text) else "'" + text.replace("'", "''") + "'"
