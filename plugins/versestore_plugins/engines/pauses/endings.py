"""Lines that run on from a word too slight to bear their last beat."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import word_key
from versestore_plugins.engines.arrays import Flags
from versestore_plugins.engines.pauses.marks import Marks
from versestore_plugins.engines.pauses.rules import Ending, Rules


def _asks(lines: pa.Table, line: int) -> bool:
    """Whether the sentence that runs on from the line ends as a question."""
    closing = re.search("[.!?;:]", " ".join(lines["text"].slice(line + 1, 4).to_pylist()))
    return closing is not None and closing[0] == "?"


def _holds(ending: Ending, tag: str | None, previous: str, following: str) -> bool:
    neighbours = ((previous, ending.after, ending.unless_after), (following, ending.before, ending.unless_before))
    return tag not in ending.unless_tagged and all(
        (not needed or word in needed.split()) and word not in barred.split() for word, needed, barred in neighbours
    )


def slight_endings(lines: pa.Table, marks: Marks, run_on: Flags, rules: Rules) -> dict[str, pa.Array]:
    """No columns if the language lists no such words, or nothing shows where the last beat falls."""
    if not rules.ending or "ending" not in lines.column_names:
        return {}
    endings: dict[str, list[Ending]] = {}
    for ending in rules.ending:
        for word in ending.words.split():
            endings.setdefault(word, []).append(ending)
    listed = marks.tokens.entries.lower().among(endings)
    line = np.flatnonzero(run_on & pc.equal(lines["ending"], "m").fill_null(False).to_numpy())
    line = line[listed[marks.tokens.ids[marks.token[marks.offsets[line + 1] - 1]]]]

    def spelt(word: int) -> str:
        return word_key(marks.tokens.types[marks.tokens.ids[marks.token[min(word, len(marks.token) - 1)]]].as_py())

    found = {kind: np.zeros(lines.num_rows, bool) for kind in ("light", "weak")}
    tags = lines["upos"].take(line).to_pylist() if "upos" in lines.column_names else [None] * len(line)
    for row, upos in zip(line.tolist(), tags, strict=True):
        last = marks.offsets[row + 1] - 1
        previous = spelt(last - 1) if last > marks.offsets[row] else ""
        following = spelt(last + 1) if marks.worded[row + 1] else ""
        tag = upos[marks.token[last] - marks.tokens.offsets[row]] if upos else None
        for ending in endings.get(spelt(last), ()):
            if _holds(ending, tag, previous, following) and not (ending.unless_asking and _asks(lines, row)):
                found[ending.kind][row] = True
                break
    return {f"{kind}_ending": pa.array(values) for kind, values in found.items()}
