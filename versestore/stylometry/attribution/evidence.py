"""The features that weighed most in a verdict, and the lines that show them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import read_lines
from versestore.stylometry.attribution.disputed import Batch, SourceLike, judge_poems, opening
from versestore.stylometry.attribution.engine.data import ALL_VIEWS
from versestore.stylometry.attribution.engine.emphasis import VIEWS
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.features.arrays import Floats, Integers

EVIDENCE_SCHEMA = pa.schema(
    [
        ("poem_id", pa.int32()),
        *((name, pa.string()) for name in ("source_id", "view", "family", "feature", "speaks_for", "against")),
        *((name, pa.float64()) for name in ("weight", "rate", "rate_for", "rate_against")),
        ("line_nos", pa.list_(pa.int32())),
        ("example", pa.string()),
    ]
)
# The n-grams of one family repeat each other, and would crowd out the rest.
MOST_OF_A_FAMILY = 2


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

    `weight` is the feature's part in the lead over the runner-up. `rate`, `rate_for` and `rate_against` are how often
    it occurs in 100 lines of the poem and of the two authors. `line_nos` are the lines that show it, `example` one.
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
        rows = [row for batch in batches for row in evidence_rows(store, batch, loaded, top)]
    return pa.Table.from_pylist(rows, EVIDENCE_SCHEMA)


def evidence_rows(store: Store, batch: Batch, model: Model, top: int) -> Iterator[dict[str, Any]]:
    judge, columns, features = model.judge, model.reading.columns, model.reading.features
    lines = read_lines(store, [poem.poem_id for poem in batch.poems]).to_pydict()
    texts = dict(zip(zip(lines["poem_id"], lines["line_no"], strict=True), lines["text"], strict=True))
    calibration, views = judge.calibrations[ALL_VIEWS], np.array(columns.views)
    for number, (poem, span) in enumerate(zip(batch.poems, batch.spans, strict=True)):
        text = batch.counts[[number]]
        best, rival = np.argsort(-batch.judgements.probabilities[ALL_VIEWS][number], kind="stable")[:2]
        weights = judge.scorer.contributions(text, calibration.mix, best, rival)
        weights = weights * calibration.sharpness(text.sum(axis=1))
        families = columns.family[text.indices]
        rates = np.vstack(
            [text.data * 100 / max(len(span), 1), model.rates[[best, rival]][:, text.indices].toarray()], dtype=float
        )
        # A regression may weigh a feature against its plain sense, to offset another. That would explain nothing.
        weights = weights * ((rates[1] - rates[2]) * weights > 0) * (rates[0] > rates[1:].mean(axis=0))
        names = features["feature"].take(text.indices)
        chosen = [
            entry
            for view in VIEWS
            for sign, most in ((1, top), (-1, max(1, top // 3)))
            for entry in _weightiest(sign * weights * (views[families] == view), families, names, text.data, most)
        ]
        own = text.indices[chosen]
        shown = batch.texts.counts[span][:, own].toarray()
        for place, (entry, feature) in enumerate(zip(chosen, features.take(own).to_pylist(), strict=True)):
            order = slice(None, None, 1 if weights[entry] > 0 else -1)
            line_nos = batch.texts.line_no[span[shown[:, place] > 0]].tolist()
            yield {
                **poem._asdict(),
                **feature,
                "view": columns.views[families[entry]],
                **dict(zip(("speaks_for", "against"), [model.authors[best], model.authors[rival]][order], strict=True)),
                "weight": round(abs(float(weights[entry])), 4),
                "rate": round(rates[0, entry], 2),
                **dict(zip(("rate_for", "rate_against"), rates[1:, entry][order].round(2).tolist(), strict=True)),
                "line_nos": line_nos,
                "example": texts[poem.poem_id, batch.texts.line_no[span[shown[:, place].argmax()]]],
            }


def _weightiest(weights: Floats, families: Integers, names: pa.ChunkedArray, counts: Floats, most: int) -> list[int]:
    """A word that also counts as a lemma, or through its pieces, is listed once."""
    order = np.argsort(-weights, kind="stable")[: (weights > 0).sum()]
    each = max(MOST_OF_A_FAMILY, -(-most // max(len(np.unique(families[order])), 1)))
    chosen: dict[str, int] = {}
    taken: Counter[int] = Counter()
    for entry in order.tolist():
        if len(chosen) == most:
            break
        name = names[entry].as_py().strip("_")
        alike = [other for other, own in chosen.items() if counts[own] == counts[entry] or other == name]
        if taken[families[entry]] < each and not any(name in other or other in name for other in alike):
            chosen[name] = entry
            taken[families[entry]] += 1
    return list(chosen.values())
