"""Checks a layer's columns against its declaration, whether a file or a tagger gave them, and completes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.plugin.layers import Layer
from versestore.runtime.errors import VersestoreError

Columns = Mapping[str, pa.Array | pa.ChunkedArray]


class FaultyLine(VersestoreError):
    """A fault in one row of some columns. Its text follows the words "the line"."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = int(row)


def check_columns(layer: Layer, columns: Columns) -> None:
    """Raise `FaultyLine` unless the layer's columns among these have valid values, and fit the line."""

    def sizes(name: str) -> NDArray[Any]:
        return np.asarray(pc.list_value_length(columns[name]).fill_null(-1))

    present = [name for name in layer.columns if name in columns]
    tokens = sizes("forms") if "forms" in columns else np.full(len(columns[present[0]]), -1)
    for name in present:
        declared, listed = layer.columns[name], layer.is_list(name)
        if layer.per_token:
            for row in np.flatnonzero(((counts := sizes(name)) >= 0) & (counts != tokens))[:1]:
                raise FaultyLine(row, f"has misaligned {name}: {counts[row]} values for {max(tokens[row], 0)} forms")
        items = pc.list_flatten(columns[name]) if listed else columns[name]
        if declared.strict and (wrong := declared.misfit(items)) is not None:
            place = pc.index(items, wrong).as_py()
            row = pc.list_parent_indices(columns[name])[place].as_py() if listed else place
            raise FaultyLine(row, f"has {wrong!r}, which is no valid {name}")
    if layer.unit == "syllable" and layer.first in columns:
        counts, first = sizes(layer.first), columns[layer.first]
        faulty = np.zeros(len(counts), bool)
        for name, declared in layer.columns.items():
            given = sizes(name) if name in columns else -1
            faulty |= (given != counts) & ((given != -1) | (not declared.optional))
        if not layer.counts_syllables:
            rows, numbers = np.asarray(pc.list_parent_indices(first)), np.asarray(pc.list_flatten(first).fill_null(0))
            faulty[rows[(numbers < 1) | (numbers > tokens[rows])]] = True
        elif "syllable_tokens" in columns:
            for row in np.flatnonzero((counts >= 0) & (counts != (due := sizes("syllable_tokens").clip(0))))[:1]:
                raise FaultyLine(row, f"has misaligned {layer.first}: {counts[row]} values for {due[row]} syllables")
        for row in np.flatnonzero(faulty)[:1]:
            raise FaultyLine(row, f"has {', '.join(present)} and forms that do not agree")


def completed(lines: pa.Table, layer: Layer, lang: str) -> pa.Table:
    """The lines with the layer's derived columns, wherever they are missing."""
    for name, values in layer.derive(lines, lang).items():
        values = values if lines[name].null_count == len(lines) else pc.coalesce(lines[name], values)
        lines = lines.set_column(lines.column_names.index(name), layer.schema.field(name), values)
    return lines
