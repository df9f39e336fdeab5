"""Checks that tokens spell out their line, as the column `forms` must, and finds them in it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin.words import list_offsets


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
