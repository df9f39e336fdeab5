"""Times whole commands beside their baselines, and prints a Markdown table.

    python benchmarks/speed.py DATA [PART...]

DATA holds the public corpora under corpora/: ccv, dlk, sonetos and english-verse.jsonl. Run it on an idle machine.
The parts are german, languages, czech, training, commands and ten-million; all but the last run by default.
"""

import argparse
import json
import shutil
import tempfile
from functools import cached_property
from pathlib import Path

import numpy as np
from measuring import Measure, command, json_load_seconds, phonemizer_seconds, plain_loop_seconds
from varying import write_varied_copies

import versestore

EXAMPLES = Path(__file__).parent.parent / "examples"
CORPORA = {"de": "dlk", "cs": "ccv", "es": "sonetos", "en": "english-verse.jsonl", "ru": "russian-verse.jsonl"}
# The baseline is linear in the lines, so it is timed on an even sample of them and scaled.
BASELINE_LINES = 200_000
POEM = "Der Abend legt sich auf das Feld,\nUnd leiser wird die laute Welt.\n"
FEATURE_SETS = ("versification", "lemma:500", "versification,lemma:500")


def report(job: str, measure: Measure, beside: str = "") -> None:
    print(f"| {job} | {measure.seconds:.2f} s | {measure.gigabytes:.2f} GB | {beside} |", flush=True)


def line_count(store: Path) -> int:
    return versestore.sql(store, "SELECT count(*) FROM lines")[0][0].as_py()


def one_draw(store: Path, features: str) -> np.ndarray:
    """The z-scores of ten samples by each of five authors of CS2."""
    sampling = versestore.Sampling(metre="I5f", born="1840-1855", min_rhymes=40)
    frame = versestore.feature_matrix(store, features, sampling).to_pandas()
    drawn = frame.groupby(level="author").filter(lambda rows: len(rows) >= 10).groupby(level="author").head(10)
    values = drawn.sort_index(level="author").to_numpy()[:50]
    values = values[:, values.std(axis=0) > 0]
    return (values - values.mean(axis=0)) / values.std(axis=0)


