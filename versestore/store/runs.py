"""Puts a run's results into use, with corrections on top, and marks what that outdates."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin.layers import TOKENS, Layer
from versestore.store.connection import Store
from versestore.store.corrections import apply_corrections, corrected_poems
from versestore.store.fields import Field
from versestore.store.results import (
    CORPUS_RUN,
    EDITED_RUN,
    among,
    delete_results,
    insert_rows,
    layers_of,
    read_lines,
    read_run,
)


def write_layers(store: Store, layers: Sequence[tuple[str, int, pa.Table]]) -> None:
    """Store each layer's name, run and rows as `write_layer` does. Each must follow those that it was made from.

    Where corrections change a tagger's layer, that poem's later ones are dropped, as they came from the raw output.
    """
    if not layers:
        return
    these = among(poem_id for *_, rows in layers for poem_id in pc.unique(rows["poem_id"]).to_pylist())
    known = f"FROM (SELECT poem_id FROM _results UNION ALL SELECT poem_id FROM _corrections) WHERE {these} LIMIT 1"
    with store.transaction():
        if store.rows(known):
            edited: list[int] = []
            for layer, run_id, rows in layers:
                outdated = edited and run_id != CORPUS_RUN
                kept = rows.filter(~pc.field("poem_id").isin(edited)) if outdated else rows
                edited += write_layer(store, layer, run_id, kept)
        else:  # nothing is there to replace, correct or outdate
            declared = layers_of(store)
            for layer, run_id, rows in layers:
                insert_rows(store, declared[layer], run_id, rows, in_use=True)
            store.touch(these)


def write_layer(store: Store, layer: str, run_id: int, rows: pa.Table) -> list[int]:
    """Store a run's rows for whole poems and put them into use. Write `tokens` before the layers that count them.

    `rows` has `poem_id`, `line_no` and the layer's columns, with a row for every line. Returns as `settle` does.
    """
    poem_ids = pc.unique(rows["poem_id"]).to_pylist()
    with store.transaction():
        declared = layers_of(store)[layer]
        delete_results(store, declared, f"run_id = {run_id} AND {among(poem_ids)}")
        insert_rows(store, declared, run_id, rows)
        return choose_run(store, layer, run_id, poem_ids)


def choose_run(store: Store, layer: str, run_id: int, poem_ids: Sequence[int]) -> list[int]:
    """Use a run that holds this layer for these poems."""
    with store.transaction():
        store.db.execute(
            f"UPDATE _results SET chosen = run_id = {run_id} WHERE layer = '{layer}' AND {among(poem_ids)}"
        )
        return settle(store, layer, poem_ids, run_id)


def settle(store: Store, layer: str, poem_ids: Sequence[int], by_run: int = EDITED_RUN) -> list[int]:
    """Make the views show the chosen run with its corrections. Call it when either has changed for these poems.

    A run does not outdate those of its own layers that it adapts to, or two such would outdate each other for ever.
    Returns the poems for which the views now differ from the run.
    """
    these, declared = among(poem_ids), layers_of(store)[layer]
    with store.transaction():
        before = _counted_tokens(store, these) if layer == TOKENS else {}
        delete_results(store, declared, f"run_id = {EDITED_RUN} AND {these}")
        edited = _write_edited_copies(store, declared, these)
        store.db.execute(f"""
            UPDATE _results SET active = CASE WHEN {among(edited)} THEN run_id = {EDITED_RUN} ELSE chosen END
            WHERE layer = '{layer}' AND {these};
            UPDATE _results SET stale = true
            WHERE layer != '{layer}' AND {these}
              AND run_id IN (SELECT run_id FROM _runs WHERE list_contains(reads, '{layer}'))
              AND NOT (run_id = {by_run} AND layer IN (SELECT unnest(reads) FROM _runs WHERE run_id = {by_run}))
        """)
        if before:
            after = _counted_tokens(store, these)
            _release_token_bound(store, among(poem for poem in before if before[poem] != after[poem]), edited)
        store.touch(these)
    return edited


def _write_edited_copies(store: Store, layer: Layer, these: str) -> list[int]:
    found = store.rows(f"""
        SELECT poem_id FROM _results WHERE layer = '{layer.name}' AND {these} AND chosen
        AND (poem_id IN ({_gaps_filled(layer.name, these)}) OR poem_id IN ({corrected_poems(layer)})) ORDER BY poem_id
    """)
    poem_ids = [poem_id for (poem_id,) in found]
    if poem_ids:
        lines = read_uncorrected(store, poem_ids, layer.name)
        apply_corrections(store, layer, lines)
        schema = pa.schema([("poem_id", pa.int32()), ("line_no", pa.int32()), *layer.schema])
        insert_rows(store, layer, EDITED_RUN, pa.Table.from_pylist(lines, schema))
    return poem_ids


def read_uncorrected(store: Store, poem_ids: Sequence[int], layer: str) -> list[dict[str, Any]]:
    """The lines of poems that have this layer, with `text`, its basis, and the layer without corrections."""
    declared = layers_of(store)[layer]
    basis = Field(layer, declared, declared.first).basis
    lines: list[dict[str, Any]] = read_lines(store, poem_ids, basis).to_pylist()
    for line, raw in zip(lines, read_run(store, poem_ids, layer).to_pylist(), strict=True):
        line.update(raw)
    filled = [poem_id for (poem_id,) in store.rows(_gaps_filled(layer, among(poem_ids)))]
    if filled:
        _restore_corpus_lines(store, declared, lines, filled)
    return lines


def _gaps_filled(layer: str, these: str) -> str:
    """A query for the poems whose corpus annotation has gaps, unless the user prefers a tagger's throughout."""
    return f"""
        SELECT poem_id FROM _results WHERE layer = '{layer}' AND {these} AND gaps AND NOT chosen
        EXCEPT SELECT poem_id FROM _poems p JOIN _choices c USING (lang)
        WHERE layer = '{layer}' AND layer != '{TOKENS}' AND {these} AND coalesce(c.corpus, p.corpus) = p.corpus
        GROUP BY poem_id HAVING arg_min(over_corpus, c.corpus IS NULL)
    """


