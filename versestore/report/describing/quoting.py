"""Chooses the lines that the page quotes and the poems that it holds, with what is needed to mark their stresses."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from versestore.report.describing.corpus import Corpus, Row

ALL_POEMS_LINES = 100_000
"""A page holds every poem of a corpus up to this size, at about 12 MB."""
SOME_POEMS_LINES = 25_000
SURE = 0.9


def _lines(corpus: Corpus, keys: str, tests: Sequence[str] = ()) -> str:
    """A query for the `wanted` lines as the page's script reads them, with a bit for each test that a line passes."""
    passed = " + ".join(f"if({test}, {1 << bit}, 0)" for bit, test in enumerate(tests)) or "0"
    wanted = f"SEMI JOIN wanted USING ({keys})"
    return f"""
        SELECT poem_id, line_no, text, label,
               json_array(text, stanza_no, label, speaker, stress, quantity, nucleus_places, metre, ending, rhyme_group,
                          {passed} {", subset" * (corpus.by == "speaker")}) AS marks
        FROM (FROM verse {wanted})
        JOIN (SELECT poem_id, line_no, text, label, speaker FROM _lines {wanted}) USING (poem_id, line_no)
        LEFT JOIN (FROM layer_syllables {wanted}) USING (poem_id, line_no)
    """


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


def quoted_lines(corpus: Corpus, quotes: Iterable[Quote]) -> dict[tuple[int, int], Row]:
    """The text and marks of each line that is quoted."""
    places = [{"poem_id": quote.poem_id, "line_no": number} for quote in quotes for number in quote.line_nos]
    with corpus.store.registered(
        wanted=pa.Table.from_pylist(places, pa.schema({"poem_id": "int32", "line_no": "int32"}))
    ):
        return {(row["poem_id"], row["line_no"]): row for row in corpus.rows(_lines(corpus, "poem_id, line_no"))}


def readable_poems(corpus: Corpus, quoted: Iterable[int], tests: Sequence[str]) -> list[Row]:
    """Every poem, or for a large corpus those that are quoted and then some of each subset in turn."""
    with corpus.store.registered(quoted=pa.table({"poem_id": pa.array(quoted, pa.int32())})):
        wanted = corpus.store.query(f"""
            WITH described AS (
                SELECT poem_id, min(subset) AS subset, count(*) AS lines, mode(metre) AS metre,
                       any_value(work || ', ' || year) AS dated_work,
                       {"any_value(form)" if "form" in corpus.columns else "NULL::VARCHAR"} AS form
                FROM verse GROUP BY poem_id
            ), turns AS (
                SELECT *, if(poem_id IN (FROM quoted), 0,
                             row_number() OVER (PARTITION BY subset ORDER BY hash(poem_id))) AS turn
                FROM described
            )
            SELECT poem_id, metre, form, subset, dated_work FROM turns
            QUALIFY sum(lines) OVER () <= {ALL_POEMS_LINES}
                 OR sum(lines) OVER (ORDER BY turn, lines, poem_id) <= {SOME_POEMS_LINES}
        """)
    with corpus.store.registered(wanted=wanted):
        return corpus.rows(f"""
            SELECT poem_id, display_name, author, work, year, lang, line_count, metre, form, subset, dated_work,
                   opening, marks
            FROM wanted JOIN poems USING (poem_id) JOIN (
                SELECT poem_id, '[' || string_agg(marks, ',' ORDER BY line_no) || ']' AS marks,
                       arg_min(text, line_no) AS opening
                FROM ({_lines(corpus, "poem_id", tests)}) GROUP BY poem_id
            ) USING (poem_id) ORDER BY poem_id
        """)
