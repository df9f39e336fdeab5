"""Writes named sample sets into a store, and renews them."""

import json
import re
from dataclasses import asdict

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.runtime.errors import VersestoreError
from versestore.store import Store, quote_text
from versestore.store.results import among
from versestore.stylometry.features.arrays import Integers
from versestore.stylometry.features.catalogue import checked_name
from versestore.stylometry.features.samples import Samples, Sampling, cut_samples, draw_samples
from versestore.stylometry.features.selection import select_poems


def sampling_of(store: Store, samples: str | Sampling | None) -> Sampling:
    """The settings of a named set. Settings, or None for the default ones, are passed through."""
    if not isinstance(samples, str):
        return samples or Sampling()
    sets = dict(store.rows("SELECT name, settings FROM _sample_sets ORDER BY name"))
    if samples.lower() not in sets:
        raise VersestoreError(f"{store} has no sample set {samples!r}. Its sets: {', '.join(sets) or 'none'}.")
    try:
        return msgspec.json.decode(sets[samples.lower()], type=Sampling)
    except msgspec.DecodeError as error:
        raise VersestoreError(f"The settings of the sample set {samples} are damaged. {error}.") from None


def among_samples(rows: Integers | None) -> str:
    """A SQL condition for a set's samples in these rows, or for all."""
    return "true" if rows is None else among(rows + 1).replace("poem_id", "sample_id")


def sample_table(store: Store, name: str) -> pa.Table:
    """A row for each sample of a saved set."""
    return store.query(f"SELECT * EXCLUDE (sample_set) FROM _samples WHERE sample_set = {quote_text(name)} ORDER BY 1")


def sample_lines(store: Store, name: str, rows: Integers) -> pa.Table:
    """The lines of a saved set's samples in these rows."""
    return store.query(f"""
        SELECT sample_id, poem_id, line_no FROM _sample_lines
        WHERE sample_set = {quote_text(name)} AND {among_samples(rows)} ORDER BY ALL
    """)


def write_samples(store: Store, name: str, sampling: Sampling, samples: Samples) -> None:
    with store.transaction():
        delete_samples(store, name)
        store.db.execute(f"""
            INSERT INTO _sample_sets SELECT '{name}', {quote_text(json.dumps(asdict(sampling)))}, revision FROM _meta;
            UPDATE _matrices SET revision = -1 WHERE sample_set = '{name}'
        """)
        store.append("_samples", samples.table, sample_set=f"'{name}'")
        store.append("_sample_lines", samples.lines, sample_set=f"'{name}'")


def delete_samples(store: Store, name: str) -> None:
    store.db.execute(f"""
        DELETE FROM _sample_sets WHERE name = '{name}';
        DELETE FROM _samples WHERE sample_set = '{name}';
        DELETE FROM _sample_lines WHERE sample_set = '{name}'
    """)


def renew_samples(store: Store, name: str, changed: list[int] | None) -> Integers | None:
    """Bring a set up to date. `changed` are the poems with new annotation, if nothing else is new.

    Given those, returns for each sample the id of the earlier one with the same counts, or 0.
    """
    name = checked_name(name, "sample set")  # the store may be a stranger's
    sampling = sampling_of(store, name)
    if changed is None:
        write_samples(store, name, sampling, draw_samples(store, sampling))
        return None
    set_lines = f"_sample_lines WHERE sample_set = '{name}'"
    spoilt = store.query(f"SELECT DISTINCT sample_id FROM {set_lines} AND {among(changed)}")["sample_id"].to_numpy()
    if _renewed_in_place(store, name, sampling, changed):
        origins = np.arange(1, store.value(f"SELECT count(*) FROM _samples WHERE sample_set = '{name}'") + 1)
    else:
        contents = (
            f"SELECT bit_xor(hash([poem_id, line_no]::VARCHAR)), sample_id FROM {set_lines} GROUP BY ALL ORDER BY 2"
        )
        before = dict(store.rows(contents))
        write_samples(store, name, sampling, draw_samples(store, sampling))
        origins = np.array([before.get(content, 0) for content, _ in store.rows(contents)], int)
    return np.where(np.isin(origins, spoilt), 0, origins)


def _renewed_in_place(store: Store, name: str, sampling: Sampling, changed: list[int]) -> bool:
    """Cut just the changed poems' authors again. If their samples come out as they were, all the others will too."""
    if sampling.by != "author" or re.search(r"(?i)\bfrom\b", sampling.where or ""):
        return False
    authors = store.query(f"SELECT DISTINCT author FROM poems WHERE {among(changed)}")["author"]
    poems = select_poems(store, sampling.where, born=sampling.born, duplicates=sampling.duplicates)
    new = cut_samples(store, poems.filter(pc.is_in(poems["author"], authors)), sampling)
    table = sample_table(store, name)
    old = table.filter(pc.is_in(table["author"], authors))
    columns = new.table.column_names[1:]
    if not old.select(columns).equals(new.table.select(columns)):
        return False
    lines = new.lines.set_column(0, "sample_id", old["sample_id"].take(new.rows()))
    if not sample_lines(store, name, old["sample_id"].to_numpy() - 1).equals(lines):
        return False
    store.db.execute(f"UPDATE _sample_sets SET revision = (SELECT revision FROM _meta) WHERE name = '{name}'")
    return True
