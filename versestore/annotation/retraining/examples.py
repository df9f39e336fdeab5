"""Labelled lines, as taggers learn from them, from CoNLL-U or a store. A token with a null label is only context."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import UPOS, Source, conllu_sentences, poem_offsets
from versestore.plugin.layers import LAYERS
from versestore.runtime.batches import STRINGS
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.corrections import placed_corrections
from versestore.store.fields import token_spans
from versestore.store.results import among, poems_where

EXAMPLES = pa.schema([("poem_id", pa.int32()), ("forms", STRINGS), ("upos", STRINGS), ("lemmas", STRINGS)])
LABELS = {"pos": "upos", "lemma": "lemmas"}


MOST_LINES = 100_000

log = logging.getLogger(__name__)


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


def read_conllu(path: Path) -> pa.Table:
    """A poem of one line for each sentence."""
    try:
        sentences = [tokens for _, tokens in conllu_sentences(Source(path, lambda: path.open("rb"))) if tokens]
    except (OSError, VersestoreError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise VersestoreError(f"Cannot read {path} as CoNLL-U: {cause}.") from None
    if not sentences:
        raise VersestoreError(f"{path} has no sentences.")
    forms = [[token[1] for token in tokens] for tokens in sentences]
    lemmas = [[None if token[2] == "_" else token[2] for token in tokens] for tokens in sentences]
    tags = [[None if token[3] == "_" else token[3].upper() for token in tokens] for tokens in sentences]
    for number, of_sentence in enumerate(tags, 1):
        if unknown := set(of_sentence) - {None, *UPOS}:
            raise VersestoreError(
                f"{path}, sentence {number}: {unknown.pop()!r} is not a UPOS tag. Use {', '.join(UPOS)}."
            )
    return pa.table([list(range(len(sentences))), forms, tags, lemmas], schema=EXAMPLES)


def read_store(store: Store, lang: str, where: str | None, learners: list[str]) -> pa.Table:
    """The poems that have corrections or others' labels. What the `learners` themselves said is left out."""
    poems = poems_where(store, where)
    corrections = [
        correction
        for layer in LABELS
        for correction in placed_corrections(store, poems, LAYERS[layer])
        if correction.line_no is not None and correction.field.column in LABELS.values()
    ]
    corrected = among({correction.poem_id for correction in corrections}) if corrections else "false"
    with_others = f"FROM sources WHERE NOT list_contains({learners}, tagger) AND layer IN {tuple(LABELS)}"
    chosen = store.rows(
        f"""
        SELECT poem_id, corrected OR sum(line_count) OVER (ORDER BY corrected DESC, hash(poem_id)) - line_count < $2
        FROM (SELECT *, {corrected} AS corrected FROM poems)
        WHERE lang = $1 AND {poems} AND (corrected OR poem_id IN (SELECT poem_id {with_others}))
        """,
        [lang, MOST_LINES],
    )
    if not chosen:
        raise VersestoreError(
            f"{store} has nothing to learn from in {lang}: no corrected tags or lemmata, "
            "and none from a corpus or another tagger."
        )
    taken = [poem_id for poem_id, fits in chosen if fits]
    if len(taken) < len(chosen):
        log.info("Learning from %d of the %d poems of %s, the corrected ones first.", len(taken), len(chosen), store)
    labels = ", ".join(
        f"CASE WHEN poem_id IN (SELECT poem_id {with_others} AND layer = '{layer}') THEN {column} END AS {column}"
        for layer, column in LABELS.items()
    )
    lines = store.query(f"""
        SELECT poem_id, line_no, text, coalesce(forms, []) AS forms, {labels}
        FROM _lines JOIN layer_tokens USING (poem_id, line_no)
        LEFT JOIN layer_pos USING (poem_id, line_no) LEFT JOIN layer_lemma USING (poem_id, line_no)
        WHERE {among(taken)} ORDER BY poem_id, line_no
    """).to_pylist()
    for line in lines:
        for column in LABELS.values():
            line[column] = line[column] or [None] * len(line["forms"])
    line_at = {(line["poem_id"], line["line_no"]): line for line in lines}
    for correction in corrections:
        line = line_at.get((correction.poem_id, correction.line_no))
        if line and correction.span in (spans := token_spans(line["text"], line["forms"])):
            line[correction.field.column][spans.index(correction.span)] = correction.value
    return pa.Table.from_pylist(lines, EXAMPLES)
