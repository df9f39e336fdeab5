"""What a corpus offers to an experiment."""

from typing import Any

import pyarrow.compute as pc

from versestore.runtime.errors import VersestoreError
from versestore.runtime.plots import COLOURS, shorten_apart
from versestore.store import StoreLike, open_store
from versestore.stylometry.experiments.outcome import Outcome
from versestore.stylometry.experiments.pool import TooLittleData, book_sampling
from versestore.stylometry.features.samples import Sampling, draw_samples

PLOTTED_AUTHORS = 40


def subcorpus(store: StoreLike, sampling: str | Sampling | None = None, *, samples: int = 10) -> Outcome:
    """The authors who have at least this many samples (table 3.5 of the book). Tables: `authors` and `others`."""
    with open_store(store) as opened:
        authors = draw_samples(opened, book_sampling(opened, sampling)).authors
    authors = authors.filter(pc.is_valid(authors["author"])).sort_by(
        [("samples", "descending"), ("author", "ascending")]
    )
    if not authors.num_rows:
        raise TooLittleData("No poem with an author meets the conditions.")
    enough = pc.greater_equal(authors["samples"], samples)
    shown = authors[:PLOTTED_AUTHORS].to_pylist()[::-1]

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        colours = [COLOURS[0 if row["samples"] >= samples else -1] for row in shown]
        axes.bar_label(axes.barh(range(len(shown)), [row["samples"] for row in shown], color=colours), padding=2)
        axes.set_yticks(range(len(shown)), shorten_apart([row["author"] for row in shown]))
        axes.set(xlabel=f"samples; blue for {samples} or more", ylim=(-0.7, len(shown) - 0.3))

    tables = {"authors": authors.filter(enough).drop_columns("left_out"), "others": authors.filter(pc.invert(enough))}
    return Outcome(tables, draw, (7, 1 + 0.2 * len(shown)))


def birth_periods(store: StoreLike, where: str | None = None, *, years: int = 50) -> Outcome:
    """A corpus's size by its authors' period of birth, reprints aside (figure 3.1 of the book). Table: `periods`."""
    if not 1 <= years <= 10_000:
        raise VersestoreError("A period must be 1 to 10,000 years long.")
    with open_store(store) as opened:
        periods = opened.query(f"""
            SELECT *, lines / sum(lines) OVER (PARTITION BY lang) AS share FROM (
                SELECT lang, (floor(born / {years}) * {years})::INTEGER AS born_from,
                       born_from + {years - 1} AS born_to,
                       count(DISTINCT author) AS authors, count(*) AS poems, sum(line_count)::BIGINT AS lines
                FROM poems WHERE {opened.predicate(where)} AND NOT is_duplicate GROUP BY ALL
            ) ORDER BY lang, born_from
        """)
    dated = [row for row in periods.to_pylist() if row["born_from"] is not None]
    if not dated:
        raise TooLittleData("None of these poems has an author's year of birth.")
    languages = list(dict.fromkeys(row["lang"] for row in dated))

    def draw(figure: Any) -> None:
        axes = figure.subplots()
        for row in dated:
            x, y = row["born_from"] + years / 2, languages.index(row["lang"])
            axes.scatter(x, y, s=2500 * row["share"], color=COLOURS[y % len(COLOURS)], alpha=0.6, linewidth=0)
            axes.annotate(f"{row['lines']:,}", (x, y), (0, 26), textcoords="offset points", ha="center", fontsize=7)
        span = min(row["born_from"] for row in dated), max(row["born_to"] for row in dated) + 1
        axes.set_yticks(range(len(languages)), languages)
        axes.set(xlim=span, ylim=(-0.6, len(languages) - 0.3), xlabel="author's year of birth", title="Lines")
        if span[1] - span[0] <= 15 * years:
            axes.set_xticks(range(span[0], span[1] + 1, years))
        axes.grid(axis="x")

    return Outcome({"periods": periods}, draw, (7, 1.2 + 1.1 * len(languages)))
