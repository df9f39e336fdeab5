"""Writes planned changes to the store, in a few large transactions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa

from versestore.corpus.curation.editing import delete_poems
from versestore.corpus.intake.identity import REPLACED, SHELVED, StoredPoem
from versestore.corpus.intake.parts import read_part
from versestore.corpus.intake.planning import Change
from versestore.corpus.intake.poems import MARKS
from versestore.plugin.layers import LAYERS
from versestore.runtime.batches import LINE_SCHEMA
from versestore.store import Store
from versestore.store.anchors import keep_texts
from versestore.store.results import CORPUS_RUN, WRITE_LINES, among, forget_annotation
from versestore.store.runs import write_layers


class PoemWriter:
    """Writes whole poems in order, so that a run that was cut short is continued by the next."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.waiting: list[Change] = []
        self._lines = 0

    def add(self, changes: Iterable[Change]) -> None:
        for change in changes:
            if change.new != change.old:
                lines = change.new.line_count if change.new_lines else 1
                if self._lines + lines > WRITE_LINES:
                    self.flush()
                self.waiting.append(change)
                self._lines += lines

    def flush(self) -> None:
        if self.waiting:
            with self.store.transaction():
                _write(self.store, self.waiting)
        self.waiting, self._lines = [], 0


def merge_doubles(store: Store, doubles: Mapping[int, int]) -> None:
    """Give each poem the file and name of its double, which goes."""
    if doubles:
        with store.transaction():
            for poem_id, double in doubles.items():
                store.db.execute(f"""
                    DELETE FROM _poems WHERE poem_id = {poem_id};
                    INSERT INTO _poems SELECT * REPLACE ({poem_id} AS poem_id) FROM _poems WHERE poem_id = {double}
                """)
            delete_poems(store, doubles.values())


def mark_replaced(store: Store, poem_ids: Collection[int]) -> None:
    """Free the source ids of poems whose place another has taken."""
    if poem_ids:
        with store.transaction():
            store.db.execute(f"UPDATE _poems SET source_id = source_id || '{REPLACED}' WHERE {among(poem_ids)}")
            store.touch()


def shelve(store: Store, poem_ids: Collection[int]) -> None:
    """Take poems out of use. Their texts and people's work on them are kept, in case they return."""
    if poem_ids:
        these = among(poem_ids)
        keep_texts(store, poem_ids)
        forget_annotation(store, poem_ids)
        _turn_audits(store, these)
        store.db.execute(f"""
            INSERT INTO _shelf BY NAME SELECT * REPLACE ('{SHELVED}' AS source_hash) FROM _poems WHERE {these};
            DELETE FROM _poems WHERE {these};
            DELETE FROM _lines WHERE {these};
            DELETE FROM _places WHERE {these}
        """)


def _turn_audits(store: Store, poems: str) -> None:
    """A shelved poem's items and labels have their audit's number negated, which puts them in no audit."""
    for table in ("_audit_items", "_audit_labels"):
        store.db.execute(f"UPDATE {table} SET audit_id = -audit_id WHERE {poems}")


def _write(store: Store, changes: Sequence[Change]) -> None:
    changes = sorted(changes, key=lambda change: change.new.poem_id)
    rewritten = [change for change in changes if change.new_lines]
    if replaced := [change.new.poem_id for change in rewritten if change.old]:
        forget_annotation(store, replaced)
        store.db.execute(f"DELETE FROM _lines WHERE {among(replaced)}")
    store.db.execute(f"DELETE FROM _poems WHERE {among(change.new.poem_id for change in changes if change.old)}")
    if returned := [change.new.poem_id for change in changes if change.old and change.old.is_shelved]:
        store.db.execute(f"DELETE FROM _shelf WHERE {among(returned)}")
        _turn_audits(store, among(returned))
    columns = dict(zip(StoredPoem._fields, zip(*(change.new for change in changes), strict=True), strict=True))
    poems = pa.table({**columns, "meta": pa.array(columns["meta"], pa.map_(pa.string(), pa.string()))})
    store.append("_poems", poems)
    if rewritten:
        _write_lines(store, rewritten)
    if any(change.action != "unchanged" for change in changes):  # a file that only moved outdates nothing
        store.touch()


def _write_lines(store: Store, changes: Sequence[Change]) -> None:
    counts = np.array([change.new.line_count for change in changes])
    rows = _rows(changes)
    poem_ids = np.repeat([change.new.poem_id for change in changes], counts)
    line_nos = np.arange(1, len(rows) + 1) - np.repeat(np.cumsum(counts) - counts, counts)
    for name, values in (("poem_id", poem_ids), ("line_no", line_nos)):
        rows = rows.append_column(name, pa.array(values, pa.int32()))
    marks = [name for name in MARKS.names if name in rows.column_names]
    store.append("_lines", rows.select(LINE_SCHEMA.names + marks))
    layers = []
    for name, layer in LAYERS.items():
        held = np.array([name in change.entry.layers for change in changes])
        if held.any():
            columns = rows.select(["poem_id", "line_no", *(c for c in layer.columns if c in rows.column_names)])
            layers.append((name, CORPUS_RUN, columns if held.all() else columns.filter(np.repeat(held, counts))))
    write_layers(store, layers)


def _rows(changes: Sequence[Change]) -> pa.Table:
    """The poems' rows from their part files, with neighbours in one slice."""
    slices: list[pa.Table] = []
    for path, group in groupby((change.entry for change in changes), lambda entry: entry.part):
        spans: list[list[int]] = []
        for entry in group:
            if spans and sum(spans[-1]) == entry.start:
                spans[-1][1] += entry.line_count
            else:
                spans.append([entry.start, entry.line_count])
        part = read_part(path)
        slices += (part.slice(start, length) for start, length in spans)
    # From many chunks, DuckDB makes row groups of odd sizes, which it must then repack.
    return pa.concat_tables(slices, promote_options="default").combine_chunks()
