"""What the workbench does to the folder and the store, asked in plain HTTP."""

import io
import json
import os
import re
import shlex
import shutil
import socket
import zipfile
from html import unescape
from urllib.parse import urlencode

import psutil
import pytest
from typer.testing import CliRunner

import versestore
from versestore.cli import app
from versestore.workbench.calls import quoted
from versestore.workbench.folder import Folder
from versestore.workbench.serving import open_workbench

ENDLESS = "SELECT count(*) FROM range(1000000000000000) a WHERE hash(a.range) = 1"
AUTHORS = "SELECT DISTINCT author, meta['role'] FROM poems ORDER BY ALL"


def example(bench, name):
    return (bench.folder.with_name("fresh") / name).read_text(encoding="utf-8")


def test_the_folder_and_store_follow_from_the_path(tmp_path):
    assert Folder.at(tmp_path / "new").store == tmp_path / "new" / "workbench.duckdb"
    assert Folder.at(tmp_path / "new" / "workbench.duckdb").texts == tmp_path / "new"
    (tmp_path / "a.duckdb").touch()
    assert Folder.at(tmp_path) == Folder.at(tmp_path / "a.duckdb")
    assert Folder.at(tmp_path).texts == tmp_path / "texts"  # what else lies beside a store is never read
    (tmp_path / "b.duckdb").touch()
    with pytest.raises(versestore.VersestoreError, match=r"several stores.*a\.duckdb, b\.duckdb"):
        Folder.at(tmp_path)
    with pytest.raises(versestore.VersestoreError, match="not a store"):
        open_workbench(tmp_path / "a.duckdb", browser=False)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(versestore.VersestoreError, match="in use"):
        open_workbench(tmp_path / "new", port=taken.getsockname()[1], browser=False)


@pytest.mark.parametrize("packed", [False, True])
def test_a_dropped_corpus_is_read_as_run_would_read_it(empty, packed):
    places = {"Hand A/hay.txt": "Hand A", "Hand B/eclipse.txt": "reference/Hand B", "Hand C/dawn.txt": "unknown"}
    files = {f"My Case/{place}/{name[7:]}": example(empty, name) for name, place in places.items()}
    if packed:
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        files = {"download.zip": content.getvalue()}
    assert "3 poems" in empty.drop(files).text
    assert empty.rows(AUTHORS) == [("Hand A", None), ("Hand B", "reference"), (None, None)]


def test_dropped_files_go_to_whom_the_user_says_and_stay_theirs(empty):
    for whose, name in {
        "author": "Hand A/hay.txt",
        "reference": "Hand B/eclipse.txt",
        "disputed": "Hand C/dawn.txt",
    }.items():
        empty.drop({f"scans/{name[7:]}": example(empty, name)}, whose=whose, name=whose[:3])
    assert "another file aut/hay.txt already" in empty.drop({"hay.txt": "Other"}, whose="author", name="aut").text
    before = empty.rows("FROM poems ORDER BY poem_id")
    assert empty.rows(AUTHORS) == [("aut", None), ("ref", "reference"), (None, None)]
    for file in ("aut/hay.txt", "reference/ref/eclipse.txt", "unknown/dawn.txt"):
        assert "done" in empty.post("/source/rule", file=file, stretch=2, role="verse").text
    assert empty.rows("FROM poems ORDER BY poem_id") == before


def test_a_file_that_cannot_be_read_is_listed_and_can_be_taken_out(bench):
    assert "Cannot read Hand A/bad.docx" in bench.drop({"Hand A/bad.docx": "no archive"}).text
    assert "1 file not in the store" in bench.get("/").text
    assert "Take this file out" in bench.get("/source", file="Hand A/bad.docx").text
    assert "not in the store" not in bench.post("/source/remove", file="Hand A/bad.docx").text
    versestore.correct(bench.store, "hay", 1, "metre", "T4")
    assert "would be lost" in bench.post("/source/remove", file="Hand A/hay.txt").text
    assert "32 poems" in bench.post("/source/remove", file="Hand A/hay.txt", force="on").text
    assert "32 poems" in bench.post("/read").text
    assert sorted(x.name for x in bench.folder.glob(".workbench/removed/*/Hand A/*")) == ["bad.docx", "hay.txt"]


