"""Replay both publications on the public corpora, and print the figures behind docs/scores.md.

python benchmarks/replicate.py DATA WORK

DATA holds corpora/ccv, dlk, sonetos and eltec-cze. WORK gets the stores, which a second run reuses, and every table
and plot.
"""

import argparse
import logging
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

import versestore

GERMAN = re.compile(
    "Brockes|Drollinger|Gottsched|Kuhlmann|Neukirch|Tersteegen|Goethe|Jacobi|M.+ller_(Friedrich|Wilhelm)|Pfeffel|Wieland"
    "|Eichendorff|Grillparzer|Schenkendorf|Schulze|Tieck"
)
EXPERIMENTS = ["table-3.5", "table-3.7", "table-3.9", "figure-3.2", "figure-3.4", "figure-3.5", "figure-3.6"]
SUBCORPORA = ["CS1", "CS2", "CS3", "DE1", "DE2", "DE3", "ES1", "ES2"]

Results = dict[str, dict[str, pa.Table]]


def build(store: Path, sources: Sequence[Path], *, text_only: bool, jobs: int | None) -> Path:
    if not store.exists():
        versestore.ingest(store, sources, text_only=text_only)
        if any(source.name.startswith("Goethe") for source in sources):
            versestore.merge_authors(store, "Goethe, Johann Wolfgang", ["Goethe, Johann Wolfgang von"])
    versestore.annotate(store, jobs=jobs)
    return store


def replay_book(corpora: Path, work: Path, name: str, jobs: int | None) -> Results:
    german = sorted(path for path in (corpora / "dlk").iterdir() if GERMAN.match(path.name))
    stores = [
        build(work / f"{lang}-{name}.duckdb", sources, text_only=name == "bare", jobs=jobs)
        for lang, sources in {"cs": [corpora / "ccv"], "de": german, "es": [corpora / "sonetos"]}.items()
    ]
    results: Results = versestore.replay("book", stores, work / f"book-{name}", only=EXPERIMENTS, jobs=jobs)
    return results


def rows(table: pa.Table, **wanted: Any) -> list[dict[str, Any]]:
    return [row for row in table.to_pylist() if all(row[name] == value for name, value in wanted.items())]


def show(header: Sequence[str], body: Iterable[Sequence[object]]) -> None:
    for cells in (header, ["---"] * len(header), *body):
        print("| " + " | ".join(map(str, cells)) + " |")
    print()


def book_row(results: Results, subcorpus: str) -> list[str]:
    scores, votes = results["figure-3.5"]["scores"], results["figure-3.6"]["scores"]
    lemmata, versification, both = rows(scores, subcorpus=subcorpus, size=500)
    ambiguous, agreed = rows(votes, subcorpus=subcorpus, size=500)
    authors = len(rows(results["table-3.5"]["authors"], subcorpus=subcorpus))
    medians = [f"{row['median']:.2f}" for row in (versification, lemmata, both)]
    p_value = "< 0.0001" if both["p_value"] < 0.0001 else f"{both['p_value']:.4f}"
    return [subcorpus, str(authors), *medians, p_value, f"{ambiguous['median']:.2f}", f"{agreed['median']:.2f}"]


def slides_rows(results: Results, features: str) -> Iterable[list[str]]:
    splits = (results[f"{features}-by-{split}"]["scores"].to_pylist() for split in ("passage", "work"))
    for pair in zip(*splits, strict=True):
        scores = [" / ".join(f"{100 * row[name]:.1f}" for name in ("precision", "recall", "f_score")) for row in pair]
        yield [f"{pair[0]['train']} × {pair[0]['test']}", pair[0]["weighting"], *scores]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--only", choices=["own", "bare", "slides"], action="append")
    options = parser.parse_args()
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    options.work.mkdir(parents=True, exist_ok=True)
    corpora = options.data / "corpora"
    for name in options.only or ["own", "bare", "slides"]:
        if name == "slides":
            store = build(options.work / "novels.duckdb", [corpora / "eltec-cze"], text_only=True, jobs=options.jobs)
            results = versestore.replay("slides", store, options.work / "slides", jobs=options.jobs)
            for features in ("delexicalised", "punctuation"):
                print(f"{features}\n")
                show(["Train × test", "Weighting", "By passage", "By work"], slides_rows(results, features))
        else:
            results = replay_book(corpora, options.work, name, options.jobs)
            print(f"{name}\n")
            header = ["Subcorpus", "Authors", "V", "L", "Both", "p", "Ambiguous", "Vote"]
            show(header, (book_row(results, subcorpus) for subcorpus in SUBCORPORA))


if __name__ == "__main__":
    main()
