"""Drawing a sample, reviewing it into the store, and seeing the accuracy."""

import hashlib
import unicodedata

from starlette.responses import PlainTextResponse, Response

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import replacing
from versestore.workbench import readings
from versestore.workbench.calls import Call
from versestore.workbench.visits import Visit, address, view


@view("/audits")
def audits(visit: Visit) -> Response:
    calls = *map(Call, ("audit_report", "list_audits", "audit_errors")), Call(readings.field_names)
    authors = visit.authors()
    return visit.page("audits.html", visit.read("Working out the accuracy", *calls), authors=authors)


@view("/audits/draw", "POST")
def draw(visit: Visit) -> Response:
    options = {"size": visit.number("size"), "design": visit["design"], "seed": visit.number("seed")}
    call = Call("audit_sample", layer=visit["layer"], where=visit.condition(), **options)
    return visit.act("Drawing a sample", call, then=address("/audits", reviewer=visit["reviewer"]))


def _review(visit: Visit) -> tuple[int, str, str]:
    """The audit, the reviewer, and the id of that person's one review of it."""
    if not (name := unicodedata.normalize("NFC", " ".join(visit["reviewer"].split()))):
        raise VersestoreError("Give your name first, since each person has their own review.")
    audit = visit.number("audit")
    return audit, name, f"audit{audit}_{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _import(visit: Visit) -> Call:
    return Call("audit_import", visit.folder.kept(f"{_review(visit)[2]}.csv"))


@view("/review")
def review(visit: Visit) -> Response:
    audit, name, review_id = _review(visit)
    job = visit.read("Opening the audit", Call(readings.review, audit, name))
    command = _import(visit).command(visit.folder.store)
    return visit.page("opening.html", job, review={"id": review_id, "name": name}, command=command)


@view("/review/save", "POST")
def save(visit: Visit) -> Response:
    """Answers only when the verdicts are in the store."""
    (sheet := visit.folder.kept(f"{_review(visit)[2]}.csv")).parent.mkdir(exist_ok=True)
    with replacing(sheet) as scratch:
        scratch.write_bytes(visit["sheet"].encode("utf-8-sig"))
    job = visit.jobs.act("Saving an audit", [_import(visit)], (), "/audits")
    job.finished.wait()
    warnings = " ".join(text for kind, text in job.messages if kind == "warning" and "holds no verdict" not in text)
    return PlainTextResponse(job.error, 400) if job.error else PlainTextResponse(warnings)
