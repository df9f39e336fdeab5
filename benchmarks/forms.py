"""Score forms and rhymes from bare text, or count the couplets that close scenes.

    python benchmarks/forms.py GOLD.jsonl... STORE.duckdb...

A GOLD has a poem a row: `text`, `lang`, and either `form` or `rhymes`. The form "other" is right for any that the file
does not name. `rhymes` has each annotator's groups of lines, counted from 0. The first, third, fifth... poems are the
open half, whose errors may be read. A STORE holds annotated plays.
"""

import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
from annotation import Poem, annotated

import versestore
from versestore_plugins.engines.rhyme.endings import Endings
from versestore_plugins.engines.rhyme.likeness import perfect

CLOSING_LINES = """
    SELECT forms, phonemes, coalesce(rhyme_group, -line_no) AS rhyme
    FROM lines JOIN layer_tokens USING (poem_id, line_no) JOIN layer_sounds USING (poem_id, line_no)
    QUALIFY max(line_no) OVER (PARTITION BY poem_id) BETWEEN 2 AND line_no + 1 ORDER BY poem_id, line_no
"""


def forms(poems: list[Poem], folder: Path) -> str:
    found, named = annotated(poems, [], "poem_forms", folder), {poem["form"] for poem in poems}
    ours = [form if (form := found[number][0]["form"]) in named else "other" for number in range(len(poems))]
    right = [form == poem["form"] for form, poem in zip(ours, poems, strict=True)]
    return f"open half {np.mean(right[::2]):.3f}, held-out half {np.mean(right[1::2]):.3f}"


def links(groups: Iterable[list[int]]) -> set[tuple[int, int]]:
    return {pair for group in groups for pair in pairwise(sorted(set(group)))}


def rhymes(poems: list[Poem], folder: Path) -> str:
    found, counts = annotated(poems, [], "lines", folder), defaultdict(lambda: np.zeros(2))
    for number, poem in enumerate(poems):
        groups = defaultdict(list)
        for line, row in enumerate(found[number]):
            groups[row["rhyme_group"] or -line].append(line)
        ours = links(groups.values())
        for annotator, theirs in enumerate(map(links, poem["rhymes"])):
            counts[annotator] += 2 * len(ours & theirs), len(ours) + len(theirs)
    return f"F1 {np.mean([shared / total for shared, total in counts.values()]):.3f}"


def couplets(store: Path) -> str:
    lines = versestore.sql(store, CLOSING_LINES)
    endings, groups = Endings(lines), lines["rhyme"].to_numpy()
    closing = perfect(endings)[0, ::2] & endings.audible[::2] & (endings.word[::2] != endings.word[1::2])
    return f"{(groups[::2] == groups[1::2])[closing].sum()} of {closing.sum()} perfect closing couplets"


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    for path in map(Path, sys.argv[1:]):
        if path.suffix == ".duckdb":
            print(path.name, couplets(path))
            continue
        gold = [json.loads(row) for row in path.read_bytes().splitlines() if row]
        with tempfile.TemporaryDirectory() as scratch:
            print(path.name, (forms if "form" in gold[0] else rhymes)(gold, Path(scratch)))