def _restore_corpus_lines(store: Store, layer: Layer, lines: list[dict[str, Any]], poem_ids: list[int]) -> None:
    """A tagger only fills a corpus's gaps: the lines that the corpus did annotate keep its values."""

    def by_line(name: str, column: str) -> dict[tuple[object, object], dict[str, object]]:
        rows = read_run(store, poem_ids, name, CORPUS_RUN).to_pylist()
        return {(row["poem_id"], row["line_no"]): row for row in rows if row[column] is not None}

    given, given_tokens = by_line(layer.name, layer.first), by_line(TOKENS, "forms")
    for line in lines:
        key = line["poem_id"], line["line_no"]
        if key in given and (not layer.counts_tokens or given_tokens.get(key, {}).get("forms") == line["forms"]):
            line.update(given[key])


def _counted_tokens(store: Store, these: str) -> dict[int, int | None]:
    """A checksum of the tokens of each of these poems that has a layer which counts them."""
    names = [layer.name for layer in layers_of(store).values() if layer.counts_tokens]
    if not (found := store.rows(f"SELECT DISTINCT poem_id, NULL FROM _results WHERE layer IN {names} AND {these}")):
        return {}
    sums = f"SELECT poem_id, sum(hash(line_no, forms)) FROM layer_{TOKENS} WHERE {among(dict(found))} GROUP BY poem_id"
    return dict(found) | dict(store.rows(sums))


def _release_token_bound(store: Store, these: str, retokenised: list[int]) -> None:
    bound = [layer for layer in layers_of(store).values() if layer.counts_tokens]
    names = [layer.name for layer in bound]
    for layer in bound:
        delete_results(store, layer, f"run_id != {CORPUS_RUN} AND {these}")
    store.db.execute(f"""
        UPDATE _results SET chosen = false, active = false, gaps = gaps OR ({among(retokenised)})
        WHERE layer IN {names} AND {these}
    """)
