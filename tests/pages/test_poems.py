"""The view of a scanned poem. The verse is model-written."""

import versestore
from versestore.pages.poems import scanned_poems
from versestore.pages.rendering import environment

TEMPLATE = """{% extends "page.html" %}{% from "views.html" import poem_view %}{% block body %}
{{ poem_view(poem, picks=["syllable", "rhyme"], anchor="line") }}{{ poem_view(poem.part([2]), picks=["word"]) }}
{% endblock %}
{% block script %}var picked = []; addEventListener("pick", ({ detail }) => picked.push(detail));{% endblock %}"""


def test_parts_are_picked_by_mouse_and_keyboard(make_store, visit, tmp_path):
    with versestore.open_store(
        make_store("The miller keeps his lantern lit,\nAnd, by the weir, he loves to sit")
    ) as store:
        (poem,) = scanned_poems(store, [1], spans=True).values()
    path = tmp_path / "poem.html"
    path.write_text(environment("versestore.pages").from_string(TEMPLATE).render(poem=poem), encoding="utf-8")
    page = visit(path)
    page.locator("#line-1 [data-pick=syllable]", has_text="keeps").click()
    for key in ("ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    page.click("#line-2 .letter")
    page.locator("[data-pick=word]", has_text="weir").click()
    picked = [(pick["kind"], pick["line"], pick["number"]) for pick in page.evaluate("picked")]
    assert picked == [("syllable", 1, 4), ("syllable", 2, 3), ("rhyme", 2, None), ("word", 2, 5)]
    page.click("#line-2 a")
    assert page.locator("#line-2.target .verse").text_content() == "And, by the weir, he loves to sit"
