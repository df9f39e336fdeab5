"""Concordances, parallels and SQL."""

import secrets

from starlette.responses import FileResponse, Response

from versestore.runtime.errors import VersestoreError
from versestore.workbench.calls import Call
from versestore.workbench.readings import MOST_ROWS, first_rows, save_rows
from versestore.workbench.visits import Visit, address, view

USUAL_HITS, USUAL_PASSAGES = 200, 20


@view("/search")
def search(visit: Visit) -> Response:
    authors, top = visit.authors(), min(visit.number("top") or USUAL_HITS, 5 * MOST_ROWS)
    options = {"where": visit.condition(), "by": visit["by"], "sort": visit["sort"], "context": visit.number("context")}
    job = visit.read("Searching", Call("search", visit["q"], **options, top=top)) if visit["q"] else None
    return visit.page("search.html", job, authors=authors, top=top)


@view("/parallels")
def parallels(visit: Visit) -> Response:
    where, top = visit.condition(), min(visit.number("top") or USUAL_PASSAGES, MOST_ROWS)
    authors, call = visit.authors(), Call("parallels", where=where, against=visit.condition("other_"), top=top)
    job = visit.read("Looking for parallels", call) if where else None
    return visit.page("parallels.html", job, authors=authors, top=top)


@view("/sql")
def sql(visit: Visit) -> Response:
    columns = """
        SELECT table_name, list([column_name, comment] ORDER BY column_index) AS columns FROM duckdb_columns()
        WHERE NOT internal AND comment IS NOT NULL AND NOT starts_with(table_name, '_') GROUP BY 1 ORDER BY 1
    """
    schema = visit.read("Listing the tables", Call("sql", columns))
    job = visit.read("Running the query", Call(first_rows, _query(visit))) if visit["q"] else None
    return visit.page("sql.html", job, tables=schema.results[0].to_pylist() if schema.succeeded else [], most=MOST_ROWS)


def _query(visit: Visit) -> str:
    return visit["q"].replace("\r\n", "\n")


@view("/sql/save", "POST")
def save(visit: Visit) -> Response:
    (out := visit.jobs.scratch / f"rows-{secrets.token_hex(6)}" / "rows.csv").parent.mkdir()
    call = Call(save_rows, _query(visit), out=out)
    return visit.act("Saving the rows", reading=[call], then=address("/sql", q=visit["q"]))


@view("/sql/rows.csv")
def rows(visit: Visit) -> Response:
    if not (visit.action and visit.action.succeeded and visit.action.address.startswith("/sql")):
        raise VersestoreError("These rows are no longer kept. Run the query, and save them again.")
    return FileResponse(str(visit.action.reading[0].options["out"]), filename="rows.csv")
