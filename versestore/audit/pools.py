"""Chooses the audits that a report rests on, and lets their labels judge another run."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from versestore.audit.raw import raw_values, results, run_names
from versestore.audit.records import Audit, Item, Label, read_audits
from versestore.store import Store
from versestore.store.anchors import present_lines, renumbered
from versestore.store.fields import Values
from versestore.store.results import among

log = logging.getLogger(__name__)


@dataclass
class PooledSample:
    """Samples of one design from one frame, which together are one larger sample."""

    audit: Audit
    """The latest of them, with the items of all."""
    ids: list[int]


def read_pools(store: Store, ids: Sequence[int] = ()) -> list[PooledSample]:
    """The reviewed audits among these, pooled. By default, the latest for each layer and choice of poems."""
    pools: dict[str, PooledSample] = {}
    for audit in read_audits(store, ids):
        if audit.reviewed and audit.estimates:
            earlier = pools.pop(audit.frame_hash, None)
            pools[audit.frame_hash] = _joined(earlier, audit) if earlier else PooledSample(audit, [audit.audit_id])
    if ids:
        return list(pools.values())
    return list({(pool.audit.field.name, pool.audit.predicate): pool for pool in pools.values()}.values())


def _joined(earlier: PooledSample, audit: Audit) -> PooledSample:
    items = {item.place: item for item in earlier.audit.items.values()}
    for item in audit.items.values():
        twin = items.get(item.place)
        if twin and twin.value == item.value:
            twin.labels |= item.labels
        elif not twin or not twin.labels:  # a value that changed since was helped by a correction upstream
            items[item.place] = item
    return PooledSample(replace(audit, items=dict(enumerate(items.values()))), [*earlier.ids, audit.audit_id])


def rescored(store: Store, pool: PooledSample, run: str | int) -> PooledSample:
    """The pool with another run's values in its items, judged by what the reviewers said was right.

    An item becomes unreviewed where they cannot tell: its text has changed, or the run has a new value for an item
    that they only called wrong.
    """
    audit = pool.audit
    values, moves = raw_values(store, audit.field, audit.poem_ids, run), present_lines(store, audit.poem_ids)
    names = run_names(store, results(audit.field, run), among(audit.poem_ids))
    if helped := store.value(f"""
        SELECT count(*) FROM corrections JOIN {results(audit.field, run)} USING (poem_id) JOIN runs USING (run_id)
        WHERE {among(audit.poem_ids)} AND undone_at IS NULL
          AND layer != '{audit.field.layer.name}' AND list_contains(reads, layer)
    """):
        log.warning("The run's %s rests on %d corrections of other layers, which flatter it.", audit.field.name, helped)
    items = {
        number: _judged(item, values.get(item.poem_id), moves[item.poem_id, item.text_hash])
        for number, item in audit.items.items()
    }
    return PooledSample(replace(audit, items=items, taggers=", ".join(names)), pool.ids)


def _judged(item: Item, values: Values | None, moves: dict[int, int]) -> Item:
    if values is None or item.line_no not in moves:
        return replace(item, labels={})
    # A word that the run cut differently has no value, which is wrong.
    value: str | None = values.of_line(moves[item.line_no]).get(item.span, "")
    if value and values.field.notation == "group":
        value = renumbered(value, {new: old for old, new in moves.items()})
    if value is None:
        return replace(item, labels={})
    labels = {}
    for reviewer, label in item.labels.items():
        truth = item.answer(label)
        if truth is not None or value == item.value:
            labels[reviewer] = Label(value == truth, None if value == truth else truth)
    return replace(item, value=value, labels=labels)
