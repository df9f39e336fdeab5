"""Cuts each author's poems into samples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.errors import VersestoreError
from versestore.store import Store, StoreLike, open_store
from versestore.stylometry.features.annotation import check_layers
from versestore.stylometry.features.ranges import Integers, PoemRange, over_ranges, poem_ranges

# Overlapping windows list each line many times, and every one is held in memory.
MOST_SAMPLE_LINES = 100_000_000

Unit = Literal["lines", "tokens", "poems"]

SAMPLE_SCHEMA = pa.schema(
    [
        ("sample_id", pa.int32()),
        *((name, pa.string()) for name in ("label", "author", "lang", "work")),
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
    size: int = 100
    """Units in a sample. A sample of tokens ends with the line in which it reaches this size."""
    step: int | None = None
    """Make rolling windows, one starting every this many units."""
    min_rhymes: int = 0
    """Leave out samples with fewer rhyme pairs."""
    split_poems: bool = False
    """Let the rest of the poem that fills a sample start the next one. Windows and prose always do."""
    by_work: bool = False
    """Never put two works into one sample. Texts with no author, and prose documents, never are."""
    duplicates: bool = False
    """Keep reprints."""

    def __post_init__(self) -> None:
        if self.unit not in ("lines", "tokens", "poems"):
            raise VersestoreError(f"Samples are counted in lines, tokens or poems, not in {self.unit!r}.")
        if not all(1 <= number < 2**31 for number in (self.size, 1 if self.step is None else self.step)):
            raise VersestoreError("A sample's size and step must be from 1 to 2,000 million.")
        metre_condition(self.metre)
        _born_condition(self.born)


@dataclass(frozen=True)
class Samples:
    """Samples, the lines that make them, and who has none."""

    table: pa.Table
    """`sample_id` (rising), `label`, `author`, `lang`, `work` (if just one), `poems`, `lines`, `tokens`, `rhymes`."""
    lines: pa.Table
    """`sample_id`, `poem_id` and `line_no`."""
    authors: pa.Table
    """`author`, `born`, `poems`, `lines`, `samples` and, for one who has no sample, the reason in `left_out`."""

    def filter(self, keep: pa.Array | np.ndarray) -> Self:
        """The samples for which a mask is true. They keep their ids."""
        table = self.table.filter(keep)
        return type(self)(table, self.lines.filter(pc.is_in(self.lines["sample_id"], table["sample_id"])), self.authors)

    def left_out(self, most: int = 5) -> str:
        """A sentence on the authors who have no sample, or an empty text."""
        rows = [row for row in self.authors.to_pylist() if row["left_out"]]
        rows.sort(key=lambda row: -row["lines"])
        named = [f"{row['author'] or 'texts with no author'} ({row['left_out']})" for row in rows[:most]]
        more = f"; and {len(rows) - most} more" if len(rows) > most else ""
        return f"Left out: {'; '.join(named)}{more}." if rows else ""


def metre_condition(metre: str | None) -> str:
    """SQL on `metre` and `ending` for a list of metres, each with or without its length and ending."""
    if metre is None:
        return "true"
    conditions = []
    for entry in metre.split(","):
        match = re.fullmatch(r"(?:(an|[itdas])([0-9]*)|(f|hexameter|pentameter))([mfd]?)", entry.strip().lower())
        if not match:
            raise VersestoreError(
                f"Cannot read the metre {entry.strip()!r}. Write I, T, D, A, An or S with its length, or F, hexameter "
                "or pentameter, and perhaps the ending m, f or d: I5f, T4, S11."
            )
        foot, length, whole, ending = match.groups()
        pattern = foot.capitalize() + (length or "[0-9]*") if foot else "F" if whole == "f" else whole
        conditions.append(f"regexp_full_match(metre, '{pattern}')" + (f" AND ending = '{ending}'" if ending else ""))
    return f"({' OR '.join(conditions)})"


def _born_condition(born: str | None) -> str:
    if born is None:
        return "true"
    match = re.fullmatch(r"\s*([0-9]{1,4})?\s*([-–])?\s*((?<![0-9])[0-9]{1,4})?\s*", born)
    if not match or not (match[1] or match[3]) or (match[3] and (not match[2] or int(match[1] or 0) > int(match[3]))):
        raise VersestoreError(f"Cannot read the years of birth {born!r}. Write 1840-1855, 1840- or -1855.")
    return f"born BETWEEN {match[1] or -9999} AND {match[3] or (9999 if match[2] else match[1])}"


def draw_samples(store: StoreLike, sampling: Sampling | None = None) -> Samples:
    """Cut samples without keeping them in the store. Nothing is random: the same store gives the same samples."""
    sampling = sampling or Sampling()
    with open_store(store) as opened:
        poems = _poems(opened, sampling)
        usable = poems.filter(pc.is_null(poems["excluded"]))
        lines = _lines(opened, usable["poem_id"].to_numpy(), sampling)
    return _cut(poems, usable, lines, sampling)


def _poems(store: Store, sampling: Sampling) -> pa.Table:
    """The chosen poems in the order of the walk. No sample has poems of two runs."""
    return store.query(f"""
        WITH chosen AS (
            SELECT *, CASE
                WHEN kind = 'prose' OR (author IS NULL AND work IS NULL) THEN poem_id
                WHEN author IS NULL OR {sampling.by_work} THEN min(poem_id) OVER (PARTITION BY author, corpus, work)
            END AS first_of_run
            FROM poems WHERE {store.predicate(sampling.where)} AND {_born_condition(sampling.born)}
        )
        SELECT poem_id, author, born, lang, coalesce(work, title, source_id) AS text, work, kind,
               CASE WHEN is_duplicate AND {not sampling.duplicates} THEN 'only reprints'
                    WHEN poem_id IN (SELECT poem_id FROM _failures) THEN 'annotation failed' END AS excluded,
               dense_rank() OVER (ORDER BY author NULLS LAST, lang, first_of_run) AS run
        FROM chosen ORDER BY run, poem_id
    """)


def _lines(store: Store, poem_ids: Integers, sampling: Sampling) -> dict[str, Integers]:
    """The lines in the chosen metre, in the order of the walk, each with its poem's place in that order."""
    measures, readers = {}, {}
    if sampling.metre is not None:
        readers["metre"] = "the choice of metre"
        measures["in_metre"] = (
            f"SELECT poem_id, line_no, 1 AS n FROM layer_metre WHERE {metre_condition(sampling.metre)}"
        )
    if sampling.unit == "tokens":
        readers["tokens"] = "the count of tokens"
        measures["tokens"] = "SELECT poem_id, line_no, coalesce(len(forms), 0) AS n FROM layer_tokens"
    if sampling.min_rhymes > 0:
        readers |= dict.fromkeys(("rhyme", "tokens"), "the minimum of rhymes")
        measures["rhymes"] = "SELECT poem_id, line_no, 1 AS n FROM rhyme_pairs"
    check_layers(store, poem_ids, readers)

    def measure(db: duckdb.DuckDBPyConnection, poems: PoemRange) -> dict[str, Integers]:
        columns = dict(zip(("poem_id", "line_no"), poems.lines(), strict=True))
        for name, query in measures.items():
            with poems.alone(db):
                found = db.sql(f"FROM ({query}) WHERE {poems.condition}").to_arrow_table()
            rows = poems.rows(found["poem_id"].to_numpy(), found["line_no"].to_numpy())
            columns[name] = np.bincount(rows + 1, found["n"].to_numpy(), poems.size + 1)[1:].astype(np.int32)
        keep = columns.pop("in_metre") > 0 if "in_metre" in columns else slice(None)
        return {name: column[keep] for name, column in columns.items()}

    parts = list(over_ranges(store, poem_ranges(store, poem_ids), measure))
    names = ["poem_id", "line_no", *(name for name in measures if name != "in_metre")]
    lines = {name: np.concatenate([np.empty(0, np.int32), *(part[name] for part in parts)]) for name in names}
    places = np.zeros(poem_ids.max(initial=0) + 1, np.int32)
    places[poem_ids] = np.arange(len(poem_ids))
    lines["place"] = places[lines["poem_id"]]
    order = np.argsort(lines["place"], kind="stable")
    return {name: column[order] for name, column in lines.items()}


