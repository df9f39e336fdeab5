"""The styles and table behaviour that all pages share."""

import pytest

import versestore
from versestore.pages.rendering import environment, in_order
from versestore.pages.words import metre_words

NAMES = ["Vrchlický", "Čech", "Chalupa", "Hálek", "=1+1", "W" * 60]
TEMPLATE = """{% extends "page.html" %}{% block body %}<table id="t" data-tools="cs">
<thead><tr><th>Name</th><th data-filter>Kind</th>
{% for _ in range(6) %}<th class="n">Lines</th>{% endfor %}</tr></thead>
<tbody>{% for name in names %}{% set number = loop.index %}
<tr><td>{{ name }}</td><td>{{ loop.cycle("odd", "even") }}</td>
{% for _ in range(6) %}<td class="n">{{ (number * 900)|number }}</td>{% endfor %}</tr>
{% endfor %}</tbody></table>{% endblock %}"""


@pytest.fixture
def page(visit, tmp_path):
    html = environment("versestore.pages").from_string(TEMPLATE).render(names=NAMES * 10)
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    return visit(tmp_path / "page.html")


def column(page, number):
    return page.locator(f"tbody td:nth-child({number}):visible").all_text_contents()


def test_tables_are_sorted_searched_filtered_and_saved(page):
    assert len(column(page, 1)) == 25
    page.get_by_text("Show all 60").click()
    page.locator("th button").first.click()
    assert list(dict.fromkeys(column(page, 1)))[1:5] == ["Čech", "Hálek", "Chalupa", "Vrchlický"]
    page.locator("th.n button").first.click()
    assert column(page, 3)[:2] == ["54,000", "53,100"]
    page.get_by_label("Search this table").fill("cech")
    assert column(page, 1) == ["Čech"] * 10
    page.get_by_label("Search this table").fill("")
    page.get_by_label("Kind").select_option("odd")
    assert set(column(page, 1)) == {"Vrchlický", "Chalupa", "=1+1"}
    with page.expect_download() as download:
        page.get_by_text("Save as CSV").click()
    assert '"\'=1+1","odd","4500"' in download.value.path().read_text(encoding="utf-8")
    page.emulate_media(media="print")
    assert page.inner_text(".filtered") == "Only 30 of 60 rows are shown: those with Kind: odd."


@pytest.mark.parametrize("medium", ["phone", "A4"])
def test_a_wide_table_fits(page, overflowing, medium):
    assert overflowing(page, medium) == []


def test_names_sort_as_their_language_does():
    with versestore.Store() as store:
        assert in_order(store, NAMES[:4], "cs") == ["Čech", "Hálek", "Chalupa", "Vrchlický"]
        assert in_order(store, ["b 3.10", "B 3.2", "Á"], "no such") == ["Á", "B 3.2", "b 3.10"]


def test_metres_have_plain_names():
    assert list(map(metre_words, ["I5f", "An2", "T9", "S11", "other"])) == [
        "iambic pentameter with a feminine ending",
        "anapaestic dimeter",
        "trochaic verse of 9 feet",
        "11-syllable verse",
        "other",
    ]
