"""Looks into a store: free SQL, a summary, and one poem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

import duckdb

from versestore.plugin.layers import SYLLABLES, Layer
from versestore.runtime.errors import VersestoreError
from versestore.runtime.notebook import POEM_NAME
from versestore.session import changing
from versestore.store.connection import Store, StoreLike, open_store, reaching_outside, why_confined
from versestore.store.declarations import stored_layers
from versestore.store.engine import confine

if TYPE_CHECKING:
    import pyarrow as pa


@contextmanager
def executing(
    store: StoreLike, query: str, parameters: Sequence[Any] | None = None, *, write: bool = False
) -> Iterator[duckdb.DuckDBPyRelation]:
    """Yield the result of a user's query, with distinct column names."""
    with changing(store) if write else open_store(store) as opened, ExitStack() as stack:
        refusal = None
        try:
            result = None if write else _read_inside(opened, query, parameters)
            if result is None:
                refusal = stack.enter_context(reaching_outside(opened))
                *earlier, last = _statements(opened, query)
                if write and earlier:  # they stand even if a later one fails
                    stack.callback(_touch, opened)
                for statement in earlier:
                    opened.db.execute(statement)
                    attached = statement.type == duckdb.StatementType.ATTACH
                    if attached and not refusal and (refusal := why_confined(opened)):
                        confine(opened.db, [])
                result = opened.db.sql(last, params=parameters)
            yield opened.db.sql("SELECT 'done' AS result") if result is None else _with_distinct_names(result)
            if write and not earlier:
                _touch(opened)
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.Error as error:
            denied = refusal and isinstance(error, duckdb.PermissionException)
            raise VersestoreError(f"{str(error).partition(' - ')[0]}. {refusal}" if denied else str(error)) from None


def _touch(store: Store) -> None:
    """Record a change only after the query, which may itself read what the change outdates."""
    with suppress(duckdb.TransactionException):  # the query's own transaction has failed, and changed nothing
        store.touch()


def _statements(store: Store, query: str) -> list[duckdb.Statement]:
    statements = store.db.extract_statements(query)
    if not statements:
        raise VersestoreError("The query is empty.")
    return statements


def _read_inside(store: Store, query: str, parameters: Sequence[Any] | None) -> duckdb.DuckDBPyRelation | None:
    """The result of a query that needs nothing but the store, as most do, else None."""
    # A read-only connection is not enough: COPY TO could still overwrite any file, the store included.
    if not all(map(_only_reads, _statements(store, query))):
        raise VersestoreError("This statement could change the store or write a file. Allow it with --write.")
    with suppress(duckdb.PermissionException, duckdb.CatalogException, duckdb.BinderException):
        return store.db.sql(query, params=parameters)
    return None


def _only_reads(statement: duckdb.Statement) -> bool:
    if statement.type == duckdb.StatementType.EXPLAIN:  # EXPLAIN ANALYZE runs what it explains
        explained = statement.query.lower().partition("explain")[2].strip().removeprefix("analyze")
        return all(map(_only_reads, duckdb.extract_statements(explained)))
    if statement.type == duckdb.StatementType.MULTI:  # a PIVOT, which may stand inside any statement
        return statement.query.lower().lstrip("( \n").startswith(("pivot", "select", "from"))
    return statement.type == duckdb.StatementType.SELECT