def test_a_source_in_an_archive_can_be_ruled_on(bench):
    with zipfile.ZipFile(bench.folder / "Hand D.zip", "w") as archive:
        archive.writestr("a.txt", "A carter sings his only song\nTo horses that have heard it all\nAnd so he goes\n")
        archive.writestr("b.txt", "The river runs beside the mill\nAnd all the wheels are standing still\n")
    bench.post("/read")
    page = bench.post("/source/rule", file="Hand D.zip/a.txt", stretch=3, role="note")
    assert "ruled: note" in page.text and "The river" not in page.text


def test_the_commands_shown_repeat_the_work(bench, tmp_path, monkeypatch):
    copy = shutil.copytree(bench.folder, tmp_path / "case", ignore=shutil.ignore_patterns("*.duckdb"))
    bench.store.unlink()
    odd = '-O\'Neil "$HOME" `x` !'
    pages = [
        bench.post("/read"),
        bench.post("/source/rule", file="Hand A/hay.txt", stretch=[1, 2, 5], role="note"),
        bench.post("/source/rule", file="Hand A/snow.txt", stretch=5, ruling="start"),
        bench.post("/source/options", file="Hand B/eclipse.txt", author="Hand E", kind="verbatim"),
        bench.post("/annotate"),
        bench.post("/poem/details", id=2, author=odd, year=1850),
        bench.post("/poems/author", where="title = 'dawn'", name="Hand F"),
        bench.post("/poem/correct", id=2, line=1, layer="lemma", word=2, value=odd.replace(" ", ""), reviewer=odd),
        bench.post("/poem/correct", id=2, source="Hand A/market-day.txt", line=2, layer="rhyme", value=[1, 3]),
        bench.post("/poem/correct", id=2, line=6, layer="rhyme"),
        bench.post("/poem/undo", id=2, correction=2),
        bench.post("/audits/draw", layer="stress", size=5, author="Hand B", design="by-author", seed=3),
        bench.post("/sql/save", q="-- all\r\nSELECT title, '=1' AS formula FROM poems ORDER BY poem_id"),
        bench.get("/search", q="the", author="/", by="work"),
        bench.get("/parallels", author="/", other_author="Hand C"),
        *map(bench.get, ("/poems", "/poem?id=2", "/source?file=unknown/the-ladder.txt", "/audits", "/describe")),
    ]
    assert [page.text for page in pages if page.status != 200 or "refused" in page.text] == []
    saved = bench.get(re.search(r'id="rows" href="(.*?)"', pages[12].html)[1]).html
    monkeypatch.chdir(copy)
    for command in (page.commands[0] for page in pages):
        done = CliRunner().invoke(app, shlex.split(command)[1:])
        assert done.exit_code == 0, (command, done.output, done.exception)
    for query in ("FROM poems", "FROM lines", "FROM tokens", "SELECT * EXCLUDE (drawn_at) FROM audits"):
        own = versestore.sql("workbench.duckdb", f"{query} ORDER BY ALL").to_pylist()
        assert own == versestore.sql(bench.store, f"{query} ORDER BY ALL").to_pylist()
    assert saved.encode() == (copy / "rows.csv").read_bytes() and "'=1" in saved
    assert all(page.commands[0] in (bench.folder / ".workbench/history.txt").read_text("utf-8") for page in pages[:13])


def test_words_are_quoted_for_powershell():
    words = ["hay.txt", "Hand A", "@a,b", "it's $5", "a ’$’"]
    assert [quoted(x, windows=True) for x in words] == ["hay.txt", '"Hand A"', '"@a,b"', "'it''s $5'", "'a ’’$’’'"]


