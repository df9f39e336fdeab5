"""Finds the poems to judge, in a store or in text files, and counts them as a model needs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeGuard

import numpy as np
from scipy import sparse

from versestore.errors import VersestoreError
from versestore.files import Frame, Input, is_database, one_or_many
from versestore.progress import progress
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution.engine.judge import Judgements
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.attribution.reading import Reading, Texts
from versestore.stylometry.features.arrays import Integers, add_up
from versestore.stylometry.sources import CORPUS

BATCH_LINES = 30_000
BATCH_POEMS = 1000

SourceLike = Store | Input | Sequence[Input]


class Disputed(NamedTuple):
    poem_id: int
    source_id: str
    title: str | None
    work: str | None
    lines: int
    obstacle: str | None
    """Why the model cannot judge it."""


@contextmanager
def opening(source: SourceLike, model: Model, where: str | None) -> Iterator[tuple[Store, list[Disputed]]]:
    """A store's poems that have no author or that meet `where`; or all those of some files, annotated in memory."""
    paths: list[Store | Input] = one_or_many(source)
    if len(paths) == 1 and _is_store(paths[0]):
        with open_store(paths[0]) as store:
            yield store, find_disputed(store, model.reading, where or "author IS NULL")
        return
    from versestore.annotation.pipeline.annotate import annotate
    from versestore.corpus.intake.ingest import ingest

    files = [path for path in paths if not isinstance(path, Store) and not _is_store(path)]
    if len(files) < len(paths) or not files:
        raise VersestoreError("Give one store, or any number of text files.")
    taggers = sorted({own.tagger for own in model.reading.taggers.values()} - {CORPUS})
    with Store() as store:
        kind, lang = model.reading.kind, model.reading.lang
        if unread := ingest(store, files, lang, text_only=True, prose=kind == "prose", author="unknown").problems:
            raise VersestoreError(f"Nothing was judged, as {len(unread)} of the files could not be read.")
        annotate(store, taggers=taggers)
        yield store, find_disputed(store, model.reading, where)


def _is_store(path: Store | Input) -> TypeGuard[StoreLike]:
    if isinstance(path, Frame):
        return False
    # By its name first: reading a store that this process has open would release the lock on it.
    return isinstance(path, Store) or Path(path).suffix in (".duckdb", ".db") or is_database(Path(path).expanduser())


def find_disputed(store: Store, reading: Reading, where: str | None) -> list[Disputed]:
    rows = store.rows(f"""
        SELECT poem_id, source_id, title, work, line_count, lang, kind, poem_id IN (SELECT poem_id FROM _failures)
        FROM poems WHERE {store.predicate(where)} ORDER BY poem_id
    """)
    poems = []
    for *poem, lang, kind, failed in rows:
        obstacle = "Its annotation failed; the view `failures` says why." if failed else None
        if (lang, kind) != (reading.lang, reading.kind):
            obstacle = f"It is {lang} {kind}, and the model knows only {reading.lang} {reading.kind}."
        poems.append(Disputed._make([*poem, obstacle]))
    return poems


class Batch(NamedTuple):
    """Some poems, each judged alone."""

    poems: list[Disputed]
    texts: Texts
    spans: list[Integers]
    """The rows of `texts` that each poem has."""
    counts: sparse.csr_array
    judgements: Judgements


def poem_spans(texts: Texts, poems: Sequence[Disputed]) -> list[Integers]:
    ids = [poem.poem_id for poem in poems]
    return list(map(np.arange, np.searchsorted(texts.poem_id, ids), np.searchsorted(texts.poem_id, ids, "right")))


def judge_spans(model: Model, texts: Texts, spans: list[Integers]) -> tuple[sparse.csr_array, Judgements]:
    counts = add_up(texts.counts, spans)
    counts.sort_indices()  # the order of a sum must not depend on the other poems of the batch
    totals = np.array([texts.totals[span].sum() for span in spans])
    return counts, model.judge.judge(counts, np.array([len(span) for span in spans]), totals)


def judge_poems(store: Store, poems: list[Disputed], model: Model, retag: bool) -> Iterator[Batch]:
    """Judge the poems that can be judged, a batch at a time."""
    poems = [poem for poem in poems if not poem.obstacle]
    loads = np.cumsum([max(poem.lines, BATCH_LINES // BATCH_POEMS) for poem in poems], dtype=np.int64) // BATCH_LINES
    with progress("Attributing", len(poems)) as advance:
        for load in np.unique(loads):
            own = poems[np.searchsorted(loads, load) : np.searchsorted(loads, load, "right")]
            texts = model.reading.count(store, [poem.poem_id for poem in own], retag=retag)
            spans = poem_spans(texts, own)
            yield Batch(own, texts, spans, *judge_spans(model, texts, spans))
            advance(len(own))
