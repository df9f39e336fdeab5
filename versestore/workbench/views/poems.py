"""Browsing the corpus, reading a poem, and correcting it."""

from functools import partial

from starlette.responses import Response

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, quote_text
from versestore.workbench import readings
from versestore.workbench.calls import Call
from versestore.workbench.visits import Visit, address, view

POEMS_A_PAGE, LINES_A_PAGE = 50, 200
DETAILS = {"author": "Author", "title": "Title", "work": "Work", "year": "Year", "born": "Author's year of birth"}
ORDERS = {
    "author": "author, poem_id",
    "title": "display_name",
    "year": "year, poem_id",
    "length": "line_count DESC, poem_id",
}


def _chosen(visit: Visit) -> str:
    tests = [f"({condition})"] if (condition := visit.condition()) else []
    if words := visit["title"]:
        tests += [f"contains(lower(concat_ws(' ', title, work, source_id)), lower({quote_text(words)}))"]
    return " AND ".join(tests) if words else condition or "true"


@view("/poems")
def poems(visit: Visit) -> Response:
    where, skipped = _chosen(visit), (max(visit.number("page"), 1) - 1) * POEMS_A_PAGE
    order = ORDERS.get(visit["sort"], "poem_id")
    query = (
        "SELECT poem_id, display_name, author, work, year, lang, line_count, is_duplicate, count(*) OVER () AS total "
        f"FROM poems WHERE {where} ORDER BY {order} LIMIT {POEMS_A_PAGE} OFFSET {skipped}"
    )
    authors = visit.authors()
    job = visit.read("Listing the poems", Call(Store.predicate, where), Call(readings.first_rows, query))
    return visit.page("poems.html", job, authors=authors, where=where, size=POEMS_A_PAGE)


@view("/poems/author", "POST")
def set_author(visit: Visit) -> Response:
    call = Call("edit_poems", where=visit["where"] or "false", values={"author": visit["name"]})
    return visit.act("Setting the author", call, then=address("/poems", author=visit["name"] or "/"))


@view("/poem")
def poem(visit: Visit) -> Response:
    page = max(visit.number("page") or (visit.number("line") - 1) // LINES_A_PAGE + 1, 1)
    numbers = range((page - 1) * LINES_A_PAGE + 1, page * LINES_A_PAGE + 1)
    job = visit.read("Reading the poem", Call(readings.scanned, visit["source"] or visit.number("id"), numbers))
    return visit.page("poem.html", job, page=page, size=LINES_A_PAGE, details=DETAILS, show=partial(Call, "show"))


def _back(visit: Visit) -> str:
    return address("/poem", id=visit.number("id"), page=visit.number("page"), pick=visit["pick"])


@view("/poem/correct", "POST")
def correct(visit: Visit) -> Response:
    value = " ".join(visit.fields.getlist("value")).strip() or "none" * (visit["layer"] == "rhyme")
    place = visit["source"] or visit.number("id"), visit.number("line"), visit["layer"]
    call = Call("correct", *place, value, token=visit.number("word"), reviewer=visit["reviewer"])
    return visit.act("Correcting", call, then=_back(visit))


@view("/poem/undo", "POST")
def undo(visit: Visit) -> Response:
    return visit.act("Undoing", Call("undo_corrections", visit.numbers("correction")), then=_back(visit))


@view("/poem/details", "POST")
def set_details(visit: Visit) -> Response:
    # Only what has changed, since an edited field no longer follows its file.
    if not (values := {name: visit[name] for name in DETAILS if visit[name] != visit[f"was_{name}"]}):
        raise VersestoreError("Nothing was changed.")
    call = Call("edit_poems", where=f"poem_id = {visit.number('id')}", values=values)
    return visit.act("Changing the details", call, then=_back(visit))
