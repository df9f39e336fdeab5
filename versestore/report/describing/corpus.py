"""The lines that a page describes, and the way in which it divides them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from textwrap import dedent, indent
from typing import Any, NamedTuple

from versestore.pages.rendering import in_order
from versestore.report.describing import queries
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.columns import named_key, poem_column

Row = dict[str, Any]

MOST_PERIODS = 12
LONG_POEM_LINES = 50
MOST_SUBSETS_DRAWN = 150

_COLUMNS = ("stress", "quantity", "beats", "metre", "ending", "rhyme_group", "confidence", "is_shared")
_FROM_PLUGINS = ("found_stanza", "run_on", "caesura", "light_ending", "weak_ending")


class Result(NamedTuple):
    """A query as a user can run it, and its rows."""

    sql: str
    rows: list[Row]


@dataclass
class DescribedCorpus:
    """While it is open, the table `verse` holds its lines."""

    store: Store
    condition: str
    by: str
    """What a subset is, in a word."""
    lang: str
    period: str | None
    """SQL for a line's period, if the years span several."""
    columns: list[str]
    definition: str
    ranks: dict[str | None, int] = field(default_factory=dict)
    """Each subset's place in a list. The first is None, for the whole."""
    drawn: set[str] = field(default_factory=set)
    """The largest subsets. Where there is only one, it is the whole, and is not drawn twice."""

    def rows(self, query: str) -> list[Row]:
        """The rows of any query."""
        found = self.store.db.execute(query)
        names = [name for name, *_ in found.description]
        return [dict(zip(names, row, strict=True)) for row in found.fetchall()]

    def result(self, query: str) -> Result:
        """Run a query over `verse`. One that opens with a comma has steps of its own."""
        steps, body = query.startswith(","), dedent(query.removeprefix(",")).strip()
        sql = f"WITH verse AS (\n{indent(self.definition, '    ')}\n){',' * steps}\n{body}"
        return Result(sql, self.rows(f"WITH {body}" if steps else body))

    def in_order(self, rows: list[Row]) -> list[Row]:
        """The rows of the whole, and of the subsets that are drawn."""
        drawn = [row for row in rows if row["subset"] is None or row["subset"] in self.drawn]
        return sorted(drawn, key=lambda row: self.ranks[row["subset"]])


@contextmanager
def opened_corpus(store: Store, where: str | None, by: str | None) -> Iterator[DescribedCorpus]:
    """The verse that meets a condition, without reprints."""
    condition = store.predicate(where)
    ((poems, lang, authors, works, length, first, last),) = store.rows(f"""
        SELECT count(*), mode(lang ORDER BY lang), count(DISTINCT coalesce(author, '')),
               count(DISTINCT coalesce(work, '')), avg(line_count), min(year), max(year)
        FROM poems WHERE kind = 'verse' AND NOT is_duplicate AND {condition}
    """)
    if not poems:
        meets = f" that meets the condition {where}" if where else ""
        raise VersestoreError(f"{store} has no verse{meets}, reprints aside. `versestore info` sums up prose too.")
    years = next(x for x in (5, 10, 25, 50, 100, 1000) if ((last or 0) - (first or 0)) // x < MOST_PERIODS)
    chosen = by
    if by is None:
        by = "author" if authors > 1 else "work" if works > 1 else "poem" if length >= LONG_POEM_LINES else "author"
    special = {
        "poem": "display_name",
        "period": queries.period(years),
        # Many plays have a Messenger.
        "speaker": "speaker || coalesce(' (' || work || ')', '')" if works > 1 else "speaker",
    }
    subset = special.get(by) or poem_column(store, by, list(special))
    known = {name for name, *_ in store.rows("DESCRIBE lines")}
    columns = [*_COLUMNS, *(name for name in _FROM_PLUGINS if name in known)]
    has_forms = bool(store.value("SELECT count(*) FROM duckdb_views() WHERE view_name = 'poem_forms'"))
    definition = re.sub(r"\n\s*\n", "\n", dedent(queries.verse(subset, condition, columns, has_forms))).strip()
    period = queries.period(years) if first is not None and last // years > first // years else None
    corpus = DescribedCorpus(
        store, condition, named_key(by) or by, lang, period, columns + ["form"] * has_forms, definition
    )
    store.db.execute(f"CREATE TEMPORARY TABLE verse AS {definition}")
    try:
        sizes = dict(store.rows("SELECT subset, count(*) FROM verse GROUP BY subset"))
        if list(sizes) == [queries.NOT_GIVEN] and chosen:
            raise VersestoreError(
                f"None of this verse has a value for {'year' if by == 'period' else corpus.by}. Give another --by."
            )
        names = sorted(in_order(store, sizes, lang), key=lambda name: name == queries.NOT_GIVEN)
        by_size = sorted(names, key=sizes.__getitem__, reverse=True)
        corpus.drawn = set(by_size[:MOST_SUBSETS_DRAWN] if len(names) > 1 else ())
        corpus.ranks = {name: rank for rank, name in enumerate([None, *(by_size if by == "speaker" else names)])}
        yield corpus
    finally:
        store.db.execute("DROP TABLE temp.verse")
