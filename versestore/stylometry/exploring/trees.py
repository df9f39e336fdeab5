"""The dendrogram and the bootstrap consensus tree."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.exploring import figures
from versestore.stylometry.exploring.clustering import DISTANCES, Tree, check_distance, distances_between
from versestore.stylometry.exploring.texts import WORDS, Texts, read_texts
from versestore.stylometry.features.arrays import Floats, Integers
from versestore.stylometry.features.weighting import checked_sizes

USUAL_LEAVES = 120
CONSENSUS_SIZES = range(100, 1001, 100)

log = logging.getLogger(__name__)


def dendrogram(
    store: StoreLike,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str = WORDS,
    by: str | None = None,
    sample_lines: int | None = None,
    sample_tokens: int | None = None,
    culling: float = 0,
    exclude: str | None = None,
    distance: str = "cosine",
    linkage: str = "ward",
) -> Outcome:
    """Cluster texts by their most frequent words: by default, by Ward's method on Cosine Delta.

    `by` gives a leaf to each `work`, `poem`, `author`, `speaker` or value of a `meta` key, or to each of its samples
    if they have a size. Without it, prose goes by work, and verse by samples of each author, with the disputed poems.
    `culling` keeps only words that this percentage of the texts have, and `exclude` lists words to pass over.
    The table `leaves` has the order of the tree, and `merges` its branches. `summary["newick"]` is the tree as Newick.
    """
    check_distance(distance)
    texts = read_texts(
        store, where, metre, features, by, sample_lines, sample_tokens, exclude=exclude, usual_most=USUAL_LEAVES
    )
    z_scores = texts.z_scores(culling=culling)
    distances = distances_between(z_scores, distance)
    tree, nearest = Tree.clustered(distances, linkage), _nearest(texts, distances)
    left, right = np.transpose(tree.children[len(nearest) :])
    merges = pa.table({"left": left, "right": right, "height": tree.heights[len(nearest) :]})
    caption = _caption(texts, f"{z_scores.shape[1]:,}", culling, distance, linkage)
    columns = {"distance": distances[np.arange(len(nearest)), nearest]}
    return _outcome(texts, tree, nearest, columns, caption, {"merges": merges})


def consensus_tree(
    store: StoreLike,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str = "word",
    by: str | None = None,
    sample_lines: int | None = None,
    sample_tokens: int | None = None,
    culling: float = 0,
    exclude: str | None = None,
    distance: str = "cosine",
    linkage: str = "ward",
    sizes: Sequence[int] = CONSENSUS_SIZES,
    strength: float = 0.5,
) -> Outcome:
    """Make a `dendrogram` for each of `sizes` most frequent words, and keep the branches that most of them have.

    `strength` is the share of the trees that a branch needs. In the table `leaves`, `nearest` is the text that is most
    often the nearest, and `support` how often.
    """
    check_distance(distance)
    levels = checked_sizes(sizes)
    if not 0.5 <= strength <= 1:
        raise VersestoreError("The strength of a consensus is a share of the trees, from 0.5 to 1.")
    texts = read_texts(
        store, where, metre, features, by, sample_lines, sample_tokens, exclude=exclude, usual_most=USUAL_LEAVES
    )
    leaves = np.arange(len(texts.labels))
    trees: dict[int, Tree] = {}
    votes, sums = np.zeros((2, len(leaves), len(leaves)))
    for size in levels:
        z_scores = texts.z_scores(dict.fromkeys(texts.tops, size), culling)
        if z_scores.shape[1] in trees:  # the same tree again would pass for agreement
            log.warning("The texts have only %d such features, so there are %d trees.", max(trees), len(trees))
            break
        distances = distances_between(z_scores, distance)
        trees[z_scores.shape[1]] = Tree.clustered(distances, linkage)
        votes[leaves, _nearest(texts, distances)] += 1
        sums += distances
    if len(trees) < 2:
        raise VersestoreError("A consensus needs two trees or more. Give smaller --sizes, such as 10:100:10.")
    nearest = np.where(votes == votes.max(axis=1, keepdims=True), sums, np.inf).argmin(axis=1)
    caption = _caption(texts, f"{min(trees):,} to {max(trees):,}", culling, distance, linkage)
    caption += f"\nConsensus of {len(trees)} trees at {strength:.0%}. A number is a branch's support, if under 100%."
    tree = Tree.consensus(list(trees.values()), strength, Tree.clustered(sums, linkage).leaves()[-1])
    return _outcome(texts, tree, nearest, {"support": votes[leaves, nearest] / len(trees)}, caption, {})


def _nearest(texts: Texts, distances: Floats) -> Integers:
    nearest: Integers = np.where(texts.known & ~np.eye(len(distances), dtype=bool), distances, np.inf).argmin(axis=1)
    return nearest


def _caption(texts: Texts, number: str, culling: float, distance: str, linkage: str) -> str:
    what = "words" if list(texts.tops) == ["word"] else "features"
    culled = f", culled at {culling:g}%" if culling else ""
    return f"{number} most frequent {what}{culled}; {DISTANCES[distance]}; {linkage.replace('ward', 'Ward')} linkage"


def _outcome(
    texts: Texts, tree: Tree, nearest: Integers, columns: dict[str, Any], caption: str, tables: dict[str, pa.Table]
) -> Outcome:
    labels, authors = pa.array(texts.labels), pa.array(texts.authors, pa.string())
    leaves = {"leaf": np.arange(len(labels)), "label": labels, "author": authors, "lines": texts.lines}
    leaves |= {"nearest": labels.take(nearest), "nearest_author": authors.take(nearest), **columns}
    names = figures.leaf_names(texts.labels, texts.authors)
    draw = partial(figures.tree_plot, tree, names, texts.authors, caption)
    ordered = pa.table(leaves).take(tree.leaves()[-1])
    return Outcome({"leaves": ordered, **tables}, draw, figures.tree_size(names), {"newick": tree.newick(texts.labels)})
