"""Gives a verdict on each disputed poem, and verifies one candidate against impostors."""

import logging
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.attribution.disputed import Batch, Disputed, SourceLike, judge_poems, opening
from versestore.stylometry.attribution.engine.data import ALL_VIEWS
from versestore.stylometry.attribution.engine.emphasis import VIEWS
from versestore.stylometry.attribution.engine.judge import ATTRIBUTED, NONE_OF_THESE, TOO_SHORT, UNCERTAIN
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.features.selection import listed

VERDICT_SCHEMA = pa.schema(
    [
        ("source_id", pa.string()),
        ("author", pa.string()),
        ("probability", pa.float64()),
        ("verdict", pa.string()),
        ("poem_id", pa.int32()),
        ("title", pa.string()),
        ("lines", pa.int32()),
        ("runner_up", pa.string()),
        *((name, pa.float64()) for name in ("runner_up_probability", "impostors", "verification")),
        *(field for view in VIEWS for field in ((view, pa.string()), (f"{view}_probability", pa.float64()))),
        ("agree", pa.bool_()),
        ("note", pa.string()),
    ]
)
VERIFICATION_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source_id", "candidate")),
        *((name, pa.float64()) for name in ("impostors", "probability")),
        *((name, pa.string()) for name in ("result", "note")),
    ]
)
DECIMALS = 4
# A candidate who loses most impostor rounds, and is this improbable, is rejected.
IMPROBABLE = 0.05

log = logging.getLogger(__name__)


def attribute(source: SourceLike, model: ModelLike, *, where: str | None = None, retag: bool = False) -> pa.Table:
    """A row for each poem that has no author: the best guess, its probability, and the verdict.

    `source` is a store, or text files. `where` chooses other poems. The verdict is "attributed", "uncertain",
    "too short" or "none of these authors". The row also has what each view says alone, and whether versification and
    vocabulary `agree`. Annotation that differs from the model's is refused unless `retag` allows making it afresh.
    """
    loaded = load_model(model)
    with opening(source, loaded, where) as (store, poems):
        if not poems:
            log.warning(
                "There is no poem to attribute: %s.", "none meets the condition" if where else "all have an author"
            )
        return verdict_table(store, poems, loaded, judge_poems(store, poems, loaded, retag))


def verdict_table(store: Store, poems: list[Disputed], model: Model, batches: Iterable[Batch]) -> pa.Table:
    unjudged = {"probability": 0.0, "verdict": UNCERTAIN}
    rows = {poem.poem_id: {**poem._asdict(), **unjudged, "note": poem.obstacle} for poem in poems}
    for batch in batches:
        notes = _notes(store, batch, model)
        for number, poem in enumerate(batch.poems):
            rows[poem.poem_id] |= {**_verdict(batch, number, model.authors), "note": notes.get(poem.poem_id)}
    return pa.Table.from_pylist(list(rows.values()), VERDICT_SCHEMA)


def _verdict(batch: Batch, number: int, authors: list[str]) -> dict[str, Any]:
    judged = batch.judgements
    probabilities = judged.probabilities[ALL_VIEWS][number]
    best, second = np.argsort(-probabilities, kind="stable")[:2]
    row: dict[str, Any] = {
        "author": authors[best],
        "probability": probabilities[best],
        "verdict": judged.verdicts[number],
        "lines": len(batch.spans[number]),
        "runner_up": authors[second],
        "runner_up_probability": probabilities[second],
        "impostors": judged.impostors[number, best],
        "verification": judged.verification[number],
    }
    for view in judged.probabilities.keys() - {ALL_VIEWS}:
        own = judged.probabilities[view][number]
        row |= {view: authors[own.argmax()], f"{view}_probability": own.max()}
    if "versification" in row and "vocabulary" in row:
        row["agree"] = row["versification"] == row["vocabulary"]
    return {name: round(float(value), DECIMALS) if isinstance(value, float) else value for name, value in row.items()}


def _notes(store: Store, batch: Batch, model: Model) -> dict[int, str]:
    training = {poem.poem_id: poem for poem in model.poems}
    originals = model.sketches.originals(store, [poem.poem_id for poem in batch.poems])
    return {
        poem_id: f"It repeats the training poem {training[original].source_id} by {training[original].author}, "
        "so the verdict is no independent evidence."
        for poem_id, original in originals.items()
    }


def verify(
    source: SourceLike, model: ModelLike, candidate: str | None = None, *, where: str | None = None, retag: bool = False
) -> pa.Table:
    """Test by the impostors method whether `candidate`, or else the likeliest author, wrote each disputed poem.

    `impostors` is the share of 100 rounds, each on a random half of the features, in which the candidate fits the poem
    better than a random half of the model's other authors. `result` is "verified", "undecided", "rejected" or
    "too short".
    """
    loaded = load_model(model)
    if candidate is not None and candidate not in loaded.authors:
        raise VersestoreError(f"The model does not know {candidate!r}. Its authors: {listed(loaded.authors, 30)}.")
    with opening(source, loaded, where) as (store, poems):
        unjudged = {"candidate": candidate, "result": "undecided"}
        rows = {poem.poem_id: {"source_id": poem.source_id, **unjudged, "note": poem.obstacle} for poem in poems}
        for batch in judge_poems(store, poems, loaded, retag):
            judged, notes = batch.judgements, _notes(store, batch, loaded)
            for number, (poem, best) in enumerate(zip(batch.poems, judged.best, strict=True)):
                author = best if candidate is None else loaded.authors.index(candidate)
                won, probability = judged.impostors[number, author], judged.probabilities[ALL_VIEWS][number, author]
                rows[poem.poem_id] |= {
                    "candidate": loaded.authors[author],
                    "impostors": won,
                    "probability": round(probability, DECIMALS),
                    "result": _result(judged.verdicts[number], author == best, won, probability),
                    "note": notes.get(poem.poem_id),
                }
    return pa.Table.from_pylist(list(rows.values()), VERIFICATION_SCHEMA)


def _result(verdict: str, is_best: bool, won: float, probability: float) -> str:
    if verdict == TOO_SHORT:
        return verdict
    if verdict == ATTRIBUTED and is_best:
        return "verified"
    return "rejected" if verdict == NONE_OF_THESE or (won < 0.5 and probability < IMPROBABLE) else "undecided"
