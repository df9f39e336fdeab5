"""Makes a job's calls, in a worker process."""

import io
import json
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr
from pathlib import Path
from typing import Any, NamedTuple

import versestore
from versestore.runtime import progress
from versestore.store import Store, open_store
from versestore.store.engine import CannotOpen
from versestore.workbench.calls import Call

SECONDS_BETWEEN_TRIES = 1


class Task(NamedTuple):
    store: Path
    log_file: Path
    """For progress and messages: a JSON array a line."""
    calls: Sequence[Call]
    writes: bool


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        kind = "warning" if record.levelno > logging.INFO else "note"
        if record.name == progress.log.name:
            kind = "progress"
        return json.dumps([kind, record.getMessage()])


def warm_up(_: None) -> None:
    """Load what the first page would wait for."""
    with Store() as store:
        versestore.info(store).to_pandas()


def run_calls(task: Task) -> list[Any]:
    """The result of each call. While another program holds the store, this waits."""
    path, log_file, calls, writes = task
    results: list[Any] = []
    with _logging_to(log_file):
        while True:
            try:
                with ExitStack() as stack:
                    # Readers share one open Store, through which no query reaches another file.
                    store = path if writes or not path.exists() else stack.enter_context(open_store(path))
                    for call in calls[len(results) :]:
                        results.append(_result(store, call))
                return results
            except CannotOpen as error:
                if " is held by " not in str(error):
                    raise
                progress.log.info("Waiting, since %s", str(error).partition(". Wait")[0])
                time.sleep(SECONDS_BETWEEN_TRIES)


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    logger, handler = logging.getLogger("versestore"), logging.FileHandler(path, encoding="utf-8", delay=True)
    handler.setFormatter(_JsonLines())
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    progress.SECONDS_BETWEEN_NOTES = 0
    try:
        with redirect_stderr(io.StringIO()):  # on the server's terminal, progress would be drawn as a bar
            yield
    finally:
        logger.removeHandler(handler)
        handler.close()


def _result(store: Store | Path, call: Call) -> Any:
    progress.log.info("")  # the last call's progress is not this one's
    function = getattr(versestore, call.name) if isinstance(call.function, str) else call.function
    result = function(store, *call.arguments, **call.options)
    # The page needs neither a model nor a record of each poem.
    return getattr(result, {"make_report": "verdicts", "ingest": "summary"}.get(call.name, ""), result)
