import pytest

import versestore


@pytest.fixture
def review(browser, store, tmp_path):
    """Open the page for one poem's opening, and fail on any script error or request."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or faults.append(request.url))

    def visit(layer, poem):
        out = tmp_path / "review.html"
        versestore.audit_sample(store, layer, design="openings", where=f"source_id = '{poem}'", out=out)
        page.goto(out.as_uri())
        return page

    yield visit
    page.close()
    assert not faults


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def hand_in(page, store):
    with page.expect_download() as download:
        press(page, "d")
    return versestore.audit_import(store, download.value.path()).to_pylist()[0]


def test_a_review_by_keyboard_survives_a_reload_and_imports(review, store, column):
    raw, page = column("stress"), review("stress", "ferry")
    assert page.locator(".line.current [data-marks]").count() >= 6
    assert len(set(page.eval_on_selector_all(".letter", "all => all.map(e => e.style.background)"))) > 3
    page.fill("#reviewer", "Reader A")
    press(page, "Escape Enter ArrowRight Space Enter x n")
    page.keyboard.type('=odd, "very"')
    press(page, "Enter e Control+a 0 2 Enter")
    assert "will not do" in page.inner_text("#hint")
    press(page, "Control+a 0 0 1 Enter Enter ArrowUp u")
    page.reload()
    assert (page.inner_text("#count"), page.inner_text("#position")) == ("4 of 8 reviewed", "Item 5 of 8")
    counts = hand_in(page, store)
    assert (counts["ok"], counts["wrong"], counts["unreviewed"]) == (1, 3, 4)
    assert column("stress") == raw | {2: raw[2][0] + "10"[int(raw[2][1])] + raw[2][2:], 4: "001"}
    assert store.rows("SELECT reviewer, note FROM audit_labels WHERE item = 4") == [("Reader A", '=odd, "very"')]


def test_a_missed_rhyme_is_marked_on_both_its_lines(review, store, column, report):
    store.db.execute("UPDATE _layer_rhyme SET rhyme_group = CASE WHEN line_no IN (2, 4) THEN 1 END")
    page = review("rhyme", "orchard")
    press(page, "ArrowRight ArrowRight Space Enter Enter Enter Enter")
    assert page.locator(".letter").all_inner_texts() == ["A", "B", "A", "B"]
    hand_in(page, store)
    assert (report()["rhyme_precision"]["accuracy"], report()["rhyme_recall"]["accuracy"]) == (1, 0.5)
    assert column("rhyme_group", "orchard")[1] == column("rhyme_group", "orchard")[3] is not None


def test_verse_stays_text(review, store, column):
    page = review("pos", "007")
    shown = [text.split("  ")[0] for text in page.locator(".text").all_text_contents()]
    assert shown == [text for _, text in sorted(column("text", "007").items())]
    assert page.inner_text("mark") == "SUM"
    press(page, "e Control+a i n t j Enter")
    assert hand_in(page, store)["new_corrections"] == 1
    assert store.rows("SELECT upos FROM tokens WHERE form = 'SUM'") == [("INTJ",)]
