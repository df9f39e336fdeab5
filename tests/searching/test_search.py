import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import versestore
from versestore import VersestoreError

# Model-written.
NEW = """I love the lantern in the night,
And Heaven loves the morning light;
My hat is old, my hate is cold,
And all my fields are green and gold."""
OLD = """My loue is gone to heav'n above,
And none is left for me to loue.
She went away without a sound"""


@pytest.fixture(scope="module")
def store(store_of):
    rows = [
        {"author": "Ann", "year": 1851, "title": "New", "text": NEW},
        {"author": "Ben", "year": 1599, "title": "Old", "text": OLD},
        {"author": "Cy", "kind": "prose", "text": "=Love is a long road, he said. Sound the bell."},
        {"author": "Di", "lang": "fr", "text": "J'aime l'amour que j'ai aimé,\nEt la rose que j'ai aimée."},
    ]
    with versestore.open_store(store_of(rows)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("love", ["love", "loue", "loue", "Love"]),
        ("loue", ["love", "loue", "loue", "Love"]),
        ("form:love", ["love", "Love"]),
        ("hate", ["hate"]),
        ("hates", []),
        ("like:hate", ["hat", "hate"]),
        ("heaven", ["Heaven", "heav'n"]),
        ("heav'n", ["heav'n"]),
        ("aimé", ["aimé"]),
        ("l’amour", ["l'amour"]),
        ("lemma:go", ["gone", "went"]),
        ("l*t", ["light", "left"]),
        ("night|light", ["night", "light"]),
        ("tag:adj and * ", ["cold, / And all", "green and gold"]),
        ("love+tag:NOUN is", ["loue is", "Love is"]),
        ("Old, my hate!", ["old, my hate"]),
        ("my ... cold", ["my hate is cold"]),
        ("my ...6 cold", ["My hat is old, my hate is cold", "my hate is cold"]),
        ("my...2 cold", ["my hate is cold"]),
        ("my ...1 cold", []),
        ("the ... the morning", ["the night, / And Heaven loves the morning"]),
        ("gold my", []),
        ("rhyme:night", ["light"]),
        ("cold+rhyme:gold", ["cold"]),
        ("stress:0101010? my fields", ["my fields"]),
        ("stress:1111*", []),
        ("metre:I4 stress:*01 lantern", ["lantern"]),
        ("o'brien%_\\", []),
    ],
)
def test_queries(store, query, matches):
    assert versestore.search(store, query)["match"].to_pylist() == matches


def test_a_hit_has_its_place_and_context(store):
    (hit,) = versestore.search(store, "light my", where="author = 'Ann'", context=1).to_pylist()
    assert (hit["source_id"], hit["line_no"], hit["text"]) == ("p1", 2, NEW.split("\n")[1])
    assert hit["left"] + hit["match"] + hit["right"] == NEW.replace("\n", " / ") and hit["match"] == "light; / My"
    assert versestore.search(store, "love", sort="year", top=1)["author"].to_pylist() == ["Ben"]
    assert versestore.search(store, "the *", sort="match", top=1)["match"].to_pylist() == ["the bell"]


def test_rates_have_every_group_and_its_size(store):
    rows = versestore.search(store, "love", by="decade", where="year > 0").to_pylist()
    assert [list(row.values()) for row in rows] == [[1590, 2, 1, 21, 952.381], [1850, 1, 1, 29, 344.828]]
    assert versestore.search(store, "hat", by="work")["hits"].to_pylist() == [1, 0, 0, 0]
    assert versestore.search(store, "metre:I4", by="author")["per_100_lines"].to_pylist()[:3] == [100, 100, 0]
    assert versestore.search(store, "lemma:go", by="match").to_pydict() == {"match": ["gone", "went"], "hits": [1, 1]}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("?!", "no word"),
        ("lema:go", "no field"),
        ("lemma: go", "no space"),
        ("stress:x/", "1 or 0"),
        ("tag:N", "NOUN"),
        ("quantity:1*", "quantity layer"),
    ],
)
def test_a_bad_query_is_explained(store, query, message):
    with pytest.raises(VersestoreError, match=message):
        versestore.search(store, query)


def test_the_command_prints_keywords_in_context_json_and_csv(cli, store):
    done = cli("search", store.path, "love")
    assert len({line.index("*") for line in done.stdout.splitlines()[1:]}) == 1 and "loue (2)" in done.stderr
    assert json.loads(cli("search", store.path, "lantern", "--format", "json").stdout)[0]["text"] == NEW.split("\n")[0]
    (row,) = csv.DictReader(io.StringIO(cli("search", store.path, "road", "--format", "csv").stdout))
    assert row["left"].startswith("'=Love")


def test_a_saved_search_has_the_hits_that_a_table_leaves_out(cli, store_of, tmp_path, caplog):
    many = store_of([{"text": "\n".join(f"été {number}" for number in range(250))}], tokens=True)
    assert cli("search", many, "été", "--save", tmp_path / "study.toml").stdout.count("*été*") == 200
    with caplog.at_level("INFO"):
        versestore.replay(tmp_path / "study.toml", many)
    assert "gives the same result" in caplog.text
    cli("search", many, "été", "--out", tmp_path / "hits.csv")
    saved = (tmp_path / "hits.csv").read_text(encoding="utf-8")
    assert saved.startswith("\ufeffsource_id,") and saved.count(",été,") == 250
    assert "End its name in .csv" in cli("search", many, "été", "--out", many, status=1).stderr


@pytest.fixture(scope="module")
def letters(store_of):
    texts = ["a b , a c\nb b a\nc a b c", "c c\n; \na b a a c b"]
    with versestore.open_store(store_of([{"text": text} for text in texts], tokens=True)) as opened:
        yield opened, ["".join(re.findall(r"\w", text)) for text in texts]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abc*")), min_size=1, max_size=4))
def test_phrases_with_gaps_are_those_of_a_regular_expression(letters, terms):
    store, texts = letters
    query = " ".join(f"...{gap} form:{letter}" for gap, letter in terms)
    pattern = "".join(f".{{0,{gap * bool(at)}}}?{letter.replace('*', '.')}" for at, (gap, letter) in enumerate(terms))
    found = ["".join(re.findall(r"\w", match)) for match in versestore.search(store, query)["match"].to_pylist()]
    assert found == [match for text in texts for match in re.findall(f"(?=({pattern}))", text)]
