"""The jobs that speed.py times. They use only the command line, so that another release can do them too."""

import json
import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from formats import WRITERS
from measuring import Failed, Measure, json_load_seconds, measure, phonemizer_seconds, plain_loop_seconds
from varying import Corpora

EXAMPLES = Path(__file__).parent.parent / "examples"
CORPORA = {
    "de": "corpora/dlk",
    "cs": "corpora/ccv",
    "fr": "corpora/french-verse.jsonl",
    "it": "corpora/italian-verse.jsonl",
    "ru": "corpora/russian-verse.jsonl",
    "es": "corpora/sonetos",
    "en": "corpora/english-verse.jsonl",
}
TASK = ("attribution/cs/known.jsonl", "attribution/cs/unknown.jsonl")
KINSMEN, NOVELS = "corpora/two-noble-kinsmen.jsonl", "corpora/english-novels"
# phonemizer is linear in the lines, so it is timed on an even sample of them and scaled.
BASELINE_LINES = 30_000
POEM = "Der Abend legt sich auf das Feld,\nUnd leiser wird die laute Welt.\n"
FEATURE_SETS = ("versification", "lemma:500", "versification,lemma:500")


@dataclass(frozen=True)
class Row:
    name: str
    measure: Measure | None
    note: str = ""


@dataclass
class Bench:
    """One versestore command, with a folder for its stores."""

    command: Sequence[str]
    corpora: Corpora
    folder: Path
    _annotated: dict[str, Measure] = field(default_factory=dict)

    def run(self, *words: object) -> Measure:
        self.folder.mkdir(exist_ok=True)
        return measure([*self.command, *map(str, words)], self.folder)

    def row(self, name: str, *words: object) -> Row:
        try:
            return Row(name, self.run(*words))
        except Failed as error:
            return Row(name, None, str(error))

    def rows(self, store: Path, lines: str, about: str) -> Iterator[Row]:
        """Time the command on each line. STORE stands for the store."""
        for line in map(str.strip, lines.strip().splitlines()):
            words = [store if word == "STORE" else word for word in shlex.split(line)]
            yield self.row(f"`{line.replace(' STORE', '')}`, {about}", *words)

    def sql(self, store: Path, query: str) -> list[dict[str, Any]]:
        return json.loads(self.run("sql", store, query, "--format", "json").output)

    def annotated(self, name: str, sources: Sequence[str], *options: str) -> tuple[Path, Measure]:
        """A store that jobs share and leave as it is, and what annotating it took."""
        store = self.folder / f"{name}.duckdb"
        if name not in self._annotated:
            self.run("ingest", store, *map(self.corpora.get, sources), "--text-only", *options)
            self._annotated[name] = self.run("annotate", store)
        return store, self._annotated[name]

    def corpus(self, lang: str) -> tuple[Path, Measure]:
        return self.annotated(lang, [CORPORA[lang]], "--lang", lang)

    def task(self) -> Path:
        return self.annotated("task", TASK)[0]

    def copy(self, store: Path) -> Path:
        return Path(shutil.copy(store, self.folder / "copy.duckdb"))


def run(name: str, sources: Sequence[str], bench: Bench) -> Iterator[Row]:
    yield bench.row(f"`run` on {name}", "run", *map(bench.corpora.get, sources))


def evaluate(bench: Bench) -> Iterator[Row]:
    """`evaluate` on the Czech task"""
    yield bench.row("`evaluate` on the Czech task", "evaluate", bench.task())


def _trained(bench: Bench, name: str, store: Path) -> Row:
    model = bench.folder / "trained.model"
    taken = bench.run("train", store, "--out", model)
    return Row(f"`train` on {name}", taken, f"a model of {model.stat().st_size / 1e6:.1f} MB")


def model(bench: Bench) -> Iterator[Row]:
    """`train` on the Czech task, and the size of its model"""
    yield _trained(bench, "the Czech task", bench.task())


def novels(bench: Bench) -> Iterator[Row]:
    """`train` on the English novels"""
    yield _trained(bench, "the novels", bench.annotated("novels", [NOVELS], "--prose", "--lang", "en")[0])


