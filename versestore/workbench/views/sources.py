"""Dropping in files, seeing how each was read, and putting that right."""

import shutil
import time
from collections import defaultdict
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from versestore.corpus.intake.stretches import ROLES, STORED
from versestore.plugin.source import MOST_FILE_BYTES
from versestore.runtime.errors import VersestoreError
from versestore.store import quote_text
from versestore.workbench import filing
from versestore.workbench.calls import Call
from versestore.workbench.folder import file_name
from versestore.workbench.visits import ROUTES, Visit, address, view

FILES_A_PAGE, STRETCHES_A_PAGE = 50, 300
# An upload is copied once, and the store needs room for it too.
DISK_BYTES_A_BYTE = 3

Starts = dict[int, dict[str, Any]]


@view("/", needs_store=False)
def sources(visit: Visit) -> Response:
    skipped = (max(visit.number("page"), 1) - 1) * FILES_A_PAGE
    files = f"""
        SELECT file, list(DISTINCT coalesce(author, '') ORDER BY coalesce(author, '')) AS authors,
               bool_or(meta['role'] = 'reference') AS is_reference, string_agg(DISTINCT lang, ', ') AS lang,
               count(*) AS poems, sum(line_count)::BIGINT AS lines, count(*) OVER () AS total
        FROM poems JOIN poem_files USING (poem_id) WHERE contains(lower(file), lower({quote_text(visit["file"])}))
        GROUP BY file ORDER BY file LIMIT {FILES_A_PAGE} OFFSET {skipped}
    """
    stored = [Call("info"), Call("sql", files)] * visit.folder.store.exists()
    job = visit.read("Listing the sources", *stored, Call(filing.unread_files, visit.folder), keep=False)
    return visit.page("sources.html", job, size=FILES_A_PAGE, limit=MOST_FILE_BYTES)


async def upload(request: Request) -> Response:
    """Keep one file of a drop, until `add` takes them all."""
    visit = Visit(request)
    if not (length := request.headers.get("content-length", "")).isdecimal() or "transfer-encoding" in request.headers:
        return PlainTextResponse("An upload must say how long it is.", 411)
    if int(length) > MOST_FILE_BYTES:
        return PlainTextResponse(f"{visit['name']} is beyond the limit of {MOST_FILE_BYTES >> 30} GiB for a file.", 413)
    if DISK_BYTES_A_BYTE * int(length) > min(
        shutil.disk_usage(x).free for x in (visit.jobs.scratch, visit.folder.path)
    ):
        return PlainTextResponse(f"The disk has too little room for {visit['name']}.", 413)
    try:
        target = _dropped(visit).joinpath(*map(file_name, visit["name"].split("/")))
        target.parent.mkdir(parents=True, exist_ok=True)
        # Hidden until it is whole, so that a broken upload is never read.
        with (part := target.with_name(f".{target.name}")).open("wb") as file:
            async for piece in request.stream():
                file.write(piece)
        if target.exists():
            raise VersestoreError("Two of the files have this name.")
        part.rename(target)
    except (VersestoreError, OSError, ClientDisconnect) as error:
        return PlainTextResponse(f"Cannot add {visit['name']}. {getattr(error, 'strerror', error)}", 400)
    return Response(status_code=204)


ROUTES.append(Route("/upload", upload, methods=["PUT"]))


def _dropped(visit: Visit) -> Path:
    return visit.jobs.scratch / file_name(f"drop-{visit['drop']}")


@view("/add", "POST", needs_store=False)
def add(visit: Visit) -> Response:
    named = [visit["name"]]
    under = {"author": named, "reference": ["reference", *named], "disputed": ["unknown"]}.get(visit["whose"], [])
    adding = Call(filing.file_away, visit.folder, _dropped(visit), [file_name(name.lstrip(".")) for name in under])
    return visit.act("Adding the files", adding, *_reading(visit), then="/")


@view("/read", "POST", needs_store=False)
def read(visit: Visit) -> Response:
    return visit.act("Reading the folder", *_reading(visit), then="/")


def _reading(visit: Visit) -> list[Call]:
    return [Call(filing.check_links, visit.folder), Call("ingest", visit.folder.texts, follow=True)]


@view("/annotate", "POST")
def annotate(visit: Visit) -> Response:
    then = address("/poem", id=visit.number("id")) if visit["id"] else "/"
    return visit.act("Annotating", Call("annotate"), then=then)


