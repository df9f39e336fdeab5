"""Chooses poems and lines, for samples, experiments and models alike."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from versestore.plugin.layers import LAYERS
from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.store.results import among
from versestore.stylometry.features.annotation import check_layers
from versestore.stylometry.features.arrays import Integers

FAILED, REPRINTS = "annotation failed", "only reprints"


def select_poems(store: Store, where: str | None, *, born: str | None = None, duplicates: bool = False) -> pa.Table:
    """The rows of `poems` that meet the conditions, in order, each with the reason if it is `left_out`.

    Of a poem's versions among them one stays: the original, else the first.
    """
    return store.query(f"""
        SELECT * EXCLUDE (failed), CASE
            WHEN failed THEN '{FAILED}'
            WHEN is_duplicate AND {not duplicates} AND (duplicate_of IS NULL OR row_number() OVER versions > 1)
            THEN '{REPRINTS}' END AS left_out
        FROM (
            SELECT *, poem_id IN (SELECT poem_id FROM _failures) AS failed
            FROM poems WHERE {store.predicate(where)} AND {born_condition(born)}
        )
        WINDOW versions AS (PARTITION BY coalesce(duplicate_of, poem_id) ORDER BY failed, is_duplicate, poem_id)
        ORDER BY poem_id
    """)


def select_lines(store: Store, poem_ids: Iterable[int], metre: str | None = None, *, worded: bool = False) -> pa.Table:
    """The `poem_id` and `line_no` of these poems' lines in a metre, in order. `worded` skips such lines as * * *."""
    poem_ids = list(poem_ids)
    source = f"_lines WHERE {among(poem_ids)} AND {'is_word(text)' if worded else 'true'}"
    if metre is not None:
        check_layers(store, poem_ids, {"metre": "the choice of metre"})
        source = f"(FROM {source}) SEMI JOIN (FROM layer_metre WHERE {metre_condition(metre)}) USING (poem_id, line_no)"
    return store.query(f"SELECT poem_id, line_no FROM {source} ORDER BY ALL")


def line_keys(lines: pa.Table) -> Integers:
    """One number for each `poem_id` and `line_no`, which sorts as they do."""
    keys: Integers = lines["poem_id"].to_numpy().astype(np.int64) << 32 | lines["line_no"].to_numpy()
    return keys


def listed(names: Iterable[object], most: int = 5) -> str:
    """The first few names, and how many more there are. Semicolons part them, as a name may hold a comma."""
    texts = list(map(str, names))
    return "; ".join(texts[:most]) + (f"; and {len(texts) - most} more" if len(texts) > most else "")


def metre_condition(metre: str | None) -> str:
    """SQL on `metre` and `ending` for a list of metres, each with or without its length and ending."""
    if metre is None:
        return "true"
    conditions, names = [], LAYERS["metre"].columns["metre"].pattern
    for entry in metre.split(","):
        typed = "-".join(entry.lower().split())
        match = re.fullmatch(rf"(?:(an|dk|[itdas])([0-9]*)|(f|{names}))(?P<ending>[mfd]?)", typed)
        if not match:
            raise VersestoreError(
                f"Cannot read the metre {entry.strip()!r}. Write I, T, D, A, An, Dk or S with its length, F, or a "
                "name, and perhaps the ending m, f or d: I5f, T4, S11, hexameter, sapphic."
            )
        foot, length, whole, ending = match.group(1, 2, 3, "ending")
        pattern = foot.capitalize() + (length or "[0-9]*") if foot else "F" if whole == "f" else whole
        conditions.append(f"regexp_full_match(metre, '{pattern}')" + (f" AND ending = '{ending}'" if ending else ""))
    return f"({' OR '.join(conditions)})"


def born_condition(born: str | None) -> str:
    if born is None:
        return "true"
    match = re.fullmatch(r"\s*([0-9]{1,4})?\s*([-–])?\s*((?<![0-9])[0-9]{1,4})?\s*", born)
    if not match or not (match[1] or match[3]) or (match[3] and (not match[2] or int(match[1] or 0) > int(match[3]))):
        raise VersestoreError(f"Cannot read the years of birth {born!r}. Write 1840-1855, 1840- or -1855.")
    return f"born BETWEEN {match[1] or -9999} AND {match[3] or (9999 if match[2] else match[1])}"