def annotate(lang: str, bench: Bench) -> Iterator[Row]:
    store, taken = bench.corpus(lang)
    count = bench.sql(store, "SELECT count(*) AS n FROM lines")[0]["n"]
    step = -(-count // BASELINE_LINES)
    sample = [row["text"] for row in bench.sql(store, f"SELECT text FROM lines WHERE hash(text) % {step} = 0")]
    baseline = phonemizer_seconds(lang, sample) * count / len(sample)
    yield Row(
        f"`annotate` {lang}",
        taken,
        f"{count:,} lines; phonemizer {baseline:.2f} s, ratio {taken.seconds / baseline:.2f}; "
        f"{store.stat().st_size / count:.0f} bytes a line; "
        f"the writer takes {count / taken.main_seconds:,.0f} lines a CPU-second",
    )


def ingest(bench: Bench) -> Iterator[Row]:
    """`ingest` of the Czech JSON with its annotation, and of a third of it, beside `json.load`"""
    for name, share in (("the Czech JSON", 1), ("a third of it", 1 / 3)):
        # Varied copies are bare text, so this job grows no larger than the corpus.
        folder = replace(bench.corpora, size=min(bench.corpora.size, 1) * share).get(CORPORA["cs"])
        baseline, taken = json_load_seconds(folder), bench.run("ingest", f"ccv-{share:.1f}.duckdb", folder)
        yield Row(f"`ingest` of {name}", taken, f"`json.load` {baseline:.2f} s, ratio {taken.seconds / baseline:.2f}")


def export(bench: Bench) -> Iterator[Row]:
    """JSON Lines export of the German corpus"""
    yield from bench.rows(bench.corpus("de")[0], "export STORE --out all.jsonl", "German")


def correct(bench: Bench) -> Iterator[Row]:
    """one correction in the German corpus, with a saved matrix"""
    lines = """
        features samples STORE all
        features matrix STORE m --set all --features versification:500,lemma:500
        correct STORE 10 1 lemma berichtigt --token 1
    """
    yield from bench.rows(bench.copy(bench.corpus("de")[0]), lines, "German")


def describe(bench: Bench) -> Iterator[Row]:
    """`describe` on the German corpus"""
    yield from bench.rows(bench.corpus("de")[0], "describe STORE", "German")


def store_commands(bench: Bench) -> Iterator[Row]:
    """the other commands that keep a corpus, on the German one"""
    store = bench.copy(bench.corpus("de")[0])
    (bench.folder / "new.txt").write_text(POEM, encoding="utf-8")
    yield bench.row("`--help`", "--help")
    yield bench.row("`run examples`", "run", EXAMPLES)
    yield bench.row("`annotate` when nothing changed, German", "annotate", store)
    lines = """
        ingest STORE new.txt --lang de
        annotate STORE
        sql STORE 'SELECT metre, count(*) FROM lines GROUP BY ALL'
        sql STORE 'SELECT upos, count(*) FROM tokens GROUP BY ALL'
        info STORE
        show STORE 10
        duplicates STORE
        authors suggest STORE
        edit STORE --where poem_id=10 --set meta.genre=ode
        audit sample STORE --layer stress --out sheet.csv --out review.html
        features export STORE --out matrix.npz
        export STORE --out all.parquet
        remove STORE --where poem_id=11 --force
        compact STORE
    """
    yield from bench.rows(store, lines, "German")


def analyses(bench: Bench) -> Iterator[Row]:
    """the other commands of attribution, on the Czech task and the Kinsmen"""
    store = bench.task()
    (found,) = bench.sql(
        store, "SELECT mode(author) AS author, min(poem_id) FILTER (author IS NULL) AS poem FROM poems"
    )
    lines = """
        train STORE --out task.model
        model-info task.model
        attribute STORE --model task.model
        verify STORE --model task.model
        report STORE
        explore dendrogram STORE --by author --save study.toml
        explore consensus STORE --by author
        explore pca STORE --by author
        explore curve STORE
        experiment replay study.toml STORE
    """
    yield from bench.rows(store, lines, "Czech task")
    judged = (store, "--model", "task.model")
    yield bench.row("`explain` of one poem, Czech task", "explain", *judged, "--poem", found["poem"])
    yield bench.row("`explore zeta`, Czech task", "explore", "zeta", store, found["author"])
    lines = """
        train STORE --out plays.model
        rolling STORE --model plays.model
        attribute STORE --model plays.model --by work
    """
    yield from bench.rows(bench.annotated("kinsmen", [KINSMEN])[0], lines, "Kinsmen")


def readers(bench: Bench) -> Iterator[Row]:
    """`ingest` of the English verse in every format, and of the plays and books"""
    store = bench.corpus("en")[0]
    poems = bench.sql(
        store,
        """SELECT author, 'Poem ' || poem_id AS title, string_agg(text, chr(10) ORDER BY line_no) AS text
           FROM poems JOIN lines USING (poem_id) GROUP BY author, poem_id ORDER BY poem_id""",
    )
    sources = {}
    for suffix in ("jsonl", "parquet", "conllu", "xml"):
        sources[f"an export as .{suffix}"] = path = bench.folder / f"verse.{suffix}"
        yield bench.row(f"`export` as .{suffix}, English", "export", store, "--out", path)
    for name, write in WRITERS.items():
        sources[name] = bench.folder / name
        write(poems, sources[name])
    sources |= {"TEI plays": bench.corpora.get("corpora/folger"), "books": bench.corpora.get("corpora/books")}
    for number, (name, path) in enumerate(sources.items()):
        yield bench.row(f"`ingest` of {name}", "ingest", f"read-{number}.duckdb", path, "--lang", "en")


def _one_draw(path: Path) -> np.ndarray:
    """The z-scores of ten samples by each of five authors."""
    frame = pd.read_parquet(path).reset_index()
    drawn = frame.groupby("author").filter(lambda rows: len(rows) >= 10).groupby("author").head(10)
    values = drawn.sort_values("author").filter(like=":").to_numpy(float)[:50]
    values = values[:, values.std(axis=0) > 0]
    return (values - values.mean(axis=0)) / values.std(axis=0)


def experiment(bench: Bench) -> Iterator[Row]:
    """`experiment compare` on CS2, beside a plain loop; it needs the whole Czech corpus"""
    store, subcorpus = bench.folder / "cs2.duckdb", ("--metre", "I5f", "--born", "1840-1855")
    bench.run("ingest", store, bench.corpora.data / CORPORA["cs"])
    bench.run("annotate", store)
    taken = bench.run("experiment", "compare", store, *subcorpus)
    bench.run("features", "samples", store, "cs2", *subcorpus, "--min-rhymes", 40)
    draws = []
    for features in FEATURE_SETS:
        bench.run("features", "export", store, "--set", "cs2", "--features", features, "--out", "cs2.parquet")
        draws.append(_one_draw(bench.folder / "cs2.parquet"))
    yield Row("`experiment compare` on CS2", taken, f"a plain loop over `SVC` {plain_loop_seconds(draws):.2f} s")


def _job(about: str, function: Callable[..., Iterator[Row]], *arguments: object) -> Callable[[Bench], Iterator[Row]]:
    job = partial(function, *arguments)
    job.__doc__ = about
    return job


JOBS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "run-czech": _job("`run` on a task of 20 Czech poets", run, "the Czech task", TASK),
    "run-sonnets": _job("`run` on the Spanish sonnets", run, "the sonnets", [CORPORA["es"]]),
    "run-kinsmen": _job("`run` on The Two Noble Kinsmen", run, "the Kinsmen", [KINSMEN]),
    "evaluate": evaluate,
    "model": model,
    "novels": novels,
    **{
        f"{'more-' * (lang in ('es', 'en'))}annotate-{lang}": _job(f"{corpus}, beside phonemizer", annotate, lang)
        for lang, corpus in CORPORA.items()
    },
    "ingest": ingest,
    "export": export,
    "correct": correct,
    "describe": describe,
    "more-commands": store_commands,
    "more-analyses": analyses,
    "more-readers": readers,
    "more-experiment": experiment,
}
