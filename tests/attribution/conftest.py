import json
import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import versestore
from versestore.cli import app
from versestore.stylometry.attribution import cohort, corpus, population

EXAMPLES = Path(__file__).parents[2] / "examples"

# Each word is its own spelling key. Otherwise so few favourite words would look like an edition's spellings.
_TEXT = (
    "a and but of in on from to for no his this that then at as if or so until upon under not garden morning "
    "thunder orchard star harp storm land barn ship moth linen robin melon timber basin raisin silt fern ash porch "
    "chain plain hand drum ring march desert turns burns sings drifts climbs holds finds mends stands lifts bends "
    "runs spins rests melts sends lends hangs brings folds hums grips dims cold old distant golden thin dim long "
    "grim calm stern faint grand damp mild blind silent tender slender bold fresh rich sad glad"
)
WORDS = _TEXT.split()


def write_verse(hand, number, lines=12):
    """Nonsense in which each hand has favourite words, and some words always have the same one after them."""
    taste, dice = random.Random(hand), random.Random(f"{hand} {number}")
    weights = taste.sample([16] * 20 + [1] * (len(WORDS) - 20), len(WORDS))

    def half_line():
        first, second = dice.choices(range(len(WORDS)), weights, k=2)
        return f"{WORDS[first]} {WORDS[second]} {WORDS[second * 7 % len(WORDS)]}"

    return "\n".join(f"{half_line()} {half_line()}".capitalize() + dice.choice(",. ") for _ in range(lines))


def write_poems(hands, each=10, lines=12):
    return [
        {"author": f"Poet {hand}", "work": f"{hand} {number % 4}", "text": write_verse(hand, number, lines)}
        for hand in hands
        for number in range(each)
    ]


@cache
def thinned_population(lang, kind):
    whole = population.shipped_population(lang, kind)
    return whole and replace(whole, hands=whole.hands.take(np.arange(0, len(whole.hands.names), 7)))


@pytest.fixture(scope="session", autouse=True)
def fewer_impostors():
    """They are most of the work of so small a model. Commands that run in another process take them all."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cohort, "FITTED_WINDOWS", 200)
        patch.setattr(corpus, "shipped_population", thinned_population)
        yield


@pytest.fixture(scope="session")
def verse():
    return write_verse


@pytest.fixture(scope="session")
def poems():
    return write_poems


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    """Five candidates, and disputed poems of every kind. Tests only read it."""
    disputed = {
        "by-a": {"text": write_verse("A", 100, 20)},
        "by-b": {"text": write_verse("B", 100, 20)},
        "stranger": {"text": write_verse("Z", 100, 30)},
        "short": {"text": "Five words and no more"},
        "stars": {"text": "* 1 *\n* 2 *"},
        "reprint": {"text": write_verse("C", 0).upper()},
        "greek": {"text": "\n".join(f"λόγος {'αβγδεζηθικλμ'[line:]} φως νερό" for line in range(12))},
        "german": {"text": "Der Abend kommt, die Glocke schweigt,\nund über uns der Nebel steigt.", "lang": "de"},
        **{f"scene-{n}": {"text": write_verse(hand, 200 + n, 160), "work": "Play"} for n, hand in enumerate("AD")},
    }
    rows = [{"id": f"known-{number}", **poem} for number, poem in enumerate(write_poems("ABCDE"))]
    rows += [{"id": name, **poem} for name, poem in disputed.items()]
    folder = tmp_path_factory.mktemp("attribution")
    (folder / "poems.jsonl").write_text("\n".join(json.dumps({"lang": "en", **row}) for row in rows), encoding="utf-8")
    versestore.ingest(folder / "poems.duckdb", [folder / "poems.jsonl"])
    versestore.annotate(folder / "poems.duckdb")
    return folder / "poems.duckdb"


@pytest.fixture(scope="session")
def model(store):
    return versestore.train(store, store.with_name("poets.model"))


@pytest.fixture(scope="session")
def verdicts(store, model):
    return {row["source_id"]: row for row in versestore.attribute(store, model.path).to_pylist()}


@pytest.fixture
def command(capfd):
    """Run a command in this process, where the taggers are loaded already, and return what it printed."""

    def run(*words):
        capfd.readouterr()
        app(list(map(str, words)), standalone_mode=False)
        return capfd.readouterr().out

    return run


@pytest.fixture
def tokenised(make_store):
    """Make a store with no taggers but the tokeniser, which is all that the family `word` needs."""

    def make(records, name="poems"):
        rows = [
            {**record, "annotation": {"forms": [line.split() for line in record["text"].split("\n")]}}
            for record in records
        ]
        return make_store(*rows, annotate=False, name=name)

    return make
