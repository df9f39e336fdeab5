"""Drawing a sample, reviewing it into the store, and seeing the accuracy."""

import hashlib
import unicodedata

from starlette.responses import PlainTextResponse, Response

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import replacing
from versestore.workbench import lookups
from versestore.workbench.calls import Call
from versestore.workbench.request import PageRequest, url, view


@view("/audits")
def audits(request: PageRequest) -> Response:
    calls = *map(Call, ("audit_report", "list_audits", "audit_errors")), Call(lookups.field_names)
    authors = request.authors()
    return request.page("audits.html", request.read("Working out the accuracy", *calls), authors=authors)


@view("/audits/draw", "POST")
def draw(request: PageRequest) -> Response:
    options = {"size": request.number("size"), "design": request["design"], "seed": request.number("seed")}
    call = Call("audit_sample", layer=request["layer"], where=request.condition(), **options)
    return request.start_action("Drawing a sample", call, then=url("/audits", reviewer=request["reviewer"]))


def _review(request: PageRequest) -> tuple[int, str, str]:
    """The audit, the reviewer, and the id of that person's one review of it."""
    if not (name := unicodedata.normalize("NFC", " ".join(request["reviewer"].split()))):
        raise VersestoreError("Give your name first, since each person has their own review.")
    audit = request.number("audit")
    return audit, name, f"audit{audit}_{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _import(request: PageRequest) -> Call:
    return Call("audit_import", request.folder.private_file(f"{_review(request)[2]}.csv"))


@view("/review")
def review(request: PageRequest) -> Response:
    audit, name, review_id = _review(request)
    job = request.read("Opening the audit", Call(lookups.review, audit, name))
    command = _import(request).command(request.folder.store)
    return request.page("review_loading.html", job, review={"id": review_id, "name": name}, command=command)


@view("/review/save", "POST")
def save(request: PageRequest) -> Response:
    """Answers only when the verdicts are in the store."""
    (sheet := request.folder.private_file(f"{_review(request)[2]}.csv")).parent.mkdir(exist_ok=True)
    with replacing(sheet) as scratch:
        scratch.write_bytes(request["sheet"].encode("utf-8-sig"))
    job = request.jobs.start_action("Saving an audit", [_import(request)], (), "/audits")
    job.finished.wait()
    warnings = " ".join(text for kind, text in job.messages if kind == "warning" and "holds no verdict" not in text)
    return PlainTextResponse(job.error, 400) if job.error else PlainTextResponse(warnings)