def test_bad_input_gets_a_message(bench):
    for words, answer in {
        "must be a whole number": bench.get("/poem", id="x"),
        "has no poem": bench.get("/poem", id=999),
        "Put text in plain single quotes": bench.get("/poems", where="author = Keats"),
        "There is no file": bench.get("/source", file="gone.txt"),
        "has no audit 9": bench.get("/review", audit=9, reviewer="A"),
        "Give your name first": bench.get("/review", audit=1),
        "no longer kept": bench.get("/sql/rows.csv", job="gone"),
        "First tick": bench.post("/source/rule", file="Hand A/hay.txt", role="note"),
        "is not a value for stress": bench.post("/poem/correct", id=1, line=1, layer="stress", value="x"),
        "at least one candidate": bench.post("/case/run", author="Hand A", role="out"),
    }.items():
        assert words in answer.text and answer.status < 500


def test_the_command_line_works_beside_it(bench):
    assert "33 poems" in bench.get("/").text and "Hand A" in bench.get("/poem", id=1).text
    with versestore.open_store(bench.store, write=True) as held:
        versestore.edit_poems(held, "poem_id = 1", {"author": "Ann Weir"})
        assert bench.send("GET", "/poem?id=1").status == 202
        while f"(PID {os.getpid()})" not in bench.send("GET", "/progress").text:
            pass
    assert "Ann Weir" in bench.get("/poem", id=1).text


def test_long_work_survives_a_reload_and_can_be_cancelled(bench):
    path = "/sql?" + urlencode({"q": ENDLESS})
    assert [bench.send("GET", path).status for _ in range(2)] == [202, 202]
    assert bench.get("/poem", id=1).status == 200  # readers share the store
    (query,) = (job for job, title in bench.running().items() if title == "Running the query")
    waiting = bench.start("/poems/author", where="poem_id = 1", name="Ann Weir").headers["Location"]
    assert "Waiting for its turn" in bench.send("GET", waiting).text
    bench.start("/stop", id=query)
    assert "done" in bench.get(waiting).text and "Stopped." in bench.get(path).text
    assert bench.rows("SELECT author FROM poems WHERE poem_id = 1") == [("Ann Weir",)]


def test_a_kill_loses_nothing_that_was_shown_as_saved_and_frees_the_store(bench, serving, tmp_path):
    with serving(shutil.copytree(bench.folder, tmp_path / "copy")) as own:
        assert "Correcting: done" in own.post("/poem/correct", id=1, line=1, layer="lemma", word=2, value="mow").text
        assert own.send("GET", "/sql?" + urlencode({"q": ENDLESS})).status == 202
        workers = psutil.Process(own.process.pid).children()
        own.process.kill()
        assert not [x for x in psutil.wait_procs(workers, 2)[1] if x.status() != psutil.STATUS_ZOMBIE]
    assert versestore.undo_corrections(own.store, [1])["value"].to_pylist() == ["mow"]


def test_a_case_with_no_author_gives_leads(empty):
    empty.drop({"ladder.txt": example(empty, "unknown/the-ladder.txt")}, whose="disputed")
    assert "gives only leads" in empty.get("/case").text
    assert "Running the case: done" in empty.post("/case/run", source="unknown/ladder.txt", listed=1).text
    assert "Leads, not a verdict" in next(empty.folder.glob("_reports/*")).read_text(encoding="utf-8")


def test_a_poem_leads_to_its_place_in_a_long_source(empty):
    poems = [
        {"title": f"No. {n}", "text": "\n".join(f"The tide is at {n} and {m}" for m in range(99))} for n in range(5)
    ]
    empty.drop({"book.jsonl": "\n".join(json.dumps(poem | {"lang": "en"}) for poem in poems)})
    link = unescape(re.search(r'href="([^"]*)#poem-5">Its source', empty.get("/poem", id=5).html)[1])
    assert 'id="poem-5"' in empty.get(link).html and 'id="poem-5"' not in empty.get("/source", file="book.jsonl").html
