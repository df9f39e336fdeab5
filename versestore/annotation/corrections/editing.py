"""The calls that make, list and undo corrections."""

from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from versestore.annotation.corrections.log import Correction, record, with_ids
from versestore.annotation.corrections.notation import parsed
from versestore.annotation.pipeline.annotate import renew
from versestore.plugin.layers import LAYERS, SYLLABLES, TOKENS
from versestore.runtime.errors import VersestoreError
from versestore.session import changing
from versestore.store import Store, StoreLike, open_store
from versestore.store.anchors import keep_texts
from versestore.store.corrections import Placed, placed_corrections
from versestore.store.fields import Field, Line, Span, Values, by_poem, field_named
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
    syllable: str | int | None = None,
    reviewer: str | None = None,
    note: str | None = None,
) -> pa.Table:
    """Correct one value, renew the layers that depend on it, and return the correction as it is listed.

    `poem` is a source id, `poem_id` or title. `layer` is a layer, or a further column of one, such as xpos. A layer of
    tokens needs `token`: the word as written, or its `token_no`. A layer of syllables takes `syllable` in the same
    way, or else a value for each, with spaces between. For a stanza or a poem, name any of its lines.
    """
    with changing(store) as opened:
        field = field_named(opened, layer)
        poem_id = opened.poem_id(poem)
        if not opened.value(f"SELECT count(*) FROM sources WHERE poem_id = {poem_id} AND layer = '{field.layer.name}'"):
            raise VersestoreError(f"The poem {poem} has no {layer} to correct. Run `versestore annotate` first.")
        lines = read_lines(opened, [poem_id], list({TOKENS, SYLLABLES, field.layer.name})).to_pylist()
        if not 1 <= line_no <= len(lines):
            raise VersestoreError(f"The poem {poem} has {len(lines)} lines, so there is no line {line_no}.")
        line_no = field.sharing(lines, line_no)[0]["line_no"]
        line, before = lines[line_no - 1], Values(field, lines).of_line(line_no)
        texts, meant = [other["text"] for other in lines], _meant(field, line, value, token, syllable)
        try:
            after = {span: parsed(field, typed, texts, line_no, before.get(span, "")) for span, typed in meant.items()}
            for new in after.values():
                _check_fit(opened, field, line, new)
        except VersestoreError as error:
            raise VersestoreError(f"Cannot correct line {line_no} of {poem}: {error}") from None
        after = {span: new for span, new in after.items() if new != before.get(span)} or after
        made = {
            old.span: old.correction_id
            for old in placed_corrections(opened, among([poem_id]))
            if (old.field, old.line_no) == (field, line_no) and old.value == after.get(old.span) == before.get(old.span)
        }
        ids = list(made.values())
        with opened.transaction():
            text_hash = keep_texts(opened, [poem_id])[poem_id]
            added = [
                Correction(poem_id, text_hash, line_no, *span, field.name, before.get(span, ""), new, reviewer, note)
                for span, new in after.items()
                if span not in made
            ]
            ids += record(opened, added)
        renew(opened, [poem_id])
        return listed_corrections(opened, among([poem_id]), with_ids(ids))


def _meant(
    field: Field, line: Line, typed: str, token: str | int | None, syllable: str | int | None
) -> dict[Span, str]:
    """What was typed for each span of the line."""
    unit, text = field.layer.unit, line["text"]
    for name, given in {"token": token, "syllable": syllable}.items():
        if given is not None and name != unit:
            scope = f"one {unit}" if field.per_part else f"the whole {unit}"
            raise VersestoreError(f"A correction of {field.name} is for {scope}, and takes no {name}.")
    if not field.per_part:
        return {(0, len(text)): typed}
    spans, named = field.spans(line), token if syllable is None else syllable
    if unit == "syllable" and named is None and len(typed.split()) == len(spans):
        return {span: value for span, value in zip(spans, typed.split(), strict=True) if span[0] < span[1]}
    found = [span for span in spans if text[slice(*span)] == named]
    found = found or [span for number, span in enumerate(spans, 1) if str(number) == str(named)]
    if len(found) != 1:
        choices = ", ".join(f"{number} {text[slice(*span)]}" for number, span in enumerate(spans, 1))
        each = f"Give a value for each of the line's {len(spans)} syllables, or say" if unit == "syllable" else "Say"
        raise VersestoreError(f"{each} which one {unit} to correct, by its form or its number: {choices}")
    return {found[0]: typed}


def _check_fit(store: Store, field: Field, line: Line, value: str) -> None:
    """A scanner fits its syllables to the digits that it adapts to, such as stress. All else has to fit them."""
    if not value or not (count := len(line["syllable_tokens"] or ())):
        return
    if field.notation == "digits":
        reads = store.value(f"""
            SELECT reads FROM sources JOIN runs USING (run_id)
            WHERE poem_id = {line["poem_id"]} AND layer = '{SYLLABLES}'
        """)
        leads = field.column == field.layer.first and (reads is None or field.layer.name in reads)
        fits = leads or len(value) in (count, len(line[field.column] or ""))
    else:
        layer = LAYERS.get(field.layer.name, field.layer)
        fits = field.notation != "plain" or layer.fits(field.column, field.value(value), count)
    if not fits:
        raise VersestoreError(
            f"{value} does not fit its {count} syllables. If it has another number of them, first correct its stress, "
            "or in quantitative verse its quantity."
        )


def list_corrections(store: StoreLike, *, status: str | None = None, where: str | None = None) -> pa.Table:
    """Every correction ever made, oldest first, with its `status` and its line's present number.

    The status is active, superseded by a later one, undone, or orphaned: its text has changed, its word or syllable
    is now cut differently, or its plugin has dropped or changed the column. `where` is a SQL condition on the
    columns of `poems`.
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
    poem_lines = by_poem(read_lines(store, wanted, [TOKENS, SYLLABLES]).to_pylist())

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
        elif new.field.per_part:
            line = poem_lines[new.poem_id][new.line_no - 1]
            if line["forms"] is not None and new.span not in new.field.spans(line):
                status = "orphaned"
        value = None if new.line_no is None else new.value
        states.append({"id": new.correction_id, "state": status, "present_line": new.line_no, "present_value": value})
    schema = {"id": pa.int32(), "state": pa.string(), "present_line": pa.int32(), "present_value": pa.string()}
    with store.registered(states=pa.Table.from_pylist(states, pa.schema(schema))):
        return store.query(f"""
            SELECT correction_id, coalesce(state, if(undone_at IS NULL, 'orphaned', 'undone')) AS status, source_id,
                   coalesce(present_line, line_no) AS line_no, layer, word, was,
                   coalesce(present_value, value) AS value, text, reviewer, note, audit, made_at
            FROM corrections LEFT JOIN states ON id = correction_id WHERE {poems} AND {chosen} ORDER BY correction_id
        """)
