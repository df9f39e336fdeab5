import json

import pytest

import versestore


@pytest.fixture(scope="session")
def store_of(tmp_path_factory):
    """A store of JSON Lines records. With `tokens`, they are cut at spaces and no tagger runs."""

    def make(rows, *, tokens=False):
        source = tmp_path_factory.mktemp("searching") / "poems.jsonl"
        records = [{"id": f"p{number}", "lang": "en", **row} for number, row in enumerate(rows, 1)]
        for record in records if tokens else ():
            forms = [line.split() for line in record["text"].split("\n")]
            record["annotation"] = {"forms": forms, **record.get("annotation", {})}
        source.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        versestore.ingest(store := source.with_suffix(".duckdb"), [source])
        if not tokens:
            versestore.annotate(store, jobs=1)
        return store

    return make


@pytest.fixture(scope="session")
def babble():
    """Lines of made-up words, whose frequencies fall as those of real words do."""
    import random

    syllables = [first + second for first in "bdgklmnprs" for second in "aiu"]
    words = [one + two + three for one in syllables for two in syllables for three in ("l", "m", "r", "n")]
    random.Random(0).shuffle(words)
    weights = [1 / rank for rank in range(1, len(words) + 1)]

    def lines(seed, count):
        drawn = random.Random(seed).choices(words, weights, k=7 * count)
        return [" ".join(drawn[start : start + 7]) for start in range(0, len(drawn), 7)]

    return lines
