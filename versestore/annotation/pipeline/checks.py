"""Checks the shape of what a tagger returns, before any of it is stored."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin.column_check import FaultyLine, check_columns
from versestore.plugin.layers import TOKENS, Layer
from versestore.runtime.errors import VersestoreError


def checked_layer(output: object, lines: pa.Table, layer: Layer) -> pa.Table:
    """The layer's columns from a tagger's output, in the store's types."""
    if not isinstance(output, pa.Table):
        raise VersestoreError(f"returned {type(output).__name__}, not an Arrow table")
    if output.num_rows != lines.num_rows:
        raise VersestoreError(f"returned {output.num_rows} rows for {lines.num_rows} lines")
    for key in {"poem_id", "line_no"} & set(output.column_names):
        if not output[key].cast(pa.int32()).equals(lines[key]):
            raise VersestoreError("returned its rows in another order")
    columns = pa.Table.from_arrays([_column(output, layer, field) for field in layer.schema], schema=layer.schema)
    if layer.name == TOKENS and (columns["forms"].null_count or pc.list_flatten(columns["forms"]).null_count):
        raise VersestoreError("returned a null among its forms")
    counted = {name: lines[name] for name in ("forms", "syllable_tokens") if name in lines.column_names}
    try:
        check_columns(layer, counted | dict(zip(columns.column_names, columns.columns, strict=True)))
    except FaultyLine as error:
        raise VersestoreError(f"returned a line that {error}") from None
    if layer.unit in ("stanza", "poem"):
        _check_uniform(columns, lines.select(["poem_id", *["stanza_no"] * (layer.unit == "stanza")]), layer.unit)
    return columns


def _column(output: pa.Table, layer: Layer, field: pa.Field) -> pa.ChunkedArray | pa.Array:
    declared = layer.columns[field.name]
    if field.name not in output.column_names:
        if declared.optional:
            return pa.nulls(output.num_rows, field.type)
        raise VersestoreError(f"returned no column {field.name}")
    try:
        column = output[field.name].cast(field.type)
    except pa.ArrowException:
        raise VersestoreError(f"returned {field.name} as {output[field.name].type}, not {field.type}") from None
    return column


def _check_uniform(columns: pa.Table, keys: pa.Table, unit: str) -> None:
    """The lines of a stanza or a poem stand together, so it is enough to compare neighbours."""
    goes_on = np.all([np.diff(key) == 0 for key in keys.columns], axis=0)
    for name in columns.column_names:
        numbers = columns[name].combine_chunks().dictionary_encode(null_encoding="encode").indices
        if np.diff(numbers)[goes_on].any():
            raise VersestoreError(f"returned several values of {name} for one {unit}: give each of its lines the same")
