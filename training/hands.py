"""Reads a store of many authors as hands, in the usual features of attribution.

A hand is one author in one corpus. So give each edition and each genre a corpus of its own, and spell an author's name
alike in all. The language's `held_out.txt` names the authors to leave out.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from versestore.plugin import find_language
from versestore.store import open_store
from versestore.stylometry.attribution.cohort import same_person
from versestore.stylometry.attribution.corpus import usable
from versestore.stylometry.attribution.habits import count_habits
from versestore.stylometry.attribution.matrices import Lines
from versestore.stylometry.attribution.methods import USUAL_FEATURES
from versestore.stylometry.attribution.population import WINDOW_WORDS
from versestore.stylometry.attribution.reading import FamilyRecord, Vocabulary, count_unquoted, count_words, read_text
from versestore.stylometry.attribution.selection import BESIDE_VERSE
from versestore.stylometry.features.annotation import readers_of
from versestore.stylometry.features.arrays import add_up, rows_by
from versestore.stylometry.features.cutting import pieces
from versestore.stylometry.features.families import parse_features
from versestore.stylometry.sources import sources_of


@dataclass(frozen=True)
class Library:
    """Every hand's text, in units of half a window. In `units`, `author` is the hand and `group` the work, or 0."""

    lang: str
    kind: str
    names: list[str]
    corpora: list[str]
    vocabulary: Vocabulary
    taggers: dict[str, str]
    units: Lines


def read_library(path: Path) -> Library:
    with open_store(path) as store:
        lang, kind = store.rows("SELECT mode(lang), mode(kind) FROM poems")[0]
        listed = find_language(lang).folder / "held_out.txt"
        barred = listed.read_text(encoding="utf-8").splitlines()[1:] if listed.exists() else []
        rows = store.query(f"""
            SELECT poem_id, line_no, author, corpus, dense_rank() OVER (ORDER BY author, corpus) AS hand,
                   dense_rank() OVER (ORDER BY author, work) * (work IS NOT NULL)::INTEGER AS work_no
            FROM _lines JOIN poems USING (poem_id)
            WHERE lang = '{lang}' AND {BESIDE_VERSE if kind == "verse" else "kind = 'prose'"} AND is_word(text)
              AND author IS NOT NULL AND poem_id NOT IN (
                  SELECT copy.poem_id FROM poems copy JOIN poems first ON first.poem_id = copy.duplicate_of
                  WHERE copy.corpus = first.corpus OR copy.author != first.author)
            ORDER BY hand, work_no, md5(source_id), line_no
        """)
        alone = [name for name in rows["author"].unique().to_pylist() if ";" not in name]
        kept = [name for name in alone if not any(same_person(name, other) for other in barred)]
        rows = rows.filter(pc.field("author").isin(kept))
        choices = usable(store, lang, kind, parse_features(store, USUAL_FEATURES), [])
        sources = sources_of(store, rows["poem_id"].unique().to_pylist(), list(readers_of(choices)))
        counts = count_unquoted(store, rows, [choice.family for choice in choices], lang)
        words = count_words(read_text(store, rows))
    poem, hand = rows["poem_id"].to_numpy(), np.unique(rows["hand"], return_inverse=True)[1]
    units = rows_by(pieces(poem, WINDOW_WORDS / 2 / words.mean()))
    first, starts = [unit[0] for unit in units], np.unique(hand, return_index=True)[1]
    habits = add_up(count_habits(counts, lang), units)
    return Library(
        *(lang, kind, *(rows[name].take(starts).to_pylist() for name in ("author", "corpus"))),
        Vocabulary(list(map(FamilyRecord.of, choices)), counts.features),
        {layer: next(iter(own)).tagger for layer, own in sources.items()},
        Lines(
            add_up(counts.matrix, units),
            habits,
            add_up(words, units),
            hand[first],
            poem[first],
            rows["work_no"].to_numpy()[first],
        ),
    )