def _spans(units: Integers, places: Integers, sampling: Sampling, split: bool) -> Iterator[tuple[int, int]]:
    """Where each sample starts and stops among one run's lines. `units` counts the units up to each line's end."""
    before = np.concatenate([[0], units])
    start = 0
    while before[start] + sampling.size <= before[-1]:
        # A poem is counted at its last line, so a sample of poems ends there too.
        stop = int(before.searchsorted(before[start] + sampling.size))
        yield start, stop
        if sampling.step:
            start = int(before.searchsorted(before[start] + sampling.step))
        else:
            start = stop if split else int(places.searchsorted(places[stop - 1], "right"))
        if start >= len(places):
            return


def _cut(poems: pa.Table, usable: pa.Table, lines: dict[str, Integers], sampling: Sampling) -> Samples:
    places = lines["place"]
    closes_poem = np.diff(places, append=np.int32(-1)) != 0
    sizes = {"lines": np.ones(len(places), np.int32), "tokens": lines.get("tokens"), "poems": closes_poem}[
        sampling.unit
    ]
    assert sizes is not None
    authors, langs, works, texts, kinds = (
        usable[name].to_pylist() for name in ("author", "lang", "work", "text", "kind")
    )
    tallies = _Tallies(poems, sampling)
    rows: list[tuple[object, ...]] = []
    spans = []
    bounds = np.flatnonzero(np.diff(usable["run"].to_numpy()[places], prepend=-1, append=-1))
    for first, last in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
        place = places[first]
        author, units = authors[place], np.cumsum(sizes[first:last])
        tally = tallies[author]
        tally.lines += last - first
        tally.longest = max(tally.longest, int(units[-1]))
        for start, stop in _spans(units, places[first:last], sampling, sampling.split_poems or kinds[place] == "prose"):
            span = slice(first + start, first + stop)
            tokens, rhymes = (int(lines[name][span].sum()) if name in lines else None for name in ("tokens", "rhymes"))
            if rhymes is not None and rhymes < sampling.min_rhymes:
                tally.most_rhymes = max(tally.most_rhymes or 0, rhymes)
                continue
            tally.samples += 1
            members = np.unique(places[span]).tolist()
            titles = {works[member] for member in members}
            work = titles.pop() if len(titles) == 1 else None
            label = f"{author or texts[place]}_{tally.samples}"
            rows.append((len(rows) + 1, label, author, langs[place], work, len(members), stop - start, tokens, rhymes))
            spans.append(span)
    lengths = [span.stop - span.start for span in spans]
    if sum(lengths) > MOST_SAMPLE_LINES:
        raise VersestoreError(
            f"These samples have {sum(lengths):,} lines in all, and the limit is {MOST_SAMPLE_LINES:,}. "
            "Choose a longer step, or fewer poems."
        )
    members_by_line = {"sample_id": np.repeat(np.arange(1, len(spans) + 1, dtype=np.int32), lengths)}
    for name in ("poem_id", "line_no"):
        members_by_line[name] = np.concatenate([lines[name][:0], *(lines[name][span] for span in spans)])
    return Samples(_table(rows, SAMPLE_SCHEMA), pa.table(members_by_line), tallies.table())


