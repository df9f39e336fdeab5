"""The `more-` jobs, which between them time every other command and every reader."""

import os
import threading
import zipfile
from collections.abc import Iterator
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
from bench import CORPORA, KINSMEN, NOVELS, Bench, Row
from formats import WRITERS
from measuring import plain_loop_seconds

EXAMPLES = Path(__file__).parent.parent / "examples"
POEM = "Der Abend legt sich auf das Feld,\nUnd leiser wird die laute Welt.\n"
FEATURE_SETS = ("versification", "lemma:500", "versification,lemma:500")
FAMILY = "SELECT poem_id, line_no, forms[1] AS feature FROM layer_tokens"
PUBLISHED = {
    "the German JSON": CORPORA["de"],
    "TEI sonnets": CORPORA["es"],
    "TEI plays": "corpora/folger",
    "TEI novels": "corpora/eltec-cze",
    "books": "corpora/books",
}


def keeping(bench: Bench) -> Iterator[Row]:
    """the commands that keep a corpus, on the German one"""
    store = bench.copy(bench.corpus("de")[0])
    (bench.folder / "new.txt").write_text(POEM, encoding="utf-8")
    yield bench.row("`--help`", "--help")
    yield bench.row("`plugins`", "plugins")
    yield bench.row("`check-tagger espeak`", "check-tagger", "espeak")
    yield bench.row("`run examples`", "run", EXAMPLES)
    yield bench.row("`annotate` when nothing changed, German", "annotate", store)
    again = ("ingest", store, bench.corpora.get(CORPORA["de"]), "--text-only", "--lang", "de")
    yield bench.row("`ingest` when nothing changed, German", *again)
    lines = """
        ingest STORE new.txt --lang de --author Neu
        annotate STORE
        sql STORE 'SELECT metre, count(*) FROM lines GROUP BY ALL'
        sql STORE 'SELECT upos, count(*) FROM tokens GROUP BY ALL'
        info STORE
        show STORE 10
        duplicates STORE
        authors list STORE
        authors suggest STORE
        authors merge STORE Neu --into Neuer
        authors unmerge STORE Neu
        edit STORE --where poem_id=10 --set meta.genre=ode
        export STORE --out all.parquet
        remove STORE --where poem_id=11 --force
        compact STORE
    """
    yield from bench.rows(store, lines, "German")


def _fill(blank: Path, filled: Path, step: int) -> None:
    """Give a sheet of lemmata a wrong one in every so many rows."""
    sheet = pd.read_csv(blank, dtype=str, encoding="utf-8-sig", keep_default_na=False).assign(verdict="ok")
    sheet.loc[::step, ["verdict", "correction"]] = "wrong", "berichtigt"
    sheet.to_csv(filled, index=False)


def audits(bench: Bench) -> Iterator[Row]:
    """audits, corrections and retraining, on the German corpus"""
    store = bench.copy(bench.corpus("de")[0])
    yield from bench.rows(store, "audit sample STORE --layer lemma --out lemmata.csv --out review.html", "German")
    for name, step in (("one.csv", 10), ("other.csv", 15)):
        _fill(bench.folder / "lemmata.csv", bench.folder / name, step)
    bench.run("export", store, "--out", "gold.jsonl", "--where", "poem_id % 10 = 0")
    lines = """
        audit sheet STORE 1 --out lemmata.xlsx
        audit import STORE one.csv --reviewer A
        audit import STORE other.csv --reviewer B
        audit rename STORE B C
        audit list STORE
        audit report STORE
        audit errors STORE
        audit agreement STORE
        audit compare STORE --against gold.jsonl
        audit cost STORE --rate stress=0.1
        corrections list STORE
        retrain STORE --out retrained.npz
        corrections undo STORE --audit 1
    """
    yield from bench.rows(store, lines, "German")


def features(bench: Bench) -> Iterator[Row]:
    """the commands of the feature store, on the German corpus"""
    store = bench.copy(bench.corpus("de")[0])
    (bench.folder / "openings.sql").write_text(FAMILY, encoding="utf-8")
    lines = """
        features families STORE
        features add STORE openings.sql
        features samples STORE all
        features matrix STORE m --set all --features openings:100
        features export STORE --out matrix.npz
        features lines STORE lemma:und --limit 100
        features list STORE
        features refresh STORE
        features drop STORE matrix m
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
    """`ingest` of the English verse in every format, and of the corpora as they are published"""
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
    for number, (name, path) in enumerate(sources.items()):
        yield bench.row(f"`ingest` of {name}", "ingest", f"read-{number}.duckdb", path, "--lang", "en")
    for name, corpus in PUBLISHED.items():
        yield bench.row(f"`ingest` of {name}", "ingest", f"{name}.duckdb", bench.corpora.as_published(corpus))
    yield bench.row("`ingest` of novels", "ingest", "prose.duckdb", bench.corpora.as_published(NOVELS), "--prose")


def fetch(bench: Bench) -> Iterator[Row]:
    """`fetch` of the German corpus, from a mirror on this machine"""
    (archive := bench.folder / "mirror/tnhaider/DLK/archive/HEAD.zip").parent.mkdir(parents=True)
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for path in bench.corpora.as_published(CORPORA["de"]).rglob("*.json"):
            packed.write(path, f"DLK-main/DLK/meterized/json_DLK_v6/{path.name}")
    os.environ.update(no_proxy="127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=bench.folder / "mirror")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        row = bench.row("`fetch dlk`", "fetch", "dlk", "--base-url", f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    yield row


def experiments(bench: Bench) -> Iterator[Row]:
    """the experiments, on the German corpus, a third of the Czech one and the Kinsmen"""
    lines = """
        experiment subcorpus STORE
        experiment cross-validate STORE
        experiment importance STORE
        experiment sweep STORE --sizes 100,500
        experiment transfer STORE --sizes 100,500 --samples 3 --train 'poem_id % 2 = 0' --test 'poem_id % 2 = 1'
        experiment vote STORE
    """
    yield from bench.rows(bench.corpus("de")[0], lines, "German")
    bench.run("ingest", dated := bench.folder / "dated.duckdb", bench.corpora.as_published(CORPORA["cs"], 1 / 3))
    yield from bench.rows(dated, "experiment periods STORE", "Czech")
    yield from bench.rows(bench.annotated("kinsmen", [KINSMEN])[0], "experiment passages STORE", "Kinsmen")


def _one_draw(path: Path) -> np.ndarray:
    """The z-scores of ten samples by each of five authors."""
    frame = pd.read_parquet(path).reset_index()
    drawn = frame.groupby("author").filter(lambda rows: len(rows) >= 10).groupby("author").head(10)
    values = drawn.sort_values("author").filter(like=":").to_numpy(float)[:50]
    values = values[:, values.std(axis=0) > 0]
    return (values - values.mean(axis=0)) / values.std(axis=0)


def comparison(bench: Bench) -> Iterator[Row]:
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
