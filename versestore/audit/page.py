"""Writes the review page: one HTML file that needs no server."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from versestore.annotation.corrections.notation import HINTS, METRE
from versestore.audit.entries import Entry, syllable_counts
from versestore.audit.sheets import COLUMNS, csv_cells
from versestore.layers import UPOS
from versestore.store import Store
from versestore.store.anchors import Version
from versestore.store.fields import Line, line_numbers, token_spans
from versestore.store.results import among

# Enough to judge a metre or find a rhyme, without putting a whole epic into the page.
LINES_AROUND = 20


def write_page(store: Store, path: Path, entries: Sequence[Entry]) -> None:
    """Write these items, each with the part of its poem around it."""
    shown: dict[Version, dict[int, Line]] = defaultdict(dict)
    for entry in entries:
        item = entry.item
        near = range(max(item.line_no - LINES_AROUND, 1), min(item.line_no + LINES_AROUND, len(item.poem)) + 1)
        partners = line_numbers(item.value) if entry.audit.field.name == "rhyme" else []
        shown[item.poem_id, item.text_hash].update((number, entry.lines[number - 1]) for number in (*near, *partners))
    about = {
        poem_id: {"heading": heading, "lang": lang}
        for poem_id, heading, lang in store.rows(f"""
            SELECT poem_id, concat_ws(': ', author, coalesce(nullif(title, ''), source_id)), lang
            FROM poems WHERE {among(poem_id for poem_id, _ in shown)}
        """)
    }
    positions = {version: position for position, version in enumerate(shown)}
    data = {
        "columns": COLUMNS,
        "hints": HINTS,
        "patterns": {"metre": METRE, "pos": "|".join(UPOS), "ending": "m|f|d"},
        "poems": [
            about[poem_id] | {"lines": [_line(lines[number]) for number in sorted(lines)]}
            for (poem_id, _), lines in shown.items()
        ],
        "items": [
            {
                "key": f"{entry.audit.name}/{entry.item.item_no}",
                "poem": positions[entry.item.poem_id, entry.item.text_hash],
                "line": entry.item.line_no,
                "span": entry.item.span if entry.audit.field.per_token else None,
                "cells": csv_cells(entry.row),
            }
            | {name: entry.row[name] for name in ("layer", "word", "value")}
            for entry in entries
        ],
    }
    audits = list({entry.audit.audit_id: entry.audit for entry in entries}.values())
    data["name"] = "audit-" + "-".join(str(audit.audit_id) for audit in audits)
    template = Environment(loader=PackageLoader("versestore.audit"), autoescape=True).get_template("review.html")
    layers = ", ".join(dict.fromkeys(audit.field.name for audit in audits))
    path.write_text(template.render(data=data, layers=layers), encoding="utf-8")


def _line(line: Line) -> dict[str, Any]:
    """A line cut into its tokens and the gaps between them: the text, start and syllable count of each."""
    text, pieces, end = line["text"], [], 0
    for (start, stop), count in zip(token_spans(text, line.get("forms")), syllable_counts(line), strict=True):
        pieces += [(text[end:start], end, 0), (text[start:stop], start, count)]
        end = stop
    pieces.append((text[end:], end, 0))
    return {
        "no": line["line_no"],
        "stanza": line.get("stanza_no"),
        "pieces": [piece for piece in pieces if piece[0]],
        "stress": line.get("stress"),
        "group": line.get("rhyme_group"),
    }
