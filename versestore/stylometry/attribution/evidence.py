"""The features that weighed most in a verdict, and the lines that show them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from versestore.plugin import find_language
from versestore.runtime.errors import VersestoreError
from versestore.stylometry.attribution.calibration import sharpness
from versestore.stylometry.attribution.disputed import Batch, SourceLike, judge_poems, opening
from versestore.stylometry.attribution.judge import NOT_JUDGED
from versestore.stylometry.attribution.matrices import ALL_VIEWS
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.features.arrays import Floats, Integers, by_entry, take_columns
from versestore.stylometry.features.families import WORDING

EVIDENCE_SCHEMA = pa.schema(
    [
        ("poem_id", pa.int32()),
        *((name, pa.string()) for name in ("source_id", "name", "view", "family", "feature", "speaks_for", "against")),
        *((name, pa.float64()) for name in ("weight", "rate", "rate_for", "rate_against")),
        ("line_nos", pa.list_(pa.int32())),
        ("poem_ids", pa.list_(pa.int32())),
        ("example_no", pa.int32()),
        ("example", pa.string()),
    ]
)
# The n-grams of one family repeat each other, and would crowd out the rest.
MOST_OF_A_FAMILY = 2
# A word also counts through its pieces and its neighbours. Of features that share this much, one is listed.
SAME_LINES = 0.75
OTHER_HANDS = "other hands"


def explain(
    source: SourceLike,
    model: ModelLike,
    poem: str | int | None = None,
    *,
    top: int = 5,
    where: str | None = None,
    retag: bool = False,
) -> pa.Table:
    """For each disputed poem, or just `poem`, each view's `top` weightiest features, for the best guess or against it.

    `weight` is the feature's part in the lead over the runner-up or, for one candidate, over other hands.
    `rate`, `rate_for` and `rate_against` are how often
    it occurs in 100 lines of the poem and of the two authors. `line_nos` are the lines that show it,
    `poem_ids` their poems, and `example`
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
    judged, texts, vocabulary = batch.judgements, batch.texts, model.reading.chosen
    if model.judge.chooser is None:
        return
    counts, choice, names = judged.counts, model.choices[ALL_VIEWS], [*model.authors, OTHER_HANDS]
    ranks = np.c_[np.argsort(-judged.probabilities[ALL_VIEWS], kind="stable"), np.full(counts.shape[0], -1)][:, :2]
    terms = choice.terms
    if len(model.authors) == 1 and model.weights:
        terms = model.weights.mixes["style"]
    every = model.judge.chooser.contributions(counts, terms, *ranks.T) * by_entry(
        counts, sharpness(choice, counts.sum(axis=1))
    )
    known, features, line_nos = (
        model.rates.toarray(),
        vocabulary.features.combine_chunks(),
        texts.lines["line_no"].to_numpy(),
    )
    for number, (start, stop) in enumerate(pairwise(counts.indptr)):
        span, columns, weights = batch.spans[number], counts.indices[start:stop], every[start:stop]
        if not len(span) or judged.verdicts[number] == NOT_JUDGED:
            continue
        lines = texts.counts[span]
        rates = np.vstack(
            [lines.sum(axis=0)[columns] * 100 / len(span), known[np.ix_(ranks[number], columns)]], dtype=float
        )
        written = _Spellings(texts.lines["text"].take(span).to_pylist(), model.reading.lang)
        places = sparse.csr_array(take_columns(lines, columns).T)
        chosen = _telling(model, features, columns, weights, rates, written, places, top)
        for (entry, feature), shown in zip(chosen.items(), places[list(chosen)].toarray(), strict=True):
            order, example = slice(None, None, 1 if weights[entry] > 0 else -1), span[shown.argmax()]
            yield {
                **batch.poems[number]._asdict(),
                "view": vocabulary.columns.views[vocabulary.columns.view[columns[entry]]],
                "family": features["family"][columns[entry]].as_py(),
                "feature": feature,
                **dict(zip(("speaks_for", "against"), [names[rank] for rank in ranks[number][order]], strict=True)),
                "weight": round(abs(float(weights[entry])), 4),
                "rate": round(float(rates[0, entry]), 2),
                **dict(zip(("rate_for", "rate_against"), rates[1:, entry][order].round(2).tolist(), strict=True)),
                "line_nos": line_nos[span[shown > 0]].tolist(),
                "poem_ids": texts.poem_id[span[shown > 0]].tolist(),
                "example_no": line_nos[example],
                "example": texts.lines["text"][example].as_py(),
            }


class _Spellings:
    """Names a feature of the wording as a text writes it, since a spelling key need not be a word."""

    def __init__(self, lines: list[str], lang: str) -> None:
        words = Counter(re.findall(r"'?[^\W\d_]+(?:'[^\W\d_]+)*'?", " ".join(lines).lower().replace("’", "'")))
        forms = [word for word, _ in words.most_common()]
        self._text, self._forms = f"_{'_'.join(forms)}_", defaultdict(list, {"|": ["|"]})
        for form, key in zip(forms, find_language(lang).spelling_keys(forms), strict=True):
            self._forms[key].append(form)

    def name(self, feature: str) -> str | None:
        """Words that share a key are all named, as in love/low. None for a part of a key that the text lacks."""
        if all(word in self._forms for word in feature.split(" ")):
            return " ".join("/".join(self._forms[word]) for word in feature.split(" "))
        return feature if feature in self._text else None


def _telling(
    model: Model,
    features: pa.Table,
    columns: Integers,
    weights: Floats,
    rates: Floats,
    written: _Spellings,
    places: sparse.csr_array,
    top: int,
) -> dict[int, str]:
    """Each view's weightiest entries with their names. `places` has each entry's lines."""
    layout, chosen = model.reading.chosen.columns, dict[int, str]()
    # A regression may weigh a feature against its plain sense, to offset another. That would explain nothing.
    plain = np.flatnonzero(((rates[1] - rates[2]) * weights > 0) & (rates[0] > rates[1:].mean(axis=0)))
    order = plain[np.argsort(-np.abs(weights[plain]), kind="stable")]
    for number, view in enumerate(layout.views):
        entries = order[layout.view[columns[order]] == number]
        families = layout.family[columns[entries]].tolist()
        each, named = max(MOST_OF_A_FAMILY, -(-top // max(len(set(families)), 1))), dict[int, str]()
        taken, shown = Counter[int](), list[set[int]]()
        for entry, family in zip(entries.tolist(), families, strict=True):
            if len(named) == top:
                break
            feature = features["feature"][columns[entry]].as_py() if taken[family] < each else None
            if feature is None or (name := written.name(feature) if view == WORDING else feature) is None:
                continue
            lines = set(places.indices[places.indptr[entry] : places.indptr[entry + 1]].tolist())
            if all(len(lines & other) < SAME_LINES * len(lines | other) for other in shown):
                named[entry] = name
                shown.append(lines)
                taken[family] += 1
        chosen |= named
    return chosen
