"""Times the pages that `open` serves for a store, and prints a Markdown table. Run it on an idle machine.

    python benchmarks/workbench.py STORE [WORD]

It works on a copy. A page's first answer holds its result, or else shows its progress until the result is there.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil

import versestore

ROUNDS = 5


class Client:
    def __init__(self, address: str, server: psutil.Process) -> None:
        self.base, _, self.token = address.partition("/?")
        self.server, self.opener = server, build_opener(ProxyHandler({}))
        self.opener.addheaders = [("Cookie", f"versestore-{self.base.rpartition(':')[2]}={self.token[6:]}")]

    def cpu_seconds(self) -> float:
        return sum(sum(x.cpu_times()[:4]) for x in (self.server, *self.server.children(recursive=True)))

    def time(self, path: str, form: dict[str, object] | None = None) -> tuple[float, float, float]:
        """The seconds until the first answer and until the result, and the CPU seconds of all processes."""
        address = f"{self.base}{path}" + f"?{self.token}" * bool(form)
        cpu, began = self.cpu_seconds(), time.perf_counter()
        answer = self.opener.open(address, urlencode(form).encode() if form else None)
        text, first = answer.read().decode(), time.perf_counter() - began
        while answer.status == 202:
            job = re.search(r'data-awaited="(\w+)"', text)[1]
            while job in self.opener.open(f"{self.base}/progress?awaited={job}").read().decode():
                pass
            text = (answer := self.opener.open(answer.url)).read().decode()
        assert 'class="problem" role="alert">' not in text, f"{path} failed"
        return first, time.perf_counter() - began, self.cpu_seconds() - cpu


@contextmanager
def serving(store: Path) -> Iterator[Client]:
    line = [sys.executable, "-m", "versestore", "open", store, "--no-browser"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Client(server.stdout.readline().strip(), psutil.Process(server.pid))
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("word", nargs="?", default="Liebe", help="What to search for.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        store = Path(shutil.copy(given.store, folder))
        versestore.audit_sample(store, "stress", size=60)
        lengths = versestore.sql(store, "SELECT poem_id FROM poems ORDER BY line_count")["poem_id"].to_pylist()
        usual, longest = lengths[len(lengths) // 2], lengths[-1]
        pages = {
            "Sources": "/",
            "Poems": "/poems",
            "Poems, the 100th page by title": "/poems?sort=title&page=100",
            "A poem of the median length": f"/poem?id={usual}",
            "The longest poem": f"/poem?id={longest}",
            "Audit": "/audits",
            "A review of 60 lines": "/review?audit=1&reviewer=A",
            "Case": "/case",
            "Describe": "/describe",
            "SQL that counts the metres": "/sql?" + urlencode({"q": "SELECT metre, count(*) FROM lines GROUP BY ALL"}),
            "Search for a word": "/search?" + urlencode({"q": given.word}),
        }
        correcting = "A correction, and the poem again"
        times: dict[str, list[tuple[float, ...]]] = {name: [] for name in (*pages, correcting)}
        with serving(store) as client:
            for turn in range(ROUNDS + 1):
                for name, path in pages.items():
                    times[name].append(client.time(path))
                # This also outdates every answer that the server has kept.
                form = {"id": lengths[len(lengths) // 3], "line": 1, "layer": "lemma", "word": 1, "value": f"x{turn}"}
                times[correcting].append(client.time("/poem/correct", form))
        print("| Page | First answer | Result | CPU | Result, the first time |\n| --- | --- | --- | --- | --- |")
        for name, (cold, *rounds) in times.items():
            medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
            print(f"| {name} | {' | '.join(f'{seconds * 1000:.0f} ms' for seconds in (*medians, cold[1]))} |")


if __name__ == "__main__":
    main()
