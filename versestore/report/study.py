"""Does all the work that a report presents."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from versestore.notebook import page
from versestore.store import Store
from versestore.stylometry.attribution.corpus import Corpus, Request, read_corpus
from versestore.stylometry.attribution.disputed import Disputed, find_disputed, judge_poems
from versestore.stylometry.attribution.evidence import EVIDENCE_SCHEMA, evidence_rows
from versestore.stylometry.attribution.methods import Method
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.attribution.rolling import (
    MOST_WORK_LINES,
    MOST_WORKS_DRAWN,
    WINDOW_LINES,
    by_work,
    roll,
    rolling_outcome,
)
from versestore.stylometry.attribution.selection import DISPUTED
from versestore.stylometry.attribution.training import fit_corpus, model_of
from versestore.stylometry.attribution.validation import validate
from versestore.stylometry.attribution.verdicts import VERDICT_SCHEMA, verdict_table
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.cutting import FEWEST_LINES

MOST_EXPLAINED = 100
FEATURES_A_VIEW = 4
FEWEST_WINDOWS_LONG = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Study:
    """What `run` and `make_report` found."""

    verdicts: pa.Table
    """As from `attribute`."""
    evidence: pa.Table
    """As from `explain`, for the first 100 poems."""
    validation: Outcome
    """As from `evaluate`."""
    model: Model | None
    """None if no poem is disputed."""
    rolling: Outcome | None
    """As from `rolling`, if a disputed work has 300 lines."""
    size_reason: str
    report: Path | None = None
    unread: Sequence[str] = ()
    """The files that could not be read, each with its cause."""

    def _repr_html_(self) -> str:
        return page(self.verdicts, *self.unread, *([f"The report is in {self.report}."] if self.report else []))


def study(
    store: Store,
    where: str | None,
    reference: str | None,
    features: str | None,
    model: Any,
    sample_lines: int | None,
    seed: int,
) -> tuple[Study, Corpus]:
    method = Method.named(model, seed)
    any_disputed = bool(store.value(f"SELECT count(*) FROM poems WHERE {DISPUTED}"))
    corpus = read_corpus(
        store, Request(where, None, features, method.features, seed, portable=any_disputed, reference=reference)
    )
    disputed = find_disputed(store, corpus.reading, DISPUTED)
    size, reason = (sample_lines, "as asked") if sample_lines else _sample_size(corpus, disputed)
    log.info("Sample size: %d lines, %s.", size, reason)
    fit = fit_corpus(corpus, method, size, seed, [size])
    validation = validate(store, corpus, method, fit, size, seed)
    found = validation.figures
    log.info(
        "Cross-validation: %.0f%% of %d passages by %d authors are attributed rightly.",
        *(100 * found["accuracy"], found["passages"], found["authors"]),
    )
    result = Study(VERDICT_SCHEMA.empty_table(), EVIDENCE_SCHEMA.empty_table(), validation, None, None, reason)
    if not disputed:
        log.info("Every poem has an author, so there is nothing to attribute.")
        return result, corpus

    trained = model_of(store, corpus, method, fit, seed)
    explained = list(judge_poems(store, disputed[:MOST_EXPLAINED], trained, retag=False))
    evidence = [row for batch in explained for row in evidence_rows(batch, trained, FEATURES_A_VIEW)]
    rest = judge_poems(store, disputed[MOST_EXPLAINED:], trained, retag=False)
    verdicts = verdict_table(store, disputed, trained, chain(explained, rest))
    result = replace(result, verdicts=verdicts, evidence=pa.Table.from_pylist(evidence, EVIDENCE_SCHEMA), model=trained)
    return replace(result, rolling=_rolling(store, disputed, trained)), corpus


def _sample_size(corpus: Corpus, disputed: list[Disputed]) -> tuple[int, str]:
    lengths = [poem.lines for poem in disputed if not poem.obstacle and poem.lines >= FEWEST_LINES]
    if lengths and np.median(lengths) < corpus.sample_size():
        return int(np.median(lengths)), "the middle length of the disputed poems"
    return corpus.sample_size(), "the longest usual size of which the candidates have enough samples"


def _rolling(store: Store, disputed: list[Disputed], model: Model) -> Outcome | None:
    works = by_work(disputed)
    sizes = {name: sum(poem.lines for poem in poems) for name, poems in works.items()}
    long = [name for name, size in sizes.items() if FEWEST_WINDOWS_LONG * WINDOW_LINES <= size <= MOST_WORK_LINES]
    tables = [
        roll(store, name, works[name], model, WINDOW_LINES, max(WINDOW_LINES // 10, sizes[name] // 500))
        for name in sorted(long, key=lambda name: -sizes[name])[:MOST_WORKS_DRAWN]
    ]
    return rolling_outcome(list(filter(None, tables))) if any(tables) else None
