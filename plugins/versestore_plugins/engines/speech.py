"""What a tagger should see of a batch: its words in today's spelling, and nothing that is not speech."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import Context, items_of
from versestore_plugins.engines.arrays import Flags, offsets_of, owners
from versestore_plugins.engines.batch import Words, forms_of, with_column, words_of
from versestore_plugins.engines.modernising import modernised
from versestore_plugins.engines.tokens.marks import is_unspoken

Tag = TypeVar("Tag", bound=Callable[[Any, pa.Table, Context], pa.Table])


def _is_short_number(form: str) -> bool:
    return form.isdecimal() and len(form) < 4


def _line_numbers(forms: Words) -> Flags:
    """The line, stanza and footnote numbers that editions print beside the verse.

    One before a line is followed by a capital or a mark. One after it follows a mark, or is a multiple of five.
    """
    numbers = np.flatnonzero(forms.entries.passing(_is_short_number)[forms.ids])
    found = np.zeros(len(forms.ids), bool)
    for token, line in zip(numbers, np.searchsorted(forms.offsets, numbers, "right"), strict=True):
        start, end = max(token - 1, forms.offsets[line - 1]), min(token + 3, forms.offsets[line])
        number, *after = (forms.distinct[word].as_py() for word in forms.ids[token:end])
        if start == token:
            found[token] = not after or not after[0][:1].islower()
        elif after in ([], [")"], ["]"]):
            found[token] = not forms.distinct[forms.ids[start]].as_py()[-1:].isalnum() or int(number) % 5 == 0
    return found


def on_speech(*, line_numbers: bool) -> Callable[[Tag], Tag]:
    """Hide from a tagger's `tag` the tokens that are not speech, and show it the rest in today's spelling."""

    def decorate(tag: Tag) -> Tag:
        @wraps(tag)
        def tag_speech(self: Any, lines: pa.Table, context: Context) -> pa.Table:
            lines = modernised(lines, context.lang)
            forms = forms_of(lines)
            spoken = ~forms.entries.passing(is_unspoken)[forms.ids]
            if line_numbers:
                spoken &= ~_line_numbers(forms)
            if spoken.all():
                return tag(self, lines, context)
            for name in {"forms", "phonemes"}.intersection(lines.column_names):
                lines = with_column(lines, name, words_of(lines[name]).only(spoken).column())
            tagged = tag(self, lines, context)
            return pa.table({name: _restored(name, tagged[name], forms, spoken) for name in tagged.column_names})

        return tag_speech  # type: ignore[return-value]

    return decorate


def _restored(name: str, column: pa.ChunkedArray, forms: Words, spoken: Flags) -> pa.Array | pa.ChunkedArray:
    """A tagger's column, for all the tokens."""
    if name == "syllable_tokens":
        offsets = offsets_of(pc.list_value_length(column).to_numpy())
        first = forms.offsets[owners(offsets)]
        numbers = np.flatnonzero(spoken)[offsets_of(spoken)[first] + items_of(column).to_numpy() - 1] - first + 1
        return pa.ListArray.from_arrays(offsets.astype(np.int32), pa.array(numbers.clip(max=2**15 - 1), pa.int16()))
    if name not in ("upos", "xpos", "lemmas"):
        return column
    marks = forms.distinct.take(forms.ids[~spoken])
    if name != "lemmas":
        marks = pa.repeat(pa.scalar("PUNCT" if name == "upos" else None, pa.string()), len(marks))
    places = np.where(spoken, np.cumsum(spoken) - 1, np.count_nonzero(spoken) + np.cumsum(~spoken) - 1)
    return forms.per_token(pa.concat_arrays([items_of(column).cast(pa.string()), marks]).take(places))
