"""Keeps the views true to the latest thing that a person said of each value, also where they only accepted it."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from versestore.annotation.corrections.log import Correction, record
from versestore.annotation.pipeline.annotate import renew
from versestore.audit.records import Audit, read_audits
from versestore.store import Store
from versestore.store.anchors import present_lines, renumbered
from versestore.store.corrections import placed_corrections
from versestore.store.fields import Field, Span, Values, by_poem, fields_of, line_numbers
from versestore.store.results import among, read_lines

log = logging.getLogger(__name__)


def uphold(store: Store) -> None:
    """Make a correction of each verdict that an older correction, or newer tagging, contradicts."""
    if not store.value("SELECT count(*) FROM _audit_labels"):
        return
    audits = read_audits(store)
    for field in fields_of(store).values():
        of_field = [audit for audit in audits if audit.field == field and audit.reviewed]
        if of_field and (added := list(_contradicted(store, field, of_field))):
            record(store, added)
            renew(store, [correction.poem_id for correction in added])
            log.info(
                "Values of %s that differed from a reviewer's verdict, and are corrected to it: %d.",
                field.name,
                len(added),
            )


def _contradicted(store: Store, field: Field, audits: Sequence[Audit]) -> Iterator[Correction]:
    # A poem whose layer is missing or stale has its turn after `annotate`.
    current = store.rows(f"""
        SELECT poem_id FROM sources WHERE layer = '{field.layer.name}' AND NOT stale
        AND {among(item.poem_id for audit in audits for item in audit.reviewed)}
    """)
    poems = by_poem(read_lines(store, (row[0] for row in current), [*field.basis, field.layer.name]).to_pylist())
    shown, moves = {poem_id: Values(field, lines) for poem_id, lines in poems.items()}, present_lines(store, poems)

    def places(poem_id: int, line_no: int, span: Span, value: str | None) -> list[object]:
        """All that a statement about this value settles."""
        if field.notation == "group":
            return [(poem_id, number) for number in (line_no, *line_numbers(value or ""))]
        return [(poem_id, field.sharing(poems[poem_id], line_no)[0]["line_no"], field.per_part and span)]

    spoken: dict[object, datetime] = defaultdict(lambda: datetime.min)
    made = dict(store.rows("SELECT correction_id, made_at FROM _corrections"))
    for old in placed_corrections(store, among(poems), field.layer):
        if old.field == field and old.line_no:
            for place in places(old.poem_id, old.line_no, old.span, old.value):
                spoken[place] = max(spoken[place], made[old.correction_id])
    undoings = "_undoings JOIN _corrections USING (correction_id)"
    undone = dict(store.rows(f"SELECT (audit_id, item_no), max(undone_at) FROM {undoings} GROUP BY ALL"))
    items = [(audit, item) for audit in audits for item in audit.reviewed if item.poem_id in poems]
    for audit, item in sorted(items, key=lambda pair: pair[1].affirmed_at, reverse=True):
        moved, agreed = moves[item.poem_id, item.text_hash], item.agreed()
        if not (line_no := moved.get(item.line_no)):
            continue
        if agreed and field.notation == "group":
            agreed = renumbered(agreed, moved)
        concerned = places(item.poem_id, line_no, item.span, agreed)
        overruled = any(spoken[place] >= item.affirmed_at for place in concerned)
        overruled |= undone.get((audit.audit_id, item.item_no), datetime.min) > item.agreed_at
        for place in concerned:
            spoken[place] = max(spoken[place], item.affirmed_at)
        value = shown[item.poem_id].of_line(line_no).get(item.span)
        is_value = agreed or (agreed == "" and field.declared.allows_none)
        if is_value and not overruled and value not in (None, agreed):
            yield audit.correction(item, value or "")
