"""Lists what an audit can draw from, for a sampler."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from versestore.audit.raw import raw_lines
from versestore.plugin import Frame
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.fields import WORD_IN_SQL, Field
from versestore.store.results import layers_of


def build_frame(store: Store, field: Field, poems: str, reads: Sequence[str]) -> Frame:
    """The field's items in the poems that meet a condition: each word, syllable, line, stanza or poem."""
    items = "1" if field.first_lines else f"regexp_matches(text, {WORD_IN_SQL})::INTEGER"
    if field.per_part:
        items = f"len(list_filter(forms, lambda form: regexp_matches(form, {WORD_IN_SQL})))"
    # A value that is missing counts against its tagger, unless the tagger was free to leave it out.
    given = "true"
    column = f'"{field.column}"'
    if field.declared.optional and not field.declared.allows_none:
        given = f"list_count({column}) > 0" if field.per_part else f"{column} IS NOT NULL"
    extras = [_extra(store, field, poems, name) for name in reads]
    lines = store.query(f"""
        SELECT poem_id, line_no, stanza_no, items {"".join(f", {column}" for column, _ in extras)}
        FROM (
            SELECT poem_id, line_no, stanza_no, {items} AS items FROM {raw_lines(field, poems)}
            WHERE {given} {field.first_lines}
        )
        {" ".join(f"LEFT JOIN {rows} USING (poem_id, line_no)" for _, rows in extras)}
        WHERE items > 0 ORDER BY poem_id, line_no
    """).combine_chunks()
    if not len(lines):
        raise VersestoreError(
            f"No chosen poem in {store} has {field.name} to audit. Check --where, or run `versestore annotate`."
        )
    return frame_of(field.name, store.query(f"FROM poems WHERE {poems} ORDER BY poem_id"), lines)


def frame_of(layer: str, poems: pa.Table, lines: pa.Table) -> Frame:
    """Number the items of lines that are in order, and note where each poem's are."""
    counts = lines["items"].to_numpy().astype(np.int64)
    firsts = np.cumsum(counts) - counts
    poem_ids, first_rows, rows = np.unique(lines["poem_id"].to_numpy(), return_index=True, return_counts=True)
    poems = poems.take(np.searchsorted(poems["poem_id"].to_numpy(), poem_ids))
    places = {"first_item": firsts[first_rows], "items": np.add.reduceat(counts, first_rows)}
    for name, values in (places | {"first_row": first_rows, "rows": rows}).items():
        poems = poems.append_column(name, pa.array(values))
    return Frame(layer, poems, lines.append_column("first_item", pa.array(firsts)), int(counts.sum()))


def _extra(store: Store, field: Field, poems: str, name: str) -> tuple[str, str]:
    """A column that a sampler reads, and the rows to join for it."""
    if name == "checked":
        seen = f"SELECT poem_id, text FROM audit_labels WHERE layer = '{field.name}' AND verdict NOT NULL"
        corrected = f"SELECT poem_id, text FROM corrections WHERE layer = '{field.name}' AND undone_at IS NULL"
        lines = f"_lines SEMI JOIN ({seen} UNION {corrected}) USING (poem_id, text)"
        return "checked IS NOT NULL AS checked", f"(SELECT poem_id, line_no, 1 AS checked FROM {lines})"
    column = field.layer.confidence if name == "confidence" else name
    for layer in layers_of(store).values():
        if column in layer.columns:
            # A corrected line has no confidence, which keeps it out of a queue.
            rows = f"layer_{layer.name}" if name == "confidence" else raw_lines(Field(name, layer, name), poems)
            return f'"{name}"', f'(SELECT poem_id, line_no, "{column}" AS "{name}" FROM {rows})'
    if name == "confidence":
        raise VersestoreError(f"The layer {field.name} comes with no confidence. Choose another design.")
    raise VersestoreError(f"A sampler asks for the column {name!r}. It may read `checked` and the layers' columns.")