def _with_distinct_names(result: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    return result if len(set(result.columns)) == len(result.columns) else result.select("*")


def sql(store: StoreLike, query: str, parameters: Sequence[Any] | None = None, *, write: bool = False) -> pa.Table:
    """Run a query, with `?` for each of the parameters. It can change nothing unless `write` is set."""
    with executing(store, query, parameters, write=write) as result:
        return result.to_arrow_table()


def info(store: StoreLike) -> pa.Table:
    """A row for each corpus and language: its size, and the sources of its layers."""
    with open_store(store) as opened:
        layers = stored_layers(opened.db).values()
        return opened.query(f"""
            WITH by_tagger AS (
                SELECT corpus, lang, tagger, list(DISTINCT layer) AS layers
                FROM sources JOIN poems USING (poem_id) GROUP BY ALL
            ), taggers AS (
                SELECT corpus, lang, list(tagger || ' (' || array_to_string(list_sort(layers), ', ') || ')'
                                          ORDER BY tagger) AS annotated_by
                FROM by_tagger GROUP BY ALL
            ), held AS (
                SELECT poem_id, list(layer) AS layers FROM sources WHERE NOT stale GROUP BY ALL
            ), wanted AS (
                SELECT corpus, lang, list_concat(list(DISTINCT layer) FILTER (layer IS NOT NULL),
                                                 {[layer.name for layer in layers if layer.expected]}) AS wanted
                FROM _poems LEFT JOIN sources USING (poem_id) GROUP BY corpus, lang
            ), sizes AS (
                SELECT corpus, lang, count(*) AS poems, sum(line_count)::BIGINT AS lines,
                       count(DISTINCT author) AS authors, count(*) FILTER (author IS NULL) AS no_author,
                       count(*) FILTER (is_duplicate) AS duplicates,
                       count(*) FILTER (poem_id IN (SELECT poem_id FROM failures)) AS failed,
                       list_sort(list_distinct(flatten(list(DISTINCT [
                           layer FOR layer IN wanted IF NOT list_contains(coalesce(layers, []), layer)
                           AND (kind = 'verse' OR layer IN {[layer.name for layer in layers if layer.in_prose]})
                       ])))) AS missing_layers
                FROM poems JOIN wanted USING (corpus, lang) LEFT JOIN held USING (poem_id) GROUP BY ALL
            )
            FROM sizes LEFT JOIN taggers USING (corpus, lang) ORDER BY corpus, lang
        """)


def show(store: StoreLike, poem: str | int, *, syllables: bool = False) -> pa.Table:
    """The lines of a poem, given by source id, `poem_id` or title, with their stress, metre and rhyme letters.

    Whatever else the poem has for each syllable follows, such as `quantity`. With `syllables`, each of those is a row.
    """
    with open_store(store) as opened:
        poem_id = opened.poem_id(poem)
        held = {name for (name,) in opened.rows(f"SELECT layer FROM sources WHERE poem_id = {poem_id}")}
        layers = [layer for name, layer in stored_layers(opened.db).items() if name in held - {SYLLABLES}]
        if syllables:
            shown = (c.shown_as or name for x in layers for name, c in x.of_syllables.items() if c.type != "token")
            return opened.query(f"""
                SELECT line_no, syllable_no, text[char_start + 1:char_end] AS syllable, word, nucleus, coda,
                       char_start, char_end {"".join(f', "{name}"' for name in shown)}
                FROM (FROM syllables WHERE poem_id = {poem_id})
                JOIN (SELECT line_no, text FROM _lines WHERE poem_id = {poem_id}) USING (line_no)
                ORDER BY line_no, syllable_no
            """)
        further = {
            name: layer
            for layer in layers
            for name, column in layer.of_syllables.items()
            if layer.name not in ("stress", "metre") and column.type != "token"
        }
        lines = opened.query(f"""
            WITH poem AS (
                SELECT *, min(line_no) FILTER (rhyme_group IS NOT NULL) OVER (PARTITION BY rhyme_group) AS first
                FROM lines WHERE poem_id = {poem_id}
            )
            SELECT stanza_no, line_no, text, stress, metre, ending,
                   if(first IS NULL, NULL, rhyme_letter(dense_rank() OVER (ORDER BY first NULLS LAST))) AS rhyme
                   {"".join(_by_syllable(layer, name) for name, layer in further.items())}
            FROM poem ORDER BY line_no
        """)
        name = opened.value(f"SELECT concat_ws(': ', author, display_name) FROM poems WHERE poem_id = {poem_id}")
        return lines.replace_schema_metadata({POEM_NAME: name})


def _by_syllable(layer: Layer, name: str) -> str:
    """A further column of `show`, written as `correct` takes it."""
    column = layer.columns[name]
    item = "CASE item WHEN true THEN 'yes' WHEN false THEN 'no' END" if column.type == "boolean" else "item::VARCHAR"
    value = f"""array_to_string([coalesce({item}, 'none') FOR item IN own."{name}"], ' ')"""
    return f""", (
        SELECT {value if layer.unit == "syllable" else f'own."{name}"'} FROM layer_{layer.name} own
        WHERE own.poem_id = poem.poem_id AND own.line_no = poem.line_no
    ) AS "{column.shown_as or name}" """
