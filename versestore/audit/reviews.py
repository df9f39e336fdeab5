"""Works out what an imported review changes: whose it is, whether it is the newest, and what it takes back."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from versestore.audit.records import Audit, Verdict
from versestore.store import Store

ANONYMOUS = "anonymous"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Review:
    """One person's rows of a sheet."""

    id: str
    """Given by the review page. For another sheet it stands for the file."""
    saved_at: str | None
    """When it last changed on the page."""
    signed: str
    """The name in the sheet, if any."""
    verdicts: list[Verdict]
    """A verdict for each row, with no label for a blank one."""


class _Known(NamedTuple):
    saved_at: str
    signed: str
    reviewer: str


def changes(store: Store, review: Review, audits: Sequence[Audit], reviewer: str | None) -> tuple[str, list[Verdict]]:
    """The name under which a review stands, and the labels to set and withdraw. Notes it as imported."""
    if not review.saved_at:
        review, reviewer = replace(review, signed=reviewer or review.signed or ANONYMOUS), None
    known = {row[0]: _Known(*row[1:]) for row in store.rows("SELECT review, saved_at, signed, reviewer FROM _reviews")}
    review = _told_apart(review, known, reviewer or review.signed)
    last = known.get(review.id)
    if last and review.saved_at and review.saved_at < last.saved_at:
        log.warning("A newer download of %s's review was imported before, so this one changes nothing.", last.reviewer)
        return last.reviewer, []
    name = reviewer or (last.reviewer if last and review.signed in ("", last.signed) else review.signed)
    name = name or _unused_name(audits)
    saved_at = review.saved_at or f"{datetime.now(UTC).isoformat(timespec='milliseconds')[:23]}Z"
    store.db.execute("DELETE FROM _reviews WHERE review = ?", [review.id])
    store.db.execute("INSERT INTO _reviews VALUES (?, ?, ?, ?)", [review.id, saved_at, review.signed, name])

    own = [verdict for verdict in standing(audits) if verdict.label and verdict.label.review == review.id]
    filled = {verdict.key for verdict in review.verdicts if verdict.label}
    if not review.saved_at and filled and filled.isdisjoint(verdict.key for verdict in own):
        own = []  # a fresh sheet under the old one's name goes on with the work, and takes nothing back
    found = list(renamed([verdict for verdict in own if verdict.reviewer != name], name))
    if found:
        log.info("The earlier verdicts of this review now stand under the name %s.", name)
    blank = {verdict.key for verdict in review.verdicts} - filled
    cleared = [replace(verdict, reviewer=name, label=None) for verdict in own if verdict.key in blank]
    if cleared:
        log.info("Verdicts by %s that are blank now, and are withdrawn: %d.", name, len(cleared))
    newer = {key for key, other in known.items() if review.saved_at and other.saved_at > saved_at}
    return name, [*found, *cleared, *_given(review, name, newer)]


def _told_apart(review: Review, known: dict[str, _Known], name: str) -> Review:
    """A new name on the page makes a review newer. Any other new name marks another person's copy of the file."""
    copy, last = replace(review, id=f"{review.id} {name}"), known.get(review.id)
    if copy.id in known:
        return copy
    if not last or last.reviewer.startswith(ANONYMOUS) or review.saved_at not in (None, last.saved_at):
        return review
    return review if name in ("", last.signed, last.reviewer) else copy


def _given(review: Review, name: str, newer: set[str]) -> Iterator[Verdict]:
    """The review's labels, except where a newer review under the same name has one."""
    kept = replaced = 0
    for verdict in review.verdicts:
        if verdict.label:
            old = verdict.item.labels.get(name)
            differs = bool(old and old != verdict.label and old.review != review.id)
            if old and old.review in newer:
                kept += differs
                continue
            replaced += differs
            yield replace(verdict, reviewer=name, label=replace(verdict.label, review=review.id))
    if kept:
        log.warning("Verdicts that stay as they are, because %s gave them later than these: %d.", name, kept)
    if replaced:
        log.warning(
            "Verdicts by %s from another sheet that this one replaced: %d. If it is another person's, import it "
            "with --reviewer NAME, and then the earlier sheet again.",
            name,
            replaced,
        )


def standing(audits: Sequence[Audit]) -> Iterator[Verdict]:
    """Every label that counts."""
    for audit in audits:
        for item in audit.reviewed:
            yield from (Verdict(audit, item, reviewer, label) for reviewer, label in item.labels.items())


def renamed(verdicts: Sequence[Verdict], name: str) -> Iterator[Verdict]:
    """What moves these labels to another name. Where that name has a later label, that one stays."""
    for verdict in verdicts:
        yield replace(verdict, label=None)
        order = list(verdict.item.labels)
        if name not in order[order.index(verdict.reviewer) :]:
            yield replace(verdict, reviewer=name)


def _unused_name(audits: Sequence[Audit]) -> str:
    """Two reviews from pages are two people's, unless someone says otherwise."""
    used = {verdict.reviewer for verdict in standing(audits)}
    return next(name for n in count(1) if (name := f"{ANONYMOUS} {n}" if n > 1 else ANONYMOUS) not in used)
