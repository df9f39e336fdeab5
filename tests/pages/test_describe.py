"""The page that describes a corpus. The verse is model-written."""

import json

import numpy as np
import pyarrow as pa
import pytest
from lxml import html

import versestore

MARKUP = "<b>Hand</b> & </script><!--"
LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff, Hubert Blaine"
STANZA = ["The miller keeps his lantern lit,", "And by the weir he loves to sit;"]
FEMININE = ["The river in the night is flowing,", "And down the vale a wind is blowing."]


def poem(number):
    """The later the poem, the more feminine couplets it has. Each line is told apart from other poems' lines."""
    lines = FEMININE * (number + 1) + STANZA * (50 - number)
    if number in (2, 5, 7):
        lines[-2] = "At dusk, he keeps his lantern lit"
    feminine = [line in FEMININE for line in lines]
    bits = ["01010101" + "0" * weak for weak in feminine]
    return {
        "text": "\n".join(f"{' '.join(['*'] * number)} {line}" + "\n" * (at % 4 == 3) for at, line in enumerate(lines)),
        "author": ["Vrchlický", "Čech", MARKUP, LONG_NAME][number % 4],
        "title": f"{MARKUP} {number}",
        "work": f"Book {number}",
        "year": 1800 + 5 * number,
        "meta": {"genre": "ode" if number < 3 else "song"},
        "speakers": ["Ann", "Bess"] * 51 if number == 0 else None,
        "annotation": {"stress": bits, "beats": bits, "metre": ["I4"] * 102, "ending": ["mf"[x] for x in feminine]},
    }


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("describe")
    records = [*map(poem, range(10)), {"text": "It rained.", "kind": "prose"}]
    (folder / "poems.jsonl").write_text("\n".join(map(json.dumps, records)))
    with versestore.Store() as store:
        versestore.ingest(store, folder / "poems.jsonl", "en")
        versestore.annotate(store)
        versestore.edit_poems(store, "true", {"is_duplicate": False})
        yield store


@pytest.fixture(scope="module")
def described(store, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "corpus.html"
    versestore.describe(store, path)
    return path


def cells(tree, table):
    return [[cell.text_content() for cell in row] for row in tree.xpath(f"//table[@id='{table}']/tbody/tr")]


def test_figures_are_right_and_in_plain_words(described, store):
    tree = html.parse(described).getroot()
    assert [row[0] for row in cells(tree, "summary")] == ["All", MARKUP, "Čech", "Vrchlický", LONG_NAME]
    assert cells(tree, "feminine-table")[0][:3] == ["All", "1,020", f"{110 / 1020:.1%}"]
    assert cells(tree, "metres-table")[0] == ["All", "iambic tetrameter", "1,020", "100.0%"]
    assert [cell.split()[0] for cell in cells(tree, "stress-I4-table")[0][2:]] == ["0%", "100%"] * 4
    assert cells(tree, "pairs-table")[0][1] == "lit / sit"
    assert "It rises with date" in tree.get_element_by_id("feminine-in-time").text_content()
    assert "no clear trend" in tree.get_element_by_id("run_on-in-time").text_content()
    assert cells(tree, "schemes-table")[0][1] in ("AA", "AABB", "AAAA")
    assert cells(tree, "forms-table")[0][1] == store.value("SELECT mode(form) FROM poem_forms")
    assert tree.get_element_by_id("caesura-I4").find(".//svg") is not None
    assert "Left out: 1 text in prose." in tree.text_content()


def test_each_figure_has_a_query_that_runs_as_printed(described, store):
    tree = html.parse(described).getroot()
    results = {x.get("id"): versestore.sql(store, x.find(".//pre").text_content()) for x in tree.iter("article")}
    assert all(table.num_rows for table in results.values())
    assert results["feminine"]["share"][0].as_py() == pytest.approx(110 / 1020)


@pytest.mark.parametrize(
    ("by", "where", "names"),
    [
        ("genre", None, ["ode", "song"]),
        ("speaker", "work = 'Book 0'", ["Ann", "Bess"]),
        ("period", "year < 1815", ["1800–1804", "1805–1809", "1810–1814"]),
        (None, "author = 'Čech'", ["Book 1", "Book 5", "Book 9"]),
    ],
)
def test_ways_to_divide_a_corpus(store, tmp_path, by, where, names):
    assert versestore.describe(store, tmp_path / "a.html", by=by, where=where).column(0).to_pylist() == names


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "colour"}, "Choose from"),
        ({"by": "born"}, "a value for born"),
        ({"where": "kind = 'prose'"}, "no verse"),
        ({"out": "a.pdf"}, "end its name in .html"),
        ({"where": "author = ‘Čech’"}, "plain single quotes"),
    ],
)
def test_refusals(store, tmp_path, options, message):
    with pytest.raises(versestore.VersestoreError, match=message):
        versestore.describe(store, tmp_path / options.pop("out", "a.html"), **options)
    assert not list(tmp_path.iterdir())


