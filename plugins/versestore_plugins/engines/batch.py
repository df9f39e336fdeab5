"""What one tagger works out about a batch's words is kept for the next, which gets the same batch."""

from collections import deque
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from versestore.plugin import WordTypes

Value = TypeVar("Value")


class Forms(WordTypes):
    """The column `forms`. It is shared, so nothing in it may be changed."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        super().__init__(column)
        self.column = column
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], Value]) -> Value:
        if key not in self._kept:
            self._kept[key] = make()
        value: Value = self._kept[key]
        return value

    def odd(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Which types pass a test that no word of letters alone can pass."""
        found = np.zeros(len(self.types), bool)
        others = self.kept("odd", lambda: [at for at, form in enumerate(self.types) if not form.isalpha()])
        found[[at for at in others if test(self.types[at])]] = True
        return found


_recent: deque[Forms] = deque(maxlen=4)


def forms_of(lines: pa.Table) -> Forms:
    column = lines["forms"]
    for forms in reversed(tuple(_recent)):
        if forms.column.equals(column):
            return forms
    _recent.append(forms := Forms(column))
    return forms
