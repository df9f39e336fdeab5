"""JSON, Parquet and tables in their usual shapes, with whatever else they say."""

import json

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import versestore

TEXT, OTHER = "one\ntwo\n\nthree\nfour", "five\nsix"
STANZAS = [["one", "two"], ["three", "four"]]
MILL, WEIR = {"title": "Mill", "text": TEXT}, {"title": "Weir", "text": OTHER}
FRAME = pd.DataFrame([MILL, WEIR]).assign(author="Poet A")


@pytest.mark.parametrize(
    "shape",
    [
        [
            {"author": "Poet A", "title": "Mill", "text": STANZAS},
            {"Poet": "Poet A", "Poem Name": "Weir", "Content": OTHER},
        ],
        {"author": {"name": "Poet A"}, "poems": [{"title": "Mill", "stanzas": [{"lines": x} for x in STANZAS]}, WEIR]},
        {"metadata": {"author": "Poet A"}, "data": {"p1": MILL, "p2": WEIR}},
        {"authors": [{"name": "Poet A", "poems": [MILL, WEIR]}]},
        {"Poet A": [MILL, WEIR]},
        {"Poet A": {"Mill": STANZAS, "Weir": OTHER}},
        FRAME.to_dict("list"),
        *(json.loads(FRAME.to_json(orient=way)) for way in ("columns", "index", "split", "table")),
    ],
)
def test_json(parse, shape):
    poems = parse("json", json.dumps(shape))
    assert [(x.author, x.title, "\n\n".join(filter(None, map(str.strip, x.text.split("\n\n"))))) for x in poems] == [
        ("Poet A", "Mill", TEXT),
        ("Poet A", "Weir", OTHER),
    ]


def test_a_record_with_no_text_among_others_is_an_error(parse):
    with pytest.raises(versestore.VersestoreError, match=r'record 2 .*no "text"'):
        parse("json", json.dumps([MILL, {"title": "Weir"}]))


def test_other_keys_and_columns_go_into_meta(read, write, tmp_path):
    frame = FRAME.head(1).assign(genre="ode", label="A")
    frame.to_csv(tmp_path / "a.csv")
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_excel(tmp_path / "a.xlsx")
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    write("lines.csv", "title,text,genre,label,mood\nMill,one,ode,A,sad\nMill,two,ode,A,glad")
    for path in sorted(tmp_path.iterdir()):
        assert [dict(poem.meta) for poem in read(path)] == [{"genre": "ode", "label": "A"}], path.name
    described = read(write("b.txt", TEXT), write("about.csv", "file,genre\nb.txt,ballad"))
    assert [dict(poem.meta) for poem in described] == [{"genre": "ballad"}]


@pytest.mark.parametrize(
    "table",
    [
        f',Title,Poem\r\n0,Mill,"\n{TEXT}\n"\r\n1,Weir,"{OTHER}"'.replace("\n", "\r\r\n"),
        'title,text\nMill,"one\ntwo"\nMill,\nMill,three\nMill,four\nWeir,five\nWeir,six',
        f'content,poem name\n"{TEXT}",Mill\n"{OTHER}",Weir',
    ],
)
def test_tables(read, write, table):
    assert [(poem.title, poem.text) for poem in read(write("a.csv", table))] == [("Mill", TEXT), ("Weir", OTHER)]


def test_a_table_of_speeches(parse):
    (poem,) = parse("csv", "text,speaker,label,is_shared\none,Ann,1,false\ntwo,Tom,2a,true")
    assert (poem.speakers, poem.labels, poem.shared) == (["Ann", "Tom"], ["1", "2a"], [False, True])


@pytest.mark.parametrize("suffix", ["parquet", "conllu"])
def test_our_own_exports_come_back(read, write, tmp_path, suffix):
    record = MILL | {
        "id": "m",
        "author": "Poet A",
        "year": 1850,
        "genre": "ode",
        "speakers": ["Ann", "Ann", "Tom", None],
    }
    record["annotation"] = {"forms": [[word] for word in TEXT.split()], "stress": ["1", "1", None, "1"]}
    with versestore.Store() as store:
        versestore.ingest(store, write("a.jsonl", [record, WEIR]), "en")
        versestore.export(store, out := tmp_path / f"out.{suffix}")
    mill, weir = read(out, lang=None)
    assert (mill.source_id, mill.author, mill.year, dict(mill.meta), mill.text) == (
        "m",
        "Poet A",
        1850,
        {"genre": "ode"},
        TEXT,
    )
    assert (mill.forms, weir.text) == (record["annotation"]["forms"], OTHER)
    assert mill.stress == (record["annotation"]["stress"] if suffix == "parquet" else [None] * 4)


def test_parquet_that_is_partitioned_or_holds_its_text_as_bytes(read, tmp_path, others):
    table = pa.table({"text": [text.encode() for text in others[:2]], "author": ["Básník A", None]})
    pq.write_to_dataset(table, tmp_path / "poems.parquet", partition_cols=["author"])
    assert {x.text: x.author for x in read(tmp_path / "poems.parquet")} == {others[0]: "Básník A", others[1]: None}


def test_a_parquet_file_that_expands_beyond_the_limit_is_refused(read, tmp_path, monkeypatch):
    monkeypatch.setattr("versestore.plugin.source.ANY_EXPANSION_BYTES", 100_000)
    pq.write_table(pa.table({"text": ["word " * 200] * 2000}), tmp_path / "a.parquet")
    with pytest.raises(versestore.VersestoreError, match="expands"):
        read(tmp_path / "a.parquet")
