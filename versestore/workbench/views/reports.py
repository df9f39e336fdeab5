"""Running a case or describing the corpus, and reading the page that results."""

import time
from pathlib import Path

from starlette.responses import FileResponse, Response

from versestore.runtime.errors import VersestoreError
from versestore.store import quote_text
from versestore.stylometry.attribution.selection import DISPUTED, IN_REFERENCE_FOLDER
from versestore.workbench.calls import Call
from versestore.workbench.folder import file_name
from versestore.workbench.visits import Visit, address, view

MOST_DISPUTED_LISTED = 1_000
# A page in the folder may be a stranger's, so it gets neither the workbench's origin nor the network.
SANDBOX = (
    "sandbox allow-scripts allow-downloads allow-forms allow-modals; "
    "default-src 'none'; img-src data: blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def _saved(visit: Visit, kind: str) -> list[str]:
    return sorted((path.name for path in visit.folder.reports.glob(f"{kind}-*.html")), reverse=True)


def _new_page(visit: Visit, kind: str) -> Path:
    visit.folder.reports.mkdir(exist_ok=True)
    return visit.folder.inside(visit.folder.reports / f"{kind}-{time.strftime('%Y-%m-%d-%H%M%S')}.html")


@view("/case")
def case(visit: Visit) -> Response:
    authors = f"""
        SELECT author, bool_and({IN_REFERENCE_FOLDER}) AS is_reference, string_agg(DISTINCT lang, ', ') AS lang,
               count(*) AS poems, sum(line_count)::BIGINT AS lines
        FROM poems WHERE author IS NOT NULL GROUP BY author ORDER BY author
    """
    disputed = f"""
        SELECT work, if(work IS NULL, source_id, NULL) AS source_id, {IN_REFERENCE_FOLDER} AS is_reference,
               coalesce(work, min(display_name)) AS name, sum(line_count)::BIGINT AS lines
        FROM poems WHERE author IS NULL GROUP BY 1, 2, 3 ORDER BY min(poem_id)
    """
    job = visit.read("Listing the authors", Call("sql", authors), Call("sql", disputed))
    return visit.page("case.html", job, saved=_saved(visit, "report"), most=MOST_DISPUTED_LISTED)


def _among(column: str, names: list[str]) -> list[str]:
    return [f"{column} IN ({', '.join(map(quote_text, names))})"] if names else []


@view("/case/run", "POST")
def run(visit: Visit) -> Response:
    given = visit.fields.getlist
    roles = dict(zip(given("author"), given("role"), strict=False))
    candidates, references = ([name for name in roles if roles[name] == role] for role in ("candidate", "reference"))
    if not candidates:
        raise VersestoreError("Choose at least one candidate.")
    options: dict[str, object] = {}
    if given("role") != given("usual"):
        others = _among("author", references) + [f"author IS NULL AND {IN_REFERENCE_FOLDER}"] * bool(visit["nameless"])
        options |= {"where": _among("author", candidates)[0], "reference": " OR ".join(others) or "false"}
    ticked = " OR ".join(_among("work", given("work")) + _among("source_id", given("source")))
    if len(given("work") + given("source")) == visit.number("listed"):
        nameless = [DISPUTED] * bool(visit["also"] and ticked)
    elif ticked or visit["also"]:
        nameless = [f"author IS NULL AND ({ticked})"] * bool(ticked)
    else:
        raise VersestoreError("Choose at least one disputed text.")
    options["disputed"] = " OR ".join(filter(None, [*nameless, visit["also"]]))
    out = _new_page(visit, "report")
    call = Call("make_report", out=out, **options, by=visit["by"], closed_set=bool(visit["closed_set"]))
    then = address("/report", name=out.name, disputed=options["disputed"], known=options.get("where"))
    return visit.act("Running the case", Call("annotate"), reading=[call], then=then)


@view("/describe")
def corpus(visit: Visit) -> Response:
    job = visit.read("Counting the corpus", Call("authors"))
    return visit.page("describe.html", job, saved=_saved(visit, "corpus"))


@view("/describe/run", "POST")
def describe(visit: Visit) -> Response:
    out = _new_page(visit, "corpus")
    call = Call("describe", out=out, where=visit.condition(), by=visit["by"])
    return visit.act("Describing the corpus", Call("annotate"), reading=[call], then=address("/report", name=out.name))


def _page(visit: Visit) -> Path:
    return visit.folder.inside(visit.folder.reports / file_name(visit["name"]))


@view("/report")
def report(visit: Visit) -> Response:
    return visit.page("report.html", path=_page(visit), disputed=visit["disputed"] or DISPUTED, known=visit["known"])


@view("/report/page")
def page(visit: Visit) -> Response:
    if not (path := _page(visit)).is_file():
        raise VersestoreError(f"There is no page {path}.")
    name = path.name if visit["save"] else None
    return FileResponse(path, headers={"Content-Security-Policy": SANDBOX}, media_type="text/html", filename=name)
