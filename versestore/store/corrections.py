"""Lays people's corrections over a run's rows."""

import logging
from dataclasses import dataclass

from versestore.plugin.layers import LAYERS, Layer
from versestore.store.anchors import present_lines, renumbered
from versestore.store.connection import Store
from versestore.store.fields import Field, Line, Span, by_poem, fields_of, line_numbers
from versestore.store.results import among

IN_FORCE = "(FROM _corrections ANTI JOIN _undoings USING (correction_id))"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Placed:
    """A correction in the terms of its poem's present text."""

    correction_id: int
    poem_id: int
    field: Field
    line_no: int | None
    """None for an orphan: the text of its line, or of a line that it rhymes with, has changed."""
    span: Span
    value: str


def corrected_poems(layer: Layer) -> str:
    """A query for the `poem_id` of each poem with a correction in force on this layer."""
    return f"SELECT poem_id FROM {IN_FORCE} WHERE field IN {sorted(layer.names)}"


def placed_corrections(store: Store, poems: str = "true", layer: Layer | None = None) -> list[Placed]:
    """The corrections in force for the poems that meet a SQL condition, oldest first."""
    fields = {name: field for name, field in fields_of(store).items() if not layer or field.layer.name == layer.name}
    rows = store.rows(f"""
        SELECT correction_id, poem_id, text_hash, field, line_no, span_start, span_end, value
        FROM {IN_FORCE} WHERE {poems} AND list_contains({list(fields)}, field) ORDER BY correction_id
    """)
    moves = present_lines(store, (row[1] for row in rows)) if rows else {}
    placed = []
    for correction_id, poem_id, text_hash, field, line_no, start, end, value in rows:
        moved = moves[poem_id, text_hash]
        present = renumbered(value, moved) if fields[field].notation == "group" else value
        line_no = None if present is None else moved.get(line_no)
        placed.append(Placed(correction_id, poem_id, fields[field], line_no, (start, end), present or ""))
    return placed


def warn_of_orphans(store: Store) -> None:
    """Say how many corrections no longer apply because their text has changed."""
    changed = """
        poem_id IN (SELECT poem_id FROM _corrections c JOIN _poems p USING (poem_id) WHERE c.text_hash != p.text_hash)
    """
    if orphans := sum(correction.line_no is None for correction in placed_corrections(store, changed)):
        log.warning(
            "Corrections orphaned by a change to their text: %d. They are kept, but do not apply. "
            "See `versestore corrections list --status orphaned`.",
            orphans,
        )


def apply_corrections(store: Store, layer: Layer, lines: list[Line]) -> None:
    """Change the layer's columns in place. `lines` are whole poems in order, with `text` and its basis."""
    poems = by_poem(lines)
    # Field by field, so that corrected beats outrank those that follow from a corrected metre.
    order = list(fields_of(store))
    placed = placed_corrections(store, among(poems), layer)
    for correction in sorted(placed, key=lambda correction: order.index(correction.field.name)):
        if correction.line_no is not None:
            poem = poems[correction.poem_id]
            _apply(correction, poem, poem[correction.line_no - 1])


def _apply(correction: Placed, poem: list[Line], line: Line) -> None:
    field, value = correction.field, correction.value
    if field.per_part:
        spans = field.spans(line)
        if correction.span in spans:
            line[field.column] = field.parts(line)
            line[field.column][spans.index(correction.span)] = field.value(value)
            _follow(field, line)
    elif field.notation == "tokens":
        line[field.column] = value.split()
    elif field.notation == "group":
        regroup(field, poem, line["line_no"], line_numbers(value))
    else:
        for member in field.sharing(poem, line["line_no"]):
            member[field.column] = field.value(value)
            _follow(field, member)


def _follow(field: Field, line: Line) -> None:
    layer = field.layer
    if layer.confidence and layer.confidence in layer.columns and field.column == layer.first:
        line[layer.confidence] = None
    if (installed := LAYERS.get(layer.name)) and installed.declaration == layer.declaration:
        installed.corrected(line, field.column)


def regroup(field: Field, poem: list[Line], line_no: int, partners: list[int]) -> None:
    """Put a line in a group with exactly these lines. One that is left alone is in none.

    The layer's other columns describe a group, so they stay only where it is a part of one that was there.
    """
    members, blank = [poem[number - 1] for number in (line_no, *partners)], dict.fromkeys(field.layer.columns)
    left = {line[field.column] for line in members}
    group = 1 + max(line[field.column] or 0 for line in poem)
    described = {name: members[0].get(name) for name in blank} if len(left) == 1 else blank
    for line in members:
        line.update(described | {field.column: group})
    for changed in {*left, group} - {None}:
        if len(rest := [line for line in poem if line[field.column] == changed]) == 1:
            rest[0].update(blank)
