"""Reads poems in the form that `templates/verse.js` draws."""

from collections.abc import Container, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from versestore.pages.words import metre_words
from versestore.plugin.layers import SYLLABLES, TOKENS
from versestore.plugin.words import token_spans
from versestore.store import Store
from versestore.store.results import among, read_lines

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
    own = store.query(f"SELECT label, speaker FROM _lines WHERE {among(ids)} ORDER BY poem_id, line_no")
    table = read_lines(store, ids, [*_LAYERS, *[TOKENS] * spans])
    found = own.to_pydict() | table.select([x for x in table.column_names if x in _COLUMNS.values()]).to_pydict()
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
