import http.client
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from html import unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest

import versestore

EXAMPLES = Path(__file__).parents[2] / "examples"
SECONDS_TO_WAIT = 120


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    html: str

    @property
    def text(self):
        """What a reader sees."""
        return " ".join(unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", self.html)).split())

    @property
    def commands(self):
        shown = "".join(re.findall(r'(?s)<pre class="commands".*?</pre>', self.html))
        return [unescape(x) for x in re.findall(r"(?s)<code>(.*?)</code>", shown)]


class Bench:
    """A running `versestore open`, and a client that behaves as its own pages do."""

    def __init__(self, process, folder):
        self.process, self.folder, self.address = process, folder, process.stdout.readline().strip()
        self.store, self.port = folder / "workbench.duckdb", urlsplit(self.address).port
        self.base, _, self.token = self.address.partition("/?token=")

    def send(self, method, path, body=None, **headers):
        """One request. A header that is None is left out."""
        usual = {"Cookie": f"versestore-{self.port}={self.token}", "Origin": None if method == "GET" else self.base}
        headers = {name.replace("_", "-"): x for name, x in (usual | headers).items() if x is not None}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=SECONDS_TO_WAIT)
        try:
            connection.request(method, path, body, headers)
            answer = connection.getresponse()
            return Answer(answer.status, answer.headers, answer.read().decode())
        finally:
            connection.close()

    def get(self, path, **fields):
        """A page, once it has its results."""
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while (answer := self.send("GET", path + f"?{urlencode(fields)}" * bool(fields))).status == 202:
            assert time.monotonic() < deadline, answer.text
        return answer

    def running(self):
        """The titles of the unfinished jobs, by their ids."""
        return dict(re.findall(r'data-running="(\w+)">\s*<strong>(.*?)<', self.send("GET", "/progress").html))

    def start(self, path, **fields):
        return self.send("POST", path, urlencode(fields, doseq=True))

    def post(self, path, **fields):
        answer = self.start(path, **fields)
        return self.get(answer.headers["Location"]) if answer.status == 303 else answer

    def drop(self, files, **fields):
        drop = os.urandom(4).hex()
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            assert self.send("PUT", f"/upload?{urlencode({'drop': drop, 'name': name})}", content).status == 204
        return self.post("/add", drop=drop, **fields)

    def rows(self, query):
        return [tuple(row.values()) for row in versestore.sql(self.store, query).to_pylist()]


@pytest.fixture(scope="session")
def serving():
    @contextmanager
    def serving(path):
        line = [sys.executable, "-m", "versestore", "open", path, "--no-browser"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield Bench(process, path.parent if path.suffix else path)
            finally:
                process.terminate()

    return serving


@pytest.fixture(scope="session")
def _annotated(tmp_path_factory, serving):
    folder = tmp_path_factory.mktemp("workbench").resolve() / "case"
    shutil.copytree(EXAMPLES, folder, ignore=shutil.ignore_patterns("workbench.duckdb*", ".workbench", "_reports"))
    with ExitStack() as stack:
        bench = stack.enter_context(serving(folder))
        versestore.ingest(bench.store, folder)
        versestore.annotate(bench.store)
        yield bench, shutil.copytree(folder, folder.with_name("fresh"))


@pytest.fixture
def bench(_annotated):
    """The workbench on the examples, annotated. Tests share its server, and each gets the folder as new."""
    bench, fresh = _annotated
    yield bench
    while running := bench.running():
        bench.start("/stop", id=next(iter(running)))
    shutil.rmtree(bench.folder)
    shutil.copytree(fresh, bench.folder, copy_function=shutil.copy)


@pytest.fixture
def empty(bench):
    shutil.rmtree(bench.folder)
    bench.folder.mkdir()
    return bench
