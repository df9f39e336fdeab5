"""The figures of verse that counts long and short syllables. They count what the feature families of that name do."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import NamedTuple

from versestore.pages.words import metre_words
from versestore.report.describing import queries
from versestore.report.describing.corpus import DescribedCorpus
from versestore.report.describing.figures import Counted, Figure, by_position, kinds_figure, lines_that_show
from versestore.store import quote_text
from versestore.store.families import Queries
from versestore.stylometry.features.families import built_in

MOST_METRES = 5
LEAST_SHARE = 0.01
_PLACES = "Foot (a: its beat, b: its first short, c: its end)"


class Chart(NamedTuple):
    """With an `axis`, how often a line has something at each place. Else, how the lines divide into kinds."""

    family: str
    title: str
    meaning: str
    axis: str = ""
    place: str = "(.+)"
    """A pattern that finds the place in the family's features."""


CHARTS = (
    Chart("foot_patterns", "Patterns of feet", "by the feet that are free to vary: D is a dactyl and S a spondee"),
    Chart("feet", "Spondees", "How often each foot is a spondee", "Foot", r"(\d+) ––$"),
    Chart("word_ends", "Word ends", "How often a word ends at each place", _PLACES),
    Chart("elisions", "Elision", "How often two words meet in an elision at each place", _PLACES, r"(\d.+)"),
    Chart("accent_clashes", "Accent against beat", "How often each beat has no word accent", "Beat", r"(\d+) clash"),
    Chart("cadences", "Line ends", "by the syllables that each word has from the last beat but one"),
)


def quantity_sections(corpus: DescribedCorpus) -> dict[str, list[Figure]]:
    """The figures of each of the commonest quantitative metres."""
    metres = corpus.store.rows(f"""
        SELECT metre FROM verse WHERE quantity IS NOT NULL AND metre IS NOT NULL GROUP BY metre
        QUALIFY count(*) >= {LEAST_SHARE} * sum(count(*)) OVER () ORDER BY count(*) DESC, metre LIMIT {MOST_METRES}
    """)
    return {metre_words(metre).capitalize(): list(_figures(corpus, metre)) for (metre,) in metres}


def _figures(corpus: DescribedCorpus, metre: str) -> Iterator[Figure]:
    metrical = f"(FROM verse WHERE metre = {quote_text(metre)} AND quantity IS NOT NULL)"
    # Other metres have no feet that are dactyls or spondees by choice.
    for chart in CHARTS if metre in ("hexameter", "pentameter") else CHARTS[2:]:
        family = Queries.parse(chart.family, built_in()[chart.family].read_text(encoding="utf-8"))
        occurrences = re.sub(r"(?m)^\s*(--.*)?\n", "", family.occurrences("poem_id IN (SELECT poem_id FROM verse)"))
        occurrences = indent(occurrences.rstrip(), " " * 12)
        found = f"""(
            SELECT verse.*, regexp_extract(feature, {quote_text(chart.place)}, 1) AS feature
            FROM {metrical} verse JOIN (\n{occurrences}\n            ) USING (poem_id, line_no)
        )"""
        name, title = f"{chart.family}-{metre}", f"{chart.title} in the {metre_words(metre)}"
        lines = f"SELECT poem_id, line_no, feature AS kind FROM {found}"
        if chart.axis:
            sql, rows = corpus.result(queries.places(metrical, found))
            about = {"of": chart.family, "meaning": chart.meaning, "axis": chart.axis}
            headings = {row["place"]: f"{title}: at {row['place']}" for row in rows}
            figure = by_position(corpus, name, title, sql, rows, Counted(lines, headings.get), about)
            ranked = sorted(figure.subsets[None], key=lambda row: -row["share"])
            names = {row["place"]: f"at {row['place']}" for row in ranked[:3]}
        else:
            counted = f"SELECT subset, feature AS kind, count(*) AS count FROM {found} GROUP BY ALL"
            sql, rows = corpus.result(queries.kinds(counted))
            figure = kinds_figure(name, title, sql, corpus.in_order(rows), lines, "lines", str, corpus.by)
            figure.about["meaning"] = chart.meaning
            names = {kind: kind for kind in figure.about["drawn"][:4]}
        figure.quotes = lines_that_show(corpus, "feature", names, each=1, source=found)
        if figure.rows:
            yield figure
