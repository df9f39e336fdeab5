"""The export call."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from versestore.corpus.exporting.poems import METADATA, ExportBatch, converted
from versestore.corpus.exporting.records import conllu, json_lines
from versestore.corpus.exporting.tei import CLOSING, OPENING, tei
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import PathLike, replacing
from versestore.store import StoreLike, open_store
from versestore.store.results import layers_of

_TEXT_FORMATS = {"jsonl": ("", json_lines, ""), "tei": (OPENING, tei, CLOSING), "conllu": ("", conllu, "")}
_SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "tei",
    ".tei": "tei",
    ".conllu": "conllu",
    ".parquet": "parquet",
}


def export(
    store: StoreLike, out: PathLike, to: str | None = None, *, where: str | None = None, text_only: bool = False
) -> pa.Table:
    """Write poems to one file, as the views show them, with corrections and edits. Returns how many there were.

    `to` is `tei`, `conllu`, `jsonl` or `parquet`; by default the file's suffix decides. `where` is a condition on
    `poems`, and `text_only` leaves the annotation out. JSON Lines and TEI can be ingested again with nothing lost.
    """
    to = to or _SUFFIXES.get(Path(out).suffix.lower())
    if to not in _SUFFIXES.values():
        raise VersestoreError("Give --to tei, conllu, jsonl or parquet, or a file name that ends in .xml or the like.")
    with open_store(store) as opened:
        target, condition = opened.output_path(out), opened.predicate(where)
        ((poems, lines),) = opened.rows(f"SELECT count(*), sum(line_count)::BIGINT FROM poems WHERE {condition}")
        if not poems:
            raise VersestoreError(f"{opened} has no poem{f' that meets the condition {where}' if where else 's'}.")
        layers = {} if text_only else layers_of(opened)
        with replacing(target) as scratch:
            if to in _TEXT_FORMATS:
                opening, records, closing = _TEXT_FORMATS[to]
                with scratch.open("wb") as file:
                    file.write(opening.encode())
                    file.writelines(converted(opened, condition, layers, lambda batch: b"".join(records(batch))))
                    file.write(closing.encode())
            else:
                _write_parquet(converted(opened, condition, layers, _with_metadata), scratch)
    return pa.table({"file": [str(target)], "format": [to], "poems": [poems], "lines": [lines]})


def _with_metadata(batch: ExportBatch) -> pa.Table:
    """A row for each line, with its poem's metadata."""
    poems = batch.store.query(f"""
        SELECT poem_id, {METADATA}, is_duplicate, meta, layers FROM poems LEFT JOIN (
            SELECT poem_id, list(layer ORDER BY layer) AS layers FROM _results
            WHERE active AND {batch.condition} GROUP BY ALL
        ) USING (poem_id) WHERE {batch.condition}
    """)
    rows = poems.take(pc.index_in(batch.lines["poem_id"], poems["poem_id"].combine_chunks()))
    for name in batch.lines.column_names[1:]:
        rows = rows.append_column(name, batch.lines[name])
    return rows


def _write_parquet(tables: Iterator[pa.Table], path: Path) -> None:
    import pyarrow.parquet as pq

    first = next(tables)
    with pq.ParquetWriter(path, first.schema, compression="zstd") as writer:
        for table in chain([first], tables):
            writer.write_table(table)
