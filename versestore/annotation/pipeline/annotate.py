"""Fills every layer that is missing or out of date."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import cache, partial
from itertools import accumulate, chain
from pathlib import Path

import pyarrow as pa

from versestore.annotation.pipeline.chain import build_chain
from versestore.annotation.pipeline.choices import record_choices
from versestore.annotation.pipeline.planning import Work, plan
from versestore.annotation.pipeline.tagging import Tagging
from versestore.annotation.pipeline.worker import warm_up
from versestore.plugin.layers import LAYERS
from versestore.runtime.executor import keeping_workers, open_executor, workers_are_kept
from versestore.runtime.files import PathLike
from versestore.runtime.progress import progress
from versestore.session import changing
from versestore.store import Store, StoreLike, quote_text
from versestore.store.completing import complete
from versestore.store.results import EDITED_RUN, among, layers_of
from versestore.store.runs import choose_run

# Below this, starting workers and loading the models in each costs more than it saves.
LINES_WORTH_WORKERS = 25_000
# The same for workers that start while the files are read, and about the bytes of that much plain verse.
LINES_WORTH_KEPT_WORKERS, BYTES_WORTH_KEPT_WORKERS = 8_000, 400_000
TIMEOUT = 30.0
MOST_FAILURES_NAMED = 20

log = logging.getLogger(__name__)


def annotate(
    store: StoreLike,
    *,
    taggers: Sequence[str] = (),
    settings: Mapping[str, str] | None = None,
    pronunciations: PathLike | None = None,
    prefer: str | None = None,
    corpus: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    timeout: float = TIMEOUT,
) -> pa.Table:
    """Fill every layer that is missing or out of date, and return the poems, lines and failures of each tagger.

    `taggers` names taggers to use in place of the defaults and of the corpus's own annotation, or is `["default"]`.
    `settings` maps `"TAGGER.OPTION"` to a value. `pronunciations` is a list that overrides espeak. `prefer` is
    `"corpus"` or `"taggers"`, for layers that both have. The store remembers these four, for `corpus` or for all.
    `timeout` is the seconds that a worker may take for a thousand lines.
    """
    options = {**(settings or {}), **({"espeak.pronunciations": str(pronunciations)} if pronunciations else {})}
    with changing(store) as opened:
        if taggers or options or prefer or corpus:
            with opened.transaction():
                record_choices(opened, [taggers] if isinstance(taggers, str) else taggers, options, prefer, corpus)
                opened.protect([str(Path(pronunciations).expanduser().resolve())] if pronunciations else [])
                _plan(opened, "true")  # an unmet requirement must undo the choice that caused it
        return _complete(opened, "true", jobs, scheduler, timeout)


def workers_for(inputs: Iterable[object], jobs: int | None) -> AbstractContextManager[None]:
    """For a block that ingests and then annotates. If the files are large, its workers start while they are read."""
    paths = (Path(given).expanduser() for given in inputs if isinstance(given, str | os.PathLike))
    files = chain.from_iterable(path.rglob("*") if path.is_dir() else [path] for path in paths)
    with suppress(OSError, RuntimeError):  # ingest will say what is wrong with a path
        if any(size > BYTES_WORTH_KEPT_WORKERS for size in accumulate(file.stat().st_size for file in files)):
            return keeping_workers(jobs, warm_up)
    return nullcontext()


def renew(store: Store, poem_ids: Iterable[int]) -> None:
    """Bring just these poems' layers up to date, as after a correction."""
    _complete(store, among(poem_ids), None, None, TIMEOUT)


def _plan(store: Store, poems: str) -> list[Work]:
    return plan(store, cache(partial(build_chain, store, refit=poems == "true")), poems)


