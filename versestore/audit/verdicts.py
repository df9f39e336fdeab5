"""Turns a filled sheet's rows into labels, or names the rows that cannot be read."""

import hashlib
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from versestore.annotation.corrections.notation import parsed
from versestore.audit.agreement import edit_distance
from versestore.audit.records import Audit, Item, Label, Verdict
from versestore.audit.reviews import Review
from versestore.audit.sheets import REVIEW, Row, read_sheet
from versestore.runtime.errors import VersestoreError

MOST_ROWS_NAMED = 20

# Ids that a spreadsheet rewrites as it reads them: numbers, dates and truth values.
_CONVERTIBLE = re.compile(
    r"(?i)[-+\d\s.,:/%$€()et]+|true|false|[-\d\s./,]*[a-z]{3,9}[-\s./,]*\d[-\d\s./,]*|\d+\W*[a-z]{2,9}"
)
MISREAD_UTF8 = re.compile("\ufffd|[ÂÃÄÅÉÊËÌ][\x80-\xbfˆ˜€‚„…†‡‰‹‘’“”•–—™›]")
SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]?|Err:\d+")
_STAMP = re.compile(r"(\w+)@(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z)")

log = logging.getLogger(__name__)


def read_reviews(path: Path, audits: Sequence[Audit], *, one_person: bool) -> list[Review]:
    """Each person's rows of a sheet. A single bad row refuses the whole sheet."""
    rows, unicode = read_sheet(path)
    finder = _Finder(audits, rows)
    found, problems = [], []
    for row in rows:
        try:
            found.append((row, *finder.find(row)))
        except VersestoreError as error:
            if row.stamp and isinstance(error, _NoSuchItem):  # the page has no way to leave a row out
                log.warning("Item %d of the page is left out, since its poem was removed.", row.number - 1)
            # A remark or a total under the table claims to be no item, and judges none.
            elif row["verdict"] or row["correction"] or (row["line_no"].isdecimal() and row["source_id"]):
                problems.append((row.number, f"row {row.number}: {error}"))
    # In an older encoding, only the letters that came back as we wrote them can be trusted.
    letters = None if unicode else {char for row, _, item in found if row["text"] == item.text for char in item.text}
    named = {normalize("NFC", row["reviewer"]) for row in rows} - {""}
    fallback = next(iter(named)) if len(named) == 1 else ""
    people: dict[tuple[str, str], dict[tuple[int, int], tuple[Row, Verdict]]] = defaultdict(dict)
    for row, audit, item in found:
        try:
            if row.stamp and not _STAMP.fullmatch(row.stamp):
                raise VersestoreError(f"its {REVIEW} is not as the page wrote it. Download the sheet again.")
            verdict = Verdict(audit, item, "", _label(row, audit, item, letters))
            signed = normalize("NFC", row["reviewer"]) or fallback
            signed_rows = people[row.stamp, fallback if one_person else " ".join(signed.split())]
            first, earlier = signed_rows.setdefault(verdict.key, (row, verdict))
            if not earlier.label or (earlier.label.ok is None and verdict.label):
                signed_rows[verdict.key] = row, verdict
            elif row.verdict and verdict.label != earlier.label:
                raise VersestoreError(f"row {first.number} judges the same item differently.")
        except VersestoreError as error:
            on_page = f"item {row.number - 1} of the page, " if row.stamp else ""
            problems.append((row.number, f"row {row.number} ({on_page}{item.source_id}, line {item.line_no}): {error}"))
    if problems:
        listed = [problem for _, problem in sorted(problems)[:MOST_ROWS_NAMED]]
        if len(problems) > len(listed):
            listed.append(f"and {len(problems) - len(listed)} more rows")
        raise VersestoreError(
            "\n  ".join([f"Nothing was imported from {path}. Put this right, and import again:", *listed])
        )
    if not found:
        raise VersestoreError(f"{path} has no row of any audit in this store.")
    file = hashlib.sha256(bytes(path.resolve())).hexdigest()[:16]
    reviews = []
    for (stamp, signed), signed_rows in people.items():
        review, _, saved_at = stamp.partition("@")
        # Where several people share a sheet, a blank row with no name is nobody's.
        if stamp or signed or len(people) == 1 or any(verdict.label for _, verdict in signed_rows.values()):
            own_file = f"{file} {signed}" if len(named) > 1 and not one_person else file
            reviews.append(
                Review(review or own_file, saved_at or None, signed, [pair[1] for pair in signed_rows.values()])
            )
    return sorted(reviews, key=lambda review: review.saved_at or "")


def _number(cell: str) -> int | None:
    digits = re.fullmatch(r"'?([0-9]{1,9})([.,]0+)?", cell)
    return int(digits[1]) if digits else None


class _NoSuchItem(VersestoreError):
    pass


