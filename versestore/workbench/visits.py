"""What a view is given: a request's fields, the means to read and to act, and the templates."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from versestore.pages.rendering import environment
from versestore.runtime.errors import VersestoreError
from versestore.store import quote_text
from versestore.workbench.calls import Call
from versestore.workbench.folder import Folder
from versestore.workbench.jobs import Job, Jobs

# What is not ready by then shows its progress, and the page loads itself again when it is.
SECONDS_TO_ANSWER = 0.22
MOST_FORM_BYTES = 20_000_000

ROUTES: list[Route] = []


def address(path: str, **fields: object) -> str:
    query = urlencode({name: value for name, value in fields.items() if value}, doseq=True, errors="replace")
    return f"{path}?{query}" if query else path


@cache
def templates() -> jinja2.Environment:
    found = environment("versestore.workbench")
    found.loader = jinja2.ChoiceLoader([*filter(None, [found.loader]), jinja2.PackageLoader("versestore.audit")])
    found.globals["address"] = address
    found.filters |= {"sql": quote_text, "zip": zip}
    found.auto_reload = False
    return found


class Visit:
    """One request. `visit[name]` is a field of its address or its form, or else empty."""

    def __init__(self, request: Request, form: str = "") -> None:
        self.jobs: Jobs = request.app.state.jobs
        self.folder: Folder = self.jobs.folder
        self.path = request.url.path
        self.query = {name: value for name, value in request.query_params.items() if name not in ("token", "job")}
        self.fields = ImmutableMultiDict([*request.query_params.multi_items(), *parse_qsl(form, True)])
        self.action = self.jobs.actions.get(self["job"])
        self._until = time.monotonic() + SECONDS_TO_ANSWER

    def __getitem__(self, name: str) -> str:
        return str(self.fields.get(name, "")).strip()

    def number(self, name: str, default: int = 0) -> int:
        return next(iter(self.numbers(name)), default)

    def numbers(self, name: str) -> list[int]:
        given = [value.strip() for value in self.fields.getlist(name) if value.strip()]
        for value in given:
            if not (value.isascii() and value.isdigit() and len(value) < 10):
                raise VersestoreError(f"{name} must be a whole number, not {value!r}.")
        return list(map(int, given))

    def condition(self, prefix: str = "") -> str | None:
        """The poems that the fields of `choose_poems` in parts.html stand for."""
        author, where = self[f"{prefix}author"], self[f"{prefix}where"]
        if not author:
            return where or None
        own = "author IS NULL" if author == "/" else f"author = {quote_text(author)}"
        return f"{own} AND ({where})" if where else own

    def here(self, **changed: object) -> str:
        return address(self.path, **self.query | changed)

    def read(self, title: str, *calls: Call, **options: Any) -> Job:
        return self.jobs.ask(title, calls, self._until, **options)

    def authors(self) -> list[str]:
        """For a menu. Asked before the page's own job, it is ready when that is."""
        job = self.read("Listing the authors", Call("authors"))
        return job.results[0]["author"].to_pylist() if job.succeeded else []

    def act(self, title: str, *writing: Call, reading: Sequence[Call] = (), then: str) -> Response:
        """Start an action, and go to the page that shows its progress and then its outcome."""
        job = self.jobs.act(title, writing, reading, then)
        return RedirectResponse(job.outcome, 303)

    def page(self, template: str, job: Job | None = None, status: int = 200, **values: Any) -> Response:
        """`job` is what the page reads. Its results are shown only once it has succeeded."""
        if self.action:
            self.action.finished.wait(self._until - time.monotonic())
        awaited = next((x for x in (self.action, job) if x and not x.done), None)
        action, job = (None, None) if awaited else (self.action, job)
        ready = not awaited and (not job or job.succeeded)
        status = 202 if awaited else status if ready else 400
        text = (
            templates()
            .get_template(template)
            .render(visit=self, job=job, action=action, awaited=awaited, ready=ready, **values)
        )
        return Response(text.encode(errors="replace"), status, media_type="text/html")


View = Callable[[Visit], Response]


def view(path: str, method: str = "GET", *, needs_store: bool = True) -> Callable[[View], View]:
    """Serve a function at a path."""

    def enrol(function: View) -> View:
        def answer(visit: Visit) -> Response:
            try:
                if needs_store and not visit.folder.store.exists():
                    return visit.page("problem.html", problem=None)
                return function(visit)
            except (VersestoreError, OSError) as error:
                return visit.page("problem.html", status=400, problem=visit.folder.shortened(str(error)))

        async def endpoint(request: Request) -> Response:
            form = (await request.body()).decode(errors="replace")
            return await run_in_threadpool(answer, Visit(request, form))

        ROUTES.append(Route(path, endpoint, methods=[method], max_body_size=MOST_FORM_BYTES))
        return function

    return enrol