def _complete(store: Store, poems: str, jobs: int | None, scheduler: str | None, timeout: float) -> pa.Table:
    """Plan and work in rounds, since a fit or a correction has to wait for the layers before it."""
    store.db.execute(f"DELETE FROM _failures WHERE {poems}")
    with store.transaction():
        for layer in layers_of(store).values():
            if layer.derived and layer.name in LAYERS:
                complete(store.db, LAYERS[layer.name], f"run_id <= {EDITED_RUN} AND {poems}")
    works = _switch_runs(store, poems)
    for lang, layers in sorted({(work.lang, ", ".join(work.missing)) for work in works if work.missing}):
        log.warning("No tagger gives these layers for the language %s, so they stay empty: %s.", lang, layers)
    poem_counts: Counter[tuple[str, str]] = Counter()
    line_counts: Counter[tuple[str, str]] = Counter()
    for work in works:
        for step in work.steps:
            poem_counts[work.lang, step.tagger.name] += len(work.poems)
            line_counts[work.lang, step.tagger.name] += work.line_count
    if line_counts:
        tagged = among({poem_id for work in works if work.steps for poem_id in work.poem_ids})
        large = max(line_counts.values()) >= (LINES_WORTH_KEPT_WORKERS if workers_are_kept() else LINES_WORTH_WORKERS)
        isolated = any(step.tagger.isolated for work in works for step in work.steps)
        with ExitStack() as stack:
            executor = stack.enter_context(open_executor(jobs, scheduler, large=large, isolated=isolated))
            if large:
                executor.warm_up(warm_up)
            advance = stack.enter_context(progress("Annotating", line_counts.total()))
            tagging = Tagging(store, executor, timeout)
            while pending := [work for work in works if work.steps]:
                if not tagging.prepare(pending):
                    tagging.run(pending, advance)
                works = _switch_runs(store, poems)
        _name_nonsense(store, tagged)
    _name_failures(store, poems)
    rows = [(*map(quote_text, key), poem_counts[key], count) for key, count in line_counts.items()]
    # Made in SQL because building an Arrow table from Python values imports pandas, which is slow to load.
    return store.query(f"""
        SELECT lang, tagger, poems, lines,
               (SELECT count(*) FROM _failures f JOIN _poems p USING (poem_id)
                WHERE p.lang = done.lang AND f.tagger = done.tagger) AS failed
        FROM (VALUES ('', '', 0, 0, -1){"".join(f", ({', '.join(map(str, row))}, {n})" for n, row in enumerate(rows))})
             done(lang, tagger, poems, lines, position)
        WHERE position >= 0 ORDER BY position
    """)


def _switch_runs(store: Store, poems: str) -> list[Work]:
    """Put held runs into use where that is all it takes, and return the work that is left."""
    works = _plan(store, poems)
    while any(work.switches for work in works):
        with store.transaction():
            for work in works:
                for layer, run_id in work.switches[:1]:  # one switch may outdate the next
                    choose_run(store, layer, run_id, work.poem_ids)
        works = _plan(store, poems)
    return works


def _name_failures(store: Store, poems: str) -> None:
    failures = store.rows(f"SELECT source_id, tagger, message FROM failures WHERE {poems} ORDER BY poem_id, tagger")
    for source_id, tagger, message in failures[:MOST_FAILURES_NAMED]:
        log.warning("Failed on %s: %s %s", source_id, tagger, message)
    if len(failures) > MOST_FAILURES_NAMED:
        log.warning("%d more failures are listed in the view `failures`.", len(failures) - MOST_FAILURES_NAMED)


def _name_nonsense(store: Store, poems: str) -> None:
    names = store.rows(f"""
        SELECT source_id, lang FROM _poems
        SEMI JOIN (SELECT poem_id FROM layer_stress WHERE {poems} GROUP BY 1 HAVING max(confidence) = 0) USING (poem_id)
        ORDER BY poem_id
    """)
    if names:
        log.warning(
            "The taggers know few of the words of %d poem(s), so their confidence is 0: %s. "
            "Check the language, the encoding, and marks or spaces inside the words.",
            len(names),
            ", ".join(f"{name} (read as {lang})" for name, lang in names[:5]) + ", ..." * (len(names) > 5),
        )
