"""Times whole commands, and prints a Markdown table. Run it on an idle machine.

    python benchmarks/speed.py DATA [JOB...] [--beside COMMAND | --growth] [--size FACTOR]

DATA holds the public corpora under corpora/, and two tasks under attribution/cs and attribution/en-lyric.
A JOB is one of those below, or the start of several names. By default, all run but `more-`.
"""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench import Bench, Row
from jobs import JOBS
from measuring import Failed
from varying import Corpora

THIS = (sys.executable, "-m", "versestore")
GROWTH = 10
# Samples are uneven and timings vary, so a little more than tenfold is still in proportion.
MOST_GROWTH = 13


def rows_of(bench: Bench, job: str) -> Iterator[Row]:
    try:
        yield from JOBS[job](bench)
    except Failed as error:
        yield Row(job, None, str(error))


def cells(row: Row | None) -> list[str]:
    if not (taken := row and row.measure):
        return [""] * 3
    return [f"{taken.seconds:.2f} s", f"{taken.cpu_seconds:.2f} s", f"{taken.gigabytes:.2f} GB"]


def print_row(*values: str) -> None:
    print(f"| {' | '.join(values)} |", flush=True)


def print_table(jobs: Sequence[str], first: Bench, second: Bench | None, growth: bool) -> bool:
    """Each job's rows, beside those of the second bench. Returns whether all went well."""
    other = "Ten times the size" if growth else "Beside"
    columns = ["Job", "Time", "CPU", "Memory", *([other, "Its CPU", "Its memory", "Ratio"] if second else []), "Notes"]
    print_row(*columns)
    print_row(*["---"] * len(columns))
    well = True
    for job in jobs:
        others = {row.name: row for row in rows_of(second, job)} if second else {}
        for row in rows_of(first, job):
            beside, ratio = others.get(row.name) or others.get(job), ""
            well &= bool(row.measure) and not (growth and beside and not beside.measure)
            if row.measure and beside and beside.measure:
                time = beside.measure.seconds / row.measure.seconds
                memory = beside.measure.gigabytes / row.measure.gigabytes
                ratio = f"time {time:.1f}, memory {memory:.1f}" if growth else f"{1 / time:.2f}"
                if growth and max(time, memory) > MOST_GROWTH:
                    ratio, well = f"{ratio}: OUT OF PROPORTION", False
            notes = [row.note, f"{other}: {beside.note}" if beside and beside.note else ""]
            print_row(
                row.name, *cells(row), *([*cells(beside), ratio] if second else []), ". ".join(filter(None, notes))
            )
    return well


def main() -> None:
    listing = "\n".join(f"  {name:18}{job.__doc__}" for name, job in JOBS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"jobs:\n{listing}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("jobs", nargs="*")
    parser.add_argument("--size", type=float, default=1, help="a share of each corpus, or a whole number of copies")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--beside", metavar="COMMAND", help="another versestore to time, on stores of its own")
    modes.add_argument("--growth", action="store_true", help="also run at ten times the size, and check the proportion")
    options = parser.parse_intermixed_args()
    if unknown := [start for start in options.jobs if not any(name.startswith(start) for name in JOBS)]:
        parser.error(f"there is no job {unknown[0]}")
    if options.size <= 0:
        parser.error("the size must be above 0")
    wanted = tuple(options.jobs)
    jobs = [name for name in JOBS if (name.startswith(wanted) if wanted else not name.startswith("more-"))]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        corpora = Corpora(options.data.resolve(), options.size, scratch / "corpora")
        second = None
        if options.beside:
            second = Bench(shlex.split(options.beside), corpora, scratch / "second")
        elif options.growth:
            second = Bench(THIS, Corpora(corpora.data, options.size * GROWTH, scratch / "larger"), scratch / "second")
        well = print_table(jobs, Bench(THIS, corpora, scratch / "first"), second, options.growth)
    sys.exit(not well)


if __name__ == "__main__":
    main()
