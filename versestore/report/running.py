"""From files of poems, or from a store, to a report."""

import logging
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from versestore.annotation.pipeline.annotate import annotate, workers_for
from versestore.annotation.pipeline.chain import outdate_fits
from versestore.corpus.curation.ordering import is_out_of_order, renumbered, with_old_ids
from versestore.corpus.intake.ingest import ingest
from versestore.pages.rendering import page_path
from versestore.report.leads import lacks_candidates, study_leads
from versestore.report.page import render
from versestore.report.study import Settings, Study, study
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import Input, PathLike, check_output, one_or_many, replacing
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.attribution.disputing import disputing
from versestore.stylometry.attribution.methods import DEFAULT_MODEL, Method
from versestore.stylometry.attribution.selection import IN_REFERENCE_FOLDER

log = logging.getLogger(__name__)


def run(
    paths: Input | Iterable[Input],
    lang: str | None = None,
    store: StoreLike | None = None,
    out: PathLike = "report.html",
    *,
    where: str | None = None,
    reference: str | None = None,
    disputed: str | None = None,
    by: str | None = None,
    features: str | None = None,
    model: Any = DEFAULT_MODEL,
    sample_lines: int | None = None,
    closed_set: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    **reading: Any,
) -> Study:
    """Ingest and annotate files, cross-validate, attribute the poems that have no author, and write a report to `out`.

    The annotated poems are kept in `store`, if one is given, which follows the files as they change. `reading` are the
    options by which `ingest` reads, such as `prose` and `rulings`. The other arguments are those of `make_report`.
    """
    files: list[Input] = one_or_many(paths)
    target = page_path(check_output(out, files))
    if store is not None and not isinstance(store, Store) and Path(store).expanduser().resolve() == target.resolve():
        raise VersestoreError(f"{target} cannot be both the store and the report. Choose another name.")
    Method.named(model, seed)  # a mistyped name is refused before the long work
    with ExitStack() as stack:
        with workers_for(files, jobs), ExitStack() as writing:
            scratch = stack.enter_context(Store())
            kept = scratch if store is None else store
            read = ingest(kept, files, lang, follow=True, dry_run=False, jobs=jobs, **reading)
            opened = writing.enter_context(open_store(kept, write=True))
            held = sum(row["added"] + row["updated"] + row["unchanged"] for row in read.summary.to_pylist())
            whole = held == opened.value("SELECT count(*) FROM _poems")
            # Annotation that only some poems have would be set aside later, and the work done twice.
            afresh = whole and not where and _partly_annotated(opened)
            if whole:
                outdate_fits(opened)
            annotate(opened, prefer="taggers" if afresh and store is None else None, jobs=jobs)
        unread = [f"{file}: {cause}" for file, cause in read.problems.items()]
        settings = Settings(where, reference, by, features, model, sample_lines, seed, closed_set, disputed)
        return _report(kept, target, settings, unread, read.empty, retag=afresh and store is not None)


def _partly_annotated(store: Store) -> bool:
    """Whether a layer came with some of the poems that a model would compare, but not alike with all."""
    layers = store.rows(f"""
        WITH compared AS (
            SELECT poem_id, corpus, lang, kind, count(*) OVER (PARTITION BY lang, kind) AS poems
            FROM poems WHERE NOT is_duplicate AND NOT {IN_REFERENCE_FOLDER}
        )
        SELECT layer FROM sources JOIN compared USING (poem_id) WHERE run_id = 0
        GROUP BY layer, lang, kind, poems HAVING count(*) < poems OR count(DISTINCT corpus) > 1
    """)
    if layers:
        log.info("The files are not all annotated alike, so versestore's own annotation is used for them all.")
    return bool(layers)


def make_report(
    store: StoreLike,
    out: PathLike = "report.html",
    *,
    where: str | None = None,
    reference: str | None = None,
    disputed: str | None = None,
    by: str | None = None,
    features: str | None = None,
    model: Any = DEFAULT_MODEL,
    sample_lines: int | None = None,
    closed_set: bool = False,
    seed: int = 0,
) -> Study:
    """Cross-validate on an annotated store, attribute its poems that have no author, and write one HTML file.

    `where` chooses the candidates' poems. `disputed` chooses the poems to judge, in place of those with no author, and
    hides any author that they have. `reference`, `features`, `model` and `closed_set` are as for `train`, and `by` as
    for `attribute`. `sample_lines` is the length that validation reports on: by default that of the disputed poems,
    or as much as the corpus allows, up to 100. If no poem has an author, the report gives leads and no verdict.
    """
    return _report(
        store, out, Settings(where, reference, by, features, model, sample_lines, seed, closed_set, disputed)
    )


def _report(
    store: StoreLike,
    out: PathLike,
    settings: Settings,
    unread: Sequence[str] = (),
    empty: Sequence[str] = (),
    retag: bool = False,
) -> Study:
    """With `retag`, a kept store is studied as a new one would be, on the taggers' annotation alone."""
    with open_store(store) as opened, disputing(opened, settings.disputed), ExitStack() as stack:
        target, ids = page_path(opened.output_path(out)), None
        if (retag or is_out_of_order(opened)) and not _needs_this_store(opened, settings):
            opened, ids = stack.enter_context(renumbered(opened, tagged=not retag))
            if retag:
                annotate(opened, prefer="taggers")
        if lacks_candidates(opened):
            found, page = study_leads(opened, settings.by, unread)
        else:
            found, corpus, disputed = study(opened, settings)
            page = render(opened, replace(found, unread=unread), corpus, disputed, settings, empty)
    found = replace(found, report=target, unread=unread)
    if ids is not None:
        found = replace(found, verdicts=with_old_ids(found.verdicts, ids), evidence=with_old_ids(found.evidence, ids))
        found = replace(found, leads=found.leads and with_old_ids(found.leads, ids))
    with replacing(target) as scratch:
        scratch.write_text(page, encoding="utf-8")
    log.info("The report is in %s.", target)
    return found


def _needs_this_store(store: Store, settings: Settings) -> bool:
    """Whether the user's own SQL may name its ids or tables."""
    conditions = f"{settings.where} {settings.reference} {settings.by} {settings.disputed}"
    families = settings.features and store.value("SELECT count(*) FROM _families WHERE own")
    return bool(families or re.search(r"(?i)\b(?:poem_id|duplicate_of|from)\b", conditions))