def test_a_scene_s_form_counts_once_whoever_speaks_in_it(store, tmp_path):
    versestore.describe(store, tmp_path / "a.html", by="speaker", where="work = 'Book 0'")
    assert [row[:2] for row in cells(html.parse(tmp_path / "a.html"), "forms-shares")] == [["All", "1"]]


def test_verse_with_no_annotation_says_what_to_do(make_store, cli, tmp_path):
    done = cli("describe", make_store("One line", annotate=False), "--out", tmp_path / "a.html")
    assert "versestore annotate" in done.stderr
    assert "One line" in (tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("likeness", [2, 20, 1e6])
def test_intervals_cover_the_truth_however_poems_differ(store, likeness):
    draw, corpora, poems = np.random.default_rng(1), 1000, 12
    lines = draw.integers(20, 100, corpora * poems)
    hits = draw.binomial(lines, draw.beta(0.3 * likeness, 0.7 * likeness, len(lines)))
    with store.registered(drawn=pa.table({"corpus": np.arange(len(lines)) // poems, "hits": hits, "lines": lines})):
        covered = store.value("""
            SELECT avg((0.3 BETWEEN low AND high)::INTEGER)
            FROM (SELECT unnest(share_with_interval(hits, lines)) FROM drawn GROUP BY corpus)
        """)
    assert 0.93 <= covered <= 0.99


def test_a_poem_is_read_with_its_stresses_and_rhymes(described, visit):
    page = visit(described)
    page.locator("#texts a").first.click()
    assert page.locator("#reader h3").text_content() == f"{MARKUP} 0"
    line = page.locator("#reader [data-number='3']")
    marks = line.locator("[data-mark]").evaluate_all("all => all.map(x => x.textContent + x.dataset.mark).join(' ')")
    assert marks == "e· i/ e· ee/ i· a/ e· i/"
    assert (line.locator("u").text_content(), line.locator("b").text_content()) == ("lit", "B")


@pytest.mark.parametrize(
    ("word", "count", "syllabic", "after", "vowels"),
    [
        ("poeta", 2, True, True, ["o", "e"]),
        ("heaven", 1, False, False, ["ea"]),
        ("desires", 2, False, False, ["e", "i"]),
        ("lion", 2, False, False, ["i", "o"]),
        ("mlčí", 2, False, False, ["l", "í"]),
    ],
)
def test_marks_stand_over_the_vowels_that_are_spoken(described, visit, word, count, syllabic, after, vowels):
    places = visit(described).evaluate("given => nuclei(...given)", [list(word), count, syllabic, False, after])
    assert [word[start:end] for start, end in places] == vowels


@pytest.mark.parametrize("medium", ["phone", "A4"])
def test_nothing_overflows(described, visit, overflowing, medium):
    page = visit(described)
    assert overflowing(page, medium) == []
    page.evaluate("read('#poem-1')")
    assert overflowing(page, medium) == []
