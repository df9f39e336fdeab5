"""Running a case or describing the corpus, and reading the page that results."""

import time
from pathlib import Path

from starlette.responses import FileResponse, Response

from versestore.runtime.errors import VersestoreError
from versestore.store import quote_text
from versestore.stylometry.attribution.selection import DISPUTED, IN_REFERENCE_FOLDER
from versestore.workbench.calls import Call
from versestore.workbench.folder import file_name
from versestore.workbench.request import PageRequest, url, view

MOST_DISPUTED_LISTED = 1_000
# A page in the folder may be a stranger's, so it gets neither the workbench's origin nor the network.
SANDBOX = (
    "sandbox allow-scripts allow-downloads allow-forms allow-modals; "
    "default-src 'none'; img-src data: blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def _saved(request: PageRequest, kind: str) -> list[str]:
    return sorted((path.name for path in request.folder.reports.glob(f"{kind}-*.html")), reverse=True)


def _new_page(request: PageRequest, kind: str) -> Path:
    request.folder.reports.mkdir(exist_ok=True)
    return request.folder.inside(request.folder.reports / f"{kind}-{time.strftime('%Y-%m-%d-%H%M%S')}.html")


@view("/case")
def case(request: PageRequest) -> Response:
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
    job = request.read("Listing the authors", Call("sql", authors), Call("sql", disputed))
    return request.page("case.html", job, saved=_saved(request, "report"), most=MOST_DISPUTED_LISTED)


def _among(column: str, names: list[str]) -> str:
    return f"{column} IN ({', '.join(map(quote_text, names))})" if names else ""


def _either(*conditions: str) -> str:
    return " OR ".join(filter(None, conditions))


def _known_poems(request: PageRequest) -> tuple[str, str]:
    """The conditions for candidates and for references. Both are empty if the folders say the same."""
    given = request.fields.getlist
    roles = dict(zip(given("author"), given("role"), strict=False))
    candidates, references = ([name for name in roles if roles[name] == role] for role in ("candidate", "reference"))
    if roles and not candidates:
        raise VersestoreError("Choose at least one candidate.")
    if given("role") == given("usual"):
        return "", ""
    anonymous = f"author IS NULL AND {IN_REFERENCE_FOLDER}" if request["anonymous_references"] else ""
    return _among("author", candidates), _either(_among("author", references), anonymous) or "false"


def _disputed_poems(request: PageRequest) -> str:
    """The condition, which is empty for just the poems with no author."""
    works, sources, also = request.fields.getlist("work"), request.fields.getlist("source"), request["also"]
    if not (ticked := _either(_among("work", works), _among("source_id", sources))):
        if request.number("listed") and not also:
            raise VersestoreError("Choose at least one disputed text.")
        return also
    if len(works + sources) == request.number("listed"):
        return _either(DISPUTED, also) if also else ""
    return _either(f"author IS NULL AND ({ticked})", also)


@view("/case/run", "POST")
def run(request: PageRequest) -> Response:
    (where, reference), disputed = _known_poems(request), _disputed_poems(request)
    out, options = _new_page(request, "report"), {"by": request["by"], "closed_set": bool(request["closed_set"])}
    call = Call("make_report", out=out, where=where, reference=reference, disputed=disputed, **options)
    then = url("/report", name=out.name, disputed=disputed, known=where)
    return request.start_action("Running the case", Call("annotate"), reading=[call], then=then)


@view("/describe")
def corpus(request: PageRequest) -> Response:
    job = request.read("Counting the corpus", Call("authors"))
    return request.page("describe.html", job, saved=_saved(request, "corpus"))


@view("/describe/run", "POST")
def describe(request: PageRequest) -> Response:
    out = _new_page(request, "corpus")
    call = Call("describe", out=out, where=request.condition(), by=request["by"])
    return request.start_action(
        "Describing the corpus", Call("annotate"), reading=[call], then=url("/report", name=out.name)
    )


def _page(request: PageRequest) -> Path:
    return request.folder.inside(request.folder.reports / file_name(request["name"]))


@view("/report")
def report(request: PageRequest) -> Response:
    return request.page(
        "report.html", path=_page(request), disputed=request["disputed"] or DISPUTED, known=request["known"]
    )


@view("/report/page")
def page(request: PageRequest) -> Response:
    if not (path := _page(request)).is_file():
        raise VersestoreError(f"There is no page {path}.")
    name = path.name if request["save"] else None
    return FileResponse(path, headers={"Content-Security-Policy": SANDBOX}, media_type="text/html", filename=name)
