"""Fits the weights of `parallels` on Latin poets who imitate others. It uses no list of known parallels.

    python training/parallels.py latin.duckdb

An anchor is a pair of uncommon words that stand close together both in a model and in a later poet. Its controls are
other lines of the models that have one of the two words at the same place. Like words turn up around all of these, by
chance and by idiom, and around an anchor that is a borrowing there are more. So a like word's odds of lying at the
anchor are 1 + p × r, where p is the chance that the anchor is a borrowing, and r the word's likelihood ratio. The same
weights give both, and maximum likelihood finds them. Lucan is left out, since he is scored.
"""

import argparse
import json

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import versestore
from versestore.plugin import find_language
from versestore.searching.likeness import REACH, WEIGHTS_FILE, Evidence, Likeness
from versestore.searching.words import Integers, Mask, Words

MODELS = "author IN ('vergil', 'lucretius') OR work = 'metamorphoses'"
LATER = f"NOT ({MODELS}) AND author NOT IN ('lucan', 'ennius', 'catullus')"
LEAST_RARITY, CONTROLS, AT_ONCE = 14.5, 2, 20_000


def anchors(text: Likeness, later: Mask, models: Mask) -> Integers:
    """Four rows: a later poet's two words, and the same two in a model. Each pair of lemmata comes once."""
    lemma, sides = text.lemma.ids.astype(np.int64), []
    for chosen in (later, models):
        first = np.tile(np.flatnonzero(chosen[:-REACH]), REACH)
        second = first + np.repeat(np.arange(1, REACH + 1), len(first) // REACH)
        pairs = np.where(lemma[first] < lemma[second], [first, second], [second, first])
        rare = text.lemma.rarity(pairs).sum(axis=0) > LEAST_RARITY
        pairs = np.random.default_rng(0).permutation(pairs[:, rare & (lemma[first] != lemma[second])], axis=1)
        codes, rows = np.unique(lemma[pairs[0]] << 32 | lemma[pairs[1]], return_index=True)
        sides.append((codes, pairs[:, rows]))
    _, mine, theirs = np.intersect1d(sides[0][0], sides[1][0], return_indices=True)
    return np.vstack([sides[0][1][:, mine], sides[1][1][:, theirs]])


def trials(text: Likeness, found: Integers, models: Mask) -> Integers:
    """Five rows: an anchor, one of its words, the fellow, the word's source or a control, and 1 for the source."""
    kind, dice = text.lemma.ids.astype(np.int64) << 16 | text.place + 1, np.random.default_rng(0)
    places = np.flatnonzero(models)[np.argsort(kind[models], kind="stable")]
    real = np.vstack([np.tile(np.arange(found.shape[1]), 2), np.hstack([found[[0, 1, 2]], found[[1, 0, 3]]])])
    first, stop = (np.searchsorted(kind[places], kind[real[3]], side) for side in ("left", "right"))
    real, first, stop = real[:, stop - first > 1], first[stop - first > 1], stop[stop - first > 1]
    rows = [np.vstack([real, np.ones_like(first)])]
    for _ in range(CONTROLS):
        drawn = places[dice.integers(first, stop - 1)]
        rows.append(np.vstack([real[:3], np.where(drawn == real[3], places[stop - 1], drawn), np.zeros_like(first)]))
    return np.hstack(rows)


def like_words(text: Likeness, some: Integers) -> list[tuple[Integers, Evidence]]:
    """For the phrase and for its context: each like word's trial, and its evidence."""
    (_, word, fellow, source, _), lemma = some, text.lemma.ids

    def is_new(rows: Integers, own: Integers) -> Mask:
        return (lemma[own] != lemma[word[rows]]) & (lemma[own] != lemma[fellow[rows]])

    rows, own, other = text.near(word, source)
    # Only on the side away from the fellow, so that the anchor's word is the last link of the chain.
    kept = is_new(rows, own) & is_new(rows, other) & ((own > word[rows]) == (word[rows] > fellow[rows]))
    rows, own, other = rows[kept], own[kept], other[kept]
    ends = np.where(own > word[rows], [word[rows], source[rows], own, other], [own, other, word[rows], source[rows]])
    phrase = some[:, rows], text.of_words(own, other) | text.of_steps(*ends)
    rows, own, evidence = text.of_context(word, source)
    kept = is_new(rows, own) & (np.abs(own - word[rows]) > REACH)
    return [phrase, (some[:, rows[kept]], {name: values[kept] for name, values in evidence.items()})]


def fit(text: Likeness, found: Integers, models: Mask) -> dict[str, float]:
    every = trials(text, found, models)
    parts = [part for at in range(0, every.shape[1], AT_ONCE) for part in like_words(text, every[:, at : at + AT_ONCE])]
    names = ["prior", *parts[0][1], *parts[1][1]]

    def matrix(evidence: Evidence) -> sparse.csr_array:
        nothing = np.zeros(len(next(iter(evidence.values()))))
        return sparse.csr_array(np.column_stack([evidence.get(name, nothing) for name in names]))

    one, two, source, other_source = np.where(found[0] < found[1], found, found[[1, 0, 3, 2]])
    steps = text.of_steps(one, source, two, other_source) | {"prior": np.ones(len(one))}
    of_anchors = matrix(text.of_words(one, source)) + matrix(text.of_words(two, other_source)) + matrix(steps)
    of_words = sparse.vstack([matrix(evidence) for _, evidence in parts], format="csr")
    anchor, at_anchor = np.hstack([own[[0, 4]] for own, _ in parts])
    print(f"{len(one):,} anchors, and {len(anchor):,} like words")
    scale = 1 / np.sqrt(of_words.power(2).mean(axis=0) + 0.1)

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        borrowed = of_anchors @ (scaled * scale)
        ratio = log_expit(borrowed)[anchor] + of_words @ (scaled * scale)
        odds = np.logaddexp(0, ratio) - np.log(CONTROLS)
        slope = (expit(odds) - at_anchor) * expit(ratio)
        gradient = slope @ of_words + (np.bincount(anchor, slope, len(one)) * expit(-borrowed)) @ of_anchors
        return (np.logaddexp(0, odds) - at_anchor * odds).sum(), gradient * scale

    start = np.array([-1.0 * (name in ("prior", "lemma", "onset", "ending", "context")) for name in names])
    best = minimize(loss, start / scale, jac=True, method="BFGS", options={"gtol": 0.05})
    return dict(zip(names, (best.x * scale).round(2).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", help="an annotated store of Latin verse")
    with versestore.open_store(parser.parse_args().store) as store:
        later, models = (store.query(f"SELECT poem_id FROM poems WHERE {x}")[0].to_pylist() for x in (LATER, MODELS))
        text = Likeness.of(Words(store, later + models), find_language("la"))
    is_model = np.isin(text.words.poem, models)
    weights = fit(text, anchors(text, ~is_model, is_model), is_model)
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    print(weights)


if __name__ == "__main__":
    main()
