"""Runs tasks in this process, in local worker processes, or on a Dask cluster."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from queue import LifoQueue
from typing import Any, Self, TypeVar

from versestore.runtime.errors import VersestoreError
from versestore.runtime.processes import Worker, WorkerLost

Task = TypeVar("Task")
Result = TypeVar("Result")


class Executor:
    """Runs tasks one after another in this process. Use `open_executor` to get the right kind."""

    workers = 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop all work at once."""

    def submit(
        self, function: Callable[[Task], Result], task: Task, timeout: float | None = None, turn: int | None = None
    ) -> Callable[[], Result]:
        """Start a task. The returned function waits for its result, and may raise `WorkerLost`.

        Local workers take the tasks that have a `turn` in rotation, and the others as they become free.
        """
        return lambda: function(task)

    def warm_up(self, function: Callable[[None], object]) -> None:
        """Start any local workers now, and have each load what it will need while this process does other things."""

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """The results in the order of the tasks, with only a few in memory at a time."""
        running: deque[Callable[[], Result]] = deque()
        for task in tasks:
            running.append(self.submit(function, task))
            if len(running) > 2 * self.workers:
                yield running.popleft()()
        while running:
            yield running.popleft()()


class _Processes(Executor):
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers)
        self._all = [Worker() for _ in range(workers)]
        self._own_threads = [ThreadPoolExecutor(1) for _ in range(workers)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._users = 0
        self._warm = False

    def __enter__(self) -> Self:
        self._users += 1
        return self

    def __exit__(self, *_: object) -> None:
        self._users -= 1
        if not self._users:
            self.close()

    def warm_up(self, function: Callable[[None], object]) -> None:
        for turn in range(0 if self._warm else self.workers):
            self.submit(function, None, turn=turn)  # should it fail, so will the first real task, which reports it
        self._warm = True

    def submit(
        self, function: Callable[[Task], Result], task: Task, timeout: float | None = None, turn: int | None = None
    ) -> Callable[[], Result]:
        if turn is None:
            return partial(_result, self._threads.submit(self._run, function, task, timeout))
        turn %= self.workers
        return partial(_result, self._own_threads[turn].submit(self._all[turn].call, function, task, timeout))

    def _run(self, function: Callable[[Task], Result], task: Task, timeout: float | None) -> Any:
        worker = self._idle.get()
        try:
            return worker.call(function, task, timeout)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for threads in (self._threads, *self._own_threads):
            threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.stop()


def _result(future: Future[Result]) -> Result:
    while not future.done():  # on Windows, Ctrl-C does not break into a wait
        wait([future], timeout=0.2)
    return future.result()


class _Cluster(Executor):
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise VersestoreError("--scheduler needs Dask. Install versestore with its dask extra.") from None
        try:
            self._client = distributed.Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise VersestoreError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            self._client.close()
            raise VersestoreError(f"The Dask scheduler at {address} has no workers.") from None
        self.workers = sum(self._client.nthreads().values())

    def submit(
        self, function: Callable[[Task], Result], task: Task, timeout: float | None = None, turn: int | None = None
    ) -> Callable[[], Result]:
        import distributed

        future = self._client.submit(_in_own_process, (function, task, timeout), pure=False)

        def outcome() -> Result:
            try:
                result: Result = future.result()
            except distributed.KilledWorker:
                raise WorkerLost("lost every Dask worker that took it") from None
            return result

        return outcome

    def close(self) -> None:
        self._client.close()


_thread = threading.local()
_kept: ContextVar[Executor | None] = ContextVar("kept", default=None)


def _in_own_process(work: tuple[Callable[[Task], Result], Task, float | None]) -> Result:
    """Each thread of a Dask worker keeps a child process: espeak is not thread-safe, and a thread cannot be killed."""
    if not hasattr(_thread, "child"):
        _thread.child = Worker()
    result: Result = _thread.child.call(*work)
    return result


def open_executor(
    jobs: int | None = None, scheduler: str | None = None, *, large: bool = True, isolated: bool = False
) -> Executor:
    """The executor for some work. Without `jobs`, processes start only if it is `large`, or must be `isolated`."""
    if scheduler:
        return _Cluster(scheduler)
    if jobs is not None and jobs < 1:
        raise VersestoreError("The number of jobs must be 1 or more.")
    if jobs is None and large:
        import joblib

        # Each worker holds its own dictionaries, in over half a gigabyte.
        jobs = min(int(joblib.cpu_count()), 8)
    workers, kept = jobs or 1, _kept.get()
    if kept and kept.workers == workers:
        return kept
    return _Processes(workers) if workers > 1 or isolated else Executor()


@contextmanager
def keeping_workers(jobs: int | None, warm_up: Callable[[None], object]) -> Iterator[None]:
    """Start workers ahead of need. Within the block, `open_executor` lends these, so they start only once."""
    with open_executor(jobs) as executor:
        executor.warm_up(warm_up)
        token = _kept.set(executor if executor.workers > 1 else None)
        try:
            yield
        finally:
            _kept.reset(token)


def workers_are_kept() -> bool:
    return _kept.get() is not None
