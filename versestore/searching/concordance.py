"""`search`: keywords in context, and their rates."""

import logging
from collections import Counter
from typing import Literal

import numpy as np
import pyarrow as pa

from versestore.plugin import find_language, word_key
from versestore.runtime.errors import VersestoreError
from versestore.searching.finding import find
from versestore.searching.query import Query
from versestore.searching.words import Integers, WordStream
from versestore.store import Store, StoreLike, open_store, quote_name
from versestore.store.columns import poem_column
from versestore.store.results import poems_where
from versestore.stylometry.features.annotation import check_layers

log = logging.getLogger(__name__)

_LAYERS = {"lemma": "lemma", "tag": "pos", "rhyme": "rhyme", "stress": "stress", "metre": "metre"}
_HIT = pa.schema(
    [
        *((name, pa.int32()) for name in ("poem_id", "line_no")),
        *((name, pa.string()) for name in ("left", "match", "right", "text")),
    ]
)
_GROUPS = {"work": "coalesce(work, display_name)", "poem": "display_name", "decade": "year - (year % 10 + 10) % 10"}
_ORDERS = {
    "text": "poem_id, row_no",
    "year": "year NULLS LAST, poem_id, row_no",
    "match": "lower(match), poem_id, row_no",
    "left": "list_reverse(string_split(trim(letters_of(\"left\")), ' ')), poem_id, row_no",
    "right": 'letters_of("right"), poem_id, row_no',
}

Found = list[tuple[WordStream, Integers, Integers]]
"""For each language, its words, and the first and last word of each hit."""


def search(
    store: StoreLike,
    query: str,
    *,
    where: str | None = None,
    by: str | None = None,
    context: int = 0,
    sort: Literal["text", "year", "match", "left", "right"] = "text",
    top: int | None = None,
) -> pa.Table:
    """A row for each hit of a query: its place, its `match` between `left` and `right`, and its line's `text`.

    A query is a word or a phrase, in any spelling. It may have `lov*`, `day|night`, `*` for any word, `...` for a gap,
    `lemma:go`, `tag:ADJ`, `rhyme:light`, `stress:1001*` and `metre:I5`, and `+` joins tests of one word.
    `context` adds so many lines on either side, and `top` keeps only the first rows.
    With `by`, a row has the hits and their rate for each `author`, `work`, `year`, `decade`, `speaker`, other column of
    `poems` or key of `meta`, or for several of these. `by="match"` counts each wording that was found.
    """
    parsed = Query.parse(query)
    if sort not in _ORDERS or not 0 <= context <= 100 or (top is not None and top < 1):
        raise VersestoreError(f"Sort by {', '.join(_ORDERS)}; give 0 to 100 lines of context; ask for 1 row or more.")
    with open_store(store) as opened:
        groups = _groups(opened, by) if by not in (None, "match") else {}
        found = _find(opened, parsed, where)
        hits = sum(len(firsts) for _, firsts, _ in found)
        if groups:
            return _rates(opened, found, groups, by_line=not parsed.terms)[:top]
        if by:
            return _matches(found)[:top]
        cut = top is not None and hits > top
        log.info("Hits: %s.%s", f"{hits:,}", f" These are the first {top:,}; --top sets how many." if cut else "")
        kept = slice(top if sort == "text" else None)
        tables = [_in_context(words, firsts[kept], lasts[kept], context) for words, firsts, lasts in found]
        table = pa.concat_tables(tables)
        with opened.registered(hits=table.append_column("row_no", pa.array(np.arange(len(table))))):
            return opened.query(f"""
                SELECT source_id, line_no, display_name AS name, author, year, "left", match, "right", text, poem_id
                FROM hits JOIN poems USING (poem_id) ORDER BY {_ORDERS[sort]}
            """)[:top]


