import copy
import json
import random

import pytest

import versestore
from versestore.plugin import hookimpl
from versestore.plugin.registry import registry

NOUNS = [
    "river",
    "meadow",
    "candle",
    "harvest",
    "window",
    "shadow",
    "garden",
    "morning",
    "thunder",
    "valley",
    "letter",
    "winter",
    "sparrow",
    "ember",
]
VERBS = ["follows", "gathers", "covers", "answers", "borrows", "carries", "opens", "wakens"]
RHYMES = [("light", "night"), ("day", "away"), ("stone", "alone"), ("rain", "again"), ("sea", "tree"), ("cold", "old")]


def _verse(rng, lines):
    rows = []
    while len(rows) < lines:
        for end in rng.choice(RHYMES):
            rows.append(f"{rng.choice(NOUNS)} {rng.choice(VERBS)} {rng.choice(NOUNS)} {rng.choice(NOUNS)} {end}")
    return "\n".join(rows)


@pytest.fixture(scope="session")
def write_corpus():
    """Write a JSON Lines file of seeded random couplets."""

    def write(path, poems, lines=12, seed=0):
        rng = random.Random(seed)
        rows = [
            {"id": f"{seed}-{n}", "lang": "en", "author": f"Poet {'ABC'[n % 3]}", "text": _verse(rng, lines)}
            for n in range(poems)
        ]
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def contents():
    """All that a store shows, for comparing two stores."""

    def read(store):
        with versestore.open_store(store) as opened:
            views = ("poems", "lines", "tokens", "syllables", "sources", "runs", "failures")
            return {view: opened.rows(f"FROM {view} ORDER BY ALL") for view in views}

    return read


@pytest.fixture
def install(monkeypatch):
    """Register taggers for one test."""
    monkeypatch.setattr(registry(), "items", {kind: copy.copy(items) for kind, items in registry().items.items()})
    monkeypatch.setattr(registry(), "owners", dict(registry().owners))

    def register(*taggers):
        class Plugin:
            @hookimpl
            def versestore_taggers(self):
                return taggers

        registry().register(Plugin(), "test")

    return register
