"""Scores the recognition of languages on the openings of poems, each by itself.

python benchmarks/languages.py CORPUS.jsonl...

Each file is in one language, with `lang` in its records, as `versestore export` writes them.
"""

import json
import random
import sys
from pathlib import Path

from versestore.corpus.intake.languages import Languages
from versestore.plugin.registry import registry

POEMS = 300
LINES = (2, 4, 12)


def main() -> None:
    languages = Languages(registry().items["language"].values())
    for path in sys.argv[1:]:
        with Path(path).open(encoding="utf-8") as file:
            poems = [json.loads(row) for row in random.Random(0).sample(file.readlines(), POEMS)]
        openings = [list(filter(None, poem["text"].split("\n"))) for poem in poems]
        lang, cells = poems[0]["lang"], []
        for count in LINES:
            found = [languages.clear(languages.evidence("\n".join(lines[:count]))) for lines in openings]
            right, unclear = found.count(lang), found.count(None)
            cells.append(f"{count} lines: {right / POEMS:.1%} right, {(POEMS - right - unclear) / POEMS:.1%} other")
        print(lang, *cells, sep=" | ")


if __name__ == "__main__":
    main()
