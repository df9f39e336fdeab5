"""JSON Lines and CoNLL-U."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from versestore.corpus.exporting.poems import MARKS, ExportBatch, spaces_after
from versestore.corpus.intake.sharing import is_scene
from versestore.plugin import tidy
from versestore.plugin.layers import SYLLABLES
from versestore.store import quote_name

POEMS_A_THREAD = 256


def json_lines(batch: ExportBatch) -> Iterator[bytes]:
    """A record for each poem, in the form that ingest reads."""
    poems, lines = list(batch.poems()), batch.lines
    starts = np.array([*(poem.rows.start for poem in poems), len(lines)], np.int32)
    texts, columns = _texts(lines, starts), _json_columns(batch, starts)
    for at, poem in enumerate(poems):
        about = {name: value for name, value in poem.about.items() if value is not None and value is not False}
        speakers, labels, shared = (columns[name][at] for name in MARKS)
        # That no line is shared is worth saying, or ingest would look for short lines to join.
        if (
            not shared
            and about["kind"] == "verse"
            and is_scene(about.get("work"), about.get("title"), poem.meta, [speakers])
        ):
            shared = [False] * (poem.rows.stop - poem.rows.start)
        extras = {"meta": poem.meta, "speakers": speakers, "labels": labels, "shared": shared}
        annotation = {name: values for layer in poem.layers for name in layer.columns if (values := columns[name][at])}
        yield msgspec.json.encode(
            {"id": about.pop("source_id"), **about, "text": texts[at]}
            | {name: value for name, value in extras.items() if value}
            | {"annotation": annotation}
        )
        yield b"\n"


def _texts(lines: pa.Table, starts: NDArray[np.int32]) -> list[str]:
    opens = (np.diff(lines["stanza_no"].to_numpy(), prepend=0) != 0) & (lines["line_no"].to_numpy() > 1)
    texts = pc.binary_join_element_wise(pc.if_else(opens, "\n", ""), lines["text"].combine_chunks(), "")
    return list(pc.binary_join(pa.ListArray.from_arrays(starts, texts), "\n").to_pylist())


def _json_columns(batch: ExportBatch, starts: NDArray[np.int32]) -> dict[str, list[Any]]:
    """Each column's JSON for each poem, or None where it says nothing. DuckDB writes it far faster than Python."""
    # An empty rhyme_group says that nothing rhymes; any other empty column says nothing.
    answers = {name for layer in batch.layers.values() for name, column in layer.columns.items() if column.allows_none}
    lists = {}
    for name in (*MARKS, *(name for layer in batch.layers.values() for name in layer.columns)):
        values = batch.lines[name].combine_chunks()
        filled = np.asarray(values if name == "is_shared" else values.is_valid())
        empty = None if name in answers else pa.array(~np.logical_or.reduceat(filled, starts[:-1]))
        lists[name] = pa.ListArray.from_arrays(starts, values, mask=empty)
    pieces = pa.table(lists).to_batches(POEMS_A_THREAD)
    with batch.store.registered(exported=pa.Table.from_batches(pieces)):
        written = batch.store.query(
            f"SELECT {', '.join(f'to_json({quote_name(name)})' for name in lists)} FROM exported"
        )
    return {
        name: [text and msgspec.Raw(text) for text in column.cast(pa.binary()).to_pylist()]
        for name, column in zip(lists, written.columns, strict=True)
    }


def conllu(batch: ExportBatch) -> Iterator[bytes]:
    """A sentence for each line. A line with no tokens yet is cut at its spaces."""
    for poem, lines in batch.poems_with_lines():
        rows = [f"# newdoc id = {poem.about['source_id']}"]
        rows += (
            f"# {name} = {value}"
            for name, value in poem.about.items()
            if value is not None and name not in ("source_id", "duplicate")
        )
        rows += (f"# meta::{key} = {value}" for key, value in poem.meta.items())
        commented = [
            "speaker",
            "label",
            *(name for layer in poem.layers for name in layer.columns if not layer.is_list(name)),
        ]
        # A syllable has no row, so its values are lists in comments.
        syllable_layers = [layer for layer in poem.layers if layer.unit == "syllable" and layer.name != SYLLABLES]
        of_syllables = ["syllable_starts", "syllable_ends"] * bool(syllable_layers) + [
            name for x in syllable_layers for name in x.columns
        ]
        for line in lines:
            text = line["text"]
            rows += ["# newpar"] * line["opens"]
            rows += f"# sent_id = {poem.poem_id}-{line['line_no']}", f"# text = {text}"
            rows += (f"# {name} = {tidy(str(line[name]))}" for name in commented if line[name] is not None)
            rows += (
                f"# {name} = {msgspec.json.encode(line[name]).decode()}"
                for name in of_syllables
                if line[name] is not None
            )
            rows += ["# is_shared = true"] * line["is_shared"]
            forms = line.get("forms") or text.split()
            labels = (line.get(name) or [None] * len(forms) for name in ("lemmas", "upos", "xpos", "phonemes"))
            tokens = zip(forms, spaces_after(text, forms), *labels, strict=True)
            rows += (f"{number}\t{_token(*token)}" for number, token in enumerate(tokens, 1))
            rows.append("")
        yield ("\n".join(rows) + "\n").encode()


@lru_cache(maxsize=200_000)
def _token(form: str, spaced: bool, lemma: str | None, upos: str | None, xpos: str | None, sounds: str | None) -> str:
    misc = [f"IPA={sounds.replace(' ', '')}"] if sounds else []
    cells = (form, lemma, upos, xpos, *[None] * 4, "|".join(misc if spaced else [*misc, "SpaceAfter=No"]))
    return "\t".join(tidy(cell or "") or "_" for cell in cells)
