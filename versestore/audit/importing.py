"""Imports a filled sheet: its verdicts as labels, and what the reviewers agree on as corrections."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from versestore.annotation.corrections.editing import listed_corrections
from versestore.annotation.pipeline.annotate import renew
from versestore.audit.labelling import record_labels
from versestore.audit.records import Audit, read_audits
from versestore.audit.reviews import changes, renamed, verdicts_in_force
from versestore.audit.upholding import uphold
from versestore.audit.verdicts import read_reviews
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.session import changing
from versestore.store import Store, StoreLike
from versestore.store.fields import line_numbers
from versestore.store.results import among

log = logging.getLogger(__name__)


def audit_import(store: StoreLike, sheet: PathLike, *, reviewer: str | None = None) -> pa.Table:
    """Record a filled sheet's verdicts, apply its corrections, and return the counts for each audit in it.

    A sheet with a bad row changes nothing, and neither does one that was imported before. `reviewer` overrides the
    sheet's column of that name. A download from the review page replaces older ones of that review, never newer ones.
    A sheet that could take back another person's verdicts is refused.
    """
    with changing(store) as opened:
        audits, names = read_audits(opened), set()
        reviews = read_reviews(Path(sheet).expanduser(), audits, one_person=bool(reviewer))
        ids = {verdict.audit.audit_id for review in reviews for verdict in review.verdicts}
        audits = [audit for audit in audits if audit.audit_id in ids]
        last = opened.value("SELECT coalesce(max(correction_id), 0) FROM _corrections")
        with opened.transaction():
            for review in reviews:
                name, verdicts = changes(opened, review, audits, reviewer and " ".join(reviewer.split()))
                record_labels(opened, verdicts)
                names.add(name)
        poem_ids = _renew(opened, audits)
        added = listed_corrections(opened, among(poem_ids), f"correction_id > {last}").to_pylist()
    for row in added:
        if row["status"] == "orphaned":
            log.warning(
                "The correction of %s in line %d of %s is kept, but cannot apply: its text or its token has changed.",
                f"the {row['layer']} of {row['word']!r}" if row["word"] else row["layer"],
                row["line_no"],
                row["source_id"],
            )
    labels = [verdict.label for review in reviews for verdict in review.verdicts if verdict.label]
    if remarks := sum(label.ok is None for label in labels):
        log.info("Notes on items with no verdict: %d. The view audit_labels has them.", remarks)
    if remarks == len(labels):
        log.warning("%s holds no verdict. If you expected some, download the review again under its name.", sheet)
    for audit in audits:
        _warn_of_conflicts(audit)
    applied = [row["audit"] for row in added if row["status"] != "orphaned"]
    return pa.Table.from_pylist([_counts(audit, names, applied.count(audit.audit_id)) for audit in audits])


def audit_rename(store: StoreLike, old: str, new: str, *, audits: Sequence[int] = ()) -> pa.Table:
    """Give a reviewer another name, in these audits or all, and return the audits.

    If the new name is in use, the two become one reviewer, and of two verdicts on an item the later stays.
    """
    new = " ".join(new.split())
    with changing(store) as opened:
        chosen = read_audits(opened, audits)
        names = sorted({verdict.reviewer for verdict in verdicts_in_force(chosen)})
        if old not in names:
            raise VersestoreError(f"There is no reviewer {old!r}. The reviewers are: {', '.join(names) or 'none'}.")
        if new in ("", old):
            raise VersestoreError(f"Give {old} a name that is not empty and not the same.")
        theirs = [verdict for verdict in verdicts_in_force(chosen) if verdict.reviewer == old]
        with opened.transaction():
            record_labels(opened, list(renamed(theirs, new)))
            reviews = list({verdict.label.review for verdict in theirs if verdict.label})
            opened.db.execute("UPDATE _reviews SET reviewer = ? WHERE list_contains(?, review)", [new, reviews])
        _renew(opened, chosen)
        ids = sorted({verdict.audit.audit_id for verdict in theirs})
        return opened.query(f"SELECT audit, layer, reviewed, reviewers FROM audits WHERE audit IN {ids} ORDER BY audit")


def _renew(store: Store, audits: Sequence[Audit]) -> list[int]:
    """Also when nothing is new, since an earlier import may have been killed before this step."""
    these = f"audit_id IN {[audit.audit_id for audit in audits]}"
    poem_ids = [poem_id for (poem_id,) in store.rows(f"SELECT DISTINCT poem_id FROM _audit_labels WHERE {these}")]
    renew(store, poem_ids)
    uphold(store)
    return poem_ids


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
    if audit.field.notation != "group":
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
        log.warning(
            "In %s, the rows of lines %d and %d contradict each other on what goes together. Check both.", *clash
        )


def _counts(audit: Audit, names: set[str], corrections: int) -> dict[str, object]:
    """How these reviewers' verdicts stand after the import."""
    theirs = [one for one in verdicts_in_force([audit]) if one.reviewer in names and one.reviewer in one.item.labels]
    ok = sum(bool(verdict.label and verdict.label.ok) for verdict in theirs)
    return {
        "audit": audit.audit_id,
        "layer": audit.field.name,
        "ok": ok,
        "wrong": len(theirs) - ok,
        "unreviewed": len(audit.items) - len({verdict.key for verdict in theirs}),
        "new_corrections": corrections,
    }
