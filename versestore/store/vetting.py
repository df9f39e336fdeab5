"""Finds the SQL in a store that could reach outside it, so that a user's own query never lends it the means."""

import json
import re
from collections.abc import Iterator
from typing import Any

import duckdb

# What is not known to be harmless counts as reaching outside.
TABLE_FUNCTIONS = {"range", "generate_series", "unnest", "repeat", "json_each", "json_tree"}
QUERY_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
BINDS_SQL = "json_serialize_plan"
"""The one scalar function that can open a file."""

VIEW_HEADING = re.compile(r'CREATE VIEW (?:"[^"]*"|[^"])+? AS (?=.)', re.DOTALL)


def outward_sql(db: duckdb.DuckDBPyConnection) -> str | None:
    """Name a view, macro, trigger or table of the attached databases that may reach files or the network."""

    def listed(what: str, columns: str) -> list[tuple[Any, ...]]:
        # No function or operator is called by its bare name, since a store can redefine it.
        rows = db.execute(f"SELECT database_name, {columns} FROM system.main.duckdb_{what}()").fetchall()
        return [row[1:] for row in rows if row[0] != "system"]

    for (name,) in listed("triggers", "trigger_name"):
        return f"the trigger {name}"
    # Defaults, checks and generated columns can hold no query.
    for what, column in (("tables", "table_name"), ("indexes", "index_name")):
        for name, sql in listed(what, f"{column}, sql"):
            if BINDS_SQL in (sql or "").lower():
                return f"the definition of {name}"
    macros = listed("functions", "function_name, function_type, macro_definition, schema_name")
    queries = [(f"the macro {name}", f"SELECT {sql}" if kind == "macro" else sql) for name, kind, sql, _ in macros]
    for name, sql in listed("views", "view_name, sql"):
        heading = VIEW_HEADING.match(sql or "")
        queries.append((f"the view {name}", sql[heading.end() :] if heading else ""))
    while queries:
        what, sql = queries.pop()
        ((tree,),) = db.execute("SELECT system.main.json_serialize_sql(?::VARCHAR)", [sql or ""]).fetchall()
        parsed = json.loads(tree)
        if not parsed.get("statements"):
            return what
        for node in _nodes(parsed):
            if inner := _quoted_query(node):
                queries.append((what, inner))
            elif _reaches_outside(node):
                return what
    return None


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending += node.values()
        elif isinstance(node, list):
            pending += node


def _quoted_query(node: dict[str, Any]) -> str | None:
    """The text in `FROM query('...')`."""
    match node:
        case {
            "type": "TABLE_FUNCTION",
            "function": {"function_name": "query", "children": [{"value": {"value": str(text)}}]},
        }:
            return text
    return None


def _reaches_outside(node: dict[str, Any]) -> bool:
    kind = str(node.get("type"))
    if kind == "TABLE_FUNCTION":
        return node["function"].get("function_name", "").lower() not in TABLE_FUNCTIONS
    if kind == "BASE_TABLE":  # DuckDB takes an unknown name with a dot in it for a file's
        return bool(node["schema_name"] or node["catalog_name"] or not re.fullmatch(r"[\w -]+", node["table_name"]))
    if kind.endswith("_NODE"):
        return kind not in QUERY_NODES
    return kind == "SHOW_REF" or node.get("function_name", "").lower() == BINDS_SQL
