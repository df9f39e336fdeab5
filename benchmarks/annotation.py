"""Score the default taggers, from bare text, against gold annotation.

    python benchmarks/annotation.py GOLD... [--errors] [--lang CODE] [--set TAGGER.OPTION=VALUE]

A GOLD is a CoNLL-U file, a corpus whose own scansion `ingest` reads, or JSON Lines of poems: `text`, `lang`, and any of
`stress`, `beats`, `quantity` and `metre`, each with a value, a list of right values or null for every line that is not
blank. The quantity of a last syllable is not scored.
The first, third, fifth... poems are the open half, whose errors may be read. The others are held out.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import versestore
from versestore.annotation.retraining.examples import read_conllu
from versestore.plugin import find_language

FIELDS = ("stress", "beats", "quantity", "metre")
Poem = dict[str, Any]
Item = tuple[int, str, str, str, list[str], float | None]
"""A poem's number, a column, the line or word, our value, the right values, and our confidence."""


def read_gold(path: Path, lang: str | None, folder: Path) -> list[Poem]:
    if path.suffix == ".jsonl":
        return [{"lang": lang, **json.loads(row)} for row in path.read_bytes().splitlines() if row]
    if path.suffix == ".conllu":
        return [{**row, "lang": lang, "text": " ".join(row["forms"])} for row in read_conllu(path).to_pylist()]
    versestore.ingest(folder / "gold.duckdb", [path], lang=lang)
    lists = "".join(f", list({field} ORDER BY line_no) AS {field}" for field in FIELDS)
    query = f"""SELECT any_value(lang) AS lang, string_agg(text, chr(10) ORDER BY line_no) AS text {lists}
        FROM lines JOIN poems USING (poem_id) GROUP BY poem_id ORDER BY poem_id"""
    return versestore.sql(folder / "gold.duckdb", query).to_pylist()


def annotated(poems: list[Poem], settings: list[str], view: str, folder: Path) -> dict[int, list[dict[str, Any]]]:
    """Each poem's rows of a view."""
    source, store = folder / "bare.jsonl", folder / "bare.duckdb"
    bare = ({"id": str(number), "lang": poem["lang"], "text": poem["text"]} for number, poem in enumerate(poems))
    source.write_text("\n".join(map(json.dumps, bare)), encoding="utf-8")
    versestore.ingest(store, [source], jobs=1)
    versestore.annotate(store, settings=dict(s.split("=", 1) for s in poems[0].get("settings", []) + settings), jobs=1)
    rows = defaultdict(list)
    query = f"SELECT v.*, source_id FROM {view} v JOIN poems USING (poem_id) ORDER BY 1, 2, 3"
    for row in versestore.sql(store, query).to_pylist():
        rows[int(row["source_id"])].append(row)
    return rows


def line_items(number: int, poem: Poem, rows: list[dict[str, Any]]) -> Iterator[Item]:
    for field in filter(poem.get, FIELDS):
        tail = "0" if field == "stress" and find_language(poem["lang"]).counts_to_last_stress else ""
        for row, truth in zip(rows, poem[field], strict=True):
            if truth:
                right = [value.rstrip(tail) for value in ([truth] if isinstance(truth, str) else truth)]
                own = (row[field] or "").rstrip(tail)
                if field == "quantity":
                    own, right = own[:-1], [value[:-1] for value in right]
                yield number, field, row["text"], own, right, row["confidence"]


def word_items(number: int, poem: Poem, rows: list[dict[str, Any]]) -> Iterator[Item]:
    """The words that are all letters, whatever their lemma's case."""
    at_start, start = {row["char_start"]: row for row in rows}, 0
    for form, upos, lemma in zip(poem["forms"], poem["upos"], poem["lemmas"], strict=True):
        row, start = at_start.get(start, {}), start + len(form) + 1
        if form.isalpha() and upos and lemma:
            yield number, "upos", form, row.get("upos") or "", [upos], None
            yield number, "lemma", form, (row.get("lemma") or "").lower(), [lemma.lower()], None


def score(path: Path, options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        poems = read_gold(path, options.lang, Path(folder))
        view, items_of = ("tokens", word_items) if "forms" in poems[0] else ("lines", line_items)
        rows = annotated(poems, options.set, view, Path(folder))
    found = defaultdict(list)
    for number, poem in enumerate(poems):
        for _, field, text, ours, right, confidence in items_of(number, poem, rows[number]):
            found[field].append((number % 2, ours in right, np.nan if confidence is None else confidence))
            if options.errors and number % 2 == 0 and ours not in right:
                print(f"{field} {ours} for {' or '.join(right)}: {text}")
    for field, results in found.items():
        held, right, confidence = np.array(results).T
        halves = {"all": held >= 0, "open": held == 0, "held out": held == 1}
        shares = [f"{name} {right[half].mean():.3f} of {half.sum()}" for name, half in halves.items() if half.any()]
        print(f"{path.name}, {field}: {'; '.join(shares)}")
        for low, high in ((0, 0.6), (0.6, 0.8), (0.8, 0.9), (0.9, 1.1)) if options.confidence else ():
            if (band := (held == 1) & (confidence >= low) & (confidence < high)).any():
                print(f"  held out, confidence from {low}: {right[band].mean():.2f} of {band.sum()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the errors of the open half")
    parser.add_argument("--confidence", action="store_true", help="score each band of confidence")
    parser.add_argument("--lang", help="the language, for files that give none")
    parser.add_argument("--set", action="append", default=[], metavar="TAGGER.OPTION=VALUE")
    arguments = parser.parse_args()
    for gold in arguments.gold:
        score(gold, arguments)
