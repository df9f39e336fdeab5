"""Chooses the lines that the page quotes, and the poems that it holds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from versestore.pages.reader import MOST_LINES
from versestore.report.describing.corpus import Corpus, Row
from versestore.store.results import among

SOME_POEMS_LINES = 25_000
SURE = 0.9


class Quote(NamedTuple):
    """Some lines of a poem, and what they show."""

    shows: str
    poem_id: int
    line_nos: Sequence[int]


def lines_that_show(
    corpus: Corpus,
    column: str,
    names: Mapping[Any, str],
    condition: str = "true",
    *,
    each: int = 2,
    length: int = 1,
    source: str = "verse",
) -> list[Quote]:
    """Lines with each of some values in a column: always the same ones, and if possible those of a sure scansion."""
    if not names:
        return []
    query = f"""
        SELECT {column}, arg_min((poem_id, line_no), (coalesce(confidence, 1) < {SURE})::INTEGER * 1000003
                                 + hash(poem_id, line_no, {column}, $2) % 1000003, {each})
        FROM {source} WHERE {condition} AND list_contains($1, {column}) GROUP BY 1
    """
    found = dict(corpus.store.rows(query, [list(names), column + condition + source]))
    return [Quote(name, poem, range(at, at + length)) for key, name in names.items() for poem, at in found.get(key, ())]


def readable_poems(corpus: Corpus, quoted: Iterable[int]) -> list[Row]:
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
