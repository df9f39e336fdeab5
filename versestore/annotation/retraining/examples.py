"""Labelled lines, as taggers learn from them. A label may be null: that token is then only context."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import poem_offsets
from versestore.runtime.batches import STRINGS

EXAMPLES = pa.schema([("poem_id", pa.int32()), ("forms", STRINGS), ("upos", STRINGS), ("lemmas", STRINGS)])
LABELS = {"pos": "upos", "lemma": "lemmas"}


def joined(parts: Sequence[pa.Table]) -> pa.Table:
    """The parts end to end, with their poems numbered afresh."""
    lengths = np.concatenate([np.diff(poem_offsets(part)) for part in parts])
    lines = pa.concat_tables([part.select(EXAMPLES.names).cast(EXAMPLES) for part in parts])
    poem_ids = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return lines.set_column(0, "poem_id", pa.array(poem_ids)).combine_chunks()


def labelled_words(lines: pa.Table, column: str) -> pa.ChunkedArray:
    """Whether each token has a letter and a label."""
    has_letter = pc.match_substring_regex(pc.list_flatten(lines["forms"]), r"\pL")
    return pc.and_(has_letter, pc.is_valid(pc.list_flatten(lines[column])))


def accuracy(truth: pa.Table, tagged: pa.Table) -> dict[str, float | None]:
    """For each layer that was tagged, the share of the labelled words that are right, ignoring case."""
    shares = {}
    for layer, column in LABELS.items():
        if column in tagged.column_names:
            right = pc.equal(*(pc.utf8_lower(pc.list_flatten(table[column])) for table in (truth, tagged)))
            shares[layer] = pc.mean(right.fill_null(False).filter(labelled_words(truth, column))).as_py()
    return shares
