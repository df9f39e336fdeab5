"""Imports a filled sheet: its verdicts as labels, and what the reviewers agree on as corrections."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa

from versestore.annotation.corrections.log import NOW, Correction, record
from versestore.annotation.pipeline.annotate import renew
from versestore.audit.records import Audit, read_audits
from versestore.audit.verdicts import Verdict, read_verdicts
from versestore.files import PathLike
from versestore.session import changing
from versestore.store import Store, StoreLike
from versestore.store.corrections import warn_of_orphans
from versestore.store.fields import line_numbers

log = logging.getLogger(__name__)


def audit_import(store: StoreLike, sheet: PathLike, *, reviewer: str | None = None) -> pa.Table:
    """Record a filled sheet's verdicts, apply its corrections, and return the counts for each audit in it.

    A sheet with a bad row changes nothing, and neither does one that was imported before. `reviewer` overrides the
    sheet's column of that name. A reviewer's new verdict on an item replaces their earlier one.
    """
    with changing(store) as opened:
        verdicts, audits = read_verdicts(Path(sheet).expanduser(), read_audits(opened), reviewer)
        new = [verdict for verdict in verdicts if verdict.item.labels.get(verdict.reviewer) != verdict.label]
        replaced = [verdict for verdict in new if verdict.reviewer in verdict.item.labels]
        with opened.transaction():
            added = _record(opened, new) if new else []
        # Also when nothing is new: an earlier import may have been killed before this step.
        renew(opened, (verdict.item.poem_id for verdict in verdicts))
        if added:
            warn_of_orphans(opened)
    if replaced:
        log.warning(
            "Earlier verdicts by %s that this sheet replaced: %d. If it is another person's, import the earlier "
            "sheet again, and this one with --reviewer NAME.",
            replaced[0].reviewer,
            len(replaced),
        )
    for audit in audits:
        _warn_of_conflicts(audit)
    return pa.Table.from_pylist([_counts(audit, verdicts, added) for audit in audits])


def _record(store: Store, new: Sequence[Verdict]) -> list[Correction]:
    changed = {(verdict.audit.audit_id, verdict.item.item_no): verdict for verdict in new}
    before = {key: verdict.item.agreed() for key, verdict in changed.items()}
    rows = []
    for verdict in new:
        verdict.item.labels[verdict.reviewer] = verdict.label
        place = {"audit_id": verdict.audit.audit_id, "item_no": verdict.item.item_no, "poem_id": verdict.item.poem_id}
        rows.append({**place, "reviewer": verdict.reviewer, **asdict(verdict.label)})
    with store.registered(new_labels=pa.Table.from_pylist(rows)):
        store.db.execute(f"""
            INSERT INTO _audit_labels BY NAME
            SELECT *, (SELECT coalesce(max(import_no), 0) + 1 FROM _audit_labels) AS import_no, {NOW} AS imported_at
            FROM new_labels
        """)
    # Only a change of the agreed value touches the corrections, so one that was undone stays undone.
    changed = {key: verdict for key, verdict in changed.items() if verdict.item.agreed() != before[key]}
    standing = store.rows(
        "SELECT correction_id, audit_id, item_no FROM _corrections ANTI JOIN _undoings USING (correction_id)"
    )
    added = []
    for key, verdict in changed.items():
        item, agreed = verdict.item, verdict.item.agreed()
        if agreed is not None and agreed != item.value:
            names = ", ".join(name for name, label in item.labels.items() if label.correction == agreed)
            where = item.poem_id, item.text_hash, item.line_no, *item.span
            added.append(
                Correction(*where, verdict.audit.field.name, item.value, agreed, names, verdict.label.note, *key)
            )
    record(store, added, [row[0] for row in standing if row[1:] in changed])
    return added


def _warn_of_conflicts(audit: Audit) -> None:
    if disputed := sum(
        len({item.answer(label) for label in item.labels.values()} - {None}) > 1 for item in audit.reviewed
    ):
        log.warning(
            "Items of audit %d on which the reviewers differ: %d. Each gets the value with the most votes, and a tie "
            "corrects nothing. See `versestore audit agreement --items`.",
            audit.audit_id,
            disputed,
        )
    if audit.field.name != "rhyme":
        return
    groups = {
        (item.source_id, item.text_hash, item.line_no): {item.line_no, *line_numbers(agreed)}
        for item in audit.reviewed
        if (agreed := item.agreed()) is not None
    }
    clashes = {
        (source_id, *sorted((line_no, other)))
        for (source_id, text_hash, line_no), group in groups.items()
        for other in group
        if groups.get((source_id, text_hash, other), group) != group
    }
    for clash in sorted(clashes):
        log.warning("In %s, the rows of lines %d and %d contradict each other on what rhymes. Check both.", *clash)


def _counts(audit: Audit, verdicts: Sequence[Verdict], added: Sequence[Correction]) -> dict[str, object]:
    labels = [verdict.label for verdict in verdicts if verdict.audit is audit]
    return {
        "audit": audit.audit_id,
        "layer": audit.field.name,
        "ok": sum(label.ok for label in labels),
        "wrong": sum(not label.ok for label in labels),
        "unreviewed": len(audit.items) - len(audit.reviewed),
        "new_corrections": sum(correction.audit_id == audit.audit_id for correction in added),
    }
