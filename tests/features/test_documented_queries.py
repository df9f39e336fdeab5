import json
import re
from pathlib import Path

import pytest

import versestore

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "queries.md").read_text(encoding="utf-8")
QUERIES = dict(re.findall(r"## (.*?)\n.*?```sql\n(.*?)```", PAGE, re.DOTALL))
# Model-written.
POEM = """The miller locks his door against the night,
Under the bridge the heavy waters creep
Along the wall, beneath a failing light,
And all the weary village lies asleep."""
ANNOTATION = {
    "forms": [re.findall(r"\w+|\S", line) for line in POEM.splitlines()],
    "upos": [
        ["DET", "NOUN", "VERB", "PRON", "NOUN", "ADP", "DET", "NOUN", "PUNCT"],
        ["ADP", "DET", "NOUN", "DET", "ADJ", "NOUN", "VERB"],
        ["ADP", "DET", "NOUN", "PUNCT", "ADP", "DET", "ADJ", "NOUN", "PUNCT"],
        ["CCONJ", "DET", "DET", "ADJ", "NOUN", "VERB", "ADJ", "PUNCT"],
    ],
    "stress": ["0101010101", "1001010101", "0101010101", "0101010101"],
    "metre": ["I5"] * 4,
    "ending": ["m"] * 4,
    "rhyme_group": [1, 2, 1, 2],
}
# A row that each query must give for that poem.
EXPECTED = {
    "A poet's stress profile": ("Poet A", 10, 1.0, 4),
    "The commonest rhyme pairs": ("light ~ night", 1, 1),
    "Metres by decade": (1840, "I5", 4, 1.0),
    "Grammatical rhyme": ("Poet A", 0.5, 2),
    "Each poet's three favourite stanzas": ("Poet A", "ABAB", 1),
    "Iambic lines that open with a trochee": ("Poet A", "Dusk", 2, POEM.splitlines()[1], "1001010101"),
    "Run-on lines": ("Poet A", 0.25),
    "A concordance": ("Poet A", "Dusk", 1, "night", POEM.splitlines()[0]),
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    source = tmp_path_factory.mktemp("queries") / "poem.jsonl"
    record = {"text": POEM, "lang": "en", "author": "Poet A", "title": "Dusk", "year": 1847, "annotation": ANNOTATION}
    source.write_text(json.dumps(record))
    with versestore.Store() as store:
        versestore.ingest(store, [source])
        versestore.annotate(store)
        yield store


@pytest.mark.parametrize("heading", QUERIES)
def test_documented_query(store, heading):
    assert EXPECTED[heading] in store.rows(QUERIES[heading])


def test_documented_families(store, tmp_path):
    examples = re.findall(r"```sql\n(.*?)```", (DOCS / "features.md").read_text(encoding="utf-8"), re.DOTALL)
    for sql, feature in zip(examples, ["ADP", "ht"], strict=True):
        (tmp_path / "mine.sql").write_text(sql)
        versestore.add_family(store, tmp_path / "mine.sql")
        assert versestore.trace_feature(store, f"mine:{feature}").num_rows == 2
