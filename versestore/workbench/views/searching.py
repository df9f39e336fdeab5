"""Concordances, parallels and SQL."""

import secrets

from starlette.responses import FileResponse, Response

from versestore.runtime.errors import VersestoreError
from versestore.workbench.calls import Call
from versestore.workbench.lookups import MOST_ROWS, first_rows, save_rows
from versestore.workbench.request import PageRequest, url, view

USUAL_HITS, USUAL_PASSAGES = 200, 20


@view("/search")
def search(request: PageRequest) -> Response:
    authors, top = request.authors(), min(request.number("top") or USUAL_HITS, 5 * MOST_ROWS)
    options = {
        "where": request.condition(),
        "by": request["by"],
        "sort": request["sort"],
        "context": request.number("context"),
    }
    job = request.read("Searching", Call("search", request["q"], **options, top=top)) if request["q"] else None
    return request.page("search.html", job, authors=authors, top=top)


@view("/parallels")
def parallels(request: PageRequest) -> Response:
    where, top = request.condition(), min(request.number("top") or USUAL_PASSAGES, MOST_ROWS)
    authors, call = request.authors(), Call("parallels", where=where, against=request.condition("other_"), top=top)
    job = request.read("Looking for parallels", call) if where else None
    return request.page("parallels.html", job, authors=authors, top=top)


@view("/sql")
def sql(request: PageRequest) -> Response:
    columns = """
        SELECT table_name, list([column_name, comment] ORDER BY column_index) AS columns FROM duckdb_columns()
        WHERE NOT internal AND comment IS NOT NULL AND NOT starts_with(table_name, '_') GROUP BY 1 ORDER BY 1
    """
    schema = request.read("Listing the tables", Call("sql", columns))
    job = request.read("Running the query", Call(first_rows, _query(request))) if request["q"] else None
    return request.page(
        "sql.html", job, tables=schema.results[0].to_pylist() if schema.succeeded else [], most=MOST_ROWS
    )


def _query(request: PageRequest) -> str:
    return request["q"].replace("\r\n", "\n")


@view("/sql/save", "POST")
def save(request: PageRequest) -> Response:
    (out := request.jobs.scratch / f"rows-{secrets.token_hex(6)}" / "rows.csv").parent.mkdir()
    call = Call(save_rows, _query(request), out=out)
    return request.start_action("Saving the rows", reading=[call], then=url("/sql", q=request["q"]))


@view("/sql/rows.csv")
def rows(request: PageRequest) -> Response:
    if not (request.action and request.action.succeeded and request.action.next_page.startswith("/sql")):
        raise VersestoreError("These rows are no longer kept. Run the query, and save them again.")
    return FileResponse(str(request.action.reading[0].options["out"]), filename="rows.csv")
