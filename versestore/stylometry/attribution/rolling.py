"""Attribution along a long work, window by window."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.stylometry.attribution.disputed import Disputed, SourceLike, judge_spans, opening
from versestore.stylometry.attribution.figures import PROBABILITY_OF, rolling_bands
from versestore.stylometry.attribution.matrices import ALL_VIEWS
from versestore.stylometry.attribution.model import Model, ModelLike, load_model
from versestore.stylometry.attribution.reading import Texts
from versestore.stylometry.attribution.verdicts import DECIMALS
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.features.cutting import FEWEST_LINES, windows
from versestore.stylometry.features.selection import listed

WINDOW_LINES = 100
WINDOWS_AT_ONCE = 250
MOST_WORK_LINES = 150_000
MOST_WORKS_DRAWN = 8


class Course(NamedTuple):
    """One work, rolled."""

    windows: pa.Table
    scenes: pa.Table


def rolling(
    source: SourceLike,
    model: ModelLike,
    *,
    work: str | None = None,
    window: int = WINDOW_LINES,
    step: int | None = None,
    where: str | None = None,
    retag: bool = False,
) -> Outcome:
    """Judge windows of lines along each disputed work, or along the one called `work`, whoever wrote it.

    A work's poems or scenes follow each other as they were ingested; a poem with no work stands alone. Windows start
    `step` lines apart, by default a tenth of `window`. A row of the table has the window's place, the poem at
    its middle, its verdict, and a column `p: AUTHOR` for each candidate. The table `scenes` has each poem's place.
    """
    if window < FEWEST_LINES or (step is not None and step < 1):
        raise VersestoreError(f"A window needs {FEWEST_LINES} lines or more, and a step of 1 or more.")
    loaded = load_model(model)
    with opening(source, loaded, where or ("true" if work else None)) as (store, poems):
        works = by_work(poems)
        if work is not None:
            if work not in works:
                raise VersestoreError(
                    f"There is no work {work!r} that the model can judge. Works: {listed(works, 20)}."
                )
            works = {work: works[work]}
        courses = []
        for name, own in works.items():
            if (size := sum(poem.lines for poem in own)) > MOST_WORK_LINES:
                raise VersestoreError(
                    f"{name} has {size:,} lines, and the limit is {MOST_WORK_LINES:,}. Divide it with --where."
                )
            if size >= window:
                texts = loaded.reading.count(store, [poem.poem_id for poem in own], retag=retag)
                courses.append(roll(name, own, texts, loaded, window, step or max(window // 10, 1)))
    if not any(courses):
        raise VersestoreError(f"No disputed work has the {window} lines of a window. Choose a smaller --window.")
    return rolling_outcome(list(filter(None, courses)), loaded)


def rolling_outcome(courses: list[Course], model: Model) -> Outcome:
    """The windows of some works, with a plot of the longest."""
    drawn = sorted(courses, key=lambda course: -len(course.windows))[:MOST_WORKS_DRAWN]
    unit = "sentence" if model.reading.kind == "prose" else "line"
    shown = _joined(drawn)
    draw = partial(rolling_bands, shown.windows, shown.scenes, unit)
    return Outcome(_joined(courses)._asdict(), draw, (9, 0.7 + 2.6 * len(drawn)))


def _joined(courses: list[Course]) -> Course:
    return Course._make(map(pa.concat_tables, zip(*courses, strict=True)))


def by_work(poems: list[Disputed]) -> dict[str, list[Disputed]]:
    works = defaultdict(list)
    for poem in poems:
        if not poem.obstacle:
            works[poem.work or poem.name].append(poem)
    return dict(works)


def roll(work: str, poems: list[Disputed], texts: Texts, model: Model, window: int, step: int) -> Course | None:
    """None if the work is shorter than a window. `texts` may hold other poems too."""
    by_id = {poem.poem_id: poem for poem in poems}
    rows = np.flatnonzero(np.isin(texts.poem_id, list(by_id)))
    if len(rows) < window:
        return None
    spans = windows(rows, window, step)
    parts = [
        judge_spans(model, texts, spans[start : start + WINDOWS_AT_ONCE])
        for start in range(0, len(spans), WINDOWS_AT_ONCE)
    ]
    probabilities = np.concatenate([part.probabilities[ALL_VIEWS] for part in parts])
    ratios = [
        None if part.log10_lr is None else round(float(part.log10_lr[number, best]), 2)
        for part in parts
        for number, best in enumerate(part.best)
    ]
    first = np.searchsorted(rows, [span[0] for span in spans])
    middles = [by_id[poem_id] for poem_id in texts.poem_id[rows[first + window // 2]].tolist()]
    table = pa.table(
        {
            "work": [work] * len(spans),
            "first_line": first + 1,
            "last_line": first + window,
            "source_id": [poem.source_id for poem in middles],
            "name": [poem.name for poem in middles],
            "title": pa.array([poem.title for poem in middles], pa.string()),
            "author": [model.authors[best] for best in probabilities.argmax(axis=1)],
            "probability": probabilities.max(axis=1).round(DECIMALS),
            "verdict": [verdict for part in parts for verdict in part.verdicts],
            "log10_lr": pa.array(ratios, pa.float64()),
            **{PROBABILITY_OF + name: probabilities[:, n].round(DECIMALS) for n, name in enumerate(model.authors)},
        }
    )
    ids, starts, sizes = np.unique(texts.poem_id[rows], return_index=True, return_counts=True)
    scenes = {"work": [work] * len(ids), "name": [by_id[poem_id].name for poem_id in ids.tolist()]}
    return Course(table, pa.table({**scenes, "first_line": starts + 1, "last_line": starts + sizes}))
