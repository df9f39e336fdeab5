"""Turns the queries of feature families into the view `feature_lines`."""

from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple, Self

import duckdb

from versestore.runtime.errors import VersestoreError
from versestore.store.engine import explained
from versestore.store.quoting import quote_text


class Queries(NamedTuple):
    """The one or two queries of a family's file."""

    by_line: str
    by_item: str | None

    @classmethod
    @lru_cache
    def parse(cls, name: str, sql: str) -> Self:
        try:
            statements = duckdb.extract_statements(sql)
        except duckdb.Error as error:
            raise VersestoreError(f"The family {name} is not valid SQL. {error}") from None
        if not 1 <= len(statements) <= 2 or any(one.type != duckdb.StatementType.SELECT for one in statements):
            raise VersestoreError(f"The family {name} must be one SELECT query, or two.")
        queries = [_without_semicolon(one.query) for one in statements]
        return cls(queries[0], queries[1] if len(queries) == 2 else None)

    def occurrences(self, poems: str = "true") -> str:
        """A query for `poem_id`, `line_no`, `part` and `feature`, in the poems that meet a condition on `poem_id`."""
        source = f"(FROM ({self.by_line}) WHERE {poems})"
        if self.by_item is None:
            return f"SELECT poem_id, line_no, part, feature FROM {with_part(source)}"
        return f"""
            WITH occurrences AS {source},
                 items AS (SELECT DISTINCT item::VARCHAR AS item FROM occurrences WHERE item IS NOT NULL)
            SELECT poem_id, line_no, part, feature
            FROM occurrences JOIN {with_part(f"({self.by_item})")} features ON features.item = occurrences.item::VARCHAR
        """


def with_part(source: str) -> str:
    """The rows of a family's query that have a feature, with `part` and `feature` as text. `part` may be absent."""
    return f"""(
        SELECT * REPLACE (coalesce(part::VARCHAR, '') AS part, feature::VARCHAR AS feature)
        FROM (FROM {source} UNION ALL BY NAME SELECT NULL AS part WHERE false) WHERE feature IS NOT NULL
    )"""


def _without_semicolon(query: str) -> str:
    encoded = query.encode()  # the tokeniser counts bytes
    ends = [start for start, _ in duckdb.tokenize(query) if encoded[start : start + 1] == b";"]
    return encoded[: ends[-1] if ends else None].decode() + "\n"  # the line break ends a closing comment


def create_view(db: duckdb.DuckDBPyConnection) -> None:
    """Make `feature_lines` show the families that the store keeps."""
    shipped = {file.name: file for file in files("versestore_schemas").joinpath("families").iterdir()}
    branches = []
    for name, sql in db.execute("SELECT name, sql FROM _families ORDER BY name").fetchall():
        if file := shipped.get(f"{name}.sql"):
            branches.append(_branch(name, file.read_text(encoding="utf-8")))
        else:
            branches.append(_checked_branch(db, name, sql))
    if branches:
        # To plan every family takes a fifth of a second. Only a file needs that, for the clients that may open it.
        in_memory = db.execute("SELECT path IS NULL FROM duckdb_databases() WHERE NOT internal").fetchall() == [(True,)]
        options = "WITH (defer_binding)" if in_memory else ""
        db.execute(f"CREATE OR REPLACE VIEW _feature_lines {options} AS {' UNION ALL '.join(branches)}")


def _branch(name: str, sql: str) -> str:
    # As text, for each client to parse. DuckDB 1.4.0 loses a saved view's inner WITH, and 2.0.0 the offset of a lead.
    return f"""
        SELECT {quote_text(name)} AS family, poem_id::INTEGER AS poem_id, line_no::INTEGER AS line_no, part, feature
        FROM query({quote_text(Queries.parse(name, sql).occurrences())})
    """


def _checked_branch(db: duckdb.DuckDBPyConnection, name: str, sql: str) -> str:
    """A family that no longer runs, or that reads a file, fails when it is asked for, and spares the others."""
    try:
        with db.cursor() as apart:  # an error would end the caller's transaction
            apart.execute(f"DESCRIBE {(branch := _branch(name, sql))}")
        return branch
    except (VersestoreError, duckdb.Error) as error:
        message = quote_text(f"The family {name} failed. {explained(error)}")
        return f"""
            SELECT {quote_text(name)} AS family, poem_id, 0 AS line_no, '' AS part, '' AS feature
            FROM _poems WHERE CASE WHEN poem_id IS NOT NULL THEN error({message} || left(source_id, 0)) END
        """
