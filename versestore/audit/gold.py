"""Reads a file of right answers, and finds its lines in a store."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from versestore.annotation.retraining.examples import read_conllu
from versestore.corpus.intake.ingest import ingest
from versestore.plugin.layers import TOKENS
from versestore.runtime.batches import STRINGS
from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import is_database
from versestore.store import Store, open_store
from versestore.store.anchors import match_lines, renumbered
from versestore.store.fields import WORD, Field, Line, Values, by_poem
from versestore.store.results import layers_of, read_lines

Matches = list[tuple["GoldPoem", int, dict[int, int]]]
"""Gold poems, each with a poem of the store and the number that its lines have there."""


@dataclass(frozen=True)
class GoldPoem:
    """Lines with the columns of the layers that the file gives. A poem comes once for each of its annotators."""

    source_id: str | None
    lines: list[Line]
    sentence: bool = False
    """Whether it is one line, which may stand anywhere in a poem."""


class _Record(msgspec.Struct):
    text: str
    id: str | int | None = None
    rhymes: list[list[list[int]]] | None = None


def read_gold(path: Path, lang: str, fields: Sequence[Field]) -> list[GoldPoem]:
    """The poems of a JSON Lines or CoNLL-U file, of another store, or of whatever `ingest` reads with annotation."""
    if path.suffix.lower() == ".jsonl":
        scanned = list(_json_lines(path, fields))
        if any(set(line) - {"line_no", "text"} for poem in scanned for line in poem.lines):
            return scanned
    if path.suffix.lower() == ".conllu":
        rows = read_conllu(path).to_pylist()
        return [GoldPoem(None, [row | {"line_no": 1, "text": " ".join(row["forms"])}], True) for row in rows]
    with open_store(path) if is_database(path) else Store() as other:
        if other.path is None:
            ingest(other, [path], lang=lang)
        names = dict(other.rows("SELECT poem_id, source_id FROM poems"))
        held = set(other.rows("SELECT poem_id, layer FROM sources"))
        layers = {TOKENS, *(name for field in fields for name in (*field.basis, field.layer.name))} & set(
            layers_of(other)
        )
        poems = by_poem(read_lines(other, names, sorted(layers)).to_pylist())
    for (poem_id, lines), field in product(poems.items(), fields):
        if (poem_id, field.layer.name) not in held:  # which is not the same as having the value none
            for line in lines:
                line.pop(field.column, None)
    return [GoldPoem(names[poem_id], lines) for poem_id, lines in poems.items()]


def _json_lines(path: Path, fields: Sequence[Field]) -> Iterator[GoldPoem]:
    for number, row in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").split("\n"), 1):
        if row.strip():
            try:
                yield from _poems(msgspec.json.decode(row, type=dict), fields)
            except (msgspec.DecodeError, VersestoreError) as error:
                raise VersestoreError(f"Cannot read line {number} of {path}: {error}") from None


def _poems(keys: dict[str, Any], fields: Sequence[Field]) -> Iterator[GoldPoem]:
    record = msgspec.convert(keys, _Record)
    texts = filter(str.strip, record.text.splitlines())
    bare: list[Line] = [{"line_no": number, "text": text} for number, text in enumerate(texts, 1)]
    source_id, scanned = None if record.id is None else str(record.id), [dict(line) for line in bare]
    for field in fields:
        values, column = keys.get(field.column), field.column
        if field.layer.unit == "poem" and column in keys:
            values = [values] * len(bare)
        if values is not None and not field.layer.is_list(column):
            if len(values := msgspec.convert(values, list[str | bool | int | None])) != len(bare):
                raise VersestoreError(f"it has {len(bare)} lines of text, and {len(values)} values of {column}.")
            for line, value in zip(scanned, values, strict=True):
                line[column] = value
    yield GoldPoem(source_id, scanned)
    for groups in record.rhymes or ():
        group_of = {position: number for number, group in enumerate(groups) for position in group}
        if outside := set(group_of) - set(range(len(bare))):
            raise VersestoreError(f"its rhymes name line {min(outside)}, and its lines are 0 to {len(bare) - 1}.")
        yield GoldPoem(source_id, [line | {"rhyme_group": group_of.get(n)} for n, line in enumerate(bare)])


def _letters(text: str) -> str:
    """What must be equal for two lines to be the same: editions and treebanks space and punctuate differently."""
    return "".join(WORD.findall(unicodedata.normalize("NFC", text))).casefold()


def find_poems(store: Store, gold: list[GoldPoem], poems: str) -> Matches:
    """Match poems by their id, else by their whole text, and sentences by their text."""
    stored = store.rows(f"""
        SELECT poem_id, source_id, list(text ORDER BY line_no) FROM _lines JOIN _poems USING (poem_id)
        WHERE {poems} GROUP BY ALL ORDER BY poem_id
    """)
    by_id = defaultdict(list)
    for poem_id, source_id, texts in stored:
        by_id[source_id].append((poem_id, texts))
    matches, rest = [], []
    for poem in gold:
        letters = [_letters(line["text"]) for line in poem.lines]
        named = [
            (poem_id, match_lines(letters, list(map(_letters, t)))) for poem_id, t in by_id.get(poem.source_id, ())
        ]
        poem_id, moves = max(named, key=lambda match: len(match[1]), default=(0, {}))
        if len(moves) * 2 > len(letters):
            matches.append((poem, poem_id, moves))
        else:
            rest.append((poem, tuple(letters)))
    wanted = {(poem.sentence, letters) for poem, letters in rest}
    places: dict[tuple[bool, tuple[str, ...]], tuple[int, int]] = {}
    for poem_id, _, texts in stored if rest else ():
        letters = list(map(_letters, texts))
        keys = [((False, tuple(letters)), 0), *(((True, (line,)), offset) for offset, line in enumerate(letters))]
        for key, offset in keys:
            if key in wanted:
                places.setdefault(key, (poem_id, offset))
    for poem, key_letters in rest:
        if place := places.get((poem.sentence, key_letters)):
            matches.append((poem, place[0], {n: n + place[1] for n in range(1, len(key_letters) + 1)}))
    return matches


def gold_values(matches: Matches, field: Field) -> pa.Table:
    """The matched lines' right values, under the store's `poem_id` and `line_no`."""
    rows, nothing = [], "" if field.declared.allows_none else None
    for poem, poem_id, moves in matches:
        if not poem.lines or field.column not in poem.lines[0] or (poem.sentence and field.notation == "tokens"):
            continue
        values = Values(field, poem.lines)
        for number, line_no in moves.items():
            line = poem.lines[number - 1]
            value: Any
            forms = line.get("forms")
            if field.layer.unit == "syllable":
                forms = [line["text"][start:end] for start, end in field.spans(line)]
            if field.per_part:
                value = line[field.column] and [field.text(item) or nothing for item in line[field.column]]
            else:
                (value,) = values.of_line(number).values()
                value = renumbered(value, moves) if field.notation == "group" else value or nothing
            if value is not None:
                rows.append({"poem_id": poem_id, "line_no": line_no, "forms": forms, "value": value})
    schema = {"poem_id": pa.int32(), "line_no": pa.int32(), "forms": STRINGS}
    return pa.Table.from_pylist(rows, pa.schema(schema | {"value": STRINGS if field.per_part else pa.string()}))
