"""What the scripts share: their arguments, and the lines that they may learn from."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import versestore
from versestore.plugin import Context, WordTypes, find_language
from versestore_plugins.engines.espeak import EspeakTagger
from versestore_plugins.engines.modernising import modernised
from versestore_plugins.engines.tokens import Tokeniser
from versestore_plugins.engines.training import Training


def parser(description: str) -> argparse.ArgumentParser:
    found = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    found.add_argument("lang", help="the language's code")
    found.add_argument("store", type=Path, help="a store with its verse")
    found.add_argument("--exclude", nargs="+", type=Path, default=[], help="gold sets, in JSON Lines or CoNLL-U")
    found.add_argument("--out", type=Path, help="a folder for the model, in place of the language's own")
    return found


def recipe(lang: str) -> Training:
    return find_language(lang).rules("training") or Training()


def save(options: argparse.Namespace, name: str, content: bytes) -> None:
    folder = options.out or find_language(options.lang).folder / "models"
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.npz").write_bytes(content)
    print(f"{folder / name}.npz: {len(content) / 1e6:.2f} MB")


def gold_texts(paths: Sequence[Path]) -> list[str]:
    texts = []
    for path in paths:
        rows = path.read_text(encoding="utf-8").split("\n")
        if path.suffix == ".conllu":
            texts += [row.removeprefix("# text = ") for row in rows if row.startswith("# text = ")]
        else:
            texts += [json.loads(row)["text"] for row in rows if row]
    return texts


def read_lines(lang: str, store: Path, exclude: Sequence[Path], labels: Sequence[str] = (), most: int = 0) -> pa.Table:
    """The lines in a fixed random order of poems, less every poem that shares one with a gold set in any spelling."""

    def letters(texts: list[str]) -> list[str]:
        words = WordTypes(pc.split_pattern_regex(pa.array(texts, pa.string()), r"[^\pL\pM'’]+"))
        return pc.binary_join(words.per_type(find_language(lang).spelling_keys(words.types)), "").to_pylist()

    barred = {key for key in letters("\n".join(gold_texts(exclude)).split("\n")) if len(key) > 20}
    columns = ", ".join(["poem_id", "line_no", "stanza_no", "text", *labels])
    query = f"""SELECT {columns} FROM lines JOIN poems USING (poem_id) WHERE lang = $1 AND kind = 'verse'
        ORDER BY md5(source_id), poem_id, line_no"""
    most = most or recipe(lang).most_lines
    lines = versestore.sql(store, query, [lang]).slice(0, int(1.1 * most))
    poem_ids, keys = lines["poem_id"].to_numpy(), letters(lines["text"].to_pylist())
    lines = lines.filter(~np.isin(poem_ids, poem_ids[[key in barred for key in keys]]))
    return lines.slice(0, most)


def tokenised(lines: pa.Table, lang: str) -> pa.Table:
    return modernised(lines.append_column("forms", Tokeniser().tag(lines, Context(lang))["forms"]), lang)


def pronounced(lines: pa.Table, lang: str) -> pa.Table:
    """With tokens and sounds from today's taggers."""
    lines = tokenised(lines, lang)
    return lines.append_column("phonemes", EspeakTagger().tag(lines, Context(lang))["phonemes"])
