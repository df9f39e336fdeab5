"""Score `parallels` against commentators' lists, or on echoes planted in any verse.

    python benchmarks/parallels.py GOLD.jsonl... [--planted CORPUS.jsonl...]

A GOLD has a poem a row: `id`, `lang`, `text`, and `parallels`, each a line, another poem's id and a line of that. Poems
that have some are compared with those that have none. A pair counts as found within two lines in both texts.
From a CORPUS, 700 lines of its commonest author are compared with 10,000 of the others. First, 50 of the 700 are each
given two long words of one of the others' lines, at random places: the faintest kind of echo, in any language.
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path
from statistics import mode
from typing import Any

import versestore

Poem = dict[str, Any]


def recalls(poems: list[Poem]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, store = Path(folder, "poems.jsonl"), Path(folder, "poems.duckdb")
        bare = (
            {key: poem[key] for key in ("id", "lang", "text")} | {"work": "later" if poem["parallels"] else "model"}
            for poem in poems
        )
        source.write_text("\n".join(map(json.dumps, bare)), encoding="utf-8")
        versestore.ingest(store, [source])
        versestore.annotate(store, jobs=1)
        rows = versestore.parallels(store, "work = 'later'", top=1000).to_pylist()
    ranks: dict[tuple[object, ...], int] = {}
    for rank, row in enumerate(rows):
        for up, down in ((up, down) for up in range(-2, 3) for down in range(-2, 3)):
            ranks.setdefault(
                (row["source_id"], row["line_no"] + up, row["other_source_id"], row["other_line_no"] + down), rank
            )
    found = [ranks.get((poem["id"], *parallel), 1000) for poem in poems for parallel in poem["parallels"]]
    return ", ".join(f"{sum(rank < top for rank in found) / len(found):.3f} in the best {top:,}" for top in (100, 1000))


def planted(poems: list[Poem]) -> list[Poem]:
    author = mode(poem.get("author") for poem in poems)

    def lines(own: bool, most: int) -> list[str]:
        chosen = (poem for poem in poems if (poem.get("author") == author) == own)
        return [line for poem in chosen for line in poem["text"].split("\n") if line.strip()][:most]

    later, model, dice, truth = lines(True, 700), lines(False, 10_000), random.Random(0), []
    long_words = {at: found for at, line in enumerate(model) if len(found := re.findall(r"\w{5,}", line)) > 1}
    for at, source in zip(dice.sample(range(len(later)), 50), dice.sample(sorted(long_words), 50), strict=True):
        words = later[at].split()[2:]
        for word in dice.sample(long_words[source], 2):
            words.insert(dice.randint(0, len(words)), word)
        later[at] = " ".join(words)
        truth.append([at + 1, "model", source + 1])
    sides = ("later", later, truth), ("model", model, [])
    return [
        {"id": name, "lang": poems[0]["lang"], "text": "\n".join(own), "parallels": known} for name, own, known in sides
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", nargs="*", type=Path)
    parser.add_argument("--planted", nargs="*", type=Path, default=[])
    options = parser.parse_args()
    for path in (*options.gold, *options.planted):
        read = [json.loads(row) for row in path.read_bytes().splitlines() if row]
        print(f"{path.name}: {recalls(planted(read) if path in options.planted else read)}")
