"""Appends reviewers' labels, and keeps the corrections in step with what they agree on."""

import logging
from collections.abc import Sequence
from dataclasses import asdict

import pyarrow as pa

from versestore.annotation.corrections.log import NOW, record
from versestore.audit.records import Label, Verdict
from versestore.store import Store
from versestore.store.corrections import IN_FORCE

log = logging.getLogger(__name__)


def record_labels(store: Store, verdicts: Sequence[Verdict]) -> None:
    """Set or withdraw each reviewer's label, in the store and on its item. The last of several wins."""
    last = {(verdict.key, verdict.reviewer): verdict for verdict in verdicts}.values()
    new = [verdict for verdict in last if _cells(verdict.item.said.get(verdict.reviewer)) != _cells(verdict.label)]
    if not new:
        return
    touched = {verdict.key: verdict for verdict in new}
    before = {key: verdict.item.agreed() for key, verdict in touched.items()}
    rows = []
    for verdict in new:
        verdict.item.set_label(verdict.reviewer, verdict.label)
        place = {"audit_id": verdict.audit.audit_id, "item_no": verdict.item.item_no, "poem_id": verdict.item.poem_id}
        rows.append({**place, "reviewer": verdict.reviewer, **_cells(verdict.label)})
    next_import = "(SELECT coalesce(max(import_no), 0) + 1 FROM _audit_labels)"
    store.append("_audit_labels", pa.Table.from_pylist(rows), import_no=next_import, imported_at=NOW)
    # Only a change of the agreed value touches the corrections, so one that was undone stays undone.
    changed = {key: verdict for key, verdict in touched.items() if verdict.item.agreed() != before[key]}
    added = [
        verdict.audit.correction(verdict.item, verdict.item.value)
        for verdict in changed.values()
        if verdict.item.agreed() not in (None, verdict.item.value)
    ]
    undone = []
    for correction_id, audit_id, item_no, names in store.rows(
        f"SELECT correction_id, audit_id, item_no, reviewer FROM {IN_FORCE}"
    ):
        if (audit_id, item_no) in changed:
            undone.append(correction_id)
        elif (kept := touched.get((audit_id, item_no))) and (now := ", ".join(kept.item.supporters())) != names:
            store.db.execute("UPDATE _corrections SET reviewer = ? WHERE correction_id = ?", [now, correction_id])
    record(store, added, undone)
    if undone:
        log.info("Corrections that the verdicts no longer support, and that are withdrawn: %d.", len(undone))


def _cells(label: Label | None) -> dict[str, object]:
    return asdict(label) if label else dict.fromkeys(asdict(Label(True)))