def _find(store: Store, query: Query, where: str | None) -> Found:
    languages = store.query(f"""
        SELECT lang, list(poem_id) AS ids FROM poems WHERE {store.predicate(where)} GROUP BY lang ORDER BY lang
    """)
    if not len(languages):
        raise VersestoreError("No poem meets the conditions." if where else f"{store} has no poems.")
    readers = {"tokens": "search"} | {_LAYERS[field]: f"{field}:" for field in sorted(query.fields & set(_LAYERS))}
    poems = poems_where(store, where)
    for layer in list(readers)[1:] + ["quantity"] * ("quantity" in query.fields):
        if not store.value(f"SELECT count(*) FROM _results WHERE layer = '{layer}' AND {poems}"):
            raise VersestoreError(
                f"None of these texts has the {layer} layer, which the query needs. `versestore annotate` gives it to "
                "those that can have it, and `versestore info` lists the layers."
            )
    found = []
    for lang, ids in zip(languages["lang"].to_pylist(), languages["ids"], strict=True):
        poem_ids = np.asarray(ids.values)
        check_layers(store, poem_ids, readers)
        words = WordStream(store, poem_ids, "lemmas" if query.fields == {"lemma"} else "forms")
        found.append((words, *find(words, find_language(lang), query)))
    return found


def _in_context(words: WordStream, firsts: Integers, lasts: Integers, context: int) -> pa.Table:
    quotations, lines = words.quote(np.column_stack([firsts, lasts]).tolist(), context), words.line[firsts]
    parts = [(text[:start], text[start:end], text[end:]) for text, ((start, _), (_, end)) in quotations]
    texts = words.texts(lines)
    columns = [words.poem_id[lines], words.line_no[lines], *([part[at] for part in parts] for at in range(3)), texts]
    return pa.table(columns, schema=_HIT)


def _matches(found: Found) -> pa.Table:
    counts = Counter[str]()
    for words, firsts, lasts in found:
        types, ids = words.column("forms")
        spans = Counter(
            ids[first : last + 1].tobytes() for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)
        )
        forms = types.to_pylist()
        for span, count in spans.items():
            counts[" ".join(word_key(forms[number]) for number in np.frombuffer(span, ids.dtype).tolist())] += count
    rows = [{"match": match, "hits": count} for match, count in sorted(counts.items(), key=lambda x: (-x[1], x[0]))]
    return pa.Table.from_pylist(rows, pa.schema([("match", pa.string()), ("hits", pa.int64())]))


def _groups(store: Store, by: str) -> dict[str, str]:
    names = [name.strip() for name in by.split(",")]
    # Poets may give their books one title.
    names = ["author", *names] if "work" in names and "author" not in names else names
    return {name: _GROUPS.get(name) or poem_column(store, name, ("speaker", "decade", "match")) for name in names}


def _rates(store: Store, found: Found, groups: dict[str, str], *, by_line: bool) -> pa.Table:
    if "match" in groups:
        raise VersestoreError("--by match stands alone. For one author's matches, add --where.")
    lines = [
        pa.table(
            {"poem_id": words.poem_id, "line_no": words.line_no, "words": np.diff(words.starts)}
            | {"hits": np.bincount(words.line[firsts], minlength=len(words.line_no))}
        )
        for words, firsts, _ in found
    ]
    speakers = "JOIN (SELECT poem_id, line_no, speaker FROM _lines) USING (poem_id, line_no)" * ("speaker" in groups)
    unit, base = ("lines", 100) if by_line else ("words", 10_000)
    with store.registered(counted=pa.concat_tables(lines)):
        return store.query(f"""
            SELECT {", ".join(f"{value} AS {quote_name(name)}" for name, value in groups.items())},
                   sum(hits)::BIGINT AS hits, count(DISTINCT poem_id) FILTER (hits > 0) AS poems_with_hits,
                   sum({unit})::BIGINT AS {unit}, round({base} * sum(hits) / sum({unit}), 3) AS per_{base}_{unit}
            FROM (
                SELECT poem_id, {"speaker," * bool(speakers)} sum(hits) AS hits, sum(words) AS words, count(*) AS lines
                FROM counted {speakers} WHERE words > 0 GROUP BY ALL
            ) JOIN poems USING (poem_id) GROUP BY ALL ORDER BY ALL NULLS LAST
        """)
