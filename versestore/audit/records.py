"""Audits as the store holds them: their items, and what reviewers said of each."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from versestore.annotation.corrections.log import Correction
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.anchors import kept_texts
from versestore.store.fields import Field, Span, fields_of


@dataclass(frozen=True)
class Label:
    """One reviewer's verdict on an item."""

    ok: bool | None
    """None for a note with no verdict."""
    correction: str | None = None
    note: str | None = None
    review: str | None = field(default=None, compare=False)
    """The review that it was imported from."""


@dataclass
class Item:
    """A line or a word that was drawn, with the raw value it had then."""

    item_no: int
    poem_id: int
    source_id: str
    text_hash: str
    poem: list[str]
    """The poem's lines when the item was drawn."""
    line_no: int
    span: Span
    line_end: bool
    value: str
    stratum: str
    unit: int
    labels: dict[str, Label] = field(default_factory=dict)
    """By reviewer, the latest last."""
    remarks: dict[str, Label] = field(default_factory=dict)
    """The same for notes with no verdict, which count toward nothing."""
    agreed_at: datetime = datetime.min
    """When the agreed value became what it is."""
    affirmed_at: datetime = datetime.min
    """When it last gained a voice."""

    @property
    def text(self) -> str:
        return self.poem[self.line_no - 1]

    @property
    def word(self) -> str:
        return self.text[slice(*self.span)]

    @property
    def place(self) -> tuple[int, str, int, Span]:
        return self.poem_id, self.text_hash, self.line_no, self.span

    def set_label(self, reviewer: str, label: Label | None) -> None:
        self.labels.pop(reviewer, None)
        self.remarks.pop(reviewer, None)
        if label:
            (self.remarks if label.ok is None else self.labels)[reviewer] = label

    @property
    def said(self) -> dict[str, Label]:
        """The remarks, and then the verdicts."""
        return self.remarks | self.labels

    def supporters(self) -> list[str]:
        """The reviewers who gave the agreed value or, if there is none, those who gave no value."""
        agreed = self.agreed()
        return sorted(name for name, label in self.labels.items() if self.answer(label) == agreed)

    def answer(self, label: Label) -> str | None:
        """The right value by this label, or None if it only says that the value is wrong."""
        return self.value if label.ok else label.correction

    def agreed(self) -> str | None:
        """The value that more reviewers gave than any other, if there is one."""
        votes = Counter(answer for label in self.labels.values() if (answer := self.answer(label)) is not None)
        ranked = votes.most_common(2)
        return ranked[0][0] if len(ranked) == 1 or (ranked and ranked[0][1] > ranked[1][1]) else None


@dataclass
class Audit:
    """One sample of one field."""

    audit_id: int
    code: str
    field: Field
    design: str
    predicate: str | None
    taggers: str
    frame_hash: str
    estimates: bool
    available: dict[str, int]
    """The units that each stratum had to draw from."""
    items: dict[int, Item]

    @property
    def name(self) -> str:
        """What a sheet calls it. The letters keep a spreadsheet from reading a number or a date."""
        return f"audit{self.audit_id}_{self.code}"

    @property
    def poem_ids(self) -> list[int]:
        return sorted({item.poem_id for item in self.items.values()})

    @property
    def reviewed(self) -> list[Item]:
        return [item for item in self.items.values() if item.labels]

    def correction(self, item: Item, was: str) -> Correction:
        """The correction that gives an item its agreed value."""
        names, where = item.supporters(), (item.poem_id, item.text_hash, item.line_no, *item.span)
        note = next(filter(None, (item.labels[name].note for name in names)), None)
        change = self.field.name, was, item.agreed() or ""
        return Correction(*where, *change, ", ".join(names), note, self.audit_id, item.item_no)


@dataclass(frozen=True)
class Verdict:
    """A reviewer's label of an item, or that they have none."""

    audit: Audit
    item: Item
    reviewer: str
    label: Label | None

    @property
    def key(self) -> tuple[int, int]:
        return self.audit.audit_id, self.item.item_no


def read_audits(store: Store, ids: Iterable[int] = ()) -> list[Audit]:
    """These audits, or all, oldest first."""
    ids = [int(number) for number in ids]
    these = f"audit_id IN {ids}" if ids else "true"
    fields = fields_of(store)
    these += f" AND audit_id IN (SELECT audit_id FROM _audits WHERE field IN {list(fields)})"
    audits = {
        row[0]: Audit(row[0], row[1], fields[row[2]], *row[3:], {}, {})  # type: ignore[call-arg]
        for row in store.rows(f"""
            SELECT audit_id, code, field, design, predicate, taggers, frame_hash, estimates
            FROM _audits WHERE {these} ORDER BY audit_id
        """)
    }
    if unknown := set(ids) - set(audits):
        raise VersestoreError(f"{store} has no audit {min(unknown)}. See `versestore audit list`.")
    rows = store.rows(f"""
        SELECT audit_id, item_no, poem_id, source_id, i.text_hash, line_no, (span_start, span_end),
               line_end, value, stratum, unit, stratum_units
        FROM _audit_items i JOIN _poems USING (poem_id) WHERE {these} ORDER BY audit_id, item_no
    """)
    texts = kept_texts(store, (row[2] for row in rows))
    for audit_id, item_no, poem_id, source_id, text_hash, *rest, available in rows:
        item = Item(item_no, poem_id, source_id, text_hash, texts[poem_id, text_hash], *rest)
        audits[audit_id].items[item_no] = item
        audits[audit_id].available[item.stratum] = available
    labels = store.rows(f"""
        SELECT (audit_id, item_no, imported_at), reviewer, ok, correction, note, review
        FROM _audit_labels WHERE {these} ORDER BY import_no, audit_id, item_no, reviewer
    """)
    for (audit_id, item_no, time), together in groupby(labels, itemgetter(0)):
        item = audits[audit_id].items[item_no]
        agreed, voices = item.agreed(), len(item.supporters())
        for _, reviewer, ok, correction, note, review in together:
            item.set_label(reviewer, None if ok is None and not note else Label(ok, correction, note, review))
        if item.agreed() != agreed:
            item.agreed_at = time
        if item.agreed() != agreed or len(item.supporters()) > voices:
            item.affirmed_at = time
    return list(audits.values())
