"""Works out what an imported review changes: whose it is, whether it is the newest, and what it takes back."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from versestore.audit.records import Audit, Label, Verdict
from versestore.runtime.errors import VersestoreError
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
    author = review.signed
    if not review.saved_at:
        review, reviewer = replace(review, signed=reviewer or review.signed or ANONYMOUS), None
    known = {row[0]: _Known(*row[1:]) for row in store.rows("SELECT review, saved_at, signed, reviewer FROM _reviews")}
    review = _told_apart(review, known, reviewer)
    last = known.get(review.id)
    if last and review.saved_at and review.saved_at < last.saved_at:
        log.warning("A newer download of %s's review was imported before, so this one changes nothing.", last.reviewer)
        return last.reviewer, []
    name = reviewer or (last.reviewer if last and review.signed in ("", last.signed) else review.signed)
    name = name or _unused_name(audits)
    saved_at = review.saved_at or f"{datetime.now(UTC).isoformat(timespec='milliseconds')[:23]}Z"
    store.db.execute("DELETE FROM _reviews WHERE review = ?", [review.id])
    store.db.execute("INSERT INTO _reviews VALUES (?, ?, ?, ?)", [review.id, saved_at, review.signed, name])

    earlier = [verdict for verdict in verdicts_in_force(audits) if verdict.label and verdict.label.review == review.id]
    rows = {verdict.key: verdict.label for verdict in review.verdicts}
    filled = {key for key, label in rows.items() if label}
    if not review.saved_at and filled and filled.isdisjoint(verdict.key for verdict in earlier):
        earlier = []  # a fresh sheet under the old one's name goes on with the work, and takes nothing back
    # Only a name says that the same person is speaking: a page or a file may have changed hands.
    if last and (name != last.reviewer or not (reviewer or review.signed)):
        _refuse_to_overwrite(
            last.reviewer, [one for one in earlier if _reverses(rows.get(one.key, one.label), one.label)]
        )
    if found := list(renamed([verdict for verdict in earlier if verdict.reviewer != name], name)):
        log.info("The earlier verdicts of this review now stand under the name %s.", name)
    cleared = [replace(verdict, reviewer=name, label=None) for verdict in earlier if not rows.get(verdict.key, True)]
    if cleared:
        log.info("Verdicts by %s that are blank now, and are withdrawn: %d.", name, len(cleared))
    newer = {key for key, other in known.items() if review.saved_at and other.saved_at > saved_at}
    is_theirs = name != ANONYMOUS and (not author or _same_person(author, name) or bool(last and last.reviewer == name))
    return name, [*found, *cleared, *_given(review, name, newer, is_theirs)]


def _same_person(name: str, other: str) -> bool:
    """Whether one name only adds words to the other, as a surname does. The page judges alike, in review.js."""
    shorter, longer = sorted((set(name.lower().split()), set(other.lower().split())), key=len)
    return bool(shorter) and shorter <= longer and not any(map(str.isdigit, "".join(longer - shorter)))


def _told_apart(review: Review, known: dict[str, _Known], reviewer: str | None) -> Review:
    """A new name is a new review, unless it is the first that the review has, or the old one filled out on the page."""
    name = reviewer or review.signed
    copy, last = replace(review, id=f"{review.id} {name}"), known.get(review.id)
    if copy.id in known:
        return copy
    if not last or name in ("", last.signed, last.reviewer):
        return review
    if review.saved_at and review.saved_at < last.saved_at and not (review.signed or last.signed):
        return copy
    filled_out = review.saved_at not in (None, last.saved_at) and not reviewer and _same_person(name, last.signed)
    return review if filled_out or last.reviewer.startswith(ANONYMOUS) else copy


def _reverses(new: Label | None, old: Label | None) -> bool:
    return bool(old and old.ok is not None and (not new or (new.ok, new.correction) != (old.ok, old.correction)))


def _refuse_to_overwrite(name: str, lost: Sequence[Verdict]) -> None:
    if lost:
        raise VersestoreError(
            f"Nothing was imported: the sheet would change or withdraw {len(lost)} of the verdicts that stand under "
            f"the name {name}, and may be another person's. Give those verdicts their reviewer's name, if they lack "
            f'it, with `versestore audit rename STORE "{name}" NAME`. Then import the sheet with --reviewer and the '
            "name of whoever filled it."
        )


def _given(review: Review, name: str, newer: set[str], is_theirs: bool) -> Iterator[Verdict]:
    """The review's labels, except where a newer review under the same name has one."""
    kept, replaced = 0, []
    for verdict in review.verdicts:
        if verdict.label:
            old = verdict.item.labels.get(name)
            differs = bool(old and old.review != review.id and _reverses(verdict.label, old))
            if old and (old.review in newer or (differs and verdict.label.ok is None)):
                kept += differs
                continue
            replaced += [verdict] * differs
            yield replace(verdict, reviewer=name, label=replace(verdict.label, review=review.id))
    if not is_theirs:
        _refuse_to_overwrite(name, replaced)
    if kept:
        log.warning("Verdicts that stay as they are, because %s gave them in a later or fuller sheet: %d.", name, kept)
    if replaced:
        log.warning("Verdicts by %s from another sheet that this one replaced: %d.", name, len(replaced))


def verdicts_in_force(audits: Sequence[Audit]) -> Iterator[Verdict]:
    """Every label that has not been replaced or withdrawn."""
    for audit in audits:
        for item in audit.items.values():
            yield from (Verdict(audit, item, reviewer, label) for reviewer, label in item.said.items())


def renamed(verdicts: Sequence[Verdict], name: str) -> Iterator[Verdict]:
    """What moves these labels to another name. Where that name has a later label, that one stays."""
    for verdict in verdicts:
        yield replace(verdict, label=None)
        order = list(verdict.item.said)
        if name not in order[order.index(verdict.reviewer) :]:
            yield replace(verdict, reviewer=name)


def _unused_name(audits: Sequence[Audit]) -> str:
    """Two reviews from pages are two people's, unless someone says otherwise."""
    used = {verdict.reviewer for verdict in verdicts_in_force(audits)}
    return next(name for n in count(1) if (name := f"{ANONYMOUS} {n}" if n > 1 else ANONYMOUS) not in used)
