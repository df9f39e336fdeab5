import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import versestore
from versestore.plugin import LAYERS
from versestore.store import Store, schema, upgrading
from versestore.stylometry.features.catalogue import sync_families

ROOT = Path(__file__).parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_state_of_the_user(tmp_path_factory, pytestconfig):
    os.environ["XDG_CACHE_HOME"] = str(pytestconfig.cache.mkdir("unpacked"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session", autouse=True)
def _blank_stores_are_copies(tmp_path_factory):
    """Hundreds of tests make a store, and to create its views would be most of their time."""
    write_blank, blank = upgrading.write_blank, tmp_path_factory.mktemp("blank") / "blank.duckdb"

    def contents():
        return schema.migrations(), schema.views_hash(), dict(LAYERS)

    write_blank(blank)
    with Store(blank) as store:
        sync_families(store)
    usual = contents()
    upgrading.write_blank = lambda path: shutil.copyfile(blank, path) if contents() == usual else write_blank(path)


@pytest.fixture(scope="session")
def cli():
    """Run the real command; fail unless it ends with `status`, and on any traceback."""

    def run(*words, status=0, **options):
        command = [sys.executable, "-m", "versestore", *map(str, words)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def shared_data(tmp_path_factory):
    """Unpack the named public data sets and return their folder, or skip where they are absent."""
    folder = tmp_path_factory.mktemp("data")

    def unpack(*names):
        if not SHARED_DATA.is_dir():
            pytest.skip("the public corpora are not in ../shared")
        subprocess.run(["sh", SHARED_DATA / "unpack", folder, *names], check=True)
        return folder

    return unpack


@pytest.fixture
def make_store(tmp_path):
    """Make a store from poems, each a text or a JSON Lines record, and return its path."""

    def make(*poems, lang="en", annotate=True, name="poems"):
        records = [{"text": poem} if isinstance(poem, str) else poem for poem in poems]
        source, store = tmp_path / f"{name}.jsonl", tmp_path / f"{name}.duckdb"
        rows = [json.dumps({"id": f"p{number}", "lang": lang, **record}) for number, record in enumerate(records, 1)]
        source.write_text("\n".join(rows), encoding="utf-8")
        versestore.ingest(store, [source])
        if annotate:
            versestore.annotate(store)
        return store

    return make


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("VERSESTORE_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("no Chromium on PATH or in VERSESTORE_CHROMIUM")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open an HTML file, and fail on any script error or request."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or faults.append(request.url)
    )

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def overflowing():
    """What sticks out of a page or is cut off, with everything unfolded, on a "phone" or on "A4"."""

    def overflowing(page, medium):
        page.emulate_media(media="print" if medium == "A4" else "screen")
        page.set_viewport_size({"width": 672 if medium == "A4" else 390, "height": 800})
        return page.evaluate("""async () => {
            const unfold = (part) => new Promise((done) => Object.assign(part, { ontoggle: done, open: true }));
            await Promise.all([...document.querySelectorAll("details:not([open])")].map(unfold));
            await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
            const clips = (x) => x.scrollWidth > x.clientWidth + 1 && getComputedStyle(x).overflowX != "visible";
            const sticksOut = (box) => box.right > innerWidth + 1 || box.left < -1;
            return [...document.querySelectorAll("body *:not(svg, select, input, option, svg *)")]
                .filter((x) => x.checkVisibility() && (sticksOut(x.getBoundingClientRect()) || clips(x)))
                .slice(0, 5).map((x) => x.outerHTML.slice(0, 120));
        }""")

    return overflowing


@pytest.fixture(scope="session")
def broken_words():
    """The words of an ordinary length that a page, as it is now laid out, breaks over two rows."""
    script = """() => {
        const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
        for (let node; (node = walker.nextNode()); ) {
            if (node.parentElement.closest("script, pre, code, svg, .breaks")) continue;
            for (const { 0: word, index } of node.data.matchAll(/\\p{L}+/gu)) {
                const range = new Range();
                range.setStart(node, index);
                range.setEnd(node, index + word.length);
                const rows = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top));
                if (word.length < 19 && rows.size > 1) broken.push(word);
            }
        }
        return broken;
    }"""
    return lambda page: page.evaluate(script)


@pytest.fixture
def printed(tmp_path):
    """The text of a page's PDF."""
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")

    def printed(page):
        page.pdf(path=(path := tmp_path / "printed.pdf"))
        return subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, encoding="utf-8").stdout

    return printed
