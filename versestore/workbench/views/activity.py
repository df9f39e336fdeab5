"""What is running, and what was done."""

from starlette.responses import Response

from versestore.workbench.request import PageRequest, templates, view

SECONDS_A_LOOK = 0.4
MOST_HISTORY_CHARACTERS = 200_000


@view("/progress", needs_store=False)
def progress(request: PageRequest) -> Response:
    """The unfinished jobs, and the actions among those that the page has `seen`. An `awaited` one ends the wait."""
    for job in [x for x in request.jobs.unfinished if x.id == request["awaited"]] or request.jobs.unfinished[:1]:
        job.finished.wait(SECONDS_A_LOOK)
    running = request.jobs.unfinished
    seen = [job for job in map(request.jobs.actions.get, request.fields.getlist("seen")) if job and job not in running]
    for job in running:
        job.read_log()
    return Response(
        templates().get_template("progress.html").render(running=running, seen=seen), media_type="text/html"
    )


@view("/stop", "POST", needs_store=False)
def stop(request: PageRequest) -> Response:
    for job in request.jobs.unfinished:
        if job.id == request["id"]:
            request.jobs.stop(job)
    return Response(status_code=204)


@view("/history", needs_store=False)
def history(request: PageRequest) -> Response:
    path = request.folder.private_file("history.txt")
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    cut = len(text) > MOST_HISTORY_CHARACTERS
    return request.page(
        "history.html", path=path, text=text[-MOST_HISTORY_CHARACTERS:].partition("\n")[2] if cut else text
    )
