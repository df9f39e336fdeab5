"""Finds the poems to judge, in a store or in text files, and counts them as a model needs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeGuard

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import Frame, Input, is_database, one_or_many
from versestore.runtime.progress import progress
from versestore.store import Store, StoreLike, open_store
from versestore.store.columns import poem_column
from versestore.store.results import among
from versestore.stylometry.attribution.judge import Judgements
from versestore.stylometry.attribution.model import Model
from versestore.stylometry.attribution.reading import Texts
from versestore.stylometry.attribution.selection import DISPUTED, kind_of_text, readable_poems
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.sources import CORPUS

BATCH_LINES = 30_000
BATCH_POEMS = 1000

SourceLike = Store | Input | Sequence[Input]


class Disputed(NamedTuple):
    """A text to judge: a poem, or the lines of several that are taken together."""

    poem_id: int
    """Of several, the first."""
    source_id: str
    name: str
    title: str | None
    work: str | None
    lines: int
    obstacle: str | None
    """Why the model cannot judge it."""
    poem_ids: list[int]
    speaker: str | None = None


@contextmanager
def opening(
    source: SourceLike, model: Model, where: str | None, by: str | None = None
) -> Iterator[tuple[Store, list[Disputed]]]:
    """A store's poems that have no author or that meet `where`; or all those of some files, annotated in memory."""
    paths: list[Store | Input] = one_or_many(source)
    if len(paths) == 1 and _is_store(paths[0]):
        with open_store(paths[0]) as store:
            yield store, find_disputed(store, model.reading.lang, model.reading.kind, where or DISPUTED, by)
        return
    from versestore.annotation.pipeline.annotate import annotate

    files = [path for path in paths if not isinstance(path, Store) and not _is_store(path)]
    if len(files) < len(paths) or not files:
        raise VersestoreError("Give one store, or any number of text files.")
    settings = {own.tagger: own.settings for own in model.reading.taggers.values() if own.tagger != CORPUS}
    with ingested(files, model.reading.lang, author="unknown", prose=model.reading.kind == "prose") as store:
        # As if they were the store's own, so that a file which they name is loaded only with the user's consent.
        chosen = [(None, model.reading.lang, name, own) for name, own in settings.items() if own not in (None, "{}")]
        store.insert("_settings", chosen)
        if settings or model.reading.metre:
            annotate(store, taggers=sorted(settings))
        yield store, find_disputed(store, model.reading.lang, model.reading.kind, where, by)


@contextmanager
def ingested(files: Sequence[Input], lang: str | None, author: str, prose: bool = False) -> Iterator[Store]:
    """The bare text of some files, in a store in memory."""
    from versestore.corpus.intake.ingest import ingest  # the readers take long to import

    with Store() as store:
        if unread := ingest(store, files, lang, text_only=True, prose=prose, author=author).problems:
            raise VersestoreError(f"Nothing was judged, as {len(unread)} of the files could not be read.")
        yield store


def _is_store(path: Store | Input) -> TypeGuard[StoreLike]:
    if isinstance(path, Frame):
        return False
    # By its name first: reading a store that this process has open would release the lock on it.
    return isinstance(path, Store) or Path(path).suffix in (".duckdb", ".db") or is_database(Path(path).expanduser())


def find_disputed(store: Store, lang: str, kind: str, where: str | None, by: str | None = None) -> list[Disputed]:
    """The poems that meet a condition or, with `by`, those of each work, of each speaker in a work, and so on."""
    rows = store.rows(f"""
        SELECT poem_id, source_id, display_name, title, work, line_count, lang, kind,
               poem_id IN (SELECT poem_id FROM _failures)
        FROM poems WHERE {store.predicate(where)} ORDER BY poem_id
    """)
    poems, readable = [], set(readable_poems(store, lang, kind))
    for *poem, its_lang, its_kind, failed in rows:
        obstacle = "Its annotation failed; the view `failures` says why." if failed else None
        if poem[0] not in readable:
            obstacle = f"It is {kind_of_text(its_lang, its_kind)}, and the model knows only {kind_of_text(lang, kind)}."
        poems.append(Disputed._make([*poem, obstacle, poem[:1], None]))
    return poems if by is None else _grouped(store, poems, by)


def _grouped(store: Store, poems: list[Disputed], by: str) -> list[Disputed]:
    """A poem that has no such value, or that cannot be judged, stands alone."""
    key, spoken = poem_column(store, by, ("speaker",)), by == "speaker"
    rows = store.rows(f"""
        SELECT {key}::VARCHAR, {"coalesce(work, display_name)" if spoken else "min(work)"}, count(*),
               list(DISTINCT poem_id ORDER BY poem_id)
        FROM poems JOIN _lines USING (poem_id)
        WHERE {among(poem.poem_id for poem in poems if not poem.obstacle)} AND {key} IS NOT NULL
        GROUP BY ALL ORDER BY min((poem_id, line_no))
    """)
    groups = [
        Disputed(ids[0], name, name, None, work, lines, None, ids, value if spoken else None)
        for value, work, lines, ids in rows
        for name in [f"{work}: {value}" if spoken else value]
    ]
    taken = {poem_id for group in groups for poem_id in group.poem_ids}
    return sorted([*groups, *(poem for poem in poems if poem.poem_id not in taken)], key=lambda own: own.poem_id)


class Batch(NamedTuple):
    """Some texts, each judged alone."""

    poems: list[Disputed]
    texts: Texts
    spans: list[Integers]
    """The rows of `texts` that each has."""
    judgements: Judgements


def judge_spans(model: Model, texts: Texts, spans: list[Integers]) -> Judgements:
    with threadpool_limits(1):
        return model.judge.judge(texts, spans)


def judge_poems(store: Store, poems: list[Disputed], model: Model, retag: bool) -> Iterator[Batch]:
    """Judge the texts that can be judged, a batch at a time."""
    poems = [poem for poem in poems if not poem.obstacle]
    loads = np.cumsum([max(poem.lines, BATCH_LINES // BATCH_POEMS) for poem in poems], dtype=np.int64) // BATCH_LINES
    with progress("Attributing", len(poems)) as advance:
        for load in np.unique(loads):
            own = poems[np.searchsorted(loads, load) : np.searchsorted(loads, load, "right")]
            texts = model.reading.count(store, sorted({n for poem in own for n in poem.poem_ids}), retag=retag)
            spans = [span_of(texts.lines, poem) for poem in own]
            yield Batch(own, texts, spans, judge_spans(model, texts, spans))
            advance(len(own))


def span_of(lines: pa.Table, poem: Disputed) -> Integers:
    chosen = np.isin(lines["poem_id"], poem.poem_ids)
    if poem.speaker is not None:
        chosen &= pc.equal(lines["speaker"], poem.speaker).fill_null(False).to_numpy()
    return np.flatnonzero(chosen)
