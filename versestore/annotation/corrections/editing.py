"""The calls that make, list and undo corrections."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from versestore.annotation.corrections.log import Correction, record, with_ids
from versestore.annotation.corrections.notation import parsed
from versestore.annotation.pipeline.annotate import renew
from versestore.errors import VersestoreError
from versestore.layers import TOKENS
from versestore.session import changing
from versestore.store import Store, StoreLike, open_store
from versestore.store.anchors import keep_texts
from versestore.store.corrections import Placed, placed_corrections
from versestore.store.fields import Field, Line, Span, Values, by_poem, field_named, token_spans
from versestore.store.results import among, poems_where, read_lines

STATUSES = ("active", "superseded", "orphaned", "undone")


def correct(
    store: StoreLike,
    poem: str | int,
    line_no: int,
    layer: str,
    value: str,
    *,
    token: str | int | None = None,
    reviewer: str | None = None,
    note: str | None = None,
) -> pa.Table:
    """Correct one value, renew the layers that depend on it, and return the correction as it is listed.

    `poem` is a source id, `poem_id` or title. `layer` is a layer, or a further column of one, such as xpos. A layer of
    tokens needs `token`: the word as written, or its `token_no`. For a stanza or a poem, name any of its lines.
    """
    with changing(store) as opened:
        field = field_named(opened, layer)
        poem_id = opened.poem_id(poem)
        if not opened.value(f"SELECT count(*) FROM sources WHERE poem_id = {poem_id} AND layer = '{field.layer.name}'"):
            raise VersestoreError(f"The poem {poem} has no {layer} to correct. Run `versestore annotate` first.")
        lines = read_lines(opened, [poem_id], list({TOKENS, field.layer.name})).to_pylist()
        if not 1 <= line_no <= len(lines):
            raise VersestoreError(f"The poem {poem} has {len(lines)} lines, so there is no line {line_no}.")
        line_no = field.sharing(lines, line_no)[0]["line_no"]
        span = _span(field, lines[line_no - 1], token)
        was = Values(field, lines).of_line(line_no).get(span, "")
        try:
            value = parsed(field, value, [line["text"] for line in lines], line_no, was)
        except VersestoreError as error:
            raise VersestoreError(f"Cannot correct line {line_no} of {poem}: {error}") from None
        ids = [
            old.correction_id
            for old in placed_corrections(opened, among([poem_id]))
            if (old.field, old.line_no, old.span) == (field, line_no, span) and old.value == value == was
        ][-1:]
        if not ids:
            with opened.transaction():
                text_hash = keep_texts(opened, [poem_id])[poem_id]
                ids = record(
                    opened, [Correction(poem_id, text_hash, line_no, *span, layer, was, value, reviewer, note)]
                )
        renew(opened, [poem_id])
        return listed_corrections(opened, among([poem_id]), with_ids(ids))


def _span(field: Field, line: Line, token: str | int | None) -> Span:
    if not field.per_token:
        if token is not None:
            raise VersestoreError(
                f"A correction of {field.name} is for the whole {field.layer.unit}, and takes no token."
            )
        return 0, len(line["text"])
    forms = line["forms"] or []
    found = [n for n, form in enumerate(forms, 1) if form == token]
    found = found or [n for n in range(1, len(forms) + 1) if str(n) == str(token)]
    if len(found) != 1:
        choices = ", ".join(f"{number} {form}" for number, form in enumerate(forms, 1))
        raise VersestoreError(f"Say which one token to correct, by its form or its number: {choices}")
    return token_spans(line["text"], forms)[found[0] - 1]


def list_corrections(store: StoreLike, *, status: str | None = None, where: str | None = None) -> pa.Table:
    """Every correction ever made, oldest first, with its `status` and its line's present number.

    The status is active, superseded by a later one, undone, or orphaned: its text has changed, or its word is no
    longer one token. `where` is a SQL condition on the columns of `poems`.
    """
    if status not in (None, *STATUSES):
        raise VersestoreError(f"There is no status {status!r}. Choose from: {', '.join(STATUSES)}.")
    with open_store(store) as opened:
        listed = listed_corrections(opened, poems_where(opened, where))
    return listed.filter(pc.field("status") == status) if status else listed


def undo_corrections(store: StoreLike, ids: Iterable[int] = (), *, audit: int | None = None) -> pa.Table:
    """Undo these corrections, or all that came from one audit, and return them. They stay in the log."""
    ids = list(ids)
    if not ids and audit is None:
        raise VersestoreError("Say what to undo: the ids that `versestore corrections list` shows, or an audit.")
    with changing(store) as opened:
        chosen = with_ids(ids) + ("" if audit is None else f" OR audit = {int(audit)}")
        found = opened.rows(f"SELECT correction_id, poem_id, undone_at IS NULL, audit FROM corrections WHERE {chosen}")
        if unknown := set(ids) - {row[0] for row in found}:
            raise VersestoreError(f"There is no correction {min(unknown)}, so nothing was undone.")
        if audit is not None and audit not in {row[3] for row in found}:
            raise VersestoreError(f"No correction comes from audit {audit}, so nothing was undone.")
        record(opened, undone=[correction_id for correction_id, _, in_force, _ in found if in_force])
        renew(opened, [row[1] for row in found])
        return listed_corrections(opened, among(row[1] for row in found), with_ids(row[0] for row in found))


def listed_corrections(store: Store, poems: str, chosen: str = "true") -> pa.Table:
    """The rows of `list_corrections` that meet a condition on `poem_id` and one on the view `corrections`."""
    placed = placed_corrections(store, poems)
    wanted = (new.poem_id for new in placed if new.field.layer.unit != "line")
    poem_lines = by_poem(read_lines(store, wanted, [TOKENS]).to_pylist())

    def place(new: Placed) -> tuple[object, ...]:
        if new.line_no and new.field.layer.unit in ("stanza", "poem"):
            return new.poem_id, new.field, new.field.sharing(poem_lines[new.poem_id], new.line_no)[0]["line_no"]
        return new.poem_id, new.field, new.line_no, new.span

    latest = {place(new): new for new in placed}
    states = []
    for new in placed:
        status = "active" if latest[place(new)] is new else "superseded"
        if new.line_no is None:
            status = "orphaned"
        elif new.field.per_token:
            line = poem_lines[new.poem_id][new.line_no - 1]
            if line["forms"] is not None and new.span not in token_spans(line["text"], line["forms"]):
                status = "orphaned"
        value = None if new.line_no is None else new.value
        states.append({"id": new.correction_id, "state": status, "present_line": new.line_no, "present_value": value})
    schema = {"id": pa.int32(), "state": pa.string(), "present_line": pa.int32(), "present_value": pa.string()}
    with store.registered(states=pa.Table.from_pylist(states, pa.schema(schema))):
        return store.query(f"""
            SELECT correction_id, coalesce(state, 'undone') AS status, source_id,
                   coalesce(present_line, line_no) AS line_no, layer, word, was,
                   coalesce(present_value, value) AS value, text, reviewer, note, audit, made_at
            FROM corrections LEFT JOIN states ON id = correction_id WHERE {poems} AND {chosen} ORDER BY correction_id
        """)
