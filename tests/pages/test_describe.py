"""The page that describes a corpus. The verse is model-written."""

import csv
import json
import re

import numpy as np
import pyarrow as pa
import pytest
from lxml import etree, html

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
    assert page.locator("#reader h1").text_content() == f"{MARKUP} 0"
    line = page.locator("#reader [data-line='3']")
    marks = line.locator("[data-mark]").evaluate_all("all => all.map(x => x.textContent + x.dataset.mark).join(' ')")
    assert marks == "e× i/ e× e/ i× a/ e× i/"
    assert line.locator(".letter").text_content() == "B"
    letters = page.locator("#reader .letter").all_text_contents()
    assert page.locator("#specimen .letter").all_text_contents() == letters[:14]


@pytest.mark.parametrize(
    ("lang", "text", "marked"),
    [
        ("fr", "Le triomphe a passé sur la route choisie", ["triOmphe", "choisIe"]),
        ("es", "La poesía vuelve con la tarde", ["poesÍa", "vuElve"]),
        ("en", "𝔄 radiance falls upon the sleeping town", ["rAdiance", "upOn"]),
    ],
)
def test_marks_stand_over_the_vowels_that_are_stressed(make_store, visit, tmp_path, lang, text, marked):
    versestore.describe(make_store(text, lang=lang), tmp_path / "a.html")
    script = "p => [...p.childNodes].map(x => x.dataset?.mark == '/' ? x.textContent.toUpperCase() : x.textContent)"
    assert set(marked) <= set("".join(visit(tmp_path / "a.html").eval_on_selector("#specimen .verse", script)).split())


def test_a_share_leads_to_its_lines_and_back_returns(described, visit):
    page = visit(described)
    page.locator("#feminine-table tr", has_text="Čech").locator("a").click()
    page.wait_for_selector("#reader .line")
    assert page.locator("#reader .line").count() == 2 * (2 + 6 + 10)
    page.locator("#reader .line a").last.click()
    assert "wind is blowing" in page.inner_text("#reader .target")
    page.go_back()
    page.go_back()
    page.wait_for_selector("main")
    assert 0 < page.locator("#feminine-table").bounding_box()["y"] < 720
    assert "The river in the night" in page.inner_text("#texts")


def test_an_open_poem_prints_whole(described, visit, printed):
    page = visit(described)
    page.goto(f"{described.as_uri()}#poem-1-90")
    page.wait_for_selector("#reader .target")
    text = printed(page)
    assert set(range(1, 103)) <= {int(number) for number in re.findall(r"(?m)^\s*(\d+)", text)}
    assert "Overview" not in text and "marks a stressed syllable" in text and "Book 0 · 1800" in text


def test_every_figure_leads_to_the_lines_that_it_counts(described, visit):
    page = visit(described)
    assert page.locator("article:not(:has(a[href^='#lines']))").count() == 0
    for figure, row, column, heading, size in [
        (
            "stress-I4",
            "Čech",
            4,
            "Stress in iambic tetrameter: a stress on syllable 2 · Čech",
            "The first 300 of 306 lines, in 3",
        ),
        ("caesura-I4", "Čech", 4, "The caesura in iambic tetrameter: after syllable 2 · Čech", "1 line, in 1 text"),
        ("feminine-in-time", "Book 3", 4, "Feminine endings · Book 3, 1815", "8 lines, in 1 text"),
        ("metres-in-time", "1845", 4, "Metres by period: iambic tetrameter · 1845–1849", "102 lines, in 1 text"),
    ]:
        link = page.locator(f"#{figure}-table tr", has_text=row).locator(f"td:nth-child({column}) a")
        page.goto(described.as_uri() + link.get_attribute("href"))
        assert page.locator("#reader h1", has_text=heading).inner_text() == heading
        assert page.inner_text("#reader .byline").startswith(size)


def test_words_are_found_in_any_line(described, visit):
    page = visit(described)
    page.fill("header [name=words]", "AT DÚSK")
    page.keyboard.press("Enter")
    page.wait_for_selector("#reader mark")
    assert page.locator("#reader mark").all_text_contents() == ["At dusk"] * 3
    page.click("#close")
    page.wait_for_selector("main")


