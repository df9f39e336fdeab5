"""Runs calls in worker processes, so that any can be stopped. The server itself never opens the store."""

import json
import logging
import re
import secrets
import threading
import time
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from versestore.runtime.errors import VersestoreError
from versestore.runtime.processes import Worker, WorkerLost
from versestore.store.engine import logs_of
from versestore.workbench import tasks
from versestore.workbench.calls import Call
from versestore.workbench.folder import Folder

# A page may run two jobs at once, and one more worker is always ready.
MOST_RUNNING, MOST_IDLE = 4, 3
MOST_CACHED, MOST_ACTIONS = 30, 200
# A worker that has run this long may hold gigabytes.
SECONDS_TO_RETIRE = 5

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Job:
    """Calls that run one after another: first those that write, then those that only read."""

    title: str
    folder: Folder
    writing: Sequence[Call]
    reading: Sequence[Call]
    log_file: Path
    next_page: str
    """For an action, the page that shows its outcome, when given its id."""
    writes: bool
    """Whether it has writing still to do."""
    finished: threading.Event = field(default_factory=threading.Event)
    results: list[Any] = field(default_factory=list)
    error: str | None = None
    stage: str = "Waiting for its turn"
    messages: list[tuple[str, str]] = field(default_factory=list)
    stopped: bool = False
    worker: Worker | None = None
    store_version: object = None
    _log_offset: int = 0
    _log_lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def id(self) -> str:
        return self.log_file.name

    @property
    def outcome_url(self) -> str:
        return f"{self.next_page}{'&' if '?' in self.next_page else '?'}job={self.id}"

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    @property
    def succeeded(self) -> bool:
        return self.done and self.error is None

    @property
    def percent(self) -> int | None:
        """None at 100 too, since what follows is of unknown length."""
        return int(found[1]) if (found := re.search(r": (\d\d?)%$", self.stage)) else None

    @property
    def commands(self) -> list[str]:
        """All those of an action. A page's further calls only add details to its first."""
        commands = list(filter(None, (call.command(self.folder.store) for call in (*self.writing, *self.reading))))
        return commands if self.next_page else commands[:1]

    def read_log(self) -> None:
        """Take in what the worker has logged since the last time."""
        with self._log_lock, suppress(OSError), self.log_file.open("rb") as file:
            file.seek(self._log_offset)
            for line in (line for line in file if line.endswith(b"\n")):
                self._log_offset += len(line)
                kind, text = json.loads(line)
                if kind == "progress":
                    self.stage = self.folder.relative(text)
                else:
                    self.messages.append((kind, self.folder.relative(text)))


