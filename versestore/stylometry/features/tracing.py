"""Leads from a feature back to the lines that show it."""

import re

import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.store import StoreLike, open_store, quote_text
from versestore.store.results import among
from versestore.stylometry.features.families import find_family
from versestore.stylometry.features.kept_samples import sampling_of
from versestore.stylometry.features.ranges import in_threads, poem_ranges
from versestore.stylometry.features.samples import Sampling, draw_samples

# These families have no capitals or typographic apostrophes, whatever a user types.
PLAIN = ("word", "lemma", "char2", "char3", "char4")


def trace_feature(
    store: StoreLike,
    name: str,
    *,
    where: str | None = None,
    samples: str | Sampling | None = None,
    limit: int | None = None,
) -> pa.Table:
    """The lines that show a feature, named as in a matrix: `lemma:night` or `rhythm_ngrams.2:I5f 1:10`.

    `where` chooses poems, and `samples` keeps only the lines of those samples.
    """
    match = re.fullmatch(r"(\w+)(?:\.([^:]*))?:(.+)", name, re.DOTALL)
    if not match:
        raise VersestoreError(f"Cannot read the feature {name!r}. Write FAMILY:FEATURE, such as lemma:night.")
    feature = f"plain_word({quote_text(match[3])})" if match[1].lower() in PLAIN else quote_text(match[3])
    wanted = f"feature = {feature}" + (f" AND part = {quote_text(match[2])}" if match[2] else "")
    with open_store(store) as opened:
        family = find_family(opened, match[1].lower())
        poem_ids = opened.query(f"SELECT poem_id FROM poems WHERE {opened.predicate(where)}")["poem_id"].to_numpy()
        tables, in_samples = {}, ""
        if samples is not None:
            tables["sampled"] = draw_samples(opened, sampling_of(opened, samples)).lines
            in_samples = "JOIN sampled USING (poem_id, line_no)"

        def occurrences(poems: str) -> str:
            counted = "poem_id, line_no, count(*) AS count"
            return f"SELECT {counted} FROM ({family.occurrences(poems)}) WHERE {wanted} GROUP BY ALL"

        found = [opened.query(occurrences("false"))]
        conditions = [poems.condition for poems in poem_ranges(opened, poem_ids)]
        found += in_threads(opened, lambda db, poems: db.sql(occurrences(poems)).to_arrow_table(), conditions)
        with opened.registered(found=pa.concat_tables(found), **tables):
            return opened.query(f"""
                SELECT {"sample_id," if tables else ""} author, source_id, title, line_no, count, text, stress
                FROM found {in_samples} JOIN lines USING (poem_id, line_no) JOIN poems USING (poem_id)
                WHERE {among(poem_ids)} ORDER BY poem_id, line_no, 1 LIMIT {"NULL" if limit is None else int(limit)}
            """)
