"""Cuts the poems of each author, or of any other group, into samples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.runtime.errors import VersestoreError
from versestore.runtime.notebook import page
from versestore.store import Store, StoreLike, open_store, quote_text
from versestore.store.columns import poem_column
from versestore.stylometry.features.annotation import check_layers
from versestore.stylometry.features.arrays import Integers, rows_by
from versestore.stylometry.features.counting import tally
from versestore.stylometry.features.cutting import SplitPoems, cut
from versestore.stylometry.features.selection import born_condition, listed, metre_condition, select_lines, select_poems

# Overlapping windows list each line many times, and every one is held in memory.
MOST_SAMPLE_LINES = 100_000_000

Unit = Literal["lines", "tokens", "poems"]

SAMPLE_SCHEMA = pa.schema(
    [
        ("sample_id", pa.int32()),
        *((name, pa.string()) for name in ("label", "author", "lang", "work", "group_name")),
        *((name, pa.int32()) for name in ("poems", "lines", "tokens", "rhymes")),
    ]
)
AUTHOR_SCHEMA = pa.schema(
    [
        ("author", pa.string()),
        *((name, pa.int64()) for name in ("born", "poems", "lines", "samples")),
        ("left_out", pa.string()),
    ]
)


@dataclass(frozen=True)
class Sampling:
    """How to cut samples. Each author's poems are walked in the order in which they were ingested."""

    where: str | None = None
    """SQL condition on the columns of `poems`."""
    metre: str | None = None
    """Take only lines in this metre, such as `I5f`, `T4`, `S11` or `F`, or in any of several: `I4,I5`."""
    born: str | None = None
    """The authors' years of birth, such as `1840-1855`, `1840-` or `-1855`."""
    unit: Unit = "lines"
    size: int | None = 100
    """Units in a sample, or None for each group whole. A sample of tokens ends with the line that fills it."""
    step: int | None = None
    """Make rolling windows, one starting every this many units."""
    min_rhymes: int = 0
    """Leave out samples with fewer rhyme pairs."""
    split_poems: SplitPoems = False
    """Let the rest of the poem that fills a sample start the next one: with "long", only if it fills that too.
    Windows and prose always do."""
    by_work: bool = False
    """Never put two works into one sample. Texts with no author, and prose documents, never are."""
    duplicates: bool = False
    """Keep reprints."""
    by: str = "author"
    """Whose samples they are: `author`, `work`, `poem`, `speaker`, another column of `poems`, a key of `meta`, or
    several, as in `work,act`."""

    def __post_init__(self) -> None:
        if self.unit not in ("lines", "tokens", "poems"):
            raise VersestoreError(f"Samples are counted in lines, tokens or poems, not in {self.unit!r}.")
        if not all(1 <= number < 2**31 for number in (self.size, self.step) if number is not None):
            raise VersestoreError("A sample's size and step must be from 1 to 2,000 million.")
        metre_condition(self.metre)
        born_condition(self.born)


@dataclass(frozen=True)
class Samples:
    """Samples, the lines that make them, and who has none."""

    table: pa.Table
    """`sample_id` (rising), `label`, `author` and `work` (if just one), `lang`, `group_name` (the value of `by`),
    `poems`, `lines`, `tokens` and `rhymes`."""
    lines: pa.Table
    """`sample_id`, `poem_id` and `line_no`."""
    authors: pa.Table
    """`author` (or the group's name), `born`, `poems`, `lines`, `samples` and, if there is none, why in `left_out`."""

    def _repr_html_(self) -> str:
        return page(self.table, self.left_out())

    def filter(self, keep: pa.Array | np.ndarray) -> Self:
        """The samples for which a mask is true. They keep their ids."""
        table = self.table.filter(keep)
        return type(self)(table, self.lines.filter(pc.is_in(self.lines["sample_id"], table["sample_id"])), self.authors)

    def left_out(self, most: int = 5) -> str:
        """A sentence on the authors who have no sample, or an empty text."""
        rows = sorted((row for row in self.authors.to_pylist() if row["left_out"]), key=lambda row: -row["lines"])
        named = [f"{row['author'] or 'unnamed texts'} ({row['left_out']})" for row in rows]
        return f"Left out: {listed(named, most)}." if rows else ""

    def rows(self) -> Integers:
        """For each of `lines`, its sample's row in `table`."""
        return np.asarray(np.searchsorted(self.table["sample_id"].to_numpy(), self.lines["sample_id"].to_numpy()))

    def spans(self) -> list[Integers]:
        """For each sample, its rows of `lines`."""
        return rows_by(self.rows(), self.table.num_rows)[: self.table.num_rows]


