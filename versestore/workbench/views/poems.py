"""Browsing the corpus, reading a poem, and correcting it."""

from functools import partial

from starlette.responses import Response

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, quote_text
from versestore.workbench import lookups
from versestore.workbench.calls import Call
from versestore.workbench.request import PageRequest, url, view

POEMS_A_PAGE, LINES_A_PAGE = 50, 200
DETAILS = {"author": "Author", "title": "Title", "work": "Work", "year": "Year", "born": "Author's year of birth"}
ORDERS = {
    "author": "author, poem_id",
    "title": "display_name",
    "year": "year, poem_id",
    "length": "line_count DESC, poem_id",
}


def _chosen(request: PageRequest) -> str:
    tests = [f"({condition})"] if (condition := request.condition()) else []
    if words := request["title"]:
        tests += [f"contains(lower(concat_ws(' ', title, work, source_id)), lower({quote_text(words)}))"]
    return " AND ".join(tests) if words else condition or "true"


@view("/poems")
def poems(request: PageRequest) -> Response:
    where, skipped = _chosen(request), (max(request.number("page"), 1) - 1) * POEMS_A_PAGE
    order = ORDERS.get(request["sort"], "poem_id")
    query = (
        "SELECT poem_id, display_name, author, work, year, lang, line_count, is_duplicate, count(*) OVER () AS total "
        f"FROM poems WHERE {where} ORDER BY {order} LIMIT {POEMS_A_PAGE} OFFSET {skipped}"
    )
    authors = request.authors()
    job = request.read("Listing the poems", Call(Store.predicate, where), Call(lookups.first_rows, query))
    return request.page("poems.html", job, authors=authors, where=where, size=POEMS_A_PAGE)


@view("/poems/author", "POST")
def set_author(request: PageRequest) -> Response:
    call = Call("edit_poems", where=request["where"] or "false", values={"author": request["name"]})
    return request.start_action("Setting the author", call, then=url("/poems", author=request["name"] or "/"))


@view("/poem")
def poem(request: PageRequest) -> Response:
    page = max(request.number("page") or (request.number("line") - 1) // LINES_A_PAGE + 1, 1)
    numbers = range((page - 1) * LINES_A_PAGE + 1, page * LINES_A_PAGE + 1)
    job = request.read(
        "Reading the poem", Call(lookups.scanned_poem, request["source"] or request.number("id"), numbers)
    )
    return request.page("poem.html", job, page=page, size=LINES_A_PAGE, details=DETAILS, show=partial(Call, "show"))


def _back(request: PageRequest) -> str:
    return url("/poem", id=request.number("id"), page=request.number("page"), pick=request["pick"])


@view("/poem/correct", "POST")
def correct(request: PageRequest) -> Response:
    value = " ".join(request.fields.getlist("value")).strip() or ("none" if request["layer"] == "rhyme" else "")
    place = request["source"] or request.number("id"), request.number("line"), request["layer"]
    call = Call("correct", *place, value, token=request.number("word"), reviewer=request["reviewer"])
    return request.start_action("Correcting", call, then=_back(request))


@view("/poem/undo", "POST")
def undo(request: PageRequest) -> Response:
    return request.start_action("Undoing", Call("undo_corrections", request.numbers("correction")), then=_back(request))


@view("/poem/details", "POST")
def set_details(request: PageRequest) -> Response:
    # Only what has changed, since an edited field no longer follows its file.
    if not (values := {name: request[name] for name in DETAILS if request[name] != request[f"was_{name}"]}):
        raise VersestoreError("Nothing was changed.")
    call = Call("edit_poems", where=f"poem_id = {request.number('id')}", values=values)
    return request.start_action("Changing the details", call, then=_back(request))
