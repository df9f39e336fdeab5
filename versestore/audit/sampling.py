"""Draws samples for review, and records them."""

import hashlib
import logging
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
import pyarrow as pa

from versestore.annotation.corrections.log import NOW
from versestore.audit.frames import build_frame
from versestore.audit.handouts import check_handout, write_handouts
from versestore.audit.intervals import size_for_margin
from versestore.audit.raw import raw_values, results, run_names
from versestore.audit.records import read_audits
from versestore.plugin import AuditSampler, Frame, Stratum
from versestore.plugin.registry import registry
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike
from versestore.store import Store, StoreLike, open_store
from versestore.store.anchors import keep_texts
from versestore.store.fields import Field, fields_named
from versestore.store.results import poems_where

DEFAULT_SIZE = 200
LARGEST_SIZE = 50_000

log = logging.getLogger(__name__)


def audit_sample(
    store: StoreLike,
    layer: str | Sequence[str] = (),
    *,
    design: str = "random",
    size: int | None = None,
    margin: float | None = None,
    expect: float = 0.5,
    where: str | None = None,
    seed: int = 0,
    out: PathLike | Sequence[PathLike] = (),
    overwrite: bool = False,
) -> pa.Table:
    """Draw a sample of each layer, record it as an audit, and return those audits. The same draw is the same audit.

    `size` is the items of each layer, 200 by default. `margin` sets it in its place, to give a 95% interval
    of that half-width at an accuracy of `expect`. `out` names .csv or .xlsx sheets and .html review pages to write.
    """
    sampler: AuditSampler = registry().get("sampler", design)
    if not (layer := layer or sampler.layers):
        raise VersestoreError("Say which layer to audit, as in --layer stress.")
    if margin is not None and size is not None:
        raise VersestoreError("Give a size or a margin of error, not both.")
    if margin is not None and not (0 < margin < 0.5 and 0 <= expect <= 1):
        raise VersestoreError("Give the margin and the expected accuracy as shares: 0.05 is 5 points, 0.9 is 90%.")
    with open_store(store, write=True) as opened, opened.transaction():
        paths = check_handout(opened, out, overwrite)
        poems = poems_where(opened, where)
        ids = []
        for field in fields_named(opened, layer):
            frame = build_frame(opened, field, poems, sampler.reads)
            wanted = DEFAULT_SIZE if size is None else size
            if margin is not None:
                wanted = size_for_margin(margin, expect, sampler.design_effect, frame.size)
            if wanted < 1 or min(wanted, frame.size) > LARGEST_SIZE:
                raise VersestoreError(f"A sample has from 1 to {LARGEST_SIZE:,} items, and this needs {wanted:,}.")
            if wanted > frame.size:
                log.info("There are only %d items of %s to draw from.", frame.size, field.name)
            # The same stream for every layer, so that the openings of one sheet are those of the same poems.
            rng = np.random.default_rng([seed, crc32(design.encode())])
            strata = sampler.draw(frame, min(wanted, frame.size), rng)
            items = _items(opened, field, frame, strata, rng if sampler.estimates else None)
            settings = {"design": design, "seed": seed, "margin": margin, "predicate": where}
            settings |= {"population": frame.size, "estimates": sampler.estimates}
            ids.append(_record(opened, field, poems, settings, strata, items))
        write_handouts(opened, read_audits(opened, ids), paths)
        return opened.query(f"""
            SELECT audit, layer, design, seed, items, population, taggers
            FROM audits WHERE audit IN {ids} ORDER BY audit
        """)


def audit_sheet(
    store: StoreLike, audits: Sequence[int], out: PathLike | Sequence[PathLike], *, overwrite: bool = False
) -> None:
    """Write a blank sheet or review page for recorded audits, as for a second reviewer."""
    with open_store(store) as opened:
        write_handouts(opened, read_audits(opened, audits), check_handout(opened, out, overwrite))


def list_audits(store: StoreLike) -> pa.Table:
    """The audits that were drawn, and how far each has been reviewed."""
    with open_store(store) as opened:
        return opened.query("FROM audits ORDER BY audit")


def _items(
    store: Store, field: Field, frame: Frame, strata: Sequence[Stratum], rng: np.random.Generator | None
) -> list[dict[str, Any]]:
    """The drawn items. Units come in random order, so that a review which stops early is still a random sample."""
    units = [(stratum, unit) for stratum in strata for unit in stratum.units if len(unit)]
    if rng is not None:
        units = [units[position] for position in rng.permutation(len(units))]
    numbers = np.array([number for _, unit in units for number in unit], dtype=np.int64)
    valid = len(numbers) == len(set(numbers)) > 0 and numbers.min() >= 0 and numbers.max() < frame.size
    if not valid or any(len(stratum.units) > stratum.available for stratum in strata):
        raise VersestoreError("The sampler drew no items, an item twice, or items that the frame does not have.")
    rows = np.searchsorted(frame.lines["first_item"].to_numpy(), numbers, side="right") - 1
    lines = frame.lines.select(["poem_id", "line_no", "first_item"]).take(rows).to_pylist()
    poem_ids = {line["poem_id"] for line in lines}
    values, hashes = raw_values(store, field, poem_ids), keep_texts(store, poem_ids)
    drawn = ((stratum, unit, number) for stratum, unit in units for number in unit)
    items = []
    for item_no, ((stratum, unit, number), line) in enumerate(zip(drawn, lines, strict=True), 1):
        poem_id, line_no = line["poem_id"], line["line_no"]
        in_line = list(values[poem_id].of_line(line_no).items())
        (start, end), value = chosen = in_line[number - line["first_item"]]
        items.append(
            {"item_no": item_no, "poem_id": poem_id, "text_hash": hashes[poem_id], "line_no": line_no}
            | {"span_start": start, "span_end": end, "line_end": chosen is in_line[-1], "value": value}
            | {"stratum": stratum.name, "unit": int(min(unit)), "stratum_units": int(stratum.available)}
        )
    return items


def _record(
    store: Store,
    field: Field,
    poems: str,
    settings: dict[str, Any],
    strata: Sequence[Stratum],
    items: list[dict[str, Any]],
) -> int:
    contents = store.value(f"""
        SELECT md5(string_agg(concat_ws(' ', poem_id, text_hash, run_id), ' ' ORDER BY poem_id))
        FROM {results(field)} JOIN _poems USING (poem_id) WHERE {poems}
    """)
    shape = sorted((stratum.name, int(stratum.available)) for stratum in strata)
    frame_hash = _digest(field.name, settings["design"], settings["population"], contents, shape)
    code = _digest(frame_hash, items)[:8]
    if known := store.value(f"SELECT audit_id FROM _audits WHERE code = '{code}'"):
        return int(known)
    audit_id = int(store.value("SELECT coalesce(max(audit_id), 0) + 1 FROM _audits"))
    audit = {"audit_id": audit_id, "code": code, "field": field.name, "frame_hash": frame_hash, **settings}
    audit["taggers"] = ", ".join(run_names(store, results(field), poems))
    store.append("_audits", pa.Table.from_pylist([audit]), drawn_at=NOW)
    store.append("_audit_items", pa.Table.from_pylist(items), audit_id=str(audit_id))
    return audit_id


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
