import csv
import json
import shutil
import string
from itertools import product

import pytest
from lxml import etree

import versestore
from versestore import VersestoreError

MARKUP = "<b>$x^{</b> & </svg></script>"


@pytest.fixture
def visit(visit):
    """Also fail if a report logs anything, or is wider than its window."""
    pages = []
    yield lambda path: pages.append(visit(path)) or pages[-1]
    for page, width in product(pages, (1200, 380)):
        assert not page.console_messages()
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_run_attributes_the_examples(examples, cli, tmp_path):
    done = cli("run", examples, "--format", "json", cwd=tmp_path)
    assert {row["source_id"]: row["author"] for row in json.loads(done.stdout)} == {
        "unknown/the-ladder.txt": "Hand A",
        "unknown/the-compass.txt": "Hand B",
        "unknown/to-the-west-wind.txt": "Hand C",
    }
    assert "Sample size: " in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_run_refuses_a_bad_output_before_any_work(examples, tmp_path):
    for options in ({"out": tmp_path / "absent" / "r.html"}, {"out": tmp_path / "same", "store": tmp_path / "same"}):
        with pytest.raises(VersestoreError):
            versestore.run(examples, **options)
    assert not list(tmp_path.iterdir())


def test_a_report_with_two_authors(visit, poems, verse, make_store, tmp_path):
    known = [{**poem, "author": MARKUP if poem["author"] == "Poet B" else "Poet A"} for poem in poems("AB")]
    disputed = [{"title": MARKUP, "text": f"{verse('A', 50, 20)}\n{MARKUP}"}, {"text": verse("B", 50, 320)}]
    study = versestore.make_report(make_store(*known, *disputed), tmp_path / "report.html")
    page = visit(study.report)
    assert page.locator("h2").all_inner_texts() == [
        "Verdict",
        "Evidence",
        "Validation",
        "Annotation quality",
        "Methods",
    ]
    assert f"{MARKUP} is attributed to Poet A" in page.inner_text(".lead")
    assert f"The seed was 0. Versions: versestore {versestore.__version__}" in page.inner_text("#methods")
    assert page.locator("b").count() == 0

    assert not page.is_visible("#poem-18 table")
    page.click("#verdicts a >> nth=1")
    page.wait_for_selector("#poem-18 table")
    with page.expect_download() as download:
        page.click("[data-file='rolling.svg']")
    saved = etree.parse(download.value.path()).getroot()
    assert saved.tag == "{http://www.w3.org/2000/svg}svg" and "Poet A" in "".join(saved.itertext())


def test_a_report_with_fifty_authors(visit, poems, verse, tokenised, tmp_path):
    hands = [first + second for first in "AB" for second in string.ascii_uppercase[:25]]
    store = tokenised([*poems(hands, each=4), {"text": verse("AC", 50, 20)}])
    page = visit(versestore.make_report(store, tmp_path / "report.html", features="word").report)
    assert "Poet AC" in page.inner_text(".lead")
    assert page.locator("#candidates tbody tr").count() == 50


def test_a_report_with_nothing_disputed_shows_validation_and_audits(store, tmp_path):
    copy, sheet = shutil.copy(store, tmp_path / "copy.duckdb"), tmp_path / "sheet.csv"
    versestore.remove_poems(copy, where="author IS NULL")
    versestore.audit_sample(copy, "stress", size=20, out=sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({**row, "verdict": "ok"} for row in rows)
    versestore.audit_import(copy, sheet)
    study = versestore.make_report(copy, tmp_path / "report.html", features="word")
    page = etree.parse(study.report, etree.HTMLParser())
    assert study.model is None and "nothing to attribute" in page.xpath("string(//*[@class='lead'])")
    assert page.xpath("//*[@id='audits']//td/text()")[:3] == ["stress", str(len(rows)), "100%"]


def test_the_two_noble_kinsmen_is_divided_as_in_the_book(shared_data, tmp_path):
    store = tmp_path / "plays.duckdb"
    versestore.ingest(store, shared_data("two-noble-kinsmen") / "corpora" / "two-noble-kinsmen.jsonl")
    versestore.annotate(store, jobs=1)
    rows = versestore.attribute(store, versestore.train(store)).to_pylist()
    found = {row["title"]: row["author"] for row in rows}
    assert {found[scene] for scene in ("1.1", "1.2", "5.1", "5.4")} == {"Shakespeare"}
    assert {found[scene] for scene in ("2.2", "3.6", "5.2")} == {"Fletcher"}
