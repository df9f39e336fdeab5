"""The jobs that speed.py times. They use only the command line, so that another release can do them too."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import commands
from bench import CORPORA, KINSMEN, LYRIC_TASK, NOVELS, TASK, Bench, Row
from measuring import json_load_seconds, phonemizer_seconds

# phonemizer is linear in the lines, so it is timed on an even sample of them and scaled.
BASELINE_LINES = 30_000
EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def run(name: str, sources: Sequence[str], bench: Bench) -> Iterator[Row]:
    yield bench.row(f"`run` on {name}", "run", *map(bench.corpora.get, sources))


def examples(bench: Bench) -> Iterator[Row]:
    """`run` on the examples, and `attribute` of one of their files"""
    yield bench.row("`run examples`", "run", EXAMPLES, "--out", "examples.html")
    bench.run("ingest", "examples.duckdb", EXAMPLES)
    bench.run("annotate", "examples.duckdb")
    bench.run("train", "examples.duckdb", "--out", "examples.model")
    poem = EXAMPLES / "unknown" / "the-ladder.txt"
    yield bench.row("`attribute` of one file", "attribute", poem, "--model", "examples.model")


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
        f"the writer takes {taken.main_seconds:.1f} CPU-seconds",
    )


def ingest(bench: Bench) -> Iterator[Row]:
    """`ingest` of the Czech JSON with its annotation, and of a third of it, beside `json.load`"""
    for name, share in (("the Czech JSON", 1), ("a third of it", 1 / 3)):
        folder = bench.corpora.as_published(CORPORA["cs"], share)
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


def evidence(bench: Bench) -> Iterator[Row]:
    """`search` and `parallels` on the German corpus, `parallels` on Latin epic, and `date` on the Folger plays"""
    lines = """
        search STORE Liebe
        search STORE lemma:gehen --by author
        search STORE "tag:ADJ ... Nacht" --format csv
        search STORE rhyme:Herz --by match
        search STORE stress:1001* --by decade
        parallels STORE --where "author LIKE 'Pyra%'"
    """
    yield from bench.rows(bench.corpus("de")[0], lines, "German")
    book = """parallels STORE --where "source_id = 'statius.thebaid.1'" --against "work = 'aeneid'" --top 1000"""
    yield from bench.rows(bench.annotated("epic", ["corpora/latin-verse.jsonl"])[0], book, "Latin")
    yield from bench.rows(
        bench.annotated("folger", ["corpora/folger"])[0], """date STORE --where "year = 1606" """, "Folger"
    )


def _job(about: str, function: Callable[..., Iterator[Row]], *arguments: object) -> Callable[[Bench], Iterator[Row]]:
    job = partial(function, *arguments)
    job.__doc__ = about
    return job


JOBS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "run-examples": examples,
    "run-english": _job("`run` on a task of English lyrics", run, "the English task", LYRIC_TASK),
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
    "evidence": evidence,
    "more-commands": commands.keeping,
    "more-audits": commands.audits,
    "more-features": commands.features,
    "more-analyses": commands.analyses,
    "more-readers": commands.readers,
    "more-fetch": commands.fetch,
    "more-experiments": commands.experiments,
    "more-comparison": commands.comparison,
}
