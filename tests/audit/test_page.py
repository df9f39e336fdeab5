import csv
import os
import re
from random import Random

import pytest

import versestore
from versestore import VersestoreError
from versestore.annotation.corrections.notation import parsed, shown
from versestore.audit.records import read_audits
from versestore.audit.verdicts import SPREADSHEET_ERROR


@pytest.fixture
def review(browser, store, tmp_path):
    """Open a copy of the page for one poem's opening, all in one browser, and fail on any script error or request."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on(
        "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request.url)
    )
    context.on("dialog", lambda dialog: dialog.accept())

    def visit(layer, poem, copy="review", name="Reader A"):
        out, page = tmp_path / f"{copy}.html", context.new_page()
        versestore.audit_sample(store, layer, design="openings", where=f"source_id = '{poem}'", out=out)
        page.goto(out.as_uri())
        if name:
            sign(page, name)
        return page

    yield visit
    context.close()
    assert not faults


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def sign(page, name):
    page.fill("#reviewer", name)
    press(page, "Enter")


def retype(page, text):
    press(page, "e")
    page.keyboard.insert_text(text)


def download(page):
    with page.expect_download() as started:
        press(page, "d")
    return started.value


def hand_in(page, store):
    return versestore.audit_import(store, download(page).path()).to_pylist()[0]


def verdicts(page):
    with download(page).path().open(encoding="utf-8-sig") as file:
        return [(row["verdict"], row["correction"]) for row in csv.DictReader(file)]


def labels(store):
    return store.rows("SELECT reviewer, item, verdict FROM audit_labels ORDER BY ALL")


def test_a_review_by_keyboard_survives_a_reload_and_imports(review, store, column):
    raw, page = column("stress"), review("stress", "ferry")
    assert page.locator(".line.marked [data-mark]").count() >= 6
    assert len(set(page.eval_on_selector_all(".letter", "all => all.map(e => e.style.cssText)"))) > 3
    press(page, "Enter ArrowRight Space Enter x n")
    page.keyboard.type('=odd, "very"')
    press(page, "Enter e 0 2 Enter")
    assert "will not do" in page.inner_text("#hint")
    press(page, "Control+a 0 0 1 0 0 1 Enter Enter ArrowUp u")
    page.reload()
    assert (page.inner_text("#count"), page.inner_text("#position")) == ("4 of 8 reviewed", "Item 5 of 8")
    counts = hand_in(page, store)
    assert (counts["ok"], counts["wrong"], counts["unreviewed"]) == (1, 3, 4)
    assert column("stress") == raw | {2: raw[2][0] + "10"[int(raw[2][1])] + raw[2][2:], 4: "001001"}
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
    shown = [text.split("  ")[0] for text in page.locator(".verse").all_text_contents()]
    assert shown == [text for _, text in sorted(column("text", "007").items())]
    assert page.inner_text("mark") == "SUM"
    press(page, "e i n t j Enter")
    assert hand_in(page, store)["new_corrections"] == 1
    assert store.rows("SELECT upos FROM tokens WHERE form = 'SUM'") == [("INTJ",)]


def test_two_reviewers_in_one_browser_keep_their_own_answers(review, store):
    one = review("stress", "orchard", "one")
    press(one, "Enter x")
    other = review("stress", "orchard", "other", name=None)
    assert (other.inner_text("#count"), other.input_value("#reviewer")) == ("0 of 4 reviewed", "")
    sign(other, "Reader B")
    press(other, "x Enter")
    one.reload()
    hand_in(one, store), hand_in(other, store)
    assert versestore.audit_agreement(store)["kappa"].to_pylist() == [-1]

    sign(one, "Reader C")  # a third person sits down at the first copy
    assert one.inner_text("#count") == "0 of 4 reviewed"
    sign(one, "reader a")
    assert one.inner_text("#count") == "2 of 4 reviewed"
    sign(one, "Reader A Weir")
    assert hand_in(one, store)["unreviewed"] == 2
    assert versestore.list_audits(store)["reviewers"].to_pylist() == [["Reader A Weir", "Reader B"]]


@pytest.mark.parametrize("starts_again", [False, True])
def test_the_name_comes_first_and_a_handover_overwrites_nothing(review, store, starts_again):
    page = review("stress", "orchard", name=None)
    press(page, "Enter Escape")
    assert page.is_hidden("#accept")
    page.keyboard.type("Ann")
    press(page, "Enter Enter Enter")
    hand_in(page, store)
    if starts_again:
        page.click("#restart")
        assert page.is_hidden("#accept")
    sign(page, "Bob")
    press(page, "d")
    assert "nothing to download" in page.inner_text("#problem")
    press(page, "x ArrowDown n")
    page.keyboard.type("Unsure")
    press(page, "Enter")
    hand_in(page, store)
    assert labels(store) == [("Ann", 1, "ok"), ("Ann", 2, "ok"), ("Bob", 1, "wrong"), ("Bob", 3, None)]


def test_shortcuts_work_on_a_russian_keyboard(review):
    page = review("stress", "orchard")
    keys = page.context.new_cdp_session(page)

    def strike(key, code):
        keys.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "text": key})

    strike("ч", "KeyX")
    with page.expect_download():
        strike("в", "KeyD")
    strike("у", "KeyE")
    assert (page.inner_text("#count"), page.evaluate("document.activeElement.id")) == ("1 of 4 reviewed", "answer")
    assert "у" not in page.input_value("#answer")


def test_all_of_a_line_s_tokens_show_with_their_boundaries(review):
    page = review("tokens", "ferry")
    retype(page, "The fer ry leav es be fore the light , " * 3)
    assert page.locator("#cuts span").all_inner_texts()[:3] == ["The", "fer", "ry"]
    assert page.eval_on_selector("#answer", "x => x.scrollHeight <= x.clientHeight && x.scrollWidth <= x.clientWidth")


def test_a_rhyme_that_is_clicked_and_taken_back_leaves_everything_as_before(review, store, column):
    raw, page = column("rhyme_group", "orchard"), review("rhyme", "orchard")
    press(page, "ArrowDown Enter Enter Enter g")
    before = verdicts(page)
    assert before == [("", ""), ("ok", ""), ("ok", ""), ("ok", "")]
    for take_back in (page.locator(".line").nth(1).click, lambda: press(page, "u"), lambda: press(page, "z")):
        page.locator(".line").nth(1).click()
        assert verdicts(page) == [("wrong", "2 3"), ("wrong", "1 3"), ("wrong", "1 2"), ("wrong", "none")]
        take_back()
        assert verdicts(page) == before
    assert hand_in(page, store)["new_corrections"] == 0
    assert column("rhyme_group", "orchard") == raw


def test_a_download_replaces_the_older_ones_of_its_review(review, store, column):
    raw, page = column("stress", "orchard"), review("stress", "orchard")
    press(page, "Space Enter Enter Space Enter")
    first = download(page)
    versestore.audit_import(store, first.path())
    page.clock.set_system_time("2099-01-01")  # a sheet is named by its second
    press(page, "j 1 Enter u ArrowDown x")
    second = download(page)
    assert re.fullmatch(r"audit-1-Reader-A-\d{4}-\d\d-\d\d-\d{6}\.csv", second.suggested_filename)
    for sheet in (second, first):
        (counts,) = versestore.audit_import(store, sheet.path()).to_pylist()
        assert (counts["ok"], counts["wrong"], counts["unreviewed"], counts["new_corrections"]) == (0, 2, 2, 0)
        assert labels(store) == [("Reader A", 2, "wrong"), ("Reader A", 3, "wrong")]
    assert [number for number, stress in column("stress", "orchard").items() if stress != raw[number]] == [3]
    assert versestore.list_corrections(store, status="active")["reviewer"].to_pylist() == ["Reader A"]
    versestore.audit_rename(store, "Reader A", "Ann")
    press(page, "u")
    hand_in(page, store)
    assert labels(store) == [("Ann", 2, "wrong")]


def test_the_page_says_when_a_word_s_correction_cannot_apply(review, store, caplog):
    page = review("tokens,lemma", "orchard")
    press(page, "j 5 Enter")
    retype(page, "pome")
    press(page, "Enter j 1 Enter")
    retype(page, "App les dropping in the grass ,")
    press(page, "Enter ArrowUp")
    assert "(item 5) cannot apply" in page.inner_text("#caution")
    press(page, "j 5 Enter")
    assert "cannot apply" in page.inner_text("#caution")
    assert versestore.audit_import(store, download(page).path())["new_corrections"].to_pylist() == [1, 0]
    assert "the lemma of 'Apples' in line 1 of orchard is kept, but cannot apply" in caplog.text


def test_the_page_reads_a_value_as_the_import_does(review, store):
    page, random = review("tokens,lemma,pos,sounds,stress,metre,ending,rhyme", "orchard"), Random(0)
    pieces = [*"0101 +-'’,;.3488 an/ˈː:ɪtʃsIifF!é", "none", "noun", "Feminine", "hexameter", "An", "#REF", "e\u0301"]
    typed = ["".join(random.choices(pieces, k=random.randint(0, 4))) for _ in range(1500)]
    typed += [
        "ˈæpəlz",
        "/'æ p ə l z/",
        "Apples dropping in the grass !",
        "Apples dropping in the gr ass",
        "i 5",
        *("1" * count for count in range(3, 12)),
        "2 88",
    ]
    for audit in read_audits(store):
        item, field = audit.items[1], audit.field

        def imported(text, item=item, field=field):
            try:
                value = parsed(field, text, item.poem, item.line_no, item.value)
            except VersestoreError:
                return None
            return None if SPREADSHEET_ERROR.fullmatch(text.strip()) else shown(field, value)

        script = "([key, typed]) => typed.map((text) => parsed(itemByKey.get(key), text))"
        read = page.evaluate(script, [f"{audit.audit_id}/1", typed])
        assert any(read)
        assert [(text, value) for text, value in zip(typed, read, strict=True) if value != imported(text)] == []


def test_nothing_typed_is_lost_or_let_through(review):
    page = review("sounds", "orchard")
    retype(page, "ˈæpəlz")
    assert "will not do" in page.inner_text("#hint")
    page.click("#next")
    page.reload()
    assert (page.inner_text("#position")[:7], page.input_value("#answer")) == ("Item 1 ", "ˈæpəlz")
    retype(page, "'æ p z")
    page.click("#next")
    press(page, "x ArrowUp Enter")
    assert verdicts(page)[:3] == [("wrong", "ˈæ p z"), ("wrong", ""), ("", "")]
    page.click("#restart")
    page.click("text=Go on with")
    assert page.inner_text("#count").startswith("2 of")


SCREENS = """() => {
    const start = place;
    const seen = items.map((item, n) => (show(n), [item.key, element("verdict").textContent, element("answer").value]));
    show(start);
    return seen;
}"""


@pytest.mark.parametrize("seed", range(int(os.environ.get("VERSESTORE_REVIEW_SEEDS", 1))))
def test_random_reviewing_ends_in_the_store_that_the_last_screens_showed(review, store, column, seed):
    random, names = Random(seed), ("Reader A", "Reader B")
    pages, sheets = [review("stress,metre,rhyme", "orchard", name, name) for name in names], []
    for _ in range(160):
        page = pages[turn := random.randrange(2)]
        match random.choices(range(8), (24, 24, 8, 8, 3, 6, 6, 2))[0]:
            case 0:
                press(page, random.choice(["Enter", "Enter", "Enter", "x", "u", "z", "z", "ArrowUp"]))
            case 1 if targets := page.query_selector_all("#digits button, .grouping .line"):
                random.choice(targets).dispatch_event("click")
            case 2:
                press(page, f"j {' '.join(str(random.randint(1, 12)))} Enter")
            case 3:
                retype(page, random.choice(["1010101", "T3", "2", "none", "3 4"]))
                press(page, "Enter Escape")
            case 4:
                page.reload()
            case 5 if page.evaluate("review.log.length"):
                sheets.append(download(page).path())
            case 6 if sheets:
                versestore.audit_import(store, random.choice(sheets))
            case 7:
                sign(page, names[turn])
    for page in pages:
        sheets.append(download(page).path())
    for sheet in (*sheets[-2:], *random.sample(sheets, 2)):
        versestore.audit_import(store, sheet)

    screens = [(name, *seen) for page, name in zip(pages, names, strict=True) for seen in page.evaluate(SCREENS)]
    answers = {
        (name, key): None if verdict == "Wrong, with no correction" else answer.replace("none", "")
        for name, key, verdict, answer in screens
        if verdict != "Not reviewed"
    }
    stored = store.rows("""
        SELECT reviewer, audit || '/' || item, if(verdict = 'ok', value, correction), layer, line_no FROM audit_labels
    """)
    assert {row[:2]: row[2] for row in stored} == answers
    given = {}
    for _, _, answer, layer, line_no in stored:
        given.setdefault((layer, line_no), set()).update({answer} - {None})
    agreed = {place: found.pop() for place, found in given.items() if len(found) == 1}
    groups = {no: {no, *map(int, value.split())} for (layer, no), value in agreed.items() if layer == "rhyme"}
    rhymes = column("rhyme_group", "orchard")
    for (layer, no), value in agreed.items():
        if layer != "rhyme":
            assert column(layer, "orchard")[no] == value
        elif all(other == groups[no] or other.isdisjoint(groups[no]) for other in groups.values()):
            assert {n for n in rhymes if n == no or rhymes[n] == rhymes[no] is not None} == groups[no]
    for row in versestore.list_corrections(store, status="active").to_pylist():
        assert agreed[row["layer"], row["line_no"]] == row["value"]


def test_the_page_fits_a_phone(review, overflowing):
    assert overflowing(review("pos", "ferry"), "phone") == []
