"""Pictures of how the candidates differ: a dendrogram, a PCA map, and distinctive words."""

import logging
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from versestore.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution import figures
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.disputed import find_disputed, poem_spans
from versestore.stylometry.attribution.engine.classic import relative
from versestore.stylometry.attribution.engine.data import Floats, Integers, add_up
from versestore.stylometry.attribution.engine.judge import FEWEST_LINES
from versestore.stylometry.attribution.engine.splits import streams, windows
from versestore.stylometry.attribution.methods import DELTA_FEATURES
from versestore.stylometry.attribution.selection import listed
from versestore.stylometry.experiments.outcome import Outcome

MOST_LEAVES = 80
MOST_POINTS = 1500
MOST_DISPUTED = 60

log = logging.getLogger(__name__)


class _Points(NamedTuple):
    labels: list[str]
    authors: list[str | None]
    z_scores: Floats


def _samples(corpus: Corpus, size: int | None) -> list[list[Integers]]:
    if size is not None and size < 1:
        raise VersestoreError("A sample must have 1 line or more.")
    size = size or corpus.sample_size()
    return [windows(stream, size, size) for stream in streams(corpus.lines.author)]


def _points(store: Store, request: Request, size: int | None, most: int) -> _Points:
    """Samples from all through each author's work, and each disputed poem, on the z-scores of the samples."""
    corpus = read_corpus(store, request)
    each = max(most // len(corpus.authors), 2)
    spans, labels, authors = [], [], list[str | None]()
    for author, own in zip(corpus.authors, _samples(corpus, size), strict=True):
        for number in np.linspace(0, len(own) - 1, min(each, len(own))).astype(int):
            spans.append(own[number])
            labels.append(f"{author} {number + 1}")
            authors.append(author)
    counts = add_up(corpus.lines.counts, spans)
    kept = corpus.reading.columns.most_frequent(counts.sum(axis=0))
    reading, counts = corpus.reading.take(kept), counts[:, kept]
    disputed = find_disputed(store, reading, "author IS NULL")
    disputed = [poem for poem in disputed if not poem.obstacle and poem.lines >= FEWEST_LINES]
    if len(disputed) > MOST_DISPUTED:
        log.warning("Only the first %d of the %d disputed poems are shown.", MOST_DISPUTED, len(disputed))
    if disputed := disputed[:MOST_DISPUTED]:
        texts = reading.count(store, [poem.poem_id for poem in disputed])
        counts = sparse.vstack([counts, add_up(texts.counts, poem_spans(texts, disputed))], format="csr")
        labels += [poem.title or poem.source_id for poem in disputed]
        authors += [None] * len(disputed)
    shares = relative(counts, reading.columns)
    known = shares[: len(spans)]
    return _Points(labels, authors, (shares - known.mean(axis=0)) / np.maximum(known.std(axis=0), 1e-9))


def _unit_length(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return scaled


def dendrogram(
    store: StoreLike,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str = DELTA_FEATURES,
    sample_lines: int | None = None,
) -> Outcome:
    """Cluster samples of the candidates, and the disputed poems, by Ward's method on Cosine Delta.

    The table `leaves` lists them in the order of the tree, each with its nearest sample; `merges` is the tree.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage

    with open_store(store) as opened:
        points = _points(opened, Request(where, metre, features, features, portable=True), sample_lines, MOST_LEAVES)
    directions = _unit_length(points.z_scores)
    merges, distances = linkage(directions, "ward"), 1 - directions @ directions.T
    np.fill_diagonal(distances, np.inf)
    distances[:, [author is None for author in points.authors]] = np.inf
    leaves = [
        {"leaf": leaf, "label": points.labels[leaf], "author": points.authors[leaf]}
        | {"nearest": points.labels[distances[leaf].argmin()], "distance": distances[leaf].min()}
        for leaf in leaves_list(merges).tolist()
    ]
    tree = {"left": merges[:, 0].astype(int), "right": merges[:, 1].astype(int), "height": merges[:, 2]}
    draw = partial(figures.dendrogram_tree, merges, points.labels, points.authors)
    return Outcome(
        {"leaves": pa.Table.from_pylist(leaves), "merges": pa.table(tree)}, draw, (7, 1 + 0.14 * len(leaves))
    )


def pca(
    store: StoreLike,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str = DELTA_FEATURES,
    sample_lines: int | None = None,
) -> Outcome:
    """Place samples of the candidates on their first two principal components, and the disputed poems among them."""
    from sklearn.decomposition import PCA

    with open_store(store) as opened:
        points = _points(opened, Request(where, metre, features, features, portable=True), sample_lines, MOST_POINTS)
    # A short poem's z-scores are large by chance, and would lie far outside the map.
    directions = _unit_length(points.z_scores)
    known = directions[[author is not None for author in points.authors]]
    if min(known.shape) < 3:
        raise VersestoreError("A map needs three samples and three features or more. Choose a smaller --sample-lines.")
    fitted = PCA(2, random_state=0).fit(known)
    x, y = fitted.transform(directions).T
    table = pa.table({"label": points.labels, "author": points.authors, "pc1": x, "pc2": y})
    explained = fitted.explained_variance_ratio_.tolist()
    return Outcome({"points": table}, partial(figures.pca_map, table, explained), (8, 5), {"explained": explained})


def zeta(
    store: StoreLike,
    author: str,
    against: str | None = None,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str = "word:all",
    sample_lines: int | None = None,
    top: int = 15,
) -> Outcome:
    """The `top` words that an author most prefers and most avoids, beside one other or all the others.

    Zeta is the share of the author's samples that have a word, less the mean of that share over the others.
    """
    with open_store(store) as opened:
        corpus = read_corpus(opened, Request(where, metre, features, features))
    for name in (author, against):
        if name is not None and name not in corpus.authors:
            raise VersestoreError(f"{name!r} is not among the authors: {listed(corpus.authors, 30)}.")
    if author == against or top < 1:
        raise VersestoreError("Give two different authors, and ask for 1 word or more.")
    kept = corpus.reading.columns.most_frequent(corpus.lines.counts.sum(axis=0))
    counts, samples = (
        corpus.lines.counts[:, kept],
        dict(zip(corpus.authors, _samples(corpus, sample_lines), strict=True)),
    )
    others = [against] if against else [name for name in samples if name != author]
    own, rest = (
        sum(add_up(counts, samples[name]).sign().sum(axis=0) / len(samples[name]) for name in names) / len(names)
        for names in ([author], others)
    )
    scores = np.asarray(own - rest, float)
    order = np.argsort(-scores, kind="stable")
    chosen = np.r_[order[scores[order] > 0][:top], order[scores[order] < 0][-top:]]
    table = corpus.reading.features.take(kept[chosen]).drop_columns("part")
    for name, values in {"zeta": scores, "share": own, "share_of_others": rest}.items():
        table = table.append_column(name, pa.array(np.asarray(values, float)[chosen].round(4)))
    draw = partial(figures.zeta_bars, table, author, others[0] if len(others) == 1 else "the others")
    return Outcome({"words": table}, draw, (7, 1 + 0.17 * len(chosen)))
