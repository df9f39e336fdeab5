"""Chooses the poems that the page holds, and leads from each number of a figure to their lines."""

from collections.abc import Callable, Iterable
from typing import Any

from versestore.pages.poems import MOST_LINES, Reader
from versestore.report.describing.corpus import DescribedCorpus, Row
from versestore.report.describing.figures import Figure
from versestore.store.results import among

SOME_POEMS_LINES = 25_000


class Links:
    """Gives the reader each set of lines that a link needs, once."""

    def __init__(self, corpus: DescribedCorpus, reader: Reader) -> None:
        self._corpus, self._reader = corpus, reader
        self._sets: dict[str, dict[Any, int | None]] = {}

    def __call__(self, figure: Figure, kind: Any, subset: str | None) -> str | None:
        """The address of a subset's lines of one kind, if the page holds such lines."""
        sets = [self._sets_of(figure.counted.query, figure.counted.words).get(kind)]
        if subset is not None:
            sets.append(self._sets_of(f"SELECT poem_id, line_no, {figure.grouping} AS kind FROM verse").get(subset))
        return self._reader.link(*sets)

    def _sets_of(self, query: str, words: Callable[[Any], str | None] = str) -> dict[Any, int | None]:
        if query not in self._sets:
            held = f"WITH verse AS (FROM temp.verse WHERE {among(self._reader.poems)})"
            found = self._corpus.store.rows(f"""
                SELECT kind, list(poem_id), list(line_no) FROM ({held} {query})
                WHERE kind IS NOT NULL GROUP BY kind ORDER BY kind
            """)
            self._sets[query] = {
                kind: self._reader.add(name, *lines) for kind, *lines in found if (name := words(kind))
            }
        return self._sets[query]


def readable_poems(corpus: DescribedCorpus, quoted: Iterable[int]) -> list[Row]:
    """Every poem, or for a large corpus those that are quoted and then some of each subset and work in turn."""
    return corpus.rows(f"""
        WITH described AS (
            SELECT poem_id, min(subset) AS subset, count(*) AS lines, mode(metre ORDER BY metre) AS metre,
                   {"any_value(form)" if "form" in corpus.columns else "NULL::VARCHAR"} AS form,
                   row_number() OVER (PARTITION BY min(work) ORDER BY hash(poem_id)) AS in_work
            FROM verse GROUP BY poem_id
        ), turns AS (
            SELECT *, if({among(quoted)}, 0,
                         row_number() OVER (PARTITION BY subset ORDER BY in_work, hash(poem_id))) AS turn
            FROM described
        )
        SELECT poem_id, author, work, year, line_count, metre, form FROM turns JOIN poems USING (poem_id)
        QUALIFY sum(lines) OVER () <= {MOST_LINES}
             OR sum(lines) OVER (ORDER BY turn, lines, poem_id) <= {SOME_POEMS_LINES}
        ORDER BY poem_id
    """)