def stacked(selections: Sequence[Samples]) -> Samples:
    """Several selections as one, with each sample's row for its id."""
    tables, lines, offset = [], [], 0
    for samples in selections:
        tables.append(samples.table.set_column(0, "sample_id", pa.array(np.arange(len(samples.table)) + offset)))
        lines.append(samples.lines.set_column(0, "sample_id", pa.array(samples.rows() + offset)))
        offset += len(samples.table)
    return Samples(pa.concat_tables(tables), pa.concat_tables(lines), selections[0].authors)


def draw_samples(store: StoreLike, sampling: Sampling | None = None) -> Samples:
    """Cut samples without keeping them in the store. Nothing is random: the same store gives the same samples."""
    sampling = sampling or Sampling()
    with open_store(store) as opened:
        poems = select_poems(opened, sampling.where, born=sampling.born, duplicates=sampling.duplicates)
        return cut_samples(opened, poems, sampling)


def cut_samples(store: Store, poems: pa.Table, sampling: Sampling) -> Samples:
    """The samples of poems that have been selected."""
    poem_ids = poems.filter(pc.is_null(poems["left_out"]))["poem_id"].to_numpy()
    pieces, lines = _walk(store, poems, select_lines(store, poem_ids, sampling.metre), sampling)
    measures = {}
    if sampling.unit == "tokens":
        check_layers(store, poem_ids, {"tokens": "the count of tokens"})
        measures["tokens"] = tally(store, lines, "layer_tokens", "len(forms)")
    if sampling.min_rhymes > 0:
        check_layers(store, poem_ids, dict.fromkeys(("rhyme", "tokens"), "the minimum of rhymes"))
        measures["rhymes"] = tally(store, lines, "rhyme_pairs")
    return _cut(pieces.to_pydict(), lines, measures, sampling)


def _walk(store: Store, poems: pa.Table, lines: pa.Table, sampling: Sampling) -> tuple[pa.Table, pa.Table]:
    """The pieces (poems, or each speaker's part in them) in the order of the walk, and the lines with their `piece`.

    No sample has pieces of two runs.
    """
    keys = [key.strip() for key in sampling.by.split(",")]
    units = {"work": "coalesce(work, display_name)", "poem": "display_name"}
    names = [units.get(key.lower()) or poem_column(store, key, others=("speaker",)) for key in keys]
    spoken = "speaker" in map(str.lower, keys)
    # Poets may give their books one title, and plays their speakers one name.
    owners = [units["work"]] if spoken else ["author", "corpus"] if units["work"] in names else []
    # Texts with no author are what a study is about, and get samples of their own.
    unnamed = "NULL" if keys == ["author"] else quote_text(f"no {sampling.by}")
    speakers = "JOIN (SELECT poem_id, line_no, speaker FROM _lines) USING (poem_id, line_no)" * spoken
    parts = f"LEFT JOIN (SELECT DISTINCT poem_id, speaker FROM chosen_lines {speakers}) USING (poem_id)" * spoken
    with store.registered(chosen=poems, chosen_lines=lines):
        pieces = store.query(f"""
            WITH named AS (
                SELECT *, {" || ', ' || ".join(f"({name})::VARCHAR" for name in names)} AS name,
                       [{", ".join(owners)}]::VARCHAR[] AS owners, {units["work"]} AS text,
                       min(poem_id) OVER (PARTITION BY author, corpus, work) AS book
                FROM chosen {parts}
            ), grouped AS (
                SELECT *, name || CASE WHEN count(DISTINCT owners) OVER (PARTITION BY name) = 1 THEN ''
                    WHEN count(DISTINCT owners) OVER (PARTITION BY name, owners[1]) = 1
                    THEN ' (' || coalesce(owners[1], 'no author') || ')'
                    ELSE ' (' || array_to_string(owners, ', ') || ')' END AS group_name
                FROM named
            )
            SELECT poem_id, {"speaker," * spoken} author, born, lang, kind, work, text, group_name,
                   coalesce(left_out, if(name IS NULL, {unnamed}, NULL)) AS left_out,
                   dense_rank() OVER (ORDER BY group_name, lang, CASE
                       WHEN kind = 'prose' AND {sampling.size is not None} THEN poem_id
                       WHEN name IS NULL AND work IS NULL THEN poem_id
                       WHEN name IS NULL OR {sampling.by_work} THEN book END) AS run
            FROM grouped ORDER BY run, poem_id
        """)
        numbered = pieces.append_column("piece", pa.array(np.arange(len(pieces), dtype=np.int32)))
        with store.registered(pieces=numbered):
            same = "AND this.speaker IS NOT DISTINCT FROM pieces.speaker" * spoken
            return pieces, store.query(f"""
                SELECT piece, this.poem_id, line_no
                FROM (FROM chosen_lines {speakers}) this JOIN pieces ON this.poem_id = pieces.poem_id {same}
                WHERE left_out IS NULL ORDER BY ALL
            """)


