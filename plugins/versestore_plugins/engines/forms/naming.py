"""The columns of the layers of form."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore_plugins.engines.arrays import Flags, Ints, ranges
from versestore_plugins.engines.forms.definitions import Forms
from versestore_plugins.engines.forms.fitting import Fitter
from versestore_plugins.engines.forms.matching import RhymedLines
from versestore_plugins.engines.rhyme.layout import LineLayout

_READ = ("poem_id", "stanza_no", "text", "rhyme_group", "rhyme_kind", "metre")
_NONE = -1


def _first_fits(verse: RhymedLines, forms: Forms) -> tuple[Ints, Ints]:
    """For each line, the first form that fits its poem, and the row that opens its stanza of that form."""
    fitter = Fitter(verse)
    form_of, opening = np.full(len(verse.poem_starts), _NONE), np.full(verse.size, _NONE)
    for number, (form, patterns) in enumerate(forms):
        if not (undecided := form_of == _NONE).any():
            break
        starts, sizes = fitter.fit(form, patterns, undecided)
        form_of[verse.poem[starts]] = number
        opening[ranges(starts, sizes)] = np.repeat(starts, sizes)
    return form_of[verse.poem], opening


def _headings(lines: pa.Table, layout: LineLayout) -> Flags:
    """Which lines are stanza numbers or speakers' names that the edition sets as verse."""
    capitals = pc.match_substring_regex(lines["text"], r"^\P{Ll}*$").to_numpy()
    rows = np.flatnonzero(capitals & (layout.poem_mean(capitals) < 0.5) & lines["rhyme_group"].is_null().to_numpy())
    headings = np.zeros(layout.size, bool)
    headings[rows] = pc.match_substring_regex(lines["text"].take(rows), r"^\P{L}*(\p{Lu}|\pN).{0,24}$").to_numpy()
    return headings


def name_forms(lines: pa.Table, forms: Forms) -> pa.Table:
    lines = lines.select([name for name in _READ if name in lines.column_names])
    layout = LineLayout(lines)
    if not (headings := _headings(lines, layout)).any():
        return _name(lines, forms)
    named, row = _name(lines.filter(~headings), forms), np.cumsum(~headings) - 1

    def spread(column: str, unit: Ints) -> pa.ChunkedArray:
        source = np.full(layout.size, _NONE)
        source[unit[~headings]] = row[~headings]
        return named[column].take(pa.array(source[unit], mask=source[unit] == _NONE))

    units = {"form": layout.poem, "stanza_kind": layout.stanza, "found_stanza": np.arange(layout.size)}
    return pa.table({column: spread(column, unit) for column, unit in units.items()})


def _name(lines: pa.Table, forms: Forms) -> pa.Table:
    verse = RhymedLines(lines)
    form, opening = _first_fits(verse, forms)
    whole = np.array([*(one.whole for one, _ in forms), False])[form]
    in_lines = np.array([*(patterns[0].size == 1 for _, patterns in forms), False])[form]
    unbroken = verse.stanza_size == verse.poem_size

    # A stanza that the poem's form does not account for is judged as a poem of its own.
    covered = np.bincount(verse.stanza, opening != _NONE)[verse.stanza] >= 0.75 * verse.stanza_size
    kind = np.where(unbroken | (covered & ~whole), form, _NONE)
    if (apart := ~unbroken & (kind == _NONE)).any():
        stanzas = lines.drop_columns("poem_id").append_column("poem_id", pa.array(verse.stanza)).filter(apart)
        kind[apart] = _first_fits(RhymedLines(stanzas), forms)[0]

    # Any short poem has some number of lines, which makes no form of it.
    by_size = np.array([*(one.lines is not None for one, _ in forms), False])[form]
    form = np.where(by_size & (verse.total(opening == np.arange(verse.size)) == 1)[verse.poem], _NONE, form)

    opens = np.where(whole & ~unbroken, verse.stanza_place == 0, opening == np.arange(verse.size))
    count = np.cumsum(opens)
    number = count - (count - opens)[verse.poem_starts][verse.poem]
    names = pa.array([one.name for one, _ in forms], pa.string())
    return pa.table(
        {
            "form": names.take(pa.array(form, mask=form == _NONE)),
            "stanza_kind": names.take(pa.array(kind, mask=kind == _NONE)),
            "found_stanza": pa.array(number.astype(np.int32), mask=(opening == _NONE) | in_lines),
        }
    )
