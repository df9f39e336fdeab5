"""Gives a verdict on each disputed poem, and verifies one candidate against impostors."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.special import ndtr

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import Input
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.attribution.calibration import log10_ratios, strength
from versestore.stylometry.attribution.disputed import Batch, Disputed, SourceLike, ingested, judge_poems, opening
from versestore.stylometry.attribution.habits import ASPECTS, FORM
from versestore.stylometry.attribution.judge import (
    ATTRIBUTED,
    MIXED,
    NONE_OF_THESE,
    NOT_JUDGED,
    SURE,
    TOO_SHORT,
    TRAIN_AGAIN,
    UNCERTAIN,
    Judgements,
    Parts,
)
from versestore.stylometry.attribution.matrices import ALL_VIEWS
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.attribution.selection import kind_of_text
from versestore.stylometry.attribution.training import NO_STRANGERS, too_little_known, train
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.families import VIEWS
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
        *(field for view in VIEWS for field in ((view, pa.string()), (f"{view}_probability", pa.float64()))),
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
_NOTES = {
    NOT_JUDGED: "Most of its words are foreign to the model, so it may be in another language.",
    TRAIN_AGAIN: "This model is from an older versestore, or other spelling rules. Train it again for a verdict.",
}
_SHARED = {aspect: f"in an edition with the same {aspect}" for aspect in ASPECTS} | {FORM: "in the same metre and form"}

log = logging.getLogger(__name__)


def attribute(
    source: SourceLike,
    model: ModelLike,
    *,
    where: str | None = None,
    by: str | None = None,
    top: int = 2,
    retag: bool = False,
) -> pa.Table:
    """A row for each poem that has no author: the best guess, its probability, `log10_lr`, and the verdict.

    `source` is a store, or text files. `where` chooses other poems. `by` judges whole works, speakers or values of a
    meta key. The verdict is "attributed", "uncertain", "mixed", "none of these authors", "too short", "not judged" or,
    from an outdated model, "train again". With `top` above 2, `author_3`, `probability_3` and so on rank more
    candidates. Annotation by other taggers than the model's is refused unless `retag` allows making it afresh.
    """
    if top < 1:
        raise VersestoreError("Ask for 1 candidate or more.")
    loaded = load_model(model)
    with opening(source, loaded, where, by) as (store, poems):
        if not poems:
            log.warning(
                "There is no poem to attribute: %s.", "none meets the condition" if where else "all have an author"
            )
        return verdict_table(store, poems, loaded, judge_poems(store, poems, loaded, retag), top)


def verdict_table(
    store: Store, poems: list[Disputed], model: Model, batches: Iterable[Batch], top: int = 2
) -> pa.Table:
    kinds = {"author": pa.string(), "probability": pa.float64()}
    ranked = [(f"{name}_{n}", kinds[name]) for n in range(3, min(top, len(model.authors)) + 1) for name in kinds]
    return pa.Table.from_pylist(_rows(store, poems, model, batches, None), pa.schema([*VERDICT_SCHEMA, *ranked]))


def _rows(
    store: Store, poems: list[Disputed], model: Model, batches: Iterable[Batch], candidate: int | None
) -> list[dict[str, Any]]:
    unjudged = {"probability": 0.0, "verdict": NOT_JUDGED}
    rows = {id(poem): {**poem._asdict(), **unjudged, "note": poem.obstacle} for poem in poems}
    training = {poem.poem_id: poem for poem in model.poems}
    for batch in batches:
        originals = model.sketches.originals(store, np.unique(batch.texts.poem_id).tolist())
        for number, poem in enumerate(batch.poems):
            row, notes = _verdict(batch, number, model, candidate), _notes(store, batch, number, model, candidate)
            if original := next((training[originals[own]] for own in poem.poem_ids if own in originals), None):
                notes.append(
                    f"It repeats the training poem {original.source_id} by {original.author}, so the verdict is no "
                    "independent evidence."
                )
            if not len(batch.spans[number]):
                row, notes = {"verdict": TOO_SHORT, "lines": 0}, ["It has no words to judge."]
            rows[id(poem)] |= {**row, "note": " ".join(notes) or None}
    return list(rows.values())


def _verdict(batch: Batch, number: int, model: Model, candidate: int | None) -> dict[str, Any]:
    judged, authors = batch.judgements, model.authors
    row: dict[str, Any] = {"verdict": judged.verdicts[number], "lines": len(batch.spans[number])}
    if row["verdict"] == NOT_JUDGED:
        return row
    probabilities = judged.probabilities[ALL_VIEWS][number]
    best, *others = np.argsort(-probabilities, kind="stable")
    shown = best if candidate is None else candidate
    row |= {"author": authors[best], "probability": probabilities[shown]}
    for rank, other in enumerate(others, 2):
        names = ("runner_up", "runner_up_probability") if rank == 2 else (f"author_{rank}", f"probability_{rank}")
        row |= zip(names, (authors[other], probabilities[other]), strict=True)
    if judged.log10_lr is not None and judged.ruled_out is not None:
        ratio, z_score = judged.log10_lr[number, shown], judged.measures["style z"][number, shown]
        row |= {"standing": round(z_score, 2), "bar": judged.bar and round(judged.bar, 2), "impostors": ndtr(z_score)}
        if row["verdict"] != TOO_SHORT:
            row |= {"log10_lr": round(ratio, 2), "strength": strength(ratio), "verification": 1 / (1 + 10**-ratio)}
            row["ruled_out"] = judged.ruled_out[number, shown]
    for view in judged.probabilities.keys() - {ALL_VIEWS}:
        own = judged.probabilities[view][number]
        row |= {view: authors[own.argmax()], f"{view}_probability": own.max()}
    if "versification" in row and "vocabulary" in row:
        row["agree"] = row["versification"] == row["vocabulary"]
    if model.weights and model.judge.verifier:
        gaps = {aspect: judged.measures[f"{aspect} gap"][number] for aspect in ASPECTS if aspect != FORM}
        unlike = {aspect: gap - gap.min() > model.weights.unlike[aspect] for aspect, gap in gaps.items()}
        if aspects := " and ".join(aspect for aspect, own in unlike.items() if own.any()):
            row["edition"] = f"differs in {aspects} from {listed(np.array(authors)[sum(unlike.values()) > 0], 3)}"
    return {
        name: round(float(value), DECIMALS) if isinstance(value, np.floating) else value for name, value in row.items()
    }


def _notes(store: Store, batch: Batch, number: int, model: Model, candidate: int | None) -> list[str]:
    judged = batch.judgements
    verdict = judged.verdicts[number]
    if verdict == MIXED:
        return [_parts(store, batch, batch.poems[number], judged.parts[number], model.authors)]
    if verdict == UNCERTAIN:
        return [_doubt(judged, number, model, judged.best[number] if candidate is None else candidate)]
    return [_NOTES[verdict]] if verdict in _NOTES else []


def _doubt(judged: Judgements, number: int, model: Model, author: int) -> str:
    """Why a text is not attributed to the author, and what would settle it."""
    verifier, name, chances = model.judge.verifier, model.authors[author], judged.probabilities[ALL_VIEWS][number]
    assert verifier is not None
    if judged.log10_lr is None and not model.closed_set:
        return NO_STRANGERS.format(kind_of_text(model.reading.lang, model.reading.kind))
    if verifier.little_known[author]:
        return too_little_known([name])
    if judged.log10_lr is None or judged.bar is None or judged.log10_lr[number, author] >= judged.bar:
        rival = model.authors[np.where(np.arange(len(chances)) == author, -1, chances).argmax()]
        return f"{name} and {rival} are too close, with a probability under {SURE}. More known texts would help."
    shape = judged.log10_lr.shape
    own = {key: np.broadcast_to(value, shape)[number, author] for key, value in judged.measures.items()}

    def ratio_without(*aspects: str) -> float:
        return float(log10_ratios(verifier.weights, own | {f"{aspect} isolation": np.zeros(()) for aspect in aspects}))

    if ratio_without(*ASPECTS) >= judged.bar:
        aspect = max(ASPECTS, key=ratio_without)
        return (
            f"It shares its {aspect} with {name} and with no impostor, which could explain the likeness. "
            f"Reference texts by other authors {_SHARED[aspect]} would settle it."
        )
    if unlike := [aspect for aspect in ASPECTS if own[f"{aspect} gap"] > verifier.weights.unlike[f"{aspect} gap"]]:
        return (
            f"It differs from {name}'s known texts in {' and '.join(unlike)}, which could hide a likeness. "
            f"Known texts {_SHARED[unlike[-1]]} would help."
        )
    if verifier.cohort.one_work[author] and judged.log10_lr[number, author] < verifier.weights.against:
        return f"It is unlike {name}'s one known work, but one work cannot rule its author out. A second would."
    return f"A stranger could come as near to {name}. A longer text, or more known or reference texts, would help."


def _parts(store: Store, batch: Batch, poem: Disputed, parts: Parts, authors: list[str]) -> str:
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

    known = next(authors[author] for _, author in parts if author is not None)
    likes = (f"{place(span)} ({f'unlike {known}' if own is None else f'like {authors[own]}'})" for span, own in parts)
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
    "verified", "undecided", "rejected", or the verdict "mixed", "too short", "not judged" or "train again".
    """
    if (model is None) == (not known):
        raise VersestoreError("Give either a model (--model), or texts of the known hand (--known).")
    if model is None:
        with ingested(known, lang, author=candidate or KNOWN_HAND) as store:
            model = train(store)
    loaded = replace(load_model(model), closed_set=False)  # the question is whether a stranger wrote it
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
    if verdict in (TOO_SHORT, MIXED, NOT_JUDGED, TRAIN_AGAIN):
        return str(verdict)
    if verdict == ATTRIBUTED:
        return "verified" if row["author"] == row["candidate"] else "rejected"
    return "rejected" if verdict == NONE_OF_THESE or row.get("ruled_out") else "undecided"
