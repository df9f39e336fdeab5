"""A scholar's way through the workbench, in a real browser."""

import json
from urllib.parse import quote

import pytest

import versestore

READY = 'main[data-awaited=""]:not([aria-busy])'
HOSTILE = "</script></textarea>\"'><img src=x onerror=alert(1)><b id=hostile>"


@pytest.fixture
def page(browser, bench):
    """Fails on a script error, a dialog that a text has opened, or a request to anywhere else."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(90_000)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message) if dialog.type == "alert" else 0, dialog.accept()))
    page.on("request", lambda asked: asked.url.startswith((bench.base, "blob:", "data:")) or faults.append(asked.url))
    page.goto(f"{bench.base}/history?token={bench.token}")
    assert bench.token not in page.url
    yield page
    page.close()
    assert not faults


def go(page, bench, path):
    page.goto(bench.base + path)
    page.wait_for_selector(f"{READY}, #accept")


def outcome(page, act):
    """Do something, and return what the next page says of it."""
    before = page.url
    act()
    page.wait_for_url(lambda url: url != before and "job=" in url)
    return page.wait_for_selector(f"{READY} #outcome").inner_text()


def test_from_an_empty_folder_to_a_saved_report(empty, page):
    examples = empty.folder.with_name("fresh")
    go(page, empty, "/")
    page.get_by_label("One author's").check()
    page.set_input_files("#files", list(examples.glob("Hand A/*")))
    page.get_by_label("The author's name").fill("Ann Weir")
    assert "ingest workbench.duckdb . --follow" in outcome(page, lambda: page.keyboard.press("Enter"))
    for name in ("Hand B", "Hand C"):
        outcome(page, lambda name=name: page.set_input_files("#folder", examples / name))
    page.get_by_label("Disputed").check()
    texts = [[file.name, file.read_text(encoding="utf-8")] for file in examples.glob("unknown/*")]
    dropping = """(texts) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of texts) dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    outcome(page, lambda: page.evaluate(dropping, texts))
    assert "33 poems" in page.inner_text("main")

    page.get_by_role("link", name="Case").click()
    page.get_by_label("Role of Hand C").select_option("reference")
    page.get_by_label("to-the-west-wind").uncheck()
    page.get_by_label("Also dispute").fill("title = 'eclipse'")
    page.get_by_label("certainly one of the candidates").check()
    said = outcome(page, page.get_by_role("button", name="Run the case").click)
    assert "--where \"author IN ('Ann Weir', 'Hand B')\" --reference \"author IN ('Hand C')\"" in said
    report = page.frame_locator("iframe").locator("body").inner_text()
    assert "--closed-set" in said
    assert "the-ladder" in report and "eclipse" in report and "west-wind" not in report
    assert empty.rows("SELECT author FROM poems WHERE title = 'eclipse'") == [("Hand B",)]
    with page.expect_download() as saving:
        page.get_by_role("link", name="Save a copy").click()
    assert saving.value.path().read_bytes() == next(empty.folder.glob("_reports/*")).read_bytes()
    page.go_back()
    assert page.get_by_label("Role of Hand C").input_value() == "reference"
    assert "33 poems" in empty.post("/read").text  # the report is no source


