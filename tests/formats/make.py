"""Saves a small store and model in today's formats, with what they show. Run it once for each new format:

python tests/formats/make.py NAME
"""

import csv
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import versestore

HERE = Path(__file__).parent
VIEWS = ("poems", "lines", "tokens", "syllables", "sources", "corrections", "audit_labels", "samples", "matrix_words")
VIEWS += ("stanzas", "poem_forms")


def fill(store, folder):
    examples = HERE.parent.parent / "examples"
    versestore.ingest(store, [examples])
    versestore.remove_poems(store, "author IS NOT NULL AND poem_id % 2 = 0")
    versestore.sql(store, "UPDATE _poems SET origin = '/examples/' || source_id", write=True)
    versestore.annotate(store)
    versestore.edit_poems(store, "poem_id = 1", {"year": 1900, "meta.genre": "lyric"})
    versestore.merge_authors(store, "Hand Z", ["Hand C"])
    versestore.correct(store, 1, 1, "lemma", "corrected", token=2)
    sheet = folder / "sheet.csv"
    versestore.audit_sample(store, "stress", size=5, out=[sheet])
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({**row, "verdict": "ok"} for row in rows)
    versestore.audit_import(store, sheet, reviewer="model")
    versestore.save_samples(store, "short", versestore.Sampling(size=24))
    versestore.save_matrix(store, "words", "short", "word:10")
    versestore.compact(store)


def main(name):
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(HERE / f"{name}.zip", "x", zipfile.ZIP_LZMA) as kept:
        store, model = Path(scratch, "store.duckdb"), Path(scratch, "hands.model")
        fill(store, Path(scratch))
        versestore.train(store, model)
        views = {view: versestore.sql(store, f"SELECT COLUMNS(*)::VARCHAR FROM {view} ORDER BY ALL") for view in VIEWS}
        expected = {
            "views": {view: table.to_pydict() for view, table in views.items()},
            "verdicts": versestore.attribute(store, model).select(["source_id", "author", "probability"]).to_pylist(),
        }
        kept.write(store, store.name)
        kept.write(model, model.name)
        kept.writestr("expected.json", json.dumps(expected))


if __name__ == "__main__":
    main(*sys.argv[1:])
