"""Works out each figure of the page: its rows, its SQL, and the lines that show it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from versestore.pages.rendering import percent
from versestore.pages.words import ending_words, metre_words
from versestore.report.describing import queries
from versestore.report.describing.corpus import DescribedCorpus, Row

MOST_COLOURS = 7
MOST_CURVES = 40
MOST_PROFILES = 16
LEAST_PROFILED = 0.01
FEWEST_SYLLABLES = 4
FEWEST_SYLLABLES_TO_PAUSE = 7
MOST_WORKS_DRAWN = 200
FEWEST_WORKS = 8
FEWEST_LINES_A_WORK = 100
COMMONEST_PAIRS = 25
PAIRS_EACH = 3
NEARLY_ALWAYS = 0.95
SURE_SCANSION = 0.9


class Rate(NamedTuple):
    """Something that a line has or has not."""

    title: str
    column: str
    test: str
    meaning: str


RATES = {
    "feminine": Rate("Feminine endings", "ending", "ending = 'f'", "have one weak syllable after the last beat"),
    "run_on": Rate("Run-on lines", "run_on", "run_on", "run on into the next with no pause"),
    "light": Rate("Light endings", "light_ending", "light_ending", "end on a light word, such as “am” or “who”"),
    "weak": Rate("Weak endings", "weak_ending", "weak_ending", "end on a weak word, such as “and” or “of”"),
    "shared": Rate("Shared lines", "is_shared", "is_shared", "are divided between speakers"),
    "rhymed": Rate("Rhymed lines", "rhyme_group", "rhyme_group IS NOT NULL", "rhyme with another"),
}


class Quote(NamedTuple):
    """Some lines of a poem, and what they show."""

    shows: str
    poem_id: int
    line_nos: Sequence[int]


class Counted(NamedTuple):
    """The lines behind a figure. The query gives `poem_id`, `line_no` and `kind`, and may open with steps."""

    query: str
    words: Callable[[Any], str | None]
    """The heading of a kind's lines, if the figure shows that kind."""


@dataclass
class Figure:
    """`shape` names the template that draws it."""

    shape: str
    id: str
    title: str
    sql: str
    rows: list[Row]
    counted: Counted
    quotes: list[Quote] = field(default_factory=list)
    about: dict[str, Any] = field(default_factory=dict)
    grouping: str = "subset"
    """SQL for the `subset` of the rows that a line counts toward."""

    @property
    def subsets(self) -> dict[str | None, list[Row]]:
        """The rows of each subset, in order."""
        found = defaultdict(list)
        for row in self.rows:
            found[row["subset"]].append(row)
        return found