def _table(rows: list[tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=schema) if rows else schema.empty_table()


@dataclass
class _Tally:
    born: int | None
    excluded: str | None
    poems: int = 0
    lines: int = 0
    longest: int = 0
    most_rhymes: int | None = None
    samples: int = 0


class _Tallies(dict[str | None, _Tally]):
    """What became of each author's poems."""

    def __init__(self, poems: pa.Table, sampling: Sampling) -> None:
        self.sampling = sampling
        for author, born, excluded in zip(
            *poems.select(["author", "born", "excluded"]).to_pydict().values(), strict=True
        ):
            tally = self.get(author) or self.setdefault(author, _Tally(born if author else None, excluded))
            tally.poems += excluded is None

    def table(self) -> pa.Table:
        rows = [(author, t.born, t.poems, t.lines, t.samples, self._reason(t)) for author, t in self.items()]
        return _table(list(rows), AUTHOR_SCHEMA)

    def _reason(self, tally: _Tally) -> str | None:
        sampling = self.sampling
        if tally.samples:
            return None
        if not tally.poems:
            return tally.excluded
        if tally.most_rhymes is not None:
            return f"at most {tally.most_rhymes} rhyme pairs in a sample, of the {sampling.min_rhymes} needed"
        metre = f" in {sampling.metre}" if sampling.metre else ""
        return f"{tally.longest} of the {sampling.size} {sampling.unit}{metre} that a sample needs"
