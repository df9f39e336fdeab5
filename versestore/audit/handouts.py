"""Writes the files that reviewers get, without losing a review that is under way."""

import logging
from collections.abc import Sequence
from pathlib import Path

from versestore.audit.entries import lay_out
from versestore.audit.page import write_page
from versestore.audit.records import Audit, read_audits
from versestore.audit.sheets import read_sheet, write_csv, write_xlsx
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, one_or_many, replacing
from versestore.store import Store

SUFFIXES = (".csv", ".xlsx", ".html")

log = logging.getLogger(__name__)


def check_handout(store: Store, out: PathLike | Sequence[PathLike], overwrite: bool) -> list[Path]:
    """The paths to write, unless one has no known format or holds a review that would be lost."""
    given: list[PathLike] = one_or_many(out)
    paths = list(map(store.output_path, given))
    for path in paths:
        if path.suffix.lower() not in SUFFIXES:
            raise VersestoreError(f"Cannot tell a format from the name {path}. End it in {', '.join(SUFFIXES)}.")
        if path.exists() and not overwrite and _holds_new_verdicts(store, path):
            raise VersestoreError(
                f"{path} holds verdicts that were not imported. Import it, choose another name, or pass --overwrite."
            )
    return paths


def _holds_new_verdicts(store: Store, path: Path) -> bool:
    try:
        rows, _ = read_sheet(path)
    except VersestoreError:
        return False
    imported = {
        (audit.name, item.item_no, {True: "ok", False: "wrong", None: ""}[label.ok])
        for audit in read_audits(store)
        for item in audit.items.values()
        for label in item.said.values()
    }
    return any(
        not row["item"].isdecimal() or (row["audit"], int(row["item"]), row.verdict) not in imported
        for row in rows
        if row["verdict"] or row["correction"] or row["note"]
    )


def write_handouts(store: Store, audits: Sequence[Audit], paths: Sequence[Path]) -> None:
    """Write the audits' items to each path, in the format that its name gives."""
    entries = lay_out(store, audits) if paths else []
    for path in paths:
        with replacing(path) as scratch:
            if path.suffix.lower() == ".html":
                write_page(store, scratch, entries)
            else:
                (write_csv if path.suffix.lower() == ".csv" else write_xlsx)(scratch, entries)
        log.info("Wrote %d items to %s.", len(entries), path)