def _source(visit: Visit) -> tuple[Path, Path]:
    """A source, and the file that holds it: itself, or an archive."""
    source = visit.folder.inside(visit["file"])
    if not (file := next((x for x in (source, *source.parents) if visit.folder.holds(x) and x.is_file()), None)):
        raise VersestoreError(f"There is no file {source}. If it was moved or deleted, read the folder again.")
    return source, file


def _poems_of(source: Path) -> str:
    return f"poem_id IN (SELECT poem_id FROM poem_files WHERE file = {quote_text(str(source))})"


@view("/source", needs_store=False)
def source(visit: Visit) -> Response:
    source, file = _source(visit)
    poems = f"""
        SELECT poem_id, display_name, author, lang, text FROM poems JOIN lines USING (poem_id)
        WHERE {_poems_of(source)} AND line_no = 1 ORDER BY poem_id
    """
    stored = [Call("sql", poems), Call("sql", f"FROM readings WHERE file = {quote_text(str(source))}")]
    calls = [Call("list_stretches", file), *stored * visit.folder.store.exists()]
    job = visit.read(f"Reading {source.name}", *calls, depends=file.stat().st_mtime_ns)
    return visit.page(
        "source.html",
        job,
        name=visit.folder.shortened(str(source)),
        packed=source != file,
        laid_out=partial(_laid_out, None if source == file else source.name),
        roles=ROLES,
        size=STRETCHES_A_PAGE,
    )


def _laid_out(member: str | None, stretches: pa.Table, stored: pa.Table | None = None) -> tuple[pa.Table, Starts]:
    """The source's stretches, and its poems by the number of their first. A stored one is known by its first line."""
    stretches = stretches.filter(pc.field("file") == member) if member else stretches
    if member and stretches["number"].to_pylist().count(1) != 1:
        raise VersestoreError(f"The archive has no {member}, or several. Unpack it in the folder.")
    by_line = defaultdict(list)
    for poem in reversed(stored.to_pylist() if stored else []):
        by_line[poem["text"]].append(poem)

    def firsts(rows: pa.Table, column: str) -> dict[int | None, Any]:
        found = rows.group_by("poem", use_threads=False).aggregate([(column, "first")]).to_pydict()
        return dict(zip(found["poem"], found[f"{column}_first"], strict=True))

    lines = firsts(stretches.filter(pc.field("role").isin(STORED)), "text")
    return stretches, {
        number: {"place": place, **(by_line[lines.get(place)] or [{}]).pop()}
        for place, number in firsts(stretches, "number").items()
        if place
    }


@view("/source/rule", "POST", needs_store=False)
def rule(visit: Visit) -> Response:
    source, file = _source(visit)
    if not (numbers := sorted(set(visit.numbers("stretch")))):
        raise VersestoreError("First tick the stretches that the ruling is about.")
    member = "" if source == file else f"{source.relative_to(file.parent).as_posix()}:"
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    ruling = visit["ruling"] or visit["role"]
    rulings = {f"{member}{run[0]}" + f"-{run[-1]}" * (len(run) > 1): ruling for run in runs}
    then = address("/source", file=visit["file"], page=visit.number("page"))
    return visit.act("Ruling on the source", Call("ingest", file, rulings=rulings), then=then)


@view("/source/options", "POST", needs_store=False)
def set_options(visit: Visit) -> Response:
    options: dict[str, object] = {name: visit[name] for name in ("author", "lang", "encoding")}
    options |= {name: visit["kind"] == name for name in ("prose", "verbatim")}
    options |= {name: visit[name] for name in ("corpus", "reader")} | {"text_only": bool(visit["text_only"])}
    call = Call("ingest", _source(visit)[1], forget_options=True, **options)
    return visit.act("Reading the source again", call, then=address("/source", file=visit["file"]))


@view("/source/remove", "POST", needs_store=False)
def remove(visit: Visit) -> Response:
    file = _source(visit)[1]
    kept = visit.folder.kept("removed", time.strftime("%Y-%m-%d-%H%M%S"), *file.relative_to(visit.folder.path).parts)
    held = visit.folder.store.exists() and visit.jobs.answer(Call("sql", f"FROM poems WHERE {_poems_of(file)} LIMIT 1"))
    removal = [Call("remove_poems", where=_poems_of(file), force=bool(visit["force"]))] * bool(held)
    return visit.act("Taking the source out", *removal, Call(filing.put_aside, file, kept), then="/")
