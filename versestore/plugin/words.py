"""Helpers for a batch's tokens: working once per word type, and finding tokens in the line that they spell out."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray


def poem_offsets(lines: pa.Table) -> NDArray[np.int64]:
    """The row at which each poem of a batch starts, followed by the number of rows."""
    poem_ids = lines["poem_id"].to_numpy()
    return np.append(np.flatnonzero(np.diff(poem_ids, prepend=-1)), len(poem_ids))


def list_offsets(column: pa.ChunkedArray | pa.Array) -> NDArray[np.int32]:
    """Where each row of a list column starts among its flattened items, followed by the number of items."""
    lengths = np.asarray(pc.list_value_length(column).fill_null(0))
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)


def items_of(column: pa.ChunkedArray | pa.Array) -> pa.Array:
    """The items of a list column, end to end."""
    items = pc.list_flatten(column)
    return items.combine_chunks() if isinstance(items, pa.ChunkedArray) else items


class WordTypes:
    """A list column, such as `forms`, as its distinct values and an index into them for each token."""

    def __init__(self, column: pa.ChunkedArray | pa.Array) -> None:
        encoded = items_of(column).dictionary_encode(null_encoding="encode")
        self._assign(encoded.dictionary, encoded.indices.to_numpy(), list_offsets(column))

    @classmethod
    def from_ids(cls, distinct: pa.Array, ids: NDArray[Any], offsets: NDArray[Any]) -> Self:
        """From the values, an index into them for each token, and where each line's tokens start."""
        made = cls.__new__(cls)
        made._assign(distinct, ids, offsets)
        return made

    def _assign(self, distinct: pa.Array, ids: NDArray[Any], offsets: NDArray[Any]) -> None:
        self._with_nulls, self.distinct = distinct, distinct.fill_null("")
        self.ids: NDArray[np.int64] = ids.astype(np.int64, copy=False)
        self.offsets: NDArray[np.int64] = offsets.astype(np.int64)

    @cached_property
    def types(self) -> list[str]:
        """The distinct values, which `distinct` has as an Arrow array. A null counts as the empty string."""
        return list(self.distinct.to_pylist())

    def per_type(self, values: Sequence[Any]) -> pa.ListArray:
        """A list column of strings, from one value for each type."""
        return self.per_token(pa.array(values, pa.string()).take(self.ids))

    def per_token(self, values: pa.Array) -> pa.ListArray:
        """A list column, from one value for each token."""
        return pa.ListArray.from_arrays(self.offsets.astype(np.int32), values)


def spells_out(forms: Sequence[str], line: str) -> bool:
    """Whether tokens are substrings of a line that leave out nothing but its spaces."""
    return "".join(forms).replace(" ", "") == line.replace(" ", "") and all(form and form in line for form in forms)


def token_spans(text: str, forms: Sequence[str] | None) -> list[tuple[int, int]]:
    """Where each token stands in its line. One that is not there gets an empty span."""
    spans, end = [], 0
    for form in forms or ():
        start = text.find(form, end)
        end = end if start < 0 else start + len(form)
        spans.append((end if start < 0 else start, end))
    return spans


def doubtful_lines(forms: pa.ListArray, lines: pa.StringArray) -> NDArray[np.int64]:
    """The rows for which `spells_out` may be false, found quickly. Rows with no forms are not among them."""
    tokens = forms.flatten()
    (token_bytes, token_starts), (text, line_starts) = _bytes_of(tokens), _bytes_of(lines)
    spaces = np.flatnonzero(text == ord(" "))
    letters, letter_starts = text[text != ord(" ")], line_starts - np.searchsorted(spaces, line_starts)
    first_tokens = list_offsets(forms)
    own_starts = token_starts[first_tokens]
    # Without its spaces, a line must be its tokens end to end.
    sizes = np.diff(letter_starts)
    sound = sizes == np.diff(own_starts)
    left, right = letters[np.repeat(sound, sizes)], token_bytes[np.repeat(sound, np.diff(own_starts))]
    sound[np.searchsorted(np.cumsum(sizes * sound), np.flatnonzero(left != right), "right")] = False
    # A token must start after each space, and none may be empty.
    rows = np.repeat(np.arange(len(lines)), np.diff(line_starts - letter_starts))
    is_start = np.zeros(len(token_bytes) + 1, bool)
    is_start[token_starts] = True
    after_spaces = spaces - np.arange(len(spaces)) + (own_starts - letter_starts)[rows]
    sound[rows[~is_start.take(after_spaces, mode="clip")]] = False
    sound[np.searchsorted(first_tokens, np.flatnonzero(np.diff(token_starts) == 0), "right") - 1] = False
    return np.flatnonzero(np.asarray(forms.is_valid()) & ~sound)


def _bytes_of(strings: pa.StringArray) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """The strings end to end, and where each starts, followed by the end."""
    _, offsets, data = strings.buffers()
    starts = np.frombuffer(offsets, np.int32)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts - starts[0]
