"""The features that weighed most in a verdict, and the lines that show them."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from versestore.runtime.errors import VersestoreError
from versestore.stylometry.attribution.disputed import Batch, SourceLike, judge_poems, opening
from versestore.stylometry.attribution.engine.data import ALL_VIEWS
from versestore.stylometry.attribution.engine.emphasis import UNMARKED, VIEWS, WORDING
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.attribution.strangers.hashed import word_hashes
from versestore.stylometry.attribution.strangers.wording import word_features
from versestore.stylometry.features.arrays import Floats, Integers, by_entry, take_columns

EVIDENCE_SCHEMA = pa.schema(
    [
        ("poem_id", pa.int32()),
        *((name, pa.string()) for name in ("source_id", "name", "view", "family", "feature", "speaks_for", "against")),
        *((name, pa.float64()) for name in ("weight", "rate", "rate_for", "rate_against")),
        ("line_nos", pa.list_(pa.int32())),
        ("example_no", pa.int32()),
        ("example", pa.string()),
    ]
)
# The n-grams of one family repeat each other, and would crowd out the rest.
MOST_OF_A_FAMILY = 2
OTHER_HANDS = "other hands"
_VIEWS = (*VIEWS, WORDING)


class _Weighed(NamedTuple):
    """The features of one text."""

    columns: Integers
    """Their places in `features` and in `lines`."""
    features: pa.Table
    families: Integers
    views: Integers
    """Places in `_VIEWS`."""
    weights: Floats
    """For the best guess and against its rival."""
    rates: Floats
    """In 100 lines of the text, of the best guess and of the rival."""
    lines: sparse.csr_array


def explain(
    source: SourceLike,
    model: ModelLike,
    poem: str | int | None = None,
    *,
    top: int = 5,
    where: str | None = None,
    retag: bool = False,
) -> pa.Table:
    """For each disputed poem, or just `poem`, each view's `top` features for the best guess, and those most against.

    `weight` is the feature's part in the lead over the runner-up or, for one candidate, over other hands. What a
    difference of editions kept out of the verdict is not listed. `rate`, `rate_for` and `rate_against` are how often
    it occurs in 100 lines of the poem and of the two authors. `line_nos` are the lines that show it, and `example`
    is the line `example_no`.
    """
    if top < 1:
        raise VersestoreError("Ask for 1 feature or more.")
    loaded = load_model(model)
    with opening(source, loaded, where if poem is None else "true") as (store, poems):
        if poem is not None:
            poem_id = store.poem_id(poem)
            poems = [own for own in poems if own.poem_id == poem_id]
            if poems[0].obstacle:
                raise VersestoreError(f"Cannot judge {poems[0].source_id}. {poems[0].obstacle}")
        batches = judge_poems(store, poems, loaded, retag)
        rows = [row for batch in batches for row in evidence_rows(batch, loaded, top)]
    return pa.Table.from_pylist(rows, EVIDENCE_SCHEMA)


def evidence_rows(batch: Batch, model: Model, top: int) -> Iterator[dict[str, Any]]:
    texts, line_nos, names = batch.texts, batch.texts.lines["line_no"].to_numpy(), [*model.authors, OTHER_HANDS]
    probabilities = batch.judgements.probabilities[ALL_VIEWS]
    ranks = np.c_[np.argsort(-probabilities, kind="stable"), np.full(len(probabilities), -1)][:, :2]
    by_families = _by_families(batch, model, ranks) if model.judge.chooser else repeat(None)
    for number, (poem, span, weighed) in enumerate(zip(batch.poems, batch.spans, by_families, strict=False)):
        best, rival = ranks[number]
        unread = batch.judgements.unread(number, [best, rival]) if UNMARKED in model.judge.calibrations else []
        if len(span) and model.judge.verifier and (weighed is None or len(unread) == len(VIEWS)):
            weighed = _by_wording(batch, number, model, best, rival)
        if weighed is None or not len(span):
            continue
        columns, features, _, views, weights, rates, lines = weighed
        # Where the evidence is against the only candidate, so are most of the features that explain it.
        chosen = _telling(weighed, unread, -1 if rival < 0 and probabilities[number, best] < 0.5 else 1, top)
        places = take_columns(lines, columns[chosen]).toarray().T
        for entry, feature, shown in zip(chosen, features.take(columns[chosen]).to_pylist(), places, strict=True):
            order = slice(None, None, 1 if weights[entry] > 0 else -1)
            example = span[shown.argmax()]
            yield {
                **poem._asdict(),
                **feature,
                "view": _VIEWS[views[entry]],
                **dict(zip(("speaks_for", "against"), [names[best], names[rival]][order], strict=True)),
                "weight": round(abs(float(weights[entry])), 4),
                "rate": round(float(rates[0, entry]), 2),
                **dict(zip(("rate_for", "rate_against"), rates[1:, entry][order].round(2).tolist(), strict=True)),
                "line_nos": line_nos[span[shown > 0]].tolist(),
                "example_no": line_nos[example],
                "example": texts.lines["text"][example].as_py(),
            }


def _by_families(batch: Batch, model: Model, ranks: Integers) -> Iterator[_Weighed]:
    """For each text. `ranks` has its best guess and its rival."""
    assert model.judge.chooser is not None
    counts, layout, calibration = batch.counts, model.reading.columns, model.judge.calibrations[ALL_VIEWS]
    weights = model.judge.chooser.scorer.contributions(counts, calibration.mix, *ranks.T)
    weights *= by_entry(counts, calibration.sharpness(counts.sum(axis=1)))
    known, features = model.rates.toarray(), model.reading.features.combine_chunks()
    for span, rivals, (start, stop) in zip(batch.spans, ranks, pairwise(counts.indptr), strict=True):
        columns = counts.indices[start:stop]
        rates = np.vstack([counts.data[start:stop] * 100 / len(span), known[np.ix_(rivals, columns)]], dtype=float)
        yield _Weighed(
            *(columns, features, layout.family[columns], layout.view[columns]),
            *(weights[start:stop], rates, batch.texts.counts[span]),
        )


def _by_wording(batch: Batch, number: int, model: Model, best: int, rival: int) -> _Weighed:
    """Each word, with its stem and its pieces. What the order of the words gives has no name, and is not listed."""
    verifier, words, span = model.judge.verifier, batch.texts.words, batch.spans[number]
    assert verifier is not None
    lines = batch.texts.wording.take(span)
    text = lines.added([np.arange(len(span))])
    keys, counts, found = text.keys, text.words.toarray()[0], text.features()
    row = verifier.contrast.scale.rows(found)
    leads = verifier.contrast.weights[row.indices] / verifier.cohort.unit
    shares = np.zeros(len(found.hashes))
    shares[found.counts.indices] = row.data * (leads[:, best] - (rival >= 0) * leads[:, rival]) / found.counts.data
    parts = word_features(keys)
    weights = counts * (parts.counts @ shares[: len(parts.hashes)])
    known = verifier.words[[best, rival]]
    rates = take_columns(known, word_hashes(keys)).toarray() / np.maximum(known.sum(axis=1), 1)[:, None] * text.sizes
    written = {words.keys[word]: words.written[word] for word in words.word[np.isin(words.line, span)][::-1]}
    features = pa.table(
        {"family": ["word"] * len(keys), "feature": pa.array([written[key] for key in keys], pa.string())}
    )
    rates = np.vstack([counts, rates], dtype=float) * 100 / len(span)
    columns = np.arange(len(keys))
    return _Weighed(
        columns, features, 0 * columns, np.full(len(keys), _VIEWS.index(WORDING)), weights, rates, lines.words
    )


def _telling(weighed: _Weighed, unread: list[str], side: int, top: int) -> list[int]:
    """Each view's `top` entries on one side, and a few on the other."""
    weights, rates = weighed.weights, weighed.rates
    # A regression may weigh a feature against its plain sense, to offset another. That would explain nothing.
    plain = np.flatnonzero(((rates[1] - rates[2]) * weights > 0) & (rates[0] > rates[1:].mean(axis=0)))
    order = plain[np.argsort(-np.abs(weights[plain]), kind="stable")]
    views, signs = weighed.views[order], np.sign(weights[order])
    return [
        entry
        for view in np.unique(views)
        if _VIEWS[view] not in unread
        for sign, most in ((side, top), (-side, max(1, top // 3)))
        for entry in _unlike(weighed, order[(views == view) & (signs == sign)], most)
    ]


def _unlike(weighed: _Weighed, order: Integers, most: int) -> list[int]:
    """The first of some entries. A word that also counts as a lemma, or through its pieces, is listed once."""
    families, names, counts = weighed.families[order].tolist(), weighed.features["feature"], weighed.rates[0]
    each = max(MOST_OF_A_FAMILY, -(-most // max(len(set(families)), 1)))
    chosen: dict[str, int] = {}
    taken: Counter[int] = Counter()
    for entry, family in zip(order.tolist(), families, strict=True):
        if len(chosen) == most:
            break
        if taken[family] < each:
            name = names[weighed.columns[entry]].as_py().strip("_")
            alike = [other for other, own in chosen.items() if counts[own] == counts[entry] or other == name]
            if not any(name in other or other in name for other in alike):
                chosen[name] = entry
                taken[family] += 1
    return list(chosen.values())
