"""Parquet files: our own exports, with their annotation, and any other table of poems or lines."""

import io
from collections.abc import Iterator
from itertools import chain, groupby, takewhile
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from versestore.plugin import LAYERS, Poem, Source, VersestoreError, check_expansion
from versestore_plugins.readers.annotated import join_stanzas
from versestore_plugins.readers.fields import METADATA
from versestore_plugins.readers.tables import TableReader
from versestore_plugins.sheets import Sheet, cell_text

MOST_BATCH_ROWS = 10_000
MOST_BATCH_BYTES = 1024**3
_OURS = {"poem_id", "source_id", "line_no", "stanza_no", "text", "kind"}
_KNOWN = {*_OURS, *METADATA, "corpus", "meta", "layers", "is_duplicate", "speaker", "label", "is_shared"}


class ParquetReader(TableReader):
    name = "parquet"
    suffixes = (".parquet",)

    def sheets(self, source: Source) -> Iterator[Sheet]:
        names, rows = _open(source)
        yield chain([names], ([cell_text(value) for value in row.values()] for row in rows))

    def read(self, source: Source) -> Iterator[Poem]:
        names, rows = _open(source)
        if not _OURS.issubset(names):
            yield from super().read(source)
            return
        annotated = [name for layer in LAYERS.values() for name in layer.columns if name in names]
        others = [name for name in names if name not in _KNOWN and name not in annotated]
        seen = set()
        for poem_id, group in groupby(rows, lambda row: (row["poem_id"], row["source_id"])):
            if poem_id in seen:
                raise VersestoreError(
                    f"the lines of poem {poem_id[1]} are not together. Sort it by poem_id and line_no"
                )
            seen.add(poem_id)
            lines = sorted((row for row in group if (row["text"] or "").strip()), key=lambda row: row["line_no"])
            if lines:
                yield _poem(lines, annotated, others, source)


def _open(source: Source) -> tuple[list[str], Iterator[dict[str, Any]]]:
    import pyarrow.parquet as pq

    data = source.data()
    try:
        file = pq.ParquetFile(io.BytesIO(data))
    except (pa.ArrowException, OSError):
        raise VersestoreError("it is damaged, or its format is not what its name says") from None
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    check_expansion(max(sum(group.total_byte_size for group in groups), file.metadata.num_rows), len(data))
    # A value that is stored once may fill every row, so the expansion is counted again as it happens.
    size = min(MOST_BATCH_ROWS, MOST_BATCH_BYTES // max([1, *(group.total_byte_size for group in groups)]) + 1)
    parted = {name: value for name, value in _partition(source).items() if name not in file.schema_arrow.names}

    def rows() -> Iterator[dict[str, Any]]:
        full = 0
        for batch in file.iter_batches(size, use_threads=False):
            check_expansion(full := full + sum(map(_full_size, batch.columns)), len(data))
            yield from (row | parted for row in batch.to_pylist())

    return [*file.schema_arrow.names, *parted], rows()


def _full_size(column: Any) -> int:
    """In bytes, once each row has its own copy of a dictionary's value."""
    if pa.types.is_dictionary(column.type) and column.type.value_type in (pa.string(), pa.large_string(), pa.binary()):
        return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0)
    if pa.types.is_struct(column.type):
        return sum(map(_full_size, column.flatten()))
    return (
        _full_size(column.flatten())
        if pa.types.is_list(column.type) or pa.types.is_large_list(column.type)
        else int(column.nbytes)
    )


def _partition(source: Source) -> dict[str, str | None]:
    """A partitioned table keeps some columns only in the names of its folders, such as `author=Keats`."""
    folders = takewhile(lambda name: "=" in name, reversed(source.path.parent.parts))
    cells = (map(unquote, name.split("=", 1)) for name in folders)
    return {column: None if value == "__HIVE_DEFAULT_PARTITION__" else value for column, value in cells}


def _poem(lines: list[dict[str, Any]], annotated: list[str], others: list[str], source: Source) -> Poem:
    first = lines[0]
    columns = {name: [line[name] for line in lines] for name in first}
    meta = dict(first.get("meta") or {})
    # An empty column of a layer that the poem has says that the tagger found nothing.
    answered = {name for layer in first.get("layers") or () if layer in LAYERS for name in LAYERS[layer].columns}
    for name in others:
        if len(values := dict.fromkeys(map(cell_text, columns[name]))) == 1:
            meta[name] = first[name]
        else:
            source.set_aside(" ".join(values), f"column {name}")
    about: dict[str, Any] = {name: first.get(name) for name in METADATA}
    return Poem(
        join_stanzas([line["text"] for line in stanza] for _, stanza in groupby(lines, lambda line: line["stanza_no"])),
        id=first["source_id"],
        kind=first["kind"],
        corpus=first.get("corpus"),
        annotation={x: columns[x] for x in annotated if x in answered or columns[x].count(None) < len(lines)},
        meta=meta,
        speakers=columns.get("speaker"),
        labels=columns.get("label"),
        shared=columns.get("is_shared"),
        **about,
    )