def lines_that_show(
    corpus: DescribedCorpus,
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
        SELECT {column}, arg_min((poem_id, line_no), (coalesce(confidence, 1) < {SURE_SCANSION})::INTEGER * 1000003
                                 + hash(poem_id, line_no, {column}, $2) % 1000003, {each})
        FROM {source} WHERE {condition} AND list_contains($1, {column}) GROUP BY 1
    """
    found = dict(corpus.store.rows(query, [list(names), column + condition + source]))
    return [Quote(name, poem, range(at, at + length)) for key, name in names.items() for poem, at in found.get(key, ())]


def present_rates(corpus: DescribedCorpus) -> dict[str, Rate]:
    """Those that some line has."""
    known = {name: rate for name, rate in RATES.items() if rate.column in corpus.columns}
    (found,) = corpus.rows(
        f"SELECT {', '.join(f'bool_or({x.test}) AS {name}' for name, x in known.items())} FROM verse"
    )
    if _is_quantitative(corpus):
        found["feminine"] = False
    return {name: rate for name, rate in known.items() if found[name]}


def _is_quantitative(corpus: DescribedCorpus) -> bool:
    """If most of the verse is, its endings say nothing, since the metre alone decides them."""
    return bool(corpus.store.value("SELECT 2 * count(quantity) > count(*) FROM verse"))


def sections(
    corpus: DescribedCorpus, rates: dict[str, Rate], of_quantity: dict[str, list[Figure]]
) -> dict[str, list[Figure]]:
    """The figures under each heading, without those for which there is nothing to show."""
    shapes = [row for row in corpus.rows(queries.SHAPES) if len(row["shape"]) >= FEWEST_SYLLABLES]
    fewest = max(queries.FEWEST_LINES, LEAST_PROFILED * sum(row["of_metre"] for row in shapes))
    usual = [row for row in shapes if row["lines"] >= fewest][:MOST_PROFILES] or shapes[:1]
    long = [row for row in usual if len(row["shape"]) >= FEWEST_SYLLABLES_TO_PAUSE]

    def rated(*names: str) -> list[Figure]:
        return [_rate(corpus, name, rates[name]) for name in names if name in rates]

    found = {
        "Metres and forms": [_line_kinds(corpus, "metre", "Metres", metre_words), *_forms(corpus)],
        **of_quantity,
        "Stress": [_profile(corpus, row) for row in usual],
        "Endings and pauses": [
            *([] if _is_quantitative(corpus) else [_line_kinds(corpus, "ending", "Line endings", ending_words)]),
            *rated("feminine", "run_on", "light", "weak", "shared"),
            *(_pauses(corpus, row) for row in long[:3] if "caesura" in corpus.columns),
        ],
        "Rhyme": [*rated("rhymed"), _schemes(corpus), _pairs(corpus)] if "rhymed" in rates else [],
        "Change over time": list(_over_time(corpus, rates)),
    }
    return {title: shown for title, figures in found.items() if (shown := [x for x in figures if x.rows])}


def kinds_figure(
    name: str, title: str, sql: str, rows: list[Row], lines: str, unit: str, words: Callable[[str], str], by: str
) -> Figure:
    ranked = [row["kind"] for row in rows if row["subset"] is None and row["kind"] not in ("other", "none found")]
    names = {row["kind"]: words(row["kind"]) for row in rows}
    counted = Counted(
        lines, {kind: f"{title}: {said}{', first lines' * (unit == 'poems')}" for kind, said in names.items()}.get
    )
    about = {"unit": unit, "drawn": ranked[:MOST_COLOURS], "names": names, "by": by}
    return Figure("kinds", name, title, sql, rows, counted, about=about)


def _lines_of(kind: str, condition: str = "true") -> str:
    return f"SELECT poem_id, line_no, {kind} AS kind FROM verse WHERE {condition}"


def _passing(rate: Rate) -> Counted:
    return Counted(_lines_of("true", rate.test), lambda _: rate.title)


def _line_kinds(corpus: DescribedCorpus, column: str, title: str, words: Callable[[str], str]) -> Figure:
    sql, rows = corpus.result(queries.line_kinds(column))
    figure = kinds_figure(f"{column}s", title, sql, corpus.in_order(rows), _lines_of(column), "lines", words, corpus.by)
    figure.quotes = lines_that_show(corpus, column, {kind: words(kind) for kind in figure.about["drawn"]})
    return figure


def _forms(corpus: DescribedCorpus) -> Iterator[Figure]:
    if "form" in corpus.columns and corpus.store.value("SELECT count(form) FROM verse"):
        # A scene has one form, and would count once for each of its speakers.
        sql, rows = corpus.result(queries.forms("'every speaker'" if corpus.by == "speaker" else "subset"))
        lines = _lines_of("coalesce(form, 'none found')", "line_no = 1")
        figure = kinds_figure("forms", "Forms", sql, corpus.in_order(rows), lines, "poems", str, corpus.by)
        figure.quotes = lines_that_show(
            corpus, "form", {x: x for x in figure.about["drawn"]}, "line_no = 1", each=1, length=4
        )
        yield figure


def _schemes(corpus: DescribedCorpus) -> Figure:
    # Many editions print no stanza breaks.
    stanzas = queries.stanzas("coalesce(found_stanza, -stanza_no)" if "found_stanza" in corpus.columns else "stanza_no")
    counted = "SELECT subset, scheme AS kind, count(*) AS count FROM schemes GROUP BY ALL"
    sql, rows = corpus.result(stanzas + queries.kinds(counted))
    lines = f"{stanzas} SELECT poem_id, unnest(line_nos) AS line_no, scheme AS kind FROM schemes"
    figure = kinds_figure("schemes", "Rhyme schemes", sql, corpus.in_order(rows), lines, "stanzas", str, corpus.by)
    recurring = [row["kind"] for row in rows if row["subset"] is None and row["count"] > 1]
    if drawn := [scheme for scheme in figure.about["drawn"][:4] if scheme in recurring and scheme != "unrhymed"]:
        _, places = corpus.result(f"""{stanzas}
            SELECT scheme, arg_min((poem_id, line_nos), hash(poem_id, line_nos[1])) AS place
            FROM schemes GROUP BY scheme
        """)
        found = {row["scheme"]: row["place"] for row in places}
        figure.quotes = [Quote(scheme, *found[scheme]) for scheme in drawn]
    return figure


def _pairs(corpus: DescribedCorpus) -> Figure:
    sql, rows = corpus.result(queries.rhymes(COMMONEST_PAIRS, PAIRS_EACH))
    rows = corpus.in_order(rows)
    quotes = [
        Quote(row["rhyme"], row["poem_id"], (row["line_no"], row["partner_line_no"]))
        for row in rows[:5]
        if row["subset"] is None
    ]
    lines = f"""{queries.RHYMES}
        SELECT poem_id, unnest([line_no, partner_line_no]) AS line_no, rhyme AS kind FROM rhymes
    """
    counted = Counted(lines, {row["rhyme"]: f"The rhyme {row['rhyme']}" for row in rows}.get)
    return Figure("pairs", "pairs", "Commonest rhymes", sql, rows, counted, quotes)


def _rate(corpus: DescribedCorpus, name: str, rate: Rate) -> Figure:
    sql, rows = corpus.result(queries.rate(rate.test))
    quotes = lines_that_show(
        corpus, "true", {True: ""}, rate.test, each=3, length=2 if name in ("run_on", "light", "weak") else 1
    )
    return Figure(
        "rate", name, rate.title, sql, corpus.in_order(rows), _passing(rate), quotes, {"meaning": rate.meaning}
    )


def _by_syllable(
    corpus: DescribedCorpus, name: str, title: str, lines: str, test: str, shape: Row, last: int
) -> Figure:
    sql, rows = corpus.result(queries.positions(lines, test, last))
    meaning = (
        "How often each syllable is stressed" if name == "stress" else "How often the caesura follows each syllable"
    )
    axis = "Syllable" + ", with the metre’s beats in bold" * ("1" in shape["shape"])
    about = {**shape, "of": name, "meaning": meaning, "axis": axis}
    counted = Counted(
        f"""SELECT poem_id, line_no, syllable AS kind FROM verse, range(1, {last + 1}) numbers(syllable)
            WHERE {lines} AND {test}""",
        lambda place: f"{title}: {'a stress on' if name == 'stress' else 'after'} syllable {place}",
    )
    rows = [row | {"place": row["syllable"]} for row in rows]
    return by_position(corpus, f"{name}-{shape['metre']}", title, sql, rows, counted, about)


def by_position(
    corpus: DescribedCorpus, name: str, title: str, sql: str, rows: list[Row], counted: Counted, about: Row
) -> Figure:
    """A curve over the rows' `place` for each of the largest subsets."""
    figure = Figure("positions", name, title, sql, corpus.in_order(rows), counted, about=about)
    largest = sorted(figure.subsets.items(), key=lambda item: -item[1][0]["lines"])
    figure.about["drawn"] = sorted(
        [key for key, _ in largest if key is not None][:MOST_CURVES], key=corpus.ranks.__getitem__
    )
    return figure


def _profile(corpus: DescribedCorpus, shape: Row) -> Figure:
    lines, last = queries.of_shape(shape["metre"], shape["shape"]), len(shape["shape"])
    title = f"Stress in {metre_words(shape['metre'])}"
    figure = _by_syllable(corpus, "stress", title, lines, "stress[syllable] = '1'", shape, last)
    on_beats = [row["share"] for row, beat in zip(figure.rows, shape["shape"], strict=False) if beat == "1"]
    figure.about["follows_metre"] = len(on_beats) > 2 and min(on_beats[1:]) > NEARLY_ALWAYS
    rhythms = corpus.store.rows(f"""
        SELECT stress[:{last}], count(*) / sum(count(*)) OVER () FROM verse WHERE {lines}
        GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 4
    """)
    names = {rhythm: f"{percent(share)} have this rhythm" for rhythm, share in rhythms}
    figure.quotes = lines_that_show(corpus, f"stress[:{last}]", names, lines, each=1)
    return figure


def _pauses(corpus: DescribedCorpus, shape: Row) -> Figure:
    lines, title = queries.of_shape(shape["metre"], shape["shape"]), f"The caesura in {metre_words(shape['metre'])}"
    figure = _by_syllable(corpus, "caesura", title, lines, "caesura = syllable", shape, len(shape["shape"]) - 1)
    places = sorted(
        (row for row in figure.rows if row["subset"] is None and row["share"]), key=lambda row: -row["share"]
    )
    names = {row["syllable"]: f"after syllable {row['syllable']}" for row in places[:3]}
    figure.quotes, figure.rows = lines_that_show(corpus, "caesura", names, lines, each=1), figure.rows if places else []
    return figure


def _over_time(corpus: DescribedCorpus, rates: dict[str, Rate]) -> Iterator[Figure]:
    if corpus.period is None:
        return
    works = corpus.store.value(f"""
        SELECT count(*) FROM (SELECT count(year) AS lines FROM verse GROUP BY work, year)
        WHERE lines >= {FEWEST_LINES_A_WORK}
    """)
    by_work = FEWEST_WORKS <= works <= MOST_WORKS_DRAWN
    grouping = "work || ', ' || year" if by_work else corpus.period
    for name, rate in rates.items():
        sql, rows = corpus.result(queries.rate(rate.test, grouping))
        rows = sorted((row for row in rows if row["subset"] is not None), key=lambda row: row["year"])
        drawn = [row for row in rows if row["lines"] >= (FEWEST_LINES_A_WORK if by_work else queries.FEWEST_LINES)]
        if len(drawn) > 1:
            about = {"meaning": rate.meaning, "by": "work" if by_work else "period", "drawn": drawn} | _trend(drawn)
            ends = {row["subset"]: row["subset"] for row in (drawn[0], drawn[-1])}
            quotes = lines_that_show(corpus, grouping, ends, rate.test, each=1, length=2)
            yield Figure(
                "time", f"{name}-in-time", f"{rate.title} by date", sql, rows, _passing(rate), quotes, about, grouping
            )
    if corpus.by != "period":
        sql, rows = corpus.result(queries.line_kinds("metre", corpus.period))
        rows.sort(key=lambda row: -1e9 if row["subset"] is None else int(row["subset"].split("–")[0]))
        figure = kinds_figure(
            "metres-in-time",
            "Metres by period",
            sql,
            rows,
            _lines_of("metre", "year IS NOT NULL"),
            "lines",
            metre_words,
            "period",
        )
        yield replace(figure, grouping=corpus.period)


def _trend(rows: list[Row]) -> dict[str, Any]:
    """Spearman's correlation with the year, and whether chance would give it less than once in a hundred."""
    from scipy.stats import spearmanr

    years, shares = ([row[name] for row in rows] for name in ("year", "share"))
    if len(rows) < FEWEST_WORKS or len(set(shares)) == 1 or len(set(years)) == 1:
        return {"correlation": None}
    found = spearmanr(years, shares)
    return {"correlation": found.statistic, "is_clear": found.pvalue < 0.01}
