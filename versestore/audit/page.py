"""Writes the review page: one HTML file that needs no server."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from versestore.annotation.corrections.notation import VOWELS, digit_counts, hint, spellings
from versestore.audit.entries import Entry, marked_field
from versestore.audit.sheets import COLUMNS, REVIEW, csv_cells
from versestore.audit.verdicts import MISREAD_UTF8, SPREADSHEET_ERROR
from versestore.pages.rendering import environment
from versestore.store import Store
from versestore.store.anchors import Version
from versestore.store.fields import Field, Line, line_numbers, token_spans
from versestore.store.results import among

# Enough to judge a metre or find a rhyme, without putting a whole epic into the page.
LINES_AROUND = 20
MOST_LINES_OF_A_UNIT = 200


def write_page(store: Store, path: Path, entries: Sequence[Entry]) -> None:
    data, template = page_data(store, entries), environment("versestore.audit").get_template("review.html")
    path.write_text(template.render(data=data, layers=", ".join(data["fields"])), encoding="utf-8")


def page_data(store: Store, entries: Sequence[Entry]) -> dict[str, Any]:
    """These items, each with the part of its poem around it."""
    shown: dict[Version, dict[int, Line]] = defaultdict(dict)
    ends = []
    for entry in entries:
        item, field = entry.item, entry.audit.field
        ends.append(field.sharing(entry.lines, item.line_no)[:MOST_LINES_OF_A_UNIT][-1]["line_no"])
        near = range(max(item.line_no - LINES_AROUND, 1), min(ends[-1] + LINES_AROUND, len(item.poem)) + 1)
        partners = line_numbers(item.value) if field.notation == "group" else []
        shown[item.poem_id, item.text_hash].update((number, entry.lines[number - 1]) for number in (*near, *partners))
    about = {
        poem_id: {"heading": heading, "lang": lang}
        for poem_id, heading, lang in store.rows(f"""
            SELECT poem_id, concat_ws(': ', author, display_name), lang
            FROM poems WHERE {among(poem_id for poem_id, _ in shown)}
        """)
    }
    positions = {version: position for position, version in enumerate(shown)}
    audits = list({entry.audit.audit_id: entry.audit for entry in entries}.values())
    return {
        "name": "audit-" + "-".join(str(audit.audit_id) for audit in audits),
        "audits": sorted(audit.name for audit in audits),
        "columns": (*COLUMNS, REVIEW),
        "rules": {"vowels": sorted(VOWELS), "misread": MISREAD_UTF8.pattern, "error": SPREADSHEET_ERROR.pattern},
        "signs": marked_field(store, audits).declared.signs,
        "fields": {audit.field.name: _field(audit.field) for audit in audits},
        "poems": [
            about[poem_id] | {"lines": [_line(lines[number]) for number in sorted(lines)]}
            for (poem_id, _), lines in shown.items()
        ],
        "items": [
            {
                "key": f"{entry.audit.audit_id}/{entry.item.item_no}",
                "poem": positions[entry.item.poem_id, entry.item.text_hash],
                "line": entry.item.line_no,
                "lastLine": end,
                "lineCount": len(entry.item.poem),
                "span": entry.item.span if entry.audit.field.per_part else None,
                "digitCounts": digit_counts(entry.item.text, entry.item.value),
                "cells": csv_cells(entry),
            }
            | {name: entry.row[name] for name in ("layer", "word", "value")}
            for entry, end in zip(entries, ends, strict=True)
        ],
    }


def _field(field: Field) -> dict[str, Any]:
    column = field.declared
    return {
        "unit": field.layer.unit,
        "type": column.type,
        "notation": column.notation,
        "signs": column.signs,
        "allowsNone": column.allows_none,
        "choices": ["yes", "no"] if column.type == "boolean" else list(column.values),
        "spellings": list(spellings(column).items()),
        "regex": column.regex,
        "hint": hint(field),
        "meaning": "" if column.hint else column.description,
    }


def _line(line: Line) -> dict[str, Any]:
    """A line with where its tokens and syllables stand."""
    return {
        "no": line["line_no"],
        "stanza": line.get("stanza_no"),
        "text": line["text"],
        "tokens": token_spans(line["text"], line.get("forms")),
        "syllables": list(zip(line.get("syllable_starts") or (), line.get("syllable_ends") or (), strict=False)),
        "places": line.get("nucleus_places"),
        "digits": line.get("digits"),
        "group": line.get("group"),
    }