def test_a_source_is_put_right_by_keyboard(bench, page):
    go(page, bench, "/source?file=Hand+A/hay.txt")
    page.focus("#stretch-1")
    for key in ("ArrowDown", "Shift+ArrowDown", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab"):
        page.keyboard.press(key)
    page.keyboard.type("note")
    page.keyboard.press("Tab")
    assert "--rule 2-3=note" in outcome(page, lambda: page.keyboard.press("Enter"))
    colours = page.eval_on_selector_all(".stretch", "all => all.map((x) => getComputedStyle(x).backgroundColor)")
    assert colours[1] == colours[2] != colours[3]
    page.wait_for_selector("#stretch-2:focus")
    page.click("label:has(#stretch-9)")
    outcome(page, page.get_by_role("button", name="Start a poem").click)
    assert bench.rows("SELECT line_count FROM poems WHERE source_id LIKE '%hay%' ORDER BY 1") == [(4,), (6,)]
    assert page.locator(".starts a").count() == 2


def test_a_poem_is_corrected_by_keyboard_and_undone(bench, page):
    line = "SELECT stress, (SELECT lemma FROM tokens WHERE poem_id = 1 AND line_no = 2 LIMIT 1) FROM lines"
    line += " WHERE poem_id = 1 AND line_no = 2"
    ((stress, lemma),) = bench.rows(line)
    go(page, bench, "/poems")
    page.get_by_role("link", name="hay").click()
    page.get_by_label("Your name").fill("Ann Weir")
    for key in ("Tab", "ArrowDown", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert '"Hand A/hay.txt" 2 stress' in outcome(page, lambda: page.keyboard.press("Enter"))
    assert bench.rows(line)[0][0] == f"{1 - int(stress[0])}{stress[1:]}"
    page.wait_for_selector('.corrected[data-line="2"] [data-number="1"]:focus')
    outcome(page, page.locator("#outcome").get_by_role("button", name="Undo").click)

    page.click('[data-line="1"] [data-pick="rhyme"]')
    page.check('dialog [value="3"]')
    outcome(page, page.get_by_role("button", name="Save rhyme").click)
    assert (
        len(set(bench.rows("SELECT rhyme_group + 0 FROM lines WHERE poem_id = 1 AND line_no IN (1, 3)")) - {(None,)})
        == 1
    )
    page.go_back()
    assert page.url.endswith("/poems")  # corrections add no steps to Back

    go(page, bench, "/poem?id=1&pick=word")
    page.click('[data-line="2"] [data-pick="word"]')
    assert page.input_value("dialog :focus") == lemma
    outcome(page, lambda: page.keyboard.type("other\n"))
    assert bench.rows(line) == [(stress, "other")]
    assert bench.rows("SELECT DISTINCT reviewer FROM corrections") == [("Ann Weir",)]


def test_an_audit_goes_straight_into_the_store(bench, page):
    labels = "SELECT item, reviewer, verdict, correction IS NOT NULL FROM audit_labels ORDER BY item"
    go(page, bench, "/audits")
    page.get_by_label("Your name").fill("Jiří")
    page.get_by_label("Items").fill("5")
    outcome(page, page.get_by_role("button", name="Draw a sample").click)
    page.get_by_role("button", name="Review its 5 items").click()
    page.wait_for_selector("#accept")
    for key in ("Enter", "x", "Space", "Enter", "Enter", "z"):
        page.keyboard.press(key)
    page.wait_for_selector("text=Saved in the store")
    given = [(1, "Jiří", "ok", False), (2, "Jiří", "wrong", False), (3, "Jiří", "wrong", True)]
    assert bench.rows(labels) == given

    page.route("**/review/save*", lambda route: route.abort())
    page.keyboard.press("Enter")
    page.wait_for_selector("text=Not saved")
    page.reload()
    page.unroute("**/review/save*")
    page.wait_for_selector("text=Saved in the store")
    assert bench.rows(labels) == [*given, (4, "Jiří", "ok", False)]

    page.evaluate("localStorage.clear()")  # as after a new start, on another port
    page.reload()
    page.wait_for_selector("text=4 of 5 reviewed")
    assert page.inner_text("#position") == "Item 5 of 5"
    page.get_by_role("link", name="See the accuracy").click()
    assert page.inner_text("#accuracy td.n") == "50%"


def test_work_is_cancelled_from_its_page(bench, page):
    go(page, bench, "/sql")
    page.fill("textarea", "SELECT count(*) FROM range(1000000000000000) a WHERE hash(a.range) = 1")
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".job:has-text('Running the query') progress")
    page.reload()
    page.locator(".job:has-text('Running the query')").get_by_role("button", name="Cancel").click()
    assert page.inner_text(f"{READY} .problem") == "Stopped."


def test_every_view_keeps_text_as_text_and_fits_a_phone(bench, page, overflowing):
    verse = f"The carter sings {HOSTILE} his only song\nTo horses that have heard it all along"
    poems = [{"id": f"{HOSTILE}{n}", "title": HOSTILE, "work": HOSTILE, "lang": "en", "text": verse} for n in (1, 2)]
    poems[0] |= {"author": HOSTILE, "text": f"{verse}\nAnd so he goes"}
    (file := bench.folder / "'&lt;b&gt; #1.jsonl").write_text("\n".join(map(json.dumps, poems)))
    versestore.ingest(bench.store, file)
    versestore.annotate(bench.store)
    versestore.correct(bench.store, 34, 1, "lemma", HOSTILE.replace(" ", "/"), token=1, reviewer=HOSTILE)
    versestore.audit_sample(bench.store, "stress", where="poem_id = 34")
    bench.post("/poem/details", id=35, title=f"{HOSTILE}!")
    for path in (
        *("/", f"/source?file={quote(file.name)}", f"/poems?title={quote(HOSTILE)}", "/poem?id=34&pick=word"),
        *("/search?q=carter", "/parallels?where=poem_id=34", "/audits", f"/review?audit=1&reviewer={quote(HOSTILE)}"),
        *(
            "/case",
            "/describe",
            "/history",
            f"/sql?q={quote('FROM poems -- ' + HOSTILE)}",
            f"/poem?id={quote(HOSTILE)}",
        ),
    ):
        go(page, bench, path)
        assert "id=hostile" in page.evaluate("document.body.innerText + document.querySelector('select')?.innerText"), (
            path
        )
        assert not page.locator("#hostile, img").count(), path
        assert overflowing(page, "phone") == [], path
