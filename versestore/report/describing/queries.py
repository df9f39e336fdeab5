"""The SQL of each figure. It reads `verse`, a row for each line described, and is printed beside the figure.

In every result, a `subset` of NULL stands for all the lines.
"""

from collections.abc import Sequence

from versestore.store import quote_text

MOST_KINDS = 30
LONGEST_STANZA = 16
FEWEST_LINES = 20
RAREST_PLACE = 0.0002
NOT_GIVEN = "(not given)"


def verse(subset: str, condition: str, columns: Sequence[str], form: bool) -> str:
    """The lines described."""
    return f"""
        SELECT poem_id, line_no, stanza_no, coalesce(({subset})::VARCHAR, '{NOT_GIVEN}') AS subset,
               coalesce(work, author, '(no work)') AS work, year, speaker IS NOT NULL AS is_spoken,
               {", ".join([*columns, *["form"] * form])}
        FROM lines JOIN (FROM poems WHERE kind = 'verse' AND NOT is_duplicate AND {condition}) USING (poem_id)
        {"LEFT JOIN poem_forms USING (poem_id)" * form}
    """


def period(years: int) -> str:
    """An expression for the span of so many years in which `year` lies."""
    start = f"floor(year / {years})::INTEGER * {years}"
    return f"({start}) || '–' || ({start} + {years - 1})"


def summary(rates: dict[str, str]) -> str:
    """Each subset's size, usual metre and rates."""
    shares = "".join(f",\n               avg(({test})::INTEGER) AS {name}" for name, test in rates.items())
    return f"""
        SELECT subset, count(DISTINCT poem_id) AS poems, count(*) AS lines,
               min(year) AS first_year, max(year) AS last_year, mode(metre ORDER BY metre) AS metre{shares},
               count(DISTINCT poem_id) FILTER (year IS NOT NULL) AS dated
        FROM verse GROUP BY ROLLUP (subset) ORDER BY subset NULLS FIRST
    """


def kinds(counted: str) -> str:
    """How each subset divides into kinds. `counted` gives `subset`, `kind` and `count`."""
    return f""",
        counted AS ({counted}),
        commonest AS (SELECT kind FROM counted GROUP BY kind ORDER BY sum(count) DESC, kind LIMIT {MOST_KINDS})
        SELECT subset, kind, sum(count)::BIGINT AS count,
               sum(count) / sum(sum(count)) OVER (PARTITION BY subset) AS share
        FROM (SELECT subset, if(kind IN (FROM commonest), kind, 'other') AS kind, count FROM counted)
        GROUP BY kind, ROLLUP (subset) ORDER BY subset NULLS FIRST, count DESC, kind
    """


def line_kinds(column: str, subset: str = "subset") -> str:
    """The same for a column of the lines."""
    return kinds(f"""
            SELECT {subset} AS subset, {column} AS kind, count(*) AS count
            FROM verse WHERE {subset} IS NOT NULL AND {column} IS NOT NULL GROUP BY 1, 2
        """)


def forms(subset: str) -> str:
    """The same for the forms of the poems."""
    return kinds(f"""
            SELECT {subset} AS subset, coalesce(form, 'none found') AS kind, count(DISTINCT poem_id) AS count
            FROM verse GROUP BY 1, 2
        """)


def stanzas(number: str) -> str:
    """Steps that give the rhyme scheme of each stanza. `number` says which stanza a line is in."""
    return f""",
        firsts AS (
            SELECT poem_id, line_no, subset, {number} AS stanza,
                   if(rhyme_group IS NULL, NULL, min(line_no) OVER (PARTITION BY poem_id, stanza, rhyme_group)) AS first
            FROM verse WHERE NOT is_spoken
        ),
        schemes AS (
            SELECT poem_id, min(subset) AS subset, list(line_no ORDER BY line_no) AS line_nos,
                   if(count(first) = 0, 'unrhymed',
                      string_agg(if(first IS NULL, '-', rhyme_letter(rank)), '' ORDER BY line_no)) AS scheme
            FROM (SELECT *, dense_rank() OVER (PARTITION BY poem_id, stanza ORDER BY first) AS rank FROM firsts)
            GROUP BY poem_id, stanza HAVING count(*) BETWEEN 2 AND {LONGEST_STANZA}
        )"""


def rate(test: str, subset: str = "subset") -> str:
    """The share of each subset's lines that pass a test, of those for which it is known."""
    return f""",
        by_poem AS (
            SELECT subset, poem_id, count(*) FILTER (passes) AS hits, count(*) AS lines, avg(year) AS year
            FROM (SELECT {subset} AS subset, poem_id, year, {test} AS passes FROM verse)
            WHERE subset IS NOT NULL AND passes IS NOT NULL GROUP BY poem_id, ROLLUP (subset)
        )
        SELECT subset, round(sum(year * lines) / sum(lines) FILTER (year IS NOT NULL))::INTEGER AS year,
               sum(lines)::BIGINT AS lines, unnest(share_with_interval(hits, lines))
        FROM by_poem GROUP BY subset ORDER BY subset NULLS FIRST
    """


