"""Reports what the audits found: accuracy with its interval, the commonest errors, and agreement."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import pyarrow as pa

from versestore.audit.agreement import finer_measures, finer_parts, kappa, reviewer_pairs, same_values
from versestore.audit.errors import Mistake, commonest
from versestore.audit.intervals import Count, estimate
from versestore.audit.pools import PooledSample, read_pools, rescored
from versestore.audit.raw import check_run, results, run_names
from versestore.audit.records import Audit, Item, read_audits
from versestore.runtime.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.store.columns import poem_column
from versestore.store.fields import Field, fields_of
from versestore.store.results import among

THRESHOLD = 0.9

_REPORT = pa.schema(
    [("layer", pa.string()), ("group", pa.string())]
    + [(name, pa.float64()) for name in ("accuracy", "low", "high")]
    + [("passes", pa.bool_()), ("certain", pa.bool_())]
    + [(name, pa.int64()) for name in ("reviewed", "unreviewed", "poems")]
    + [("kappa", pa.float64()), ("design", pa.string()), ("poems_where", pa.string()), ("taggers", pa.string())]
    + [("current", pa.bool_()), ("audits", pa.list_(pa.int32()))]
)

log = logging.getLogger(__name__)


def audit_report(
    store: StoreLike,
    threshold: float = THRESHOLD,
    *,
    audits: Sequence[int] = (),
    by: str | None = None,
    run: str | int | None = None,
) -> pa.Table:
    """Estimate each audited layer's accuracy before correction, with a 95% interval from `low` to `high`.

    `passes` says whether the accuracy reaches `threshold`, and `certain` whether the whole interval lies on one side
    of it. `audits` defaults to the latest reviewed sample of each layer, with earlier ones from the same frame.
    `by` is a column of `poems` or a key of `meta`.
    `run` is a run's number, a tagger's name or "current", to score by the same labels.
    """
    if not 0 <= threshold <= 1:
        raise VersestoreError(f"The threshold is a share from 0 to 1, such as 0.9, not {threshold}.")
    rows = []
    with open_store(store) as opened:
        column = f"{poem_column(opened, by)}::VARCHAR" if by else "NULL"
        for pool in _pools(opened, audits, run):
            audit, poems = pool.audit, among(pool.audit.poem_ids)
            about: dict[str, Any] = {"design": audit.design, "poems_where": audit.predicate, "taggers": audit.taggers}
            about |= {
                "audits": pool.ids,
                "current": all(n in audit.taggers for n in run_names(opened, results(audit.field), poems)),
            }
            groups = opened.rows(f"SELECT {column}, list(poem_id) FROM poems WHERE {poems} GROUP BY 1 ORDER BY 1")
            for group, poem_ids in groups:
                for row in _measures(audit, set(poem_ids)):
                    row["passes"] = round(row["accuracy"], 9) >= threshold
                    row["certain"] = row["low"] >= threshold or row["high"] < threshold
                    rows.append(row | about | {"group": group})
    report = pa.Table.from_pylist(rows, _REPORT)
    return report.rename_columns({"group": by}) if by else report.drop_columns("group")


def _pools(store: Store, audits: Sequence[int], run: str | int | None) -> list[PooledSample]:
    order = list(fields_of(store))
    pools = sorted(read_pools(store, audits), key=lambda pool: order.index(pool.audit.field.name))
    if run is None:
        return pools
    check_run(store, (pool.audit.field for pool in pools), run)
    return [rescored(store, pool, run) for pool in pools]


def _measures(audit: Audit, poem_ids: set[int]) -> Iterator[dict[str, Any]]:
    name, reviewed = audit.field.name, audit.reviewed
    parts = [{name: (fmean(bool(label.ok) for label in item.labels.values()), 1.0)} for item in reviewed]
    measures = [name]
    if audit.field.declared.at_line_end:
        measures.append(f"{name}_line_end")
        for item, counted in zip(reviewed, parts, strict=True):
            if item.line_end:
                counted[measures[-1]] = counted[name]
    if finer := _finer_parts(audit.field, reviewed):
        measures += finer_measures(audit.field)
        parts = [whole | fine for whole, fine in zip(parts, finer, strict=True)]
    for measure in measures:
        # Items outside a group stay in as zeros: how many units fell inside it was a matter of chance too.
        counts = [
            Count(item.stratum, item.unit, *(counted.get(measure, (0, 0)) if item.poem_id in poem_ids else (0, 0)))
            for item, counted in zip(reviewed, parts, strict=True)
        ]
        if found := estimate(counts, audit.available):
            items = [item for item in audit.items.values() if item.poem_id in poem_ids]
            items = [item for item in items if item.line_end or not measure.endswith("_line_end")]
            judged = [item for item in items if item.labels]
            kappas = [value for pair in reviewer_pairs(judged).values() if (value := kappa(pair)) is not None]
            yield vars(found) | {
                "layer": measure,
                "reviewed": len(judged),
                "unreviewed": len(items) - len(judged),
                "poems": len({item.poem_id for item in judged}),
                "kappa": fmean(kappas) if kappas else None,
            }


def _finer_parts(field: Field, items: Sequence[Item]) -> list[dict[str, tuple[float, float]]]:
    """Each item's counts by token, syllable or rhyme pair, as the mean over its reviewers.

    Only a correction tells how wrong a line is, so the wrong lines that have one stand in for those that lack it.
    """
    wrong = [(label, 1 / len(item.labels)) for item in items for label in item.labels.values() if not label.ok]
    corrected = sum(share for label, share in wrong if label.correction is not None)
    if not finer_measures(field) or (wrong and not corrected):
        return []
    stand_in = sum(share for _, share in wrong) / corrected if wrong else 1.0
    counted = []
    for item in items:
        sums: dict[str, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))
        for label in item.labels.values():
            if (truth := item.answer(label)) is not None:
                weight = (1.0 if label.ok else stand_in) / len(item.labels)
                for measure, (right, total) in finer_parts(field, item.value, truth).items():
                    sums[measure] = sums[measure][0] + weight * right, sums[measure][1] + weight * total
        counted.append(dict(sums))
    return counted


def audit_errors(
    store: StoreLike, *, audits: Sequence[int] = (), run: str | int | None = None, top: int = 10
) -> pa.Table:
    """The `top` commonest kinds of error in each layer, with an example. See `audit_report` for the rest."""
    with open_store(store) as opened:
        found = [pool.audit for pool in _pools(opened, audits, run)]
        if audits and run is None:
            found += [audit for audit in read_audits(opened, audits) if not audit.estimates]
    mistakes = [
        Mistake(audit.field, item.source_id, item.line_no, item.word, item.value, item.agreed())
        for audit in found
        for item in audit.reviewed
        if item.agreed() != item.value
    ]
    return commonest(mistakes, top)


def audit_agreement(store: StoreLike, *, audits: Sequence[int] = (), items: bool = False) -> pa.Table:
    """How far each two reviewers of an audit agree or, with `items`, the verdicts on items where they differ.

    `agreement` and Cohen's `kappa` are on right or wrong. `value_agreement` is the share of the `values` items to which
    both give the same value; that leaves out those which both call wrong unless both correct them.
    """
    with open_store(store) as opened:
        found = read_audits(opened, audits)
        if items:
            return opened.query(f"""
                SELECT audit, item, layer, source_id, line_no, text, word, value, reviewer, verdict, correction, note
                FROM audit_labels JOIN poems USING (poem_id)
                WHERE list_contains({[audit.audit_id for audit in found]}, audit)
                WINDOW same AS (PARTITION BY audit, item)
                QUALIFY count(DISTINCT verdict) OVER same > 1 OR count(DISTINCT correction) OVER same > 1
                ORDER BY audit, item, reviewer
            """)
    rows = []
    for audit in found:
        for names, pair in sorted(reviewer_pairs(audit.reviewed).items()):
            same = same_values(audit.field, pair)
            on_verdicts = len(pair), fmean(a.ok == b.ok for a, b in pair), kappa(pair)
            rows.append(
                (audit.audit_id, audit.field.name, *names, *on_verdicts, len(same), fmean(same) if same else None)
            )
    schema = {"audit": pa.int32(), "layer": pa.string(), "reviewer": pa.string(), "other": pa.string()}
    schema |= {"items": pa.int64(), "agreement": pa.float64(), "kappa": pa.float64()}
    schema |= {"values": pa.int64(), "value_agreement": pa.float64()}
    return pa.Table.from_pylist([dict(zip(schema, row, strict=True)) for row in rows], pa.schema(schema))
