"""Scores the joining of shared verses against editors' own marks.

    python benchmarks/shared_lines.py PLAY.xml...

Each TEI play is read as it is, and again without `part`, `next` and `prev`, with and without its speakers.
A shared verse counts as found only if it has exactly the editors' parts.
"""

import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import versestore

SHARED = "SELECT work, text FROM lines JOIN poems USING (poem_id) WHERE is_shared"
BARE = """
    SELECT work, any_value(meta) AS meta, string_agg(text, chr(10) ORDER BY line_no) AS text
    FROM lines JOIN poems USING (poem_id) WHERE kind = 'verse' GROUP BY poem_id, work ORDER BY poem_id
"""


def rows(paths: list[Path], query: str, verbatim: bool = False) -> list[tuple]:
    with versestore.Store() as store:
        versestore.ingest(store, paths, "en", verbatim=verbatim, jobs=1)
        return store.rows(query)


def main(plays: list[Path], scratch: Path) -> None:
    unmarked, bare = [scratch / play.name for play in plays], scratch / "bare.jsonl"
    for play, copy in zip(plays, unmarked, strict=True):
        copy.write_bytes(re.sub(rb' (?:part|next|prev)="[^"]*"', b"", play.read_bytes()))
    scenes = (dict(zip(("work", "meta", "text"), row, strict=True)) for row in rows(unmarked, BARE, verbatim=True))
    bare.write_text("\n".join(map(json.dumps, scenes)))
    marked = Counter(rows(plays, SHARED))
    for name, paths in (("with speakers", unmarked), ("bare lines", [bare])):
        joined = Counter(rows(paths, SHARED))
        same = (joined & marked).total()
        print(f"{name}: {same / marked.total():.3f} of {marked.total():,} found; {same / joined.total():.3f} agree")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main([Path(name) for name in sys.argv[1:]], Path(folder))
