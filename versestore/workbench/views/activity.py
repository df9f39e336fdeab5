"""What is running, and what was done."""

from starlette.responses import Response

from versestore.workbench.visits import Visit, templates, view

SECONDS_A_LOOK = 0.4
MOST_HISTORY_CHARACTERS = 200_000


@view("/progress", needs_store=False)
def progress(visit: Visit) -> Response:
    """The unfinished jobs, and the actions among those that the page has `seen`. An `awaited` one ends the wait."""
    for job in [x for x in visit.jobs.unfinished if x.id == visit["awaited"]] or visit.jobs.unfinished[:1]:
        job.finished.wait(SECONDS_A_LOOK)
    running = visit.jobs.unfinished
    seen = [job for job in map(visit.jobs.actions.get, visit.fields.getlist("seen")) if job and job not in running]
    for job in running:
        job.listen()
    return Response(
        templates().get_template("progress.html").render(running=running, seen=seen), media_type="text/html"
    )


@view("/stop", "POST", needs_store=False)
def stop(visit: Visit) -> Response:
    for job in visit.jobs.unfinished:
        if job.id == visit["id"]:
            visit.jobs.stop(job)
    return Response(status_code=204)


@view("/history", needs_store=False)
def history(visit: Visit) -> Response:
    path = visit.folder.kept("history.txt")
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    cut = len(text) > MOST_HISTORY_CHARACTERS
    return visit.page(
        "history.html", path=path, text=text[-MOST_HISTORY_CHARACTERS:].partition("\n")[2] if cut else text
    )
