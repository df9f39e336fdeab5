"""The export call."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa

from versestore.corpus.exporting.poems import METADATA, Batch, batches
from versestore.corpus.exporting.records import conllu, json_lines
from versestore.corpus.exporting.tei import tei
from versestore.errors import VersestoreError
from versestore.files import PathLike, replacing
from versestore.store import StoreLike, open_store
from versestore.store.results import layers_of

_TEXT_FORMATS = {"jsonl": json_lines, "tei": tei, "conllu": conllu}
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
        found = batches(opened, condition, {} if text_only else layers_of(opened))
        with replacing(target) as scratch:
            if to in _TEXT_FORMATS:
                with scratch.open("wb") as file:
                    file.writelines(_TEXT_FORMATS[to](found))
            else:
                _write_parquet(found, scratch)
    return pa.table({"file": [str(target)], "format": [to], "poems": [poems], "lines": [lines]})


def _write_parquet(found: Iterable[Batch], path: Path) -> None:
    """A row for each line, with its poem's metadata."""
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    with ExitStack() as stack:
        writer = None
        for batch in found:
            lines = batch.lines
            poems = batch.store.query(f"""
                SELECT poem_id, {METADATA}, is_duplicate, meta, layers FROM poems LEFT JOIN (
                    SELECT poem_id, list(layer ORDER BY layer) AS layers FROM _results
                    WHERE active AND {batch.condition} GROUP BY ALL
                ) USING (poem_id) WHERE {batch.condition}
            """)
            rows = poems.take(pc.index_in(lines["poem_id"], poems["poem_id"].combine_chunks()))
            for name in lines.column_names[1:]:
                rows = rows.append_column(name, lines[name])
            writer = writer or stack.enter_context(pq.ParquetWriter(path, rows.schema, compression="zstd"))
            writer.write_table(rows)
