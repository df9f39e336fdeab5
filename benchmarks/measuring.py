"""Times whole commands, and the baselines that they are set beside."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import psutil

VOICES = {"en": "en-gb", "fr": "fr-fr"}


class Failed(Exception):
    """A command ended with an error."""


@dataclass(frozen=True)
class Measure:
    seconds: float
    gigabytes: float
    """The peak of the resident memory of all its processes together."""
    cpu_seconds: float
    """The CPU time of all its processes. Windows does not report it."""
    main_seconds: float
    """The CPU time of the main process alone."""
    output: bytes


def measure(line: Sequence[str], folder: Path) -> Measure:
    """Run a command in a folder."""
    peak, main_seconds, began = 0, 0.0, time.perf_counter()
    cpu_before = _cpu_of_children()
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        process = subprocess.Popen(line, stdout=output, stderr=messages, cwd=folder)
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired, psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(p.memory_info().rss for p in (parent, *parent.children(recursive=True))))
                main_seconds = sum(parent.cpu_times()[:2])
                # Looking costs CPU time, so long commands are looked at less often.
                process.wait(0.01 if time.perf_counter() - began < 0.5 else 0.1)
        seconds = time.perf_counter() - began
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            raise Failed(f"FAILED: {' '.join(messages.read().decode().replace('|', ' ').split())[-160:]}")
        return Measure(seconds, peak / 1e9, _cpu_of_children() - cpu_before, main_seconds, output.read())


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def phonemizer_seconds(lang: str, lines: list[str]) -> float:
    """The CPU time that phonemizer takes for these lines on one core, without its start-up."""
    import espeakng_loader
    from phonemizer.backend import EspeakBackend
    from phonemizer.backend.espeak.wrapper import EspeakWrapper

    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
    backend = EspeakBackend(VOICES.get(lang, lang), with_stress=True, language_switch="remove-flags")
    began = time.process_time()
    backend.phonemize(lines)
    return time.process_time() - began


def plain_loop_seconds(matrices: Iterable[np.ndarray]) -> float:
    """Thirty rounds of balanced leave-one-out on one core, for each ready matrix of five authors by ten samples."""
    from sklearn.svm import SVC
    from threadpoolctl import threadpool_limits

    labels, began = np.repeat(np.arange(5), 10), time.process_time()
    with threadpool_limits(1):
        for matrix in matrices:
            for test in list(range(50)) * 30:
                train = np.arange(50) % 10 != test % 10
                SVC(kernel="linear", C=1).fit(matrix[train], labels[train]).predict(matrix[[test]])
    return time.process_time() - began


@cache
def json_load_seconds(folder: Path) -> float:
    began = time.process_time()
    for path in folder.glob("*.json"):
        with path.open(encoding="utf-8") as file:
            json.load(file)
    return time.process_time() - began
