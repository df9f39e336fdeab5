"""Does all the work that a report presents."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from versestore.runtime.notebook import page
from versestore.store import Store
from versestore.store.columns import poem_column
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.disputed import Batch, Disputed, find_disputed, judge_poems
from versestore.stylometry.attribution.evidence import EVIDENCE_SCHEMA, evidence_rows
from versestore.stylometry.attribution.methods import Method
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.attribution.reading import Texts
from versestore.stylometry.attribution.rolling import (
    MOST_WORK_LINES,
    MOST_WORKS_DRAWN,
    WINDOW_LINES,
    Course,
    by_work,
    roll,
    rolling_outcome,
)
from versestore.stylometry.attribution.selection import DISPUTED
from versestore.stylometry.attribution.training import Fit
from versestore.stylometry.attribution.validation import validate
from versestore.stylometry.attribution.verdicts import VERDICT_SCHEMA, verdict_table
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.cutting import FEWEST_LINES

FEATURES_A_VIEW = 4
FEWEST_WINDOWS_LONG = 3
# A plot can show no more.
MOST_WINDOWS, LEAST_STEP = 150, 25

log = logging.getLogger(__name__)


class Settings(NamedTuple):
    """As `make_report` takes them."""

    where: str | None
    reference: str | None
    by: str | None
    features: str | None
    model: Any
    sample_lines: int | None
    seed: int
    closed_set: bool
    disputed: str | None


@dataclass(frozen=True)
class Study:
    """What `run` and `make_report` found."""

    verdicts: pa.Table
    """As from `attribute`."""
    evidence: pa.Table
    """As from `explain`, for every text."""
    validation: Outcome | None = None
    """As from `evaluate`. None if there is no candidate."""
    model: Model | None = None
    """None if no poem is disputed."""
    rolling: Outcome | None = None
    """As from `rolling`, if a disputed work has 300 lines."""
    leads: pa.Table | None = None
    """If no poem has an author: for each text, the nearest authors of the language's population, by `rank`."""
    size_reason: str = ""
    closed_set: bool = False
    """Whether the author was assumed to be a candidate."""
    report: Path | None = None
    unread: Sequence[str] = ()
    """The files that could not be read, each with its cause."""

    def _repr_html_(self) -> str:
        return page(self.verdicts, *self.unread, *([f"The report is in {self.report}."] if self.report else []))


def study(store: Store, settings: Settings) -> tuple[Study, Corpus, list[Disputed]]:
    where, reference, by, features, model, sample_lines, seed, closed_set, _ = settings
    method = Method.named(model, seed)
    if by is not None:
        poem_column(store, by, ("speaker",))  # a mistyped name is refused before the long work
    any_disputed = bool(store.value(f"SELECT count(*) FROM poems WHERE {DISPUTED}"))
    corpus = read_corpus(
        store, Request(where, None, features, method.features, seed, portable=any_disputed, reference=reference)
    )
    disputed = find_disputed(store, corpus.reading.lang, corpus.reading.kind, DISPUTED, by)
    size, reason = (sample_lines, "as asked") if sample_lines else _sample_size(corpus, disputed)
    unit = "sentences" if corpus.reading.kind == "prose" else "lines"
    log.info("Testing on passages of %d %s, %s.", size, unit, reason)
    fit = Fit(corpus, method, size, seed, closed_set)
    validation = validate(store, fit, size, by=by)
    _log(validation, closed_set)
    found = Study(
        VERDICT_SCHEMA.empty_table(),
        EVIDENCE_SCHEMA.empty_table(),
        validation,
        size_reason=reason,
        closed_set=closed_set,
    )
    if disputed:
        trained = fit.model(store)
        verdicts, evidence, rolled = _judge(store, disputed, trained)
        found = replace(found, verdicts=verdicts, evidence=evidence, model=trained, rolling=rolled)
    else:
        log.info("Every poem has an author, so there is nothing to attribute.")
    return found, corpus, disputed


def _log(validation: Outcome, closed_set: bool) -> None:
    found = validation.summary
    if found["authors"] > 1:
        log.info(
            "Cross-validation: the best guess is right for %.0f%% of %d passages by %d authors.",
            *(100 * found["accuracy"], found["passages"], found["authors"]),
        )
    if shares := [row["strangers_attributed"] for row in found["strangers"] if row["disputed"] and not closed_set]:
        log.info(
            "Of other authors' passages as long as the disputed texts, up to %.1f%% would be taken for a candidate's.",
            100 * max(shares),
        )


def _sample_size(corpus: Corpus, disputed: list[Disputed]) -> tuple[int, str]:
    lengths = [poem.lines for poem in disputed if not poem.obstacle and poem.lines >= FEWEST_LINES]
    if lengths and np.median(lengths) < corpus.sample_size():
        return int(np.quantile(lengths, 0.5, method="nearest")), "the middle length of the disputed texts"
    return corpus.sample_size(), "as long as the known texts allow"


def _judge(store: Store, disputed: list[Disputed], model: Model) -> tuple[pa.Table, pa.Table, Outcome | None]:
    """The verdicts, the evidence and the course of the long works, from one count of the texts."""
    works, evidence = _long_works(store, model), []
    courses: dict[str, Course | None] = {}

    def roll_work(name: str, texts: Texts) -> None:
        step = np.clip(sum(poem.lines for poem in works[name]) // MOST_WINDOWS, LEAST_STEP, WINDOW_LINES)
        courses[name] = roll(name, works[name], texts, model, WINDOW_LINES, int(step))

    def batches() -> Iterator[Batch]:
        for batch in judge_poems(store, disputed, model, retag=False):
            evidence.append(pa.Table.from_pylist(list(evidence_rows(batch, model, FEATURES_A_VIEW)), EVIDENCE_SCHEMA))
            counted = {poem_id for text in batch.poems for poem_id in text.poem_ids}
            for name, poems in works.items():
                if name not in courses and counted.issuperset(poem.poem_id for poem in poems):
                    roll_work(name, batch.texts)
            yield batch

    verdicts = verdict_table(store, disputed, model, batches())
    for name in works.keys() - courses:  # those that fell into several batches
        roll_work(name, model.reading.count(store, [poem.poem_id for poem in works[name]]))
    rolled = list(filter(None, map(courses.get, works)))
    return (
        verdicts,
        pa.concat_tables([EVIDENCE_SCHEMA.empty_table(), *evidence]),
        rolling_outcome(rolled, model) if rolled else None,
    )


def _long_works(store: Store, model: Model) -> dict[str, list[Disputed]]:
    works = by_work(find_disputed(store, model.reading.lang, model.reading.kind, DISPUTED))
    sizes = {name: sum(poem.lines for poem in poems) for name, poems in works.items()}
    long = [name for name, size in sizes.items() if FEWEST_WINDOWS_LONG * WINDOW_LINES <= size <= MOST_WORK_LINES]
    return {name: works[name] for name in sorted(long, key=lambda name: -sizes[name])[:MOST_WORKS_DRAWN]}