class Benchmarks:
    def __init__(self, corpora: Path, scratch: Path) -> None:
        self.corpora, self.scratch = corpora, scratch

    def annotate(self, lang: str) -> tuple[Path, Measure]:
        store = self.scratch / f"{lang}.duckdb"
        command("ingest", store, self.corpora / CORPORA[lang], "--lang", lang, "--text-only")
        count, measure = line_count(store), command("annotate", store)
        step = -(-count // BASELINE_LINES)
        sample = versestore.sql(store, f"SELECT text FROM lines WHERE hash(poem_id, line_no) % {step} = 0")[0]
        baseline = phonemizer_seconds(lang, sample.to_pylist()) * count / len(sample)
        start_up = self.start_up(store)
        report(
            f"`annotate` {lang}, {count:,} lines",
            measure,
            f"phonemizer {baseline:.2f} s: ratio {measure.seconds / baseline:.2f}, or "
            f"{(measure.seconds - start_up) / baseline:.2f} without {start_up:.2f} s of start-up; "
            f"{store.stat().st_size / count:.0f} bytes a line; "
            f"the writer takes {count / measure.main_seconds:,.0f} lines a CPU-second",
        )
        return store, measure

    def start_up(self, store: Path) -> float:
        """The time to annotate one poem of this store in workers, which is all start-up."""
        source, tiny = self.scratch / "one.jsonl", store.with_suffix(".one.duckdb")
        first = "SELECT lang, string_agg(text, chr(10)) AS text FROM poems JOIN lines USING (poem_id) WHERE poem_id = 1"
        source.write_text(json.dumps(versestore.sql(store, f"{first} GROUP BY ALL").to_pylist()[0]))
        command("ingest", tiny, source)
        return command("annotate", tiny, "--jobs", 2).seconds

    @cached_property
    def million(self) -> tuple[Path, Measure]:
        return self.annotate("de")

    def matrices(self, store: Path) -> Measure:
        features = "versification,lemma:500"
        return command("features", "export", store, "--features", features, "--out", self.scratch / "matrix.npz")

    def german(self) -> None:
        store = Path(shutil.copy(self.million[0], self.scratch / "changed.duckdb"))
        report("`annotate`, nothing changed", command("annotate", store, repeats=3))
        (self.scratch / "new.txt").write_text(POEM, encoding="utf-8")
        report("`ingest` of one more poem", command("ingest", store, self.scratch / "new.txt", "--lang", "de"))
        report("`annotate` after that", command("annotate", store))
        report("`--help`", command("--help", repeats=5))
        for query in (
            "SELECT metre, count(*) FROM lines GROUP BY ALL",
            "SELECT upos, count(*) FROM tokens GROUP BY ALL",
        ):
            report(f"`sql`: `{query}`", command("sql", store, query, repeats=3))
        report("Samples of 100 lines, with their versification and lemma matrix", self.matrices(store))

    def languages(self) -> None:
        for lang in ("cs", "es", "en", "ru"):
            self.annotate(lang)

    def czech(self) -> None:
        folder, store = self.corpora / "ccv", self.scratch / "ccv.duckdb"
        baseline, measure = json_load_seconds(sorted(folder.glob("*.json"))), command("ingest", store, folder)
        beside = f"`json.load` {baseline:.2f} s: ratio {measure.seconds / baseline:.2f}"
        report("`ingest` of the Czech corpus with its annotation", measure, beside)
        command("annotate", store)
        measure = command("experiment", "compare", store, "--metre", "I5f", "--born", "1840-1855", repeats=3)
        baseline = plain_loop_seconds([one_draw(store, names) for names in FEATURE_SETS])
        report("`experiment compare` on CS2: 4,500 fits", measure, f"a plain loop over `SVC` {baseline:.2f} s")

    def training(self) -> None:
        store, source, model = (self.scratch / name for name in ("twenty.duckdb", "twenty.jsonl", "twenty.model"))
        known = """poem_id IN (
            SELECT poem_id FROM poems WHERE NOT is_duplicate AND line_count <= 100 AND author IN (
                SELECT author FROM poems WHERE author NOTNULL GROUP BY author ORDER BY count(*) DESC LIMIT 20
            ) QUALIFY sum(line_count) OVER (PARTITION BY author ORDER BY hash(poem_id)) - line_count < 2500
        )"""
        versestore.export(self.million[0], source, where=known, text_only=True)
        command("ingest", store, source)
        command("annotate", store)
        report(f"`train` on {line_count(store):,} lines by 20 authors", command("train", store, "--out", model))
        found = self.scratch / "found.txt"
        found.write_text(POEM * 7, encoding="utf-8")
        report("`attribute` of a text file", command("attribute", found, "--model", model, repeats=3))

    def commands(self) -> None:
        store, out = Path(shutil.copy(self.million[0], self.scratch / "used.duckdb")), self.scratch
        report("`run examples`", command("run", EXAMPLES, "--out", out / "report.html"))
        book = ("--protocol", "book", "--metre", "I4", "--min-rhymes", 40)
        jobs = {
            "info": ("info", store),
            "show": ("show", store, 1000),
            "describe": ("describe", store, "--out", out / "corpus.html"),
            "duplicates": ("duplicates", store),
            "authors suggest": ("authors", "suggest", store),
            "audit sample": ("audit", "sample", store, "--layer", "stress", "--size", 200, "--out", out / "sheet.csv"),
            "evaluate --protocol book": ("evaluate", store, *book),
            "export to JSON Lines": ("export", store, "--out", out / "all.jsonl"),
            "train": ("train", store, "--out", out / "all.model"),
            "attribute": ("attribute", store, "--model", out / "all.model"),
            "explore dendrogram": ("explore", "dendrogram", store, "--by", "author"),
            "explore consensus": ("explore", "consensus", store, "--by", "author"),
            "features samples": ("features", "samples", store, "all"),
            "features matrix": (
                "features",
                "matrix",
                store,
                "m",
                "--set",
                "all",
                "--features",
                "versification:500,lemma:500",
            ),
            "correct, with that matrix saved": ("correct", store, 1000, 1, "lemma", "und", "--token", 1),
            "compact": ("compact", store),
        }
        for name, words in jobs.items():
            report(f"`{name}` on the million lines", command(*words))

    def ten_million(self) -> None:
        (original, million), folder, store = self.million, self.scratch / "copies", self.scratch / "huge.duckdb"
        folder.mkdir()
        write_varied_copies(original, folder, copies=9)
        command("ingest", store, self.corpora / "dlk", "--text-only")
        report("`ingest` of nine varied copies of the German corpus", command("ingest", store, folder))
        count, measure = line_count(store), command("annotate", store)
        size = store.stat().st_size / count
        beside = f"{measure.seconds / million.seconds:.1f} times the million; {size:.0f} bytes a line"
        report(f"`annotate` de, {count:,} lines", measure, beside)
        report("Samples and matrix of those", self.matrices(store))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["german", "languages", "czech", "training", "commands"])
    arguments = parser.parse_args()
    print("| Job | Time | Peak memory | Beside |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        benchmarks = Benchmarks(arguments.data / "corpora", Path(scratch))
        for part in arguments.parts:
            getattr(benchmarks, part.replace("-", "_"))()


if __name__ == "__main__":
    main()
