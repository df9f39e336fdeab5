"""Moves a user's tables, views and macros aside when versestore comes to need their names."""

import logging
import re
from collections.abc import Collection
from itertools import count

import duckdb

from versestore.store.quoting import quote_name, quote_text
from versestore.store.vetting import VIEW_HEADING

_HERE = "database_name = current_database() AND schema_name = 'main'"
_OBJECTS = f"""
    SELECT 'table' AS kind, table_name AS name, comment, sql FROM duckdb_tables() WHERE {_HERE}
    UNION ALL SELECT 'view', view_name, comment, sql FROM duckdb_views() WHERE {_HERE} AND NOT internal
"""
_CREATED = re.compile(r"CREATE (?:OR REPLACE )?(TABLE|VIEW|MACRO) (?!IF NOT)(\w+)")

log = logging.getLogger(__name__)


def migrate(db: duckdb.DuckDBPyConnection, script: str) -> None:
    """Run a migration. Its tables are new, so whatever has one of their names is the user's."""
    make_room(db, {name for _, name in _CREATED.findall(script)})
    db.execute(script)


def define(db: duckdb.DuckDBPyConnection, script: str) -> None:
    """Run a script that makes our views and macros anew. One of ours that has lost its comment was replaced."""
    created = {name: kind for kind, name in _CREATED.findall(script) if name[0] != "_"}
    ours = {name for (name,) in db.execute("SELECT name FROM _own_names").fetchall()}
    intact = db.execute(f"""
        SELECT name FROM _own_names JOIN ({_OBJECTS}) USING (name)
        WHERE kind = 'view' AND (comment IS NOT NULL OR NOT has_comment)
    """).fetchall()
    make_room(db, {name for name, kind in created.items() if kind == "VIEW" and (name,) not in intact})
    _move_macros(db, [name for name, kind in created.items() if kind == "MACRO" and name not in ours])
    db.execute(f"""
        {script};
        DELETE FROM _own_names WHERE name IN {list(created)};
        INSERT INTO _own_names SELECT name, comment IS NOT NULL
        FROM unnest({list(created)}) names(name) LEFT JOIN ({_OBJECTS}) USING (name)
    """)


def make_room(db: duckdb.DuckDBPyConnection, names: Collection[str]) -> None:
    """Rename the tables and views that have these names. The user's other views go on reading them."""
    objects = db.execute(_OBJECTS).fetchall()
    for kind, name, *_ in (found for found in objects if found[1].lower() in names):
        new = _unused(name, {found[1].lower() for found in objects})
        # An index forbids the renaming of its table.
        indexes = db.execute(f"SELECT index_name, sql FROM duckdb_indexes() WHERE {_HERE} AND table_name = ?", [name])
        for index, _ in (listed := indexes.fetchall()):
            db.execute(f"DROP INDEX {quote_name(index)}")
        db.execute(f"ALTER {kind} {quote_name(name)} RENAME TO {quote_name(new)}")
        for _, sql in listed:
            db.execute(re.sub(rf"(?i)(?<= ON )\S*?{name}\"?", quote_name(new), sql, count=1))
        _redirect_views(db, name, new)
        log.warning("versestore now needs the name %s, so your %s of that name is now called %s.", name, kind, new)


def _redirect_views(db: duckdb.DuckDBPyConnection, old: str, new: str) -> None:
    ours = "SELECT name FROM _own_names" if ("_own_names",) in db.execute("SHOW TABLES").fetchall() else "SELECT ''"
    views = db.execute(f"FROM ({_OBJECTS}) WHERE kind = 'view' AND name NOT IN ({ours}) AND name[1] != '_'").fetchall()
    for _, name, comment, sql in views:
        heading = VIEW_HEADING.match(sql or "")
        if heading and name != new and re.search(rf"(?i)\b{old}\b", body := sql[heading.end() :].rstrip("; \n")):
            start = heading[0].replace("CREATE", "CREATE OR REPLACE", 1)
            with db.cursor() as apart:  # it sees the store as it was; an error would end the caller's transaction
                try:
                    apart.execute(f"DESCRIBE {quote_name(name)}")
                except duckdb.Error:
                    continue
            db.execute(f"{start} WITH {quote_name(old)} AS (FROM {quote_name(new)}) FROM ({body})")
            db.execute(f"COMMENT ON VIEW {quote_name(name)} IS {quote_text(comment) if comment else 'NULL'}")


def _move_macros(db: duckdb.DuckDBPyConnection, names: Collection[str]) -> None:
    if not names or db.execute("SELECT views_hash IS NULL FROM _meta").fetchall() == [(True,)]:
        return  # a new store has none, and to list the functions is slow
    macros = db.execute(f"""
        SELECT function_name, list((parameters, function_type, macro_definition)) FROM duckdb_functions()
        WHERE {_HERE} AND NOT internal GROUP BY ALL
    """).fetchall()
    for name, forms in (macro for macro in macros if macro[0].lower() in names):
        new = _unused(name, {macro[0].lower() for macro in macros})
        bodies = (f"({', '.join(map(quote_name, x))}) AS {'TABLE ' * (kind != 'macro')}{sql}" for x, kind, sql in forms)
        db.execute(f"CREATE MACRO {quote_name(new)}{', '.join(bodies)}")
        log.warning("versestore now needs the name %s, so your macro of that name is now called %s.", name, new)


def _unused(name: str, taken: Collection[str]) -> str:
    return next(new for n in count(1) if (new := f"my_{name}{f'_{n}' * (n > 1)}").lower() not in taken)
