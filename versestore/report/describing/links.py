"""Leads from each number of a figure to the lines that it counts."""

from collections.abc import Callable
from typing import Any

from versestore.pages.reader import Reader
from versestore.report.describing.corpus import Corpus
from versestore.report.describing.figures import Figure
from versestore.store.results import among


class Links:
    """Gives the reader each set of lines that a link needs, once."""

    def __init__(self, corpus: Corpus, reader: Reader) -> None:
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
