"""A map of texts on two principal components, and the words that set one author apart."""

from functools import partial

import numpy as np
import pyarrow as pa
from scipy.special import rel_entr

from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.exploring import figures
from versestore.stylometry.exploring.clustering import unit_length
from versestore.stylometry.exploring.texts import WORDS, Texts, read_texts
from versestore.stylometry.features.arrays import Floats, Mask
from versestore.stylometry.features.selection import listed
from versestore.stylometry.features.weighting import Layout

USUAL_POINTS = 1500


def pca(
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
) -> Outcome:
    """Place the texts of a `dendrogram` on their first two principal components."""
    from sklearn.decomposition import PCA

    texts = read_texts(
        store, where, metre, features, by, sample_lines, sample_tokens, exclude=exclude, usual_most=USUAL_POINTS
    )
    # A short poem's z-scores are large by chance, and would lie far outside the map.
    directions = unit_length(texts.z_scores(culling=culling))
    if min(directions[texts.known].shape) < 3:
        raise VersestoreError("A map needs three samples and three features or more. Choose a smaller --sample-lines.")
    fitted = PCA(2, random_state=0).fit(directions[texts.known])
    x, y = fitted.transform(directions).T
    table = pa.table({"label": texts.labels, "author": texts.authors, "pc1": x, "pc2": y})
    explained = fitted.explained_variance_ratio_.tolist()
    return Outcome({"points": table}, partial(figures.pca_map, table, explained), (9, 6), {"explained": explained})


def zeta(
    store: StoreLike,
    author: str,
    against: str | None = None,
    *,
    where: str | None = None,
    metre: str | None = None,
    features: str = "word:all",
    by: str | None = None,
    sample_lines: int | None = None,
    top: int = 15,
    measure: str = "zeta",
) -> Outcome:
    """The `top` words that an author most prefers and most avoids, beside one other or all the others.

    Zeta is the share of the author's samples that have a word, less the mean of that share over the others.
    The `measure` "log-likelihood" is Dunning's keyness, on whole texts. It is negative for a word that is avoided.
    With `by`, works, speakers or the values of a `meta` key take the place of authors.
    """
    if author == against or top < 1:
        raise VersestoreError("Give two different authors, and ask for 1 word or more.")
    if measure not in MEASURES:
        raise VersestoreError(f"There is no measure {measure!r}. Measures: {', '.join(MEASURES)}.")
    if measure == "zeta":
        texts = read_texts(store, where, metre, features, by, sample_lines, None, usual_most=None)
    else:
        texts = read_texts(store, where, metre, features, by, None, None, usual_most=None, whole=True)
    groups, names = np.array(texts.groups, object), sorted(set(filter(None, texts.groups)))
    for name in (author, against):
        if name is not None and name not in names:
            raise VersestoreError(f"{name!r} is not among those who have a sample: {listed(names, 30)}.")
    if not (others := [against] if against else [name for name in names if name != author]):
        raise VersestoreError(f"Nobody but {author} has a sample. Choose a smaller --sample-lines.")
    kept = np.sort(Layout.of(texts.features).most_frequent(texts.counts.sum(axis=0), texts.tops))
    columns = MEASURES[measure](texts, groups == author, [groups == name for name in others])
    scores = np.round(next(iter(columns.values()))[kept], 10)
    order = np.argsort(-scores, kind="stable")
    chosen = kept[np.r_[order[scores[order] > 0][:top], order[scores[order] < 0][-top:]]]
    table = texts.features.take(chosen).drop_columns("part")
    for name, values in columns.items():
        table = table.append_column(name, pa.array(values[chosen].round(4)))
    draw = partial(figures.zeta_bars, table, measure, author, others[0] if len(others) == 1 else "the others")
    return Outcome({"words": table}, draw, (7, 1 + 0.17 * len(chosen)))


def _zeta(texts: Texts, target: Mask, others: list[Mask]) -> dict[str, Floats]:
    present = texts.counts.sign().astype(float)
    share, rest = (np.mean([present[rows].mean(axis=0) for rows in side], axis=0) for side in ([target], others))
    return {"zeta": share - rest, "share": share, "share_of_others": rest}


def _keyness(texts: Texts, target: Mask, others: list[Mask]) -> dict[str, Floats]:
    """G² of each feature against the rest of its kind, and Hardie's log ratio for the size of the difference."""
    part = Layout.of(texts.features).part
    counts = np.array([texts.counts[rows].sum(axis=0) for rows in (target, np.any(others, axis=0))], np.int64)
    totals = np.array([np.bincount(part, side)[part] for side in counts])
    cells = np.array([counts, totals - counts])
    expected = cells.sum(axis=1, keepdims=True) * totals / np.maximum(totals.sum(axis=0), 1)
    rates, smoothed = (values / np.maximum(totals, 1) for values in (counts, np.maximum(counts, 0.5)))
    return {
        "log_likelihood": 2 * rel_entr(cells, expected).sum(axis=(0, 1)) * np.sign(rates[0] - rates[1]),
        "log_ratio": np.log2(smoothed[0] / smoothed[1]),
        "count": counts[0],
        "count_of_others": counts[1],
    }


MEASURES = {"zeta": _zeta, "log-likelihood": _keyness}
