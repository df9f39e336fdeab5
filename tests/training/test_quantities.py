"""The scripts for Latin, on a few lines with made-up names."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from versestore.plugin import find_language
from versestore_plugins.engines.hashing import digest, load
from versestore_plugins.engines.quantitative.vowels import Vowels

TRAINING = Path(__file__).parents[2] / "training"
VERSE = "Zumilus ingentes condens de montibus urbes\nZamorum tellus ingens et moenia regum"


@pytest.fixture
def run(monkeypatch, make_store, tmp_path):
    def script(name, *words):
        store = make_store(*["\n".join([VERSE] * count) for count in range(3, 9)], lang="la", annotate=False)
        monkeypatch.syspath_prepend(TRAINING)
        monkeypatch.setattr(sys, "argv", [name, "la", str(store), "--out", str(tmp_path), *map(str, words)])
        runpy.run_path(str(TRAINING / f"{name}.py"), run_name="__main__")
        return tmp_path / f"{name}.npz"

    return script


def test_the_metre_teaches_the_lengths_of_vowels(run):
    odds = Vowels(["zumilus", "zamorum"], find_language("la").rules("quantitative")).length_odds(
        load(run("quantitative"))
    )
    assert min(odds[[0, 3, 4]]) > 2 > -2 > odds[1]


def test_headwords_are_counted_in_verse_and_treebanks(run, tmp_path):
    for name in find_language("la").rules("training").treebanks:
        (tmp_path / f"{name}.conllu").write_text("1\tora\tos\tNOUN\n")
    with np.load(run("ranking", "--treebanks", tmp_path)) as model:
        counts = dict(zip(model["keys"].tolist(), model["counts"].tolist(), strict=True))
    assert counts[digest("os")] > 1 and counts[digest("mons")] > 1 and digest("oro") not in counts