def positions(lines: str, test: str, last: int) -> str:
    """For each syllable up to the last, the share of some lines in which it passes a test."""
    return f""",
        by_poem AS (
            SELECT subset, poem_id, syllable, count(*) FILTER ({test}) AS hits, count(*) AS lines
            FROM verse, range(1, {last + 1}) numbers(syllable)
            WHERE {lines}
            GROUP BY poem_id, syllable, ROLLUP (subset)
        )
        SELECT subset, syllable, sum(lines)::BIGINT AS lines, unnest(share_with_interval(hits, lines))
        FROM by_poem GROUP BY subset, syllable HAVING subset IS NULL OR sum(lines) >= {FEWEST_LINES}
        ORDER BY subset NULLS FIRST, syllable
    """


def places(lines: str, found: str) -> str:
    """For each place, the share of some lines that have something there. `found` has a row for each, with `feature`."""
    return f""",
        found AS (
            SELECT subset, poem_id, feature AS place, count(*) AS hits FROM {found} WHERE place != '' GROUP BY ALL
        ),
        sizes AS (SELECT subset, poem_id, count(*) AS lines FROM {lines} GROUP BY ALL),
        by_poem AS (
            SELECT subset, poem_id, place, coalesce(sum(hits), 0) AS hits, sum(lines) AS lines
            FROM sizes CROSS JOIN (
                SELECT place FROM found GROUP BY place
                HAVING sum(hits) >= {RAREST_PLACE} * (SELECT sum(lines) FROM sizes)
            ) LEFT JOIN found USING (subset, poem_id, place)
            GROUP BY poem_id, place, ROLLUP (subset)
        )
        SELECT subset, place, sum(lines)::BIGINT AS lines, unnest(share_with_interval(hits, lines))
        FROM by_poem GROUP BY subset, place HAVING subset IS NULL OR sum(lines) >= {FEWEST_LINES}
        ORDER BY subset NULLS FIRST, length(place), place
    """


# Syllabic verse has no feet: its lines are alike if their last stress falls on the same syllable.
_SHAPE = "if(metre GLOB 'S[0-9]*' OR beats IS NULL, repeat('?', length(rtrim(stress, '0'))), rtrim(beats, '0'))"
SHAPES = f"""
    SELECT metre, shape, count(*) AS lines, sum(count(*)) OVER (PARTITION BY metre) AS of_metre
    FROM (SELECT metre, {_SHAPE} AS shape
          FROM verse WHERE metre != 'F' AND quantity IS NULL AND length(stress) = length(coalesce(beats, stress)))
    GROUP BY metre, shape QUALIFY row_number() OVER (PARTITION BY metre ORDER BY lines DESC, shape) = 1
    ORDER BY of_metre DESC, metre
"""


def of_shape(metre: str, shape: str) -> str:
    """A condition for the lines of a metre whose syllables can be laid over one another."""
    if "?" in shape:
        return f"metre = {quote_text(metre)} AND length(rtrim(stress, '0')) = {len(shape)}"
    return f"metre = {quote_text(metre)} AND rtrim(beats, '0') = {quote_text(shape)} AND length(stress) = length(beats)"


# A line pairs with the next that rhymes with it.
RHYMES = """,
        ends AS (
            SELECT *, lead(word) OVER rhyme AS partner, lead(line_no) OVER rhyme AS partner_line_no
            FROM (SELECT subset, poem_id, line_no, rhyme_group, lower(forms[last_word_no(forms)]) AS word
                  FROM verse JOIN layer_tokens USING (poem_id, line_no) WHERE rhyme_group IS NOT NULL)
            WINDOW rhyme AS (PARTITION BY poem_id, rhyme_group ORDER BY line_no)
        ),
        rhymes AS (
            SELECT *, least(word, partner) || ' / ' || greatest(word, partner) AS rhyme FROM ends WHERE word != partner
        )"""


def rhymes(most: int, most_each: int) -> str:
    """The commonest pairs of rhyme words, with one place for each."""
    return f"""{RHYMES},
        pairs AS (
            SELECT subset, rhyme, count(*) AS count,
                   min({{'poem_id': poem_id, 'line_no': line_no, 'partner_line_no': partner_line_no}}) AS place
            FROM rhymes GROUP BY rhyme, ROLLUP (subset) HAVING subset IS NULL OR count(*) > 1
        )
        SELECT subset, rhyme, count, unnest(place) FROM pairs
        QUALIFY row_number() OVER (PARTITION BY subset ORDER BY count DESC, rhyme)
                <= if(subset IS NULL, {most}, {most_each})
        ORDER BY subset NULLS FIRST, count DESC, rhyme
    """
