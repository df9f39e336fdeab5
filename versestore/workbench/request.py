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
SECONDS_TO_ANSWER = 0.25
MOST_FORM_BYTES = 20_000_000

ROUTES: list[Route] = []


def url(path: str, **fields: object) -> str:
    query = urlencode({name: value for name, value in fields.items() if value}, doseq=True, errors="replace")
    return f"{path}?{query}" if query else path


@cache
def templates() -> jinja2.Environment:
    found = environment("versestore.workbench")
    found.loader = jinja2.ChoiceLoader([*filter(None, [found.loader]), jinja2.PackageLoader("versestore.audit")])
    found.globals["url"] = url
    found.filters |= {"sql": quote_text, "zip": zip}
    found.auto_reload = False
    return found


class PageRequest:
    """One request. `request[name]` is a field of its address or its form, or else empty."""

    def __init__(self, http: Request, form: str = "") -> None:
        self.jobs: Jobs = http.app.state.jobs
        self.folder: Folder = self.jobs.folder
        self.path = http.url.path
        self.query = {name: value for name, value in http.query_params.items() if name not in ("token", "job")}
        self.fields = ImmutableMultiDict([*http.query_params.multi_items(), *parse_qsl(form, True)])
        self.action = self.jobs.actions.get(self["job"])
        self._deadline = time.monotonic() + SECONDS_TO_ANSWER
        self._unfinished: list[Job] = []
        self._shown_once: list[Job] = []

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
        """The poems that the fields of `choose_poems` in macros.html stand for."""
        author, where = self[f"{prefix}author"], self[f"{prefix}where"]
        if not author:
            return where or None
        by_author = "author IS NULL" if author == "/" else f"author = {quote_text(author)}"
        return f"{by_author} AND ({where})" if where else by_author

    def url_with(self, **changed: object) -> str:
        return url(self.path, **self.query | changed)

    def read(self, title: str, *calls: Call, depends: object = None, keep: bool = True) -> Job:
        """If the job is not done in time, the page shows its progress in place of any result."""
        job = self.jobs.read(title, calls, depends)
        if not job.finished.wait(self._deadline - time.monotonic()):
            self._unfinished.append(job)
        elif not (keep and job.succeeded):
            self._shown_once.append(job)
        return job

    def authors(self) -> list[str]:
        job = self.read("Listing the authors", Call("authors"))
        return job.results[0]["author"].to_pylist() if job.succeeded else []

    def start_action(self, title: str, *writing: Call, reading: Sequence[Call] = (), then: str) -> Response:
        """Start an action, and go to the page that shows its progress and then its outcome."""
        job = self.jobs.start_action(title, writing, reading, then)
        return RedirectResponse(job.outcome_url, 303)

    def page(self, template: str, job: Job | None = None, status: int = 200, **values: Any) -> Response:
        """`job` is what the page reads. Its results are shown only once it has succeeded."""
        if self.action and not self.action.finished.wait(self._deadline - time.monotonic()):
            self._unfinished.append(self.action)
        awaited = self._unfinished[-1] if self._unfinished else None
        for shown in () if awaited else self._shown_once:
            self.jobs.forget(shown)
        action, job = (None, None) if awaited else (self.action, job)
        ready = not awaited and (not job or job.succeeded)
        status = 202 if awaited else status if ready else 400
        text = (
            templates()
            .get_template(template)
            .render(request=self, job=job, action=action, awaited=awaited, ready=ready, **values)
        )
        return Response(text.encode(errors="replace"), status, media_type="text/html")


View = Callable[[PageRequest], Response]


def view(path: str, method: str = "GET", *, needs_store: bool = True) -> Callable[[View], View]:
    """Serve a function at a path."""

    def register(function: View) -> View:
        def respond(request: PageRequest) -> Response:
            try:
                if needs_store and not request.folder.store.exists():
                    return request.page("error.html", problem=None)
                return function(request)
            except (VersestoreError, OSError) as error:
                return request.page("error.html", status=400, problem=request.folder.relative(str(error)))

        async def endpoint(http: Request) -> Response:
            form = (await http.body()).decode(errors="replace")
            return await run_in_threadpool(respond, PageRequest(http, form))

        ROUTES.append(Route(path, endpoint, methods=[method], max_body_size=MOST_FORM_BYTES))
        return function

    return register
