"""Chooses the texts to date and the dated works to learn from, and measures them alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from versestore.store import Store
from versestore.stylometry.features.arrays import Floats, Integers, add_up, row_of_entries, rows_by, with_values
from versestore.stylometry.features.counting import count
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.families import Choice
from versestore.stylometry.features.samples import Sampling, cut_samples
from versestore.stylometry.features.selection import select_lines, select_poems
from versestore.stylometry.features.weighting import Layout, tops_of

FEWEST_WORKS, FEWEST_YEARS, FEWEST_AUTHORS = 8, 3, 8
MOST_WORKS, MOST_LINES, MOST_TRIALS = 400, 200_000, 800
PASSAGE_LINES = 64


class Text(NamedTuple):
    name: str
    author: str | None
    year: float | None
    lang: str
    kind: str
    """That of most of its lines."""
    lines: pa.Table
    """`poem_id` and `line_no`."""


def texts_to_date(store: Store, where: str, by: str) -> list[Text]:
    poems = select_poems(store, where, duplicates=True)
    samples = cut_samples(store, poems, Sampling(size=None, by=by, duplicates=True))
    about = {poem["poem_id"]: poem for poem in poems.to_pylist()}
    lines = samples.lines.select(["poem_id", "line_no"])
    names = samples.table["group_name"].to_pylist()
    return [_text(name, lines.take(span), about) for name, span in zip(names, samples.spans(), strict=True)]


def dated_works(store: Store, where: str) -> list[Text]:
    """A work whose poems have several years is a work for each. Loose poems make one for each author and year."""
    poems = select_poems(store, f"year IS NOT NULL AND {where}")
    about = {poem["poem_id"]: poem for poem in poems.filter(pc.is_null(poems["left_out"])).to_pylist()}
    numbers: dict[tuple[str, ...], int] = {}
    work = [numbers.setdefault((x["lang"], x["author"], x["work"], x["year"]), len(numbers)) for x in about.values()]
    lines = select_lines(store, about)
    spans = rows_by(np.array(work, int)[np.searchsorted(list(about), lines["poem_id"].to_numpy())], len(numbers))
    return [
        _text(name or f"poems of {year}", lines.take(span), about)
        for (_, _, name, year), span in zip(numbers, spans, strict=False)
        if len(span) >= FEWEST_LINES
    ]


def _text(name: str, lines: pa.Table, about: dict[int, dict[str, str]]) -> Text:
    poems = [about[poem_id] for poem_id in lines["poem_id"].unique().to_pylist()]
    authors, years = {poem["author"] for poem in poems}, [x["year"] for x in poems if x["year"] is not None]
    verse = sum(int(poem["line_count"]) for poem in poems if poem["kind"] == "verse")
    kind = "verse" if 2 * verse >= sum(int(poem["line_count"]) for poem in poems) else "prose"
    year = float(np.median(np.array(years))) if years else None
    return Text(name, authors.pop() if len(authors) == 1 else None, year, poems[0]["lang"], kind, lines)


def enough(works: Sequence[Text]) -> bool:
    return len(works) >= FEWEST_WORKS and len({work.year for work in works}) >= FEWEST_YEARS


def thinned(works: Sequence[Text]) -> list[Text]:
    """In the order of their years, and no more than `MOST_WORKS`: the longest of each stretch of time."""
    rising = sorted(works, key=lambda work: work.year or 0)
    stretches = np.array_split(np.arange(len(rising)), min(len(rising), MOST_WORKS))
    return [max((rising[at] for at in stretch), key=lambda work: len(work.lines)) for stretch in stretches]


def groups_of(works: Sequence[Text]) -> Integers:
    """What is left out together: the parts of a work or, among many authors, all of an author's works."""
    by_author = len({work.author for work in works} - {None}) >= FEWEST_AUTHORS
    keys = [(work.author, None if by_author and work.author else work.name) for work in works]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    # Else a collected edition, whose poems have their own years, would leave nothing to learn from.
    return np.array([numbers[key] for key in keys]) if len(numbers) >= FEWEST_WORKS else np.arange(len(keys))


@dataclass(frozen=True)
class Measures:
    """The root of each feature's share, averaged over passages of one length, so that a work's size does not show."""

    features: pa.Table
    works: Floats
    texts: Floats
    trials: Floats
    """Parts of the works, about as long as the texts."""
    work: Integers
    """For each trial."""
    rates: Floats
    """Occurrences in 100 lines, of the works and then of the texts."""

    @classmethod
    def of(
        cls, store: Store, choices: Sequence[Choice], works: Sequence[Text], texts: Sequence[Text], length: int
    ) -> Self:
        size = min(length, PASSAGE_LINES)
        a_trial, most_trials = length // size, max(MOST_TRIALS // len(works), 1)
        most = max(min(MOST_LINES // size, 10 * MOST_TRIALS) // len(works), 1)
        spans: list[Integers] = []
        passages, start = [], 0
        for number, text in enumerate([*works, *texts]):
            cuts = np.array_split(start + np.arange(len(text.lines)), max(round(len(text.lines) / size), 1))
            chosen = _spread(len(cuts), most if number < len(works) else len(cuts))
            passages.append(len(spans) + np.arange(len(chosen)))
            spans += [cuts[at] for at in chosen]
            start += len(text.lines)
        trials: list[Integers] = []
        work: list[int] = []
        for number, rows in enumerate(passages[: len(works)]):
            parts = np.array_split(rows, max(round(len(rows) / a_trial), 1))
            trials += [parts[at] for at in _spread(len(parts), most_trials)]
            work += [number] * (len(trials) - len(work))
        counts = count(store, pa.concat_tables(text.lines for text in [*works, *texts]), choices, spans)
        layout, known = Layout.of(counts.features), passages[len(works) - 1][-1] + 1
        kept = layout.most_frequent(counts.matrix[:known].sum(axis=0), tops_of(choices))
        totals = (counts.matrix @ sparse.eye_array(len(layout.families), format="csr")[layout.family]).toarray()
        matrix, family = counts.matrix[:, kept], layout.family[kept]
        # A passage weighs by its total, so one in prose has no say on the verse.
        roots = with_values(matrix, np.sqrt(matrix.data * totals[row_of_entries(matrix), family[matrix.indices]]))
        with np.errstate(invalid="ignore"):
            values, tried = (
                add_up(roots, members).toarray() / add_up(totals, members)[:, family] for members in (passages, trials)
            )
        lines = add_up(np.array([[len(span)] for span in spans], float), passages)
        rates = 100 * add_up(matrix, passages).toarray() / lines
        return cls(counts.features.take(kept), values[: len(works)], values[len(works) :], tried, np.array(work), rates)


def _spread(size: int, most: int) -> list[int]:
    return [int((at + 0.5) * size / min(size, most)) for at in range(min(size, most))]
