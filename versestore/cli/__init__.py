"""The command line: a thin shell over the Python API. It loads that only when a command runs, to start quickly."""

import io
import logging
import os
import signal
import sys
import threading

import typer

from versestore import __version__
from versestore.cli import (
    annotation,
    attribution,
    audit,
    corpus,
    corrections,
    curation,
    experiments,
    exploring,
    features,
    queries,
    reports,
    searching,
    workbench,
)
from versestore.cli.help import CommandsByJob
from versestore.cli.output import printable
from versestore.runtime.errors import VersestoreError
from versestore.runtime.processes import collect_garbage_rarely

SECONDS_TO_STOP = 3

app = typer.Typer(
    cls=CommandsByJob,
    help="Annotate verse, query it in SQL, and find out who wrote it.",
    epilog="To begin: versestore run FOLDER. Add --help to any command for its options.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (
    reports,
    workbench,
    attribution,
    exploring,
    searching,
    corpus,
    annotation,
    curation,
    queries,
    audit,
    corrections,
    features,
    experiments,
):
    app.add_typer(module.app)


@app.callback(invoke_without_command=True)
def _options(version: bool = typer.Option(False, "--version", help="Print the version and stop.")) -> None:
    if version:
        print(f"versestore {__version__}")
        raise typer.Exit


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def _note_interrupts() -> list[int]:
    """A list that grows at each Ctrl-C or `kill`. Libraries turn the KeyboardInterrupt into errors of their own."""
    noted: list[int] = []

    def interrupt(number: int, _: object) -> None:
        noted.append(number)
        # A library may even swallow it. Stopping dead is safe, since a store survives a kill.
        backstop = threading.Timer(SECONDS_TO_STOP, os._exit, [128 + number])
        backstop.daemon = True
        backstop.start()
        raise KeyboardInterrupt

    # By default all but the first would end the process at once, and leave its temporary files.
    for number in signal.Signals:
        stops = number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
        if stops and signal.getsignal(number) in (signal.default_int_handler, signal.SIG_DFL):
            signal.signal(number, interrupt)
    return noted


def main() -> None:
    """Run a command, turning a user's mistake into one message and status 1."""
    collect_garbage_rarely()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # work is shared out above it, and its idle threads spin
    for stream in (sys.stdout, sys.stderr):  # Windows would write to a pipe or file in its own code page
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log = logging.getLogger("versestore")
    log.setLevel(logging.INFO)
    log.addHandler(_Messages())
    interrupts = _note_interrupts()
    try:
        app(prog_name="versestore")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if interrupts:
            return
        import duckdb

        if not isinstance(error, VersestoreError | OSError | duckdb.OperationalError | duckdb.FatalException):
            raise
        cause = f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else error
        log.error("Error: %s", cause)
        sys.exit(1)
    finally:
        if interrupts:
            sys.exit(128 + interrupts[0])
