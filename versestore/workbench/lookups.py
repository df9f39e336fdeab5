"""Results of the API in the form that a page needs. These run in a worker, on an open store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from versestore.annotation.corrections.editing import listed_corrections
from versestore.annotation.corrections.notation import hint, shown, spellings
from versestore.audit.entries import lay_out
from versestore.audit.page import page_data
from versestore.audit.records import read_audits
from versestore.pages.poems import scanned_poems
from versestore.queries import executing
from versestore.runtime import progress
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import replacing
from versestore.runtime.spreadsheet import as_csv
from versestore.store import Store
from versestore.store.fields import Values, fields_of
from versestore.store.results import among, read_lines

MOST_ROWS = 1_000
ROWS_AT_ONCE = 10_000


@contextmanager
def _confined(store: Store, query: str) -> Iterator[Any]:
    try:
        with executing(store, query) as result:
            yield result
    except VersestoreError as error:
        cause = str(error).replace("Allow it with --write.", "Here, a query can only read.")
        cause, refused, _ = cause.partition("An open Store reaches")
        raise VersestoreError(f"{cause}Here, a query reads nothing but the store." if refused else cause) from None


def first_rows(store: Store, query: str) -> pa.Table:
    """One more than a page shows, if there are more."""
    with _confined(store, query) as result:
        return result.limit(MOST_ROWS + 1).to_arrow_table()


def save_rows(store: Store, query: str, out: Path) -> int:
    """Write all of a query's rows for a spreadsheet, and count them."""
    count = 0
    with _confined(store, query) as result, replacing(out) as scratch, scratch.open("wb") as file:
        file.write(as_csv([result.columns]).encode("utf-8-sig"))
        for rows in result.to_arrow_reader(ROWS_AT_ONCE):
            columns = (column.to_pylist(maps_as_pydicts="lossy") for column in rows.columns)
            file.write(as_csv(zip(*columns, strict=True)).encode())
            progress.log.info("Rows written: %s", f"{(count := count + len(rows)):,}")
    return count


def scanned_poem(store: Store, poem: int | str, numbers: range) -> dict[str, Any]:
    """These lines of a poem as the pages draw them, with what is known of it and what can be corrected."""
    poem_id = store.poem_id(poem)
    # On the command line a number may be another poem's source_id, so a poem goes by that if it has it alone.
    (about,) = store.query(f"""
        SELECT source_id, author, title, work, year, born, line_count, poem_id, origin AS file, source
        FROM poems JOIN (
            SELECT poem_id, origin,
                   if((SELECT count(*) FROM _poems WHERE source_id = own.source_id) = 1, source_id, '') AS source
            FROM _poems own WHERE poem_id = {poem_id}
        ) USING (poem_id)
    """).to_pylist()
    held = {name for (name,) in store.rows(f"SELECT layer FROM sources WHERE poem_id = {poem_id}")}
    fields = [x for x in fields_of(store).values() if x.layer.name in held and x.layer.unit != "syllable"]
    lines = read_lines(store, [poem_id], list({x.layer.name for x in fields})).to_pylist()
    return {
        "poem": scanned_poems(store, [poem_id], spans=True)[poem_id].part(numbers),
        "about": about,
        "fields": {field.name: _correctable(Values(field, lines), numbers) for field in fields},
        "corrections": listed_corrections(store, among([poem_id]), "undone_at IS NULL").to_pylist(),
    }


def _correctable(values: Values, numbers: range) -> dict[str, Any]:
    """A field, with its values by their line and by where in it each starts."""
    field, numbers = values.field, range(numbers.start, min(numbers.stop, len(values.lines) + 1))
    return {
        "ofWords": field.per_part,
        "meaning": field.declared.description,
        "hint": hint(field),
        "choices": list(dict.fromkeys(spellings(field.declared).values())),
        "values": {
            number: {start: shown(field, value) for (start, _), value in values.of_line(number).items()}
            for number in numbers
        },
    }


def review(store: Store, audit_id: int, reviewer: str) -> dict[str, Any]:
    """What the review page needs, with the reviewer's verdicts so far as its log."""
    (audit,) = read_audits(store, [audit_id])
    actions: list[dict[str, str | None]] = []
    for item in audit.items.values():
        if label := item.said.get(reviewer):
            key, answer = f"{audit_id}/{item.item_no}", item.answer(label)
            verdict = {"act": "reject"} if answer is None else {"act": "accept", "answer": shown(audit.field, answer)}
            if label.ok is not None:
                actions.append({"key": key, **verdict})
            if label.note:
                actions.append({"key": key, "act": "note", "text": label.note})
    return {"data": page_data(store, lay_out(store, [audit])), "log": actions}


def field_names(store: Store) -> list[str]:
    """What there is to audit."""
    held = {name for (name,) in store.rows("SELECT DISTINCT layer FROM sources")}
    return [name for name, field in fields_of(store).items() if field.layer.name in held]
