"""Finds poems that repeat another, in time close to linear."""

import logging
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.corpus.curation.sketches import line_hashes
from versestore.runtime.batches import cut
from versestore.store import Store, StoreLike, open_store
from versestore.store.results import among, read_lines

# The share of a poem's half-lines that another must hold. Refrains and quotations stay well below it.
LEAST_OVERLAP = 0.5
LEAST_SHARED = 4
# A half-line found in many poems pairs each with only this many, which keeps the work linear.
MOST_PAIRS_A_HASH = 16
SKETCHED_LINES = 100_000

_STATE = """
SELECT concat(bit_xor(hash(poem_id, text_hash, poems.author IS NULL, poems.year, marked_duplicate, place)))
FROM _poems JOIN poems USING (poem_id) LEFT JOIN _places USING (poem_id)
"""

# Each poem of `sketches` beside those that it shares half-lines with. `ranked` gives their `size` and `rank`.
_PAIRS = f"""
hashes AS NOT MATERIALIZED (
    SELECT poem_id, unnest(hashes) AS hash FROM sketches
), repeated AS (
    FROM hashes SEMI JOIN (SELECT hash FROM hashes GROUP BY hash HAVING count(*) > 1) USING (hash)
), leaders AS (
    SELECT hash, unnest(arg_min(poem_id, rank, {MOST_PAIRS_A_HASH})) AS other
    FROM repeated JOIN ranked USING (poem_id) GROUP BY hash
), pairs AS (
    SELECT this, that, shared
    FROM (
        SELECT poem_id, other, count(*) AS shared
        FROM repeated JOIN leaders USING (hash) WHERE poem_id != other GROUP BY ALL
    ) found JOIN ranked this ON this.poem_id = found.poem_id JOIN ranked that ON that.poem_id = other
    WHERE shared >= {LEAST_SHARED} OR shared = that.size AND shared = this.size
)
"""

# Of two versions of a poem, the one with the lower rank stands for both.
_REPEATS = f"""
WITH sketches AS NOT MATERIALIZED (FROM _sketches), ranked AS (
    SELECT poem_id, size, poems.author IS NULL AS unknown, marked_duplicate AS marked,
           row_number() OVER (ORDER BY unknown, marked, poems.year, size DESC, coalesce(place, poem_id)) AS rank
    FROM _sketches JOIN _poems USING (poem_id) JOIN poems USING (poem_id) LEFT JOIN _places USING (poem_id)
), {_PAIRS}
SELECT this.poem_id, arg_min(that.poem_id, that.rank), arg_min(shared / this.size, that.rank) FROM pairs
WHERE shared >= {LEAST_OVERLAP} * this.size
  AND CASE WHEN shared >= {LEAST_OVERLAP} * that.size THEN that.rank < this.rank
           ELSE (that.unknown, that.marked) <= (this.unknown, this.marked) END
GROUP BY ALL ORDER BY 1
"""

# Kept sketches go by negative ids. If their lines were joined in pairs, they hold only half of a poem's hashes.
_ORIGINALS = f"""
WITH sketches AS (SELECT poem_id, hashes FROM _sketches WHERE {{}} UNION ALL SELECT -poem_id, hashes FROM kept),
ranked AS (SELECT poem_id, len(hashes) AS size, poem_id AS rank FROM sketches), {_PAIRS}
SELECT this.poem_id, -arg_max(that.poem_id, (shared, that.poem_id)) FROM pairs
WHERE this.poem_id > 0 AND that.poem_id < 0
  AND shared >= {LEAST_OVERLAP} * greatest(least(this.size, that.size), this.size / 2)
GROUP BY ALL
"""

log = logging.getLogger(__name__)


class Sketches(NamedTuple):
    """Some poems' sketches as plain arrays, for a model to keep. The texts cannot be read from them."""

    sketch_poems: NDArray[Any] = np.empty(0, np.int32)
    sketch_sizes: NDArray[Any] = np.empty(0, np.int32)
    sketch_hashes: NDArray[Any] = np.empty(0, np.uint32)

    @classmethod
    def of(cls, store: Store, poem_ids: Iterable[int]) -> Self:
        found = store.query(f"SELECT poem_id, size, hashes FROM _sketches WHERE {among(poem_ids)} ORDER BY 1")
        return cls(found["poem_id"].to_numpy(), found["size"].to_numpy(), pc.list_flatten(found["hashes"]).to_numpy())

    def originals(self, store: Store, poem_ids: Iterable[int]) -> dict[int, int]:
        """For each of a store's poems that repeats one of these, which."""
        hashes = pa.LargeListArray.from_arrays(np.r_[0, np.cumsum(self.sketch_sizes)], self.sketch_hashes)
        with store.registered(kept=pa.table({"poem_id": self.sketch_poems, "hashes": hashes})):
            return dict(store.rows(_ORIGINALS.format(among(poem_ids))))


def mark_reprints(store: Store) -> None:
    """Bring `poems.duplicate_of` up to date, if the poems have changed."""
    state = store.value(_STATE)
    if state == store.value("SELECT compared FROM _meta"):
        return
    with store.transaction():
        _sketch_new_poems(store)
        rows = _to_originals(store.rows(_REPEATS))
        before = store.value("DELETE FROM _duplicates")
        store.insert("_duplicates", rows)
        store.db.execute(f"UPDATE _meta SET compared = '{state}'")
        store.touch()
    if len(rows) > before:
        log.info("Reprints, left out of samples: %d. `versestore duplicates` lists them.", len(rows))


def _sketch_new_poems(store: Store) -> None:
    store.db.execute(
        "DELETE FROM _sketches WHERE (poem_id, text_hash) NOT IN (SELECT (poem_id, text_hash) FROM _poems)"
    )
    new = store.rows(
        "SELECT poem_id, line_count FROM _poems ANTI JOIN _sketches USING (poem_id) WHERE line_count > 0 ORDER BY 1"
    )
    for poems in cut(new, SKETCHED_LINES):
        with store.registered(sketched=line_hashes(read_lines(store, [poem_id for poem_id, _ in poems]))):
            store.db.execute("""
                INSERT INTO _sketches
                SELECT poem_id, text_hash, len(hashes), hashes FROM sketched JOIN _poems USING (poem_id) ORDER BY 1
            """)


def _to_originals(repeats: list[tuple[int, int, float]]) -> list[tuple[int, int, float]]:
    """Point each reprint at a poem that is no reprint itself."""
    source: dict[int, int] = {}

    def original(poem_id: int) -> int:
        while poem_id in source:
            poem_id = source[poem_id]
        return poem_id

    for poem_id, other, _ in repeats:
        if original(other) != poem_id:  # in a ring of versions, the last one stands
            source[poem_id] = other
    return [(poem_id, original(poem_id), overlap) for poem_id, _, overlap in repeats if poem_id in source]


def duplicates(store: StoreLike) -> pa.Table:
    """Each reprint or near-duplicate beside its original. `overlap` is the share of its half-lines found again."""
    with open_store(store) as opened:
        return opened.query("""
            SELECT this.poem_id, this.source_id, this.author, this.title, overlap,
                   that.source_id AS original, that.author AS original_author, that.title AS original_title
            FROM poems this LEFT JOIN _duplicates USING (poem_id)
            LEFT JOIN poems that ON that.poem_id = this.duplicate_of
            WHERE this.is_duplicate ORDER BY this.poem_id
        """)
