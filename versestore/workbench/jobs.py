"""Runs calls in worker processes, so that any can be stopped. The server itself never opens the store."""

import json
import logging
import re
import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from versestore.runtime.errors import VersestoreError
from versestore.runtime.processes import Worker, WorkerLost
from versestore.store.engine import logs_of
from versestore.workbench import tasks
from versestore.workbench.calls import Call
from versestore.workbench.folder import Folder

MOST_RUNNING, MOST_IDLE = 4, 2
MOST_ANSWERS, MOST_ACTIONS = 30, 200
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
    notes: Path
    address: str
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
    stamp: object = None
    _heard: int = 0
    _hearing: threading.Lock = field(default_factory=threading.Lock)

    @property
    def id(self) -> str:
        return self.notes.name

    @property
    def outcome(self) -> str:
        return f"{self.address}{'&' if '?' in self.address else '?'}job={self.id}"

    @property
    def done(self) -> bool:
        return self.finished.is_set()

    @property
    def succeeded(self) -> bool:
        return self.done and self.error is None

    @property
    def percent(self) -> int | None:
        return int(found[1]) if (found := re.search(r": (\d+)%$", self.stage)) else None

    @property
    def commands(self) -> list[str]:
        """All those of an action. A page's further calls only add details to its first."""
        commands = list(filter(None, (call.command(self.folder.store) for call in (*self.writing, *self.reading))))
        return commands if self.address else commands[:1]

    def listen(self) -> None:
        """Take in what the worker has noted since the last time."""
        with self._hearing, suppress(OSError), self.notes.open("rb") as file:
            file.seek(self._heard)
            for line in (line for line in file if line.endswith(b"\n")):
                self._heard += len(line)
                kind, text = json.loads(line)
                if kind == "progress":
                    self.stage = self.folder.shortened(text)
                else:
                    self.messages.append((kind, self.folder.shortened(text)))


class Jobs:
    """DuckDB allows one writer or many readers, and jobs take their turns accordingly."""

    def __init__(self, folder: Folder, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.actions: dict[str, Job] = {}
        self.unfinished: list[Job] = []
        self._answers: dict[str, Job] = {}
        self._idle: list[Worker] = []
        self._changes, self._recorded, self._closed = 0, "", False
        self._turn = threading.Condition()
        self._add_spare()

    def act(self, title: str, writing: Sequence[Call], reading: Sequence[Call], address: str) -> Job:
        """Start something that the user has asked for."""
        with self._turn:
            job = self._start(title, writing, reading, address)
            self.actions = dict(list(self.actions.items())[-MOST_ACTIONS:]) | {job.id: job}
            return job

    def ask(self, title: str, calls: Sequence[Call], until: float, *, depends: object = None, keep: bool = True) -> Job:
        """The job that reads this, finished if it is by the time `until`. An answer holds until the store changes."""
        key = repr((calls, depends))
        with self._turn:
            job = self._answers.pop(key, None)
            # One that was cancelled says so once, and is not started again by the page that waited for it.
            if not job or (job.done and job.stamp != self._stamp() and not (job.stopped and job.error)):
                job = self._start(title, (), calls, "")
            self._answers = dict(list(self._answers.items())[-MOST_ANSWERS:]) | {key: job}
        if job.finished.wait(until - time.monotonic()) and not (keep and job.succeeded):
            with self._turn:
                self._answers.pop(key, None)
        return job

    def answer(self, call: Call) -> Any:
        """The result of one call that reads, however long it takes."""
        job = self.ask("Looking in the store", [call], time.monotonic())
        job.finished.wait()
        if job.error:
            raise VersestoreError(job.error)
        return job.results[0]

    def stop(self, job: Job) -> None:
        with self._turn:
            job.stopped, worker = not job.done, job.worker
            self._turn.notify_all()
        if worker:
            worker.stop()

    def close(self) -> None:
        with self._turn:
            self._closed = True
        for job in self.unfinished:
            self.stop(job)
        for worker in self._idle:
            worker.stop()

    def _stamp(self) -> object:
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

    def _start(self, title: str, writing: Sequence[Call], reading: Sequence[Call], address: str) -> Job:
        job = Job(title, self.folder, writing, reading, self.scratch / secrets.token_hex(6), address, bool(writing))
        self.unfinished = [*self.unfinished, job]
        threading.Thread(target=self._run, args=[job], daemon=True).start()
        return job

    def _may_run(self, job: Job) -> bool:
        earlier = self.unfinished[: self.unfinished.index(job)]
        return not earlier or (len(earlier) < MOST_RUNNING and not any(other.writes for other in (*earlier, job)))

    def _run(self, job: Job) -> None:
        with self._turn:
            self._turn.wait_for(lambda: job.stopped or self._may_run(job))
            if not (job.stopped or self._closed):
                job.worker, job.stage, job.stamp = self._idle.pop(), "", self._stamp()
                if not self._idle:
                    self._add_spare()
        began = time.monotonic()
        job.error = self._perform(job)
        job.listen()
        with self._turn:
            worker, job.worker = job.worker, None
            if worker and not job.stopped and time.monotonic() - began < SECONDS_TO_RETIRE:
                self._idle.append(worker)
                worker = self._idle.pop(0) if len(self._idle) > MOST_IDLE else None
            if job.address and not job.error:
                self._record(job)
            self._changes += job.writes
            self.unfinished = [other for other in self.unfinished if other is not job]
            job.finished.set()
            self._turn.notify_all()
        if worker:
            worker.stop()
        with suppress(OSError):
            job.notes.unlink()

    def _perform(self, job: Job) -> str | None:
        """Why it failed, if it did."""
        if not job.worker:
            return "Stopped before it began."
        try:
            if job.writing:
                job.results += job.worker.call(tasks.perform, (self.folder.store, job.writing, True, job.notes), None)
            if job.reading:
                with self._turn:
                    self._changes, job.writes = self._changes + job.writes, False
                    self._turn.notify_all()
                job.results += job.worker.call(tasks.perform, (self.folder.store, job.reading, False, job.notes), None)
        except WorkerLost:
            cause = "Stopped." if job.stopped else "The work ended suddenly. It may need more memory than there is."
            return cause + " What was finished is kept, and doing it again completes the rest." * job.writes
        except (VersestoreError, OSError, duckdb.Error) as error:
            return self.folder.shortened(str(error))
        except Exception as error:
            log.exception("%s failed.", job.title)
            return f"versestore has a fault: {error!r}. Please report it."
        return None

    def _record(self, job: Job) -> None:
        """Add an action to the history. An audit is saved again and again by one command, which stands once."""
        commands = "".join(f"{command}\n" for command in job.commands)
        if commands not in ("", self._recorded):
            self._recorded = commands
            with suppress(OSError, VersestoreError):  # a folder that is read-only can still be searched
                (history := self.folder.kept("history.txt")).parent.mkdir(exist_ok=True)
                with history.open("a", encoding="utf-8", errors="replace") as file:
                    file.write(f"# {time.strftime('%Y-%m-%d %H:%M')}: {job.title}\n{commands}")
