"""Reads a store's annotation as labelled lines."""

import logging

import pyarrow as pa

from versestore.annotation.retraining.examples import EXAMPLES, LABELS
from versestore.plugin.layers import LAYERS
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.corrections import placed_corrections
from versestore.store.fields import token_spans
from versestore.store.results import among, poems_where

MOST_LINES = 100_000

log = logging.getLogger(__name__)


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
