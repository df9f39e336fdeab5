"""The describe call."""

import logging
from collections.abc import Iterator
from math import ceil
from typing import Any

import pyarrow as pa

from versestore import __version__
from versestore.pages.poems import Reader, scanned_poems
from versestore.pages.rendering import environment, page_path
from versestore.report.describing import queries
from versestore.report.describing.corpus import DescribedCorpus, Row, opened_corpus
from versestore.report.describing.figures import present_rates, sections
from versestore.report.describing.links import Links, readable_poems
from versestore.report.describing.quantities import quantity_sections
from versestore.runtime.files import PathLike, replacing
from versestore.runtime.plots import COLOURS
from versestore.store import StoreLike, open_store

log = logging.getLogger(__name__)


def describe(store: StoreLike, out: PathLike, *, where: str | None = None, by: str | None = None) -> pa.Table:
    """Write one HTML page about the verse of a store, and return a row for each author or whatever it is divided by.

    `by` is a column of `poems`, a key of `meta`, `period`, `speaker` or `poem`. By default it is the author, or the
    work if there is only one author. `where` is a condition on `poems`. Reprints and prose are left out.
    """
    with open_store(store) as opened:
        target = page_path(opened.output_path(out))
        with opened.bounded_memory(), opened_corpus(opened, where, by) as corpus:
            rates = present_rates(corpus)
            sql, rows = corpus.result(queries.summary({name: rate.test for name, rate in rates.items()}))
            rows.sort(key=lambda row: corpus.ranks[row["subset"]])
            page = _render(corpus, {"sql": sql, "rows": rows if corpus.drawn else rows[:1], "rates": rates}, where)
    with replacing(target) as scratch:
        scratch.write_text(page, encoding="utf-8")
    log.info("Wrote %s.", target)
    return pa.Table.from_pylist(rows[1:]).rename_columns(
        {"subset": corpus.by if corpus.by not in rows[0] else "subset"}
    )


def _render(corpus: DescribedCorpus, summary: dict[str, Any], where: str | None) -> str:
    store, found = corpus.store, sections(corpus, summary["rates"], quantity_sections(corpus))
    figures = {figure.id: figure for section in found.values() for figure in section}
    quoted = {quote.poem_id for figure in figures.values() for quote in figure.quotes}
    poems = readable_poems(corpus, quoted)
    scanned = scanned_poems(store, quoted.union(row["poem_id"] for row in poems))
    reader = Reader((scanned[row["poem_id"]] for row in poems), partial=len(poems) < summary["rows"][0]["poems"])
    templates = environment("versestore.report.describing")
    templates.filters |= {"share": _share, "ticks": _ticks}
    return templates.get_template("describe.html").render(
        corpus=corpus,
        where=where,
        summary=summary,
        sections=found,
        figures=figures,
        poems=poems,
        scanned=scanned,
        reader=reader,
        link=Links(corpus, reader),
        metre_count=store.value("SELECT count(DISTINCT metre) FROM verse"),
        has_quantity=store.value("SELECT count(quantity) FROM verse"),
        cautions=list(_cautions(corpus)),
        colours=COLOURS,
        limits={"lines": queries.FEWEST_LINES, "stanza": queries.LONGEST_STANZA},
        version=__version__,
        **_provenance(corpus),
    )


def _provenance(corpus: DescribedCorpus) -> Row:
    (about,) = corpus.rows("""
        SELECT list(DISTINCT corpus ORDER BY corpus) AS corpora,
               list(DISTINCT author) AS authors,
               list(DISTINCT work) AS works, (SELECT avg(confidence) FROM verse) AS confidence
        FROM poems SEMI JOIN verse USING (poem_id)
    """)
    sources = corpus.rows("""
        SELECT layer, tagger, version, count(*) AS poems FROM sources SEMI JOIN verse USING (poem_id)
        GROUP BY ALL ORDER BY ALL
    """)
    return {"about": about, "sources": sources}


def _cautions(corpus: DescribedCorpus) -> Iterator[str]:
    store = corpus.store
    ((reprints, prose, langs),) = store.rows(f"""
        SELECT count(*) FILTER (is_duplicate AND kind = 'verse'), count(*) FILTER (kind = 'prose'),
               list(DISTINCT lang ORDER BY lang) FILTER (kind = 'verse')
        FROM poems WHERE {corpus.condition}
    """)
    left_out = [
        f"{count:,} {one if count == 1 else many}"
        for count, one, many in ((reprints, "reprint", "reprints"), (prose, "text in prose", "texts in prose"))
        if count
    ]
    if left_out:
        yield f"Left out: {' and '.join(left_out)}."
    if 0 < len(corpus.drawn) < len(corpus.ranks) - 1:
        yield (
            f"Of the {len(corpus.ranks) - 1:,} in the table below, later figures show the {len(corpus.drawn)} with "
            "most lines. Their totals and their SQL cover all."
        )
    if len(langs) > 1:
        yield f"The poems are in several languages ({', '.join(langs)}), whose prosodies the totals mix."
    lacking = store.value("""
        SELECT count(*) FROM (SELECT DISTINCT poem_id FROM verse) ANTI JOIN (
            SELECT poem_id FROM sources WHERE layer IN ('stress', 'metre', 'rhyme') AND NOT stale
            GROUP BY 1 HAVING count(*) = 3
        ) USING (poem_id)
    """)
    if lacking:
        message = f"Stress, metre or rhyme is missing or out of date in {lacking:,} of the poems."
        log.warning("%s Run `versestore annotate`, and describe again.", message)
        yield f"{message} The command annotate supplies it."


def _share(value: float | None) -> str:
    return (
        "–" if value is None else "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"
    )


def _ticks(highest: float, lowest: float = 0, smallest: float = 0.001) -> list[float]:
    """Up to six round numbers that span a range."""
    steps = (smallest * size * 10**power for power in range(6) for size in (1, 2, 5))
    step = next(step for step in steps if ceil(highest / step - 1e-9) - lowest // step <= 5)
    first = int(lowest // step)
    return [round(number * step, 6) for number in range(first, max(ceil(highest / step - 1e-9), first + 1) + 1)]