def test_what_is_saved_says_what_it_is(described, visit):
    page = visit(described)
    with page.expect_download() as chart:
        page.click("#stress-I4 button[data-file]")
    with page.expect_download() as table:
        page.locator("#endings button", has_text="Save as CSV").first.click()
    svg = etree.parse(chart.value.path()).getroot()
    assert (svg.get("width"), svg[0].text) == ("760", "Stress in iambic tetrameter")
    assert {"Share of lines", "stressed,", "described”.", *LONG_NAME.split()} <= {
        *svg.itertext(),
        *" ".join(svg.itertext()).split(),
    }
    rows = list(csv.reader(table.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert rows[0] == ["Author", "Lines", "Share: masculine", "Share: feminine", "Share: other"]
    assert rows[1][1::2] == ["1020", f"{110 / 1020:.6g}"]
    size = """async (svg) => {
        const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
        return image.decode().then(() => [image.naturalWidth, image.naturalHeight]);
    }"""
    assert page.evaluate(size, etree.tostring(svg, encoding="unicode")) == [760, int(svg.get("height"))]


def test_rhyme_letters_start_again_unless_a_rhyme_runs_on(described, visit):
    def letters(scheme):
        lines = [{"stanza": at, "rhyme": x} for at, stanza in enumerate(scheme.split()) for x in stanza]
        script = "lines => { const found = rhymeLetters(lines); return lines.map(x => found.get(x.rhyme)) }"
        return "".join(chr(65 + number) for number in page.evaluate(script, lines))

    page = visit(described)
    assert letters("abab cdcd efef ghgh") == "ABAB" * 4
    assert letters("aba bcb cdc ded efe f") == "ABABCBCDCDEDEFEF"
    assert letters("abba abba cde cde") == "ABBAABBACDECDE"
    assert letters("".join(2 * chr(200 + n) for n in range(27)))[-4:] == "ZZAA"


def test_one_dated_poem_does_not_date_the_corpus(make_store, tmp_path):
    versestore.describe(make_store({"text": STANZA[0], "year": 1850}, FEMININE[0]), tmp_path / "a.html")
    assert "2 texts, 1 of them dated 1850" in html.parse(tmp_path / "a.html").getroot().text_content()


def test_quantitative_verse_has_figures_of_its_own(make_store, visit, tmp_path):
    """The lines open Vergil's Aeneid."""
    text = "Arma virumque cano, Troiae qui primus ab oris\nItaliam fato profugus Laviniaque venit\n"
    store = make_store(text + "litora, multum ille et terris iactatus et alto", lang="la")
    versestore.describe(store, tmp_path / "a.html")
    with pytest.raises(versestore.VersestoreError, match="its 15 syllables"):
        versestore.correct(store, "p1", 1, "stress", "10" * 7)
    tree = html.parse(tmp_path / "a.html").getroot()
    assert {row[1] for row in cells(tree, "foot_patterns-hexameter-table")} == {"DDSS", "DSDS", "DSSS"}
    assert cells(tree, "cadences-hexameter-table")[0][3] in ("33.3%", "66.7%")

    def shares(family):
        found = versestore.sql(store, tree.get_element_by_id(f"{family}-hexameter").find(".//pre").text_content())
        return {row["place"]: round(3 * row["share"]) for row in found.to_pylist() if row["subset"] is None}

    assert shares("feet") == {"2": 2, "3": 2, "4": 3}
    assert (shares("word_ends")["3a"], shares("elisions")) == (3, {"2c": 1, "3a": 1})
    assert "6" not in shares("accent_clashes")
    marks = visit(tmp_path / "a.html").eval_on_selector_all(
        "#specimen [data-mark]", "all => all.map(x => x.dataset.mark)"
    )
    assert "".join(marks[:7]) == "–⏑⏑–⏑⏑–"


@pytest.mark.parametrize("medium", ["phone", "A4"])
def test_nothing_overflows(described, visit, overflowing, broken_words, medium):
    page = visit(described)
    assert overflowing(page, medium) == broken_words(page) == []
    page.goto(f"{described.as_uri()}#poem-1")
    page.wait_for_selector("#reader h1")
    assert overflowing(page, medium) == []
