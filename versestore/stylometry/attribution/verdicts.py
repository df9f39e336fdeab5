"""Gives a verdict on each disputed poem, and verifies one candidate against impostors."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import ndtr

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import Input
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.disputed import Batch, Disputed, SourceLike, ingested, judge_poems, opening
from versestore.stylometry.attribution.editions import ASPECTS
from versestore.stylometry.attribution.engine.data import ALL_VIEWS
from versestore.stylometry.attribution.engine.emphasis import VIEWS, WORDING
from versestore.stylometry.attribution.judge import (
    ATTRIBUTED,
    DISORDERED,
    FOREIGN,
    MIXED,
    NONE_OF_THESE,
    TOO_SHORT,
    TRAIN_AGAIN,
    UNCERTAIN,
    Doubt,
)
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.attribution.selection import kind_of_text
from versestore.stylometry.attribution.strangers.cohort import strength
from versestore.stylometry.attribution.training import NO_STRANGERS, too_little_known, train
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.selection import listed

VERDICT_SCHEMA = pa.schema(
    [
        ("source_id", pa.string()),
        ("author", pa.string()),
        ("probability", pa.float64()),
        ("verdict", pa.string()),
        ("log10_lr", pa.float64()),
        ("strength", pa.string()),
        ("poem_id", pa.int32()),
        *((name, pa.string()) for name in ("name", "title")),
        ("lines", pa.int32()),
        ("runner_up", pa.string()),
        *((name, pa.float64()) for name in ("runner_up_probability", "standing", "bar", "impostors", "verification")),
        *(
            field
            for view in (*VIEWS, WORDING)
            for field in ((view, pa.string()), (f"{view}_probability", pa.float64()))
        ),
        ("agree", pa.bool_()),
        *((name, pa.string()) for name in ("edition", "note")),
    ]
)
VERIFICATION_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source_id", "candidate")),
        *((name, pa.float64()) for name in ("log10_lr", "impostors", "probability")),
        *((name, pa.string()) for name in ("result", "strength", "note")),
    ]
)
DECIMALS = 4
KNOWN_HAND = "the known hand"
# An aspect is named if it makes up this much of the distance between two editions.
NAMED_SHARE = 0.2
_DOUBTS = {
    FOREIGN: "Most of its words are foreign to the model, so it may be in another language.",
    DISORDERED: "Its order of words cannot be told from a random one, so it is not attributed on its vocabulary.",
}
_OUTDATED = "This model is from an older versestore, and cannot test for strangers. Train it again for a verdict."

log = logging.getLogger(__name__)


def attribute(
    source: SourceLike, model: ModelLike, *, where: str | None = None, by: str | None = None, retag: bool = False
) -> pa.Table:
    """A row for each poem that has no author: the best guess, its probability, `log10_lr`, and the verdict.

    `source` is a store, or text files. `where` chooses other poems. `by` judges whole works, speakers or values of a
    meta key. The verdict is "attributed", "uncertain", "mixed", "none of these authors", "too short" or, from an
    outdated model, "train again". Annotation by other taggers than the model's is refused unless `retag` allows making
    it afresh.
    """
    loaded = load_model(model)
    with opening(source, loaded, where, by) as (store, poems):
        if not poems:
            log.warning(
                "There is no poem to attribute: %s.", "none meets the condition" if where else "all have an author"
            )
        return verdict_table(store, poems, loaded, judge_poems(store, poems, loaded, retag))


def verdict_table(store: Store, poems: list[Disputed], model: Model, batches: Iterable[Batch]) -> pa.Table:
    return pa.Table.from_pylist(_rows(store, poems, model, batches, None), VERDICT_SCHEMA)


def _rows(
    store: Store, poems: list[Disputed], model: Model, batches: Iterable[Batch], candidate: int | None
) -> list[dict[str, Any]]:
    unjudged = {"probability": 0.0, "verdict": UNCERTAIN}
    rows = {id(poem): {**poem._asdict(), **unjudged, "note": poem.obstacle} for poem in poems}
    training = {poem.poem_id: poem for poem in model.poems}
    for batch in batches:
        originals = model.sketches.originals(store, np.unique(batch.texts.poem_id).tolist())
        for number, poem in enumerate(batch.poems):
            row, notes = _verdict(batch, number, model.authors, candidate), _notes(store, batch, number, model)
            if original := next((training[originals[own]] for own in poem.poem_ids if own in originals), None):
                notes.append(
                    f"It repeats the training poem {original.source_id} by {original.author}, so the verdict is no "
                    "independent evidence."
                )
            if not len(batch.spans[number]):
                row, notes = {"verdict": TOO_SHORT, "lines": 0}, ["It has no words to judge."]
            rows[id(poem)] |= {**row, "note": " ".join(notes) or None}
    return list(rows.values())


def _verdict(batch: Batch, number: int, authors: list[str], candidate: int | None) -> dict[str, Any]:
    judged = batch.judgements
    probabilities = judged.probabilities[ALL_VIEWS][number]
    best, *others = np.argsort(-probabilities, kind="stable")
    shown = best if candidate is None else candidate
    row: dict[str, Any] = {
        "author": authors[best],
        "probability": probabilities[shown],
        "verdict": judged.verdicts[number],
        "lines": len(batch.spans[number]),
    }
    if others:
        row |= {"runner_up": authors[others[0]], "runner_up_probability": probabilities[others[0]]}
    if judged.standing is not None and judged.log10_lr is not None and judged.bars is not None:
        ratio, standing = judged.log10_lr[number, shown], judged.standing[number, shown]
        row |= {
            "standing": round(standing, 2),
            "bar": round(judged.bars[number, shown], 2),
            "impostors": ndtr(standing),
        }
        if row["verdict"] != TOO_SHORT and judged.doubts.get(number) != Doubt(FOREIGN):
            row |= {"log10_lr": round(ratio, 2), "strength": strength(ratio), "verification": 1 / (1 + 10**-ratio)}
            row["ruled_out"] = judged.ruled_out is not None and judged.ruled_out[number, shown]
    for view in judged.probabilities.keys() - {ALL_VIEWS}:
        own = judged.probabilities[view][number]
        row |= {view: authors[own.argmax()], f"{view}_probability": own.max()}
    if "versification" in row and "vocabulary" in row:
        row["agree"] = row["versification"] == row["vocabulary"]
    if (apart := judged.editions[number]).any():
        shares = np.maximum(apart, 0).sum(axis=0) / np.maximum(apart, 0).sum()
        aspects = " and ".join(aspect for aspect, share in zip(ASPECTS, shares, strict=True) if share >= NAMED_SHARE)
        row["edition"] = f"differs in {aspects} from {listed(np.array(authors)[apart.any(axis=1)], 3)}"
    return {
        name: round(float(value), DECIMALS) if isinstance(value, np.floating) else value for name, value in row.items()
    }


def _notes(store: Store, batch: Batch, number: int, model: Model) -> list[str]:
    judged = batch.judgements
    verdict, doubt = judged.verdicts[number], judged.doubts.get(number)
    if verdict == TRAIN_AGAIN:
        return [_OUTDATED]
    if doubt:
        return [_DOUBTS.get(doubt.reason) or _parts(store, batch, batch.poems[number], doubt, model.authors)]
    if verdict == UNCERTAIN and judged.standing is None:
        return [NO_STRANGERS.format(kind_of_text(model.reading.lang, model.reading.kind))]
    if verdict == UNCERTAIN and model.judge.little_known.any():
        return [too_little_known(np.array(model.authors)[model.judge.little_known])]
    return []


def _parts(store: Store, batch: Batch, poem: Disputed, doubt: Doubt, authors: list[str]) -> str:
    def place(span: Integers) -> str:
        first, last = batch.texts.lines.take([span[0], span[-1]]).to_pylist()
        if len(poem.poem_ids) == 1:
            return f"lines {first['line_no']} to {last['line_no']}"
        names = dict(
            store.rows(
                f"SELECT poem_id, display_name FROM poems WHERE {among(batch.texts.poem_id[span[[0, -1]]].tolist())}"
            )
        )
        return " to ".join(f"{names[own['poem_id']]}, line {own['line_no']}" for own in (first, last))

    known = next(authors[author] for _, author in doubt.parts if author is not None)
    likes = (
        f"{place(span)} ({f'unlike {known}' if own is None else f'like {authors[own]}'})" for span, own in doubt.parts
    )
    return f"Its parts disagree: {'; '.join(likes)}. `versestore rolling` shows the whole course."


def verify(
    source: SourceLike,
    model: ModelLike | None = None,
    candidate: str | None = None,
    *,
    known: Sequence[Input] = (),
    lang: str | None = None,
    where: str | None = None,
    by: str | None = None,
    retag: bool = False,
) -> pa.Table:
    """Test whether `candidate`, or else the likeliest author, wrote each disputed poem and no stranger did.

    In place of a model, `known` gives files that are by one hand, and `lang` their language if they do not say.
    `log10_lr` is the likelihood ratio against the population, and `strength` the same in words. `result` is
    "verified", "undecided", "rejected", or the verdict "mixed", "too short" or "train again".
    """
    if (model is None) == (not known):
        raise VersestoreError("Give either a model (--model), or texts of the known hand (--known).")
    if model is None:
        with ingested(known, lang, author=candidate or KNOWN_HAND) as store:
            model = train(store)
    loaded = load_model(model)
    if candidate is not None and candidate not in loaded.authors:
        raise VersestoreError(f"The model does not know {candidate!r}. Its authors: {listed(loaded.authors, 30)}.")
    with opening(source, loaded, where, by) as (store, poems):
        tested = None if candidate is None else loaded.authors.index(candidate)
        rows = _rows(store, poems, loaded, judge_poems(store, poems, loaded, retag), tested)
    for row in rows:
        row["candidate"] = candidate or row.get("author")
        row["result"] = _result(row)
    return pa.Table.from_pylist(rows, VERIFICATION_SCHEMA)


def _result(row: dict[str, Any]) -> str:
    verdict = row["verdict"]
    if verdict in (TOO_SHORT, MIXED, TRAIN_AGAIN):
        return str(verdict)
    if verdict == ATTRIBUTED:
        return "verified" if row["author"] == row["candidate"] else "rejected"
    return "rejected" if verdict == NONE_OF_THESE or row.get("ruled_out") else "undecided"