class Jobs:
    """DuckDB allows one writer or many readers, and jobs take their turns accordingly."""

    def __init__(self, folder: Folder, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.actions: dict[str, Job] = {}
        self.unfinished: list[Job] = []
        self._cache: dict[str, Job] = {}
        self._idle: list[Worker] = []
        self._changes, self._last_commands, self._closed = 0, "", False
        self._condition = threading.Condition()
        self._add_spare()

    def start_action(self, title: str, writing: Sequence[Call], reading: Sequence[Call], next_page: str) -> Job:
        """Start something that the user has asked for."""
        with self._condition:
            job = self._start(title, writing, reading, next_page)
            self.actions = dict(list(self.actions.items())[-MOST_ACTIONS:]) | {job.id: job}
            return job

    def read(self, title: str, calls: Sequence[Call], depends: object = None) -> Job:
        """The job that reads this. It is cached until the store changes, or it is forgotten."""
        key = repr((calls, depends))
        with self._condition:
            job = self._cache.pop(key, None)
            # One that was cancelled says so once, and is not started again by the page that waited for it.
            if not job or (job.done and job.store_version != self._store_version() and not (job.stopped and job.error)):
                job = self._start(title, (), calls, "")
            self._cache = dict(list(self._cache.items())[-MOST_CACHED:]) | {key: job}
            return job

    def forget(self, job: Job) -> None:
        with self._condition:
            self._cache = {key: other for key, other in self._cache.items() if other is not job}

    def result_of(self, call: Call) -> Any:
        """The result of one call that reads, however long it takes."""
        job = self.read("Looking in the store", [call])
        job.finished.wait()
        self.forget(job)
        if job.error:
            raise VersestoreError(job.error)
        return job.results[0]

    def stop(self, job: Job) -> None:
        with self._condition:
            job.stopped, worker = not job.done, job.worker
            self._condition.notify_all()
        if worker:
            worker.stop()

    def close(self) -> None:
        with self._condition:
            self._closed = True
        for job in self.unfinished:
            self.stop(job)
        for worker in self._idle:
            worker.stop()

    def _store_version(self) -> object:
        """Differs after any change, also one from the command line."""
        found: list[object] = [self._changes]
        for path in (self.folder.store, *logs_of(self.folder.store)):
            with suppress(OSError):
                found += [(status := path.lstat()).st_mtime_ns, status.st_size]
        return found

    def _add_spare(self) -> None:
        def warm_up(worker: Worker) -> None:
            with suppress(WorkerLost):
                worker.call(tasks.warm_up, None, None)

        self._idle.append(Worker())
        threading.Thread(target=warm_up, args=self._idle[-1:], daemon=True).start()

    def _start(self, title: str, writing: Sequence[Call], reading: Sequence[Call], next_page: str) -> Job:
        job = Job(title, self.folder, writing, reading, self.scratch / secrets.token_hex(6), next_page, bool(writing))
        self.unfinished = [*self.unfinished, job]
        threading.Thread(target=self._run, args=[job], daemon=True).start()
        return job

    def _may_run(self, job: Job) -> bool:
        earlier = self.unfinished[: self.unfinished.index(job)]
        return not earlier or (len(earlier) < MOST_RUNNING and not any(other.writes for other in (*earlier, job)))

    def _run(self, job: Job) -> None:
        with self._condition:
            self._condition.wait_for(lambda: job.stopped or self._may_run(job))
            if not (job.stopped or self._closed):
                job.worker, job.stage, job.store_version = self._idle.pop(), "", self._store_version()
                if not self._idle:
                    self._add_spare()
        began = time.monotonic()
        job.error = self._run_calls(job)
        job.read_log()
        with self._condition:
            worker, job.worker = job.worker, None
            if worker and not job.stopped and time.monotonic() - began < SECONDS_TO_RETIRE:
                self._idle.append(worker)
                worker = self._idle.pop(0) if len(self._idle) > MOST_IDLE else None
            if job.next_page and not job.error:
                self._add_to_history(job)
            self._changes += job.writes
            self.unfinished = [other for other in self.unfinished if other is not job]
            job.finished.set()
            self._condition.notify_all()
        if worker:
            worker.stop()
        with suppress(OSError):
            job.log_file.unlink()

    def _run_calls(self, job: Job) -> str | None:
        """Why it failed, if it did."""
        if not job.worker:
            return "Stopped before it began."
        task = partial(tasks.Task, self.folder.store, job.log_file)
        try:
            if job.writing:
                job.results += job.worker.call(tasks.run_calls, task(job.writing, writes=True), None)
            if job.reading:
                with self._condition:
                    self._changes, job.writes = self._changes + job.writes, False
                    self._condition.notify_all()
                job.results += job.worker.call(tasks.run_calls, task(job.reading, writes=False), None)
        except WorkerLost:
            cause = "Stopped." if job.stopped else "The work ended suddenly. It may need more memory than there is."
            return f"{cause} What was finished is kept, and doing it again completes the rest." if job.writes else cause
        except (VersestoreError, OSError, duckdb.Error) as error:
            return self.folder.relative(str(error))
        except Exception as error:
            log.error("%s failed.\n%s", job.title, traceback.format_exc())
            return f"versestore has a fault: {error!r}. Please report it, with what the terminal shows."
        return None

    def _add_to_history(self, job: Job) -> None:
        """Add an action to the history. An audit is saved again and again by one command, which stands once."""
        commands = "".join(f"{command}\n" for command in job.commands)
        if commands not in ("", self._last_commands):
            self._last_commands = commands
            with suppress(OSError, VersestoreError):  # a folder that is read-only can still be searched
                (history := self.folder.private_file("history.txt")).parent.mkdir(exist_ok=True)
                with history.open("a", encoding="utf-8", errors="replace") as file:
                    file.write(f"# {time.strftime('%Y-%m-%d %H:%M')}: {job.title}\n{commands}")