def _cut(pieces: dict[str, list[Any]], lines: pa.Table, measures: dict[str, Integers], sampling: Sampling) -> Samples:
    piece = lines["piece"].to_numpy()
    # A poem is counted at its last line, so a sample of poems ends there too.
    closes_poem = (np.diff(piece, append=-1) != 0).astype(np.int32)
    units = {"lines": np.ones(len(piece), np.int32), "poems": closes_poem, **measures}[sampling.unit]
    tallies = _tallies(pieces)
    rows: list[dict[str, Any]] = []
    spans = []
    bounds = np.flatnonzero(np.diff(np.array(pieces["run"], int)[piece], prepend=-1, append=-1)).tolist()
    for first, last in pairwise(bounds):
        group, lang, kind, text = (pieces[name][piece[first]] for name in ("group_name", "lang", "kind", "text"))
        tally = tallies[group]
        tally.lines += last - first
        tally.longest = max(tally.longest, int(units[first:last].sum()))
        split = kind == "prose" or sampling.split_poems
        found: Iterable[slice] = [slice(0, last - first)]
        if sampling.size:
            found = cut(piece[first:last], sampling.size, split, step=sampling.step, units=units[first:last])
        for span in (slice(first + inner.start, first + inner.stop) for inner in found):
            row: dict[str, Any] = {name: int(values[span].sum()) for name, values in measures.items()}
            if row.get("rhymes", 0) < sampling.min_rhymes:
                tally.most_rhymes = max(tally.most_rhymes or 0, row["rhymes"])
                continue
            tally.samples += 1
            members = np.unique(piece[span]).tolist()
            for name in ("author", "work"):
                values = {pieces[name][member] for member in members}
                row[name] = values.pop() if len(values) == 1 else None
            row |= {"sample_id": len(rows) + 1, "label": f"{group or text}_{tally.samples}", "lang": lang}
            rows.append(row | {"group_name": group, "poems": len(members), "lines": span.stop - span.start})
            spans.append(span)
    lengths = [row["lines"] for row in rows]
    if sum(lengths) > MOST_SAMPLE_LINES:
        raise VersestoreError(
            f"These samples have {sum(lengths):,} lines in all, and the limit is {MOST_SAMPLE_LINES:,}. "
            "Choose a longer step, or fewer poems."
        )
    taken = {"sample_id": np.repeat(np.arange(1, len(spans) + 1, dtype=np.int32), lengths)}
    for name in ("poem_id", "line_no"):
        column = lines[name].to_numpy()
        taken[name] = np.concatenate([column[:0], *(column[span] for span in spans)])
    groups = [{"author": group, **vars(tally), "left_out": tally.reason(sampling)} for group, tally in tallies.items()]
    return Samples(
        pa.Table.from_pylist(rows, SAMPLE_SCHEMA), pa.table(taken), pa.Table.from_pylist(groups, AUTHOR_SCHEMA)
    )


@dataclass
class _Tally:
    """What became of one group's poems."""

    born: int | None
    excluded: str | None
    poems: int = 0
    lines: int = 0
    longest: int = 0
    most_rhymes: int | None = None
    samples: int = 0

    def reason(self, sampling: Sampling) -> str | None:
        if self.samples or not self.poems:
            return None if self.samples else self.excluded
        if self.most_rhymes is not None:
            return f"at most {self.most_rhymes} rhyme pairs in a sample, of the {sampling.min_rhymes} needed"
        units = sampling.unit + (f" in {sampling.metre}" if sampling.metre else "")
        return f"{self.longest} of the {sampling.size} {units} that a sample needs" if sampling.size else f"no {units}"


def _tallies(pieces: dict[str, list[Any]]) -> dict[str | None, _Tally]:
    tallies: dict[str | None, _Tally] = {}
    columns = ("group_name", "author", "born", "left_out")
    for group, author, born, left_out in zip(*(pieces[name] for name in columns), strict=True):
        if group not in tallies:
            tallies[group] = _Tally(born if group and group == author else None, left_out)
        tallies[group].poems += left_out is None
    return tallies
