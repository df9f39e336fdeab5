"""Cuts work into batches of whole poems, and moves them between processes."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

STRINGS = pa.list_(pa.string())
LINE_SCHEMA = pa.schema({"poem_id": pa.int32(), "line_no": pa.int32(), "stanza_no": pa.int32(), "text": pa.string()})

Poems = Sequence[tuple[int, int]]
"""Each poem's id and number of lines."""


def cut(poems: Poems, lines: int) -> Iterator[Poems]:
    """Consecutive groups of whole poems, each closed once it has this many lines."""
    start = size = 0
    for end, (_, count) in enumerate(poems, 1):
        size += count
        if size >= lines or end == len(poems):
            yield poems[start:end]
            start, size = end, 0


def pack(table: pa.Table) -> bytes:
    """A table as bytes. A pickled slice would carry its whole parent."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue().to_pybytes())


def unpack(data: bytes) -> pa.Table:
    return pa.ipc.open_stream(data).read_all()
