"""Results as a notebook shows them, through IPython itself."""

import json
import subprocess
import sys
from pathlib import Path

import lxml.html
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
TITLE = "<script>$x$</script>"
NOTEBOOK = f"""
import json, IPython, pandas
shell = IPython.InteractiveShell.instance()
import versestore as vs
store = vs.Store()
frame = pandas.DataFrame({{"title": [{TITLE!r}], "text": ["The <b>lamp</b> is lit\\n\\nI sit by it"]}})
shown = {{"ingested": vs.ingest(store, [{str(EXAMPLES)!r}, frame], "en")}}
vs.annotate(store)
model = vs.train(store)
shown |= {{
    "poem": vs.show(store, {TITLE!r}), "lines": vs.sql(store, "FROM lines"), "model": model,
    "verdicts": vs.attribute(frame, model), "plot": vs.pca(store),
    "samples": vs.draw_samples(store, vs.Sampling(size=20)),
    "matrix": vs.feature_matrix(store, "word:50", vs.Sampling(size=20)),
}}
print(json.dumps({{name: shell.display_formatter.format(x)[0].get("text/html") for name, x in shown.items()}}))
"""


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    command = [sys.executable, "-c", NOTEBOOK]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path_factory.mktemp("notebook"))
    assert done.returncode == 0, done.stderr
    return {name: lxml.html.fromstring(html) for name, html in json.loads(done.stdout.splitlines()[-1]).items()}


def test_every_result_shows_a_table_and_text_stays_text(shown):
    assert all(page.xpath("//td") and not page.xpath("//script | //b") for page in shown.values())
    assert TITLE in shown["verdicts"].text_content()


def test_a_poem_is_set_as_verse_under_its_name(shown):
    heading, *lines = ([cell.text for cell in row] for row in shown["poem"].xpath("//tr"))
    assert heading[1:3] == [TITLE, "stress"]
    assert [line[:2] for line in lines] == [["1", "The <b>lamp</b> is lit"], ["2", "I sit by it"]]


def test_a_plot_is_drawn_and_a_long_table_says_that_it_is_cut(shown):
    assert shown["plot"].xpath("//img/@src")[0].startswith("data:image/svg+xml")
    assert len(shown["lines"].xpath("//tbody/tr")) == 60 and "Part of" in shown["lines"].text_content()
