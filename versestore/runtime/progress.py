"""Shows how far long work has come, on standard error."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS_BETWEEN_NOTES = 5

log = logging.getLogger(__name__)
_shown: ContextVar[str | None] = ContextVar("shown", default=None)


@contextmanager
def progress(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that adds to the work done: a bar on a terminal, and a log line now and then elsewhere.

    Within work of the same description, it shows nothing.
    """
    if _shown.get() == description:
        yield lambda _: None
        return
    with _shown_as(description, total) as advance:
        token = _shown.set(description)
        try:
            yield advance
        finally:
            _shown.reset(token)


@contextmanager
def _shown_as(description: str, total: int) -> Iterator[Callable[[int], None]]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(description), total=total)
            yield lambda amount: bar.advance(task, amount)
        return
    done, noted = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, noted
        done += amount
        if time.monotonic() - noted >= SECONDS_BETWEEN_NOTES:
            noted = time.monotonic()
            log.info("%s: %d%%", description, min(100, 100 * done // max(total, 1)))

    yield advance
