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
from versestore.workbench import uploads
from versestore.workbench.calls import Call
from versestore.workbench.folder import file_name
from versestore.workbench.request import ROUTES, PageRequest, url, view

FILES_A_PAGE, STRETCHES_A_PAGE = 50, 300
# An upload is copied once, and the store needs room for it too.
DISK_BYTES_A_BYTE = 3

Starts = dict[int, dict[str, Any]]


@view("/", needs_store=False)
def sources(request: PageRequest) -> Response:
    skipped = (max(request.number("page"), 1) - 1) * FILES_A_PAGE
    files = f"""
        SELECT file, list(DISTINCT coalesce(author, '') ORDER BY coalesce(author, '')) AS authors,
               bool_or(meta['role'] = 'reference') AS is_reference, string_agg(DISTINCT lang, ', ') AS lang,
               count(*) AS poems, sum(line_count)::BIGINT AS lines, count(*) OVER () AS total
        FROM poems JOIN poem_files USING (poem_id) WHERE contains(lower(file), lower({quote_text(request["file"])}))
        GROUP BY file ORDER BY file LIMIT {FILES_A_PAGE} OFFSET {skipped}
    """
    stored = [Call("info"), Call("sql", files)] if request.folder.store.exists() else []
    unread = request.read("Looking in the folder", Call(uploads.unread_files, request.folder), keep=False)
    job = request.read("Listing the sources", *stored)
    return request.page("sources.html", job, unread_job=unread, size=FILES_A_PAGE, limit=MOST_FILE_BYTES)


async def upload(http: Request) -> Response:
    """Keep one file of a drop, until `add` takes them all."""
    request = PageRequest(http)
    if not (length := http.headers.get("content-length", "")).isdecimal() or "transfer-encoding" in http.headers:
        return PlainTextResponse("An upload must say how long it is.", 411)
    if int(length) > MOST_FILE_BYTES:
        return PlainTextResponse(
            f"{request['name']} is beyond the limit of {MOST_FILE_BYTES >> 30} GiB for a file.", 413
        )
    free = min(shutil.disk_usage(path).free for path in (request.jobs.scratch, request.folder.path))
    if DISK_BYTES_A_BYTE * int(length) > free:
        return PlainTextResponse(f"The disk has too little room for {request['name']}.", 413)
    try:
        target = _upload_folder(request).joinpath(*map(file_name, request["name"].split("/")))
        target.parent.mkdir(parents=True, exist_ok=True)
        # Hidden until it is whole, so that a broken upload is never read.
        with (part := target.with_name(f".{target.name}")).open("wb") as file:
            async for piece in http.stream():
                file.write(piece)
        if target.exists():
            raise VersestoreError("Two of the files have this name.")
        part.rename(target)
    except (VersestoreError, OSError, ClientDisconnect) as error:
        return PlainTextResponse(f"Cannot add {request['name']}. {getattr(error, 'strerror', error)}", 400)
    return Response(status_code=204)


ROUTES.append(Route("/upload", upload, methods=["PUT"]))


def _upload_folder(request: PageRequest) -> Path:
    return request.jobs.scratch / file_name(f"drop-{request['drop']}")


@view("/add", "POST", needs_store=False)
def add(request: PageRequest) -> Response:
    named = [request["name"]]
    under = {"author": named, "reference": ["reference", *named], "disputed": ["unknown"]}.get(request["whose"], [])
    adding = Call(
        uploads.add_files, request.folder, _upload_folder(request), [file_name(name.lstrip(".")) for name in under]
    )
    return request.start_action("Adding the files", adding, *_ingest_calls(request), then="/")


@view("/read", "POST", needs_store=False)
def read(request: PageRequest) -> Response:
    return request.start_action("Reading the folder", *_ingest_calls(request), then="/")


def _ingest_calls(request: PageRequest) -> list[Call]:
    return [Call(uploads.check_links, request.folder), Call("ingest", request.folder.texts, follow=True)]


@view("/annotate", "POST")
def annotate(request: PageRequest) -> Response:
    then = url("/poem", id=request.number("id")) if request["id"] else "/"
    return request.start_action("Annotating", Call("annotate"), then=then)


def _source(request: PageRequest) -> tuple[Path, Path]:
    """A source, and the file that holds it: itself, or an archive."""
    source = request.folder.inside(request["file"])
    if not (file := next((x for x in (source, *source.parents) if request.folder.contains(x) and x.is_file()), None)):
        raise VersestoreError(f"There is no file {source}. If it was moved or deleted, read the folder again.")
    return source, file


def _poems_of(source: Path) -> str:
    return f"poem_id IN (SELECT poem_id FROM poem_files WHERE file = {quote_text(str(source))})"


@view("/source", needs_store=False)
def source(request: PageRequest) -> Response:
    source, file = _source(request)
    poems = f"""
        SELECT poem_id, display_name, author, lang, text FROM poems JOIN lines USING (poem_id)
        WHERE {_poems_of(source)} AND line_no = 1 ORDER BY poem_id
    """
    stored = [Call("sql", poems), Call("sql", f"FROM readings WHERE file = {quote_text(str(source))}")]
    calls = [Call("list_stretches", file), *(stored if request.folder.store.exists() else [])]
    job = request.read(f"Reading {source.name}", *calls, depends=file.stat().st_mtime_ns)
    return request.page(
        "source.html",
        job,
        name=request.folder.relative(str(source)),
        packed=source != file,
        with_poem_starts=partial(_with_poem_starts, None if source == file else source.name),
        roles=ROLES,
        size=STRETCHES_A_PAGE,
    )


def _with_poem_starts(
    member: str | None, stretches: pa.Table, stored: pa.Table | None = None
) -> tuple[pa.Table, Starts]:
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
def rule(request: PageRequest) -> Response:
    source, file = _source(request)
    if not (numbers := sorted(set(request.numbers("stretch")))):
        raise VersestoreError("First tick the stretches that the ruling is about.")
    member = "" if source == file else f"{source.relative_to(file.parent).as_posix()}:"
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    ruling = request["ruling"] or request["role"]
    rulings = {member + (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0])): ruling for run in runs}
    then = url("/source", file=request["file"], page=request.number("page"))
    return request.start_action("Ruling on the source", Call("ingest", file, rulings=rulings), then=then)


@view("/source/options", "POST", needs_store=False)
def set_options(request: PageRequest) -> Response:
    options: dict[str, object] = {name: request[name] for name in ("author", "lang", "encoding")}
    options |= {name: request["kind"] == name for name in ("prose", "verbatim")}
    options |= {name: request[name] for name in ("corpus", "reader")} | {"text_only": bool(request["text_only"])}
    call = Call("ingest", _source(request)[1], forget_options=True, **options)
    return request.start_action("Reading the source again", call, then=url("/source", file=request["file"]))


@view("/source/remove", "POST", needs_store=False)
def remove(request: PageRequest) -> Response:
    file = _source(request)[1]
    target = request.folder.private_file(
        "removed", time.strftime("%Y-%m-%d-%H%M%S"), *file.relative_to(request.folder.path).parts
    )
    held = request.folder.store.exists() and request.jobs.result_of(
        Call("sql", f"FROM poems WHERE {_poems_of(file)} LIMIT 1")
    )
    removal = [Call("remove_poems", where=_poems_of(file), force=bool(request["force"]))] if held else []
    return request.start_action("Taking the source out", *removal, Call(uploads.move_file, file, target), then="/")
