"""Runs every command of the tutorial on the real corpus, and compares what the page says that it prints.

A `text` block shows some of the lines that the `sh` block before it prints. A line is found by its first cell, or by
its words. With VERSESTORE_REFRESH=1, the test writes today's lines and plots into the page, and compares nothing.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "tutorial.md"
BLOCK = re.compile(r"(?ms)^```(sh|text)\n(.*?)^```")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*(?:e[-+]\d+)?")
# Other processors and libraries move the last digits.
TOLERANCE = 0.02


def commands(block):
    found = []
    for word in shlex.split(block, comments=True):
        found += [[]] if word == "versestore" else []
        found[-1].append(word)
    return [command[1:] for command in found]


def key(line):
    cells = re.split(r"\s{2,}", line.strip())
    return cells[0] if len(cells) > 1 else NUMBER.sub("", line)


def today(shown, printed):
    """The printed lines that stand where the shown ones did."""
    left, lines = printed.splitlines(), []
    for line in shown.splitlines():
        if line.strip():
            same = [other for other in left if key(other) == key(line)]
            assert same, f"nothing like {line!r} in:\n{printed}"
            left.remove(line := same[0])
        lines.append(line)
    return "".join(f"{line}\n" for line in lines)


def plain(text):
    return [float(word) if re.fullmatch(r"-?\d+(\.\d+)?(e-\d+)?", word) else word for word in text.split()]


def test_the_tutorial_prints_what_the_page_shows(cli, mirror, shared_data, tmp_path, monkeypatch):
    corpus = (shared_data("as-fetched") / "as-fetched" / "tnk.json").read_bytes()
    monkeypatch.setenv("VERSESTORE_FETCH_URL", mirror("versotym/versification_authorship", {"data/tnk.json": corpus}))
    page = refreshed = PAGE.read_text(encoding="utf-8")
    compared = []
    for kind, block in BLOCK.findall(page):
        if kind == "sh":
            done = [cli(*command, cwd=tmp_path) for command in commands(block)]
            printed = "".join(one.stderr + one.stdout for one in done)
        else:
            compared.append((block, today(block, printed)))
            refreshed = refreshed.replace(*compared[-1])
    plots = {
        tmp_path / f"{name}.png": PAGE.parent / path for path, name in re.findall(r"(images/kinsmen-(\w+).png)", page)
    }
    assert compared and (tmp_path / "report.html").exists() and any(plot.exists() for plot in plots)
    if os.environ.get("VERSESTORE_REFRESH"):
        PAGE.write_text(refreshed, encoding="utf-8")
        for plot in filter(Path.exists, plots):
            shutil.copy(plot, plots[plot])
        return
    for shown, printed in compared:
        assert plain(printed) == pytest.approx(plain(shown), abs=TOLERANCE), "run this test with VERSESTORE_REFRESH=1"


def test_the_page_divides_the_play_as_the_book_does():
    found = dict(
        re.findall(r"(?m)^Two Noble Kinsmen (\S+) +\d+  (\w+) .* attributed ", PAGE.read_text(encoding="utf-8"))
    )
    assert {found[scene] for scene in ("1.1", "1.2", "1.3", "3.1", "5.1", "5.3", "5.4")} == {"Shakespeare"}
    assert {found[scene] for scene in ("2.2", "3.6", "4.2", "5.2")} == {"Fletcher"}
