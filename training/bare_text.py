"""The lines of a store that the training scripts may learn from, with tokens and sounds from today's taggers."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

import versestore
from versestore.plugin import Context
from versestore_plugins.engines.espeak.tagger import EspeakTagger
from versestore_plugins.engines.tokens import Tokeniser


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def read_lines(
    store: str | Path, lang: str, leave_out: Sequence[str | Path], labels: Sequence[str] = (), order: str = "poem_id"
) -> pa.Table:
    """The language's lines with their tokens, less every poem that shares a line with the JSON Lines files."""
    poems = [json.loads(row) for path in leave_out for row in Path(path).read_bytes().splitlines()]
    barred = {key for poem in poems for line in poem["text"].split("\n") if len(key := _letters(line)) > 15}
    columns = ", ".join(["poem_id", "line_no", "stanza_no", "text", *labels])
    query = f"SELECT {columns} FROM lines JOIN poems USING (poem_id) WHERE lang = $1 ORDER BY {order}, poem_id, line_no"
    lines = versestore.sql(store, query, [lang])
    poem_ids = lines["poem_id"].to_numpy()
    lines = lines.filter(~np.isin(poem_ids, poem_ids[[_letters(text) in barred for text in lines["text"].to_pylist()]]))
    return lines.append_column("forms", Tokeniser().tag(lines, Context(lang))["forms"])


def read_sample(
    store: str | Path, lang: str, leave_out: Sequence[str | Path], labels: Sequence[str], size: int
) -> pa.Table:
    """The first of those lines in a fixed random order of poems, with their sounds too."""
    lines, espeak = read_lines(store, lang, leave_out, labels, "md5(source_id)").slice(0, size), EspeakTagger()
    return lines.append_column("phonemes", espeak.tag(lines, Context(lang, espeak.configure(lang, {})))["phonemes"])
