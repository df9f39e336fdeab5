"""Fits the weights of `parallels` on Latin poets and their models. It uses no list of known parallels.

    python training/parallels.py latin.duckdb

An anchor is a word that a later poet shares with a model, and its control is another word of the models at the same
place in the line. Like words turn up around both by chance, and around the anchor by borrowing too. So a like word's
odds of lying at the anchor are 1 plus the odds of a borrowing, which maximum likelihood fits as a log-linear model.
Pairs of common words are left out, as idiom joins them. The same is done around the pairs so found, for
what a third word and the context add. Lucan is left out, since he is scored.
"""

import argparse
import json
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import versestore
from versestore.plugin import find_language
from versestore.searching.likeness import REACH, WEIGHTS_FILE, Evidence, Floats, Likeness
from versestore.searching.words import Integers, Mask, WordStream

MODELS = "author IN ('vergil', 'lucretius') OR work = 'metamorphoses'"
LATER = f"NOT ({MODELS}) AND author NOT IN ('lucan', 'ennius', 'catullus')"
ANCHORS, AT_ONCE, LEAST_IDF, LEAST_PAIR_IDF, LEAST_ODDS = 2_000_000, 20_000, 4, 14, 0.5

dice = np.random.default_rng(0)


def drawn_alike(kinds: Integers, wanted: Integers, among: Mask) -> Integers:
    """For each wanted word, a random one of its kind among these, or -1."""
    places = np.flatnonzero(among)[np.argsort(kinds[among], kind="stable")]
    first, stop = (np.searchsorted(kinds[places], kinds[wanted], side) for side in ("left", "right"))
    return np.where(stop > first, places[dice.integers(first, np.maximum(stop, first + 1)) % len(places)], -1)


def in_parts(find: Callable[[Integers, Integers], tuple], target: Integers, other: Integers) -> list[Integers]:
    """Joins what `find` gives for some places at a time: their rows, and arrays of words."""
    starts = range(0, len(target), AT_ONCE)
    parts = [(at, find(target[at : at + AT_ONCE], other[at : at + AT_ONCE])) for at in starts]
    return [np.concatenate(arrays) for arrays in zip(*((rows + at, *rest) for at, (rows, *rest) in parts), strict=True)]


def fit(evidence: Evidence, at_anchor: Mask, offset: Floats | float = 0) -> dict[str, float]:
    values = np.column_stack(list(evidence.values())).astype(np.float32)
    scale = 1 / np.sqrt((values**2).mean(axis=0) + 0.1)

    def loss(scaled: Floats) -> tuple[float, Floats]:
        ratio = offset + (values @ (scaled * scale).astype(np.float32)).astype(float)
        odds = np.logaddexp(0, ratio)
        slope = ((expit(odds) - at_anchor) * expit(ratio)).astype(np.float32)
        return (np.logaddexp(0, odds) - at_anchor * odds).sum(), slope @ values * scale

    best = minimize(loss, np.zeros(len(scale)), jac=True, method="BFGS", options={"gtol": 1})
    weights = dict(zip(evidence, (best.x * scale).round(2).tolist(), strict=True))
    print(f"{at_anchor.sum():,} like words at anchors and {(~at_anchor).sum():,} at controls: {weights}")
    return weights


def total(evidence: Evidence, weights: dict[str, float]) -> Floats:
    return sum(weights[name] * values for name, values in evidence.items())


def second_words(text: Likeness, models: Mask) -> tuple[dict[str, float], Integers, Floats]:
    """The weights, and the likely pairs with their log odds. Four rows: a word and its source, then the next two."""
    lemma = text.lemma.ids
    word = dice.choice(np.flatnonzero(~models & (text.lemma.idf(slice(None)) > LEAST_IDF)), ANCHORS)
    source = drawn_alike(lemma, word, models)
    word, source = np.unique(np.array([word, source])[:, source >= 0], axis=1)
    centres = np.r_[source, drawn_alike(text.place, source, models)]
    rows, target, other = in_parts(text.near, np.tile(word, 2), centres)
    at_anchor, anchor = rows < len(word), rows % len(word)
    word, source, centre = word[anchor], source[anchor], centres[rows]
    kept = (
        (target > word)
        & (other != centre)
        & (text.onset.ids[target] != text.onset.ids[word])
        & (lemma[target] != lemma[word])
    )
    kept &= text.of_words(word, source)["idf"] + text.of_words(target, other)["idf"] > LEAST_PAIR_IDF
    word, source, centre, target, other, at_anchor = (x[kept] for x in (word, source, centre, target, other, at_anchor))
    first, second = text.of_words(word, source), text.of_words(target, other)
    evidence = {name: first[name].astype(np.float32) + second[name] for name in first}
    evidence |= text.of_steps(word, centre, target, other)
    weights = fit(evidence, at_anchor)
    odds = total(evidence, weights)
    likely = at_anchor & (odds > np.log(LEAST_ODDS))
    return weights, np.array([word, source, target, other])[:, likely], odds[likely]


def further_words(
    text: Likeness, models: Mask, weights: dict[str, float], pairs: Integers, odds: Floats
) -> dict[str, float]:
    """The weights with those of the context, and with each word's constant set to what a third word adds."""
    lemma, (fellow, _, word, source) = text.lemma.ids, pairs
    control = drawn_alike(lemma.astype(np.int64) << 16 | text.place + 1, source, models)
    kept = np.flatnonzero(control != source)
    fellow, word, borrowed = (np.tile(x[kept], 2) for x in (fellow, word, log_expit(odds)))
    centre = np.r_[source[kept], control[kept]]

    def is_new(rows: Integers, target: Integers) -> Mask:
        return (lemma[target] != lemma[word[rows]]) & (lemma[target] != lemma[fellow[rows]])

    rows, target, other = in_parts(text.near, word, centre)
    new = is_new(rows, target) & is_new(rows, other) & (target > word[rows]) & (other != centre[rows])
    rows, target, other = rows[new], target[new], other[new]
    known = total(text.of_words(target, other) | text.of_steps(word[rows], centre[rows], target, other), weights)
    more = fit({"third": np.ones(len(rows))}, rows < len(kept), borrowed[rows] + known)["third"]
    rows, target, evidence = text.of_context(word, centre)
    new = is_new(rows, target) & (np.abs(target - word[rows]) > REACH)
    context = fit({name: values[new] for name, values in evidence.items()}, rows[new] < len(kept), borrowed[rows[new]])
    constants = {name: round(weights[name] + more, 2) for name in ("lemma", "onset", "ending")}
    return weights | constants | context | {"prior": round(-2 * more, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", help="an annotated store of Latin verse")
    with versestore.open_store(parser.parse_args().store) as store:
        later, models = (store.query(f"SELECT poem_id FROM poems WHERE {x}")[0].to_pylist() for x in (LATER, MODELS))
        text = Likeness.of(WordStream(store, later + models), find_language("la"))
    is_model = np.isin(text.words.poem, models)
    weights = further_words(text, is_model, *second_words(text, is_model))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
