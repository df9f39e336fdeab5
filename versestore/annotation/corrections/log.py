"""Appends to the log of corrections, and brings the views into line with it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass

import pyarrow as pa

from versestore.store import Store
from versestore.store.fields import fields_of
from versestore.store.runs import settle

NOW = "timezone('UTC', now())"


@dataclass(frozen=True)
class Correction:
    """A new value for a span of a line, counted in the kept text that `text_hash` names."""

    poem_id: int
    text_hash: str
    line_no: int
    span_start: int
    span_end: int
    field: str
    was: str
    value: str
    reviewer: str | None = None
    note: str | None = None
    audit_id: int | None = None
    item_no: int | None = None


def record(store: Store, added: Sequence[Correction] = (), undone: Iterable[int] = ()) -> list[int]:
    """Log new corrections and undoings, show their effect, and return the new ids. The caller renews the poems."""
    with store.transaction():
        first = store.value("SELECT coalesce(max(correction_id), 0) + 1 FROM _corrections")
        ids, undone = list(range(first, first + len(added))), list(undone)
        if added:
            rows = [{"correction_id": number, **asdict(new)} for number, new in zip(ids, added, strict=True)]
            store.append("_corrections", pa.Table.from_pylist(rows), made_at=NOW)
        store.db.execute(f"""
            INSERT INTO _undoings SELECT correction_id, poem_id, {NOW} FROM _corrections WHERE {with_ids(undone)}
        """)
        changed = store.rows(f"SELECT field, poem_id FROM _corrections WHERE {with_ids([*ids, *undone])}")
        poems: dict[str, set[int]] = {}
        for name, field in fields_of(store).items():
            poems.setdefault(field.layer.name, set()).update(poem_id for other, poem_id in changed if other == name)
        for layer, poem_ids in poems.items():
            if poem_ids:
                settle(store, layer, sorted(poem_ids))
    return ids


def with_ids(ids: Iterable[int]) -> str:
    """A SQL condition for these corrections."""
    return f"correction_id IN (SELECT unnest('{[int(number) for number in ids]}'::BIGINT[]))"
