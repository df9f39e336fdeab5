"""The poems that a page holds: as `templates/verse.js` draws them, and as sets of lines that its figures lead to."""

from collections.abc import Container, Iterable, Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import numpy as np

from versestore.pages.words import metre_words
from versestore.plugin.layers import SYLLABLES, TOKENS
from versestore.plugin.words import token_spans
from versestore.store import Store
from versestore.store.results import among, read_lines

MOST_LINES = 100_000
"""A page that holds this many has about 12 MB."""
_LAYERS = ("stress", "quantity", "metre", "rhyme", SYLLABLES)
_COLUMNS = {
    **{"no": "line_no", "stanza": "stanza_no", "rhyme": "rhyme_group", "places": "nucleus_places"},
    **{name: name for name in ("text", "label", "speaker", "stress", "quantity", "metre", "syllables", "tokens")},
}


class Poem(NamedTuple):
    """`lines` has a list for each column that is not empty, since that takes the least room in a page."""

    id: int
    title: str
    author: str | None
    byline: str
    lang: str
    size: int
    """The number of lines in the whole poem."""
    metres: dict[str, str]
    lines: dict[str, list[Any]]

    def part(self, numbers: Iterable[int], *, without: Container[str] = ()) -> "Poem":
        """The same poem with only these of its lines, and `without` some columns."""
        wanted = set(numbers)
        rows = [at for at, number in enumerate(self.lines["no"]) if number in wanted]
        lines = {name: [values[at] for at in rows] for name, values in self.lines.items() if name not in without}
        return self._replace(lines=lines)


def scanned_poems(store: Store, poem_ids: Iterable[int], *, spans: bool = False) -> dict[int, Poem]:
    """Each poem with its scansion as corrected. With `spans`, its syllables and words can be clicked."""
    ids = list(poem_ids)
    printed = store.query(f"SELECT label, speaker FROM _lines WHERE {among(ids)} ORDER BY poem_id, line_no")
    table = read_lines(store, ids, [*_LAYERS, *[TOKENS] * spans])
    found = printed.to_pydict() | table.select([x for x in table.column_names if x in _COLUMNS.values()]).to_pydict()
    if spans:
        bounds = zip(table["syllable_starts"].to_pylist(), table["syllable_ends"].to_pylist(), strict=True)
        found["syllables"] = [list(zip(starts or (), ends or (), strict=False)) for starts, ends in bounds]
        found["tokens"] = list(map(token_spans, found["text"], table["forms"].to_pylist()))
    query = f"""
        SELECT poem_id, display_name, author, concat_ws(' · ', author, nullif(work, display_name), year), lang
        FROM poems WHERE {among(ids)}
    """
    about, poems, end = {row[0]: row for row in store.rows(query)}, {}, 0
    for poem_id, rows in groupby(table["poem_id"].to_pylist()):
        start, end = end, end + len(list(rows))
        columns = {name: found[column][start:end] for name, column in _COLUMNS.items() if column in found}
        lines = {name: values for name, values in columns.items() if values.count(None) < len(values)}
        metres = {code: metre_words(code) for code in dict.fromkeys(columns["metre"]) if code}
        poems[poem_id] = Poem._make((*about[poem_id], end - start, metres, lines))
    return poems


class Reader:
    """What `templates/reader.js` shows. It is `partial` if the page speaks of texts that it does not hold."""

    def __init__(self, poems: Iterable[Poem], *, partial: bool, unit: str = "line") -> None:
        self.poems, self.partial, self.unit = {poem.id: poem for poem in poems}, partial, unit
        self.sets: list[tuple[str, list[int]]] = []
        sizes = (len(poem.lines["no"]) for poem in self.poems.values())
        self._starts = dict(zip(self.poems, accumulate(sizes, initial=0), strict=False))

    def add(self, name: str, poem_ids: Sequence[int], line_nos: Sequence[int]) -> int | None:
        """Keep a set of lines, and return its number, or None if the page holds none of them."""
        lines = zip(poem_ids, line_nos, strict=True)
        places = np.unique([self._starts[poem] + number - 1 for poem, number in lines if poem in self._starts])
        if not len(places):
            return None
        # Counting through all the page's lines: how many to skip, how many to take, and so on.
        self.sets.append((name, np.diff(np.setxor1d(places, places + 1), prepend=0).tolist()))
        return len(self.sets) - 1

    @staticmethod
    def link(*sets: int | None) -> str | None:
        """The address of the lines that are in all these sets."""
        return None if None in sets else "#lines-" + "-".join(map(str, sets))
