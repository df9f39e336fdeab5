"""With no candidate at all: the poets of the shipped population who are nearest to each disputed text."""

import numpy as np
import pyarrow as pa

from versestore.runtime.errors import VersestoreError
from versestore.store import Store
from versestore.stylometry.attribution.corpus import comparable, usable
from versestore.stylometry.attribution.disputed import BATCH_POEMS, Disputed, find_disputed, span_of
from versestore.stylometry.attribution.methods import USUAL_FEATURES
from versestore.stylometry.attribution.population import shipped_population
from versestore.stylometry.attribution.reading import FamilyRecord, Vocabulary, count_unquoted, read_text
from versestore.stylometry.attribution.selection import DISPUTED, kind_of_text
from versestore.stylometry.features.arrays import add_up
from versestore.stylometry.features.cutting import FEWEST_LINES
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.features.selection import select_lines

LEADS = 5
LEAD_SCHEMA = pa.schema(
    [
        ("source_id", pa.string()),
        ("poem_id", pa.int32()),
        ("name", pa.string()),
        ("rank", pa.int32()),
        ("lead", pa.string()),
        ("likeness", pa.float64()),
    ]
)


def find_leads(store: Store, by: str | None = None) -> tuple[list[Disputed], pa.Table]:
    """The disputed texts, and for each the nearest poets by Cosine Delta. The author may well be none of them."""
    kinds = store.rows(f"SELECT lang, kind FROM poems WHERE {DISPUTED} GROUP BY ALL ORDER BY -sum(line_count), 1, 2")
    lang, kind = kinds[0]
    if (population := shipped_population(lang, kind)) is None:
        raise VersestoreError(
            f"No poem has an author, and versestore has no population of {kind_of_text(lang, kind)} to find leads in. "
            "Put each known author's poems in a folder of that name, or give them an `author`."
        )
    texts, rows = find_disputed(store, lang, kind, DISPUTED, by), []
    readable = [text for text in texts if not text.obstacle and text.lines >= FEWEST_LINES]
    usual = usable(store, lang, kind, parse_features(store, USUAL_FEATURES), [])
    for start in range(0, len(readable), BATCH_POEMS):
        batch = readable[start : start + BATCH_POEMS]
        ids = sorted({poem_id for text in batch for poem_id in text.poem_ids})
        choices = comparable(store, ids, kind, usual, population, [])
        lines = read_text(store, select_lines(store, ids, None, worded=True))
        counts = count_unquoted(store, lines, [choice.family for choice in choices], lang)
        columns = Vocabulary(list(map(FamilyRecord.of, choices)), counts.features).columns
        totals = add_up(counts.matrix, [span_of(lines, text) for text in batch])
        for text, likeness in zip(batch, population.likeness(totals, counts.features, columns), strict=True):
            nearest: dict[str, float] = {}
            for hand in np.argsort(-likeness, kind="stable"):
                nearest.setdefault(population.about.names[hand], round(float(likeness[hand]), 3))
            rows += [
                {**text._asdict(), "rank": rank, "lead": name, "likeness": nearest[name]}
                for rank, name in enumerate(list(nearest)[:LEADS], 1)
            ]
    return texts, pa.Table.from_pylist(rows, LEAD_SCHEMA)