class _Finder:
    """Finds a row's item by its `audit` and `item` cells or, in a sheet without them, by its poem and line."""

    def __init__(self, audits: Sequence[Audit], rows: Sequence[Row]) -> None:
        self.named = {audit.name: audit for audit in audits}
        self.by_line: dict[tuple[str, int | None], list[tuple[Audit, Item]]] = defaultdict(list)
        for audit in audits:
            for item in audit.items.values():
                self.by_line[item.source_id, item.line_no].append((audit, item))
        self.called: dict[tuple[str, int], set[str]] = defaultdict(set)
        for row in rows:
            if (named := self.named.get(row["audit"].lower())) and (
                listed := named.items.get(_number(row["item"]) or 0)
            ):
                self.called[named.name, listed.poem_id].add(row["source_id"])
        # The audits that hold the most of the sheet's rows.
        held = {audit.audit_id: 0 for audit in audits}
        for row in rows:
            for audit_id in {audit.audit_id for audit, _ in self._candidates(row)}:
                held[audit_id] += 1
        self.fit = {a.audit_id: (held[a.audit_id], -len(a.items)) for a in audits}

    def _candidates(self, row: Row) -> list[tuple[Audit, Item]]:
        return [
            (audit, item)
            for audit, item in self.by_line.get((row["source_id"], _number(row["line_no"])), ())
            if row["layer"].lower() in ("", audit.field.name)
            and row["audit"].lower() in ("", audit.name)
            and row["word"] in ("", item.word)
            and _number(row["item"]) in (None, item.item_no)
        ]

    def find(self, row: Row) -> tuple[Audit, Item]:
        audit = self.named.get(row["audit"].lower())
        if row["audit"] and not audit:
            raise VersestoreError(f"the store has no audit called {row['audit']!r}. Was it drawn from another store?")
        if audit and (number := _number(row["item"])) is not None:
            if not (item := audit.items.get(number)):
                raise _NoSuchItem(f"audit {audit.audit_id} has no item {number}. Was its poem removed?")
            moved = "line_no" in row.cells and _number(row["line_no"]) != item.line_no
            renamed = row.cells.get("source_id", item.source_id) != item.source_id.strip()
            # Where all of a poem's rows agree, it is its file that was renamed, and no row that slipped.
            renamed &= not (row["text"] == item.text and len(self.called[audit.name, item.poem_id]) == 1)
            if moved or (renamed and item.source_id.isascii() and not _CONVERTIBLE.fullmatch(item.source_id)):
                raise VersestoreError(
                    f"item {number} is line {item.line_no} of {item.source_id}, "
                    f"not line {row['line_no']!r} of {row['source_id']!r}."
                )
            return audit, item
        if not (candidates := self._candidates(row)):
            raise VersestoreError(f"no audit has line {row['line_no']!r} of {row['source_id']!r}.")
        best = max(self.fit[audit.audit_id] for audit, _ in candidates)
        chosen, *others = [pair for pair in candidates if self.fit[pair[0].audit_id] == best]
        if others:
            raise VersestoreError("several items are in this line. Keep the sheet's columns item and audit.")
        return chosen


def _label(row: Row, audit: Audit, item: Item, letters: set[str] | None) -> Label | None:
    verdict, typed, note = row.verdict, row["correction"], row["note"] or None
    if verdict not in ("ok", "wrong", ""):
        raise VersestoreError(f"the verdict is {row['verdict']!r}. Write ok or wrong, or leave it blank.")
    if not typed:
        return Label(verdict == "ok" if verdict else None, None, note) if verdict or note else None
    if not verdict:
        raise VersestoreError("there is a correction but no verdict. Write wrong, or clear the correction.")
    if SPREADSHEET_ERROR.fullmatch(typed):
        raise VersestoreError(f"the spreadsheet replaced the correction by {typed}. Type it after an apostrophe.")
    if _garbled(typed, item, letters):
        raise VersestoreError(f"the correction {typed!r} may have lost letters. Open and save as UTF-8, or use xlsx.")
    as_number = "correction" in row.numeric or not row["item"].startswith("0")
    if audit.field.notation == "digits" and as_number and re.fullmatch(r"(0|1[01]*)(\.0)?", typed):
        typed = _with_zeros(typed.removesuffix(".0"), item.value)
    if audit.field.notation == "digits" and re.fullmatch(r"(?i)[\d.,]+e\+\d+", typed):
        raise VersestoreError(
            f"the spreadsheet rounded the correction to {typed}. Type it with spaces, as in 01 01 01."
        )
    correction = parsed(audit.field, typed, item.poem, item.line_no, item.value)
    if (verdict == "ok") != (correction == item.value):
        problem = "differs from" if verdict == "ok" else "is the same as"
        raise VersestoreError(
            f"the verdict is {verdict}, but the correction {row['correction']!r} {problem} the value."
        )
    return Label(verdict == "ok", None if verdict == "ok" else correction, note)


def _garbled(typed: str, item: Item, letters: set[str] | None) -> bool:
    """Whether the sheet's encoding may have changed what was typed. `letters` are those known to have survived it."""
    foreign = set(typed) - set(item.text)
    if letters is not None:
        return "?" in foreign or any(not char.isascii() and char not in letters for char in typed)
    return any(not set(found).isdisjoint(foreign) for found in MISREAD_UTF8.findall(typed))


def _with_zeros(digits: str, value: str) -> str:
    """Give back the leading zeros that a spreadsheet took, unless the line may just as well have fewer syllables."""
    padded = digits.rjust(len(value), "0")
    for length in range(len(digits), len(value)):
        shorter = digits.rjust(length, "0")
        if edit_distance(shorter, value) < edit_distance(padded, value):
            raise VersestoreError(
                f"the spreadsheet strips leading zeros, so the correction {digits} may be {shorter} or {padded}. "
                "Type it with spaces, as in 01 01 01, or use an xlsx sheet."
            )
    return padded
